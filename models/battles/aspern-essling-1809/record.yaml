# What happened, for `battlesim compare`. README.md lists the sources.
winner: austrian
losses:
  french: {men: 26700, source: "sourced: 5,600 dead, 18,600 wounded and 2,500 prisoners; other counts go down to 20,000"}
  austrian: {men: 20200, source: "sourced: 4,200 dead and 16,000 wounded; other counts go up to 24,000"}
events:
  Hiller reaches Stadlau: {arrives: Hiller, at: Stadlau, time: "14:30", source: "sourced: Rauchensteiner"}
  Hohenzollern makes contact: {fights: Hohenzollern, time: "15:00", source: "sourced: the Austrian official account"}
  Hohenlohe reaches Gross-Enzersdorf: {arrives: Hohenlohe, at: Gross-Enzersdorf, time: "16:30", source: estimate}
  Carra Saint-Cyr is across: {arrives: Carra Saint-Cyr, at: Mühlau, time: "18:00", key: true, source: "sourced: an amateur history"}
  Nansouty is across: {arrives: Nansouty, at: Mühlau, time: "19:00", key: true, source: "sourced: an amateur history"}
  Demont is across: {arrives: Demont, at: Mühlau, time: day 2 06:00, source: estimate}
  The order davout-crosses is read: {received: davout-crosses, time: "23:00", source: estimate}
