"""One graph over the whole map, on which the ways round obstacles and along roads are sought.

Its nodes lie along the roads, round every obstacle and at both ends of every crossing, with a
lattice between them that coarsens with distance. So it grows with what is drawn, not with the
map's area. It serves all troops: an edge records how many metres of each mask it passes over.
"""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil, dist, floor, inf
from typing import TypeAlias

import networkx as nx
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from battlesim.core.measures import Point
from battlesim.terrain.areas import Areas
from battlesim.terrain.pace import Pace
from battlesim.terrain.shapes import lines_of, points_of

CLEARANCE = 10.3719
"""How far nodes stand off from an obstacle. It is odd so that they land on no other's edge."""
SKIRT_SPACING = 200.0
FINEST, COARSEST = 512.0, 65536.0
"""The lattice's spacing beside features, and far from them."""
LINKS = 8
"""An added node is linked to this many of the others."""
DREAD = 1e5
"""What a metre within an enemy's reach costs: more than any way round."""

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Graph: TypeAlias = "csr_array[np.float64]"


@dataclass(frozen=True, eq=False)
class Mesh:
    """Nodes are numbered, the roads' first."""

    points: Floats
    edges: Ints
    paved: NDArray[np.bool_]
    """For each edge, whether wagons may use it."""
    networks: Ints
    """For each node of a road, the number of the network that it belongs to."""
    masks: Sequence[int]
    stretches: Floats
    """A row for each part of an edge: the edge's number, its mask's number, and its metres."""

    @cached_property
    def _west_to_east(self) -> tuple[Ints, Floats, Floats]:
        nodes = np.argsort(self.points[:, 0], kind="stable")
        return nodes, self.points[nodes, 0], self.points[nodes, 1]

    @cached_property
    def point(self) -> Callable[[int], Point]:
        """Where a node is."""
        points: list[Point] = [(x, y) for x, y in self.points.tolist()]
        return points.__getitem__

    def nearest(self, at: Point, count: int) -> list[int]:
        """The nodes nearest to a point, nearest first."""
        nodes, xs, ys = self._west_to_east
        (x, y), reach = at, 2 * FINEST
        while True:
            first, last = xs.searchsorted((x - reach, x + reach)).tolist()
            squares = (xs[first:last] - x) ** 2 + (ys[first:last] - y) ** 2
            (near,) = (squares < reach * reach).nonzero()
            if len(near) >= min(count, len(nodes)):
                near = near[squares[near].argsort(kind="stable")[:count]]
                nearest: list[int] = nodes[first:last][near].tolist()
                return nearest
            reach *= 2

    def round_about(self, at: Point) -> list[int]:
        """The few nodes nearest to a point, and the nearest in each direction."""
        nodes = self.nearest(at, 40)
        x, y = at
        octants = [(a > x, b > y, abs(a - x) > abs(b - y)) for a, b in map(self.point, nodes)]
        firsts = dict(zip(reversed(octants), reversed(nodes), strict=True)).values()
        return [*nodes[:6], *(node for node in nodes[6:] if node in firsts)]

    def costs(self, pace: Pace) -> Floats:
        """What each edge costs some troops; infinite if it is barred to them."""
        edge, mask, metres = self.stretches.T
        rates = np.array([pace[each].cost for each in self.masks])
        costs = np.bincount(edge.astype(np.intp), (metres + 1e-9) * rates[mask.astype(np.intp)])
        # No two ways may tie: which of them a search finds would depend on how far it looks.
        untied: Floats = costs * (1 + 1e-8 * np.sin(np.arange(len(costs)) ** 2.0))
        return untied

    def extended(
        self, areas: Areas, points: Sequence[Point], links: Iterable[Sequence[int]]
    ) -> "Mesh":
        """This mesh with more nodes, numbered on from its own, and paved edges to those near them.

        `links` are further edges, each of which has a new node at one end.
        """
        first = len(self.points)
        count = min(LINKS, first)
        near = np.ravel([self.nearest(point, count) for point in points])
        new = np.repeat(np.arange(len(points)) + first, count)
        edges = _each_once(np.column_stack([near, new]), _pairs(links))
        all_points = np.vstack([self.points, points])
        masks = {mask: number for number, mask in enumerate(self.masks)}
        stretches = _survey(areas, all_points[edges], masks)
        stretches[:, 0] += len(self.edges)
        return Mesh(
            all_points,
            np.vstack([self.edges, edges]),
            np.concatenate([self.paved, np.full(len(edges), True)]),
            self.networks,
            list(masks),
            np.vstack([self.stretches, stretches]),
        )


class Network:
    """The edges of a mesh that are not barred, both ways, for `scipy.sparse.csgraph`."""

    def __init__(self, mesh: Mesh, costs: Floats) -> None:
        usable = np.flatnonzero(np.isfinite(costs))
        self._points, self._edges = mesh.points, mesh.edges[usable]
        a, b = self._edges.T.astype(np.int32)
        starts, ends, size = np.concatenate([a, b]), np.concatenate([b, a]), len(mesh.points)
        order = np.argsort(starts, kind="stable")
        self._edge_of = np.tile(np.arange(len(usable), dtype=np.int32), 2)[order]
        rows = np.searchsorted(starts[order], np.arange(size + 1)).astype(np.int32)
        self.graph: Graph = csr_array(
            (costs[usable][self._edge_of], ends[order], rows), shape=(size, size)
        )

    @cached_property
    def lines(self) -> Floats:
        """Four rows: each edge's x and y at one end, and at the other."""
        return self._points[self._edges].reshape(-1, 4).T.copy()

    def dearer(self, tolls: Floats) -> Graph:
        """The graph with a toll on each of its `lines`."""
        graph = self.graph
        costs = graph.data + tolls[self._edge_of]
        return csr_array((costs, graph.indices, graph.indptr), shape=graph.shape)


