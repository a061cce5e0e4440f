"""One graph over the whole map, on which the ways round obstacles and along roads are sought.

Its nodes lie along the roads, round every obstacle and at both ends of every crossing, with a
lattice between them that coarsens with distance. So it grows with what is drawn, not with the
map's area. It serves all troops: an edge records how many metres of each mask it passes over.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil, dist, floor
from typing import TypeAlias

import networkx as nx
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.spatial import Delaunay, KDTree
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
    def index(self) -> KDTree:
        """Finds the nodes near a point."""
        return KDTree(self.points)

    def point(self, node: int) -> Point:
        """Where a node is."""
        x, y = self.points[node].tolist()
        return x, y

    def nearest(self, at: Point, count: int) -> list[int]:
        """The nodes nearest to a point, nearest first."""
        nodes: list[int] = np.ravel(self.index.query(at, min(count, len(self.points)))[1]).tolist()
        return nodes

    def round_about(self, at: Point) -> list[int]:
        """The few nodes nearest to a point, and the nearest in each direction."""
        nodes = self.nearest(at, 40)
        dx, dy = (self.points[nodes] - at).T
        octants = (4 * (dx > 0) + 2 * (dy > 0) + (abs(dx) > abs(dy))).tolist()
        return [n for i, n in enumerate(nodes) if i < 6 or octants.index(octants[i]) == i]

    def costs(self, pace: Pace) -> Floats:
        """What each edge costs some troops; infinite if it is barred to them."""
        edge, mask, metres = self.stretches.T
        rates = np.array([pace[each].cost for each in self.masks])
        costs = np.bincount(edge.astype(np.intp), (metres + 1e-9) * rates[mask.astype(np.intp)])
        # No two ways may tie: which of them a search finds would depend on how far it looks.
        untied: Floats = costs * (1 + 1e-8 * np.sin(np.arange(len(costs)) ** 2.0))
        return untied

    def graph(self, costs: Floats) -> Graph:
        """The edges that are not barred, both ways, for `scipy.sparse.csgraph`."""
        usable = np.isfinite(costs)
        a, b = self.edges[usable].T.astype(np.int32)
        size = len(self.points)
        return csr_array(
            (np.tile(costs[usable], 2), (np.concatenate([a, b]), np.concatenate([b, a]))),
            shape=(size, size),
        )

    def extended(
        self, areas: Areas, points: Sequence[Point], links: Iterable[Sequence[int]], paved: bool
    ) -> "Mesh":
        """This mesh with more nodes, numbered on from its own, and edges to those near them.

        `links` are further edges, each of which has a new node at one end.
        """
        first = len(self.points)
        count = min(LINKS, first)
        near = np.ravel(self.index.query(np.array(points), count)[1])
        new = np.repeat(np.arange(len(points)) + first, count)
        edges = _each_once(np.column_stack([near, new]), _pairs(links))
        all_points = np.vstack([self.points, points])
        masks = {mask: number for number, mask in enumerate(self.masks)}
        stretches = _survey(areas, all_points[edges], masks)
        stretches[:, 0] += len(self.edges)
        return Mesh(
            all_points,
            np.vstack([self.edges, edges]),
            np.concatenate([self.paved, np.full(len(edges), paved)]),
            self.networks,
            list(masks),
            np.vstack([self.stretches, stretches]),
        )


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
    edges = _each_once(paved, drawn, neighbours(points))
    masks: dict[int, int] = {}
    stretches = _survey(areas, points[edges], masks)
    return Mesh(
        points, edges, np.isin(_keys(edges), _keys(paved)), networks, list(masks), stretches
    )


def neighbours(points: Floats) -> Ints:
    """The edges of a triangulation, and the other diagonal of each two triangles that adjoin."""
    triangles = Delaunay(points - points.mean(axis=0))
    corners, adjoining = triangles.simplices.astype(np.intp), triangles.neighbors
    sides = [corners[:, pair] for pair in ([0, 1], [1, 2], [2, 0])]
    triangle, corner = np.nonzero(adjoining >= 0)
    own = corners[triangle, corner]
    # Two corners are shared, so the difference of the sums is the difference of the third ones.
    sums = corners.sum(axis=1)
    opposite = sums[adjoining[triangle, corner]] - sums[triangle] + own
    return _each_once(*sides, np.column_stack([own, opposite]))


def _skirts(obstacle: BaseGeometry) -> list[list[Point]]:
    """The paths round an obstacle, a little way off."""
    margin = obstacle.buffer(CLEARANCE, join_style="mitre", mitre_limit=2.0)
    outlines = lines_of(margin.simplify(CLEARANCE / 2))
    return [points_of(shapely.segmentize(line, SKIRT_SPACING)) for line in outlines]


def _lattice(features: Floats) -> Floats:
    """The centres of a quadtree's squares, which are small where features are near."""
    known = features if len(features) else np.zeros((1, 2))
    index = KDTree(known)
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
        metres = index.query(centres)[0]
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
