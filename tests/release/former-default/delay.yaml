format: 1
scenario: plain.yaml
replications: 3
vary:
  orders.attack.delay: [0 min, 30 min]
