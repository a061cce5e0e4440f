# Tabletop systems, slowed and scaled to fit history. `make calibrate` fits the five numbers.
format: 1
title: Calibrated against history
author: Ours

command: corsican-ogre
movement: corsican-ogre
combat: chit-pull

calibration:
  pace: 0.3
  casualties: 0.6
  pursuit: 0.2
  nerve: 0.7
  form: 0.35
