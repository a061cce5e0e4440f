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
  morning-fog: {at: day 2 04:00, weather: fog, source: A French summary of the battle, note: The hours are estimates.}
  fog-lifts: {at: day 2 08:00, weather: clear, source: estimate}

# Only what the sources attest is written. No source gives clock times for the 21st.
orders:
  # 21 April. Davout feels his way east, and finds Rosenberg.
  friant-advances:
    to: Friant
    do: advance
    target: Paring
    via: [Schneidhart]
    start: "06:00"
    then: {do: hold, target: [12.127, 48.857], start: "11:00"}
    source: Völderndorff
  saint-hilaire-advances:
    to: Saint-Hilaire
    do: advance
    target: Leierndorf
    via: [Langquaid]
    start: "06:00"
    source: Völderndorff
  flank-guard: {to: Montbrun, do: screen, target: Dünzling, start: "09:00", source: estimate}
  deroy-advances:
    to: Deroy
    do: march
    target: Langquaid
    start: "06:30"
    then: {do: advance, target: Schierling, then: {do: hold}}
    source: Völderndorff
  demont-follows: &follows
    {to: Demont, do: march, target: Langquaid, start: "08:30", source: A German history of the campaign}
  cuirassiers-follow: {<<: *follows, to: Saint-Germain, start: "09:00"}
  crown-prince-follows: {<<: *follows, to: Crown Prince, target: Leierndorf, start: "12:00"}
  first-attack:
    to: Saint-Hilaire
    do: advance
    target: Unterlaichling
    sent: "13:00"
    until: "17:00"
    then: {do: hold, target: [12.140, 48.847]}
    source: Völderndorff

  # Rosenberg draws back to the Laichling heights, and Hohenzollern down the Laaber.
  outposts:
    to: Stutterheim
    do: screen
    until: "08:30"
    then: {do: withdraw, target: [12.150, 48.849], then: {do: screen}}
    source: Völderndorff
  rosenberg-back: {to: Rosenberg, do: hold, target: Unterlaichling, start: "08:00", source: La campagne de 1809}
  rearguard:
    to: Vukassovich
    do: screen
    until: "08:00"
    then: {do: withdraw, target: Schierling, then: {do: hold}}
    source: Völderndorff
  watch-the-highway:
    {to: Vukassovich, do: withdraw, target: Lindach, then: {do: screen}, sent: "11:40", source: Sloane}
  bieber-back: {to: Bieber, do: march, target: Eggmühl, start: "06:30", then: {do: hold}, source: La campagne de 1809}
  hohenzollern-back:
    to: Hohenzollern
    do: march
    target: Lindach
    start: "06:00"
    then: {do: reserve, target: Sanding, start: "12:00"}
    source: Völderndorff

  # Charles gathers his reserves, and calls Kolowrat back over the Danube.
  grenadiers: {to: Rohan, do: hold, source: La campagne de 1809}
  cuirassiers: {to: J. Liechtenstein, do: march, target: Köfering, start: "14:00", source: La campagne de 1809}
  to-hemau: {to: Kolowrat, do: march, target: Hemau, start: "07:00", source: La campagne de 1809}
  kolowrat-back:
    to: Kolowrat
    do: march
    target: Regensburg
    sent: "13:30"
    start: "20:30"
    copies: 3
    binding: true
    source: La campagne de 1809; Keefe
  bellegarde: {to: Bellegarde, do: hold, binding: true, source: Spanish Wikipedia, note: He was never sent for.}

  # 22 April. Piré has reached Landshut, and Napoleon turns north.
  relief:
    to: Vandamme
    do: march
    target: Lindach
    then: {do: advance, target: Eggmühl}
    sent: day 2 02:30
    binding: true
    source: Keefe; Sloane
  lannes-north:
    to: Lannes
    do: march
    target: Lindach
    then: {do: advance, target: Eggmühl, then: {do: advance, target: Alteglofsheim}}
    sent: day 2 03:00
    binding: true
    source: Keefe
  gudin-turns:
    to: Gudin
    from: Gudin
    do: march
    target: Rogging
    via: [Lindach]
    then: {do: advance, target: Höhenberg}
    when: {arrived: Gudin, at: Buchhausen}
    source: Völderndorff; Wikipedia
  massena-north:
    to: Masséna
    do: march
    target: Lindach
    sent: day 2 03:10
    start: day 2 09:00
    binding: true
    source: Rebellion Research
    note: He starts once Lannes has cleared the road, which is an estimate.
  pin: {to: Davout, do: hold, sent: day 2 04:00, source: Rebellion Research}

  # Davout attacks when he knows that the relief has come.
  second-attack: &signal
    to: Saint-Hilaire
    do: advance
    target: Unterlaichling
    when: {arrived: Vandamme, at: Lindach}
    copies: 2
    source: Völderndorff; Wikipedia
    note: The signal was ten guns. Here it is word that the Württembergers are at Lindach.
  friant-attacks: {<<: *signal, to: Friant, target: Oberlaichling}
  bavarians-attack: {<<: *signal, to: Lefebvre, target: Bettelberg}

  # Charles strikes at Davout's left with three columns, and retreats when he knows that the bridge is lost.
  right-column: &midday
    {to: Kolowrat, do: advance, target: Abbach, sent: day 2 08:00, start: day 2 12:00, source: Keefe; Sloane}
  centre-column: {<<: *midday, to: Lindenau, target: Peising, sent: day 2 08:05}
  vecsey-leads: {<<: *midday, to: Vécsey, target: Peising, sent: day 2 08:10}
  left-column: {<<: *midday, to: Kayser, target: Dünzling, sent: day 2 09:00}
  retreat:
    to: Charles
    do: withdraw
    target: Regensburg
    sent: day 2 09:00
    when: {lost: Eggmühl}
    source: Völderndorff; Wikipedia

# Napoleon wants the bridge and the road to Regensburg; Charles wants the defile at Abbach.
objectives:
  Eggmühl: {points: 2, held_by: austrian}
  Unterlaichling: {points: 1, held_by: austrian}
  Alteglofsheim: {points: 1, held_by: austrian}
  Abbach: {points: 1, held_by: french}

outcomes:
  Davout gives way: {breaks: Davout, by: day 2 14:00, note: Before the hour at which Napoleon attacked.}
  Davout's losses: {losses: Davout}
  Rosenberg holds overnight: {holds: Unterlaichling, side: austrian, time: day 2 06:00}
  Eggmühl falls: {takes: Eggmühl, side: french}
  Charles reaches Abbach: {takes: Abbach, side: austrian, by: day 2 21:00}

# Each seed draws these. The ranges are our reading of the sources' disagreements.
disputed:
  forces.Davout.turnout: [80%, 100%, 100%]                # 36,000 to 46,000, taken as without the Crown Prince
  forces.Rosenberg.turnout: [89%, 100%]                   # 16,000 to 18,000
  orders.relief.sent: [day 2 02:00, day 2 02:30, day 2 03:00]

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
