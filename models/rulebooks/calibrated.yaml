# Tabletop systems, slowed and scaled to fit history. `make calibrate` fits the six numbers.
format: 1
title: Calibrated against history
author: Ours

command: corsican-ogre
movement:
  extends: corsican-ogre
  brigade_column_men: null      # ours: a column moves at one rate, whatever its size
combat: chit-pull

# Fitted to CDB90, whose notice is in models/history/cdb90. docs/reference/rulebooks/calibrated.md says more.
calibration:
  pace: 0.228                   # of a tabletop turn's fighting, in ten minutes
  casualties: 0.833             # of the men lost; the rest are strays
  pursuit: 0.117                # of a broken army's men who cannot get away, who are taken
  nerve: 0.65                   # multiplies the odds of every break point
  form: 0.778                   # standard deviation of the log of an army's form of the day
  form_in_combat: 0.362         # the power to which form counts in losses
