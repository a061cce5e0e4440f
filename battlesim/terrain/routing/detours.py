"""Routes that swing round the enemy."""

from collections.abc import Callable
from itertools import pairwise
from math import dist, fsum

import numpy as np

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import AVOID_METRES, Way
from battlesim.terrain.routing.dangers import Dangers
from battlesim.terrain.routing.finder import Finder
from battlesim.terrain.routing.pace import joined
from battlesim.terrain.routing.pulling import BEND
from battlesim.terrain.routing.searching import DANGER_COST, Threat

LEAD = 1500.0
"""A way is left this much effort before the first danger, and rejoined as far past the last."""
HEAVY = 1.5
"""A leg that takes this many times its length in effort is sought instead of ridden straight."""


def way_round(
    way: Way, dangers: Dangers, finder: Finder, route: Callable[[Point, Point], Way | None]
) -> Way:
    """The quickest `way`, bent round the dangers. The mesh is searched only if that is barred."""
    efforts = list(dangers.along(way))
    if not efforts:
        return way
    before, after = way.until(min(efforts) - LEAD), way.beyond(max(efforts) + LEAD)
    path = dangers.skirted(before.points[-1], after.points[0])
    if path is None:
        return way
    legs = []
    for a, b in pairwise(path):
        leg = finder.pace.line(a, b)
        if leg is None or leg.efforts[-1] > HEAVY * dist(a, b):
            sought = route(a, b) if finder.pace.passable(*a) else None
            if sought and not dangers.threaten(sought):
                leg = sought
        if leg is None:
            return _by_mesh(way, dangers, finder) or way
        legs.append(leg)
    return joined([before, *legs, after])


def _by_mesh(way: Way, dangers: Dangers, finder: Finder) -> Way | None:
    """The quickest of the mesh's ways that pass through least danger, pulled straight."""
    mesh, pace, start, goal = finder.mesh, finder.pace, way.points[0], way.points[-1]

    def danger_cost(a: Point, b: Point) -> float:
        return (
            DANGER_COST
            * fsum(leaves - enters for enters, leaves, _ in dangers.met(a, b))
            * dist(a, b)
        )

    def cost(a: Point, b: Point) -> float:
        return pace.cost(a, b)[0] + BEND + danger_cost(a, b)

    starts, goals = finder.entry_nodes(start, goal)
    work = mesh.workspace
    for end, entries, count in ((start, work.starts, starts), (goal, work.goals, goals)):
        for i, (x, y) in enumerate(mesh.points[entries.nodes[:count]].tolist()):
            entries.costs[i] += danger_cost(end, (x, y))
    threat = Threat(
        np.array(dangers.enemies, float), np.array([start, goal], float), AVOID_METRES, False
    )
    count = starts and finder.network.path(start, starts, goal, goals, threat)
    if not count:
        return None

    path = [(start, 0.0)]
    for at in map(tuple, work.path.points[1:count].tolist()):
        spent = path[-1][1] + cost(path[-1][0], at)
        while len(path) > 1 and (straighter := path[-2][1] + cost(path[-2][0], at)) <= spent:
            spent = straighter
            path.pop()
        path.append((at, spent))
    return pace.along(np.array([at for at, _ in path], float), len(path))
