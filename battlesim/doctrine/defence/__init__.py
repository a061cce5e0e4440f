"""Keeping what a commander has."""
