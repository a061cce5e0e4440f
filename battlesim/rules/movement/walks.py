"""A unit's way across country: found once, and kept for as long as it stays on it."""

from collections.abc import Callable
from math import dist, inf

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Going, Way
from battlesim.core.units import Unit

_MOVES_AHEAD = 2  # Ours: the way to a goal that is nearer than this is found afresh.
_SHIFT = 0.1  # Ours: a way still serves if its goal has shifted by this share of the distance.
_ON_IT = 1e-6  # Metres: no more than rounding.

_Walk = tuple[Going, Point, Way, Way]
"""Over what ground and to what goal it was found, the whole of it, and the part last given."""


class Walks:
    """The walks of one battle. A unit that is turned off its way finds another."""

    def __init__(self, going: Callable[[Unit], Going]) -> None:
        self._going = going
        self._walks: dict[Unit, _Walk] = {}

    def ahead(self, unit: Unit, start: Point, goal: Point, effort: float) -> Way:
        """The first `effort` of a unit's way from `start` to `goal`."""
        going, kept = self._going(unit), self._walks.pop(unit, None)
        if dist(start, goal) < _MOVES_AHEAD * effort:
            return going.walk(start, goal, effort)
        if kept is not None and kept[0] is going and (whole := _rest(kept, start, goal)):
            goal = kept[1]
        else:
            whole = going.walk(start, goal, inf)
        way = whole.until(effort)
        # A plain straight line is as quickly found as kept.
        if way is not whole and len(whole.points) > 2:
            self._walks[unit] = going, goal, whole, way
        return way


def _rest(walk: _Walk, start: Point, goal: Point) -> Way | None:
    """What is left of a walk; None if it does not lead from `start` to `goal`."""
    _, aim, whole, given = walk
    if dist(aim, goal) > _SHIFT * dist(start, goal):
        return None
    done = given.efforts[-1]
    if given.points[-1] != start:
        off, done, _ = given.nearest(start)
        if off > _ON_IT:
            return None
    return whole.beyond(done)
