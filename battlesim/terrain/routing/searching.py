"""Kernels that search the mesh."""

from math import floor, inf, sqrt
from typing import NamedTuple

from battlesim.terrain.arrays import Doors, Floats, Ints, Numbers, Path, Singles
from battlesim.terrain.kernels import Kernel, inner

GRAZE = 1e-3
"""Fewer metres than this within an enemy's reach do not count."""
DREAD = 1e5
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
    """Room for a search. A node's entries hold only while it bears the search's stamp."""

    stamps: Floats
    spent: Floats
    ahead: Floats
    """The cost that is expected from the node on."""
    exits: Floats
    """The cost of leaving the mesh there for the goal."""
    parents: Ints
    places: Numbers
    """Where the node is in the heap; -1 before it enters, and -2 once it has left."""
    heap: Ints
    keys: Floats
    bounds: Floats


class Guide(NamedTuple):
    """What a search expects of the way ahead."""

    least: float
    """No metre costs less."""
    haste: float
    """Expectations count this many times, and the way found is at worst this much too dear."""
    landmarks: Singles
    """For each node, its cost from each landmark. There may be none."""


class Threat(NamedTuple):
    """The ground within `reach` of some enemies, less that within the same range of some `ends`."""

    enemies: Floats
    """From west to east."""
    ends: Floats
    reach: float
    bars: bool
    """Whether that ground is barred, or only dreaded."""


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


@Kernel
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


@Kernel
def fill_regions(graph: Graph, costs: Singles, regions: Ints, stack: Ints) -> None:
    """Number the parts of the mesh within which troops can move. `regions` starts at -1."""
    firsts, links, region = graph.firsts, graph.links, 0
    for seed in range(len(regions)):
        if regions[seed] < 0:
            regions[seed], stack[0], count = region, seed, 1
            while count:
                count -= 1
                node = stack[count]
                for link in range(firsts[node], firsts[node + 1]):
                    other = links[link, 0]
                    if regions[other] < 0 and costs[links[link, 1]] < inf:
                        regions[other], stack[count] = region, other
                        count += 1
            region += 1


@Kernel
def best_region(regions: Ints, doors: Doors, count: int) -> int:
    """The first region that some doors lead to. Those to any other are shut."""
    best = NOWHERE
    for i in range(count):
        if doors.tolls[i] < inf and regions[doors.nodes[i]] < best:
            best = regions[doors.nodes[i]]
    for i in range(count):
        if regions[doors.nodes[i]] != best:
            doors.tolls[i] = inf
    return best


@inner
def _chord(dx: float, dy: float, ux: float, uy: float, reach: float) -> tuple[float, float]:
    """The metres along a line at which it comes within reach of a point, and leaves it."""
    aside, abreast = dx * uy - dy * ux, dx * ux + dy * uy
    half = sqrt(max(reach * reach - aside * aside, 0.0))
    return abreast - half, abreast + half


@inner
def _exposure(threat: Threat, x0: float, y0: float, x1: float, y1: float) -> float:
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
        if _exposure(threat, points[i - 1, 0], points[i - 1, 1], points[i, 0], points[i, 1]) > 0.0:
            return True
    return False


@inner
def _rise(frontier: Frontier, place: int, node: int, key: float) -> None:
    heap, keys, places = frontier.heap, frontier.keys, frontier.places
    while place and keys[(place - 1) // 2] > key:
        above = (place - 1) // 2
        heap[place], keys[place] = heap[above], keys[above]
        places[heap[place]], place = place, above
    heap[place], keys[place], places[node] = node, key, place


@inner
def _pop(frontier: Frontier, left: int) -> int:
    """Take the first node off the heap, which leaves so many."""
    heap, keys, places = frontier.heap, frontier.keys, frontier.places
    first: int = heap[0]
    place = 0
    while 2 * place + 1 < left:
        below = 2 * place + 1
        if below + 1 < left and keys[below + 1] < keys[below]:
            below += 1
        heap[place], keys[place] = heap[below], keys[below]
        places[heap[place]], place = place, below
    _rise(frontier, place, heap[left], keys[left])
    places[first] = -2
    return first


@inner
def _meet(
    frontier: Frontier, stamp: float, guide: Guide, points: Floats, node: int, x: float, y: float
) -> None:
    """Fill in a node's entries, when a search for a point first comes upon it."""
    least, haste, landmarks = guide
    dx, dy = points[node, 0] - x, points[node, 1] - y
    ahead, bounds = least * sqrt(dx * dx + dy * dy), frontier.bounds
    for i in range(landmarks.shape[1]):
        ahead = max(ahead, bounds[i, 0] - landmarks[node, i], landmarks[node, i] - bounds[i, 1])
    frontier.stamps[node], frontier.ahead[node], frontier.places[node] = stamp, haste * ahead, -1
    frontier.spent[node] = frontier.exits[node] = inf


@Kernel
def search(
    graph: Graph,
    costs: Singles,
    guide: Guide,
    threat: Threat,
    frontier: Frontier,
    stamp: float,
    starts: Doors,
    start_count: int,
    goals: Doors,
    goal_count: int,
    x: float,
    y: float,
    path: Path,
) -> int:
    """A* from some doors to those of a point. With none to make for, it goes everywhere.

    It writes the path but for its first point, and counts its points; 0 if there is none.
    """
    points, firsts, links = graph.points, graph.firsts, graph.links
    stamps, spent, ahead, exits, parents, places, _, keys, bounds = frontier
    for i in range(guide.landmarks.shape[1]):
        bounds[i, 0], bounds[i, 1] = inf, -inf
        for door in range(goal_count):
            cost, toll = guide.landmarks[goals.nodes[door], i], goals.tolls[door]
            bounds[i, 0] = min(bounds[i, 0], cost + toll)
            bounds[i, 1] = max(bounds[i, 1], cost - toll)
    for door in range(goal_count):
        _meet(frontier, stamp, guide, points, goals.nodes[door], x, y)
        exits[goals.nodes[door]] = goals.tolls[door]
    waiting = 0
    for door in range(start_count):
        node = starts.nodes[door]
        if starts.tolls[door] < inf:
            if stamps[node] != stamp:
                _meet(frontier, stamp, guide, points, node, x, y)
            spent[node], parents[node] = starts.tolls[door], -1
            _rise(frontier, waiting, node, spent[node] + ahead[node])
            waiting += 1

    best, last = inf, -1
    while waiting and keys[0] < best:
        waiting -= 1
        node = _pop(frontier, waiting)
        if spent[node] + exits[node] < best:
            best, last = spent[node] + exits[node], node
        for link in range(firsts[node], firsts[node + 1]):
            other, cost = links[link, 0], spent[node] + costs[links[link, 1]]
            if cost == inf:
                continue
            if stamps[other] != stamp:
                _meet(frontier, stamp, guide, points, other, x, y)
            if cost < spent[other] and places[other] != -2:
                if threat.enemies.shape[0]:
                    exposure = _exposure(
                        threat, points[node, 0], points[node, 1], points[other, 0], points[other, 1]
                    )
                    cost += inf if threat.bars and exposure > 0.0 else DREAD * exposure
                if cost < spent[other]:
                    spent[other], parents[other] = cost, node
                    if places[other] < 0:
                        places[other] = waiting
                        waiting += 1
                    _rise(frontier, places[other], other, cost + ahead[other])
    return _write_path(frontier, points, last, x, y, path) if last >= 0 else 0


@inner
def _write_path(
    frontier: Frontier, points: Floats, last: int, x: float, y: float, path: Path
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
