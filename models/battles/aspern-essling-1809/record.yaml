# What happened, for `battlesim compare`. README.md lists the sources.
winner: austrian
margin: retreat
losses:
  french: {men: 26700, prisoners: 2500, source: "Dutch Wikipedia: 5,600 dead and 18,600 wounded; other counts go down to 20,000"}
  austrian: {men: 20200, source: "Dutch Wikipedia: 4,200 dead and 16,000 wounded; other counts go up to 24,000"}
events:
  Hiller reaches Stadlau: {arrives: Hiller, at: Stadlau, time: "14:30", source: Rauchensteiner}
  Hiller comes into action: {fights: Hiller, time: "14:30", source: Rauchensteiner}
  Hohenzollern makes contact: {fights: Hohenzollern, time: "15:00", source: The Austrian official account}
  Espagne charges: {fights: Espagne, within: 400 m, time: "15:00", source: "The Austrian official account; Völderndorff"}
  Hohenlohe takes Gross-Enzersdorf: {holds: Gross-Enzersdorf, side: austrian, time: "16:30", source: "Völderndorff; the hour is an estimate"}
  Aspern falls: {holds: Aspern, side: austrian, time: "18:00", source: "Napoleon magazine, no. 3"}
  Carra Saint-Cyr is across: {arrives: Carra Saint-Cyr, at: Mühlau, time: "18:00", key: true, source: An amateur history}
  Nansouty is across: {arrives: Nansouty, at: Mühlau, time: "19:00", key: true, source: An amateur history}
  Legrand counter-attacks: {fights: Legrand, within: 400 m, time: "20:00", source: "Napoleon magazine, no. 3"}
  Davout is sent for: {received: davout-crosses, time: "23:00", source: estimate}
  Masséna retakes Aspern: {holds: Aspern, side: french, time: day 2 04:00, source: "Wikipedia; the hour is an estimate"}
  Demont is across: {arrives: Demont, at: Mühlau, time: day 2 06:00, source: estimate}
  Lannes attacks the centre: {fights: Saint-Hilaire, within: 400 m, time: day 2 07:00, source: Military Review}
  The grenadiers come into action: {fights: Grenadiers, time: day 2 08:00, source: "Military Review; the hour is an estimate"}
  Essling falls: {holds: Essling, side: austrian, time: day 2 14:00, source: "Völderndorff; estimated as between noon and 16:00"}
