"""The true state of a battle: the troops, the sky and the traffic on the roads."""
