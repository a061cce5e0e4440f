"""The open plain, where every way is straight."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from math import dist

import numpy as np

from battlesim.core.maps import Map
from battlesim.core.measures import Point
from battlesim.core.protocols.ground import (
    AVOID_METRES,
    Crossing,
    Going,
    Ground,
    Points,
    SightIndex,
    Surface,
    Terrain,
    Way,
    straight_way,
)
from battlesim.core.words import Branch, Cover
from battlesim.terrain.arrays import as_array
from battlesim.terrain.routing.dangers import Dangers, holds_source
from battlesim.terrain.routing.searching import Threat, threatens
from battlesim.terrain.sight.skyline import Skyline

_FLAT = Skyline(None)


class PlainGoing:
    """`Going` with nothing in the way."""

    def passable(self, x: float, y: float) -> bool:
        return True

    def straight(self, start: Point, goal: Point) -> Way:
        return Way((start, goal), (0.0, dist(start, goal)), True)

    evenly = straight

    def is_open(self, start: Point, goal: Point) -> bool:
        return True

    def walk(self, start: Point, goal: Point, effort: float) -> Way:
        return straight_way(start, goal, dist(start, goal), effort)

    def route(
        self, start: Point, goal: Point, avoid: Sequence[Point] = (), keep_to_roads: bool = False
    ) -> Way | None:
        dangers = Dangers(avoid, start, goal)
        points = (avoid and dangers.skirted(start, goal)) or (start, goal)
        return Way(points, list(accumulate(map(dist, points, points[1:]), initial=0.0)), True)

    def connected(self, start: Point, goal: Point, blocked: Sequence[Point]) -> Way | None:
        cut = holds_source(blocked, start, goal) or Dangers(blocked, goal).met(start, goal)
        return None if cut else self.straight(start, goal)

    def connections(
        self, starts: Sequence[Point], goals: Sequence[Point], blocked: Sequence[Point]
    ) -> list[bool | None]:
        line = np.zeros((2, 2))
        threat = Threat(as_array(sorted(blocked)), line[1:], AVOID_METRES, True)

        def is_open(start: Point, goal: Point) -> bool:
            line[0], line[1] = start, goal
            return not threatens.run(threat, line)

        return [any(is_open(start, goal) for start in starts) for goal in goals]


class Plain:
    """`Ground` with no features."""

    crossings: Sequence[Crossing] = ()

    def terrain(self, x: float, y: float) -> Terrain:
        return "open"

    def on_road(self, x: float, y: float) -> bool:
        return False

    def height(self, x: float, y: float) -> float:
        return 0.0

    def cover(self, at: Point, against: Point) -> Cover:
        return "none"

    def in_sight(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        return True

    def sight_index(self, points: Points) -> SightIndex:
        return _FLAT.sight_index(points)

    def going(self, speeds: Mapping[Surface, float], branch: Branch = "foot") -> Going:
        return PlainGoing()

    def bridge_site(self, near: Point) -> Point | None:
        return None

    def altered(
        self,
        closed: frozenset[str] = frozenset(),
        pontoons: frozenset[Crossing] = frozenset(),
        defiles: frozenset[str] = frozenset(),
    ) -> Ground:
        if closed or pontoons or defiles:
            return _empty_map().altered(closed, pontoons, defiles)
        return self


@cache
def _empty_map() -> Ground:
    """The plain compiled like any other map, so that it can be altered."""
    from battlesim.terrain.ground import MapTables

    return MapTables(Map()).unaltered()
