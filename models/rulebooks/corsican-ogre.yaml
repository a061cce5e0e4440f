# Each number is marked as sourced (it is in the author's article) or as ours.
format: 1
title: The Corsican Ogre
author: Ion, Archduke Piccolo blog

command:
  system: simultaneous          # sourced
  general_metres: 500           # ours: a commander this near may join a unit in action

movement:
  system: free
  scale: 20                     # ours: metres to the centimetre
  rates:                        # sourced, in cm a turn; squares, and guns in column, are ours
    foot:            {line: 15, column: 20, march_column: 30, open_order: 30, square: 2.5}
    light_cavalry:   {line: 30, column: 40, march_column: 50, open_order: 50}
    heavy_cavalry:   {line: 20, column: 30, march_column: 40, open_order: 40}
    horse_artillery: {line: 10, march_column: 40, open_order: 40}
    foot_artillery:  {line: 5, march_column: 30, open_order: 30}
  speeds:                       # ours: shares of the rate on open ground; 0 is impassable
    foot:  {woods: 0.5, village: 0.75, marsh: 0.3, stream: 0.4, ford: 0.3}
    horse: {woods: 0.3, village: 0.5, marsh: 0, stream: 0.3, ford: 0.4}
    guns:  {woods: 0, village: 0.5, marsh: 0, stream: 0.15, ford: 0.2}
  drill:                        # ours, in metres unless said
    reform: 0.25                # share of a turn that a change of formation takes
    road_column: 800            # nearer to an enemy than this, troops leave march column
    line: 400                   # and nearer than this, infantry who stand to fire form line
    square: 600                 # infantry form square when formed cavalry is this near
    engage: 500                 # an advance turns on an enemy this near its line of march
    keep_off: 400               # troops who are not attacking stop this far from an enemy
    screen: 300                 # a screen gives ground before an enemy this near
    follow: 250                 # supports and columns keep this far behind their leader
