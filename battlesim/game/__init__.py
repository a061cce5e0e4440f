"""Taking command: a battle in which players decide for some of the commanders."""
