# What does slower French staff work cost? Every French order that goes by courier is held back.
scenario: village-assault
replications: 400
vary:
  sides.french.order_delay: [0 min, 15 min, 30 min, 60 min]
