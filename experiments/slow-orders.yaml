# What do slow orders cost an army whose commanders think for themselves? The sides are otherwise equal.
scenario: meeting-engagement
replications: 200
vary:
  sides.blue.order_delay: [0 min, 15 min, 30 min, 60 min]
