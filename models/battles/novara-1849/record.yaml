# What happened, for `python -m benchmarks.history`. README.md lists the sources.
winner: austrian
losses:                         # La Cava, Sforzesca, Mortara and Novara together
  piedmontese: {men: 5200, basis: "sourced: 215 at Sforzesca and 2,392 at Novara; estimate: 2,600 at Mortara and La Cava. The 2,392 include 409 missing or taken; other counts, unchecked, have 2,000 to 3,000 taken"}
  austrian: {men: 3800, basis: "sourced: 325 at Sforzesca and 3,223 at Novara; estimate: 250 at Mortara and La Cava"}
arrivals:
  The Duke of Savoy reaches Mortara: {force: Duke of Savoy, at: Mortara, time: 1849-03-21 15:00, basis: "sourced: Moneta"}
  II Corps comes before Mortara: {force: d'Aspre, at: Sant'Albino, within: 1000 m, time: 1849-03-21 16:30, basis: "sourced: Moneta"}
  II Corps comes before Novara: {force: d'Aspre, at: Olengo, time: 1849-03-23 11:00, basis: "sourced: Britannica"}
  III Corps comes up: {force: Appel, at: Olengo, time: 1849-03-23 15:00, key: true, basis: "sourced: Embree"}
  IV Corps cuts the Vercelli road: {force: Thurn, at: Agogna bridge, time: 1849-03-23 18:00, key: true, basis: "sourced: Britannica"}
orders:
  durando-to-mortara: {time: 1849-03-21 00:00, basis: estimate}
  bes-to-vigevano: {time: 1849-03-21 00:00, basis: estimate}
  support: {time: 1849-03-23 13:00, basis: "sourced: Embree has the corps moving by then"}
