"""Command systems: who acts, when, and how much."""
