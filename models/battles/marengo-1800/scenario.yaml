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

orders:
  # Melas's plan of the night before. The columns share one gate, in this order.
  right-column:
    to: O'Reilly
    do: hold
    target: [8.6425, 44.897]
    until: "08:00"
    then:
      do: advance
      target: Stortigliona
      then: {do: advance, target: Frugarolo, start: "13:00", then: {do: hold}}
  advance-guard:
    to: Frimont
    do: hold
    target: [8.6445, 44.9025]
    until: "08:00"
    then: {do: advance, target: Pedrabona}
  first-line:
    to: Hadik
    do: hold
    target: [8.646, 44.9055]
    until: "09:00"
    then: {do: advance, target: Marengo}
  second-line:
    to: Kaim
    do: hold
    target: [8.643, 44.9]
    start: "06:40"
    until: "10:30"
    then: {do: advance, target: Marengo}
  grenadiers:
    to: Morzin
    do: hold
    target: [8.648, 44.9]
    start: "07:30"
    until: "13:30"
    then: {do: advance, target: Marengo}
  cavalry: {to: Elsnitz, do: reserve, target: [8.652, 44.906], start: "08:15"}
  cavalry-follows: {to: Nimptsch, do: reserve, target: [8.647, 44.908], start: "08:30"}
  guns: {to: Reserve artillery, do: bombard, target: Marengo, start: "08:30"}
  left-column: {to: Ott, do: advance, target: Castelceriolo, start: "09:00"}

  # Melas hears of French troops behind him, and parts with half his reserve of horse.
  to-acqui: {to: Nimptsch, do: march, target: Cantalupo, sent: "09:00", binding: true}

  # Ott gives up Sale and turns on Lannes; the centre pursues along the high road. That is an
  # `advance`, since a `march` would halt before any rearguard.
  ott-turns: {to: Ott, from: Ott, do: advance, target: La Barbotta, when: {holds: Castelceriolo}}
  ott-follows: {to: Ott, from: Ott, do: advance, target: Villanova, when: {holds: Marengo}}
  pursuit: {to: Morzin, do: advance, target: San Giuliano, when: {holds: Marengo}}
  pursuit-follows: {to: Kaim, do: advance, target: San Giuliano, after: Morzin, when: {holds: Marengo}}
  pursuit-horse: {to: Elsnitz, do: support, target: Morzin, when: {holds: Marengo}}

  # Victor and Lannes hold the line of the Fontanone.
  victor-holds: {to: Victor, do: hold}
  outposts:
    to: Gardanne
    do: hold
    until: "08:30"
    then: {do: withdraw, target: [8.672, 44.9], then: {do: hold}}
  hold-stortigliona: {to: Dampierre, do: hold}
  hold-marengo: {to: Chambarlhac, do: hold}
  kellermann-up: {to: Kellermann, do: reserve, target: [8.67, 44.8865], sent: "08:20"}
  lannes-up: {to: Lannes, from: Lannes, do: hold, target: [8.678, 44.9055], sent: "08:30"}
  cavalry-waits: {to: Murat, do: hold}
  champeaux-up: {to: Champeaux, do: hold, target: [8.686, 44.909], sent: "08:30"}
  watch-sale: {to: J. Rivaud, do: hold}

  # Bonaparte thinks that Melas is slipping away, and sends two divisions to find him.
  cross-scrivia: {to: Desaix, do: march, target: Rivalta}
  desaix-south: {to: Desaix, do: march, target: Pozzolo Formigaro, sent: "09:00", delay: 2h 20min}
  lapoype-north: {to: Lapoype, do: march, target: Po crossing, sent: "09:00"}

  # At 11:00 he knows better. The delay is the part of the recall's two hours that no ride explains.
  recall:
    to: Desaix
    do: advance
    target: San Giuliano
    then: {do: advance, target: Marengo}
    sent: "11:00"
    delay: 1h 10min
    binding: true
  recall-lapoype:
    to: Lapoype
    do: march
    target: San Giuliano
    sent: "11:05"
    copies: 2
    binding: true
  monnier-up:
    to: Monnier
    do: advance
    target: Castelceriolo
    sent: "10:50"
    until: "15:00"
    then: {do: withdraw, target: San Giuliano Nuovo, then: {do: hold}}
  guard-up: {to: Consular Guard, do: hold, target: Li Poggi, sent: "10:55"}

  # The retreat and the counter-attack wait on events, not on the clock.
  victor-retires:
    to: Victor
    from: Victor
    do: withdraw
    target: San Giuliano
    then: {do: hold}
    when: {lost: Marengo}
  lannes-retires:
    to: Lannes
    from: Lannes
    do: withdraw
    target: [8.752, 44.9]
    then: {do: hold}
    when: {lost: Marengo}
  murat-retires:
    to: Murat
    from: Murat
    do: withdraw
    target: [8.757, 44.896]
    then: {do: hold}
    when: {lost: Marengo}
  kellermann-charges:
    to: Kellermann
    from: Bonaparte
    do: support
    target: Musnier
    when: {arrived: Desaix, at: [8.7695, 44.883]}

  # The rest of the line follows once Desaix has gained ground along the high road.
  victor-returns:
    to: Victor
    do: advance
    target: Marengo
    when: &desaix {arrived: Desaix, at: [8.738, 44.8905]}
  lannes-returns: {to: Lannes, do: advance, target: La Barbotta, when: *desaix}
  murat-returns: {to: Murat, do: advance, target: Spinetta, when: *desaix}
  guard-returns: {to: Consular Guard, do: advance, target: Marengo, when: *desaix}
  monnier-returns: {to: Monnier, do: advance, target: Castelceriolo, when: *desaix}

# Melas must open the road east. If he takes the field and the French still bar it, it is a draw.
objectives:
  Marengo: {points: 1, held_by: french}
  Castelceriolo: {points: 1, held_by: french}
  San Giuliano: {points: 2, held_by: french}

variants:
  recall-early: {orders.recall.sent: "10:00"}
  recall-late: {orders.recall.delay: +1h}
  recall-lost: {orders.recall.lost: true}
  melas-keeps-cavalry:              # Nimptsch stays with Elsnitz, and joins the pursuit
    orders.to-acqui: null
    orders.cavalry-follows: null
    forces.Nimptsch.parent: Elsnitz
  to-the-guns:                      # Desaix leaves Rivalta at 10:00, unbidden
    orders.recall.from: Desaix
    orders.recall.sent: "10:00"
    orders.recall.delay: 0
  scrivia-low:                      # nothing holds Desaix up on his way south
    features.Rivalta ford.capacity: 6500
    orders.desaix-south.delay: 0
  lapoype-kept: {orders.lapoype-north: null}
