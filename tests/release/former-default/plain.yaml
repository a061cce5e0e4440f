# An invented battle that names no rules, and so had `division-commander` in version 0.1.
format: 1
name: The mill
start: "06:00"
end: "07:30"
places: {Mill: [0, 0]}
sides:
  french: {doctrine: scripted}
  austrian: {doctrine: scripted}
forces:
  Morand: {side: french, arm: hq, at: [-1200, 0]}
  Line: {parent: Morand, arm: infantry, men: 2400, at: [-700, 0]}
  Nordmann: {side: austrian, arm: hq, at: [600, 0]}
  Grenzers: {parent: Nordmann, arm: infantry, men: 1500, at: Mill}
orders:
  attack: {to: Line, do: advance, target: Mill, sent: "06:00"}
  defend: {to: Grenzers, do: hold, target: Mill}
objectives:
  Mill: {points: 1, held_by: austrian}
