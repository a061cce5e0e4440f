"""The phases of a turn, and the umpire who applies their outcomes."""
