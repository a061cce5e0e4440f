"""Measurements of speed and memory. Each compares things measured in the same run."""
