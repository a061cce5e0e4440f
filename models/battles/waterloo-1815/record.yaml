# What happened, for `battlesim compare`. README.md lists the sources.
# The fight at Wavre ran into 19 June, so its losses are left out.
winner: allied
losses:
  french: {men: 32000, without: [Grouchy], source: "estimate: 25,000, and 7,000 prisoners"}
  allied: {men: 24000, without: [Thielmann], source: "Siborne's 6,998 Prussians; Wellington's 17,000 is an estimate"}
events:
  Bülow's van reaches Saint-Lambert: {arrives: Bülow, at: Chapelle-Saint-Lambert, time: "11:00", key: true, source: Siborne}
  Bülow comes into action: {fights: Bülow, time: "16:30", key: true, source: Siborne}
  Bülow's last brigade reaches Saint-Lambert: {arrives: Ryssel, at: Chapelle-Saint-Lambert, time: "15:00", source: Belloc}
  Hiller reaches the Bois de Paris: {arrives: Hiller, at: Bois de Paris, time: "16:00", source: Siborne}
  Zieten reaches Smohain: {arrives: Zieten, at: Smohain, within: 1000 m, time: "19:00", source: Siborne}
  Pirch reaches the Bois de Paris: {arrives: Pirch, at: Bois de Paris, time: "18:00", source: "estimate, from Siborne's 19:00 at Plancenoit"}
  Vandamme reaches Wavre: {arrives: Vandamme, at: Wavre bridges, within: 1000 m, time: "15:45", source: Siborne}
  Pajol reaches Limal: {arrives: Pajol, at: Limal, within: 1000 m, time: "19:00", source: estimate}
  The order recall is read: {received: recall, time: "18:30", source: "Siborne; Rose has 17:00"}
