format: 1
title: Club rules
author: The club
extends: division-commander
command: {under_fire: 1}
movement: corsican-ogre
combat:
  extends: corsican-ogre
  musketry: {die_range: 2}
calibration: {pace: 0.8}
