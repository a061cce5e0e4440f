"""Why two arms differ, and how the odds moved through one battle."""
