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
forces: forces.csv

sides:
  french: {aides: 6, supply: [Le Caillou, Gembloux]}
  allied: {aides: 6, supply: [Waterloo, La Bawette]}

places:
  Wellington's right: [4.403, 50.680]
  Wellington's left: [4.420, 50.681]
  Plancenoit heights: [4.444, 50.668]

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

orders:
  # Napoleon's battle
  Hougoumont: {from: Reille, to: Jérôme, sent: "11:00", start: "11:30", do: advance, target: Hougoumont}
  grand battery:
    from: Napoleon
    to: Grand battery
    sent: "11:10"
    do: hold
    target: Battery spur
    until: "13:00"
    then: {do: bombard, target: Wellington's left}
  main attack: {from: Napoleon, to: d'Erlon, sent: "11:15", start: "13:30", do: advance, target: Mont-Saint-Jean}
  Foy joins in: {from: Reille, to: Foy, sent: "12:30", do: advance, target: Hougoumont}
  Domon turns east: {from: Napoleon, to: Domon, sent: "13:05", do: screen, target: [4.450, 50.672]}
  Subervie turns east: {from: Napoleon, to: Subervie, sent: "13:05", do: screen, target: [4.450, 50.667]}
  Lobau faces east: {from: Napoleon, to: Lobau, sent: "14:00", do: hold, target: Plancenoit heights}
  Milhaud charges: &charge
    from: Ney
    to: Milhaud
    sent: "15:00"
    start: "15:30"              # to be on the ridge at 16:00
    until: "18:00"
    do: advance
    target: Wellington's right
    then: {do: withdraw, target: [4.416, 50.666], then: {do: reserve}}
  Guard light cavalry follows: {<<: *charge, to: Lefebvre-Desnouettes}
  Kellermann charges: &second-charge
    from: Napoleon
    to: Kellermann
    sent: "16:00"
    start: "16:30"
    until: "18:00"
    do: advance
    target: Wellington's right
    then: {do: withdraw, target: [4.403, 50.663], then: {do: reserve}}
  Guard heavy cavalry follows: {<<: *second-charge, to: Guyot}
  Bachelu attacks: {from: Ney, to: Bachelu, sent: "17:20", do: advance, target: Wellington's right}
  La Haye Sainte: {from: Ney, to: Quiot, sent: "17:30", do: advance, target: La Haye Sainte}
  Young Guard to Plancenoit:
    from: Napoleon
    to: Young Guard
    when: {enemy_near: Plancenoit, within: 1000 m}
    do: advance
    target: Plancenoit
  retake Plancenoit: {from: Napoleon, to: Old Guard 2nd, when: {lost: Plancenoit}, do: advance, target: Plancenoit}
  Guard attacks:                # to be on the ridge at 19:30
    from: Napoleon
    to: Middle Guard
    sent: "17:40"
    do: hold
    target: La Belle Alliance
    until: "19:00"
    then: {do: advance, target: Wellington's right}

  # Grouchy's pursuit. His own orders stand from the start, so a recall of any hour replaces them.
  Pajol marches:
    to: Pajol
    start: "05:00"
    do: march
    via: [Saint-Denis, Grand-Leez, Tourinnes]
    target: La Baraque
    then: {do: advance, target: Limal}
  Exelmans marches:
    to: Exelmans
    start: "08:00"
    do: march
    via: [Walhain, Corbais]
    target: La Baraque
    then: {do: screen, target: [4.640, 50.695]}
  Vandamme marches:
    to: Vandamme
    start: "09:00"
    do: march
    via: [Walhain]
    target: Corbais
    then: {do: advance, target: Wavre, via: [La Baraque]}
  Gérard marches:
    to: Gérard
    start: "09:00"
    do: march
    after: Vandamme
    via: [Walhain, Corbais]
    target: La Baraque
    then: {do: advance, target: Bierges}
  recall:                       # "join us and crush Bülow"; the rider went the long way round
    from: Napoleon
    to: Grouchy
    sent: "13:00"
    courier_via: [Quatre Bras, Sombreffe, Gembloux]
    binding: true
    do: advance
    target: Bois de Paris
    then: {do: advance, target: Plancenoit}

  # The Prussians
  Bülow marches:
    to: Bülow
    sent: "00:00"
    start: "04:00"
    do: march
    via: [Wavre, Bierges]
    target: Chapelle-Saint-Lambert
  Bülow crosses the Lasne:      # once a second brigade is up
    from: Bülow
    to: Bülow
    when: {arrived: Hiller, at: Chapelle-Saint-Lambert}
    do: march
    via: [Lasne]
    target: Bois de Paris
    then: {do: advance, target: Plancenoit}
  Pirch follows:
    to: Pirch
    sent: "00:05"
    start: "12:00"
    do: march
    after: Bülow
    via: [Wavre, Chapelle-Saint-Lambert, Lasne]
    target: Bois de Paris
    then: {do: advance, target: Plancenoit}
  Zieten marches:
    to: Zieten
    sent: "09:30"
    start: "12:00"
    do: march
    via: [Froidmont, Genval]
    target: Ohain
  Zieten joins Wellington:      # once a second brigade is up
    from: Zieten
    to: Zieten
    when: {arrived: Pirch II, at: Ohain}
    do: advance
    target: Papelotte
    then: {do: advance, target: La Belle Alliance}
  Blücher waits: {to: Blücher, do: hold}
  Thielmann stays: {to: Thielmann, do: hold}
  Hobe in reserve: {to: Hobe, do: reserve}
  Mohnhaupt in reserve: {to: Mohnhaupt, do: reserve}
  Ledebur falls back: {to: Ledebur, start: "11:00", do: withdraw, via: [La Baraque], target: Bierges}
  patrol at Céroux: {to: Céroux patrol, do: screen}
  patrol at Maransart: {to: Maransart patrol, do: screen}
  hold Limal: {to: Stengel, do: hold}
  hold Wavre: {to: Zepelin, sent: "13:00", do: hold, via: [Basse-Wavre], target: [4.609, 50.7165]}
  hold Bierges: {to: Stülpnagel, sent: "13:10", do: hold, target: [4.594, 50.710]}
  Kemphen above Wavre: {to: Kemphen, sent: "13:20", do: reserve, target: [4.598, 50.7205]}
  Luck on the Brussels road: {to: Luck, sent: "13:30", do: reserve, target: [4.606, 50.7225]}
  Borcke crosses: {to: Borcke, sent: "12:50", do: hold, via: [Basse-Wavre], target: La Bawette}
  Borcke goes astray: {to: Borcke, sent: "16:00", do: march, via: [Froidmont], target: Chapelle-Saint-Lambert}

  # Wellington's battle
  Cooke stands: {to: Cooke, do: hold}
  Alten stands: {to: Alten, do: hold}
  Picton stands: {to: Picton, do: hold}
  Perponcher stands: {to: Perponcher, do: hold}
  Clinton in reserve: {to: Clinton, do: reserve}
  Chassé in reserve: {to: Chassé, do: reserve}
  Brunswick in reserve: {to: Brunswick, do: reserve}
  Byng feeds Hougoumont:        # he stands by the garrison, and goes in if it gives way
    to: Byng
    when: {enemy_near: Hougoumont, within: 300 m}
    do: advance
    target: Hougoumont
  Somerset charges:
    to: Somerset
    when: {enemy_near: Crossroads, within: 350 m}
    do: advance
    target: [4.411, 50.675]
    then: {do: withdraw, target: [4.409, 50.684], then: {do: reserve}}
  Ponsonby charges:
    to: Ponsonby
    when: {enemy_near: Wellington's left, within: 350 m}
    do: advance
    target: Battery spur
    then: {do: withdraw, target: [4.416, 50.685], then: {do: reserve}}
  general advance:
    to: Wellington
    sent: "19:30"
    when: {shaken: Middle Guard}
    do: advance
    target: La Belle Alliance

  # The French leave their bivouacs, and are drawn up by about 11:00
  Quiot 1st forms up: {to: Quiot 1st, do: reserve, target: [4.4170, 50.6700], start: "10:00"}
  Quiot 2nd forms up: {to: Quiot 2nd, do: reserve, target: [4.4170, 50.6687], start: "10:00"}
  Donzelot 1st forms up: {to: Donzelot 1st, do: reserve, target: [4.4220, 50.6710], start: "10:00"}
  Donzelot 2nd forms up: {to: Donzelot 2nd, do: reserve, target: [4.4220, 50.6697], start: "10:00"}
  Marcognet 1st forms up: {to: Marcognet 1st, do: reserve, target: [4.4270, 50.6720], start: "10:00"}
  Marcognet 2nd forms up: {to: Marcognet 2nd, do: reserve, target: [4.4270, 50.6707], start: "10:00"}
  Durutte 1st forms up: {to: Durutte 1st, do: reserve, target: [4.4330, 50.6740], start: "10:00"}
  Durutte 2nd forms up: {to: Durutte 2nd, do: reserve, target: [4.4330, 50.6727], start: "10:00"}
  Jacquinot forms up: {to: Jacquinot, do: reserve, target: [4.4400, 50.6750], start: "10:00"}
  Bachelu 1st forms up: {to: Bachelu 1st, do: reserve, target: [4.4090, 50.6670], start: "10:00"}
  Bachelu 2nd forms up: {to: Bachelu 2nd, do: reserve, target: [4.4090, 50.6657], start: "10:00"}
  Foy 1st forms up: {to: Foy 1st, do: reserve, target: [4.4010, 50.6650], start: "10:00"}
  Foy 2nd forms up: {to: Foy 2nd, do: reserve, target: [4.4010, 50.6637], start: "10:00"}
  Jérôme 1st forms up: {to: Jérôme 1st, do: reserve, target: [4.3920, 50.6650], start: "10:00"}
  Jérôme 2nd forms up: {to: Jérôme 2nd, do: reserve, target: [4.3920, 50.6637], start: "10:00"}
  Piré forms up: {to: Piré, do: reserve, target: [4.3840, 50.6670], start: "10:00"}
  Simmer 1st forms up: {to: Simmer 1st, do: reserve, target: [4.4120, 50.6640], start: "10:00"}
  Simmer 2nd forms up: {to: Simmer 2nd, do: reserve, target: [4.4080, 50.6640], start: "10:00"}
  Jeanin 1st forms up: {to: Jeanin 1st, do: reserve, target: [4.4120, 50.6620], start: "10:00"}
  Jeanin 2nd forms up: {to: Jeanin 2nd, do: reserve, target: [4.4080, 50.6620], start: "10:00"}
  Domon forms up: {to: Domon, do: reserve, target: [4.4150, 50.6640], start: "10:00"}
  Subervie forms up: {to: Subervie, do: reserve, target: [4.4150, 50.6620], start: "10:00"}
  L'Héritier forms up: {to: L'Héritier, do: reserve, target: [4.4030, 50.6630], start: "10:00"}
  Roussel d'Hurbal forms up: {to: Roussel d'Hurbal, do: reserve, target: [4.3970, 50.6620], start: "10:00"}
  Wathier forms up: {to: Wathier, do: reserve, target: [4.4230, 50.6680], start: "10:00"}
  Delort forms up: {to: Delort, do: reserve, target: [4.4280, 50.6690], start: "10:00"}
  Old Guard 1st forms up: {to: Old Guard 1st, do: reserve, target: [4.4108, 50.6580], start: "10:00"}
  Old Guard 2nd forms up: {to: Old Guard 2nd, do: reserve, target: [4.4152, 50.6580], start: "10:00"}
  Middle Guard 1st forms up: {to: Middle Guard 1st, do: reserve, target: [4.4108, 50.6590], start: "10:00"}
  Middle Guard 2nd forms up: {to: Middle Guard 2nd, do: reserve, target: [4.4152, 50.6590], start: "10:00"}
  Young Guard 1st forms up: {to: Young Guard 1st, do: reserve, target: [4.4108, 50.6600], start: "10:00"}
  Young Guard 2nd forms up: {to: Young Guard 2nd, do: reserve, target: [4.4152, 50.6600], start: "10:00"}
  Lefebvre-Desnouettes forms up: {to: Lefebvre-Desnouettes, do: reserve, target: [4.4260, 50.6660], start: "10:00"}
  Guyot forms up: {to: Guyot, do: reserve, target: [4.4010, 50.6600], start: "10:00"}
  I Corps guns forms up: {to: I Corps guns, do: reserve, target: [4.4200, 50.6720], start: "10:00"}
  II Corps guns forms up: {to: II Corps guns, do: reserve, target: [4.4060, 50.6670], start: "10:00"}
  Guard guns forms up: {to: Guard guns, do: reserve, target: [4.4130, 50.6570], start: "10:00"}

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
  no-prussians:                 # Blücher stays at Wavre, which frees Lobau for the ridge
    orders.Bülow marches: null
    orders.Pirch follows: null
    orders.Zieten marches: null
    orders.Borcke goes astray: null
    orders.Domon turns east: null
    orders.Subervie turns east: null
    orders.Lobau faces east: {from: Napoleon, to: Lobau, sent: "14:00", do: advance, target: Mont-Saint-Jean}
  zieten-at-dawn:               # the nearest Prussian corps does not wait for the farthest
    orders.Zieten marches.sent: "00:10"
    orders.Zieten marches.start: "04:00"
  instant-messages:
    sides.french.instant_messages: true
    sides.allied.instant_messages: true
