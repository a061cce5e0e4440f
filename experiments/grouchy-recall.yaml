# How late could Napoleon have recalled Grouchy? He wrote at 13:00, which is the baseline.
scenario: waterloo-1815
replications: 100
vary:
  orders.recall.sent: ["02:30", "06:00", "10:00", "13:00"]
