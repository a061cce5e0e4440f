# What happened, for `battlesim compare`. README.md lists the sources.
winner: piedmontese
losses:
  piedmontese: {men: 215, source: "sourced: 21 dead, 94 wounded and 100 missing"}
  austrian: {men: 325, source: "sourced: 25 dead, 180 wounded and 120 missing"}
events:
  Schanz meets the outpost: {fights: Schanz, time: "11:00", source: estimate}
  Schanz comes before Sforzesca: {arrives: Schanz, at: Sforzesca, within: 1000 m, time: "14:00", source: estimate}
