"""One graph over the whole map, on which the ways round obstacles and along roads are sought.

Its nodes lie along the roads, round every obstacle and hill, over the slopes and at both ends of
every crossing, with a lattice between them that coarsens with distance. So it grows with what is
drawn, not with the map's area. It serves all troops, whose `Network` gives each edge a cost.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, pairwise
from math import ceil, floor, sqrt
from threading import local

import networkx as nx
import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from battlesim.core.measures import Point
from battlesim.terrain.arrays import EntryNodes, Floats, Indices, Ints, PathBuffer
from battlesim.terrain.features.road_graph import RoadGraph
from battlesim.terrain.features.shapes import merged, points_of
from battlesim.terrain.routing.searching import Frontier, Graph, fill_hints

CLEARANCE = 10.3719
"""How far nodes stand off from an obstacle. It is odd so that they land on no other's edge."""
OUTLINE_SPACING = 200.0
FINEST, COARSEST = 512.0, 65536.0
"""The lattice's spacing beside features, and far from them."""
LINKS = 8
"""An added node is linked to this many of the others."""
MOST_ENTRIES = 256
LANDMARKS = 8
SHAKE = 0.01


class Workspace(local):
    """Each thread's own arrays for its searches of a mesh."""

    def __init__(self, nodes: int) -> None:
        size = nodes + 2
        stamps, spent, ahead, exits, keys, legs = np.zeros((6, size))
        parents, heap = np.zeros((2, size), np.int32)
        places, bends = np.zeros((2, size), np.intp)
        bounds = np.zeros((LANDMARKS, 2))
        self.frontier = Frontier(stamps, spent, ahead, exits, parents, places, heap, keys, bounds)
        self.stamps = count(1.0)
        self.starts = EntryNodes(np.zeros(MOST_ENTRIES, np.int32), np.zeros(MOST_ENTRIES))
        self.goals = EntryNodes(np.zeros(MOST_ENTRIES, np.int32), np.zeros(MOST_ENTRIES))
        self.path = PathBuffer(np.zeros((size, 2)), bends, legs)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Nodes are numbered, the roads' first, and then the others that follow what is `drawn`."""

    points: Floats
    drawn: int
    edges: Ints
    paved: NDArray[np.bool_]
    """For each edge, whether wagons may use it."""
    networks: Indices
    """For each node of a road, the number of the network that it belongs to."""

    @cached_property
    def workspace(self) -> Workspace:
        """The arrays that its searches write to."""
        return Workspace(len(self.points))

    @cached_property
    def graph(self) -> Graph:
        """The mesh as kernels read it."""
        ends = self.edges.ravel()
        order = np.argsort(ends, kind="stable").astype(np.int32)
        firsts = np.searchsorted(ends[order], np.arange(len(self.points) + 1, dtype=np.int32))
        links = np.column_stack([ends[order ^ 1], order >> 1])
        busy = self.points[: self.drawn or None]
        (west, south), (wide, tall) = busy.min(axis=0).tolist(), np.ptp(busy, axis=0).tolist()
        size = max(FINEST / 2, 2 * sqrt(wide * tall / len(busy)))
        hints = np.zeros((floor(tall / size) + 1, floor(wide / size) + 1), np.int32)
        graph = Graph(self.points, firsts.astype(np.int32), links, west, south, size, hints)
        fill_hints.run(graph)
        return graph

    def of_roads(self) -> "Mesh":
        """This mesh with only its paved edges."""
        return replace(self, edges=self.edges[self.paved], paved=self.paved[self.paved])

    def extended(self, paths: Iterable[Sequence[Point]]) -> "Mesh":
        """This mesh with more paths, paved and linked to the nearest nodes and roads."""
        points: list[Point] = []
        links: list[Sequence[int]] = []
        for path in paths:
            first = len(self.points) + len(points)
            links += pairwise(range(first, first + len(path)))
            for number, point in enumerate(path, first):
                order = np.argsort(np.hypot(*(self.points - point).T), kind="stable")
                near = [*order[:LINKS], *order[order < len(self.networks)][: 2 * LINKS]]
                links += [(number, node) for node in near]
            points += path
        edges = _each_once(_keys_of(links))
        return Mesh(
            np.vstack([self.points, points]),
            self.drawn,
            np.vstack([self.edges, edges]),
            np.concatenate([self.paved, np.full(len(edges), True)]),
            self.networks,
        )


