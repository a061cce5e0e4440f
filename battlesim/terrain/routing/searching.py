"""Kernels that search the mesh."""

from math import floor, inf, sqrt
from typing import NamedTuple

from battlesim.terrain.arrays import EntryNodes, Floats, Indices, Ints, PathBuffer, Singles
from battlesim.terrain.kernels import Kernel, inner

GRAZE = 1e-3
"""Fewer metres than this within an enemy's reach do not count."""
DANGER_COST = 1e5
"""What a metre within an enemy's reach costs a rider: more than any way round."""
NOWHERE = 1 << 30
"""The region of a point that can reach no node."""


class Graph(NamedTuple):
    """A mesh's nodes and their links, with a grid that gives a node near to any point."""

    points: Floats
    firsts: Ints
    """Where each node's `links` begin."""
    links: Ints
    """The node at the far end, and the number of the edge."""
    west: float
    south: float
    size: float
    hints: Ints


class Frontier(NamedTuple):
    """The arrays of a search. A node's entries hold only while it bears the search's stamp."""

    stamps: Floats
    spent: Floats
    ahead: Floats
    """The cost that is expected from the node on."""
    exits: Floats
    """The cost of leaving the mesh there for the goal."""
    parents: Ints
    places: Indices
    """Where the node is in the heap; -1 before it enters, and -2 once it has left."""
    heap: Ints
    keys: Floats
    bounds: Floats


class Heuristic(NamedTuple):
    """How A* estimates the cost from a node to the goal."""

    least: float
    """No metre costs less."""
    greed: float
    """Estimates count this many times, and the way found is at worst this much too dear."""
    landmarks: Singles
    """For each node, its cost from each landmark. There may be none."""


class Threat(NamedTuple):
    """The ground within `reach` of some enemies, less that within the same range of some `ends`."""

    enemies: Floats
    """From west to east."""
    ends: Floats
    reach: float
    bars: bool
    """Whether that ground is barred, or only costs `DANGER_COST`."""


@inner
def _descend(graph: Graph, node: int, x: float, y: float) -> int:
    """The node nearest to a point. In a Delaunay mesh any other has a nearer neighbour."""
    points, firsts, links = graph.points, graph.firsts, graph.links
    dx, dy = points[node, 0] - x, points[node, 1] - y
    least, tried = dx * dx + dy * dy, -1
    while tried != node:
        tried = node
        for link in range(firsts[tried], firsts[tried + 1]):
            dx, dy = points[links[link, 0], 0] - x, points[links[link, 0], 1] - y
            if dx * dx + dy * dy < least:
                least, node = dx * dx + dy * dy, links[link, 0]
    return node


@Kernel
def fill_hints(graph: Graph) -> None:
    """Write the node that is nearest to the centre of each cell of the grid."""
    hints = graph.hints
    for row in range(hints.shape[0]):
        node = int(hints[max(row - 1, 0), 0])
        for column in range(hints.shape[1]):
            x, y = graph.west + (column + 0.5) * graph.size, graph.south + (row + 0.5) * graph.size
            node = hints[row, column] = _descend(graph, node, x, y)


@inner
def around(graph: Graph, x: float, y: float, fewest: int, nodes: Ints) -> int:
    """Write the node nearest to a point, its neighbours, and theirs until there are enough."""
    _, firsts, links, west, south, size, hints = graph
    row = min(max(floor((y - south) / size), 0), hints.shape[0] - 1)
    column = min(max(floor((x - west) / size), 0), hints.shape[1] - 1)
    nodes[0] = _descend(graph, hints[row, column], x, y)
    done, count = 0, 1
    while done < count < fewest:
        known = count
        for link in range(firsts[nodes[done]], firsts[nodes[done] + 1]):
            place = 0
            while place < known and nodes[place] != links[link, 0]:
                place += 1
            if place == known and count < len(nodes):
                nodes[count] = links[link, 0]
                count += 1
        done += 1
    return count


