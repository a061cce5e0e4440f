# Each number is marked as sourced (it is in the author's article) or as ours.
format: 1
title: The Corsican Ogre
author: Ion, Archduke Piccolo blog

command:
  system: simultaneous          # sourced
  general_metres: 500           # ours: a commander this near may join a unit in action

movement:
  system: free
  scale: 20                     # ours: metres to the centimetre
  rates:                        # sourced, in cm a turn; squares, and guns in column, are ours
    foot:            {line: 15, column: 20, march_column: 30, open_order: 30, square: 2.5}
    light_cavalry:   {line: 30, column: 40, march_column: 50, open_order: 50}
    heavy_cavalry:   {line: 20, column: 30, march_column: 40, open_order: 40}
    horse_artillery: {line: 10, march_column: 40, open_order: 40}
    foot_artillery:  {line: 5, march_column: 30, open_order: 30}
  brigade_column_men: 1200      # sourced: a brigade column moves as a line; ours: from this size
  speeds:                       # ours: shares of the rate on open ground; 0 is impassable
    foot:  {woods: 0.5, village: 0.75, marsh: 0.3, stream: 0.4, ford: 0.3}
    horse: {woods: 0.3, village: 0.5, marsh: 0, stream: 0.3, ford: 0.4}
    guns:  {woods: 0, village: 0.5, marsh: 0, stream: 0.15, ford: 0.2}
  drill:                        # ours, in metres unless said
    reform: 0.25                # share of a turn that a change of formation takes
    by_road: 4000               # troops with farther than this to go take the roads
    deploy: 1600                # this near their goal or an enemy, they leave march column
    road_column: 800            # or this near an enemy, if their order is to march
    line: 400                   # this near an enemy, infantry form line
    square: 600                 # infantry form square when formed cavalry is this near
    wheel: 800                  # halted troops turn to an enemy this near, and guns to one in range
    engage: 150                 # an advance turns on an enemy whose wing is this near its path
    defends: 250                # or who stands this near its goal
    keep_off: 450               # troops who are not attacking stop this far from an enemy
    march_off: 700              # and those whose order is to march, this far
    screen: 300                 # a screen gives ground before an enemy this near
    follow: 250                 # supports and columns keep this far behind their leader
    bombard: 0.65               # share of their reach to which guns come up to bombard

