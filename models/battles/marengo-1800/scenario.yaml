# Marengo, 14 June 1800. README.md says what is sourced and what is estimated.
# Positions are [longitude, latitude].
format: 1
name: Marengo
date: 1800-06-14
start: "06:00"
end: "21:00"
sunrise: "04:38"
sunset: "20:12"
rules: cohesion
map: map.geojson

features:
  Bridgehead: {capacity: 7000}      # two bridges but one gate: the army took over three hours
  Rivalta ford: {capacity: 1400}    # one boat on a river in flood: Boudet is over by about 10:00

sides:
  french: {supply: [Torre Garofoli, Voghera], aides: 6}
  austrian: {supply: [Alessandria], aides: 6}

forces: forces.csv

# Only what the sources attest is written. Reserves and the French counter-attack are left to the generals.
orders:
  # Melas's three columns share one gate, in this order.
  right-column:
    to: O'Reilly
    do: hold
    target: [8.6425, 44.897]
    until: "08:00"
    then:
      do: advance
      target: Stortigliona
      then: {do: advance, target: Frugarolo, start: "13:00", then: {do: hold}}
    source: &plan "The armies at Marengo, web.infinito.it; Foscolo"
  advance-guard:
    to: Frimont
    do: hold
    target: [8.6445, 44.9025]
    until: "08:00"
    then: {do: advance, target: Pedrabona}
    source: Obscure Battles; Foscolo
  first-line:
    to: Hadik
    do: hold
    target: [8.646, 44.9055]
    until: "09:00"
    then: {do: advance, target: Marengo}
    source: *plan
    note: &hours The hours are estimates.
  second-line:
    to: Kaim
    do: hold
    target: [8.643, 44.9]
    start: "06:40"
    until: "10:30"
    then: {do: advance, target: Marengo}
    source: *plan
    note: *hours
  grenadiers: {to: Morzin, do: reserve, target: [8.648, 44.9], start: "07:30", source: *plan, note: *hours}
  cavalry: {to: Elsnitz, do: reserve, target: [8.652, 44.906], start: "08:15", source: *plan, note: *hours}
  guns: {to: Reserve artillery, do: bombard, target: Marengo, start: "08:30", source: estimate}
  left-column: {to: Ott, do: advance, target: Castelceriolo, start: "09:00", source: *plan, note: *hours}
  ott-turns:
    {to: Ott, from: Ott, do: advance, target: La Barbotta, when: {holds: Castelceriolo}, source: Wikipedia}
  pursuit: &pursuit
    to: Morzin
    do: advance
    target: San Giuliano
    when: {holds: Marengo}
    source: Rose
    note: Zach's column follows the high road. It is an advance, since a march would halt before any rearguard.
  pursuit-follows: {<<: *pursuit, to: Kaim, after: Morzin}
  to-acqui:
    to: Nimptsch
    do: march
    target: Cantalupo
    sent: "09:00"
    binding: true
    source: Rose
    note: Melas hears of French troops behind him. The hour is an estimate.

  # Victor and Lannes hold the line of the Fontanone, and retreat when they know that Marengo is lost.
  victor-holds: {to: Victor, do: hold, source: *plan}
  outposts:
    to: Gardanne
    do: hold
    until: "08:30"
    then: {do: withdraw, target: [8.672, 44.9], then: {do: hold}}
    source: Obscure Battles; Foscolo
  hold-stortigliona: {to: Dampierre, do: hold, source: Dampierre's letter; Crowdy}
  lannes-up:
    {to: Lannes, from: Lannes, do: hold, target: [8.678, 44.9055], sent: "08:30", source: Wikipedia, note: *hours}
  watch-sale: {to: J. Rivaud, do: hold, source: Foscolo}
  victor-retires: &retreat
    to: Victor
    from: Victor
    do: withdraw
    target: San Giuliano
    when: {lost: Marengo}
    source: Fondation Napoléon; Rose
  lannes-retires: {<<: *retreat, to: Lannes, from: Lannes, target: [8.752, 44.9]}

  # Bonaparte thinks that Melas is slipping away, and sends two divisions to find him.
  cross-scrivia: {to: Desaix, do: march, target: Rivalta, source: Boudet's report}
  desaix-south:
    to: Desaix
    do: march
    target: Pozzolo Formigaro
    sent: "09:00"
    delay: 2h 20min
    binding: true
    source: De Cugnac; Boudet's report
    note: Boudet says only that it came very late. The delay brings it at noon, which is an estimate.
  lapoype-north: {to: Lapoype, do: march, target: Po crossing, sent: "09:00", binding: true, source: De Cugnac}

  # At 11:00 he knows better.
  recall:
    to: Desaix
    do: march
    target: San Giuliano
    sent: "11:00"
    delay: 1h 10min
    source: Wikipedia; Boudet's report
    note: The delay is the part of its estimated two hours that no ride explains.
  recall-lapoype: {to: Lapoype, do: march, target: San Giuliano, sent: "11:05", copies: 2, source: Lapoype's letter}
  monnier-up: {to: Monnier, do: advance, target: Castelceriolo, sent: "10:50", source: Monnier's report, note: *hours}
  guard-up: {to: Consular Guard, do: reserve, target: Li Poggi, sent: "10:55", source: Rose, note: *hours}

# Melas must open the road east. If he takes the field and the French still bar it, it is a draw.
objectives:
  Marengo: {points: 1, held_by: french}
  Castelceriolo: {points: 1, held_by: french}
  San Giuliano: {points: 2, held_by: french}

outcomes:
  driven back: {takes: Marengo, side: austrian, by: "17:00", note: The French lose Marengo before the hour at which Desaix came.}
  Desaix is up: {arrives: Desaix, at: San Giuliano}
  Desaix in daylight: {fights: Desaix, by: "20:00"}
  the road is barred: {holds: San Giuliano, side: french}
  Austrian collapse: {breaks: austrian}

# Each seed draws these. The ranges are our reading of the sources' disagreements.
disputed:
  sides.austrian.turnout: [96%, 100%]                     # 30,000 to 31,000
  features.Bridgehead.capacity: [6000, 7000, 9500]        # "three hours or more"
  orders.desaix-south.delay: [110 min, 140 min, 170 min]  # Boudet gives no hour for either order
  orders.recall.delay: [40 min, 70 min, 100 min]

variants:
  recall-early: {orders.recall.sent: "10:00"}
  recall-late: {orders.recall.delay: +1h}
  recall-lost: {orders.recall.lost: true}
  melas-keeps-cavalry:              # Nimptsch stays with Elsnitz
    orders.to-acqui: null
    forces.Nimptsch.parent: Elsnitz
  to-the-guns:                      # Desaix leaves Rivalta at 10:00, unbidden
    orders.recall.from: Desaix
    orders.recall.sent: "10:00"
    orders.recall.delay: 0
  scrivia-low:                      # nothing holds Desaix up on his way south
    features.Rivalta ford.capacity: 6500
    orders.desaix-south.delay: 0
  lapoype-kept: {orders.lapoype-north: null}
