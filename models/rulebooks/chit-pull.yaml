# Each number is marked as sourced (it is in a player's review of the game) or as ours.
format: 1
title: Chit pull, after Radetzky's March
author: Sergio Schiavi

command:
  system: chit-pull
  # Ours: the overall commander's command points, for each of his formations that has work to do.
  points: {poor: 0.6, average: 0.85, good: 1, excellent: 1.25, fallen: 0.4}
  # Ours: the price of a formation's chit, by its own commander.
  price: {poor: 1.25, average: 1, good: 0.9, excellent: 0.8, fallen: 1.5}
  commander:
    chits: 3                    # sourced: his chit activates up to this many together
    every: 2                    # sourced: at most every other turn
    metres: 2000                # ours: he joins attacks that are this near to each other
  independent:                  # ours: how many "a few units" are
    units: {poor: 1, average: 2, good: 3, excellent: 3, fallen: 1}
    share: 0.05                 # and this share of the units with work to do, rounded down
  rallies: 1                    # ours: brigades that a formation's chit may rally
  needs:                        # ours: what each kind of work counts for in choosing
    square: 6                   # foot with cavalry upon them
    attack: 4
    fight: 3                    # an enemy is in range, or is coming into it
    rally: 3
    march: 2
    checked: 0.5                # it had a move to make at its last chance, and made none
  post_metres: 100              # ours: a unit this near its post has no move to make
  general_metres: 500           # ours: a commander this near may join a unit in action

movement:                       # ours, all of it
  extends: corsican-ogre
  brigade_column_men: null      # ours: a column moves at one rate, whatever its size
  scale: 100                    # metres to the movement point
  rates:
    foot:            {line: 3.5, column: 5, march_column: 6.5, open_order: 6, square: 0.5}
    light_cavalry:   {line: 7, column: 9, march_column: 11, open_order: 11}
    heavy_cavalry:   {line: 6, column: 7, march_column: 9, open_order: 9}
    horse_artillery: {line: 2, march_column: 9, open_order: 9}
    foot_artillery:  {line: 1, march_column: 6.5, open_order: 6.5}

combat:                         # ours, all of it: the review gives no table. Distances are metres
  system: odds-table
  contact: 100                  # close combat takes in the volleys as well as the bayonet

  strength:                     # a step is a point of strength
    standard: 12                # steps of the standard unit, a brigade of 2,400 foot
    men:                        # to a step
      infantry: 200
      light_infantry: 200
      mixed: 200                # its mounted part counts as light cavalry
      engineers: 300
      light_cavalry: 200
      heavy_cavalry: 150
      foot_artillery: 400
      horse_artillery: 400
    guns: 2                     # to a step, besides the men

  # For each roll of a d6, the attacker's result and the defender's: the steps lost, then R to
  # retreat and check morale, or B to break.
  table:
    "1:4": [3B/0, 3R/0, 2R/0, 2R/0, 2R/1, 2R/1]
    "1:3": [3R/0, 2R/0, 2R/0, 2R/1, 2R/1, 1R/1]
    "1:2": [2R/0, 2R/0, 2R/1, 2R/1, 1R/1, 1/1]
    "2:3": [2R/0, 2R/1, 2R/1, 1R/1, 1/1, 1/2R]
    "1:1": [2R/1, 2R/1, 1R/1, 1/1, 1/2R, 1/2R]
    "3:2": [2R/1, 1R/1, 1/1, 1/2R, 1/2R, 1/2R]
    "2:1": [1R/1, 1/1, 1/2R, 1/2R, 1/2R, 0/2R]
    "3:1": [1/1, 1/2R, 1/2R, 1/2R, 0/2R, 0/3R]
    "4:1": [1/2R, 1/2R, 1/2R, 0/2R, 0/3R, 0/3B]
    "6:1": [1/2R, 1/2R, 0/2R, 0/3R, 0/3B, 0/4B]

  shifts:                       # columns in a unit's favour; a fraction is diced
    quality: {militia: -1.5, poor: -0.75, average: 0, good: 0.75, elite: 1.5}
    attacking_in: {line: 0, column: 0, march_column: -3, square: -2, open_order: -1}
    defending_in: {line: 0, column: -0.5, march_column: -3, square: 0, open_order: -1}
    cover: {woods: -1, village: -1.5, wall: -1, earthwork: -2}      # for those who attack it
    # The best odds that can be brought against a garrison. It has no flank, and may stand.
    strongpoints: {village: 3, earthwork: 2}
    situation:
      flank: 2
      rear: 3
      charge: 2                 # fresh horse with a run over good ground; part of it if mixed
      horse_against_square: -2
      horse_against_cover: -1
      foot_against_square: 1
      engineers_against_works: 1
      uphill: -1
      bad_footing: -1           # in a marsh or a stream, or attacking over one or over a river
      general: 0.5
      levy: -0.5
      shaken: -1
      out_of_supply: -1
      out_of_ammunition: -1
    obstacle: 150               # such ground counts this far before the defender
    uphill: 5                   # the defender stands this much higher
    blown_turns: 1              # after the turn of a combat, horse cannot charge

  fire:
    hit: 0.25                   # steps that a hit takes
    guns:
      per_die: 4
      hits_on: {400: 3, 800: 5, 1200: 6}    # out to each range
      heavy: 1.25               # multiplies the ranges
      horse: 0.8
    skirmishers:
      dice: 1                   # for a standard brigade
      light: 2                  # for one of light infantry, with skirmishers, or in open order
      ancien_regime: 0.5
      hits_on: 5
      metres: 200
      rifle_metres: 300
      cartridges: 0.25          # of a turn's ammunition
    # Added to each die, as is the firer's shift for quality.
    target: {line: 0, column: 1, march_column: 1, square: 1, open_order: -1}
    cover: {woods: -1, village: -1, wall: -1, earthwork: -2}
    situation: {enfilade: 1, battery: -1, shaken: -1}

  morale:                       # a check or a rally passes on a d6 at or under the rating
    rating: {militia: 2, poor: 3, average: 4, good: 5, elite: 6}
    general: 1
    charged: -1                 # beaten by a charge, on foot
    shaken_at: 0.33             # share of its steps lost
    breaks_at: 0.66             # and then it is past rallying
    retreat: 300
    halt_turns: 1               # the beaten do not advance again for this long
    cornered: 1                 # more steps lost by a steady unit that cannot retreat
    pursuit: 2                  # steps lost by a broken unit that is caught
    general_falls: 0.05         # chance in each combat that costs his unit a step

  rally:
    clear: 500                  # no rally with an enemy in sight this near
    safe: 1000                  # the broken run until none is this near
    broken: -1
    leader: {poor: -1, average: 0, good: 1, excellent: 2}
    turns: 6                    # a broken unit that is not rallied in this time has fled

  tactics:
    odds: 1                     # attackers go in at these odds, after shifts
    patience: 3                 # turns of standing off, after which lower odds will do
    impatient: 0.66             # those odds; after twice as long, fresh troops go in at any
    near: 600                   # attackers this near an enemy are standing off, and wait for each other
    horse_wait: 500             # where horse wait for their chance
    gun_range: 0.6              # attacking guns unlimber at this share of their reach
