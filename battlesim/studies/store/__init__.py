"""A study's folder: its manifest, its runs, and resuming it."""
