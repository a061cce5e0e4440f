"""A study's folder: its files, its manifest and its runs."""
