# A meeting engagement of 1809: each advance guard must win both the town and the bridge.
# README.md says what is sourced and what is ours.
format: 1
name: Advance guard
start: "10:50"                  # so that turn 7 falls at midday
end: "13:20"                    # 15 turns
rules: simplicity-meeting.yaml  # `simplicity`, with everybody in command until the first shot
map: {files: [map.geojson], crs: local}

sides:                          # the author called his game when one side had lost about 60%
  french: {doctrine: scripted, break_point: 0.6}
  austrian: {doctrine: scripted, break_point: 0.6}

forces: forces.csv

orders:
  # The French occupy the town, and strike for the bridge when their second division is up.
  lancers-lead:
    to: Polish Lancers
    do: advance
    target: Austrian Cavalry
    then: {do: advance, target: Bridge}
  french-guns: {to: French Artillery, do: advance, target: [1550, 1200]}
  garrison-town: {to: 2nd Brigade, do: advance, target: Town}
  french-van:
    to: 1st Brigade
    do: advance
    target: [1400, 1900]
    then: {do: advance, target: Bridge, start: "11:40"}
  french-left: {to: 3rd Brigade, do: advance, target: Bridge, via: [[1400, 2300]]}
  french-right: {to: 4th Brigade, do: advance, target: Bridge, via: [[1000, 1550]]}
  french-reinforcements: {to: 5th Brigade, do: advance, target: Bridge}
  french-rear: {to: 6th Brigade, do: advance, target: Bridge}
  garrison-sorties: {to: 2nd Brigade, do: advance, target: Bridge, when: {shaken: 1st Brigade}}
  retake-town: {to: 6th Brigade, from: French Corps, do: advance, target: Town, when: {lost: Town}}

  # The Austrians guard the bridge, and attack the town in front and from the east.
  cavalry-leads:
    to: Austrian Cavalry
    do: advance
    target: Polish Lancers
    then: {do: advance, target: Town}
  austrian-guns: {to: Austrian Artillery, do: advance, target: [2450, 2150]}
  guard-bridge: {to: Right Brigade, do: advance, target: Bridgehead}
  austrian-van:
    to: Avant Garde
    do: advance
    target: [2400, 1600]
    then: {do: advance, target: Town, start: "11:40"}
  austrian-right: {to: First Centre Brigade, do: advance, target: Town, via: [[2650, 1900]]}
  austrian-left: {to: Second Centre Brigade, do: advance, target: Town, via: [[2300, 1250]]}
  austrian-reinforcements: {to: First Reserve Brigade, do: advance, target: Town}
  austrian-rear: {to: Second Reserve Brigade, do: advance, target: Town}
  guard-sorties: {to: Right Brigade, do: advance, target: Town, when: {shaken: Avant Garde}}
  retake-bridge: {to: First Reserve Brigade, do: advance, target: Bridge, when: {lost: Bridge}}

objectives:
  Town: {points: 1}
  Bridge: {points: 1}

victory: {needs: all}

variants:
  as-played:                    # reinforcements much as they came in the author's game
    forces.3rd Division.arrives: "12:10"
    forces.First Reserve Brigade.arrives: "13:00"
    forces.Second Reserve Brigade.arrives: "13:20"
  austrians-first:              # the same luck, the other way about
    forces.3rd Division.arrives: "13:00"
    forces.First Reserve Brigade.arrives: "12:10"
    forces.Second Reserve Brigade.arrives: "12:10"
  to-the-last:                  # nobody quits, so the town and the bridge decide; 20 turns
    end: "14:10"
    sides.french.break_point: 1
    sides.austrian.break_point: 1
  good-austrian-staff: {forces.Austrian Corps.leader: good}
