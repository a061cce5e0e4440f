# How a commander of this doctrine decides. Every number is ours. docs/doctrines.md explains them.
# Odds are believed strengths; distances are metres; times are minutes.
system: initiative

reserve_share: 0.15         # of his men, held behind the front
reserve_metres: 450
commit_odds: 0.5            # a reserve goes in when the enemy at a spot is this strong against ours
attack_odds: 1.5            # the strength that he gathers against the point that he attacks
least_odds: 0.7             # he waits rather than attack at less, until time runs short
last_minutes: 240           # which is when this much is left
races: true                 # whether he makes for an objective without forming up short of it
relieves: false             # whether a shaken unit is drawn back once a fresh one is at hand
pursuit_metres: 3000        # how far off his cavalry goes after runners; 0 is never

beaten_share: 0.6           # he withdraws with this share of his men lost or out of action,
beaten_odds: 3.0            # if the enemy before him is also this strong against him

bold_leaders: [poor, average, good, excellent] # who marches to the guns, having nothing else to do,
guns_minutes: 20                    # once he has heard them this long

# The thresholds past which he sets aside a written order that is not binding.
override_odds: 2.5          # the enemy is this strong against the troops who need the help
override_guns_minutes: 60   # the guns have gone on this long; null is never
