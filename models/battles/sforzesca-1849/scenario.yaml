# One afternoon of the Novara campaign: Bes stops Radetzky's flank guard short of Vigevano.
# README.md says what is sourced and what is estimated.
format: 1
name: Sforzesca, 21 March 1849
date: 1849-03-21
start: "10:30"
end: "19:00"
rules: cohesion
map: map.geojson

places:
  Before Gambolò: [8.858, 45.274]
  Behind Sforzesca: [8.879, 45.294]

features:
  Bereguardo crossing: {capacity: 1500}     # a ferry

sides:
  piedmontese: {supply: [Vigevano]}
  austrian: {supply: [Zerbolò, Garlasco]}

forces: forces.csv

# The course of the action is sourced. All its hours are estimates.
orders:
  # The outpost delays the Austrians at Borgo San Siro, and falls back on Bes.
  outpost:
    to: Montevecchio
    do: screen
    target: Borgo San Siro
    until: "13:00"
    then: {do: withdraw, target: Behind Sforzesca}
    source: Italian Wikipedia
  hold-the-estate: {to: 17th Regiment, do: hold, source: Italian Wikipedia}
  cover-gambolò: {to: Savoia Regiment, do: march, target: Before Gambolò, sent: "13:00", then: {do: hold}, source: estimate}

  # Wratislaw clears the village, then sends Schanz on Vigevano and Strassoldo on Gambolò, until dusk.
  advance-guard: {to: Schanz, do: advance, target: Borgo San Siro, source: Italian Wikipedia}
  main-body: {to: Strassoldo, do: advance, target: Borgo San Siro, source: Italian Wikipedia}
  cross: {to: Görger, do: march, target: Borgo San Siro, sent: "09:00", source: Embree}
  on-sforzesca:
    to: Schanz
    do: advance
    target: Sforzesca
    sent: "12:45"
    until: "18:00"
    then: {do: withdraw, target: [8.900, 45.255]}
    source: Italian Wikipedia
  on-gambolò:
    to: Strassoldo
    do: advance
    target: Gambolò
    sent: "13:00"
    then:
      do: advance
      target: Before Gambolò
      start: "17:00"
      until: "18:30"
      then: {do: withdraw, target: Gambolò}
    source: estimate

objectives:
  Sforzesca: {held_by: piedmontese}

outcomes:
  Bes is driven back: {takes: Sforzesca, side: austrian, by: "19:00", note: An Austrian account says that he was.}
  Görger is up: {arrives: Görger, at: Borgo San Siro}

# Each seed draws these. The ranges are our reading of the sources' disagreements.
disputed:
  features.Bereguardo crossing.capacity: [1000, 1500, 2500]     # both are estimates
  orders.on-sforzesca.sent: ["12:15", "13:15"]

variants:
  all-on-sforzesca:             # Strassoldo follows Schanz, and leaves Gambolò alone
    orders.on-gambolò.target: Sforzesca
    orders.on-gambolò.then: null
  ferry-fails:                  # Görger stays on the east bank
    events.ferry-sunk: {at: "10:30", destroy: Bereguardo crossing}
  pontoons:                     # the ferry's boats go into a bridge, which he waits for
    events.boats-taken: {at: "10:30", destroy: Bereguardo crossing}
    forces.Pontoniers: {parent: Wratislaw, arm: engineers, men: 200, at: [9.0045, 45.2425]}
    orders.lay-the-bridge: {to: Pontoniers, do: bridge, target: [9.002, 45.2415], binding: true}
  no-savoia:                    # the call for Perrone's leading regiment goes astray
    orders.cover-gambolò.lost: true
