"""A mesh with a cost on each edge: its regions, its landmarks, and the searches over it."""

from functools import cached_property
from math import dist

import numpy as np
from numpy.typing import NDArray

from battlesim.core.measures import Point
from battlesim.terrain.arrays import Doors, Floats, Ints, Singles
from battlesim.terrain.features.areas import Areas
from battlesim.terrain.features.tracing import survey
from battlesim.terrain.routing.mesh import Mesh
from battlesim.terrain.routing.searching import Guide, Threat, fill_regions, search

FAR, MANY_NODES = 3000.0, 1500
"""A search between points so far apart, on a mesh of so many nodes, goes by landmarks."""
VERY_FAR, VERY_MANY_NODES, HASTE = 8000.0, 50_000, 1.1
"""Past these too, it may settle for a way so many times as dear as the mesh's best."""
BATCH = 4096

NO_THREAT = Threat(np.zeros((0, 2)), np.zeros((0, 2)), 0.0, False)

_COMPASS = (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)


class Stretches:
    """How many metres of each mask the edges of a mesh pass over."""

    def __init__(self, mesh: Mesh, areas: Areas) -> None:
        self.mesh = mesh
        self._batches: list[tuple[NDArray[np.int16], NDArray[np.int16], Singles]] = []
        room = 4 * BATCH
        for first in range(0, len(mesh.edges), BATCH):
            lines = mesh.points[mesh.edges[first : first + BATCH]].reshape(-1, 4)
            while True:
                (owners, masks), metres = np.empty((2, room), np.int32), np.empty(room)
                count = survey.run(areas.table, lines, owners, masks, metres)
                if count <= room:
                    break
                room = 2 * count
            # Nothing times a barred mask's infinite rate would not be a number.
            lengths = (metres[:count] + 1e-9).astype(np.float32)
            self._batches.append(
                (owners[:count].astype(np.int16), masks[:count].astype(np.int16), lengths)
            )

    def costs(self, rates: Floats) -> Singles:
        """What each edge costs at some rates for the masks."""
        return np.concatenate(
            [np.bincount(owners, metres * rates[masks]) for owners, masks, metres in self._batches],
            dtype=np.float32,
        )


class Network:
    """`costs` are infinite for an edge that is barred, and no less than `least` for a metre."""

    def __init__(self, mesh: Mesh, costs: Singles, least: float) -> None:
        self._mesh, self._graph, self._costs = mesh, mesh.graph, costs
        self._by_eye = Guide(least, 1.0, np.zeros((0, 0), np.float32))
        labels, stack = np.full((2, len(mesh.points)), -1, np.int32)
        fill_regions.run(mesh.graph, costs, labels, stack)
        ranks = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
        self.regions: Ints = ranks.astype(np.int32)[labels]
        """For each node, the part of the mesh within which the troops can move, largest first."""

    def path(self, start: Point, starts: int, goal: Point, goals: int, threat: Threat) -> int:
        """Search between so many of the desk's doors. The path is left there, and counted."""
        guide, metres, nodes = self._by_eye, dist(start, goal), len(self.regions)
        if metres > FAR and nodes >= MANY_NODES:
            hasty = metres > VERY_FAR and nodes >= VERY_MANY_NODES
            guide = Guide(guide.least, HASTE if hasty else 1.0, self._landmarks)
        frontier, stamps, entries, exits, path = self._mesh.desk.room
        path.points[0, 0], path.points[0, 1] = start
        x, y = goal
        return search.run(
            self._graph, self._costs, guide, threat, frontier, next(stamps),
            entries, starts, exits, goals, x, y, path,
        )  # fmt: skip

    @cached_property
    def _landmarks(self) -> Singles:
        """A region's landmarks are its outermost nodes at the eight points of the compass.

        The cost between two nodes is at least the difference of their costs from a landmark.
        """
        mesh = self._mesh
        frontier, stamps, _, exits, path = mesh.desk.room
        blind = self._by_eye._replace(least=0.0)
        landmarks = np.empty((len(mesh.points), len(_COMPASS)), np.float32)
        for i, (east, north) in enumerate(_COMPASS):
            out = mesh.points[:, 0] * east + mesh.points[:, 1] * north
            out[mesh.drawn :] = -np.inf
            farthest = np.full(self.regions.max() + 1, -np.inf)
            np.maximum.at(farthest, self.regions, out)
            (tied,) = np.nonzero(out == farthest[self.regions])
            roots = tied[np.unique(self.regions[tied], return_index=True)[1]].astype(np.int32)
            doors = Doors(roots, np.zeros(len(roots)))
            search.run(
                self._graph, self._costs, blind, NO_THREAT, frontier, next(stamps),
                doors, len(roots), exits, 0, 0.0, 0.0, path,
            )  # fmt: skip
            landmarks[:, i] = frontier.spent[: len(mesh.points)]
        return landmarks
