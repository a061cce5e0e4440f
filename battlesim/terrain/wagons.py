"""The ways of wagons, which leave the roads only to join them and at their end."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist, inf

import numpy as np

from battlesim.core.ground import Way
from battlesim.core.measures import Point
from battlesim.terrain.dangers import Dangers, hold_source
from battlesim.terrain.finder import Finder, in_line
from battlesim.terrain.mesh import DREAD, Floats, Network, search
from battlesim.terrain.pace import joined

GRAIN = 50.0
"""Points in one square of this size join the roads at the same nodes."""
FIRM = 1.1
"""Wagons go straight to the road and from it if that takes no more effort for each metre."""


class Wagons:
    """`route` finds the way to the road and from it."""

    def __init__(self, finder: Finder, route: Callable[[Point, Point], Way | None]) -> None:
        self._mesh = mesh = finder.mesh
        self._line, self._route = finder.line, route
        self._roads = Network(mesh, np.where(mesh.paved, mesh.costs(finder.pace), inf))
        self._nodes = np.argsort(mesh.networks, kind="stable")
        self._xs, self._ys = mesh.points[self._nodes].T.copy()
        self._firsts = np.flatnonzero(np.diff(mesh.networks[self._nodes], prepend=-1))
        self._road_ends = lru_cache(maxsize=1 << 14)(self._find_road_ends)
        self._ranges = lru_cache(maxsize=16)(self._find_ranges)
        self._tree = lru_cache(maxsize=16)(lambda join: search(self._roads.graph, join)[1])
        self._road = lru_cache(maxsize=1 << 12)(self._find_road)
        self._link = lru_cache(maxsize=1 << 12)(self._find_link)

    def way(self, start: Point, goal: Point, blocked: Sequence[Point]) -> Way | None:
        """See `Going.connected`."""
        if hold_source(blocked, start, goal):
            return None
        dangers = Dangers(blocked, goal)
        ends = self._road_ends(_snapped(start), _snapped(goal))
        way = self._by(start, goal, self._road(*ends) if ends else [])
        if way is None or not dangers.threaten(way):
            return way
        if ends is None:
            return None
        graph = self._roads.dearer(DREAD * dangers.exposures(self._roads.lines))
        way = self._by(start, goal, self._traced(search(graph, ends[0])[1], *ends))
        return None if way is None or dangers.threaten(way) else way

    def _find_road_ends(self, start: Point, goal: Point) -> tuple[int, int] | None:
        """Where to join and leave the network that comes nearest to both ends, if one helps."""
        if not len(self._nodes):
            return None
        (from_start, to_join), (from_goal, to_leave) = self._ranges(start), self._ranges(goal)
        off_road = to_join + to_leave
        network = off_road.argmin()
        if off_road[network] >= dist(start, goal):
            return None
        first, last = (*self._firsts[network : network + 2].tolist(), None)[:2]
        nodes = self._nodes[first:last]
        return int(nodes[from_start[first:last].argmin()]), int(
            nodes[from_goal[first:last].argmin()]
        )

    def _find_ranges(self, at: Point) -> tuple[Floats, Floats]:
        """The squared range from a point to each node of a road, and the range to each network."""
        squares = (self._xs - at[0]) ** 2 + (self._ys - at[1]) ** 2
        return squares, np.sqrt(np.minimum.reduceat(squares, self._firsts))

    def _find_road(self, join: int, leave: int) -> Sequence[Way] | None:
        return self._traced(self._tree(join), join, leave)

    def _traced(self, parents: Sequence[int], join: int, leave: int) -> Sequence[Way] | None:
        """The road between two nodes, if it is not cut, by a tree that is rooted at the first.

        The first and last legs are left out, because those nodes may lie behind the way's ends.
        """
        nodes = [leave]
        while nodes[-1] != join:
            if parents[nodes[-1]] < 0:
                return None
            nodes.append(parents[nodes[-1]])
        bends: list[Point] = []
        for at in map(self._mesh.point, nodes[-2:0:-1]):
            if len(bends) > 1 and in_line(bends[-2], bends[-1], at):
                bends.pop()
            bends.append(at)
        lines = [self._line(a, b)[1] for a, b in pairwise(bends)]
        legs = [line for line in lines if line]
        if len(legs) < len(lines):
            return None
        return [joined(legs)] if legs else []

    def _by(self, start: Point, goal: Point, road: Sequence[Way] | None) -> Way | None:
        if not road:
            return None if road is None else self._route(start, goal)
        first, last = self._link(start, road[0].points[0]), self._link(road[-1].points[-1], goal)
        return joined([first, *road, last]) if first and last else None

    def _find_link(self, start: Point, goal: Point) -> Way | None:
        way = self._line(start, goal)[1]
        firm = way and way.efforts[-1] <= FIRM * dist(start, goal)
        return way if firm else self._route(start, goal)


def _snapped(at: Point) -> Point:
    return round(at[0] / GRAIN) * GRAIN, round(at[1] / GRAIN) * GRAIN
