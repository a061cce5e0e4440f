"""Routes that swing round the enemy."""

from collections.abc import Callable
from itertools import pairwise
from math import dist, inf

from battlesim.core.ground import Way
from battlesim.core.measures import Point
from battlesim.terrain.dangers import Dangers
from battlesim.terrain.finder import BEND, Finder
from battlesim.terrain.mesh import DREAD, search
from battlesim.terrain.pace import joined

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
        leg = finder.pace.line(a, b)[1]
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

    def cost(a: Point, b: Point) -> float:
        exposed = sum(leaves - enters for enters, leaves, _ in dangers.met(a, b)) * dist(a, b)
        return pace.cost(a, b) + BEND + DREAD * exposed

    def door(end: Point, other: Point) -> int | None:
        """The node by which the mesh is joined at one end."""
        doors = [
            (toll + dist(at, other) / 2, node)
            for node, at in finder.reached_from(end)
            if (toll := cost(end, at)) < inf
        ]
        return min(doors)[1] if doors else None

    node, last = door(start, goal), door(goal, start)
    if node is None or last is None:
        return None
    graph = finder.network.dearer(DREAD * dangers.exposures(finder.network.lines))
    _, parents = search(graph, last, 2 * way.efforts[-1] + 2 * LEAD)
    if parents[node] < 0:
        _, parents = search(graph, last)
    nodes = [node]
    while parents[nodes[-1]] >= 0:
        nodes.append(parents[nodes[-1]])

    path = [(start, 0.0)]
    for at in (*map(mesh.point, nodes), goal):
        spent = path[-1][1] + cost(path[-1][0], at)
        while len(path) > 1 and (straighter := path[-2][1] + cost(path[-2][0], at)) <= spent:
            spent = straighter
            path.pop()
        path.append((at, spent))
    if path[-1][1] == inf:
        return None
    return joined(leg for (a, _), (b, _) in pairwise(path) if (leg := pace.line(a, b)[1]))
