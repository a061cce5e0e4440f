"""Contact: the bound that every combat system's must keep, and the geometry of being in it."""

from collections.abc import Sequence
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.protocols.field import WIDEST_CONTACT
from battlesim.core.units import Unit, gap


def check_contact(key: str, metres: float) -> None:
    """Refuse a contact distance, given in a table's own units under `key`, that is too wide."""
    if metres > WIDEST_CONTACT:
        raise ValueError(f"{key} must come to {WIDEST_CONTACT:.0f} m or less")


def is_within(unit: Unit, other: Unit, metres: float) -> bool:
    """Whether the `gap` between two units is at most `metres`; quicker than finding it."""
    apart = dist(unit.at, other.at)
    if apart > metres + unit.berth + other.berth:
        return False
    return apart <= metres or gap(unit, other) <= metres


def middle_of(foes: Sequence[Unit], unit: Unit) -> Point:
    """The middle of the points at which its foes are nearest to a unit."""
    xs, ys = zip(*(foe.nearest_to(unit.x, unit.y) for foe in foes), strict=True)
    return fsum(xs) / len(foes), fsum(ys) / len(foes)
