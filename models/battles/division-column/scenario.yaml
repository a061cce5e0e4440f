# The play test of The Corsican Ogre, by Ion of the Archduke Piccolo blog. README.md says what is his.
format: 1
name: Division column
start: "06:00"
end: "07:40"
rules: corsican-ogre
places: {Austrian position: [0, 0]}

sides:
  french: {doctrine: scripted, break_point: 1}
  austrian: {doctrine: scripted, break_point: 1}

forces:                         # a battalion of 24 figures is 800 men
  French general: {side: french, arm: hq, at: [0, -750], facing: 0}
  Column: {parent: French general, arm: infantry, men: 2400, formation: column, at: [0, -640]}
  Austrian general: {side: austrian, arm: hq, at: [0, 150], facing: 180}
  Schroder: {parent: Austrian general, arm: infantry, men: 800, formation: line, at: [-100, 0]}
  Kaunitz: {parent: Austrian general, arm: infantry, men: 800, formation: line, at: [100, 0]}

orders:
  storm: {to: Column, do: advance, target: Austrian position, formation: column}

objectives:
  Austrian position: {held_by: austrian}

outcomes:
  position taken: {takes: Austrian position, side: french, by: "07:40"}

variants:
  as-played:                    # the Austrians fire at once, and he stops after five turns
    rules.combat.tactics.hold_fire: false
    end: "06:50"
    outcomes.position taken.by: "06:50"
  deployed:                     # the three battalions come on abreast
    forces.Column: null
    forces.51st Line: {parent: French general, arm: infantry, men: 800, formation: line, at: [220, -640]}
    forces.30th Line: {parent: French general, arm: infantry, men: 800, formation: line, at: [0, -640]}
    forces.61st Line: {parent: French general, arm: infantry, men: 800, formation: line, at: [-220, -640]}
    orders.right: {to: 51st Line, do: advance, target: Kaunitz, formation: line}
    orders.centre: {to: 30th Line, do: advance, target: Austrian position, formation: line}
    orders.left: {to: 61st Line, do: advance, target: Schroder, formation: line}
