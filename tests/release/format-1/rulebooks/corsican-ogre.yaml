format: 1
title: The Corsican Ogre
author: Ion, Archduke Piccolo blog
command: {system: simultaneous, general_metres: 500}
movement:
  system: free
  scale: 20
  rates:
    foot: {line: 15, column: 20, march_column: 30, open_order: 30, square: 2.5}
    light_cavalry: {line: 30, column: 40, march_column: 50, open_order: 50}
    heavy_cavalry: {line: 20, column: 30, march_column: 40, open_order: 40}
    horse_artillery: {line: 10, march_column: 40, open_order: 40}
    foot_artillery: {line: 5, march_column: 30, open_order: 30}
  speeds:
    foot: {woods: 0.5, village: 0.75, marsh: 0.3, stream: 0.4, ford: 0.3}
    horse: {woods: 0.3, village: 0.5, marsh: 0, stream: 0.3, ford: 0.4}
    guns: {woods: 0, village: 0.5, marsh: 0, stream: 0.15, ford: 0.2}
  drill: {reform: 0.25, by_road: 4000, deploy: 1600, road_column: 800, line: 400, square: 600, wheel: 
      800, engage: 150, defends: 250, keep_off: 450, march_off: 700, screen: 300, follow: 250, 
      bombard: 0.65}
combat:
  system: volley-groups
  scale: 20
  battalion: {figures: 24, men: 800}
  troops:
    militia: {group: 6, morale: 4}
    poor: {group: 5, morale: 4}
    average: {group: 4, morale: 5}
    good: {group: 3.5, morale: 6}
    elite: {group: 3, morale: 6}
  levy_grades: 1
  fire: {moved: 0.5, weak_group: 0.5, hit_group: 8, general_sixes: 3, smoke_clears: 2}
  musketry:
    die_range: 3
    ranges:
      musket: {short: 10, long: 20}
      rifle: {short: 15, long: 30}
      carbine: {short: 10, long: 20}
    mounted_group: 6
    modifiers: {first_volley: 1, short_range: 1, weak_group: -1, smoke: -1, disordered: -1, 
        dispersed_target: -1, mounted_target: -1, crossing_target: -1}
    cover: {woods: -1, village: -2, wall: -2, earthwork: -2}
    front: {line: 1, column: 0.3333, march_column: 0.05, square: 0.25, open_order: 0.75}
    skirmishers: 0.1667
    hurried: 0.25
  artillery:
    piece: {guns: 8, crew: 4}
    tables:
      light:
      - {to: 12, die_range: 5, dice: 2}
      - {to: 32, die_range: 4}
      - {to: 50, die_range: 3}
      field:
      - {to: 15, die_range: 5, dice: 2}
      - {to: 40, die_range: 4}
      - {to: 60, die_range: 3}
      heavy:
      - {to: 20, die_range: 5, dice: 2}
      - {to: 50, die_range: 4}
      - {to: 75, die_range: 3}
    modifiers: {weak_group: -1, column: 1, enfilade: 1, square: 1, bounce_through: 1, smoke: -1, 
        dispersed_target: -1, mounted_target: -1, crossing_target: -1}
    cover: {woods: -1, village: -2, wall: -1, earthwork: -2}
    bounce: {within: 5, share: 0.5}
  melee:
    contact: 2
    die_range: 4
    groups_per_die: 3
    bloodshed: 0.5
    weight: {infantry: 1, light_infantry: 1, mixed: 1, engineers: 0.75, light_cavalry: 2, 
        heavy_cavalry: 3, foot_artillery: 1, horse_artillery: 1}
    front: {line: 1, column: 1, march_column: 0.25, square: 1, open_order: 0.5}
    modifiers: {impetus: 1, flanking: 1, outflanked: -1, disordered: -1, uphill: -1, 
        horse_against_square: -2, horse_against_cover: -1}
    cover: {woods: -1, village: -1, wall: -1, earthwork: -2}
    slope: {rise: 8, over: 10}
    disorder_turns: 1
  morale:
    test_at: 10
    retire_at: 50
    first_step: 20
    step: 10
    cover: {woods: 0, village: 1, wall: 1, earthwork: 1}
    general: 1
    results:
      advancing: [halt, fall_back, rout]
      halted: [fall_back, rout, rout]
      retiring: [rout, rout, rout]
    halt_short: 5
    fall_back: {fire: 0.5, melee: 1}
    rally_turns: 2
    beaten: -1
    outscored: -1
    overrun: -1
    leader: {poor: -1, average: 0, good: 1, excellent: 2}
    rally_attempts: 3
    steady_turns: 2
    clear: 75
  tactics: {too_far: 80, upper_hand: 2, patience: 3, impatient: 0.4, counter_attack: 1.25, 
      horse_odds: 0.9, horse_odds_on_foot: 1.5, horse_wait: 25, horse_watch: 2}