def search(graph: Graph, root: int, limit: float = inf) -> tuple[Sequence[float], Sequence[int]]:
    """For each node, the cost to the root and the next node on the way there.

    Past the `limit`, they are infinite and negative.
    """
    costs, parents = dijkstra(graph, indices=[root], return_predecessors=True, limit=limit)
    return memoryview(costs[0]), memoryview(parents[0])


def build_mesh(
    areas: Areas,
    roads: "nx.Graph[Point]",
    obstacles: Iterable[BaseGeometry],
    crossings: Iterable[Sequence[Point]],
) -> Mesh:
    """The mesh of a map. `crossings` are the paths over them."""
    numbers = {point: number for number, point in enumerate(roads)}
    networks = np.zeros(len(numbers), np.intp)
    for number, network in enumerate(nx.connected_components(roads)):
        networks[[numbers[point] for point in network]] = number
    paved = _pairs((numbers[a], numbers[b]) for a, b in roads.edges)

    paths = [*crossings, *(skirt for obstacle in obstacles for skirt in _skirts(obstacle))]
    drawn = _pairs(
        pair
        for path in paths
        for pair in pairwise([numbers.setdefault(point, len(numbers)) for point in path])
    )
    points = np.array(list(numbers)).reshape(-1, 2)
    points = np.vstack([points, _lattice(points)])
    edges = _each_once(paved, drawn, _neighbours(points))
    masks: dict[int, int] = {}
    stretches = _survey(areas, points[edges], masks)
    return Mesh(
        points, edges, np.isin(_keys(edges), _keys(paved)), networks, list(masks), stretches
    )


def _neighbours(points: Floats) -> Ints:
    """The edges of a triangulation, and the other diagonal of each two triangles that adjoin."""
    triangles = shapely.delaunay_triangles(shapely.linestrings(points))
    spots = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3] @ (1, 1j)
    order = np.argsort(points @ (1, 1j), kind="stable")
    corners = order[(points @ (1, 1j))[order].searchsorted(spots)]
    sides = np.vstack([corners[:, pair] for pair in ([1, 2], [2, 0], [0, 1])])
    # In this order, triangles that share a side are neighbours in the list.
    order = np.argsort(_keys(sides), kind="stable")
    keys, opposite = _keys(sides)[order], corners.T.ravel()[order]
    shared = np.flatnonzero(keys[1:] == keys[:-1])
    return _each_once(sides, np.column_stack([opposite[shared], opposite[shared + 1]]))


def _skirts(obstacle: BaseGeometry) -> list[list[Point]]:
    """The paths round an obstacle, a little way off."""
    margin = obstacle.buffer(CLEARANCE, join_style="mitre", mitre_limit=2.0)
    outlines = lines_of(margin.simplify(CLEARANCE / 2))
    return [points_of(shapely.segmentize(line, SKIRT_SPACING)) for line in outlines]


def _lattice(features: Floats) -> Floats:
    """The centres of a quadtree's squares, which are small where features are near."""
    known = features if len(features) else np.zeros((1, 2))
    index = shapely.STRtree(np.asarray(shapely.points(known)), node_capacity=4)
    xs, ys = (
        (np.arange(floor(low) - 1, ceil(high) + 1) + 0.5) * COARSEST
        for low, high in zip(
            known.min(axis=0) / COARSEST, known.max(axis=0) / COARSEST, strict=True
        )
    )
    centres = np.array([(x, y) for x in xs for y in ys])
    quarters = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) / 4
    size, kept = COARSEST, []
    while len(centres):
        _, metres = index.query_nearest(
            shapely.points(centres), return_distance=True, all_matches=False
        )
        split = (metres < size) & (size > FINEST) & bool(len(features))
        kept.append(centres[~split & (metres > FINEST / 4)])
        centres = (centres[split][:, None] + quarters * size).reshape(-1, 2)
        size /= 2
    return np.vstack(kept)


def _survey(areas: Areas, lines: Floats, masks: dict[int, int]) -> Floats:
    """`Mesh.stretches` for some lines. Masks that are new are numbered in `masks`."""
    rows = array("d")
    mask_at: dict[Point, int] = {}
    for edge, (x0, y0, x1, y1) in enumerate(map(np.ndarray.tolist, lines.reshape(-1, 4))):
        mask = mask_at.get((x0, y0))
        if mask is None:
            mask = mask_at[x0, y0] = areas.at(x0, y0)
        length, done = dist((x0, y0), (x1, y1)), 0.0
        for share, bit in (*areas.cuts(x0, y0, x1, y1), (1.0, 0)):
            rows.extend((edge, masks.setdefault(mask, len(masks)), (share - done) * length))
            mask, done = mask ^ bit, share
    return np.array(rows).reshape(-1, 3)


def _pairs(pairs: Iterable[Sequence[int]]) -> Ints:
    return np.array(list(pairs), np.intp).reshape(-1, 2)


def _keys(edges: Ints) -> Ints:
    keys: Ints = edges.min(axis=1) << 32 | edges.max(axis=1)
    return keys


def _each_once(*groups: Ints) -> Ints:
    keys = np.unique(_keys(np.vstack(groups)))
    edges = np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
    different: Ints = edges[edges[:, 0] != edges[:, 1]]
    return different
