"""Who holds what, who has given way, and who has won."""
