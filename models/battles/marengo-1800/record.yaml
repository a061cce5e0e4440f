# What happened, for `battlesim compare`. README.md lists the sources.
winner: french
margin: rout
losses:
  french: {men: 5600, prisoners: 900, source: "Napoléon & Empire; another count gives 7,700 or more"}
  austrian: {men: 9402, prisoners: 2921, source: "Napoléon & Empire; other counts go up to 12,000"}
events:
  Gardanne is attacked: {fights: Gardanne, within: 400 m, time: "08:00", source: "Obscure Battles; Foscolo. Dampierre has 09:00"}
  Lapoype is sent north: {received: lapoype-north, time: "10:00", source: Lapoype's letter}
  Hadik attacks: {fights: Hadik, within: 400 m, time: "10:00", source: "Wikipedia; the hour is an estimate"}
  Kellermann charges at the Fontanone: {fights: Kellermann, within: 400 m, time: "12:00", source: Kellermann's report}
  Ott takes Castelceriolo: {holds: Castelceriolo, side: austrian, time: "12:00", source: "Wikipedia; the hour is an estimate"}
  Dampierre loses Stortigliona: {holds: Stortigliona, side: austrian, time: "13:00", source: Crowdy}
  Desaix has the recall: {received: recall, time: "13:00", source: "estimate; the order's delay is set from it"}
  Marengo falls: {holds: Marengo, side: austrian, time: "14:00", source: "Kellermann's report; Wikipedia has it by 15:00"}
  Monnier reaches Castelceriolo: {arrives: Monnier, at: Castelceriolo, within: 1000 m, time: "14:00", source: Monnier's report}
  The Guard's foot are broken: {breaks: Guard foot, time: "15:30", source: "Rose; the hour is an estimate"}
  Desaix reaches San Giuliano: {arrives: Desaix, at: San Giuliano, time: "17:00", key: true, source: Rose}
  Desaix attacks: {fights: Desaix, within: 400 m, time: "17:30", source: "Rose; the hour is an estimate"}
  Zach's column collapses: {breaks: Morzin, time: "18:00", source: "Rose; the hour is an estimate"}
  Lapoype has his recall: {received: recall-lapoype, time: "18:30", source: Lapoype's letter}
