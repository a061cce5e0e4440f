# A commander who goes straight in. Every number is ours; balanced.yaml explains them.
extends: balanced

attacks_at: 0.1
sure_at: 0.5
calls_off_at: 0.03
last_minutes: 150
preparation_minutes: 0
reserve_share: 0.1

overrides_at: 0.85
charges_at: 0.5
pursuit_metres: 5000

withdraws_at: 0.97
beaten_share: 0.7

planning_leaders: [good, excellent]
bold_leaders: [poor, average, good, excellent]
guns_minutes: 20
override_guns_minutes: 60
