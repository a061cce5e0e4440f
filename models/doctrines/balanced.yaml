# The default doctrine. Every number is ours; docs/doctrines.md says how they are used.
# Odds are ratios of believed strengths.
system: initiative

# Holding.
reserve_share: 0.3          # of his men, held behind the front
reserve_metres: 600
commit_odds: 0.8            # a reserve goes in when the enemy at a spot is this strong against us
relief_share: 0.3           # a body that has lost this much is drawn back once it is relieved.
                            # Past half of it, on average, he has lost the upper hand
worn_share: 0.4             # and with this much, in any case; it is not sent in again
flank_metres: 1200          # he guards a flank against an enemy this near it
pursuit_metres: 2500        # his cavalry goes after beaten troops this far off, and charges an
                            # exposed enemy at half of it; 0 is never

# Attacking.
forming_up_metres: 1400     # troops who are not in the attack wait this far short of the enemy
least_odds: 0.8             # over all the defenders, for him to attack at all
skirmish_minutes: 40        # a spell of fire, of muskets or guns;
                            # he assaults after one that did not pay. 0: at once
skirmish_share: 0.3         # of his foot go into open order, while he has the upper hand
assault_odds: 2.0           # at the point of assault
call_off_odds: 0.8          # an assault that has fallen below these is called off, and so is
                            # a whole attack below least_odds times these
last_minutes: 90            # with this much time left, those odds will do for an assault

# Giving up.
beaten_share: 0.4           # he withdraws with this share of his men lost or out of action,
beaten_odds: 2.0            # if the enemy before him is also this strong against him
retreat_metres: 3000        # for an army; a part of one falls back forming_up_metres

# Marching to the guns.
bold_leaders: [good, excellent]
guns_minutes: 30            # with nothing else to do, once he has heard them this long

# The thresholds past which he sets aside a written order that is not binding.
override_odds: 3.0          # the enemy is this strong against the troops who need the help
override_guns_minutes: null # the guns have gone on this long; null is never

# His rules of thumb. Of the rulebook he knows only what his weapons can do.
horseman_worth: 1.3         # in infantrymen
gun_worth: 50
shaken_worth: 0.7           # of a steady man
cover_worth: 1.8            # a man in a village or behind a wall; woods add half as much
skirmisher_risk: 0.45       # the share of an enemy's fire that tells on open order
skirmish_metres: 350        # he fights by fire in open order only if his muskets carry farther
close_metres: 400           # troops this near each other are in action, however short their range
sector_metres: 1500         # an enemy this near his troops is his business
march_metres: 450           # in a turn
stale_minutes: 120          # he does not reckon with an older sighting
patience_minutes: 30        # he gives an order this long to work
