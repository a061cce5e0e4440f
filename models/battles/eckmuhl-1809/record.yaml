# What happened, for `battlesim compare`. README.md lists the sources.
winner: french
losses:
  french: {men: 4500, source: "midway between the sourced totals of 3,000 and 6,000"}
  austrian: {men: 11350, source: "midway between the sourced totals of 10,700 and 12,000"}
events:
  Vandamme reaches Lindach: {arrives: Vandamme, at: Lindach, within: 1000 m, time: day 2 13:00, key: true, source: Sloane}
  Lannes reaches Lindach: {arrives: Lannes, at: Lindach, within: 1000 m, time: day 2 14:00, source: estimate}
  Deroy reaches Schierling: {arrives: Deroy, at: Schierling, within: 1000 m, time: "11:00", source: estimate}
  Kolowrat reaches Regensburg: {arrives: Kolowrat, at: Regensburg, within: 1000 m, time: day 2 06:00, source: Keefe}
  The order kolowrat-back is read: {received: kolowrat-back, time: "17:00", source: "La campagne de 1809; the hour of sending is our estimate"}
  The order pin is read: {received: pin, time: day 2 07:30, source: estimate}