@inner
def best_region(regions: Ints, entries: EntryNodes, count: int) -> int:
    """The largest region that some entry nodes lie in. The others' costs are made infinite."""
    best = NOWHERE
    for i in range(count):
        if entries.costs[i] < inf and regions[entries.nodes[i]] < best:
            best = regions[entries.nodes[i]]
    for i in range(count):
        if regions[entries.nodes[i]] != best:
            entries.costs[i] = inf
    return best


@inner
def _chord(dx: float, dy: float, ux: float, uy: float, reach: float) -> tuple[float, float]:
    """The metres along a line at which it comes within reach of a point, and leaves it."""
    aside, abreast = dx * uy - dy * ux, dx * ux + dy * uy
    half = sqrt(max(reach * reach - aside * aside, 0.0))
    return abreast - half, abreast + half


@inner
def exposure_of(threat: Threat, x0: float, y0: float, x1: float, y1: float) -> float:
    """The metres of a line that are in danger, summed over the enemies."""
    enemies, ends, reach, _ = threat
    west, east = min(x0, x1) - reach, max(x0, x1) + reach
    south, north = min(y0, y1) - reach, max(y0, y1) + reach
    first, past = 0, enemies.shape[0]
    while first < past:
        middle = (first + past) // 2
        first, past = (middle + 1, past) if enemies[middle, 0] < west else (first, middle)
    exposure = 0.0
    for i in range(first, enemies.shape[0]):
        if enemies[i, 0] > east:
            break
        if south < enemies[i, 1] < north and abs(x1 - x0) + abs(y1 - y0) > GRAZE:
            length = sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0))
            ux, uy = (x1 - x0) / length, (y1 - y0) / length
            enters, leaves = _chord(enemies[i, 0] - x0, enemies[i, 1] - y0, ux, uy, reach)
            enters, leaves = max(enters, 0.0), min(leaves, length)
            for j in range(ends.shape[0]):
                begins, stops = _chord(ends[j, 0] - x0, ends[j, 1] - y0, ux, uy, reach)
                if begins <= enters < stops:
                    enters = stops
                elif begins < leaves <= stops:
                    leaves = begins
            if leaves - enters > GRAZE:
                exposure += leaves - enters
    return exposure


@Kernel
def threatens(threat: Threat, points: Floats) -> bool:
    """Whether a way through some points passes through danger."""
    for i in range(1, points.shape[0]):
        if (
            exposure_of(threat, points[i - 1, 0], points[i - 1, 1], points[i, 0], points[i, 1])
            > 0.0
        ):
            return True
    return False


