# A commander who keeps his army in being. Every number is ours; balanced.yaml explains them.
extends: balanced

reserve_share: 0.4
reserve_metres: 800
commit_odds: 1.1
relief_share: 0.2
worn_share: 0.3
flank_metres: 2000
pursuit_metres: 0

forming_up_metres: 1700
least_odds: 1.3
skirmish_minutes: 60
assault_odds: 3.0
call_off_odds: 1.0
last_minutes: 60

beaten_share: 0.3
beaten_odds: 1.3
retreat_metres: 4000

bold_leaders: []

override_odds: 2.0

gun_worth: 60
shaken_worth: 0.6
cover_worth: 2.0
skirmisher_risk: 0.55
march_metres: 400
stale_minutes: 180
patience_minutes: 40
