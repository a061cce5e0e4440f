# A teaching scenario, after the example game of Division Commander, by "S". A French division attacks a village,
# and calls up its reserve by courier. The first line cannot take the village alone, or stand before it for long.
format: 1
name: Village assault
start: "06:00"
end: "09:00"
rules: cohesion
map: {files: [map.geojson], crs: local}

sides:
  french: {doctrine: scripted}
  british: {doctrine: scripted}

forces:
  French HQ: {side: french, arm: hq, at: [-1900, 150]}
  Brigade A: {parent: French HQ, arm: infantry, men: 2400, at: [-1600, 0]}
  Brigade B: {parent: French HQ, arm: infantry, men: 1800, quality: poor, at: [-1570, 300]}
  Battery A: {parent: French HQ, arm: foot_artillery, men: 130, guns: 8, at: [-700, -350]}
  Brigade C: {parent: French HQ, arm: infantry, men: 3000, quality: good, at: Crossroads}
  British HQ: {side: british, arm: hq, leader: good, at: [500, 0]}
  Brigade D: {parent: British HQ, arm: infantry, men: 1800, quality: good, at: Village}
  Battery D: {parent: British HQ, arm: foot_artillery, men: 100, guns: 6, at: [0, -300]}
  Brigade E: {parent: British HQ, arm: infantry, men: 1800, quality: good, leader: good, at: Ridge}

orders:
  attack: {to: Brigade A, do: advance, target: Village, then: {do: hold}}
  prepare: {to: Battery A, do: bombard, target: Village}
  follow: {to: Brigade B, do: support, target: Brigade A, start: "06:20"}
  wait: {to: Brigade C, do: reserve}
  commit: {to: Brigade C, do: advance, target: Village, sent: "06:15"}
  defend: {to: Brigade D, do: hold, target: Village}
  relieve: {to: Brigade E, do: advance, target: Village, when: {shaken: Brigade D}}

objectives:
  Village: {points: 1, held_by: british}

variants:
  order-lost: {orders.commit.lost: true}
  perfect-staff: {sides.french.instant_messages: true}
  authors-game:                 # his rules and his grades; D holds till dark, which is turn 15
    rules: division-commander
    forces.Brigade C.quality: average
    orders.defend.until: "08:30"
    orders.defend.then: {do: withdraw, target: [2000, 0]}
    outcomes.held till dark: {holds: Village, side: british, time: "08:30"}