@inner
def _sift_up(frontier: Frontier, place: int, node: int, key: float) -> None:
    heap, keys, places = frontier.heap, frontier.keys, frontier.places
    while place and keys[(place - 1) // 2] > key:
        above = (place - 1) // 2
        heap[place], keys[place] = heap[above], keys[above]
        places[heap[place]], place = place, above
    heap[place], keys[place], places[node] = node, key, place


@inner
def _pop(frontier: Frontier, left: int) -> int:
    """Take the first node off the heap, after which `left` nodes remain."""
    heap, keys, places = frontier.heap, frontier.keys, frontier.places
    first: int = heap[0]
    place = 0
    while 2 * place + 1 < left:
        below = 2 * place + 1
        if below + 1 < left and keys[below + 1] < keys[below]:
            below += 1
        heap[place], keys[place] = heap[below], keys[below]
        places[heap[place]], place = place, below
    _sift_up(frontier, place, heap[left], keys[left])
    places[first] = -2
    return first


@inner
def _initialise(
    frontier: Frontier,
    stamp: float,
    heuristic: Heuristic,
    points: Floats,
    node: int,
    x: float,
    y: float,
) -> None:
    """Fill in a node's entries, when a search for a point first comes upon it."""
    least, greed, landmarks = heuristic
    dx, dy = points[node, 0] - x, points[node, 1] - y
    ahead, bounds = least * sqrt(dx * dx + dy * dy), frontier.bounds
    for i in range(landmarks.shape[1]):
        ahead = max(ahead, bounds[i, 0] - landmarks[node, i], landmarks[node, i] - bounds[i, 1])
    frontier.stamps[node], frontier.ahead[node], frontier.places[node] = stamp, greed * ahead, -1
    frontier.spent[node] = frontier.exits[node] = inf


@inner
def _bound_goal(heuristic: Heuristic, goals: EntryNodes, count: int, bounds: Floats) -> None:
    """Write the two bounds that each landmark gives for the cost of reaching the goal."""
    for i in range(heuristic.landmarks.shape[1]):
        bounds[i, 0], bounds[i, 1] = inf, -inf
        for entry in range(count):
            cost, last_leg = heuristic.landmarks[goals.nodes[entry], i], goals.costs[entry]
            bounds[i, 0] = min(bounds[i, 0], cost + last_leg)
            bounds[i, 1] = max(bounds[i, 1], cost - last_leg)


@inner
def danger_cost(threat: Threat, points: Floats, one: int, other: int) -> float:
    """What the enemy adds to the cost of the edge between two nodes."""
    if not threat.enemies.shape[0]:
        return 0.0
    exposure = exposure_of(
        threat, points[one, 0], points[one, 1], points[other, 0], points[other, 1]
    )
    return inf if threat.bars and exposure > 0.0 else DANGER_COST * exposure


@inner
def _offer(frontier: Frontier, waiting: int, node: int, parent: int, cost: float) -> int:
    """Put a node in the heap at a cost, if that is its best so far. Returns the heap's size."""
    if cost < frontier.spent[node]:
        frontier.spent[node], frontier.parents[node] = cost, parent
        if frontier.places[node] < 0:
            frontier.places[node] = waiting
            waiting += 1
        _sift_up(frontier, frontier.places[node], node, cost + frontier.ahead[node])
    return waiting


@Kernel
def search(
    graph: Graph,
    costs: Singles,
    heuristic: Heuristic,
    threat: Threat,
    frontier: Frontier,
    stamp: float,
    starts: EntryNodes,
    start_count: int,
    goals: EntryNodes,
    goal_count: int,
    x: float,
    y: float,
    path: PathBuffer,
) -> int:
    """A* from the start's entry nodes to those of the goal at x, y; with none, to every node.

    It writes the path but for its first point, and counts its points; 0 if there is none.
    """
    points, firsts, links = graph.points, graph.firsts, graph.links
    stamps, spent, _, exits, _, places, _, keys, bounds = frontier
    _bound_goal(heuristic, goals, goal_count, bounds)
    for entry in range(goal_count):
        _initialise(frontier, stamp, heuristic, points, goals.nodes[entry], x, y)
        exits[goals.nodes[entry]] = goals.costs[entry]
    waiting = 0
    for entry in range(start_count):
        node = starts.nodes[entry]
        if stamps[node] != stamp:
            _initialise(frontier, stamp, heuristic, points, node, x, y)
        waiting = _offer(frontier, waiting, node, -1, starts.costs[entry])

    best, last = inf, -1
    while waiting and keys[0] < best:
        waiting -= 1
        node = _pop(frontier, waiting)
        if spent[node] + exits[node] < best:
            best, last = spent[node] + exits[node], node
        for link in range(firsts[node], firsts[node + 1]):
            other, cost = links[link, 0], spent[node] + costs[links[link, 1]]
            if cost < inf and stamps[other] != stamp:
                _initialise(frontier, stamp, heuristic, points, other, x, y)
            if cost < spent[other] and places[other] != -2:
                cost += danger_cost(threat, points, node, other)
                waiting = _offer(frontier, waiting, other, node, cost)
    return _write_path(frontier, points, last, x, y, path) if last >= 0 else 0


@inner
def _write_path(
    frontier: Frontier, points: Floats, last: int, x: float, y: float, path: PathBuffer
) -> int:
    spent, parents = frontier.spent, frontier.parents
    count, node = 2, last
    while node >= 0:
        count, node = count + 1, parents[node]
    path.points[count - 1, 0], path.points[count - 1, 1] = x, y
    path.legs[count - 1], node = frontier.exits[last], last
    for i in range(count - 2, 0, -1):
        path.points[i, 0], path.points[i, 1] = points[node, 0], points[node, 1]
        path.legs[i] = spent[node] - (spent[parents[node]] if i > 1 else 0.0)
        node = parents[node]
    return count
