"""Movement systems: where an activated unit ends up."""
