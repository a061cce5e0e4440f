"""Kernels that find where wagons join the roads, and whom they can reach along them."""

from math import inf, sqrt
from typing import NamedTuple

from battlesim.terrain.arrays import Floats, Indices, Ints, Singles
from battlesim.terrain.features.tracing import Table, level_cost
from battlesim.terrain.kernels import Kernel, inner
from battlesim.terrain.routing.searching import Graph, Threat, danger_cost, exposure_of

CUT, UNSURE, OPEN = range(3)
"""What is known of a line of supply. Of several lines, the highest counts."""


class RoadNodes(NamedTuple):
    """The nodes of the roads, network by network, and in each from west to east."""

    spots: Floats
    firsts: Ints
    """Where each network begins."""
    numbers: Indices
    """Each one's number in the mesh."""


class Flood(NamedTuple):
    """The stretches of road that the enemy parts from each other, as far as they are known."""

    labels: Ints
    """For each node, one more than the node from which it was flooded; 0 if it has not been."""
    waiting: Ints
    rooms: Floats
    """For each node that is waiting, metres that can surely be gone from it out of danger."""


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


@inner
def _find_road_ends(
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


road_ends = Kernel(_find_road_ends)


@inner
def _room(threat: Threat, x: float, y: float) -> float:
    """The metres from a point to the nearest danger, less one for rounding."""
    least = inf
    for i in range(threat.enemies.shape[0]):
        dx, dy = threat.enemies[i, 0] - x, threat.enemies[i, 1] - y
        least = min(least, dx * dx + dy * dy)
    return sqrt(least) - threat.reach - 1.0


@inner
def _flood(graph: Graph, costs: Singles, threat: Threat, flood: Flood, source: int) -> None:
    """Label every node that can be reached from `source` out of danger."""
    points, firsts, links, (labels, waiting, rooms) = graph.points, graph.firsts, graph.links, flood
    labels[source], waiting[0], rooms[0], count = source + 1, source, 0.0, 1
    while count:
        count -= 1
        node, room = waiting[count], rooms[count]
        x, y = points[node, 0], points[node, 1]
        if room <= 0.0:
            room = _room(threat, x, y)
        for link in range(firsts[node], firsts[node + 1]):
            other = links[link, 0]
            if labels[other] == 0 and costs[links[link, 1]] < inf:
                left = room - abs(points[other, 0] - x) - abs(points[other, 1] - y)
                if left > 0.0 or danger_cost(threat, points, node, other) == 0.0:
                    labels[other], waiting[count], rooms[count] = source + 1, other, left
                    count += 1


@inner
def _link(
    table: Table, rates: Floats, threat: Threat, x0: float, y0: float, x1: float, y1: float
) -> int:
    """A straight line to the road or from it. If the ground bars it, there may be a way round."""
    if level_cost(table, rates, x0, y0, x1, y1) == inf:
        return UNSURE
    return CUT if exposure_of(threat, x0, y0, x1, y1) > 0.0 else OPEN


@inner
def _is_near_enemy(threat: Threat, x: float, y: float) -> bool:
    """Whether the ground that is exempt round a point takes in any of the danger."""
    for i in range(threat.enemies.shape[0]):
        dx, dy = threat.enemies[i, 0] - x, threat.enemies[i, 1] - y
        if dx * dx + dy * dy < 4.0 * threat.reach * threat.reach:
            return True
    return False


@Kernel
def trace_lines(
    table: Table,
    rates: Floats,
    graph: Graph,
    costs: Singles,
    roads: RoadNodes,
    everywhere: Threat,
    but_the_end: Threat,
    flood: Flood,
    x0: float,
    y0: float,
    goals: Floats,
    states: Ints,
) -> None:
    """Raise each goal's state to that of its line from one source.

    The two threats are the same enemies. The second has one end, where each goal is written.
    """
    spots, firsts, numbers = roads
    for i in range(goals.shape[0]):
        if states[i] == OPEN:
            continue
        x1, y1 = goals[i, 0], goals[i, 1]
        but_the_end.ends[0, 0], but_the_end.ends[0, 1] = x1, y1
        join, leave = _find_road_ends(spots, firsts, x0, y0, x1, y1)
        if join < 0:
            state = max(_link(table, rates, but_the_end, x0, y0, x1, y1), UNSURE)
        else:
            if flood.labels[numbers[join]] == 0:
                _flood(graph, costs, everywhere, flood, numbers[join])
            state = OPEN
            if flood.labels[numbers[leave]] != flood.labels[numbers[join]]:
                state = UNSURE if _is_near_enemy(everywhere, x1, y1) else CUT
            first = _link(table, rates, but_the_end, x0, y0, spots[join, 0], spots[join, 1])
            last = _link(table, rates, but_the_end, spots[leave, 0], spots[leave, 1], x1, y1)
            state = min(state, first, last)
        states[i] = max(states[i], state)
