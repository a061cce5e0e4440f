# How a commander of this doctrine decides. Every number is ours. docs/doctrines.md explains them.
# Odds are believed strengths; distances are metres; times are minutes.
system: initiative

reserve_share: 0.4          # of his men, held behind the front
reserve_metres: 800
commit_odds: 1.1            # a reserve goes in when the enemy at a spot is this strong against ours
attack_odds: 3.0            # the strength that he gathers against the point that he attacks
least_odds: 1.8             # he waits rather than attack at less, until time runs short
last_minutes: 0             # which is when this much is left
races: false                # whether he makes for an objective without forming up short of it
relieves: true              # whether a shaken unit is drawn back once a fresh one is at hand
pursuit_metres: 0           # how far off his cavalry goes after runners; 0 is never

beaten_share: 0.3           # he withdraws with this share of his men lost or out of action,
beaten_odds: 1.3            # if the enemy before him is also this strong against him

bold_leaders: []                    # who marches to the guns, having nothing else to do,
guns_minutes: 30                    # once he has heard them this long

# The thresholds past which he sets aside a written order that is not binding.
override_odds: 2.0          # the enemy is this strong against the troops who need the help
override_guns_minutes: null # the guns have gone on this long; null is never
