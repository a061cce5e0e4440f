"""Where commanders put themselves, under systems that give them no part of their own. Ours."""

from math import hypot

from battlesim.core.protocols.field import Field
from battlesim.core.units import Headquarters, Unit


def join_the_fight(field: Field, within: float) -> list[tuple[Headquarters, Unit | None]]:
    """Each commander joins the nearest of his own units that is in action close by, or none."""
    changes = []
    lately = field.turn - 1
    for headquarters in field.headquarters():
        chosen, nearest = None, within
        if not headquarters.fallen:
            for unit in headquarters.units:
                if unit.under_fire_in >= lately or unit.melee_in >= lately:
                    metres = hypot(unit.x - headquarters.x, unit.y - headquarters.y)
                    if metres < nearest:
                        chosen, nearest = unit, metres
        if chosen is not headquarters.leading:
            changes.append((headquarters, chosen))
    return changes
