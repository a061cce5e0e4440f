"""Files of heights: `rasters` opens one, and `elevation` resamples it."""
