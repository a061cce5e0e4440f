# Two days on the Marchfeld, with one failing bridge behind the French.
# README.md says what is sourced and what is estimated.
format: 1
name: Aspern-Essling, 21-22 May 1809
date: 1809-05-21
start: "10:00"                  # Charles gives out his plan
end: day 3 01:00                # Masséna held on until midnight
sunrise: "04:09"
sunset: "19:35"
rules: cohesion
map: map.geojson

places:
  East Aspern: [16.488, 48.218]
  Behind Aspern: [16.490, 48.2125]
  French centre: [16.505, 48.2155]
  Second line: [16.505, 48.210]
  Austrian centre: [16.507, 48.236]

features:
  Great bridge: {capacity: 4500}        # awash: what it takes for 32,000 to cross in the night
  Second span: {capacity: 100000}       # one bridge with the first, so no second queue
  Small bridge: {capacity: 7000}

sides:
  french: {supply: [Kaiserebersdorf]}
  austrian: {supply: [Gerasdorf, Deutsch-Wagram]}

forces: forces.csv

# The pontoniers mend the first two breaks. The third was only a patch, and the last took days.
events:
  first-break: {at: "10:00", destroy: Great bridge, source: estimate}
  second-break: {at: "19:00", destroy: Great bridge, source: Völderndorff, note: The hour is an estimate.}
  third-break: {at: day 2 07:00, destroy: Great bridge, source: estimate}
  third-repair: {at: day 2 08:00, repair: Great bridge, source: estimate}
  fire-ships: {at: day 2 08:30, destroy: Great bridge, source: "IMT, 1908"}

# Only what the sources attest is written. Counter-attacks, the second day's fight for the villages
# and the retreat are left to the generals.
orders:
  # 21 May. Five columns march at noon, on a broad front over the open plain.
  first-column:
    to: Hiller
    do: advance
    target: Aspern church
    via: [Stadlau]
    start: "12:00"
    source: &plan Völderndorff; the Austrian official account; Rauchensteiner
  second-column: {to: Bellegarde, do: advance, target: Aspern, via: [Leopoldau, Hirschstetten], start: "12:00", source: *plan}
  third-column: {to: Hohenzollern, do: advance, target: East Aspern, via: [Breitenlee], start: "12:00", source: *plan}
  fourth-column:
    to: Dedovich
    do: march
    target: Raasdorf
    via: [Aderklaa]
    start: "12:00"
    then: {do: advance, target: Essling, start: "16:00"}
    source: *plan
  fifth-column:
    to: Hohenlohe
    do: march
    target: Gross-Enzersdorf
    via: [Parbasdorf]
    start: "12:00"
    then: {do: advance, target: Essling, start: "16:30"}
    source: *plan
  cavalry-reserve:
    to: Liechtenstein
    do: march
    target: Neu Wirtshaus
    start: "12:00"
    then: {do: reserve, target: Austrian centre, start: "14:30"}
    source: *plan
  grenadiers-wait: {to: Grenadiers, do: march, target: Gerasdorf, start: "12:00", source: *plan}
  guard-the-bisamberg: {to: Reuss, do: hold, binding: true, source: Völderndorff}

  # The French hold the villages, and their horse the gap between.
  hold-aspern: {to: Molitor, do: hold, source: Völderndorff}
  hold-essling: {to: Boudet, do: hold, source: Völderndorff}
  hold-the-granary: {to: Granary Garrison, do: hold, binding: true, source: HistoryNet}
  fill-the-gap: {to: Bessières, do: hold, source: Völderndorff}

  first-mending:
    to: Pontoniers
    do: bridge
    target: Great bridge
    start: "11:20"
    binding: true
    source: estimate
    note: The hour is reckoned back from 14:30, when the bridge is thought to have opened.
  second-mending: {to: Pontoniers, from: Pontoniers, do: bridge, target: Great bridge, sent: "19:00", binding: true, source: estimate}

  # The rest are sent for. They set out in this order, and cross as the bridge allows.
  saint-cyr-crosses:
    to: Carra Saint-Cyr
    from: Napoleon
    do: march
    target: Mühlau
    sent: "13:00"
    copies: 2
    then: {do: reserve, target: Behind Aspern}
    source: An amateur history
    note: &crossing The crossing is sourced, and the hours of the order are estimates.
  nansouty-crosses: &horse
    to: Nansouty
    from: Napoleon
    do: march
    target: Mühlau
    sent: "13:05"
    copies: 2
    until: "20:30"              # a step begun in the dark goes on all night
    then: {do: march, target: Mühlau, then: {do: reserve, target: Second line}}
    source: An amateur history
    note: *crossing
  saint-sulpice-crosses: {<<: *horse, to: Saint-Sulpice, sent: "13:10", source: estimate, note: null}
  tharreau-crosses: &night
    to: Tharreau
    from: Napoleon
    do: march
    target: [16.497, 48.211]
    sent: "17:00"
    copies: 2
    start: "21:30"
    source: "IMT, 1908"
    note: *crossing
  claparède-crosses: {<<: *night, to: Claparède, target: [16.505, 48.208], sent: "17:05", start: "22:00"}
  saint-hilaire-crosses: {<<: *night, to: Saint-Hilaire, target: [16.514, 48.210], sent: "17:10", start: "22:30"}
  artillery-crosses: {<<: *night, to: II Corps Artillery, target: French centre, sent: "17:15", start: day 2 01:00}
  guard-crosses: {<<: *night, to: Imperial Guard, target: Mühlau, sent: "17:20", start: day 2 01:30}
  demont-crosses: {<<: *night, to: Demont, target: Mühlau, sent: "17:25", start: day 2 02:30, source: estimate, note: null}
  davout-crosses: {<<: *night, to: Davout, target: Mühlau, sent: "21:00", start: day 2 05:00, note: null}

  # 22 May. Lannes attacks the centre, and is stopped when the bridge is known to be gone.
  grenadiers-come-up:
    {to: Grenadiers, do: reserve, target: Breitenlee, sent: day 2 03:00, copies: 2, start: day 2 04:00, source: Völderndorff}
  attack-left: &attack
    {to: Tharreau, do: advance, target: [16.490, 48.245], sent: day 2 06:00, start: day 2 07:00, source: Military Review}
  attack-centre: {<<: *attack, to: Claparède, target: Breitenlee, sent: day 2 06:05}
  attack-right: {<<: *attack, to: Saint-Hilaire, target: [16.508, 48.248], sent: day 2 06:10}
  halt-left: &halt
    {to: Tharreau, from: Napoleon, do: withdraw, target: [16.496, 48.216], sent: day 2 09:00, source: "IMT, 1908; Wikipedia"}
  halt-centre: {<<: *halt, to: Claparède, target: French centre, sent: day 2 09:05}
  halt-right: {<<: *halt, to: Saint-Hilaire, target: [16.514, 48.214], sent: day 2 09:10}

