# The game in "New Direction for Napoleonic Rules", on a table of nine squares by six. README.md says what is its author's.
format: 1
name: Eckmühl, the first day
date: 1809-04-21
start: "13:00"
end: "17:00"
rules: action-dice
map: {files: [map.geojson], crs: local}
forces: forces.csv

sides:
  french: {doctrine: scripted}
  austrian: {doctrine: scripted}

orders:
  friant-attacks: {to: Friant, do: advance, target: Oberlaichling}
  saint-hilaire-attacks: {to: Saint-Hilaire, do: advance, target: Unterlaichling}
  deroy-attacks: {to: Deroy, do: advance, target: Schierling, then: {do: advance, target: Unterlaichling}}
  pire-follows: {to: Piré, do: support, target: Friant}
  dedovich-stands: {to: Dedovich, do: hold}
  hohenlohe-stands: {to: Hohenlohe, do: hold}
  somariva-stands: {to: Somariva, do: hold}

objectives:
  Unterlaichling: {points: 2, held_by: austrian}
  Oberlaichling: {points: 1, held_by: austrian}
  Schierling: {points: 1, held_by: austrian}

outcomes:
  Unterlaichling holds: {holds: Unterlaichling, side: austrian}

variants:
  equal-commanders:             # every divisional commander rolls a d10
    forces.Dedovich.leader: good
    forces.Hohenlohe.leader: good
    forces.Somariva.leader: good
