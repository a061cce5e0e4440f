# Two battles 10 km apart, and a corps that fights in neither. README.md says what is sourced and what is estimated.
# Positions are [longitude, latitude].
format: 1
name: Ligny and Quatre Bras
date: 1815-06-16
start: "08:00"
end: "21:30"
sunrise: "03:50"
sunset: "20:15"
rules: cohesion
map: map.geojson
forces: forces.csv

sides:
  french: {aides: 6, supply: [Charleroi]}
  allied: {aides: 6, supply: [Genappe, Gentinnes, Gembloux]}

# The French need the Prussian centre, or else the crossroads, as well as both villages.
objectives:
  Quatre Bras: {points: 2, held_by: allied}
  Saint-Amand: {points: 1, held_by: allied}
  Ligny: {points: 1, held_by: allied}
  Bussy: {points: 2, held_by: allied}
  Sombreffe: {points: 1, held_by: allied}

# Only what the sources attest is written. Reserves and counter-attacks are left to the generals.
orders:
  # D'Erlon's three orders. He obeys the latest that has reached him.
  to-frasnes:
    to: d'Erlon
    sent: "11:05"
    start: "13:00"
    do: march
    target: Frasnes
    source: Siborne; Belloc; Clayton
    note: Reille's corps is on the road before him.
  pencil-note:
    from: Napoleon
    to: d'Erlon
    sent: "15:30"
    courier_via: [Mellet, Roman crossing]
    unforeseen: true
    binding: true
    do: march
    via: [Villers-Perwin]
    target: Turning point
    then: {do: advance, target: Brye}
    source: Revue des Deux Mondes; Rose
    note: No text survives, and the hour is an estimate. Ney is not told.
  recall:
    to: d'Erlon
    sent: "17:15"
    when: {received: pencil-note}
    unforeseen: true
    do: march
    via: [Villers-Perwin]
    target: Frasnes
    source: Belloc; Rose
    note: Ney writes once he has learnt of the pencil note.
  durutte-stays: &left-behind
    from: d'Erlon
    to: Durutte
    when: {received: recall}
    binding: true
    do: hold
    target: Turning point
    source: Siborne; Rose
  jacquinot-stays: {<<: *left-behind, to: Jacquinot}

  # Quatre Bras
  ney-attacks:
    to: Ney
    start: "13:30"
    do: advance
    target: Quatre Bras
    source: Soult's letter to Ney; Siborne
    note: The morning's order. Those of 14:00 and 15:15 repeat it, and are left out.
  reille-advances:
    to: Reille
    sent: "11:00"
    start: "12:00"
    do: march
    target: Frasnes
    then: {do: advance, target: Quatre Bras, start: "13:30"}
    source: Siborne; Belloc
  guiton-comes:
    to: Guiton
    do: march
    target: Liberchies
    then: {do: march, target: Frasnes, start: "15:00"}
    source: Clayton
    note: &hour The hour is an estimate.
  guiton-charges:
    {to: Guiton, sent: "16:45", do: advance, target: Quatre Bras, source: Belloc, note: *hour}
  kellermann-waits: {to: Kellermann, do: hold, target: Liberchies, source: Clayton}
  spare-the-guard: {to: Lefebvre-Desnouettes, do: hold, binding: true, source: Siborne}

  perponcher-stands: {to: Perponcher, do: hold, source: Siborne}
  picton-comes: &comes {to: Picton, do: march, target: Quatre Bras, source: Siborne}
  brunswick-comes: {<<: *comes, to: Brunswick}
  van-merlen-comes: {<<: *comes, to: van Merlen}
  alten-comes: {<<: *comes, to: Alten}
  cooke-comes: {<<: *comes, to: Cooke}
  brunswick-reserve-comes: {<<: *comes, to: Brunswick reserve}

  # Ligny. The hours of the French marches are reckoned back from their arrivals.
  vandamme-marches: &marches {to: Vandamme, start: "10:30", do: reserve, target: [4.543, 50.492], source: Siborne}
  girard-marches: {<<: *marches, to: Girard, start: "11:00", target: [4.524, 50.501]}
  grouchy-marches: {<<: *marches, to: Grouchy, start: "10:30", do: hold, target: [4.594, 50.493]}
  gérard-marches:
    {to: Gérard, start: "09:45", do: march, target: Fleurus, then: {do: reserve, target: [4.583, 50.497]}, source: Siborne}
  young-guard-marches: &to-fleurus {to: Young Guard, start: "10:30", do: march, target: Fleurus, source: Siborne}
  guard-marches: {<<: *to-fleurus, to: Imperial Guard}
  milhaud-marches: {<<: *to-fleurus, to: Milhaud, start: "11:00"}
  lobau-halts: {to: Lobau, start: "12:00", do: march, target: Gilly, binding: true, source: Soult's letter to Lobau}
  lobau-comes: {to: Lobau, sent: "15:30", do: march, target: Fleurus, source: Soult's letter to Lobau}

  saint-amand: {to: Vandamme, sent: "13:15", start: "14:00", do: advance, target: Saint-Amand, source: Siborne}
  ligny: {to: Gérard, sent: "13:30", start: "14:30", do: advance, target: Ligny, source: Siborne}
  la-haye: {to: Girard, sent: "14:30", do: advance, target: La Haye, source: Siborne, note: *hour}
  guard-attacks: &last-blow
    {to: Imperial Guard, sent: "18:00", start: "18:30", do: advance, via: [Ligny], target: Bussy, source: Siborne; Belloc}
  milhaud-attacks: {<<: *last-blow, to: Milhaud, sent: "18:05"}

  zieten-stands: {to: Zieten, do: hold, source: Siborne}
  pirch-comes: {to: Pirch, start: "09:00", do: reserve, target: [4.576, 50.532], source: Siborne}
  thielmann-comes: {to: Thielmann, do: hold, target: [4.613, 50.520], source: Siborne}
  bülow-comes: {to: Bülow, do: march, target: Trois Burettes, source: Siborne}

outcomes:
  Napoleon wins at Ligny: {holds: Bussy, side: french}
  Ney wins at Quatre Bras: {holds: Quatre Bras, side: french}
  Blücher gives way: {breaks: Blücher, by: "21:30"}
  d'Erlon fights: {fights: d'Erlon, by: "21:30"}
  Prussian losses: {losses: Blücher}
  Wellington's losses: {losses: Wellington}

# Each seed draws these. The ranges are our reading of the sources' disagreements.
disputed:
  forces.Blücher.turnout: [99%, 103%]                     # Siborne has 83,417, and Rose 87,000
  orders.reille-advances.then.start: ["13:30", "13:30", "14:00"]    # Belloc has Ney attack half an hour later
  orders.to-frasnes.start: ["12:15", "13:00", "14:00"]    # he left Gosselies after 13:00, at 14:00, or at 15:00
  orders.pencil-note.sent: ["15:15", "15:45"]
  orders.recall.sent: ["17:00", "17:15", "18:15"]         # Siborne has it come an hour later than Belloc does

variants:
  derlon-to-ligny:              # Ney's recall never reaches him
    orders.recall.lost: true
  derlon-with-ney:              # the pencil note is never written, and he goes on from Frasnes into the fight
    orders.to-frasnes.then: {do: advance, target: Quatre Bras}
    orders.pencil-note: null
    orders.recall: null
    orders.durutte-stays: null
    orders.jacquinot-stays: null
  ney-at-eleven:                # Reille closes up in the morning, and attacks three hours sooner
    orders.ney-attacks.start: -3h
    orders.reille-advances.sent: -3h
    orders.reille-advances.start: -3h
    orders.reille-advances.then.start: -3h
  bulow-in-time:                # he gathers at Hannut on the 15th, as ordered, and leaves it at dawn
    forces.Bülow.arrives: "13:30"
  instant-messages:
    sides.french.instant_messages: true
    sides.allied.instant_messages: true
