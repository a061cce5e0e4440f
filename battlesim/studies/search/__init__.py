"""Searching for the best order: the candidates, how runs are spent on them, and the check."""
