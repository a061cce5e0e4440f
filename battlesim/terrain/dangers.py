"""Ways that keep clear of the enemy."""

from collections.abc import Sequence
from itertools import pairwise
from math import cos, inf, pi

import numpy as np
import shapely

from battlesim.core.ground import AVOID_METRES, Way
from battlesim.core.measures import Point
from battlesim.terrain.finder import BEND, Finder, parents_toward
from battlesim.terrain.mesh import Floats, Mesh, neighbours
from battlesim.terrain.pace import joined
from battlesim.terrain.shapes import lines_of, points_of

DREAD = 1e5
"""What a metre within an enemy's reach costs: more than any way round."""
RING_SIDES = 16
RING_RADIUS = AVOID_METRES / cos(pi / RING_SIDES) + 3.719
"""The sides of such a ring pass just outside the reach of the enemy at its centre."""


class Dangers:
    """The ground within reach of some enemies, less that within the same range of a way's ends."""

    def __init__(self, start: Point, goal: Point, enemies: Sequence[Point]) -> None:
        self._start, self._goal = start, goal
        self._enemies = sorted(set(enemies))

    def threaten(self, way: Way) -> bool:
        """Whether a way passes through danger."""
        xs, ys = zip(*way.points, strict=True)
        west, east = min(xs) - AVOID_METRES, max(xs) + AVOID_METRES
        south, north = min(ys) - AVOID_METRES, max(ys) + AVOID_METRES
        near = [(x, y) for x, y in self._enemies if west < x < east and south < y < north]
        points = np.array(way.points, float)
        return bool(near) and bool(self._exposure(points[:-1], points[1:], near).any())

    def on_edges(self, mesh: Mesh) -> Floats:
        """What the danger adds to the cost of each edge of a mesh."""
        a, b = mesh.points[mesh.edges[:, 0]], mesh.points[mesh.edges[:, 1]]
        enemies = np.array(self._enemies)
        low, high = enemies.min(axis=0) - AVOID_METRES, enemies.max(axis=0) + AVOID_METRES
        near = ((np.maximum(a, b) > low) & (np.minimum(a, b) < high)).all(axis=1)
        costs = np.zeros(len(a))
        for first in range(0, len(enemies), 16):  # a few at a time, to bound the arrays
            costs[near] += DREAD * self._exposure(a[near], b[near], self._enemies[first:][:16])
        return costs

    def way_round(self, finder: Finder) -> Way | None:
        """The quickest of the ways that pass through least danger."""
        start, goal, pace = self._start, self._goal, finder.pace
        first = len(finder.mesh.points)
        points = [start, goal]
        links = [(first + i, n) for i in (0, 1) if (n := finder.anchor(points[i])) is not None]
        reach = shapely.multipoints(self._enemies).buffer(RING_RADIUS, quad_segs=RING_SIDES // 4)
        for ring in map(points_of, lines_of(reach)):
            numbers = range(first + len(points), first + len(points) + len(ring) - 1)
            links += pairwise([*numbers, numbers[0]])
            points += ring[:-1]
        links += (neighbours(np.array(points)) + first).tolist()
        mesh = finder.mesh.extended(pace.areas, points, links, paved=False)

        path: list[tuple[Point, float]] = []
        for node in cheapest_path(mesh, mesh.costs(pace) + self.on_edges(mesh), first, first + 1):
            at = mesh.point(node)
            cost = path[-1][1] + self._cost(finder, path[-1][0], at) if path else 0.0
            while len(path) > 1:
                straighter = path[-2][1] + self._cost(finder, path[-2][0], at)
                if straighter > cost:
                    break
                cost = straighter
                path.pop()
            path.append((at, cost))
        if not path or path[-1][1] == inf:
            return None
        return joined(leg for (a, _), (b, _) in pairwise(path) if (leg := pace.line(a, b)[1]))

    def _cost(self, finder: Finder, a: Point, b: Point) -> float:
        exposure = self._exposure(np.array([a]), np.array([b]), self._enemies)
        return finder.pace.cost(a, b) + BEND + DREAD * float(exposure[0])

    def _exposure(self, a: Floats, b: Floats, enemies: Sequence[Point]) -> Floats:
        """The metres of each line from `a` to `b` that lie in danger, summed over the enemies."""
        centres = np.array([self._start, self._goal, *enemies], float)
        lengths = np.hypot(*(b - a).T)[:, None]
        ux, uy = ((b - a) / np.maximum(lengths, 1e-9)).T[:, :, None]
        dx, dy = centres[:, 0] - a[:, :1], centres[:, 1] - a[:, 1:]
        abreast = dx * ux + dy * uy
        half = np.sqrt(np.maximum(AVOID_METRES**2 - (dx * uy - dy * ux) ** 2, 0.0))
        enters, leaves = np.maximum(abreast - half, 0.0), np.minimum(abreast + half, lengths)

        def shared(*ends: int) -> Floats:
            begins, stops = enters[:, 2:], leaves[:, 2:]
            for end in ends:
                begins = np.maximum(begins, enters[:, end, None])
                stops = np.minimum(stops, leaves[:, end, None])
            overlap: Floats = np.maximum(stops - begins, 0.0)
            return overlap

        metres: Floats = (shared() - shared(0) - shared(1) + shared(0, 1)).sum(axis=1)
        metres[metres < 1e-3] = 0.0
        return metres


def cheapest_path(mesh: Mesh, costs: Floats, start: int, goal: int) -> list[int]:
    """The nodes of the cheapest path between two nodes; none if there is no path."""
    parents = parents_toward(mesh.graph(costs), goal)
    path = [start]
    while path[-1] != goal:
        if parents[path[-1]] < 0:
            return []
        path.append(parents[path[-1]])
    return path
