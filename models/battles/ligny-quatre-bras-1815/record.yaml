# What happened, for `battlesim compare`. README.md lists the sources.
# The verdict is Ligny's, where three quarters of the men fought. Wellington kept Quatre Bras.
winner: french
margin: retreat
losses:
  french: {men: 15000, source: "Rose's 11,000 at Ligny, where others count 7,000 to 13,000; Siborne's 4,000 at Quatre Bras"}
  allied: {men: 20500, source: "the usual 16,000 at Ligny, where others count 12,000 to 25,000; 4,500 at Quatre Bras"}
events:
  Gérard reaches the field: {arrives: Gérard, at: Naveau, within: 1000 m, time: "13:30", source: estimate}
  Bachelu attacks: {fights: Bachelu, within: 400 m, time: "14:00", source: "Siborne; Belloc has 14:30"}
  Saint-Amand falls: {holds: Saint-Amand, side: french, time: "14:30", source: Siborne}
  Gérard attacks Ligny: {fights: Gérard, within: 400 m, time: "15:00", source: "Siborne; the hour is an estimate"}
  Gémioncourt falls: {holds: Gémioncourt, side: french, time: "15:00", source: "Siborne; Belloc"}
  Picton comes into action: {fights: Picton, time: "15:00", source: "Belloc; Rose"}
  Jérôme comes into action: {fights: Jérôme, time: "15:00", source: "Belloc; Rose"}
  Pirch II counter-attacks: {fights: Pirch II, within: 400 m, time: "16:00", source: Siborne}
  D'Erlon has the pencil note: {received: pencil-note, time: "16:10", source: Revue des Deux Mondes}
  D'Erlon has the recall: {received: recall, time: "18:00", source: "Belloc; Rose. Siborne has nearly 19:00"}
  D'Erlon is in sight of Ligny: {arrives: d'Erlon, at: Turning point, within: 1000 m, time: "18:00", source: Rose}
  Guiton is routed: {breaks: Guiton, time: "18:00", source: "Belloc has 17:30, and others 18:30"}
  Cooke comes into action: {fights: Cooke, time: "18:30", source: Siborne}
  Lobau reaches Fleurus: {arrives: Lobau, at: Fleurus, within: 1000 m, time: "18:30", source: estimate}
  The Guard attacks: {fights: Imperial Guard, within: 400 m, time: "19:00", source: Belloc}
  The Prussian centre is broken: {holds: Bussy, side: french, time: "19:45", source: "Belloc has 19:00, and Siborne 20:30"}
