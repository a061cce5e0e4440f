# What happened, for `python -m benchmarks.history`. README.md lists the sources.
winner: french
losses:
  french: {men: 4500, basis: "midway between the sourced totals of 3,000 and 6,000"}
  austrian: {men: 11350, basis: "midway between the sourced totals of 10,700 and 12,000"}
arrivals:
  Vandamme reaches Lindach: {force: Vandamme, at: Lindach, within: 1000 m, time: day 2 13:00, key: true, basis: Sloane}
  Lannes reaches Lindach: {force: Lannes, at: Lindach, within: 1000 m, time: day 2 14:00, basis: estimate}
  Deroy reaches Schierling: {force: Deroy, at: Schierling, within: 1000 m, time: "11:00", basis: estimate}
  Kolowrat reaches Regensburg: {force: Kolowrat, at: Regensburg, within: 1000 m, time: day 2 06:00, basis: Keefe}
orders:
  kolowrat-back: {time: "17:00", basis: "La campagne de 1809; the hour of sending is our estimate"}
  pin: {time: day 2 07:30, basis: estimate}
