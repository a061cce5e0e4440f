# Tabletop systems, slowed and scaled to fit history. `make calibrate` fits the six numbers.
format: 1
title: Calibrated against history
author: Ours

command: corsican-ogre
movement: corsican-ogre
combat: chit-pull

calibration:
  pace: 0.22
  casualties: 0.8
  pursuit: 0.1
  nerve: 0.72
  form: 0.8
  form_in_combat: 0.25
