"""A mesh with a cost on each edge: its regions, its landmarks, and the searches over it."""

from functools import cached_property
from math import dist

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from battlesim.core.measures import Point
from battlesim.terrain.arrays import EntryNodes, Floats, Ints, Singles
from battlesim.terrain.features.areas import Areas
from battlesim.terrain.features.climbing import Slopes, fill_ups_and_downs
from battlesim.terrain.features.tracing import split_by_mask
from battlesim.terrain.routing.mesh import Mesh
from battlesim.terrain.routing.searching import Heuristic, Threat, search

FAR, MANY_NODES = 3000.0, 1500
"""A search between points so far apart, on a mesh of so many nodes, goes by landmarks."""
VERY_FAR, VERY_MANY_NODES, GREED = 8000.0, 50_000, 1.1
"""Past these too, a search may settle for a way `GREED` times as dear as the mesh's best."""
BATCH = 4096

NO_THREAT = Threat(np.zeros((0, 2)), np.zeros((0, 2)), 0.0, False)

_COMPASS = (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)


class EdgeMasks:
    """How many metres of each mask the edges of a mesh pass over, and their ups and downs."""

    def __init__(self, mesh: Mesh, areas: Areas, slopes: Slopes) -> None:
        self.mesh = mesh
        self._heights = np.zeros((len(mesh.edges), 2), np.float32)
        self._batches: list[tuple[NDArray[np.int16], NDArray[np.int16], Singles]] = []
        capacity = 4 * BATCH
        for first in range(0, len(mesh.edges), BATCH):
            lines = mesh.points[mesh.edges[first : first + BATCH]].reshape(-1, 4)
            if len(slopes.directory):
                fill_ups_and_downs.run(slopes, lines, self._heights[first : first + BATCH])
            while True:
                (owners, masks), metres = np.empty((2, capacity), np.int32), np.empty(capacity)
                count = split_by_mask.run(areas.table, lines, owners, masks, metres)
                if count <= capacity:
                    break
                capacity = 2 * count
            # A length of 0 times a barred mask's infinite rate would be NaN.
            lengths = (metres[:count] + 1e-9).astype(np.float32)
            self._batches.append(
                (owners[:count].astype(np.int16), masks[:count].astype(np.int16), lengths)
            )

    def costs(self, rates: Floats, slopes: Slopes) -> Singles:
        """What each edge costs at some rates for the masks, and some efforts for slopes."""
        level = np.concatenate(
            [np.bincount(owners, metres * rates[masks]) for owners, masks, metres in self._batches],
            dtype=np.float32,
        )
        total, steep = self._heights.T
        costs: Singles = level + (slopes.climb / 2 * total + slopes.scramble * steep)
        return costs


class Network:
    """`costs` are infinite for an edge that is barred, and no less than `least` for a metre."""

    def __init__(self, mesh: Mesh, costs: Singles, least: float) -> None:
        self._mesh, self._graph, self._costs = mesh, mesh.graph, costs
        self._straight_line = Heuristic(least, 1.0, np.zeros((0, 0), np.float32))
        (one, other), nodes = mesh.edges[costs < np.inf].T, len(mesh.points)
        passable = coo_array((np.ones(len(one), np.bool_), (one, other)), shape=(nodes, nodes))
        _, labels = connected_components(passable, directed=False)
        ranks = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
        self.regions: Ints = ranks.astype(np.int32)[labels]
        """For each node, the part of the mesh within which the troops can move, largest first."""

    def path(self, start: Point, starts: int, goal: Point, goals: int, threat: Threat) -> int:
        """Search from the workspace's first `starts` entry nodes to its first `goals`.

        It leaves the path in the workspace, and returns the number of its points; 0 if none.
        """
        heuristic, metres, nodes = self._straight_line, dist(start, goal), len(self.regions)
        if metres > FAR and nodes >= MANY_NODES:
            rough = metres > VERY_FAR and nodes >= VERY_MANY_NODES
            heuristic = Heuristic(heuristic.least, GREED if rough else 1.0, self._landmarks)
        work = self._mesh.workspace
        work.path.points[0] = start
        x, y = goal
        return search.run(
            self._graph, self._costs, heuristic, threat, work.frontier, next(work.stamps),
            work.starts, starts, work.goals, goals, x, y, work.path,
        )  # fmt: skip

    @cached_property
    def _landmarks(self) -> Singles:
        """A region's landmarks are its outermost nodes at the eight points of the compass.

        The cost between two nodes is at least the difference of their costs from a landmark.
        """
        mesh, work = self._mesh, self._mesh.workspace
        no_estimate = self._straight_line._replace(least=0.0)
        landmarks = np.empty((len(mesh.points), len(_COMPASS)), np.float32)
        for i, (east, north) in enumerate(_COMPASS):
            out = mesh.points[:, 0] * east + mesh.points[:, 1] * north
            out[mesh.drawn :] = -np.inf
            farthest = np.full(self.regions.max() + 1, -np.inf)
            np.maximum.at(farthest, self.regions, out)
            (tied,) = np.nonzero(out == farthest[self.regions])
            roots = tied[np.unique(self.regions[tied], return_index=True)[1]].astype(np.int32)
            entries = EntryNodes(roots, np.zeros(len(roots)))
            search.run(
                self._graph, self._costs, no_estimate, NO_THREAT, work.frontier, next(work.stamps),
                entries, len(roots), work.goals, 0, 0.0, 0.0, work.path,
            )  # fmt: skip
            landmarks[:, i] = work.frontier.spent[: len(mesh.points)]
        return landmarks
