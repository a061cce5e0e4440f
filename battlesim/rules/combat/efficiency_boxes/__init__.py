"""The combat of Wally Simon's reaction-point rules.

Stands, times volleys, times a diced efficiency, are points on the target's data sheet. Points cross
off efficiency boxes; a lost box brings a casualty marker and a test, and the sixth is the end.
"""

from battlesim.rules.combat.efficiency_boxes.system import EfficiencyBoxes

__all__ = ["EfficiencyBoxes"]
