# What happened, for `battlesim compare`. README.md lists the sources.
winner: austrian
losses:                         # La Cava, Sforzesca, Mortara and Novara together
  piedmontese: {men: 5200, source: "sourced: 215 at Sforzesca and 2,392 at Novara; estimate: 2,600 at Mortara and La Cava. The 2,392 include 409 missing or taken; other counts, unchecked, have 2,000 to 3,000 taken"}
  austrian: {men: 3800, source: "sourced: 325 at Sforzesca and 3,223 at Novara; estimate: 250 at Mortara and La Cava"}
events:
  The Duke of Savoy reaches Mortara: {arrives: Duke of Savoy, at: Mortara, time: 1849-03-21 15:00, source: "sourced: Moneta"}
  II Corps comes before Mortara: {arrives: d'Aspre, at: Sant'Albino, within: 1000 m, time: 1849-03-21 16:30, source: "sourced: Moneta"}
  II Corps comes before Novara: {arrives: d'Aspre, at: Olengo, time: 1849-03-23 11:00, source: "sourced: Britannica"}
  III Corps comes up: {arrives: Appel, at: Olengo, time: 1849-03-23 15:00, key: true, source: "sourced: Embree"}
  IV Corps cuts the Vercelli road: {arrives: Thurn, at: Agogna bridge, time: 1849-03-23 18:00, key: true, source: "sourced: Britannica"}
  The order durando-to-mortara is read: {received: durando-to-mortara, time: 1849-03-21 00:00, source: estimate}
  The order bes-to-vigevano is read: {received: bes-to-vigevano, time: 1849-03-21 00:00, source: estimate}
  The order support is read: {received: support, time: 1849-03-23 13:00, source: "sourced: Embree has the corps moving by then"}
