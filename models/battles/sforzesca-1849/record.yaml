# What happened, for `python -m benchmarks.history`. README.md lists the sources.
winner: piedmontese
losses:
  piedmontese: {men: 215, basis: "sourced: 21 dead, 94 wounded and 100 missing"}
  austrian: {men: 325, basis: "sourced: 25 dead, 180 wounded and 120 missing"}
arrivals:
  Schanz meets the outpost: {force: Schanz, time: "11:00", basis: estimate}
  Schanz comes before Sforzesca: {force: Schanz, at: Sforzesca, within: 1000 m, time: "14:00", basis: estimate}