objectives:
  Aspern: {points: 1, held_by: french}
  Essling: {points: 1, held_by: french}
  Breitenlee: {points: 1, held_by: austrian}

outcomes:
  Aspern at first light: {holds: Aspern, side: french, time: day 2 04:00}
  Essling holds: {holds: Essling, side: french, time: day 2 20:00}
  Lannes breaks through: {takes: Breitenlee, side: french, by: day 2 20:00}
  Davout is across: {arrives: Davout, at: Mühlau, by: day 2 20:00}
  Masséna's losses: {losses: Masséna}

# Each seed draws these. The ranges are our reading of the sources' disagreements.
disputed:
  sides.austrian.turnout: [79%, 100%, 114%]               # counts run from 75,000 to 109,000, taken as without Reuss
  sides.french.turnout: [89%, 100%, 111%]                 # from 60,000 to 75,000 crossed
  features.Great bridge.capacity: [3250, 4500, 6500]      # from half of a sound bridge's figure to all of it
  events.fire-ships.at: [day 2 08:10, day 2 08:50]        # Napoleon heard of it at about 09:00

variants:
  davout-crosses: &lasts        # the bridge lasts through the 22nd, so Lannes is not stopped
    events.third-break: null
    events.third-repair: null
    events.fire-ships: null
    orders.halt-left: null
    orders.halt-centre: null
    orders.halt-right: null
  bridges-hold:                 # a sound bridge throughout, so Lannes crosses on the 21st
    <<: *lasts
    events.first-break: null
    events.second-break: null
    orders.first-mending: {to: Pontoniers, do: hold, binding: true}
    orders.second-mending: null
    features.Great bridge.capacity: 6500
    orders.tharreau-crosses.sent: "13:15"
    orders.claparède-crosses.sent: "13:20"
    orders.saint-hilaire-crosses.sent: "13:25"
    orders.tharreau-crosses.start: null
    orders.claparède-crosses.start: null
    orders.saint-hilaire-crosses.start: null
    orders.claparède-crosses.until: "20:30"
    orders.claparède-crosses.then: {do: march, target: [16.505, 48.208]}
    orders.saint-hilaire-crosses.until: "20:30"
    orders.saint-hilaire-crosses.then: {do: march, target: [16.514, 48.210]}
    orders.artillery-crosses.start: "20:30"
    orders.guard-crosses.start: "20:30"
    orders.demont-crosses.start: "20:30"
    orders.davout-crosses.start: null
  bridge-lost:                  # the first break is never mended
    orders.first-mending: {to: Pontoniers, do: hold, binding: true}
    orders.second-mending: null
    events.second-break: null
    events.third-break: null
    events.third-repair: null
    events.fire-ships: null
  grenadiers-early:             # they follow the columns on the 21st, and go for Essling
    orders.grenadiers-wait.target: Breitenlee
    orders.grenadiers-wait.then: {do: advance, target: Essling}
    orders.grenadiers-come-up: null
