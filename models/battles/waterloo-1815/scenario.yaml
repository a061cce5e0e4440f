# Waterloo and Wavre, from daybreak to dark. README.md says what is sourced and what is estimated.
# Positions are [longitude, latitude].
format: 1
name: Waterloo and Wavre
date: 1815-06-18
start: "04:00"
end: "21:30"
sunrise: "03:50"
sunset: "20:15"
weather: mud
rules: cohesion
map: map.geojson
forces: forces.csv              # Ney's troops come on at 11:00, where they had by then been drawn up

sides:
  french: {aides: 6, supply: [Le Caillou, Gembloux]}
  allied: {aides: 6, supply: [Waterloo, La Bawette]}

places:
  Wellington's right: [4.403, 50.680]
  Wellington's left: [4.420, 50.681]
  Plancenoit heights: [4.444, 50.668]
  Back of the wood: [4.469, 50.680]     # where the middle of a column halts, if its head is in the Bois de Paris

# Bülow's corps took four hours to pass Saint-Lambert, which is about 6,000 men an hour.
# Every crossing of the Dyle and the Lasne is given that figure.
features:
  Genappe bridge: &crossing {capacity: 6000}
  Mousty bridge: *crossing
  Ottignies bridge: *crossing
  Limelette bridge: *crossing
  Limal bridge: *crossing
  Bierges mill: *crossing
  Wavre bridges: *crossing
  Basse-Wavre bridge: *crossing
  Maransart defile: *crossing
  Couture defile: *crossing
  Lasne defile: *crossing
  Genval defile: *crossing

events:
  rain eases: {at: "08:00", weather: clear}

# The road to Brussels is worth as much as all the rest. With both farms and his own ground, and
# no more, Napoleon only draws.
objectives:
  Mont-Saint-Jean: {points: 4, held_by: allied}
  Hougoumont: {points: 1, held_by: allied}
  La Haye Sainte: {points: 1, held_by: allied}
  La Belle Alliance: {points: 1, held_by: french}
  Plancenoit: {points: 1, held_by: french}

