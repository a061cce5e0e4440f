# Two days on the Marchfeld, with one failing bridge behind the French.
# README.md says what is sourced and what is estimated.
format: 1
name: Aspern-Essling, 21-22 May 1809
date: 1809-05-21
start: "10:00"                  # Charles gives out his plan
end: day 2 20:00
sunrise: "04:09"
sunset: "19:35"
rules: cohesion
map: map.geojson

places:
  East Aspern: [16.488, 48.218]
  Behind Aspern: [16.490, 48.2125]
  Behind Essling: [16.517, 48.209]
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

events:
  first-break: {at: "10:00", destroy: Great bridge}
  first-repair: {at: "14:30", repair: Great bridge}
  second-break: {at: "19:00", destroy: Great bridge}
  second-repair: {at: "22:00", repair: Great bridge}
  third-break: {at: day 2 07:00, destroy: Great bridge}
  third-repair: {at: day 2 08:00, repair: Great bridge}
  fire-ships: {at: day 2 08:30, destroy: Great bridge}

orders:
  # 21 May. Five columns march at noon, on a broad front over the open plain.
  first-column: {to: Hiller, do: advance, target: Aspern church, via: [Stadlau], start: "12:00"}
  second-column: {to: Bellegarde, do: advance, target: Aspern, via: [Leopoldau, Hirschstetten], start: "12:00"}
  third-column: {to: Hohenzollern, do: advance, target: East Aspern, via: [Breitenlee], start: "12:00"}
  fourth-column: {to: Dedovich, do: march, target: Raasdorf, via: [Aderklaa], start: "12:00", then: {do: advance, target: Essling, start: "16:00"}}
  fifth-column: {to: Hohenlohe, do: march, target: Gross-Enzersdorf, via: [Parbasdorf], start: "12:00", then: {do: advance, target: Essling, start: "16:30"}}
  cavalry-reserve: {to: Liechtenstein, do: march, target: Neu Wirtshaus, start: "12:00", then: {do: hold, target: Austrian centre, start: "14:30"}}
  grenadiers-wait: {to: Grenadiers, do: march, target: Gerasdorf, start: "12:00", then: {do: hold}}
  guard-the-bisamberg: {to: Reuss, do: hold, binding: true}

  # The French hold the villages, and their horse the gap between.
  hold-aspern: {to: Molitor, do: hold}
  behind-aspern: {to: Legrand, do: reserve}
  hold-essling: {to: Boudet, do: hold}
  hold-the-granary: {to: Granary Garrison, do: hold, binding: true}
  fill-the-gap: {to: Bessières, do: hold}
  first-charge:
    to: Espagne
    do: advance
    target: Hohenzollern
    sent: "14:45"
    when: {enemy_near: French centre, within: 2500 m}
    until: "16:30"
    then: {do: withdraw, target: Second line, then: {do: hold}}
  second-charge:
    to: Espagne
    do: advance
    target: Austrian centre
    sent: "18:20"
    until: "20:00"
    then: {do: withdraw, target: Second line, then: {do: hold}}
  legrand-counterattacks: {to: Legrand, do: advance, target: Aspern, sent: "19:45", then: {do: hold}}

  # The rest are sent for. They set out in this order, and cross as the bridge allows.
  saint-cyr-crosses: {to: Carra Saint-Cyr, from: Napoleon, do: march, target: Mühlau, sent: "13:00", copies: 2, then: {do: reserve, target: Behind Aspern}}
  nansouty-crosses:
    to: Nansouty
    from: Napoleon
    do: march
    target: Mühlau
    sent: "13:05"
    copies: 2
    until: "20:30"              # a step begun in the dark goes on all night
    then: &after-dark {do: march, target: Mühlau, then: {do: reserve, target: Second line}}
  saint-sulpice-crosses:
    to: Saint-Sulpice
    from: Napoleon
    do: march
    target: Mühlau
    sent: "13:10"
    copies: 2
    until: "20:30"
    then: *after-dark
  tharreau-crosses: {to: Tharreau, from: Napoleon, do: march, target: [16.497, 48.211], sent: "17:00", copies: 2, start: "21:30", then: {do: hold}}
  claparède-crosses: {to: Claparède, from: Napoleon, do: march, target: [16.505, 48.208], sent: "17:05", copies: 2, start: "22:00", then: {do: hold}}
  saint-hilaire-crosses: {to: Saint-Hilaire, from: Napoleon, do: march, target: [16.514, 48.210], sent: "17:10", copies: 2, start: "22:30", then: {do: hold}}
  artillery-crosses: {to: II Corps Artillery, from: Napoleon, do: march, target: French centre, sent: "17:15", copies: 2, start: day 2 01:00, then: {do: hold}}
  guard-crosses: {to: Imperial Guard, do: march, target: Mühlau, sent: "17:20", copies: 2, start: day 2 01:30, then: {do: reserve}}
  demont-crosses: {to: Demont, from: Napoleon, do: march, target: Mühlau, sent: "17:25", copies: 2, start: day 2 02:30, then: {do: reserve}}
  davout-crosses: {to: Davout, do: march, target: Mühlau, sent: "21:00", copies: 2, start: day 2 05:00, then: {do: advance, target: Breitenlee}}

  # 22 May. Both sides go for the villages at first light.
  clear-aspern: {to: Carra Saint-Cyr, do: advance, target: Aspern, sent: day 2 03:00, start: day 2 04:00, then: {do: hold, target: Aspern}}
  hiller-renews: {to: Hiller, do: advance, target: Aspern church, sent: day 2 02:30, copies: 2, start: day 2 04:00}
  bellegarde-renews: {to: Bellegarde, do: advance, target: Aspern, sent: day 2 02:40, copies: 2, start: day 2 04:00}
  hohenzollern-in-the-centre: {to: Hohenzollern, do: hold, target: [16.497, 48.231], sent: day 2 02:50, copies: 2, start: day 2 04:00}
  rosenberg-renews: {to: Rosenberg, do: advance, target: Essling, sent: day 2 02:20, copies: 2, start: day 2 04:00}
  grenadiers-come-up: {to: Grenadiers, do: march, target: Breitenlee, sent: day 2 03:00, copies: 2, start: day 2 04:00, then: {do: hold, target: Breitenlee}}

  # Lannes attacks the centre, and is stopped when the bridge is known to be gone.
  attack-left: {to: Tharreau, do: advance, target: [16.490, 48.245], sent: day 2 06:00, start: day 2 07:00}
  attack-centre: {to: Claparède, do: advance, target: Breitenlee, sent: day 2 06:05, start: day 2 07:00}
  attack-right: {to: Saint-Hilaire, do: advance, target: [16.508, 48.248], sent: day 2 06:10, start: day 2 07:00}
  horse-follow: {to: Nansouty, do: support, target: Saint-Hilaire, sent: day 2 06:15, start: day 2 07:00}
  grenadiers-forward: {to: Grenadiers, do: advance, target: Austrian centre, sent: day 2 07:45, then: {do: hold}}
  halt-left: {to: Tharreau, from: Napoleon, do: withdraw, target: [16.496, 48.216], sent: day 2 09:00, then: {do: hold}}
  halt-centre: {to: Claparède, from: Napoleon, do: withdraw, target: French centre, sent: day 2 09:05, then: {do: hold}}
  halt-right: {to: Saint-Hilaire, from: Napoleon, do: withdraw, target: [16.514, 48.214], sent: day 2 09:10, then: {do: hold}}
  halt-horse: {to: Nansouty, from: Napoleon, do: withdraw, target: Second line, sent: day 2 09:15, then: {do: reserve}}

  # The afternoon: the grenadiers storm Essling, the Guard retakes it, and guns pound the centre.
  storm-essling: {to: Grenadiers, do: advance, target: Essling, sent: day 2 12:00, copies: 2}
  retake-essling: {to: Imperial Guard, do: advance, target: Essling, sent: day 2 05:00, when: {lost: Essling}, then: {do: hold}}
  cannonade: {to: Hohenzollern, do: bombard, target: French centre, sent: day 2 13:00, copies: 2}

