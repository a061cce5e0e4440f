# What happened, for `battlesim compare`. README.md lists the sources.
# The fight at Wavre ran into 19 June, so its losses are left out.
winner: allied
margin: rout
losses:
  french: {men: 32000, prisoners: 7000, without: [Grouchy], source: "estimate: 25,000, and 7,000 prisoners"}
  allied: {men: 24000, without: [Thielmann], source: "Siborne's 6,998 Prussians; Wellington's 17,000 is an estimate"}
events:
  Bülow's van reaches Saint-Lambert: {arrives: Bülow, at: Chapelle-Saint-Lambert, time: "11:00", key: true, source: Siborne}
  Jérôme attacks Hougoumont: {fights: Jérôme, within: 400 m, time: "11:30", source: Siborne}
  D'Erlon attacks: {fights: d'Erlon, within: 400 m, time: "13:30", source: "Siborne; Belloc"}
  Ponsonby charges: {fights: Ponsonby, within: 400 m, time: "14:00", source: "Siborne; Belloc"}
  D'Erlon is routed: {breaks: d'Erlon, time: "14:00", source: "Siborne; Belloc. It was over by 15:15"}
  Bülow's last brigade reaches Saint-Lambert: {arrives: Ryssel, at: Chapelle-Saint-Lambert, time: "15:00", source: Belloc}
  Vandamme reaches Wavre: {arrives: Vandamme, at: Wavre bridges, within: 1000 m, time: "15:45", source: Siborne}
  Vandamme attacks Wavre: {fights: Vandamme, within: 400 m, time: "16:00", source: Siborne}
  Milhaud charges: {fights: Milhaud, within: 400 m, time: "16:00", source: Belloc}
  Hiller reaches the Bois de Paris: {arrives: Hiller, at: Bois de Paris, time: "16:00", source: Siborne}
  Bülow comes into action: {fights: Bülow, time: "16:30", key: true, source: Siborne}
  The Young Guard goes in: {fights: Young Guard, within: 400 m, time: "18:00", source: Siborne}
  Pirch reaches the Bois de Paris: {arrives: Pirch, at: Bois de Paris, time: "18:00", source: "estimate, from Siborne's 19:00 at Plancenoit"}
  La Haye Sainte falls: {holds: La Haye Sainte, side: french, time: "18:15", source: "Belloc has it soon after 18:00"}
  Grouchy has the recall: {received: recall, time: "18:30", source: "Siborne; Rose has 17:00"}
  Zieten reaches Smohain: {arrives: Zieten, at: Smohain, within: 1000 m, time: "19:00", source: Siborne}
  Pajol reaches Limal: {arrives: Pajol, at: Limal, within: 1000 m, time: "19:00", source: estimate}
  The Guard attacks the ridge: {fights: Middle Guard, within: 400 m, time: "19:30", source: estimate}
  The allies reach La Belle Alliance: {holds: La Belle Alliance, side: allied, time: "20:15", source: Siborne}
  Plancenoit falls: {holds: Plancenoit, side: allied, time: "20:30", source: estimate}
