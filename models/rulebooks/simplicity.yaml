# Each number is marked as sourced (it is in the author's articles), as from the base game (it is
# in players' summaries of Simplicity in Practice), or as ours.
format: 1
title: Simplicity in Practice, Napoleonic variant
author: A blog's variant of Neil Thomas's Simplicity in Practice

command:
  system: in-command
  table:                        # per cent of the army in command on a roll of 1-2, 3-4 and 5-6
    poor:      [20, 30, 40]     # sourced
    average:   [40, 50, 60]     # sourced
    good:      [60, 70, 80]     # sourced
    excellent: [70, 80, 90]     # ours
  out_of_command: {move: 0.5, fire: 0.5}        # sourced
  general_commands: 1           # sourced: more units in command while he stays at headquarters
  all_until_first_shot: false   # sourced, as the special rule of a meeting engagement
  at_post_metres: 100           # ours: a unit this near its post asks for no place in command

movement:
  extends: corsican-ogre
  brigade_column_men: null      # ours: a column moves at one rate, whatever its size
  scale: 40                     # ours: metres to the centimetre
  rates:                        # in cm a turn; ours, but for the cavalry's 20 and the squares
    # Sourced: squares cannot move. For the creeping squares that the author was weighing, set 2.5.
    foot:            {line: 10, column: 12, march_column: 15, open_order: 12, square: 0}
    light_cavalry:   {line: 20, column: 20, march_column: 25, open_order: 20}
    heavy_cavalry:   {line: 20, column: 20, march_column: 22, open_order: 20}
    horse_artillery: {line: 5, march_column: 20, open_order: 20}
    foot_artillery:  {line: 2.5, march_column: 15, open_order: 15}
  speeds:
    foot: {woods: 0.5, marsh: 0.5}      # sourced: half speed in woods and difficult ground
  drill:                        # in metres
    road_column: 800            # sourced: road moves only at 20 cm or more from the enemy
    follow: 400                 # ours: supports leave room for their leader to fall back

combat:
  system: disorder-points
  scale: 40                     # ours: metres to the centimetre; distances below are in cm
  by_size: true                 # ours: dice and points go by size; the author has all units alike
  standard: {foot: 2400, horse: 1200, guns: 24}     # ours: a brigade, or a corps' massed guns
  removed_at: 4                 # sourced
  shaken_at: 2                  # ours
  # `points` are counted beyond a unit's own. `roll` is added to each roll to disorder it by fire:
  # the author was weighing -1 for elite and +1 for levies, with or in place of the points.
  troops:
    militia: {points: 1, roll: 0}       # sourced, for levies; the `levy` trait takes this row
    poor:    {points: 0.5, roll: 0}     # ours
    average: {points: 0, roll: 0}       # sourced
    good:    {points: -0.5, roll: 0}    # ours
    elite:   {points: -1, roll: 0}      # sourced

  fire:
    dice: 4                     # sourced
    hit_on: 4                   # sourced
    modifiers:                  # to each die; only the worst of the last four counts
      skirmishers: 1            # sourced
      ancien_regime: -1         # sourced
      deployed_guns: -1         # sourced
      open_order: -1            # ours: as a target
      engineers: -1             # ours: when they fire
    save_on: 4                  # base game: for each hit on a unit in cover
    disorder_on: [5, 4, 3, 2]   # for 1 to 4 hits; base game for 1 and 3, ours for 2 and 4
    ranges: {muskets: 8, rifles: 10, horse_guns: 25, field_guns: 30, heavy_guns: 35}    # ours
    moved: 0.5                  # ours: no fire after more than this share of a move
    # The share of its dice that a unit fires. Sourced: all; ours: none on the road or limbered.
    formations: {line: 1, column: 1, square: 1, open_order: 1, march_column: 0}

  close_combat:
    contact: 1                  # ours
    dice: 4                     # sourced
    hit_on: 4                   # sourced
    advantages:                 # more dice
      terrain: 2                # sourced
      fewer_points: 2           # sourced
      general: 2                # sourced
      infantry_defending: 2     # sourced: against infantry with the same points
      heavy_against_light: 2    # sourced
      flank_or_rear: 4          # sourced
      against_open_order: 2     # ours
      against_march_column: 4   # ours: it is all flank
    dice_less_points: false     # sourced, as an option: 4 dice less its points, no `fewer_points`
    loser_points: 2             # sourced
    through_friends: 1          # sourced
    fall_back: {foot: 8, horse: 15, guns: 5}    # ours
    draw_off: 3                 # ours: after a tie with no defender, or a touch with no attack
    slope: 8                    # ours: a rise of this many metres is an advantage of terrain
    slope_over: 5               # ours: over this distance before the defender

  rally:
    clear: 30                   # sourced; the article also says 25
    removes: [0, 0, 0, 1, 1, 2] # sourced: points, for each face of the die

  tactics:                      # ours, all of it
    stand_at: 0.85              # the share of their range at which attackers stand to fire
    horse_wait: 10              # where horse wait for their chance
    chance: 0.55                # attackers go in at this chance of winning
    patience: 3                 # turns of standing off, after which a lower chance will do
    impatient: 0.3              # that chance
    support: 0.5                # the share of other horse at hand that a charge counts on
