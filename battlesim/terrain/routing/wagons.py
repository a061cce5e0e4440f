"""The ways of wagons, which leave the roads only to join them and at their end."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import dist, inf

import numpy as np

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import AVOID_METRES, Way
from battlesim.terrain.arrays import Floats, PathBuffer, as_array
from battlesim.terrain.routing.dangers import holds_source
from battlesim.terrain.routing.finder import Finder
from battlesim.terrain.routing.network import NO_THREAT, Network
from battlesim.terrain.routing.pace import joined
from battlesim.terrain.routing.pulling import pull
from battlesim.terrain.routing.searching import Threat, threatens
from battlesim.terrain.routing.supply_lines import (
    CUT,
    OPEN,
    Flood,
    RoadNodes,
    road_ends,
    trace_lines,
)

FIRM = 1.1
"""Wagons go straight to the road and from it if that takes no more effort for each metre."""


class Wagons:
    """`route` finds the way to the road and from it."""

    def __init__(self, finder: Finder, route: Callable[[Point, Point], Way | None]) -> None:
        self._mesh = mesh = finder.mesh.of_roads()
        self._pace, self._route = finder.pace, route
        self._costs = finder.costs[finder.mesh.paved]
        self._roads = Network(mesh, self._costs, finder.pace.least)
        nodes = np.lexsort((mesh.points[: len(mesh.networks), 0], mesh.networks))
        firsts = np.append(0, np.bincount(mesh.networks).cumsum()).astype(np.int32)
        self._nodes = RoadNodes(mesh.points[nodes], firsts, nodes)
        self._open_road = lru_cache(maxsize=1 << 9)(self._road)
        self._quickest = lru_cache(maxsize=1 << 10)(self._find_quickest)

    def way(self, start: Point, goal: Point, blocked: Sequence[Point]) -> Way | None:
        """See `Going.connected`."""
        if holds_source(blocked, start, goal):
            return None
        way, points, ends = self._quickest(start, goal)
        if way is None or not blocked:
            return way
        threat = Threat(_west_to_east(tuple(blocked)), points[-1:], AVOID_METRES, True)
        if not threatens.run(threat, points):
            return way
        if ends is None:
            way = self._pace.line(start, goal)
        else:
            way = self._by(start, goal, self._road(*ends, threat), firm=inf)
        return None if way is None or threatens.run(threat, as_array(way.points)) else way

    def connections(
        self, starts: Sequence[Point], goals: Sequence[Point], blocked: Sequence[Point]
    ) -> list[bool | None]:
        """See `Going.connections`."""
        pace, graph, enemies = self._pace, self._mesh.graph, _west_to_east(tuple(blocked))
        threats = [Threat(enemies, np.zeros((ends, 2)), AVOID_METRES, True) for ends in (0, 1)]
        nodes = len(graph.points)
        flood = Flood(np.zeros(nodes, np.int32), np.empty(nodes, np.int32), np.empty(nodes))
        points, states = as_array(goals), np.zeros(len(goals), np.int32)
        for x, y in starts:
            trace_lines.run(
                pace.table, pace.rates, graph, self._costs, self._nodes,
                threats[0], threats[1], flood, x, y, points, states,
            )  # fmt: skip
        return [state == OPEN or (False if state == CUT else None) for state in states.tolist()]

    def _find_quickest(
        self, start: Point, goal: Point
    ) -> tuple[Way | None, Floats, tuple[int, int] | None]:
        """The way with no enemy about, its points, and where it joins and leaves the roads."""
        spots, firsts, numbers = self._nodes
        join, leave = road_ends.run(spots, firsts, *start, *goal)
        ends = (numbers.item(join), numbers.item(leave)) if join >= 0 else None
        way = self._by(start, goal, self._open_road(*ends) if ends else [], FIRM)
        return way, as_array(way.points if way else []), ends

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

    def _by(self, start: Point, goal: Point, road: Sequence[Way] | None, firm: float) -> Way | None:
        if not road:
            return None if road is None else self._route(start, goal)
        first = self._link(start, road[0].points[0], firm)
        last = self._link(road[-1].points[-1], goal, firm)
        return joined([first, *road, last]) if first and last else None

    def _link(self, start: Point, goal: Point, firm: float) -> Way | None:
        way = self._pace.line(start, goal)
        is_firm = way and way.efforts[-1] <= firm * dist(start, goal)
        return way if is_firm else self._route(start, goal)


@lru_cache(maxsize=8)  # A side asks for many ways past the same enemies.
def _west_to_east(enemies: tuple[Point, ...]) -> Floats:
    return as_array(sorted(enemies))
