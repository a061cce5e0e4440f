# Each number is marked as sourced (it is in the author's article) or as ours.
# A die is given by its sides: 8 is a d8.
format: 1
title: Action dice
author: The author of "New Direction for Napoleonic Rules"

command:
  system: action-dice
  action_die: 3                 # sourced
  actions: 2                    # ours: this many make a normal turn, being a d3's average
  leader: {poor: 6, average: 8, good: 10, excellent: 12}    # dice sourced; ours: who takes which
  fallen: 4                     # ours: the die of a staff whose commander has fallen
  rally: 2                      # sourced: the actions that a rally costs
  same_square: 200              # ours: metres within which a battery shares a brigade's square
  general_metres: 750           # ours: a commander this near may join a unit that fights or rallies

movement:
  extends: corsican-ogre        # ours: for the rest of the drill
  system: squares
  square: 400                   # ours: metres to the side
  actions: 2                    # ours: those of a normal turn
  extra_actions: {light_cavalry: 1, heavy_cavalry: 1}       # sourced
  costs: {first_diagonal: 1, later_diagonal: 2, woods: 1, assault: 1}   # sourced
  saves_actions: true           # ours: a unit that cannot pay for one step keeps its actions for it
  stacking: {units: 6, brigades: 4, batteries: 4}           # sourced; ours: for each side
  formations: {square: 0.125}   # ours: the share of its actions that a formation leaves a unit
  # Ours: shares of the pace on open ground; 0 is impassable. Woods go by their cost instead.
  speeds:
    foot:  {woods: null, village: 1, marsh: 0.33, stream: 0.2, ford: 0.2}
    horse: {woods: null, village: 1, marsh: 0, stream: 0.15, ford: 0.3}
    guns:  {woods: null, village: 1, marsh: 0, stream: 0.08, ford: 0.15}
  drill:                        # ours, in metres unless said
    reform: 0                   # share of a turn that a change of formation takes
    road_column: 1000           # a march leaves march column this near an enemy
    engage: 200                 # an advance turns on an enemy whose wing is this near its path
    defends: 400                # or who stands this near its goal
    keep_off: 400               # troops who are not attacking stop this far from an enemy
    screen: 450                 # a screen gives ground before an enemy this near
    follow: 400                 # supports and columns keep this far behind their leader
    bombard: 0.55               # share of their reach to which guns come up to bombard

combat:
  system: engagements
  square: 400                   # ours: metres to the side. A range is taken to the nearest square
  contact: 100                  # ours: enemies this near are in the same square
  same_square: 200              # ours: and so are friends this near
  actions: 2                    # ours: those of a normal turn
  troops:                       # average and good are sourced; the others are ours
    militia: {combat: 6, skirmish: 4, morale: 4}
    poor:    {combat: 6, skirmish: 6, morale: 6}
    average: {combat: 8, skirmish: 8, morale: 8}
    good:    {combat: 10, skirmish: 10, morale: 10}
    elite:   {combat: 12, skirmish: 12, morale: 12}
  # A standard brigade's men are ours, and so are the engineers. The rest is sourced. `skirmish` and
  # `morale` add sides to that die, and `assault` adds dice.
  brigades:
    infantry:       {men: 2400, dice: 3, hits: 5}
    light_infantry: {men: 2400, dice: 3, hits: 5, skirmish: 2}
    engineers:      {men: 2400, dice: 2, hits: 5, skirmish: -2}
    mixed:          {men: 1600, dice: 2, hits: 4, skirmish: 2, morale: 2}
    light_cavalry:  {men: 1200, dice: 3, hits: 4}
    heavy_cavalry:  {men: 1200, dice: 3, hits: 4, assault: 1}
  battery: {guns: 8, hits: 3}   # hits sourced; guns ours
  shaken: 0.5                   # ours: a unit is shaken at this share of the hits that destroy it

  bombardment:
    needs: [5, 6]               # sourced: at one square and at two
    foot: 8                     # sourced
    horse: 6                    # sourced
    heavy: 10                   # ours
    exposed: {march_column: 1, square: 1, open_order: -1}   # ours: taken off the score needed

  skirmish:
    against_cavalry: 6          # sourced
    # Sides added to the die. The skirmishers' is sourced, from the French regulars; the rest ours.
    traits: {skirmishers: 2, rifles: 2, ancien_regime: -2, levy: -2}
    best: 12                    # sourced: the largest die
    cartridges: 0.5             # ours: turns of ammunition that it takes

  engagement:
    needs: 6                    # sourced
    guns: 10                    # sourced
    against_cover: 2            # sourced: the dice of infantry who attack cover
    # When they are held to those dice. Woods and villages are sourced; the others are ours.
    cover: {woods: assault, wall: assault, village: always, earthwork: always}
    infantry_against_cavalry: 1 # sourced
    cavalry_against_infantry: 1 # sourced
    infantry_pursued: 1         # sourced
    formations: {march_column: 1, square: 1, open_order: 2} # ours: the most dice in each
    cartridges: 1               # ours: turns of ammunition that it takes

  rally:                        # ours: a unit rolls its combat die
    needs: 6                    # sourced
    clear: 1                    # sourced: no enemy within this many squares
    commander: {poor: 6, average: 8, good: 10, excellent: 12}   # sourced, as for roll-offs
    leader: {poor: -1, average: 0, good: 1, excellent: 2}       # ours: a unit's own, on its roll

  tactics:                      # ours; odds compare the hits given a round, times the hits left
    odds: 0.5                   # a brigade assaults at these odds
    patience: 3                 # or at any, after this many turns in the next square
    pursuit: 3                  # squares of open ground that a pursuit may cover
