# What happened, for `battlesim compare`. README.md lists the sources.
winner: piedmontese
margin: points
losses:
  piedmontese: {men: 215, source: "Italian Wikipedia: 21 dead, 94 wounded and 100 missing"}
  austrian: {men: 325, source: "Italian Wikipedia: 25 dead, 180 wounded and 120 missing"}
events:
  Schanz meets the outpost: {fights: Schanz, time: "11:00", source: estimate}
  Borgo San Siro falls: {holds: Borgo San Siro, side: austrian, time: "13:00", source: "Italian Wikipedia; the hour is an estimate"}
  Schanz comes before Sforzesca: {arrives: Schanz, at: Sforzesca, within: 1000 m, time: "14:00", source: estimate}
  Sforzesca is attacked: {fights: 17th Regiment, within: 400 m, time: "14:00", source: "Italian Wikipedia; the hour is an estimate"}
