"""A finished scenario's armies on their ground, before the first turn."""
