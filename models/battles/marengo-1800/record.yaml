# What happened, for `battlesim compare`. README.md lists the sources.
winner: french
losses:
  french: {men: 5600, source: "Napoléon & Empire; another count gives 7,700 or more"}
  austrian: {men: 9402, source: "Napoléon & Empire; other counts go up to 12,000"}
events:
  Desaix reaches San Giuliano: {arrives: Desaix, at: San Giuliano, time: "17:00", key: true, source: Rose}
  Monnier reaches Castelceriolo: {arrives: Monnier, at: Castelceriolo, within: 1000 m, time: "14:00", source: "Monnier's report"}
  Ott reaches Castelceriolo: {arrives: Ott, at: Castelceriolo, time: "12:00", source: estimate}
  The order lapoype-north is read: {received: lapoype-north, time: "10:00", source: "Lapoype's letter"}
  The order recall is read: {received: recall, time: "13:00", source: "estimate; the order's delay is set from it"}
  The order recall-lapoype is read: {received: recall-lapoype, time: "18:30", source: "Lapoype's letter"}
