"""Many battles, compared seed by seed."""
