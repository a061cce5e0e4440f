"""The combat of "New Direction for Napoleonic Rules".

Brigades do not shoot: they assault a square, and all who are in it roll dice of their quality's
type for hits. Only guns strike from afar.
"""

from battlesim.rules.combat.engagements.system import Engagements

__all__ = ["Engagements"]
