format: 1
scenario: scenario/scenario.yaml
replications: 1
rules: [house-rules.yaml]
fork_at: "06:00"
fork_seed: 5
sample:
  method: latin-hypercube
  points: 3
  ranges:
    orders.cover.delay: [0 min, 30 min]
