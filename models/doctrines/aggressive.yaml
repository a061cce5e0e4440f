# A commander who goes straight in. Every number is ours; balanced.yaml explains them.
extends: balanced

reserve_share: 0.15
reserve_metres: 450
commit_odds: 0.5
relief_share: 1
worn_share: 0.5
flank_metres: 600
pursuit_metres: 4000

forming_up_metres: 1000
least_odds: 0.5
skirmish_minutes: 0
assault_odds: 1.2
call_off_odds: 0.4
last_minutes: 120

beaten_share: 0.6
beaten_odds: 3.0
retreat_metres: 2000

bold_leaders: [poor, average, good, excellent]
guns_minutes: 20

override_odds: 2.5
override_guns_minutes: 60

horseman_worth: 1.6
gun_worth: 40
shaken_worth: 0.8
cover_worth: 1.4
march_metres: 500
stale_minutes: 90
patience_minutes: 20
