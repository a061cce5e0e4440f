format: 1
title: Chit pull, after Radetzky's March
author: Sergio Schiavi
command:
  system: chit-pull
  points: {poor: 0.6, average: 0.85, good: 1, excellent: 1.25, fallen: 0.4}
  price: {poor: 1.25, average: 1, good: 0.9, excellent: 0.8, fallen: 1.5}
  commander: {chits: 3, every: 2, metres: 2000}
  independent:
    units: {poor: 1, average: 2, good: 3, excellent: 3, fallen: 1}
    share: 0.05
  rallies: 1
  needs: {square: 6, attack: 4, fight: 3, rally: 3, march: 2, checked: 0.5}
  post_metres: 100
  general_metres: 500
movement:
  system: free
  scale: 100
  rates:
    foot: {line: 3.5, column: 5, march_column: 6.5, open_order: 6, square: 0.5}
    light_cavalry: {line: 7, column: 9, march_column: 11, open_order: 11}
    heavy_cavalry: {line: 6, column: 7, march_column: 9, open_order: 9}
    horse_artillery: {line: 2, march_column: 9, open_order: 9}
    foot_artillery: {line: 1, march_column: 6.5, open_order: 6.5}
  speeds:
    foot: {woods: 0.5, village: 0.75, marsh: 0.3, stream: 0.4, ford: 0.3}
    horse: {woods: 0.3, village: 0.5, marsh: 0, stream: 0.3, ford: 0.4}
    guns: {woods: 0, village: 0.5, marsh: 0, stream: 0.15, ford: 0.2}
  drill: {reform: 0.25, by_road: 4000, deploy: 1600, road_column: 800, line: 400, square: 600, wheel: 
      800, engage: 150, defends: 250, keep_off: 450, march_off: 700, screen: 300, follow: 250, 
      bombard: 0.65}
combat:
  system: odds-table
  contact: 100
  strength:
    standard: 12
    men: {infantry: 200, light_infantry: 200, mixed: 200, engineers: 300, light_cavalry: 200, 
        heavy_cavalry: 150, foot_artillery: 400, horse_artillery: 400}
    guns: 2
  table:
    1:4: [3B/0, 3R/0, 2R/0, 2R/0, 2R/1, 2R/1]
    1:3: [3R/0, 2R/0, 2R/0, 2R/1, 2R/1, 1R/1]
    1:2: [2R/0, 2R/0, 2R/1, 2R/1, 1R/1, 1/1]
    2:3: [2R/0, 2R/1, 2R/1, 1R/1, 1/1, 1/2R]
    1:1: [2R/1, 2R/1, 1R/1, 1/1, 1/2R, 1/2R]
    3:2: [2R/1, 1R/1, 1/1, 1/2R, 1/2R, 1/2R]
    2:1: [1R/1, 1/1, 1/2R, 1/2R, 1/2R, 0/2R]
    3:1: [1/1, 1/2R, 1/2R, 1/2R, 0/2R, 0/3R]
    4:1: [1/2R, 1/2R, 1/2R, 0/2R, 0/3R, 0/3B]
    6:1: [1/2R, 1/2R, 0/2R, 0/3R, 0/3B, 0/4B]
  shifts:
    quality: {militia: -1.5, poor: -0.75, average: 0, good: 0.75, elite: 1.5}
    attacking_in: {line: 0, column: 0, march_column: -3, square: -2, open_order: -1}
    defending_in: {line: 0, column: -0.5, march_column: -3, square: 0, open_order: -1}
    cover: {woods: -1, village: -1.5, wall: -1, earthwork: -2}
    strongpoints: {village: 3, earthwork: 2}
    situation: {flank: 2, rear: 3, charge: 2, horse_against_square: -2, horse_against_cover: -1, 
        foot_against_square: 1, engineers_against_works: 1, uphill: -1, bad_footing: -1, general: 
        0.5, levy: -0.5, shaken: -1, out_of_supply: -1, out_of_ammunition: -1}
    obstacle: 150
    uphill: 5
    blown_turns: 1
  fire:
    hit: 0.25
    guns:
      per_die: 4
      hits_on: {400: 3, 800: 5, 1200: 6}
      heavy: 1.25
      horse: 0.8
    skirmishers: {dice: 1, light: 2, ancien_regime: 0.5, hits_on: 5, metres: 200, rifle_metres: 300, 
        cartridges: 0.25}
    target: {line: 0, column: 1, march_column: 1, square: 1, open_order: -1}
    cover: {woods: -1, village: -1, wall: -1, earthwork: -2}
    situation: {enfilade: 1, battery: -1, shaken: -1}
  morale:
    rating: {militia: 2, poor: 3, average: 4, good: 5, elite: 6}
    general: 1
    charged: -1
    shaken_at: 0.33
    breaks_at: 0.66
    retreat: 300
    halt_turns: 1
    cornered: 1
    pursuit: 2
    general_falls: 0.05
  rally:
    clear: 500
    safe: 1000
    broken: -1
    leader: {poor: -1, average: 0, good: 1, excellent: 2}
    turns: 6
  tactics: {odds: 1, patience: 3, impatient: 0.5, near: 600, horse_wait: 500, gun_range: 0.6}
