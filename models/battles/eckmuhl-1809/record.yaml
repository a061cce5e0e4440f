# What happened, for `battlesim compare`. README.md lists the sources.
# No source gives clock times for the fighting of the 21st.
winner: french
margin: retreat
losses:
  french: {men: 4500, source: "midway between the sourced totals of 3,000 and 6,000"}
  austrian: {men: 11350, prisoners: 5000, source: "midway between the sourced totals of 10,700 and 12,000"}
events:
  Davout strikes Rosenberg's outposts: {fights: Stutterheim, within: 400 m, time: "08:00", source: "Völderndorff; the hour is an estimate"}
  Friant takes Paring: {holds: Paring, side: french, time: "10:00", source: estimate}
  Deroy reaches Schierling: {arrives: Deroy, at: Schierling, within: 1000 m, time: "11:00", source: estimate}
  Deroy takes Schierling: {holds: Schierling, side: french, time: "12:00", source: "Völderndorff; the hour is an estimate"}
  Unterlaichling is attacked: {fights: Dedovich, within: 400 m, time: "13:00", source: "Völderndorff; the hour is an estimate"}
  Kolowrat is called back: {received: kolowrat-back, time: "17:00", source: "La campagne de 1809; the hour of sending is our estimate"}
  Kolowrat reaches Regensburg: {arrives: Kolowrat, at: Regensburg, within: 1000 m, time: day 2 06:00, source: Keefe}
  Davout is told to pin the enemy: {received: pin, time: day 2 07:30, source: estimate}
  Vandamme reaches Lindach: {arrives: Vandamme, at: Lindach, within: 1000 m, time: day 2 13:00, key: true, source: Sloane}
  Lannes reaches Lindach: {arrives: Lannes, at: Lindach, within: 1000 m, time: day 2 14:00, source: estimate}
  The Württembergers attack: {fights: Vandamme, within: 400 m, time: day 2 14:00, source: Wikipedia}
  Eggmühl falls: {holds: Eggmühl, side: french, time: day 2 15:00, source: "Wikipedia; the hour is an estimate"}
  Unterlaichling falls: {holds: Unterlaichling, side: french, time: day 2 15:00, source: "Völderndorff; estimated as between 14:00 and 16:00"}
  The Austrian horse are beaten: {breaks: J. Liechtenstein, time: day 2 20:00, source: estimate}
