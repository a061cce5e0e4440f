"""The quickest ways for one kind of troops, from cached trees of shortest paths on the mesh.

A tree gives each node a `Step` toward its root, pulled as straight as the ground allows. A way
joins the tree at whichever step in view promises least, and leaves it for the exact goal.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from math import dist, inf
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from battlesim.core.ground import Way
from battlesim.core.measures import Point
from battlesim.terrain.mesh import Graph, Mesh
from battlesim.terrain.pace import Pace

BEND = 5.0
"""What a bend costs, so that a way stays straight unless it gains by turning."""
GRAIN = 128.0
"""Points in one square of this size look to the same nodes."""
ROOT_GRAIN = 256.0
"""A goal farther than this from any node shares a tree with its square of this size."""
FIRST_SEARCH = 4000.0
"""The cost to which a tree is first grown."""
TREE_NODES = 8_000_000
"""The cached trees together have room for this many nodes."""


class Step(NamedTuple):
    """A point on the way to a root: the cost from there, and the straight leg to the next."""

    at: Point
    cost: float
    leg: Way | None = None
    next: "Step | None" = None


def parents_toward(graph: Graph, root: int, limit: float = inf) -> Sequence[int]:
    """For each node within a cost of the root, the next on the way to it; negative for others."""
    _, parents = dijkstra(graph, indices=[root], return_predecessors=True, limit=limit)
    return memoryview(parents[0])


class Tree:
    """The quickest ways to one node of a graph, grown as far as they are asked for."""

    def __init__(
        self, mesh: Mesh, pace: Pace, graph: Callable[[], Graph], root: int, at: Point
    ) -> None:
        self._mesh, self._pace, self._graph, self._root = mesh, pace, graph, root
        self._steps = {root: Step(at, 0.0)}
        self._grow(FIRST_SEARCH)

    def step(self, node: int) -> Step:
        """The step from a node, which must be connected to the root."""
        steps = self._steps
        while node not in steps and self._parents[node] < 0:
            self._grow(3 * self._limit)
        branch = []
        while node not in steps:
            branch.append(node)
            node = self._parents[node]
        step = steps[node]
        for node in reversed(branch):
            step = steps[node] = self._pulled(self._mesh.point(node), step)
        return step

    def _grow(self, limit: float) -> None:
        self._limit, self._parents = limit, parents_toward(self._graph(), self._root, limit)

    def _pulled(self, at: Point, to: Step) -> Step:
        """The step from a point to `to`, or past it while that is no dearer."""
        cost, leg = self._pace.line(at, to.at)
        while to.next:
            past_cost, past_leg = self._pace.line(at, to.next.at)
            if past_cost + to.next.cost > cost + to.cost:
                break
            cost, leg, to = past_cost, past_leg, to.next
        return Step(at, cost + to.cost + BEND, leg, to)


class Finder:
    """Ways between points on which the troops can stand."""

    def __init__(self, mesh: Mesh, pace: Pace) -> None:
        self.mesh, self.pace = mesh, pace
        self._graph = mesh.graph(mesh.costs(pace))
        self._near = lru_cache(maxsize=1 << 14)(self._find_near)
        self._root = lru_cache(maxsize=1 << 12)(self._find_root)
        self._options = lru_cache(maxsize=1 << 15)(self._find_options)
        self._line = lru_cache(maxsize=1 << 12)(pace.line)
        trees = min(max(TREE_NODES // len(mesh.points), 8), 1024)
        self._tree = lru_cache(maxsize=trees)(self._plant)

    @cached_property
    def _regions(self) -> list[int]:
        """For each node, the region within which the troops can move; the largest is 0."""
        _, labels = connected_components(self._graph, directed=False)
        ranks: list[int] = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[
            labels
        ].tolist()
        return ranks

    def anchor(self, at: Point) -> int | None:
        """A near node that the troops can walk straight to, in the largest region if they can."""
        near = self._near(round(at[0] / GRAIN), round(at[1] / GRAIN))
        found = None
        for nodes in self._widening(at, near):
            for region, _, node, point in sorted(
                (self._regions[node], dist(at, point), node, point) for node, point in nodes
            ):
                if self.pace.cost(at, point) < inf:
                    if not region:
                        return node
                    found = node
                    break
        return found

    def region(self, at: Point) -> int | None:
        """The region of a point; None in a pocket too small to hold a node."""
        node = self.anchor(at)
        return None if node is None else self._regions[node]

    def legs(self, start: Point, goal: Point) -> tuple[float, list[Way]]:
        """The cost of the quickest way by the mesh, and its legs; infinite and none if barred."""
        root = self._root(goal)
        step = root and self._join(start, *root)
        if not step:
            return inf, []
        steps = [step]
        while step := step.next:
            steps.append(step)

        # The root is only near the goal: leave the tree as early as is no dearer.
        cost, last = self._line(steps[-1].at, goal)
        while len(steps) > 1:
            earlier_cost, earlier = self._line(steps[-2].at, goal)
            if earlier_cost > steps[-2].cost - steps[-1].cost + cost:
                break
            cost, last = earlier_cost, earlier
            steps.pop()
        first_cost, first = self.pace.line(start, steps[0].at)
        cost += first_cost + BEND + steps[0].cost - steps[-1].cost
        legs = [first, *(step.leg for step in steps[:-1]), last]
        return (cost, [leg for leg in legs if leg]) if cost < inf else (inf, [])

    def _join(self, start: Point, root: Point, anchor: int) -> Step | None:
        """The step for which to make."""
        column, row = round(start[0] / GRAIN), round(start[1] / GRAIN)
        step = self._best(start, self._options(root, anchor, column, row))
        if step is None:
            for nodes in self._widening(start, ()):
                if step := self._best(start, self._steps(root, anchor, nodes)):
                    break
        return step

    def _best(self, start: Point, steps: Sequence[Step]) -> Step | None:
        rate, cost_of = self.pace.least_cost, self.pace.cost
        best, least = None, inf
        for bound, i in sorted([(dist(start, s[0]) * rate + s[1], i) for i, s in enumerate(steps)]):
            if bound >= least - 1e-6:
                break
            step = steps[i]
            cost = cost_of(start, step.at) + step.cost
            if cost < least:
                best, least = step, cost
        return best

    def _widening(
        self, at: Point, near: Sequence[tuple[int, Point]]
    ) -> Iterator[Sequence[tuple[int, Point]]]:
        yield near
        for count in (32, 256):
            yield [(node, self.mesh.point(node)) for node in self.mesh.nearest(at, count)]

    def _find_near(self, column: int, row: int) -> list[tuple[int, Point]]:
        nodes = self.mesh.round_about((column * GRAIN, row * GRAIN))
        return [(node, self.mesh.point(node)) for node in nodes]

    def _find_options(self, root: Point, anchor: int, column: int, row: int) -> list[Step]:
        return self._steps(root, anchor, self._near(column, row))

    def _steps(self, root: Point, anchor: int, nodes: Iterable[tuple[int, Point]]) -> list[Step]:
        """The steps from some nodes, and the two that follow each."""
        tree, regions = self._tree(root, anchor), self._regions
        steps: dict[Point, Step] = {}
        for node, _ in nodes:
            step = tree.step(node) if regions[node] == regions[anchor] else None
            for _ in range(3):
                if step:
                    steps[step.at] = step
                    step = step.next
        return list(steps.values())

    def _find_root(self, goal: Point) -> tuple[Point, int] | None:
        """Where the tree for a goal has its root, and the anchor of that point."""
        node = self.anchor(goal)
        if node is None:
            return None
        if dist(self.mesh.point(node), goal) > ROOT_GRAIN:
            x, y = (round(metres / ROOT_GRAIN) * ROOT_GRAIN for metres in goal)
            if self.pace.cost((x, y), goal) < inf:
                anchor = self.anchor((x, y))
                if anchor is not None and self._regions[anchor] == self._regions[node]:
                    return (x, y), anchor
        return self.mesh.point(node), node

    def _plant(self, root: Point, anchor: int) -> Tree:
        mesh, graph = self.mesh, self._graph
        if root == mesh.point(anchor):
            return Tree(mesh, self.pace, lambda: graph, anchor, root)
        costs = {n: self.pace.cost(mesh.point(n), root) for n in (anchor, *mesh.round_about(root))}
        links = {node: cost for node, cost in costs.items() if cost < inf}

        def with_root() -> Graph:
            size = len(mesh.points) + 1
            rows = (
                np.append(graph.data, list(links.values())),
                np.append(graph.indices, np.array(list(links), np.int32)),
                np.append(graph.indptr, np.int32(graph.nnz + len(links))),
            )
            return csr_array(rows, shape=(size, size))

        return Tree(mesh, self.pace, with_root, len(mesh.points), root)
