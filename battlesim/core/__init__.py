"""The vocabulary and the protocols that every layer shares."""
