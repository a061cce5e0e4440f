format: 1
title: Simplicity in Practice, Napoleonic variant
author: A blog's variant of Neil Thomas's Simplicity in Practice
command:
  system: in-command
  table:
    poor: [20, 30, 40]
    average: [40, 50, 60]
    good: [60, 70, 80]
    excellent: [70, 80, 90]
  out_of_command: {move: 0.5, fire: 0.5}
  general_commands: 1
  all_until_first_shot: false
  at_post_metres: 100
movement:
  system: free
  scale: 40
  rates:
    foot: {line: 10, column: 12, march_column: 15, open_order: 12, square: 0}
    light_cavalry: {line: 20, column: 20, march_column: 25, open_order: 20}
    heavy_cavalry: {line: 20, column: 20, march_column: 22, open_order: 20}
    horse_artillery: {line: 5, march_column: 20, open_order: 20}
    foot_artillery: {line: 2.5, march_column: 15, open_order: 15}
  speeds:
    foot: {woods: 0.5, village: 0.75, marsh: 0.5, stream: 0.4, ford: 0.3}
    horse: {woods: 0.3, village: 0.5, marsh: 0, stream: 0.3, ford: 0.4}
    guns: {woods: 0, village: 0.5, marsh: 0, stream: 0.15, ford: 0.2}
  drill: {reform: 0.25, by_road: 4000, deploy: 1600, road_column: 800, line: 400, square: 600, wheel: 
      800, engage: 150, defends: 250, keep_off: 450, march_off: 700, screen: 300, follow: 400, 
      bombard: 0.65}
combat:
  system: disorder-points
  scale: 40
  standard: {foot: 2400, horse: 1200, guns: 24}
  removed_at: 4
  shaken_at: 2
  troops:
    militia: {points: 1, roll: 0}
    poor: {points: 0.5, roll: 0}
    average: {points: 0, roll: 0}
    good: {points: -0.5, roll: 0}
    elite: {points: -1, roll: 0}
  fire:
    dice: 4
    hit_on: 4
    modifiers: {skirmishers: 1, ancien_regime: -1, deployed_guns: -1, open_order: -1, engineers: -1}
    save_on: 4
    disorder_on: [5, 4, 3, 2]
    ranges: {muskets: 8, rifles: 10, horse_guns: 25, field_guns: 30, heavy_guns: 35}
    moved: 0.5
    formations: {line: 1, column: 1, square: 1, open_order: 1, march_column: 0}
  close_combat:
    contact: 1
    dice: 4
    hit_on: 4
    advantages: {terrain: 2, fewer_points: 2, general: 2, infantry_defending: 2, heavy_against_light: 
        2, flank_or_rear: 4, against_open_order: 2, against_march_column: 4}
    dice_less_points: false
    loser_points: 2
    through_friends: 1
    fall_back: {foot: 8, horse: 15, guns: 5}
    draw_off: 3
    slope: 8
    slope_over: 5
  rally:
    clear: 30
    removes: [0, 0, 0, 1, 1, 2]
  tactics: {stand_at: 0.85, horse_wait: 10, chance: 0.55, patience: 3, impatient: 0.3, support: 0.5}
