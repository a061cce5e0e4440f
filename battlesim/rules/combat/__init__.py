"""Combat systems: what fire and close combat do."""
