format: 1
scenario: plain.yaml
replications: 3
vary:
  rules.command.under_fire: [0.5, 2]
