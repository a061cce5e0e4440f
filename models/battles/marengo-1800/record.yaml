# What happened, for `python -m benchmarks.history`. README.md lists the sources.
winner: french
losses:
  french: {men: 5600, basis: "Napoléon & Empire; another count gives 7,700 or more"}
  austrian: {men: 9402, basis: "Napoléon & Empire; other counts go up to 12,000"}
arrivals:
  Desaix reaches San Giuliano: {force: Desaix, at: San Giuliano, time: "17:00", key: true, basis: Rose}
  Monnier reaches Castelceriolo: {force: Monnier, at: Castelceriolo, within: 1000 m, time: "14:00", basis: "Monnier's report"}
  Ott reaches Castelceriolo: {force: Ott, at: Castelceriolo, time: "12:00", basis: estimate}
orders:
  lapoype-north: {time: "10:00", basis: "Lapoype's letter"}
  recall: {time: "13:00", basis: "estimate; the order's delay is set from it"}
  recall-lapoype: {time: "18:30", basis: "Lapoype's letter"}
