"""Kernels that join a point to the mesh, and pull a path through the mesh straight."""

from math import inf, sqrt

from battlesim.terrain.arrays import EntryNodes, Floats, Ints, PathBuffer
from battlesim.terrain.features.climbing import Slopes, ups_and_downs
from battlesim.terrain.features.tracing import Table, level_cost
from battlesim.terrain.kernels import Kernel, inner
from battlesim.terrain.routing.searching import Graph, around, best_region

BEND = 5.0
"""What a bend costs, so that a way stays straight unless it gains by turning."""
SLIDE = 2
"""A bend is tried at this many of the path's points on either side of it."""


@inner
def _cost(
    table: Table, rates: Floats, slopes: Slopes, x0: float, y0: float, x1: float, y1: float
) -> float:
    cost = level_cost(table, rates, x0, y0, x1, y1)
    if cost == inf:
        return inf
    total, steep, _ = ups_and_downs(slopes, x0, y0, x1, y1)
    return cost + (slopes.climb / 2 * total + slopes.scramble * steep)


@Kernel
def write_entries(
    table: Table,
    rates: Floats,
    slopes: Slopes,
    graph: Graph,
    regions: Ints,
    x: float,
    y: float,
    breadth: int,
    entries: EntryNodes,
) -> tuple[int, int]:
    """Write a point's entry nodes, each with the cost of the line to it. Returns their count and
    their region."""
    points, count = graph.points, around(graph, x, y, breadth, entries.nodes)
    for i in range(count):
        node = entries.nodes[i]
        entries.costs[i] = _cost(table, rates, slopes, x, y, points[node, 0], points[node, 1])
    return count, best_region(regions, entries, count)


@inner
def _apart(points: Floats, i: int, j: int) -> float:
    dx, dy = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
    return sqrt(dx * dx + dy * dy)


@inner
def _between(table: Table, rates: Floats, slopes: Slopes, points: Floats, i: int, j: int) -> float:
    return _cost(table, rates, slopes, points[i, 0], points[i, 1], points[j, 0], points[j, 1])


@inner
def _in_line(points: Floats, i: int, j: int, k: int) -> bool:
    """Whether a point lies between two others, to within the rounding of a road's nodes."""
    ux, uy = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
    vx, vy = points[k, 0] - points[j, 0], points[k, 1] - points[j, 1]
    ahead: bool = ux * vx + uy * vy >= 0.0
    return ahead and abs(ux * vy - uy * vx) <= 0.002 * _apart(points, i, k)


@inner
def _on_road(path: PathBuffer, bend: int, paved: float) -> bool:
    """Whether the legs on both sides of a bend keep to a road, so that cutting it gains nothing."""
    points, bends, legs = path
    before: bool = legs[bend] < paved * _apart(points, bends[bend - 1], bends[bend])
    return before and legs[bend + 1] < paved * _apart(points, bends[bend], bends[bend + 1])


@inner
def _drop_bends(
    table: Table, rates: Floats, slopes: Slopes, paved: float, path: PathBuffer, count: int
) -> int:
    """List the points at which a path gains by bending. Returns the last one's index."""
    points, bends, legs = path
    last = bends[0] = 0
    for i in range(1, count):
        last += 1
        bends[last], legs[last] = i, legs[i]
        while last > 1:
            both = legs[last - 1] + legs[last]
            if _in_line(points, bends[last - 2], bends[last - 1], i):
                last -= 1
                bends[last], legs[last] = i, both
                break
            if _on_road(path, last - 1, paved):
                break
            direct = _between(table, rates, slopes, points, bends[last - 2], i)
            if direct > both + BEND:
                break
            last -= 1
            bends[last], legs[last] = i, direct
    return last


@inner
def _slide_bend(
    table: Table,
    rates: Floats,
    slopes: Slopes,
    least: float,
    paved: float,
    path: PathBuffer,
    bend: int,
) -> None:
    """Move a bend to a nearby point of the path, for as long as that lowers the cost."""
    points, bends, legs = path
    before, after, tried = bends[bend - 1], bends[bend + 1], -1
    while tried != bends[bend] and not _on_road(path, bend, paved):
        tried = bends[bend]
        for i in range(max(tried - SLIDE, before + 1), min(tried + SLIDE + 1, after)):
            both, rest = legs[bend] + legs[bend + 1] - 1e-6, least * _apart(points, i, after)
            if i != tried and least * _apart(points, before, i) + rest < both:
                first = _between(table, rates, slopes, points, before, i)
                if first + rest < both:
                    second = _between(table, rates, slopes, points, i, after)
                    if first + second < both:
                        bends[bend], legs[bend], legs[bend + 1] = i, first, second


@Kernel
def pull(
    table: Table,
    rates: Floats,
    slopes: Slopes,
    least: float,
    paved: float,
    path: PathBuffer,
    count: int,
) -> tuple[float, int]:
    """Pull a path straight, in place, and give its cost and how many points are left.

    No metre costs less than `least`, and a leg that costs less than `paved` for each is on a road.
    """
    points, bends, legs = path
    last = _drop_bends(table, rates, slopes, paved, path, count)
    for bend in range(1, last):
        _slide_bend(table, rates, slopes, least, paved, path, bend)
    cost = -BEND
    for bend in range(1, last + 1):
        points[bend, 0], points[bend, 1] = points[bends[bend], 0], points[bends[bend], 1]
        cost += legs[bend] + BEND
    return cost, last + 1
