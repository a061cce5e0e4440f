"""Changing part of a user's file, and leaving every other byte as it was."""
