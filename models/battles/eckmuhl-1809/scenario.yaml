# Eckmühl, 21 and 22 April 1809. README.md says what is sourced and what is estimated.
# Positions are [longitude, latitude].
format: 1
name: Eckmühl
date: 1809-04-21
start: "05:00"
end: day 2 21:00
sunrise: "05:14"
sunset: "19:09"
rules: cohesion
map: map.geojson

sides:
  french: {supply: [Abensberg, Landshut], aides: 6}
  austrian: {supply: [Regensburg, Hemau], aides: 6}

forces: forces.csv

events:
  morning-fog: {at: day 2 04:00, weather: fog}
  fog-lifts: {at: day 2 08:00, weather: clear}

orders:
  # 21 April. Davout feels his way east, and finds Rosenberg.
  pire-leads:
    to: Piré
    do: screen
    target: [12.035, 48.857]
    until: "09:00"
    then: {do: reserve, target: [12.112, 48.838]}
  friant-advances:
    to: Friant
    do: advance
    target: Paring
    via: [Schneidhart]
    start: "06:00"
    then: {do: hold, target: [12.127, 48.857], start: "11:00"}
  saint-hilaire-advances:
    to: Saint-Hilaire
    do: advance
    target: Leierndorf
    via: [Langquaid]
    start: "06:00"
    then: {do: hold, target: [12.130, 48.846], start: "11:00"}
  flank-guard: {to: Montbrun, do: screen, target: Dünzling, start: "09:00"}
  deroy-advances:
    to: Deroy
    do: march
    target: Langquaid
    start: "06:30"
    then: {do: advance, target: Schierling, then: {do: hold}}
  demont-follows:
    to: Demont
    do: march
    target: Langquaid
    start: "08:30"
    then: {do: hold, target: [12.118, 48.833]}
  cuirassiers-follow:
    to: Saint-Germain
    do: march
    target: Langquaid
    start: "09:00"
    then: {do: hold, target: [12.105, 48.834]}
  crown-prince-follows:
    to: Crown Prince
    do: march
    target: Leierndorf
    start: "12:00"
    then: {do: hold}
  first-attack:
    to: Saint-Hilaire
    do: advance
    target: Unterlaichling
    sent: "13:00"
    until: "17:00"
    then: {do: withdraw, target: [12.140, 48.847], then: {do: hold}}

  # Rosenberg draws back to the Laichling heights, and Hohenzollern down the Laaber.
  outposts:
    to: Stutterheim
    do: screen
    until: "08:30"
    then: {do: withdraw, target: [12.150, 48.849], then: {do: screen}}
  right-flank:
    to: Radivojevich
    do: screen
    until: "09:30"
    then: {do: withdraw, target: Luckenpaint, then: {do: hold}}
  guns-back: {to: Rosenberg's guns, do: hold, target: Bettelberg, start: "08:30"}
  grill-back: {to: Grill, do: hold, target: Unterlaichling, start: "08:40"}
  neustadter-back: {to: Neustädter, do: hold, target: Oberlaichling, start: "08:50"}
  riese-back: {to: Riese, do: hold, target: [12.149, 48.869], start: "09:00"}
  rearguard:
    to: Vukassovich
    do: screen
    until: "08:00"
    then: {do: withdraw, target: Schierling, then: {do: hold}}
  watch-the-highway:
    to: Vukassovich
    do: withdraw
    target: Lindach
    then: {do: screen}
    sent: "11:40"
  bieber-back: {to: Bieber, do: march, target: Eggmühl, start: "06:30", then: {do: hold}}
  kayser-back:
    to: Kayser
    do: march
    target: Lindach
    start: "06:20"
    then: &north {do: hold, target: Sanding, start: "12:00"}
  liechtenstein-back:
    to: A. Liechtenstein
    do: march
    target: Lindach
    start: "06:00"
    then: *north
  park-back: {to: Hohenzollern's guns, do: march, target: Lindach, start: "06:10", then: *north}

  # Charles gathers his reserves, and calls Kolowrat back over the Danube.
  grenadiers: {to: Rohan, do: hold}
  lindenau: {to: Lindenau, do: hold}
  vecsey: {to: Vécsey, do: hold}
  cuirassiers: {to: J. Liechtenstein, do: march, target: Köfering, start: "14:00", then: {do: hold}}
  to-hemau: {to: Kolowrat, do: march, target: Hemau, start: "07:00"}
  kolowrat-back:
    to: Kolowrat
    do: march
    target: Regensburg
    sent: "13:30"
    start: "20:30"
    copies: 3
    binding: true
  bellegarde: {to: Bellegarde, do: hold, binding: true}

  # 22 April. Piré has reached Landshut, and Napoleon turns north.
  relief:
    to: Vandamme
    do: march
    target: Lindach
    then: {do: advance, target: Eggmühl}
    sent: day 2 02:30
    binding: true
  lannes-north:
    to: Lannes
    do: march
    target: Lindach
    then: {do: advance, target: Eggmühl, then: {do: advance, target: Alteglofsheim}}
    sent: day 2 03:00
    binding: true
  gudin-turns:
    to: Gudin
    from: Gudin
    do: march
    target: Rogging
    via: [Lindach]
    then: {do: advance, target: Höhenberg, then: {do: advance, target: Alteglofsheim}}
    when: {arrived: Gudin, at: Buchhausen}
  massena-north:
    to: Masséna
    do: march
    target: Lindach
    sent: day 2 03:10
    start: day 2 09:00              # once Lannes has cleared the road
    binding: true
  pin: {to: Davout, do: hold, sent: day 2 04:00}

  # Davout attacks when he knows that the relief has come. The signal was by guns, so two riders go.
  second-attack:
    to: Saint-Hilaire
    do: advance
    target: Unterlaichling
    when: &signal {arrived: Vandamme, at: Lindach}
    copies: 2
  friant-attacks:
    to: Friant
    do: advance
    target: Oberlaichling
    then: {do: advance, target: Sanding}
    when: *signal
    copies: 2
  bavarians-attack: {to: Lefebvre, do: advance, target: Bettelberg, when: *signal, copies: 2}

  # Charles strikes at Davout's left with three columns, at midday.
  right-column: {to: Kolowrat, do: advance, target: Abbach, sent: day 2 08:00, start: day 2 12:00}
  centre-column: {to: Lindenau, do: advance, target: Peising, sent: day 2 08:05, start: day 2 12:00}
  vecsey-leads: {to: Vécsey, do: advance, target: Peising, sent: day 2 08:10, start: day 2 12:00}
  left-column: {to: Kayser, do: advance, target: Dünzling, sent: day 2 09:00, start: day 2 12:00}
  left-column-follows:
    to: A. Liechtenstein
    do: support
    target: Kayser
    sent: day 2 09:10
    start: day 2 12:00

  # He calls that off when he hears of French on the Landshut highway.
  kolowrat-halts:
    to: Kolowrat
    do: withdraw
    target: Regensburg
    sent: day 2 09:00
    when: &napoleon {enemy_near: Lindach, within: 1500 m}
  lindenau-halts:
    to: Lindenau
    do: withdraw
    target: Gebelkofen
    then: {do: hold}
    sent: day 2 09:00
    when: *napoleon
  vecsey-halts: {to: Vécsey, do: withdraw, target: Gebelkofen, sent: day 2 09:00, when: *napoleon}

  # And he orders the retreat when he hears that the bridge is lost.
  rosenberg-retires:
    to: Rosenberg
    do: withdraw
    target: Alteglofsheim
    then: {do: hold}
    sent: day 2 09:00
    when: &beaten {lost: Eggmühl}
  hohenzollern-retires:
    to: Hohenzollern
    do: withdraw
    target: Köfering
    then: {do: hold}
    sent: day 2 09:00
    when: *beaten
  cuirassiers-cover:
    to: J. Liechtenstein
    do: hold
    target: Alteglofsheim
    sent: day 2 09:00
    when: *beaten

# Napoleon wants the bridge and the road to Regensburg; Charles wants the defile at Abbach.
objectives:
  Eggmühl: {points: 2, held_by: austrian}
  Unterlaichling: {points: 1, held_by: austrian}
  Alteglofsheim: {points: 1, held_by: austrian}
  Abbach: {points: 1, held_by: french}

variants:
  equal-commanders:                 # Davout's commanders are no better than Rosenberg's
    forces.Davout.leader: average
    forces.Piré.leader: average
    forces.Saint-Hilaire.leader: average
    forces.Lorencez.leader: average
    forces.Destabenrath.leader: average
    forces.Friant.leader: average
    forces.Gilly.leader: average
    forces.Grandeau.leader: average
    forces.Barbanègre.leader: average
    forces.Montbrun.leader: average
    forces.Pajol.leader: average
    forces.Montbrun's foot.leader: average
  austrians-reinforced:             # Bellegarde is summoned on the morning of the 21st
    orders.summons:
      to: Bellegarde
      do: march
      target: Höhenberg
      then: {do: advance, target: Eggmühl}
      sent: "06:00"
      copies: 2
      binding: true
  reserve-released:                 # Charles backs Rosenberg with his reserve at noon on the 21st
    orders.grenadiers-forward: {to: Rohan, do: advance, target: Unterlaichling, sent: "12:00"}
    orders.lindenau-forward: {to: Lindenau, do: advance, target: Oberlaichling, sent: "12:05"}
  relief-early:                     # Napoleon believes Davout's first report
    orders.relief.sent: -11h
    orders.lannes-north.sent: -11h
  relief-late:                      # Piré takes three hours longer to find him
    orders.relief.sent: +3h
    orders.lannes-north.sent: +3h
    orders.massena-north.sent: +3h
    orders.massena-north.start: +3h
    orders.pin.sent: +3h
  no-relief:                        # Piré is captured
    orders.relief.lost: true
    orders.lannes-north.lost: true
    orders.massena-north.lost: true
