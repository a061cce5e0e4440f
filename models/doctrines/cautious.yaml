# A commander who keeps his army in being. Every number is ours; balanced.yaml explains them.
extends: balanced

attacks_at: 0.6
sure_at: 0.9
calls_off_at: 0.25
last_minutes: 60
preparation_minutes: 60
reserve_share: 0.35

reinforces_at: 0.2
overrides_at: 0.8
charges_at: 0.9
pursuit_metres: 0

withdraws_at: 0.75
beaten_share: 0.35

bold_leaders: []
