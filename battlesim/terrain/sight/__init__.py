"""What hides troops, and the lines of sight over it."""
