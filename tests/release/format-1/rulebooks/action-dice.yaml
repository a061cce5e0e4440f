format: 1
title: Action dice
author: The author of "New Direction for Napoleonic Rules"
command:
  system: action-dice
  action_die: 3
  actions: 2
  leader: {poor: 6, average: 8, good: 10, excellent: 12}
  fallen: 4
  rally: 2
  same_square: 200
  general_metres: 750
movement:
  speeds:
    foot: {woods: null, village: 1, marsh: 0.33, stream: 0.2, ford: 0.2}
    horse: {woods: null, village: 1, marsh: 0, stream: 0.15, ford: 0.3}
    guns: {woods: null, village: 1, marsh: 0, stream: 0.08, ford: 0.15}
  drill: {reform: 0, by_road: 4000, deploy: 1600, road_column: 1000, line: 400, square: 600, wheel: 
      800, engage: 200, defends: 400, keep_off: 400, march_off: 700, screen: 450, follow: 400, 
      bombard: 0.55}
  system: squares
  square: 400
  actions: 2
  extra_actions: {light_cavalry: 1, heavy_cavalry: 1}
  costs: {first_diagonal: 1, later_diagonal: 2, woods: 1, assault: 1}
  saves_actions: true
  stacking: {units: 6, brigades: 4, batteries: 4}
  formations: {square: 0.125}
combat:
  system: engagements
  square: 400
  contact: 100
  same_square: 200
  actions: 2
  troops:
    militia: {combat: 6, skirmish: 4, morale: 4}
    poor: {combat: 6, skirmish: 6, morale: 6}
    average: {combat: 8, skirmish: 8, morale: 8}
    good: {combat: 10, skirmish: 10, morale: 10}
    elite: {combat: 12, skirmish: 12, morale: 12}
  brigades:
    infantry: {men: 2400, dice: 3, hits: 5}
    light_infantry: {men: 2400, dice: 3, hits: 5, skirmish: 2}
    engineers: {men: 2400, dice: 2, hits: 5, skirmish: -2}
    mixed: {men: 1600, dice: 2, hits: 4, skirmish: 2, morale: 2}
    light_cavalry: {men: 1200, dice: 3, hits: 4}
    heavy_cavalry: {men: 1200, dice: 3, hits: 4, assault: 1}
  battery: {guns: 8, hits: 3}
  shaken: 0.5
  bombardment:
    needs: [5, 6]
    foot: 8
    horse: 6
    heavy: 10
    exposed: {march_column: 1, square: 1, open_order: -1}
  skirmish:
    against_cavalry: 6
    traits: {skirmishers: 2, rifles: 2, ancien_regime: -2, levy: -2}
    best: 12
    cartridges: 0.5
  engagement:
    needs: 6
    guns: 10
    against_cover: 2
    cover: {woods: assault, wall: assault, village: always, earthwork: always}
    infantry_against_cavalry: 1
    cavalry_against_infantry: 1
    infantry_pursued: 1
    formations: {march_column: 1, square: 1, open_order: 2}
    cartridges: 1
  rally:
    needs: 6
    clear: 1
    commander: {poor: 6, average: 8, good: 10, excellent: 12}
    leader: {poor: -1, average: 0, good: 1, excellent: 2}
  tactics: {odds: 0.5, patience: 3, pursuit: 3}
