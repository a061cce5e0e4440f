# Each number is marked as sourced (it is in the author's articles) or as ours.
format: 1
title: Division Commander
author: a blogger who signs as "S"

command:
  system: division-commander
  scale: 20                     # ours: metres to the centimetre
  foot: 80                      # sourced: brigades set off at 80 cm
  steps: {5: 50, 4: 30, 3: 20, 2: 10}   # sourced, in cm from the enemy or the ordered position
  # Ours: shifts to the roll, of which low is good. A fraction is diced. The brigade's own leader
  # and its commander both count.
  leader: {poor: 0.5, average: 0, good: -0.5, excellent: -1}
  quality: {militia: 1, poor: 0.5, average: 0, good: -0.5, elite: -1}
  under_fire: 0.5
  adc: -1
  general_metres: 500           # ours: a commander this near may join a unit in action

movement:
  extends: corsican-ogre        # ours: its table gives the rates off the ladder
  system: ladder
  brigade_column_men: null      # ours: a column moves at one rate, whatever its size
  foot: 80                      # sourced
  rungs: [50, 30, 20, 10]       # sourced

combat: corsican-ogre           # ours: the articles do not give the combat ladder