# Only what the sources attest is written. Reserves and counter-attacks are left to the generals.
orders:
  # Napoleon's attacks
  Hougoumont:
    {from: Reille, to: Jérôme, sent: "11:00", start: "11:30", do: advance, target: Hougoumont, source: Siborne}
  grand battery:
    from: Napoleon
    to: Grand battery
    sent: "11:10"
    do: hold
    target: Battery spur
    until: "13:00"
    then: {do: bombard, target: Wellington's left}
    source: Siborne; Belloc
  main attack:
    from: Napoleon
    to: d'Erlon
    sent: "11:15"
    start: "13:30"
    do: advance
    target: Mont-Saint-Jean
    source: Siborne; Belloc
  Milhaud charges: &charge
    from: Ney
    to: Milhaud
    sent: "15:00"
    start: "15:30"
    until: "18:00"
    do: advance
    target: Wellington's right
    then: {do: reserve, target: [4.416, 50.666]}
    source: Belloc
    note: Belloc has the charges begin at 16:00. The other hours are estimates.
  Guard light cavalry follows: {<<: *charge, to: Lefebvre-Desnouettes}
  Kellermann charges: &second-charge
    <<: *charge
    from: Napoleon
    to: Kellermann
    sent: "16:00"
    start: "16:30"
    then: {do: reserve, target: [4.403, 50.663]}
  Guard heavy cavalry follows: {<<: *second-charge, to: Guyot}

  # His right flank, once troops are seen at Saint-Lambert
  Domon turns east: &flank
    {from: Napoleon, to: Domon, sent: "13:05", do: screen, target: [4.450, 50.672], source: Siborne; Belloc}
  Subervie turns east: {<<: *flank, to: Subervie, target: [4.450, 50.667]}
  Lobau faces east:
    from: Napoleon
    to: Lobau
    sent: "14:00"
    do: hold
    target: Plancenoit heights
    source: Siborne
    note: The hour is an estimate.

  # Grouchy's pursuit. His own orders stand from the start, so a recall of any hour replaces them.
  Pajol marches:
    to: Pajol
    start: "05:00"
    do: march
    via: [Saint-Denis, Grand-Leez, Tourinnes]
    target: La Baraque
    then: {do: advance, target: Limal}
    source: Siborne
  Exelmans marches:
    to: Exelmans
    start: "08:00"
    do: march
    via: [Walhain, Corbais]
    target: La Baraque
    then: {do: screen, target: [4.640, 50.695]}
    source: Siborne
  Vandamme marches:
    to: Vandamme
    start: "09:00"
    do: march
    via: [Walhain]
    target: Corbais
    then: {do: advance, target: Wavre, via: [La Baraque]}
    source: Siborne
  Gérard marches:
    to: Gérard
    start: "09:00"
    do: march
    after: Vandamme
    via: [Walhain, Corbais]
    target: La Baraque
    then: {do: advance, target: Bierges}
    source: Siborne
  recall:
    from: Napoleon
    to: Grouchy
    sent: "13:00"
    courier_via: [Quatre Bras, Sombreffe, Gembloux]
    binding: true
    do: advance
    target: Bois de Paris
    then: {do: advance, target: Plancenoit}
    source: Siborne
    note: Soult's postscript tells him to join the army and crush Bülow. The rider's long way round is assumed.

  # The Prussians
  Bülow marches:
    to: Bülow
    sent: "00:00"
    start: "04:00"
    do: march
    via: [Wavre, Bierges]
    target: Chapelle-Saint-Lambert
    source: Siborne
  Bülow crosses the Lasne:
    from: Bülow
    to: Bülow
    when: {arrived: Hiller, at: Chapelle-Saint-Lambert}
    do: march
    via: [Lasne]
    target: Bois de Paris
    source: Siborne
    note: That he waits for a second brigade is our reading.
  Bülow attacks:
    from: Bülow
    to: Bülow
    when: {arrived: Hiller, at: Back of the wood}
    do: advance
    target: Plancenoit
    source: Siborne
    note: He lay hidden in the wood until two brigades were up.
  Pirch follows:
    to: Pirch
    sent: "00:05"
    start: "12:00"
    do: march
    after: Bülow
    via: [Wavre, Chapelle-Saint-Lambert, Lasne]
    target: Bois de Paris
    then: {do: advance, target: Plancenoit}
    source: Siborne
  Zieten marches:
    {to: Zieten, sent: "09:30", start: "12:00", do: march, via: [Froidmont, Genval], target: Ohain, source: Siborne}
  Zieten joins Wellington:
    from: Zieten
    to: Zieten
    when: {arrived: Pirch II, at: Ohain}
    do: advance
    target: Papelotte
    source: Siborne
    note: That he waits for a second brigade is our reading.
  Thielmann stays: {to: Thielmann, do: hold, source: Siborne}
  Borcke goes astray:
    to: Borcke
    sent: "16:00"
    do: march
    via: [Froidmont]
    target: Chapelle-Saint-Lambert
    source: Siborne
    note: He misunderstood Thielmann, and left the battle.
  Ledebur falls back:
    to: Ledebur
    start: "11:00"
    do: withdraw
    via: [La Baraque]
    target: Bierges
    source: Siborne
    note: The hour and the way are estimates.
  patrol at Céroux: {to: Céroux patrol, do: screen, source: Siborne}
  patrol at Maransart: {to: Maransart patrol, do: screen, source: Siborne}

  # Wellington waits to be attacked, and his first line holds the ridge
  Wellington stands: {to: Wellington, do: hold, until: "11:30", source: Rose}
  Cooke stands: {to: Cooke, do: hold, source: Siborne}
  Alten stands: {to: Alten, do: hold, source: Siborne}
  Picton stands: {to: Picton, do: hold, source: Siborne}
  Perponcher stands: {to: Perponcher, do: hold, source: Siborne}

outcomes:
  Hougoumont holds: {holds: Hougoumont, side: allied}
  La Haye Sainte falls: {takes: La Haye Sainte, side: french}
  Plancenoit falls: {takes: Plancenoit, side: allied}
  Bülow in action: {fights: Bülow}
  Wellington gives way: {breaks: Wellington, by: "21:30"}
  Wellington's losses: {losses: Wellington}
  Grouchy reaches the field: {arrives: Grouchy, at: Bois de Paris, within: 2 km, by: "21:30"}

# Each seed draws these. The ranges are our reading of the sources' disagreements.
disputed:
  forces.Ney.turnout: [95%, 105%]                         # no army's strength on the 18th was returned by brigades
  forces.Wellington.turnout: [95%, 105%]
  forces.Blücher.turnout: [95%, 105%]
  orders.recall.delay: [0 min, 0 min, 60 min]             # dated 13:00, it may not have left until 14:00
  orders.Vandamme marches.start: ["07:00", "09:00", "09:00"]    # Siborne has 09:00, and others 07:00 or 08:00

variants:
  early-recall:                 # in answer to Grouchy's report of the evening before
    orders.recall.sent: "02:30"
  short-road:                   # half as far, but past the Prussian patrols
    orders.recall.courier_via: [Maransart, Mousty, La Baraque]
  recall-lost:
    orders.recall.lost: true
  march-to-the-guns:            # Grouchy takes Gérard's advice
    orders.Grouchy turns west: {from: Grouchy, to: Grouchy, sent: "12:00", do: advance, via: [Mousty], target: Plancenoit}
  dawn-march:                   # he goes that way from the first
    orders.Grouchy turns west: {from: Grouchy, to: Grouchy, sent: "04:00", do: advance, via: [Mousty], target: Plancenoit}
  no-prussians:                 # Blücher stays at Wavre, so Napoleon has no flank to guard
    orders.Blücher stays: {to: Blücher, do: hold, binding: true}
    orders.Bülow marches: null
    orders.Bülow crosses the Lasne: null
    orders.Bülow attacks: null
    orders.Pirch follows: null
    orders.Zieten marches: null
    orders.Zieten joins Wellington: null
    orders.Borcke goes astray: null
    orders.Domon turns east: null
    orders.Subervie turns east: null
    orders.Lobau faces east: null
  zieten-at-dawn:               # the nearest Prussian corps does not wait for the farthest
    orders.Zieten marches.sent: "00:10"
    orders.Zieten marches.start: "04:00"
    orders.Zieten joins Wellington.start: "11:00"
  instant-messages:
    sides.french.instant_messages: true
    sides.allied.instant_messages: true
