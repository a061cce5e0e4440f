"""Going for guns and horse on a map with ground that is too steep for them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way
from battlesim.terrain.routing.going import MapGoing

HAULED = 0.5
"""Ours: the share of their speed that guns on drag ropes and led horses keep on steep ground."""
_JUST_PAST = 1.0
"""A way's points stand just short of each change of ground; this much effort on, it has changed."""


class SteepGoing:
    """`Going` that never enters steep ground from open country, and never strands anybody.

    Troops who stand on steep ground, or whom it shuts in, cross it until they are free of it.
    `barred` is their going with steep ground impassable, and `hauled` with it only slow.
    """

    def __init__(self, barred: MapGoing, hauled: MapGoing) -> None:
        self._barred, self._hauled = barred, hauled
        self.passable, self.straight = barred.passable, barred.straight
        self.is_open, self.connected = barred.is_open, barred.connected
        self.connections, self.evenly = barred.connections, barred.evenly

    def walk(self, start: Point, goal: Point, effort: float) -> Way:
        if self._is_free(start, goal):
            return self._barred.walk(start, goal, effort)
        way = self._hauled.walk(start, goal, effort)
        if (out := self._until_free(way, goal)) is None:
            return way
        return out.followed_by(self._barred.walk(out.points[-1], goal, effort - out.efforts[-1]))

    def route(
        self, start: Point, goal: Point, avoid: Sequence[Point] = (), keep_to_roads: bool = False
    ) -> Way | None:
        if self._is_free(start, goal):
            return self._barred.route(start, goal, avoid, keep_to_roads)
        way = self._hauled.route(start, goal, avoid, keep_to_roads)
        if way is None or (out := self._until_free(way, goal)) is None:
            return way
        rest = self._barred.route(out.points[-1], goal, avoid, keep_to_roads)
        return rest and out.followed_by(rest)

    def _until_free(self, way: Way, goal: Point) -> Way | None:
        """The part of a way before the troops are free of steep ground; None if they never are."""
        parts = (way.until(effort + _JUST_PAST) for effort in way.efforts)
        return next((p for p in parts if p is not way and self._is_free(p.points[-1], goal)), None)

    def _is_free(self, at: Point, goal: Point) -> bool:
        """Whether troops stand in open country, or can reach a goal without any steep ground."""
        if not self.passable(*at):
            return False
        finder = self._barred.finder("walk")
        regions = (finder.region(at, thorough) for thorough in (False, True))
        if any(region is not None and self._open_country[region] for region in regions):
            return True
        return self._barred.route(at, goal, keep_to_roads=True) is not None

    @cached_property
    def _open_country(self) -> NDArray[np.bool_]:
        """For each region, whether it is the widest of those that only steep ground parts."""
        finder = self._barred.finder("walk")
        regions, points = finder.network.regions, finder.mesh.points
        lows, highs = np.full((2, regions.max() + 1, 2), [[[np.inf]], [[-np.inf]]])
        np.minimum.at(lows, regions, points)
        np.maximum.at(highs, regions, points)
        widths = (highs - lows).sum(axis=1)
        groups = np.zeros(len(widths), np.intp)
        groups[regions] = self._hauled.finder("walk").network.regions
        widest = np.zeros(groups.max() + 1)
        np.maximum.at(widest, groups, widths)
        is_open: NDArray[np.bool_] = widths == widest[groups]
        return is_open