combat:
  system: volley-groups
  scale: 20                     # ours: metres to the centimetre; distances below are in cm
  battalion: {figures: 24, men: 800}    # figures sourced; men ours, so a figure is 33 men
  troops:                       # sourced: figures to a volley group, and morale factors
    militia: {group: 6, morale: 4}      # ours: which `quality` takes which pair
    poor:    {group: 5, morale: 4}
    average: {group: 4, morale: 5}
    good:    {group: 3.5, morale: 6}    # ours: a grade between the line and the Guard
    elite:   {group: 3, morale: 6}
  levy_grades: 1                # ours: a levy counts this many grades below its quality

  fire:
    moved: 0.5                  # sourced: no fire after more than this share of the move allowed
    weak_group: 0.5             # sourced: a group or crew under this share rolls no die
    hit_group: 8                # sourced: hits are rolled for casualties in groups of this many
    general_sixes: 3            # sourced: this many sixes in a group hit an attached general
    smoke_clears: 2             # ours: a unit that has moved this far is out of its smoke

  musketry:
    die_range: 3                # sourced
    ranges:                     # sourced
      musket:  {short: 10, long: 20}
      rifle:   {short: 15, long: 30}
      carbine: {short: 10, long: 20}
    mounted_group: 6            # sourced
    modifiers:                  # sourced
      first_volley: 1
      short_range: 1
      weak_group: -1
      smoke: -1
      disordered: -1
      dispersed_target: -1
      mounted_target: -1
      crossing_target: -1
    cover: {woods: -1, village: -2, wall: -2, earthwork: -2}    # sourced; ours: villages are masonry
    front:                      # share of the figures that can fire
      line: 1                   # sourced
      column: 0.3333            # sourced for three battalions; ours for any other size
      march_column: 0.05        # ours
      square: 0.25              # ours
      open_order: 0.75          # ours
    skirmishers: 0.1667         # ours: added to the front of a column that has them
    hurried: 0.25               # ours: the most that can fire at charging horse

  artillery:
    piece: {guns: 8, crew: 4}   # crew figures sourced; ours: guns that one model stands for
    tables:                     # ours, but for the field gun's die range of 4 at 36 cm
      light: [{to: 12, die_range: 5, dice: 2}, {to: 32, die_range: 4}, {to: 50, die_range: 3}]
      field: [{to: 15, die_range: 5, dice: 2}, {to: 40, die_range: 4}, {to: 60, die_range: 3}]
      heavy: [{to: 20, die_range: 5, dice: 2}, {to: 50, die_range: 4}, {to: 75, die_range: 3}]
    modifiers:                  # sourced
      weak_group: -1
      column: 1
      enfilade: 1
      square: 1
      bounce_through: 1
      smoke: -1
      dispersed_target: -1
      mounted_target: -1
      crossing_target: -1
    cover: {woods: -1, village: -2, wall: -1, earthwork: -2}    # sourced
    bounce: {within: 5, share: 0.5}     # sourced

  melee:                        # ours, all of it
    contact: 2
    die_range: 4
    groups_per_die: 3
    bloodshed: 0.5              # share of hits rolled for casualties; all of those on routers
    weight:                     # what a figure counts for
      infantry: 1
      light_infantry: 1
      mixed: 1                  # its mounted part counts as light cavalry
      engineers: 0.75
      light_cavalry: 2
      heavy_cavalry: 3
      foot_artillery: 1
      horse_artillery: 1
    front: {line: 1, column: 1, march_column: 0.25, square: 1, open_order: 0.5}
    modifiers:
      impetus: 1                # a column, or horse, charging troops in the open
      flanking: 1
      outflanked: -1
      disordered: -1
      uphill: -1
      horse_against_square: -2
      horse_against_cover: -1
    cover: {woods: -1, village: -1, wall: -1, earthwork: -2}    # for those who attack it
    slope: {rise: 8, over: 10}  # uphill is a rise of this many metres over the last 10 cm
    disorder_turns: 1           # after the turn of a melee

  morale:
    test_at: 10                 # sourced: per cent of original strength lost in one turn
    retire_at: 50               # sourced: per cent lost in all
    first_step: 20              # sourced: the factor falls by 1 at this per cent lost
    step: 10                    # sourced: and again at each further step
    cover: {woods: 0, village: 1, wall: 1, earthwork: 1}        # sourced
    general: 1                  # sourced
    results:                    # sourced: for a roll 1, 2, and 3 or more over the factor
      advancing: [halt, fall_back, rout]
      halted:    [fall_back, rout, rout]
      retiring:  [rout, rout, rout]
    halt_short: 5               # sourced
    fall_back: {fire: 0.5, melee: 1}    # sourced: half to a full move; ours: which, when
    rally_turns: 2              # sourced
    beaten: -1                  # ours: for the loser of a melee
    outscored: -1               # ours: again if by two hits to one, or worse
    overrun: -1                 # ours: again if from flank or rear, or on foot by horse
    leader: {poor: -1, average: 0, good: 1, excellent: 2}       # ours: in rallying from rout
    rally_attempts: 3           # ours: after this many failures routers have fled
    steady_turns: 2             # ours: quiet turns in which a shaken unit recovers
    clear: 75                   # ours: a spent unit retires this far from the enemy

  tactics:                      # ours; odds are the hits expected in a melee, given to taken
    hold_fire: true             # foot keep their first volley while attackers come on at long range
    too_far: 80                 # nobody thinks of charging formed troops from farther off
    upper_hand: 2               # foot go in at these odds
    patience: 3                 # turns of standing off, after which lower odds will do
    impatient: 0.4              # those odds; after twice as long, foot go in at any
    counter_attack: 1.25        # a line that has stopped a charge goes in at these odds
    horse_odds: 0.9             # horse charge at these odds
    horse_odds_on_foot: 1.5     # but need these against the front of steady foot
    horse_wait: 25              # where horse wait for their chance
    horse_watch: 2              # turns for which they watch whether steady foot form square
