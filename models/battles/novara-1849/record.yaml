# What happened, for `battlesim compare`. README.md lists the sources.
winner: austrian
margin: retreat
losses:                         # La Cava, Sforzesca, Mortara and Novara together
  piedmontese: {men: 5200, source: "Wikipedia: 215 at Sforzesca and 2,392 at Novara; estimate: 2,600 at Mortara and La Cava. The 2,392 include 409 missing or taken; other counts, unchecked, have 2,000 to 3,000 taken"}
  austrian: {men: 3800, source: "Wikipedia: 325 at Sforzesca and 3,223 at Novara; estimate: 250 at Mortara and La Cava"}
events:
  Durando is sent to Mortara: {received: durando-to-mortara, time: 1849-03-21 00:00, source: estimate}
  Bes is sent to Vigevano: {received: bes-to-vigevano, time: 1849-03-21 00:00, source: estimate}
  Bes comes into action at Sforzesca: {fights: Bes, time: 1849-03-21 14:00, source: "Italian Wikipedia; the hour is an estimate"}
  The Duke of Savoy reaches Mortara: {arrives: Duke of Savoy, at: Mortara, time: 1849-03-21 15:00, source: Moneta}
  II Corps comes before Mortara: {arrives: d'Aspre, at: Sant'Albino, within: 1000 m, time: 1849-03-21 16:30, source: Moneta}
  The Regina brigade is attacked: {fights: Regina Brigade, within: 400 m, time: 1849-03-21 16:30, source: Moneta}
  Mortara is stormed: {holds: Mortara, side: austrian, time: 1849-03-21 20:00, source: "Moneta has it after 20:00"}
  Durando is broken: {breaks: Durando, time: 1849-03-21 20:00, source: "Moneta has it after 20:00"}
  II Corps comes before Novara: {arrives: d'Aspre, at: Olengo, time: 1849-03-23 11:00, source: Britannica}
  The Bicocca first falls: {holds: Bicocca, side: austrian, time: 1849-03-23 12:00, source: "Britannica has it change hands from 11:30; the hour is an estimate"}
  III Corps is sent for: {received: support, time: 1849-03-23 13:00, source: Embree has the corps moving by then}
  The Duke of Genoa counter-attacks: {fights: Duke of Genoa, within: 400 m, time: 1849-03-23 14:00, source: "Embree; the hour is an estimate"}
  III Corps comes up: {arrives: Appel, at: Olengo, time: 1849-03-23 15:00, key: true, source: Embree}
  III Corps comes into action: {fights: Appel, time: 1849-03-23 16:00, source: "Embree; Britannica"}
  IV Corps cuts the Vercelli road: {arrives: Thurn, at: Agogna bridge, time: 1849-03-23 18:00, key: true, source: Britannica}
  The Piedmontese give way: {breaks: piedmontese, time: 1849-03-23 18:30, source: "Britannica has the general advance at 18:00; the hour is an estimate"}
