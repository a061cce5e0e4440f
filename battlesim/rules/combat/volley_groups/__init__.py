"""The combat of The Corsican Ogre, by Ion of the Archduke Piccolo blog.

A die for each volley group scores its pips if it is within the die range. A target's hits are
rolled again in groups of eight, and each different face is a figure lost.
"""

from battlesim.rules.combat.volley_groups.system import VolleyGroups

__all__ = ["VolleyGroups"]
