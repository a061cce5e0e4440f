# The default doctrine. Every number is ours; docs/reference/doctrines.md says how they are used.
# Chances are the general's own forecasts, under the combat system in use.
system: initiative

# Attacking.
attacks_at: 0.45            # the least chance at which he attacks, when he is not ahead on points
sure_at: 0.7                # and when he is; also for a counter-attack
calls_off_at: 0.08          # he breaks off an attack whose chance has fallen below this
last_minutes: 90            # with this long left once it arrives, any better chance will do if he is behind,
                            # and the reserve goes in
preparation_minutes: 40     # of gunfire, before a doubtful attack
reserve_share: 0.2          # of a chief's strength

# Defending.
reinforces_at: 0.3          # he sends help where the enemy's chance is this good
overrides_at: 0.9           # and takes troops from a quiet written post for it, at this
charges_at: 0.7             # the least chance at which his horse charge
pursuit_metres: 3000        # horse pursue fugitives this far off, and foot half as far; 0 is never

# Giving up. Only a chief does.
withdraws_at: 0.9           # the enemy's chance against his whole army
beaten_share: 0.55          # of his strength, that must be gone if he has anything to fight for

# The man himself.
patience_minutes: {poor: 50, average: 30, good: 20, excellent: 10}   # between looks at the fight
planning_leaders: [average, good, excellent]                         # who allow for an unseen enemy,
                            # keep a reserve, prepare an attack with guns, and think of a flank
turning_leaders: [good, excellent]                                   # who do so in an attack that they are told to make
bold_leaders: [good, excellent]                                      # who march to the guns
guns_minutes: 30            # with nothing else to do, once he has heard them this long
override_guns_minutes: null # he leaves even a post that he was told to hold; null is never