def build_mesh(
    roads: RoadGraph,
    obstacles: Iterable[BaseGeometry],
    paths: Iterable[Sequence[Point]],
) -> Mesh:
    """The mesh of a map. `paths` are more nodes, each joined to the next."""
    paths = chain(paths, (outline for obstacle in obstacles for outline in _outlines(obstacle)))
    drawn, networks, paved, unpaved = _numbered(roads, paths)
    points = np.vstack([drawn, _lattice(drawn)])
    edges = _each_once(paved, unpaved, _neighbours(points))
    on_road = np.full(len(edges), False)
    on_road[_keys(edges).searchsorted(paved)] = True
    return Mesh(points, len(drawn), edges, on_road, networks)


def _numbered(
    roads: RoadGraph, paths: Iterable[Sequence[Point]]
) -> tuple[Floats, Indices, Indices, Indices]:
    """The points of the roads and of some paths; each road node's network; the edges of both."""
    numbers = {point: number for number, point in enumerate(roads)}
    networks = np.zeros(len(numbers), np.intp)
    for number, network in enumerate(nx.connected_components(roads)):
        networks[[numbers[point] for point in network]] = number
    paved = _keys_of((numbers[a], numbers[b]) for a, b in roads.edges)
    unpaved = _keys_of(
        pair
        for path in paths
        for pair in pairwise([numbers.setdefault(point, len(numbers)) for point in path])
    )
    return np.array(list(numbers)).reshape(-1, 2), networks, paved, unpaved


def _neighbours(points: Floats) -> Indices:
    """The keys of a triangulation's edges, and of the other diagonal of each two triangles."""
    corners = _triangles(points)
    sides = np.concatenate([_keys(corners[:, pair]) for pair in ([1, 2], [2, 0], [0, 1])])
    # In this order, triangles that share a side are neighbours in the list.
    order = np.argsort(sides, kind="stable")
    sides, opposite = sides[order], corners.T.ravel()[order]
    shared = np.flatnonzero(sides[1:] == sides[:-1])
    diagonals = _keys(np.column_stack([opposite[shared], opposite[shared + 1]]))
    return np.concatenate([np.delete(sides, shared), diagonals])


def _triangles(points: Floats) -> Indices:
    """The corners of each triangle of the Delaunay triangulation, by their numbers."""
    try:
        rings = _delaunay(points)
    except shapely.errors.GEOSException:
        # GEOS can lose its way among points that are all but in line. Shaken, they are not.
        points = points + SHAKE * np.sin(np.arange(points.size) ** 2.0).reshape(-1, 2)
        rings = _delaunay(points)
    spots = points @ (1, 1j)
    order = np.argsort(spots, kind="stable")
    return order[spots[order].searchsorted(rings.view(complex).reshape(-1, 4)[:, :3])]


def _delaunay(points: Floats) -> Floats:
    return shapely.get_coordinates(shapely.delaunay_triangles(shapely.linestrings(points)))


def _outlines(obstacle: BaseGeometry) -> list[list[Point]]:
    """The outlines round an obstacle, a little way off."""
    # Part by part, since widening many at once takes time in the square of their number.
    parts = shapely.buffer(
        shapely.get_parts(obstacle), CLEARANCE, join_style="mitre", mitre_limit=2
    )
    margins = shapely.simplify(shapely.get_parts(merged(parts)), CLEARANCE / 2)
    return [
        points_of(ring) for ring in shapely.get_rings(shapely.segmentize(margins, OUTLINE_SPACING))
    ]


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


def _keys_of(pairs: Iterable[Sequence[int]]) -> Indices:
    return _keys(np.fromiter(chain.from_iterable(pairs), np.intp).reshape(-1, 2))


def _keys(edges: Indices | Ints) -> Indices:
    """One number for each edge, which is the same from either end."""
    one, other = edges.T
    keys: Indices = np.minimum(one, other, dtype=np.intp) << 32 | np.maximum(one, other)
    return keys


def _each_once(*keys: Indices) -> Ints:
    """The edges that some keys stand for."""
    ordered = np.sort(np.concatenate(keys))
    ordered = ordered[np.diff(ordered, prepend=-1) > 0]
    edges = np.column_stack([(ordered >> 32).astype(np.int32), ordered.astype(np.int32)])
    different: Ints = edges[edges[:, 0] != edges[:, 1]]
    return different
