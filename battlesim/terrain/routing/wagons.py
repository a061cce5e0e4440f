"""The ways of wagons, which leave the roads only to join them and at their end."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, repeat
from math import dist, inf, sqrt

import numpy as np

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import AVOID_METRES, Way
from battlesim.terrain.arrays import Floats, Ints, PathBuffer
from battlesim.terrain.kernels import Kernel, inner
from battlesim.terrain.routing.dangers import holds_source
from battlesim.terrain.routing.finder import Finder
from battlesim.terrain.routing.network import NO_THREAT, Network
from battlesim.terrain.routing.pace import joined
from battlesim.terrain.routing.pulling import pull
from battlesim.terrain.routing.searching import Threat, threatens

FIRM = 1.1
"""Wagons go straight to the road and from it if that takes no more effort for each metre."""


class Wagons:
    """`route` finds the way to the road and from it."""

    def __init__(self, finder: Finder, route: Callable[[Point, Point], Way | None]) -> None:
        self._mesh = mesh = finder.mesh.of_roads()
        self._pace, self._route = finder.pace, route
        self._roads = Network(mesh, finder.costs[finder.mesh.paved], finder.pace.least)
        self._nodes = np.lexsort((mesh.points[: len(mesh.networks), 0], mesh.networks))
        self._spots = mesh.points[self._nodes]
        self._firsts = np.append(0, np.bincount(mesh.networks).cumsum()).astype(np.int32)
        self._quickest = lru_cache(maxsize=1 << 10)(self._find_quickest)

    def way(self, start: Point, goal: Point, blocked: Sequence[Point]) -> Way | None:
        """See `Going.connected`."""
        way, points, ends = self._quickest(start, goal)
        if way is None or not blocked:
            return way
        enemies, nearest = _seen_from(start, tuple(blocked))
        if holds_source(nearest, start, goal):
            return None
        threat = Threat(enemies, points[-1:], AVOID_METRES, True)
        if not threatens.run(threat, points):
            return way
        if ends is None:
            return None
        way = self._by(start, goal, self._road(*ends, threat))
        return None if way is None or threatens.run(threat, _array(way.points)) else way

    def _find_quickest(
        self, start: Point, goal: Point
    ) -> tuple[Way | None, Floats, tuple[int, int] | None]:
        """The way with no enemy about, its points, and where it joins and leaves the roads."""
        join, leave = _road_ends.run(self._spots, self._firsts, *start, *goal)
        ends = (self._nodes.item(join), self._nodes.item(leave)) if join >= 0 else None
        way = self._by(start, goal, self._road(*ends) if ends else [])
        return way, _array(way.points if way else []), ends

    def _road(self, join: int, leave: int, threat: Threat = NO_THREAT) -> Sequence[Way] | None:
        """The road between two nodes, if it is not cut.

        The first and last legs are left out, because those nodes may lie behind the way's ends.
        """
        if self._roads.regions[join] != self._roads.regions[leave]:
            return None
        work = self._mesh.workspace
        # Troops who are cut off are mostly in a small pocket: a search from there fails soon.
        work.starts.nodes[0], work.goals.nodes[0] = leave, join
        work.starts.costs[0] = work.goals.costs[0] = 0.0
        points, path = self._mesh.points, work.path
        count = self._roads.path(points[leave].tolist(), 1, points[join].tolist(), 1, threat)
        if count < 6:  # Each end stands in the path twice: as a point, and as its node.
            return [] if count else None
        pace, inside = self._pace, PathBuffer(path.points[2:], path.bends, path.legs[2:])
        _, count = pull.run(pace.table, pace.rates, pace.slopes, pace.least, inf, inside, count - 4)
        road = pace.along(inside.points[count - 1 :: -1].copy(), count)
        return road and [road]

    def _by(self, start: Point, goal: Point, road: Sequence[Way] | None) -> Way | None:
        if not road:
            return None if road is None else self._route(start, goal)
        first, last = self._link(start, road[0].points[0]), self._link(road[-1].points[-1], goal)
        return joined([first, *road, last]) if first and last else None

    def _link(self, start: Point, goal: Point) -> Way | None:
        way = self._pace.line(start, goal)
        firm = way and way.efforts[-1] <= FIRM * dist(start, goal)
        return way if firm else self._route(start, goal)


@lru_cache(maxsize=8)  # A side asks for many ways from each depot, past the same enemies.
def _seen_from(start: Point, enemies: tuple[Point, ...]) -> tuple[Floats, float]:
    """The enemies from west to east, and the metres to the nearest."""
    return _array(sorted(enemies)), min(map(dist, enemies, repeat(start)))


def _array(points: Sequence[Point]) -> Floats:
    return np.fromiter(chain.from_iterable(points), float, 2 * len(points)).reshape(-1, 2)


@inner
def _nearest_of(
    spots: Floats, first: int, past: int, x: float, y: float, most: float
) -> tuple[int, float]:
    """The nearest spot within `most` metres (or -1), and its distance. Spots run west to east."""
    low, high = first, past
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if spots[middle, 0] < x else (low, middle)
    least, nearest = most * most, -1
    for step in (1, -1):
        i = low if step > 0 else low - 1
        while first <= i < past:
            dx, dy = spots[i, 0] - x, spots[i, 1] - y
            if dx * dx >= least:
                break
            if dx * dx + dy * dy < least:
                least, nearest = dx * dx + dy * dy, i
            i += step
    return nearest, sqrt(least)


@Kernel
def _road_ends(
    spots: Floats, firsts: Ints, x0: float, y0: float, x1: float, y1: float
) -> tuple[int, int]:
    """The spots nearest to two points, in the group that leaves least of the way between them.

    Each group runs from west to east. They are -1 if no group shortens the way.
    """
    least, join, leave = sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)), -1, -1
    for group in range(len(firsts) - 1):
        first, past = firsts[group], firsts[group + 1]
        one, to_join = _nearest_of(spots, first, past, x0, y0, least)
        if one >= 0:
            other, to_leave = _nearest_of(spots, first, past, x1, y1, least - to_join)
            if other >= 0:
                least, join, leave = to_join + to_leave, one, other
    return join, leave
