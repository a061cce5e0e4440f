"""Strengths after `turnout`, in whole men and guns."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from math import floor

from battlesim.core.setup import Force
from battlesim.core.words import ARTILLERY


def turned_out(forces: Mapping[str, Force], turnouts: Mapping[str, float]) -> dict[str, Force]:
    """The forces, with each unit scaled by its turnout. None vanishes, and no battery is gunless.

    The fraction of a gun is carried on to the side's next unit with that turnout: rounded one by
    one, 95% of ten batteries of six would still be sixty guns.
    """
    scaled = dict(forces)
    owed: dict[tuple[str, float], float] = defaultdict(lambda: 0.5)
    for name, force in sorted(forces.items()):
        turnout = round(turnouts[name], 12)
        if force.arm == "hq" or turnout == 1:
            continue
        men, guns = max(1, round(force.men * turnout)), 0
        if force.guns:
            exact = round(force.guns * turnout + owed[force.side, turnout], 9)
            guns = min(men, max(floor(exact), 1 if force.arm in ARTILLERY else 0))
            owed[force.side, turnout] = exact - guns
        scaled[name] = replace(force, men=men, guns=guns, horse=round(force.horse * turnout))
    return scaled
