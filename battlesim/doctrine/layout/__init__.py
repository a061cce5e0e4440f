"""Turning one order to a command into an order for each of its parts, under any doctrine."""
