# Our own rules, in rates at the speed of history. docs/reference/rulebooks/cohesion.md explains them.
# Each number is marked: sourced (from a published account), estimate (a period figure from general
# knowledge, unchecked), fitted (by `make fit`) or ours (a ruling). Rates are for ten minutes.
format: 1
title: Cohesion
author: Ours

command: corsican-ogre          # ours: everybody moves at once, and then everybody fights

movement:
  extends: corsican-ogre        # ours: its drill, and its going over bad ground
  scale: 1
  brigade_column_men: 1200      # estimate: so many foot in column must keep their intervals, and move as a line
  rates:                        # estimate: metres in ten minutes, with the halts to dress
    foot:            {line: 350, column: 450, march_column: 600, open_order: 600, square: 250}
    light_cavalry:   {line: 900, column: 1000, march_column: 1000, open_order: 1200}
    heavy_cavalry:   {line: 800, column: 850, march_column: 850, open_order: 1000}
    horse_artillery: {line: 200, march_column: 900, open_order: 900}
    foot_artillery:  {line: 100, march_column: 600, open_order: 600}
  drill: {bombard: 0.55}        # ours: field guns come up to about 700 m

combat:
  system: cohesion

  troops:
    grades:                     # estimate: a man's worth, and the loss that his unit will bear
      militia: {worth: 0.65, bears: 0.15}
      poor:    {worth: 0.82, bears: 0.21}
      average: {worth: 1, bears: 0.28}
      good:    {worth: 1.2, bears: 0.35}
      elite:   {worth: 1.45, bears: 0.45}
    levy: 0.85                  # estimate: multiplies worth
    ancien_regime: 0.85         # estimate: the same
    leader: {poor: 0.94, average: 1, good: 1.04, excellent: 1.08}   # ours: the same
    aim: 0.2                    # estimate: `effectiveness` multiplies worth and the loss that is borne,
                                # but hits only to this power: winners lost nearly as fast as losers
    wild_fire: 0.75             # estimate: of its hits, lost with all its cohesion
    general_present: 1.05       # ours: the same, in an assault
    general_risk: 1.2           # estimate: his chance of being hit, over that of the men with him

  musketry:
    scale: 2.24                 # fitted: multiplies all small-arms hits
    hits: [[50, 190], [100, 80], [150, 40], [200, 20], [260, 8]]    # estimate: [metres, men hit by 1,000 muskets]
    muskets_a_metre: 3.6        # sourced: two ranks fire, at 0.56 m a file
    overlap: 1.5                # ours: fire converges from a front this many times the target's
    bearing: {line: 1, column: 0.3, march_column: 0, square: 0.35, open_order: 0.5}   # estimate: of a line's muskets
    smoke: 0.75                 # estimate: of the first turn's hits, in each later one
    closing_volley: 0.45        # estimate: turns of point-blank fire that an assault must pass through
    point_blank: 2              # estimate: multiplies the shock of that fire, which comes all at once
    column_head: 2              # estimate: and again, when a line pours it into the head of a column
    parting_volley: 0.932       # fitted: turns of it that the winner pours into those who turn away
    on_the_move: 0.5            # estimate: of that, given by a line as it closes
    stands_at: 130              # estimate: metres at which a checked attack stands and fires
    skirmish_turns: 4           # estimate: an attack that cannot rush the enemy, and has the better screen, skirmishes first
    skirmish_hits: 10           # estimate: by 1,000 skirmishers
    skirmish_metres: 400        # estimate: between the formed bodies
    galling: 4                  # estimate: multiplies the shock of their hits, if no screen answers them
    rifles: 1.3                 # estimate: multiplies that range and those hits
    skirmishers: {open_order: 0.4, light_infantry: 0.4, skirmishers: 0.3, ordinary: 0.15, ancien_regime: 0.05}   # estimate: of the men; as many again support them
    light_ranks: 0.7            # estimate: of a line's muskets, left to light infantry by their great screen
    skirmish_cartridges: 0.15   # estimate: of what volleys use
    target: {line: 1, column: 1.15, march_column: 1.15, square: 1.3, open_order: 0.35}   # estimate
    uphill: 4                   # estimate: men above show less of themselves; a rise of one in four halves the hits
    at_horse: 0.4               # estimate: riders hit, for each man who would be
    at_guns: 0.2                # estimate
    cover: {woods: 0.6, village: 0.4, wall: 0.4, earthwork: 0.2}    # sourced: cover halves musketry; the steps are ours

  guns:
    scale: 0.631                # fitted: multiplies all hits by guns
    hits: [[150, 20], [350, 9], [500, 5.5], [800, 3], [1250, 0.5]]  # estimate: [metres, men hit by one gun]
    dread: 1.59                 # fitted: multiplies the shock of round shot
    canister_metres: 400        # estimate
    heavy: 1.2                  # estimate: multiplies the ranges of heavy guns
    light: 0.8                  # estimate: and of the pieces that go with a brigade
    saving_turns: 15            # ours: with this much shot left, gunners hold their fire
    saving_metres: 700          # ours: until the range is this
    beaten_metres: 300          # ours: the front over which a battery's fire falls
    bounds_metres: 400          # estimate: shot bounds on so far past its target,
    bounds_on: 0.7              # estimate: and this share of it reaches each body behind the last
    stands_at: 600              # estimate: metres at which advancing guns unlimber
    target: {line: 1, column: 1.7, march_column: 1.7, square: 2.5, open_order: 0.25}   # estimate
    enfilade: 2.5               # estimate
    at_horse: 0.7               # estimate
    at_guns: 0.25               # estimate
    attached: 0.8               # estimate: for the light pieces that go with a brigade
    at_rest: 0.7                # estimate: halted troops lie down, or find folds in the ground
    uphill: 15                  # estimate: shot buries itself; a rise of one in fifteen halves its hits
    reverse_slope: 0.3          # estimate
    cover: {woods: 0.55, village: 0.4, wall: 0.6, earthwork: 0.3}   # sourced: cover takes a third off shot; the steps are ours

  nerve:                        # Cohesion runs from 1 down to 0.
    shaken: 0.5                 # ours: below this a unit is shaken
    steady: 0.6                 # ours: and at this it is steady again
    routs: 0.2                  # ours: below this it runs
    rallies: 0.35               # ours: at this a rallying unit obeys again; if it cannot reach it, it is spent
    scatters: 0.12              # ours: with a lower ceiling, it never stops running
    shock: 0.335                # fitted: cohesion lost with the whole share that a unit bears
    wear: 0.42                  # estimate: the ceiling falls this far with that share,
    wear_power: 1.6             # estimate: and by this power of it: a light loss is soon made good
    each_rout: 0.75             # estimate: multiplies the ceiling
    gloom: 0.6                  # estimate: of the ceiling, times the share by which more of its side
                                # has broken on that field than of the enemy
    alarm: 0.7                  # estimate: adds to that share, when as many enemies attack a worn line's flank or rear
    alarm_metres: 2500          # estimate: the news runs so far along the line
    exhaustion: 0.3             # estimate: of the ceiling, lost to full fatigue
    luck: 0.35                  # ours: spread of the log of each drain
    cannonade_floor: 0.35       # estimate: round shot takes it no lower; troops draw back instead,
    lies_low_turns: 6           # ours: and stay back so long
    unanswered: 1.3             # estimate: multiplies the shock of fire that is not returned
    sheltered: 0.7              # estimate: multiplies every drain, in cover
    supported: 0.8              # estimate: and with fresh friends at hand
    toil_metres: 1500           # ours: troops who move this near the enemy are formed for battle, and may raise an alarm
    advance: 0.03               # estimate: lost in a turn of that
    bad_ground: 0.04            # estimate: more, through woods or houses
    wading: 0.15                # estimate: more, over a stream or a marsh; twice that for horse
    climb: 0.003                # estimate: more, for each metre climbed
    advance_floor: 0.65         # ours: those take it no lower; but water, to `shaken`
    menace: 0.0591              # fitted: lost in a turn to as many enemies on a flank
    idle_menace: 0.6            # ours: of that, for those who have neither moved nor fired a volley of late
    menace_metres: 1200         # estimate
    turned: 1                   # ours: of that, for an enemy toward home whom it has turned to face
    wheeling: 0.05              # estimate: lost in changing front by a radian, under threat
    changes_front: 0.2          # estimate: of a wheel, really made in a turn under threat
    panic: 0.099                # fitted: lost when a brigade runs beside a unit
    panic_by_night: 2           # estimate: multiplies that, when nobody can see how many have run
    panic_metres: 650           # estimate
    brigade_men: 2400           # ours: the body of men by which panic, menace and support are measured
    retreat: 0.05               # ours: lost on turning to retreat in sight of the enemy, with its gloom again
    general_falls: 0.08         # ours
    surprise: 0.15              # estimate: lost by troops who come blind on as many steady foot,
    surprise_metres: 300        # ours: and first see them this near
    recovery: 0.15              # estimate: of what it lacks of its ceiling, regained in a turn of rest
    recovery_under_fire: 0.15   # ours: of that, under fire or with the enemy close; none, with both
    recovery_groping: 0.3       # estimate: of that, for an attack in the dark, or among trees or houses
    recovery_metres: 400        # ours
    rally: 0.025                # estimate: regained in a turn of rallying
    reforms: 0.8                # ours: below this share of its ceiling, it rests before a new attack,
    reform_turns: 3             # estimate: for so long at most after a fight, or being shaken
    stands_off: 600             # ours: metres that shaken attackers keep from the enemy

  assault:
    contact: 40                 # ours: metres
    helps_metres: 300           # ours: friends count the less, the nearer they are to this far off
    numbers_power: 0.394        # fitted: the ratio of men counts to this power
    most_odds: 3                # estimate: more men than this to one find no room
    most_odds_at_works: 1.5     # estimate: at a wall or an earthwork
    room_in_streets: 4500       # estimate: no more men of either side can fight at once in a village
    impetus: 1.19               # fitted: multiplies attacking foot
    unready: 1.3                # estimate: and again, against foot new to their ground, twice over in a village;
    ready_turns: 18             # estimate: less and less, until they have had so long to prepare it
    formation: {line: 1, column: 1.05, march_column: 0.4, square: 0.8, open_order: 0.55}   # estimate
    limbers: 0.75               # estimate: chance that a battery which faces foot gets away from them
    gunners: 0.6                # estimate
    flank: 2.4                  # estimate: multiplies an attack square on the flank
    rear: 3                     # estimate
    covered_flank: 0.4          # ours: the power to which those count, if a neighbour covers the flank
    cover: {woods: 1.15, village: 1.65, wall: 1.4, earthwork: 2.2}    # estimate: the defender's worth
    bridge: 1.8                 # estimate: the worth of troops who hold a bridge or a ford
    stream: 1.25                # estimate
    slope: 6                    # estimate: a rise of one in twenty is worth 1.3; against horse, both twice over
    most_slope: 1.8             # estimate
    luck: 0.25                  # ours: scale of the logistic roll on the log of the odds
    stalls: 0.392               # fitted: a closer margin leaves a firefight
    stalls_in_streets: 0.5      # estimate: of that; villages changed hands again and again
    wanted: 0.6                 # ours: the chance at which an attack goes in at once
    impatience: 0.15            # ours: less, for each turn that it has stood before the enemy
    reluctance: 1.5             # ours: but no less than this, times what its ceiling lacks of `reforms`
    better_fire: 1.5            # ours: foot whose fire tells so many times more than the enemy's keep it
                                # up, until they would win outright at the `wanted` chance
    counter_metres: 160         # estimate: defenders in the open charge an attacker this near,
    counter_chance: 0.55        # ours: at this chance
    winner_drain: 0.1           # estimate
    loser_drain: 0.15           # estimate
    margin_drain: 0.4           # estimate: more, for a margin of 1 or over
    winner_loss: 0.006          # estimate: of the men engaged
    loser_loss: 0.02            # estimate: twice that, for a margin of 1 or over
    street_fighting: 0.04       # estimate: more for both, in a village or an earthwork, or between foot by night
    recoil_metres: 350          # estimate
    halt_turns: 2               # estimate: before either party can advance again

  horse:
    horseman: 2.5               # estimate: in infantrymen, in a contest
    heavy: 1.15                 # estimate
    against: {line: 0.55, column: 0.7, march_column: 2.5, square: 0.2, open_order: 2.5}   # estimate: foot in each formation
    in_cover: 0.7               # estimate
    most_odds: 1.2              # ours: no more horse than this can get at foot
    forms_square: 0.9           # estimate: chance that steady foot who see the charge are in time
    blown: 0.22                 # estimate: cohesion that a charge costs
    each_charge: 0.92           # estimate: multiplies the ceiling; horses had two to four good charges in them
    recovers: 2.5               # estimate: multiplies `recovery`; squadrons formed again in about twenty minutes
    overturned: 0.3             # estimate: more, lost by horse whom other horse beat
    stands_at: 420              # ours: metres
    least_wanted: 0.2           # ours: once they are no longer fresh, they charge at no less
    seizes_metres: 500          # ours: horse charge unbidden this near
    seizes_chance: 0.75         # ours: at this chance
    cuts_down: 0.13             # estimate: fugitives for each horseman, in a turn
    takes: 0.45                 # estimate
    most_loss: 0.3              # estimate: of the fugitives, in a turn

  flight:
    runs_turns: 2               # estimate: routers run at least this long
    safe_metres: 700            # estimate: and until no formed enemy is this near
    pursuit_metres: 900         # ours: horse ride after fugitives this near
    overtaken_metres: 200       # ours
    overtaken: 0.03             # estimate: of fugitives who are taken, with an enemy that near
    stragglers: 0.006           # estimate: of a broken or retreating unit who are taken, if it is followed
    harried: 0.15               # estimate: of what it lacks of full cohesion, lost by a beaten brigade so followed
    by_horse: 4                 # estimate: multiplies both, if horse are among those who follow
    escorts: 0.03               # estimate: the most taken in a turn for each fresh man who follows;
                                # times `by_horse` for a horseman
    followed_metres: 1000       # ours
    cut_off: 4                  # estimate: multiplies both, and the next, with no road home
    left_behind: 0.07           # estimate: of a unit that breaks; taken if the enemy gains that ground
    slips_away_turns: 6         # ours: within this long
    ring_metres: 900            # ours: a unit is surrounded by the enemies this near,
    ring_degrees: 180           # ours: if they leave no wider gap,
    ring_odds: 3                # ours: and are worth this many times it and its friends
    surrender: 0.4              # estimate: its chance of giving up in a turn, if shaken
    surrender_broken: 0.85      # estimate: and if it has broken

  collapse:
    fresh: 0.15                 # estimate: a command with less of its worth fresh gives way
    broken: 0.45                # ours: if this share no longer stands
    broken_if_outflanked: 0.2   # ours: or this, with its flank turned or its road cut
    outmatched: 1.4             # ours: and the enemy about it is this many times its worth
    field_metres: 5000          # ours: steady troops farther from the fight do not count
    flank_metres: 1500          # ours
    flank_share: 0.25           # ours: of its own men, that the enemy must have there
    covered_metres: 800         # ours: fresh troops of another command, this near
    covered_share: 0.4          # ours: and this many, keep it in the line
