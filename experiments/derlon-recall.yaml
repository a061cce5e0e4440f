# How much later must Ney's recall have come for d'Erlon to fight at Ligny?
scenario: ligny-quatre-bras-1815
replications: 100
vary:
  orders.recall.delay: [0 min, 60 min, 120 min]
