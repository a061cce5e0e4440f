format: 1
scenario: scenario
replications: 4
seed: 3
set: {weather: clear}
variants: [order-lost]
vary:
  sides.french.order_delay: [0 min, 1h]
