"""Who sees and hears what, and what each commander believes."""
