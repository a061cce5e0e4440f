# The four days' campaign of March 1849. README.md says what is sourced and what is estimated.
format: 1
name: Novara, 20-23 March 1849
date: 1849-03-20
start: "12:00"                  # the armistice ends
end: 1849-03-23 20:00
rules: cohesion
map: map.geojson

places:
  Before Mortara: [8.748, 45.243]
  Behind Mortara: [8.715, 45.247]
  Right centre: [8.624, 45.427]
  Vercelli road: [8.603, 45.441]
  Trecate road: [8.650, 45.445]

features:
  Ticino bridge: {capacity: 9000}       # these three cleared Pavia in three hours
  Upper pontoons: {capacity: 6500}
  Lower pontoons: {capacity: 6500}
  Vigevano crossing: {capacity: 300}    # a ferry

sides:
  piedmontese: {supply: [Vercelli, Casale, Novara, Stradella]}
  austrian: {supply: [Pavia, Lodi]}

forces: forces.csv

# Each corps's route is sourced. Most hours of sending are estimates.
orders:
  # 20 March. The Austrians cross at Pavia in three columns.
  first-corps-crosses: {to: Wratislaw, do: march, target: Zerbolò, via: [Upper pontoons, Carbonara], source: Embree}
  second-corps-crosses: {to: d'Aspre, do: march, target: Gropello, via: [Ticino bridge, San Martino Siccomario], source: Embree}
  third-corps-crosses: {to: Appel, do: march, target: Carbonara, via: [Ticino bridge, San Martino Siccomario], after: d'Aspre, source: Embree}
  fourth-corps-crosses:
    to: Thurn
    do: march
    target: San Martino Siccomario
    via: [Lower pontoons]
    then: {do: advance, target: La Cava}
    source: Embree
  reserve-crosses: {to: Wocher, do: march, target: San Martino Siccomario, via: [Lower pontoons], after: Thurn, source: Embree}
  guard-pavia: {to: Wimpffen, do: march, target: Pavia, then: {do: hold}, source: estimate}
  görger-rejoins:
    to: Görger
    do: march
    target: Bereguardo
    then:
      do: march
      target: Borgo San Siro
      start: 1849-03-21 10:00
    source: Embree
  bridge-the-ticino: {to: Pontoniers, do: bridge, target: Bereguardo crossing, start: 1849-03-21 07:00, binding: true, source: estimate}

  # The Piedmontese feel their way toward Milan, and Ramorino stays south of the Po.
  to-magenta: {to: Duke of Genoa, do: march, target: Magenta, source: Im Zeitalter Kaiser Wilhelms}
  to-the-ticino: {to: Perrone, do: march, target: Trecate, source: Im Zeitalter Kaiser Wilhelms}
  watch-the-po: {to: Belvedere, do: hold, source: Embree}
  ramorino-stays: {to: Fanti, do: hold, source: Embree}
  outpost: {to: Manara, do: screen, target: La Cava, source: Embree}
  over-the-po:
    to: Gianotti
    from: Gianotti
    do: withdraw
    target: [9.128, 45.095]
    when: {enemy_near: La Cava, within: 1500 m}
    then: {do: hold}
    source: Notiziario Storico

  # The night of the 20th. Once he has the news from Pavia, Chrzanowski turns the army south.
  durando-to-mortara:
    to: Durando
    do: march
    target: Mortara
    when: &news {enemy_near: San Martino Siccomario, within: 12 km}
    copies: 2
    then: {do: hold, target: Before Mortara}
    source: Moneta
  bes-to-vigevano:
    to: Bes
    do: march
    target: Vigevano
    when: *news
    copies: 2
    then: {do: hold, target: Sforzesca}
    source: Italian Wikipedia
  savoy-to-mortara:
    to: Duke of Savoy
    do: march
    target: Mortara
    when: *news
    copies: 2
    start: 1849-03-21 08:00
    then: {do: hold, target: Behind Mortara}
    source: Moneta
  perrone-to-vigevano:
    to: Perrone
    do: march
    target: Vigevano
    when: *news
    copies: 2
    start: 1849-03-21 08:00
    then: {do: hold, target: [8.856, 45.290]}
    source: Im Zeitalter Kaiser Wilhelms
  genoa-to-vigevano:
    to: Duke of Genoa
    do: march
    target: Vigevano
    via: [Boffalora bridge, Trecate]
    when: *news
    copies: 2
    start: 1849-03-21 07:00
    then: {do: hold}
    source: Im Zeitalter Kaiser Wilhelms
  solaroli-to-the-bridge:
    to: Solaroli
    do: march
    target: [8.790, 45.449]
    when: *news
    start: 1849-03-21 07:00
    then: {do: hold}
    source: estimate

  # 21 March. Radetzky makes for Mortara, with I Corps to cover his right.
  on-vigevano:
    to: Wratislaw
    do: march
    target: Borgo San Siro
    sent: 1849-03-21 04:00
    copies: 2
    start: 1849-03-21 09:00
    then: {do: hold}
    source: Im Zeitalter Kaiser Wilhelms
  on-sforzesca:
    to: Schanz
    do: advance
    target: Sforzesca
    sent: 1849-03-21 12:00
    until: 1849-03-21 18:00
    then: {do: withdraw, target: [8.900, 45.255], then: {do: hold}}
    source: Italian Wikipedia
  on-gambolò:
    to: Strassoldo
    do: advance
    target: [8.857, 45.285]
    via: [Gambolò]
    sent: 1849-03-21 12:15
    until: 1849-03-21 18:30
    then: {do: withdraw, target: Gambolò, then: {do: hold}}
    source: estimate
  on-mortara:
    to: d'Aspre
    do: advance
    target: Mortara
    via: [Garlasco, Tromello, Remondò]
    sent: 1849-03-21 04:05
    copies: 2
    start: 1849-03-21 10:00
    source: Im Zeitalter Kaiser Wilhelms
  third-corps-follows:
    to: Appel
    do: march
    target: Tromello
    sent: 1849-03-21 04:10
    copies: 2
    start: 1849-03-21 11:00
    then: &next-day {do: advance, target: Mortara, start: 1849-03-22 11:30}   # if it still holds
    source: Im Zeitalter Kaiser Wilhelms
  on-san-giorgio:
    to: Thurn
    do: march
    target: San Giorgio
    via: [Dorno]
    sent: 1849-03-21 04:15
    copies: 2
    start: 1849-03-21 09:00
    then: *next-day
    source: Im Zeitalter Kaiser Wilhelms
  reserve-follows: {to: Wocher, do: march, target: Garlasco, sent: 1849-03-21 04:20, copies: 2, start: 1849-03-21 11:00, source: Im Zeitalter Kaiser Wilhelms}
  storm-mortara: {to: d'Aspre, from: d'Aspre, do: advance, target: Mortara, sent: 1849-03-21 19:00, source: Moneta}

  # The night of the 21st. If Mortara is lost, the Piedmontese gather at Novara.
  durando-retreats:
    to: Durando
    from: Durando
    do: withdraw
    target: Albonese
    when: &mortara-lost {lost: Mortara}
    then: {do: withdraw, target: Cittadella, then: {do: hold, target: Cittadella}}
    source: Embree
  savoy-retreats:
    to: Duke of Savoy
    from: Duke of Savoy
    do: withdraw
    target: Robbio
    when: *mortara-lost
    then: {do: march, target: Vercelli road, via: [Confienza], start: 1849-03-22 06:00, then: {do: hold, target: Vercelli road}}
    source: estimate
  perrone-to-novara:
    to: Perrone
    do: march
    target: Novara
    via: [Trecate]
    sent: 1849-03-22 02:00
    when: *mortara-lost
    copies: 2
    then: {do: hold, target: Bicocca}
    source: Embree
  bes-to-novara:
    to: Bes
    do: march
    target: Novara
    via: [Trecate]
    sent: 1849-03-22 02:15
    when: *mortara-lost
    copies: 2
    then: {do: hold, target: Right centre}
    source: Embree
  genoa-to-novara:
    to: Duke of Genoa
    do: march
    target: San Nazzaro
    via: [Trecate]
    sent: 1849-03-22 02:30
    when: *mortara-lost
    copies: 2
    then: {do: hold, target: San Nazzaro}
    source: Embree
  solaroli-to-novara:
    to: Solaroli
    do: march
    target: Trecate road
    sent: 1849-03-22 02:45
    when: *mortara-lost
    start: 1849-03-22 14:00
    then: {do: hold}
    source: Embree

  # 22 March. Once Mortara is his, Radetzky moves north.
  to-vespolate: {to: d'Aspre, do: march, target: Vespolate, sent: 1849-03-22 08:00, when: &mortara-taken {holds: Mortara}, copies: 2, start: 1849-03-22 11:00, source: Im Zeitalter Kaiser Wilhelms}
  to-borgolavezzaro: {to: Appel, do: march, target: Borgolavezzaro, via: [Mortara], sent: 1849-03-22 08:05, when: *mortara-taken, copies: 2, source: estimate}
  to-robbio: {to: Thurn, do: march, target: Robbio, sent: 1849-03-22 08:10, when: *mortara-taken, copies: 2, source: Im Zeitalter Kaiser Wilhelms}
  to-albonese: {to: Wocher, do: march, target: Albonese, via: [Mortara], sent: 1849-03-22 08:15, when: *mortara-taken, copies: 2, source: estimate}
  to-cilavegna: {to: Wratislaw, do: march, target: Cilavegna, via: [Gambolò], sent: 1849-03-22 08:20, when: *mortara-taken, copies: 2, source: estimate}
  to-casale:
    to: Wimpffen
    do: march
    target: Mortara
    sent: 1849-03-22 06:00
    when: *mortara-taken
    then: {do: march, target: Candia, start: 1849-03-23 08:00, then: {do: hold}}
    source: Bilger

  # 23 March. Told that only a rearguard is at Novara, he leaves it to II Corps and turns on Vercelli.
  on-novara:
    to: d'Aspre
    do: advance
    target: Bicocca
    via: [Garbagna, Olengo]
    sent: 1849-03-23 06:00
    when: *mortara-taken
    copies: 2
    start: 1849-03-23 08:00
    source: Im Zeitalter Kaiser Wilhelms
  third-corps-closes-up: {to: Appel, do: march, target: Vespolate, sent: 1849-03-23 06:05, when: *mortara-taken, copies: 2, start: 1849-03-23 10:00, source: Embree}
  reserve-closes-up: {to: Wocher, do: march, target: Borgolavezzaro, sent: 1849-03-23 06:10, when: *mortara-taken, copies: 2, start: 1849-03-23 10:00, source: estimate}
  fourth-corps-on-vercelli: {to: Thurn, do: march, target: Confienza, sent: 1849-03-23 06:15, when: *mortara-taken, copies: 2, start: 1849-03-23 10:00, source: Im Zeitalter Kaiser Wilhelms}
  first-corps-on-vercelli: {to: Wratislaw, do: march, target: Robbio, sent: 1849-03-23 06:20, when: *mortara-taken, copies: 2, start: 1849-03-23 10:00, source: Im Zeitalter Kaiser Wilhelms}

  # The guns undeceive him at noon, and Thurn turns toward them without waiting to be told.
  support:
    to: Appel
    do: advance
    target: Bicocca
    via: [Garbagna, Olengo]
    sent: 1849-03-23 12:00
    when: *mortara-taken
    copies: 2
    source: Embree
  reserve-turns:
    to: Wocher
    do: advance
    target: Bicocca
    via: [Garbagna, Olengo]
    sent: 1849-03-23 12:30
    when: *mortara-taken
    copies: 2
    source: estimate
  first-corps-turns: {to: Wratislaw, do: march, target: Granozzo, sent: 1849-03-23 13:00, when: *mortara-taken, source: estimate}
  thurn-to-the-guns:
    to: Thurn
    from: Thurn
    do: march
    target: Agogna bridge
    via: [Cameriano]
    sent: 1849-03-23 13:00
    when: {arrived: Thurn, at: Confienza}
    then: {do: advance, target: Vercelli road}
    source: Britannica
  general-advance: {to: d'Aspre, do: advance, target: Bicocca, sent: 1849-03-23 17:00, when: *mortara-taken, source: Britannica}

  # The Duke of Genoa counterattacks, and is called back.
  counterattack:
    to: Duke of Genoa
    do: advance
    target: Olengo
    sent: 1849-03-23 12:30
    when: {enemy_near: Bicocca, within: 1500 m}
    source: Embree
  recall:
    to: Duke of Genoa
    do: withdraw
    target: Castellazzo
    sent: 1849-03-23 14:00
    when: {received: counterattack}
    then: {do: hold, target: Castellazzo}
    source: Embree

objectives:                     # each army's aim; if both gain it, or neither, losses decide
  Bicocca: {points: 2, held_by: piedmontese}
  Milan: {points: 2, held_by: austrian}
  Mortara: {points: 0, held_by: piedmontese}    # orders wait on its fall

victory: {loss_points: 0.1}

events:
  po-bridge-broken: {at: "21:00", destroy: Po bridge, source: estimate}
  rain: {at: 1849-03-23 06:00, weather: rain, source: estimate}

outcomes:
  Mortara holds overnight: {holds: Mortara, side: piedmontese, time: 1849-03-22 06:00}
  II Corps is beaten alone: {breaks: d'Aspre, by: 1849-03-23 16:00}
  the Bicocca holds: {holds: Bicocca, side: piedmontese}
  Milan falls: {takes: Milan, side: piedmontese, by: 1849-03-23 20:00}
  Thurn in time: {arrives: Thurn, at: Agogna bridge, by: 1849-03-23 19:00}

# Each seed draws these. The ranges are our reading of the sources' disagreements.
disputed:
  sides.austrian.turnout: [98%, 105%]                     # 70,000 to 75,000
  sides.piedmontese.turnout: [95%, 105%]                  # 45,000 to 50,000 stood at Novara

variants:
  ramorino-holds:               # as he was ordered; if beaten he retires on Mortara
    forces.Ramorino.at: [9.100, 45.139]
    forces.Fanti.at: La Cava
    forces.Gianotti.at: [9.098, 45.143]
    forces.21st Regiment.at: [9.101, 45.146]
    orders.over-the-po: null
    orders.toward-mortara: {to: Ramorino, from: Ramorino, do: withdraw, target: Behind Mortara, via: [Dorno, San Giorgio], when: {shaken: Ramorino}, then: {do: hold}}
  mortara-holds:                # the Reserve is there by noon, and stands beside Durando
    orders.savoy-to-mortara.start: 1849-03-21 04:00
    orders.savoy-to-mortara.then.target: [8.741, 45.251]
  thrust-on-milan:              # the three divisions on the Ticino go on, and two cover Novara
    orders.genoa-to-vigevano: null
    orders.perrone-to-vigevano: null
    orders.bes-to-vigevano: null
    orders.genoa-to-novara: null
    orders.perrone-to-novara: null
    orders.bes-to-novara: null
    orders.durando-to-mortara: null
    orders.savoy-to-mortara: null
    orders.durando-retreats: null
    orders.savoy-retreats: null
    orders.counterattack: null
    orders.recall: null
    orders.genoa-to-milan: {to: Duke of Genoa, do: march, target: Milan, when: *news, copies: 2, start: 1849-03-21 07:00, then: {do: hold}}
    orders.perrone-to-milan: {to: Perrone, do: march, target: Milan, when: *news, copies: 2, start: 1849-03-21 07:00, then: {do: hold}}
    orders.bes-to-milan: {to: Bes, do: march, target: Milan, via: [Boffalora bridge], when: *news, copies: 2, start: 1849-03-21 07:00, then: {do: hold}}
    orders.durando-covers: {to: Durando, do: march, target: Bicocca, when: *news, copies: 2, then: {do: hold, target: Bicocca}}
    orders.savoy-covers: {to: Duke of Savoy, do: reserve, target: Right centre, when: *news, copies: 2}
  no-recall:                    # on the 23rd the Duke of Genoa goes on, and Bes and Durando with him
    orders.recall: null
    orders.bes-attacks: {to: Bes, do: advance, target: Olengo, sent: 1849-03-23 14:00, when: {received: counterattack}}
    orders.durando-attacks: {to: Durando, do: advance, target: Garbagna, sent: 1849-03-23 14:15, when: {received: counterattack}}
  not-misled:                   # III Corps and the Reserve follow II Corps from the morning
    orders.third-corps-closes-up: null
    orders.reserve-closes-up: null
    orders.support.sent: 1849-03-23 06:05
    orders.support.start: 1849-03-23 08:00
    orders.reserve-turns.sent: 1849-03-23 06:10
    orders.reserve-turns.start: 1849-03-23 08:00
  thurn-waits:                  # IV Corps stays at Confienza
    orders.thurn-to-the-guns: null
    orders.fourth-corps-on-vercelli.then: {do: hold}
