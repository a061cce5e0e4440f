"""The quickest ways over the ground, for each kind of troops."""
