# What happened, for `python -m benchmarks.history`. README.md lists the sources.
winner: austrian
losses:
  french: {men: 26700, basis: "sourced: 5,600 dead, 18,600 wounded and 2,500 prisoners; other counts go down to 20,000"}
  austrian: {men: 20200, basis: "sourced: 4,200 dead and 16,000 wounded; other counts go up to 24,000"}
arrivals:
  Hiller reaches Stadlau: {force: Hiller, at: Stadlau, time: "14:30", basis: "sourced: Rauchensteiner"}
  Hohenzollern makes contact: {force: Hohenzollern, time: "15:00", basis: "sourced: the Austrian official account"}
  Hohenlohe reaches Gross-Enzersdorf: {force: Hohenlohe, at: Gross-Enzersdorf, time: "16:30", basis: estimate}
  Carra Saint-Cyr is across: {force: Carra Saint-Cyr, at: Mühlau, time: "18:00", key: true, basis: "sourced: an amateur history"}
  Nansouty is across: {force: Nansouty, at: Mühlau, time: "19:00", key: true, basis: "sourced: an amateur history"}
  Demont is across: {force: Demont, at: Mühlau, time: day 2 06:00, basis: estimate}
orders:
  davout-crosses: {time: "23:00", basis: estimate}
