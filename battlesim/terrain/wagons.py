"""The ways of wagons, which leave the roads only to join them and at their end."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist, inf

import numpy as np

from battlesim.core.ground import Way
from battlesim.core.measures import Point
from battlesim.terrain.dangers import Dangers, cheapest_path
from battlesim.terrain.finder import Finder
from battlesim.terrain.pace import joined


class Wagons:
    """`route` finds the way to the road and from it."""

    def __init__(self, finder: Finder, route: Callable[[Point, Point], Way | None]) -> None:
        self._mesh, self._pace, self._route = finder.mesh, finder.pace, route
        self._costs = np.where(self._mesh.paved, self._mesh.costs(self._pace), inf)
        self._open_road = lru_cache(maxsize=1 << 10)(self._road)

    def way(self, start: Point, goal: Point, blocked: Sequence[Point]) -> Way | None:
        """See `Going.connected`."""
        dangers = Dangers(start, goal, blocked)
        ends = self._road_ends(start, goal)
        if ends is None:
            way = self._route(start, goal)
        else:
            way = self._by(start, goal, self._open_road(*ends))
            if way and dangers.threaten(way):
                way = self._by(start, goal, self._road(*ends, dangers))
        return None if way is None or dangers.threaten(way) else way

    def _road_ends(self, start: Point, goal: Point) -> tuple[int, int] | None:
        """Where to join and leave the network that comes nearest to both ends, if one helps."""
        networks = self._mesh.networks
        if not len(networks):
            return None
        ranges = [np.hypot(*(self._mesh.points[: len(networks)] - end).T) for end in (start, goal)]
        off_road = np.full((2, networks.max() + 1), inf)
        for nearest, metres in zip(off_road, ranges, strict=True):
            np.minimum.at(nearest, networks, metres)
        network = off_road.sum(axis=0).argmin()
        if off_road[:, network].sum() >= dist(start, goal):
            return None
        join, leave = (int(np.where(networks == network, m, inf).argmin()) for m in ranges)
        return join, leave

    def _road(self, join: int, leave: int, dangers: Dangers | None = None) -> Sequence[Way] | None:
        """The legs of the road between two nodes, if it is not cut.

        The first and last are left out, because those nodes may lie behind the way's ends.
        """
        costs = self._costs + dangers.on_edges(self._mesh) if dangers else self._costs
        nodes = cheapest_path(self._mesh, costs, join, leave)
        lines = [self._pace.line(a, b)[1] for a, b in pairwise(map(self._mesh.point, nodes[1:-1]))]
        legs = [line for line in lines if line]
        if not nodes or len(legs) < len(lines):
            return None
        return [joined(legs)] if legs else []

    def _by(self, start: Point, goal: Point, road: Sequence[Way] | None) -> Way | None:
        if not road:
            return None if road is None else self._route(start, goal)
        first, last = self._route(start, road[0].points[0]), self._route(road[-1].points[-1], goal)
        return joined([first, *road, last]) if first and last else None
