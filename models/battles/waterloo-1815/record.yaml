# What happened, for `python -m benchmarks.history`. README.md lists the sources.
# The fight at Wavre ran into 19 June, so its losses are left out.
winner: allied
losses:
  french: {men: 32000, without: [Grouchy], basis: "estimate: 25,000, and 7,000 prisoners"}
  allied: {men: 24000, without: [Thielmann], basis: "Siborne's 6,998 Prussians; Wellington's 17,000 is an estimate"}
arrivals:
  Bülow's van reaches Saint-Lambert: {force: Bülow, at: Chapelle-Saint-Lambert, time: "11:00", key: true, basis: Siborne}
  Bülow comes into action: {force: Bülow, time: "16:30", key: true, basis: Siborne}
  Bülow's last brigade reaches Saint-Lambert: {force: Ryssel, at: Chapelle-Saint-Lambert, time: "15:00", basis: Belloc}
  Hiller reaches the Bois de Paris: {force: Hiller, at: Bois de Paris, time: "16:00", basis: Siborne}
  Zieten reaches Smohain: {force: Zieten, at: Smohain, within: 1000 m, time: "19:00", basis: Siborne}
  Pirch reaches the Bois de Paris: {force: Pirch, at: Bois de Paris, time: "18:00", basis: "estimate, from Siborne's 19:00 at Plancenoit"}
  Vandamme reaches Wavre: {force: Vandamme, at: Wavre bridges, within: 1000 m, time: "15:45", basis: Siborne}
  Pajol reaches Limal: {force: Pajol, at: Limal, within: 1000 m, time: "19:00", basis: estimate}
orders:
  recall: {time: "18:30", basis: "Siborne; Rose has 17:00"}
