# Each number is marked as sourced (it is in the author's article) or as ours.
format: 1
title: Reaction Points
author: Wally Simon, PW Review, December 1999

command:
  system: reaction-points
  actions: [2, 3, 4]            # sourced: the active side's actions; ours: each is as likely
  cost: [2, 3, 4]               # ours: points that a reaction costs; the article rolls a 3 and a 4
  defensive_volleys: 3          # sourced
  cavalry_actions: 2            # sourced: the idle side's cavalry move
  reaction_volleys: 3           # sourced
  arrives: 0.8                  # sourced: the chance that an order to react gets there
  logistics: 0.7                # sourced: the chance of a logistics phase, each half-bound
  # Ours: what a unit gets in an average turn. The other sections' numbers are for such a turn.
  normal_turn: {actions: 3, cavalry_actions: 5, volleys: 6}
  # A brigade commander starts with `start` points and holds at most `most`. A division commander
  # dices for one of `gain` for each of them. An average start is sourced; the rest is ours.
  points:
    poor:      {start: 3, most: 6, gain: [0, 1, 1]}
    average:   {start: 4, most: 8, gain: [1, 1, 2]}
    good:      {start: 5, most: 10, gain: [1, 2, 3]}
    excellent: {start: 6, most: 12, gain: [2, 3, 3]}
  reserve: 3                    # ours: points that he keeps in hand, rather than just return fire
  general_metres: 500           # ours: a commander this near may join a unit in action

movement:
  extends: corsican-ogre        # ours: the going, and the drill that is not given here
  brigade_column_men: null      # ours: a column moves at one rate, whatever its size
  scale: 40                     # ours: metres to the inch
  # Inches in a normal turn. Sourced: 5 an action for all, so 15, and 25 for cavalry.
  # Ours: squares, guns run by hand, and horse artillery.
  rates:
    foot:            {line: 15, column: 15, march_column: 15, open_order: 15, square: 1.5}
    light_cavalry:   {line: 25, column: 25, march_column: 25, open_order: 25}
    heavy_cavalry:   {line: 25, column: 25, march_column: 25, open_order: 25}
    horse_artillery: {line: 6, march_column: 21, open_order: 21}
    foot_artillery:  {line: 3, march_column: 15, open_order: 15}
  drill:
    reform: 0.3333              # sourced: a change of formation takes an action, of three
    line: 200                   # ours: attackers stay two by two until they are in musket range
    square: 700                 # ours, in metres: cavalry come a long way in a turn

combat:
  system: efficiency-boxes
  scale: 40                     # ours: metres to the inch; distances below are in inches
  # The standard units. Sourced: a regiment has 4 stands, and a battery 1. Ours: men and guns.
  regiment: {stands: 4, foot: 2400, horse: 1200}
  battery: {stands: 1, guns: 8}
  boxes: 6                      # sourced
  # Each commander dices once for his units' vulnerability factor, the points to a box.
  # Sourced: 20, 25 or 30. Ours: how `quality` loads the die.
  vulnerability:
    militia: [20, 20, 20]
    poor:    [20, 20, 25]
    average: [20, 25, 30]
    good:    [25, 30, 30]
    elite:   [30, 30, 30]

  fire:
    normal_turn: {volleys: 6, actions: 3}   # ours: as in the command section
    efficiency:                 # sourced: on percentage dice
      - {to: 20, factor: 3}
      - {to: 80, factor: 2}
      - {to: 100, factor: 1}
    front:                      # the stands of a regiment that can fire
      line: 4                   # sourced: a single rank
      column: 2                 # sourced: two by two
      square: 1                 # ours
      open_order: 3             # ours
      march_column: 0.5         # ours
    skirmishers: 1              # ours: more stands, for a column or open order that has them
    battery: 4                  # sourced: a battery fires as this many stands
    ranges:                     # ours: the share of the points that tells at each range
      musket: [{to: 5, share: 1}]
      rifle:  [{to: 5, share: 1}, {to: 8, share: 0.5}]
      light:  [{to: 7, share: 1}, {to: 16, share: 0.25}, {to: 25, share: 0.125}]
      field:  [{to: 8, share: 1}, {to: 20, share: 0.25}, {to: 30, share: 0.125}]
      heavy:  [{to: 10, share: 1}, {to: 25, share: 0.25}, {to: 38, share: 0.125}]
    # Ours: the points are multiplied by these.
    cover: {woods: 0.75, village: 0.5, wall: 0.5, earthwork: 0.4}
    target: {dispersed: 0.5, square: 1.25, enfiladed: 1.5}

  morale:
    grade: {militia: 60, poor: 70, average: 80, good: 85, elite: 90}    # 80 sourced; the rest ours
    marker: -10                 # sourced
    leader: {poor: -5, average: 0, good: 5, excellent: 10}      # ours: the unit's own leader
    levy: -10                   # ours
    general: 10                 # ours: a commander who is with the unit
    general_hit: 0.05           # ours: his risk, each time that it must test
    hold: {chance: 0.7, points: 10}     # sourced: what holding on after a failed test may cost
    fall_back: 5                # ours: one action's move
    shaken_at: 4                # ours: boxes lost and markers, together
    logistics: 0.7              # sourced; ours: diced once a turn if the command grants no rallies

  melee:
    sides: 10                   # sourced: each stand's die
    contact: 1                  # ours, as is all that follows
    losses: {loser: 6, winner: 2}       # points, for each pair of stands
    modifiers:
      second_rank: 1            # sourced: there is a plus
      march_column: -3
      open_order: -2
      flank: 3                  # against a flank or a rear
      shaken: -1
      levy: -1
      horse_against_foot: 2     # in the open, and out of square
      horse_against_square: -4
      horse_against_cover: -2
    arm:
      infantry: 0
      light_infantry: 0
      mixed: 0
      engineers: -1
      light_cavalry: 0
      heavy_cavalry: 1
      foot_artillery: -2
      horse_artillery: -2
    quality: {militia: -2, poor: -1, average: 0, good: 1, elite: 2}
    cover: {woods: 1, village: 2, wall: 2, earthwork: 3}        # for those who defend it
    fall_back: 10
    halt_turns: 1               # after this one, in which the beaten may not advance
    trapped: 2                  # boxes lost by the beaten who have no way back

  tactics:                      # ours; odds are the stands that each could expect to see off
    stand_at: 0.8               # attackers stop at this share of their best range
    horse_wait: 10              # and horse here, out of musket shot and canister
    foot_odds: 1.25             # foot go in at these odds
    horse_odds: 0.8
    pressed_odds: 0.4           # these will do where standing off is worse
