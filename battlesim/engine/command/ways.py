"""The ways that riders take. All the figures are ours."""

from math import dist, inf

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Going, Way
from battlesim.engine import constants
from battlesim.engine.world.battlefield import Battlefield

_TOLERABLE = 1.2  # Ground that lengthens an errand by no more than this is ridden over.
_ASIDE = 0.1  # Of the distance: a rider goes no farther out of his way to keep to a known one.


def ridden_straight(going: Going, start: Point, goal: Point) -> Way | None:
    """The straight line, unless the ground on it is bad."""
    way = going.evenly(start, goal)
    return way if way is not None and way.efforts[-1] <= dist(start, goal) * _TOLERABLE else None


class Ways:
    """Those of one battle."""

    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self._going = field.riding
        self._known: dict[tuple[str, str], Way] = {}
        """The last that had to be found, by sender and recipient."""

    def between(self, sender: str, recipient: str, start: Point, goal: Point) -> Way | None:
        """The quickest, or one that is nearly as quick and needs no finding."""
        going = self._field.riding
        if going is not self._going:  # A bridge has fallen, or been built.
            self._going, self._known = going, {}
        way = self._errand(start, goal) or self._as_before(sender, recipient, start, goal)
        if way is None and (way := going.route(start, goal)):
            self._known[sender, recipient] = way
        if way is None and not going.passable(*goal):
            way = going.walk(start, goal, inf)  # His man stands where no horse goes.
        return way

    def _errand(self, start: Point, goal: Point) -> Way | None:
        """A short one is ridden straight, unless a road leads there or the ground is bad."""
        ground, metres = self._field.ground, dist(start, goal)
        if metres > constants.ERRAND_METRES or (ground.on_road(*start) and ground.on_road(*goal)):
            return None
        return ridden_straight(self._going, start, goal)

    def _as_before(self, sender: str, recipient: str, start: Point, goal: Point) -> Way | None:
        """Along the last way between the same two, if both are still near it."""
        known = self._known.get((sender, recipient))
        if known is None:
            return None
        (to_it, joins, on), (from_it, leaves, off) = known.nearest(start), known.nearest(goal)
        if joins >= leaves or to_it + from_it > _ASIDE * dist(start, goal):
            return None
        first, last = self._going.evenly(start, on), self._going.evenly(off, goal)
        if first is None or last is None:
            return None
        return first.followed_by(known.until(leaves).beyond(joins)).followed_by(last)