objectives:
  Aspern: {points: 1, held_by: french}
  Essling: {points: 1, held_by: french}
  Breitenlee: {points: 1, held_by: austrian}

variants:
  davout-crosses:               # the bridge lasts through the 22nd, so Lannes is not stopped
    events.third-break: null
    events.third-repair: null
    events.fire-ships: null
    orders.halt-left: null
    orders.halt-centre: null
    orders.halt-right: null
    orders.halt-horse: null
  bridges-hold:                 # a sound bridge throughout, so Lannes crosses on the 21st
    events.first-break: null
    events.first-repair: null
    events.second-break: null
    events.second-repair: null
    events.third-break: null
    events.third-repair: null
    events.fire-ships: null
    features.Great bridge.capacity: 6500
    orders.tharreau-crosses.sent: "13:15"
    orders.claparède-crosses.sent: "13:20"
    orders.saint-hilaire-crosses.sent: "13:25"
    orders.tharreau-crosses.start: null
    orders.claparède-crosses.start: null
    orders.saint-hilaire-crosses.start: null
    orders.claparède-crosses.until: "20:30"
    orders.claparède-crosses.then: {do: march, target: [16.505, 48.208], then: {do: hold}}
    orders.saint-hilaire-crosses.until: "20:30"
    orders.saint-hilaire-crosses.then: {do: march, target: [16.514, 48.210], then: {do: hold}}
    orders.artillery-crosses.start: "20:30"
    orders.guard-crosses.start: "20:30"
    orders.demont-crosses.start: "20:30"
    orders.davout-crosses.start: null
    orders.halt-left: null
    orders.halt-centre: null
    orders.halt-right: null
    orders.halt-horse: null
  bridge-lost:                  # the first break is never mended
    events.first-repair: null
    events.second-break: null
    events.second-repair: null
    events.third-break: null
    events.third-repair: null
    events.fire-ships: null
  grenadiers-early:             # they follow the columns on the 21st, and go for Essling
    orders.grenadiers-wait.target: Breitenlee
    orders.grenadiers-wait.then: {do: advance, target: Essling}
    orders.grenadiers-come-up: null
    orders.grenadiers-forward: null
