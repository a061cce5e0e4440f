format: 1
title: Reaction Points
author: Wally Simon, PW Review, December 1999
command:
  system: reaction-points
  actions: [2, 3, 4]
  cost: [2, 3, 4]
  defensive_volleys: 3
  cavalry_actions: 2
  reaction_volleys: 3
  arrives: 0.8
  logistics: 0.7
  normal_turn: {actions: 3, cavalry_actions: 5, volleys: 6}
  points:
    poor:
      start: 3
      most: 6
      gain: [0, 1, 1]
    average:
      start: 4
      most: 8
      gain: [1, 1, 2]
    good:
      start: 5
      most: 10
      gain: [1, 2, 3]
    excellent:
      start: 6
      most: 12
      gain: [2, 3, 3]
  reserve: 3
  general_metres: 500
movement:
  system: free
  scale: 40
  rates:
    foot: {line: 15, column: 15, march_column: 15, open_order: 15, square: 1.5}
    light_cavalry: {line: 25, column: 25, march_column: 25, open_order: 25}
    heavy_cavalry: {line: 25, column: 25, march_column: 25, open_order: 25}
    horse_artillery: {line: 6, march_column: 21, open_order: 21}
    foot_artillery: {line: 3, march_column: 15, open_order: 15}
  speeds:
    foot: {woods: 0.5, village: 0.75, marsh: 0.3, stream: 0.4, ford: 0.3}
    horse: {woods: 0.3, village: 0.5, marsh: 0, stream: 0.3, ford: 0.4}
    guns: {woods: 0, village: 0.5, marsh: 0, stream: 0.15, ford: 0.2}
  drill: {reform: 0.3333, by_road: 4000, deploy: 1600, road_column: 800, line: 200, square: 700, 
      wheel: 800, engage: 150, defends: 250, keep_off: 450, march_off: 700, screen: 300, follow: 250,
    bombard: 0.65}
combat:
  system: efficiency-boxes
  scale: 40
  regiment: {stands: 4, foot: 2400, horse: 1200}
  battery: {stands: 1, guns: 8}
  boxes: 6
  vulnerability:
    militia: [20, 20, 20]
    poor: [20, 20, 25]
    average: [20, 25, 30]
    good: [25, 30, 30]
    elite: [30, 30, 30]
  fire:
    normal_turn: {volleys: 6, actions: 3}
    efficiency:
    - {to: 20, factor: 3}
    - {to: 80, factor: 2}
    - {to: 100, factor: 1}
    front: {line: 4, column: 2, square: 1, open_order: 3, march_column: 0.5}
    skirmishers: 1
    battery: 4
    ranges:
      musket:
      - {to: 5, share: 1}
      rifle:
      - {to: 5, share: 1}
      - {to: 8, share: 0.5}
      light:
      - {to: 7, share: 1}
      - {to: 16, share: 0.25}
      - {to: 25, share: 0.125}
      field:
      - {to: 8, share: 1}
      - {to: 20, share: 0.25}
      - {to: 30, share: 0.125}
      heavy:
      - {to: 10, share: 1}
      - {to: 25, share: 0.25}
      - {to: 38, share: 0.125}
    cover: {woods: 0.75, village: 0.5, wall: 0.5, earthwork: 0.4}
    target: {dispersed: 0.5, square: 1.25, enfiladed: 1.5}
  morale:
    grade: {militia: 60, poor: 70, average: 80, good: 85, elite: 90}
    marker: -10
    leader: {poor: -5, average: 0, good: 5, excellent: 10}
    levy: -10
    general: 10
    general_hit: 0.05
    hold: {chance: 0.7, points: 10}
    fall_back: 5
    shaken_at: 4
    logistics: 0.7
  melee:
    sides: 10
    contact: 1
    losses: {loser: 6, winner: 2}
    modifiers: {second_rank: 1, march_column: -3, open_order: -2, flank: 3, shaken: -1, levy: -1, 
        horse_against_foot: 2, horse_against_square: -4, horse_against_cover: -2}
    arm: {infantry: 0, light_infantry: 0, mixed: 0, engineers: -1, light_cavalry: 0, heavy_cavalry: 
        1, foot_artillery: -2, horse_artillery: -2}
    quality: {militia: -2, poor: -1, average: 0, good: 1, elite: 2}
    cover: {woods: 1, village: 2, wall: 2, earthwork: 3}
    fall_back: 10
    halt_turns: 1
    trapped: 2
  tactics: {stand_at: 0.8, horse_wait: 10, foot_odds: 1.25, horse_odds: 0.8, pressed_odds: 0.4}
