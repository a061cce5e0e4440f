"""Choosing, preparing and launching attacks."""
