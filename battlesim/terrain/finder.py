"""The quickest ways for one kind of troops, from cached trees of shortest paths on the mesh.

A tree gives each node a `Step` toward its root, pulled as straight as the ground allows. A way
joins the tree at whichever step in view promises least, and leaves it for the exact goal.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import dist, inf
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from battlesim.core.ground import Way
from battlesim.core.measures import Point
from battlesim.terrain.mesh import Graph, Mesh, Network, search
from battlesim.terrain.pace import Pace

BEND = 5.0
"""What a bend costs, so that a way stays straight unless it gains by turning."""
GRAIN = 128.0
"""Points in one square of this size look to the same nodes."""
PROXY_GRAINS = (64.0, 16.0)
"""Ways are sought between points of these grids, so that near neighbours share the work."""
PROXY_ERROR = 15.0
"""A way that costs this much more than its proxy's promised is sought afresh."""
HUB_GRAINS = (2048.0, 1024.0, 512.0, 256.0, 128.0)
"""A long route is sought between points of one of these grids."""
HUBS_APART = 10
"""It is the coarsest of which the route spans this many squares."""
HUB_DETOUR = 1.3
"""A hub is no good if the straight line to it costs this many times as much as open ground."""
ROOT_GRAIN = 256.0
"""A goal farther than this from any node shares a tree with its square of this size."""
FIRST_SEARCH = 1000.0
"""A tree is first grown this far past the node that is asked for."""
JOINS_TRIED = 3
CORNERS_TRIED = 8
TREE_NODES = 5_000_000
"""The cached trees together have room for this many nodes."""


class Step(NamedTuple):
    """A point on the way to a root: the cost from there, and the next at which it turns."""

    at: Point
    cost: float
    next: "Step | None" = None
    parent: "Step | None" = None
    """The next node of the tree, which the leg may pass by."""


class Tree:
    """The quickest ways to one node of a graph, grown as far as they are asked for."""

    def __init__(self, finder: "Finder", graph: Callable[[], Graph], root: int, at: Point) -> None:
        self._finder, self._graph, self._root = finder, graph, root
        self._steps = {root: Step(at, 0.0)}
        self._limit = 0.0
        self._costs: Sequence[float] = ()
        self._parents: Sequence[int] = ()

    def cost(self, node: int) -> float:
        """The cost along the graph's edges from a node, which must be connected to the root."""
        while not self._costs or self._costs[node] == inf:
            metres = dist(self._finder.mesh.point(node), self._steps[self._root].at)
            self._limit = max(3 * self._limit, 1.5 * metres + FIRST_SEARCH)
            self._costs, self._parents = search(self._graph(), self._root, self._limit)
        return self._costs[node]

    def step(self, node: int) -> Step:
        """The step from a node whose `cost` has been asked for."""
        steps, costs, parents = self._steps, self._costs, self._parents
        branch = []
        while node not in steps:
            branch.append(node)
            node = parents[node]
        step, point = steps[node], self._finder.mesh.point
        for node in reversed(branch):
            step = steps[node] = self._pulled(point(node), costs[node] - costs[parents[node]], step)
        return step

    def _pulled(self, at: Point, cost: float, parent: Step) -> Step:
        """The step from a node to its parent, or past it while that is no dearer."""
        finder, to = self._finder, parent
        least = cost + to.cost
        if to.next and in_line(at, to.at, to.next.at):
            return Step(at, least, to.next, parent)
        # Nothing is gained by leaving a road, or the tree would have left it.
        rate = finder.pace[0].cost
        if (
            to.next
            and _on_road(cost, at, to.at, rate)
            and _on_road(to.cost - to.next.cost - BEND, to.at, to.next.at, rate)
        ):
            return Step(at, least, to, parent)
        while to.next and dist(at, to.next.at) * rate + to.next.cost <= least + BEND:
            cost = finder.cost(at, to.next.at) + to.next.cost
            if cost > least:
                break
            to, least = to.next, cost
        # A corner that `to` passes by may be the better place to turn.
        passed: list[Step] = []
        step = to.parent
        while step and step is not to.next and len(passed) < CORNERS_TRIED:
            passed.append(step)
            step = step.parent
        least, better = finder.best(at, passed, least)
        return Step(at, least + BEND, better or to, parent)


class Finder:
    """Ways between points on which the troops can stand."""

    def __init__(self, mesh: Mesh, pace: Pace) -> None:
        self.mesh, self.pace = mesh, pace
        self.network = Network(mesh, mesh.costs(pace))
        self._graph = self.network.graph
        self._hub = lru_cache(maxsize=1 << 12)(self._find_hub)
        self._near = lru_cache(maxsize=1 << 14)(self._find_near)
        self._root = lru_cache(maxsize=1 << 12)(self._find_root)
        self._join = lru_cache(maxsize=1 << 15)(self._find_join)
        self._turns = lru_cache(maxsize=1 << 14)(self._find_turns)
        self._goal_proxy = lru_cache(maxsize=1 << 12)(self._proxy)
        self._anchor = lru_cache(maxsize=1 << 12)(self._find_anchor)
        self.line = lru_cache(maxsize=1 << 15)(pace.line)
        self.cost = lru_cache(maxsize=1 << 16)(pace.cost)
        self._approaches = lru_cache(maxsize=1 << 10)(self._find_approaches)
        self._last_turn = lru_cache(maxsize=1 << 12)(self._find_last_turn)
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

    def region(self, at: Point) -> int | None:
        """The region of a point; None in a pocket too small to hold a node."""
        node = self._anchor(self._proxy(at))
        return None if node is None else self._regions[node]

    def legs(self, start: Point, goal: Point) -> tuple[float, list[Way]]:
        """The cost of the quickest way by the mesh, and its legs; infinite and none if barred."""
        proxy = self._proxy(start)
        turns = self._turns(proxy, self._goal_proxy(goal))
        if not turns:
            return inf, []
        # The proxy's first leg may slip through a gap that the true one misses.
        at = turns[0].at
        farther = (dist(start, at) - dist(proxy, at)) * self.pace.footing(*start).cost
        promised = self.line(proxy, at)[0] + farther + turns[0].cost
        way = self._by(start, turns, goal, promised + PROXY_ERROR)
        return way if way[1] else self._by(start, self._turns(start, goal), goal, inf)

    def long_legs(self, start: Point, goal: Point) -> tuple[float, list[Way]]:
        """`legs`, but a long way is shared with those whose ends lie a small part of it away."""
        grain = next((g for g in HUB_GRAINS if HUBS_APART * g <= dist(start, goal)), None)
        hubs = grain and (self._hub(start, grain), self._hub(goal, grain))
        if not hubs or not (turns := self._turns(*hubs)):
            return self.legs(start, goal)
        first_cost, first, turns = self._nearest_turn(start, turns, 1)
        last_cost, last, turns = self._nearest_turn(goal, turns[::-1], -1)
        between = self._between(turns[::-1])
        if first is None or last is None or between is None:
            return self.legs(start, goal)
        return first_cost + BEND + last_cost, [first, *between, last]

    def reached_from(self, at: Point) -> list[tuple[int, Point]]:
        """Some nodes round a point, in the region that it belongs to."""
        anchor = self._anchor(at)
        if anchor is None:
            return []
        near = [(anchor, self.mesh.point(anchor)), *self._near(*_square(at))]
        return [each for each in near if self._regions[each[0]] == self._regions[anchor]]

    def best(
        self, start: Point, steps: Sequence[Step], least: float = inf
    ) -> tuple[float, Step | None]:
        """The lowest cost from a point by way of a step, and that step if it is below `least`."""
        if not steps:
            return least, None
        # A straight line keeps to a road only if it starts on one.
        rate, best = min(self.pace[0].cost, self.pace.footing(*start).cost), None
        for bound, i in sorted([(dist(start, s[0]) * rate + s[1], i) for i, s in enumerate(steps)]):
            if bound >= least - 1e-6:
                break
            cost = self.cost(start, steps[i].at) + steps[i].cost
            if cost < least:
                best, least = steps[i], cost
        return least, best

    def _find_hub(self, at: Point, grain: float) -> Point:
        """The nearest point of a grid, or of a finer one if bad ground lies between."""
        while grain >= HUB_GRAINS[-1]:
            hub = round(at[0] / grain) * grain, round(at[1] / grain) * grain
            if self.cost(at, hub) <= HUB_DETOUR * self.pace[0].cost * dist(at, hub) + BEND:
                return hub
            grain /= 2
        return self._proxy(at)

    def _nearest_turn(
        self, end: Point, turns: list[Step], sign: int
    ) -> tuple[float, Way | None, list[Step]]:
        """The cost and the leg by which to join some turns, and the turns from there on.

        With a `sign` of -1 the turns are reversed, and the leg is the one that leaves them.
        """
        least, best, skipped = inf, None, 0
        for i, turn in enumerate(turns):
            cost, leg = self.line(*(end, turn.at)[::sign])
            if cost + sign * turn.cost < least:
                least, best, skipped = cost + sign * turn.cost, leg, i
            later = turns[i + 1 : i + 2]
            if not later or dist(end, later[0].at) > dist(turn.at, later[0].at):
                break  # this turn does not lie behind
        return least, best, turns[skipped:]

    def _between(self, turns: Sequence[Step]) -> list[Way] | None:
        """The legs from each turn to the next; None if one that grazes an obstacle is barred."""
        legs = [leg for a, b in pairwise(turns) if (leg := self.line(a.at, b.at)[1])]
        return legs if len(legs) == len(turns) - 1 else None

    def _proxy(self, at: Point) -> Point:
        """A point of a grid, close by on the same ground, whose answers serve for this one too."""
        x, y = at
        areas = self.pace.areas
        for grain in PROXY_GRAINS:
            px, py = round(x / grain) * grain, round(y / grain) * grain
            if not areas.cuts(x, y, px, py):
                return px, py
        return at

    def _by(
        self, start: Point, turns: Sequence[Step], goal: Point, cost: float
    ) -> tuple[float, list[Way]]:
        """The way from a start to a goal by some turning points, less any that lie behind.

        There is none unless it joins them at less than `cost`.
        """
        pace = self.pace
        first, skipped = None, 0
        for i, (at, to_go, _, _) in enumerate(turns):
            metres = dist(start, at)
            if metres * pace.least_cost + to_go < cost:
                leg_cost, leg = pace.line(start, at)
                if leg_cost + to_go < cost:
                    cost, first, skipped = leg_cost + to_go, leg, i
            if i and metres > GRAIN:
                break
        if first is None:
            return inf, []
        turns = turns[skipped:]
        last_cost, last = self.line(turns[-1].at, goal)
        cost += BEND + last_cost - turns[-1].cost
        between = self._between(turns)
        if last is None or between is None or cost == inf:
            return inf, []
        return cost, [first, *between, last]

    def _find_turns(self, start: Point, goal: Point) -> list[Step]:
        """Where the way between two points turns. Only the differences of the costs count."""
        root = self._root(goal)
        step = root and self._join(start, *root)
        turns = []
        while step:
            turns.append(step)
            step = step.next
        if not turns:
            return turns

        # The root is only near the goal: leave the tree as early as is no dearer.
        cost = self.line(turns[-1].at, goal)[0]
        while len(turns) > 1:
            earlier = self.line(turns[-2].at, goal)[0]
            if earlier > turns[-2].cost - turns[-1].cost + cost:
                break
            cost = earlier
            turns.pop()
        if turns[-1].next:
            return turns

        # The way turns at the root itself, for which another node near the goal may do better.
        before = turns[-2].at if len(turns) > 1 else start
        turn = self._last_turn(before, turns[-1].at, goal)
        if len(turns) == 1:
            return [Step(turn, 0.0)]
        return [*turns[:-1], Step(turn, turns[-2].cost - self.line(before, turn)[0] - BEND)]

    def _find_last_turn(self, at: Point, root: Point, goal: Point) -> Point:
        least = self.cost(at, root) + self.cost(root, goal)
        _, better = self.best(at, self._approaches(goal), least)
        return better.at if better else root

    def _find_approaches(self, goal: Point) -> list[Step]:
        return [Step(at, self.cost(at, goal)) for _, at in self._near(*_square(goal))]

    def _find_join(self, start: Point, root: Point, anchor: int) -> Step | None:
        """The step for which to make."""
        for nodes in self._widening(start):
            if step := self.best(start, self._steps(start, root, anchor, nodes))[1]:
                return step
        return None

    def _find_anchor(self, at: Point) -> int | None:
        """A near node that the troops can walk straight to, in the largest region if they can."""
        found = None
        for nodes in self._widening(at):
            ranked = sorted((self._regions[n], dist(at, point), n, point) for n, point in nodes)
            for region, _, node, point in ranked:
                if found is not None and region >= self._regions[found]:
                    break
                if self.cost(at, point) < inf:
                    found = node
            if found is not None and not self._regions[found]:
                break
        return found

    def _widening(self, at: Point) -> Iterator[Sequence[tuple[int, Point]]]:
        """The nodes near a point, then more and more of them."""
        yield self._near(*_square(at))
        for count in (32, 256):
            yield [(node, self.mesh.point(node)) for node in self.mesh.nearest(at, count)]

    def _find_near(self, column: int, row: int) -> list[tuple[int, Point]]:
        nodes = self.mesh.round_about((column * GRAIN, row * GRAIN))
        return [(node, self.mesh.point(node)) for node in nodes]

    def _steps(
        self, start: Point, root: Point, anchor: int, nodes: Iterable[tuple[int, Point]]
    ) -> list[Step]:
        """The steps from the likeliest of some nodes, and the two that follow each."""
        tree, regions = self._tree(root, anchor), self._regions
        ranked = sorted(
            (cost + tree.cost(node), node)
            for node, at in nodes
            if regions[node] == regions[anchor] and (cost := self.cost(start, at)) < inf
        )
        steps: dict[Point, Step] = {}
        for _, node in ranked[:JOINS_TRIED]:
            step: Step | None = tree.step(node)
            for _ in range(3):
                if step:
                    steps[step.at] = step
                    step = step.next
        return list(steps.values())

    def _find_root(self, goal: Point) -> tuple[Point, int] | None:
        """Where the tree for a goal has its root, and the anchor of that point."""
        node = self._anchor(goal)
        if node is None:
            return None
        if dist(self.mesh.point(node), goal) > ROOT_GRAIN:
            x, y = (round(metres / ROOT_GRAIN) * ROOT_GRAIN for metres in goal)
            if self.cost((x, y), goal) < inf:
                anchor = self._anchor((x, y))
                if anchor is not None and self._regions[anchor] == self._regions[node]:
                    return (x, y), anchor
        return self.mesh.point(node), node

    def _plant(self, root: Point, anchor: int) -> Tree:
        mesh, graph = self.mesh, self._graph
        if root == mesh.point(anchor):
            return Tree(self, lambda: graph, anchor, root)
        costs = {n: self.cost(root, mesh.point(n)) for n in (anchor, *mesh.round_about(root))}
        links = {node: cost for node, cost in costs.items() if cost < inf}

        def with_root() -> Graph:
            size = len(mesh.points) + 1
            rows = (
                np.append(graph.data, list(links.values())),
                np.append(graph.indices, np.array(list(links), np.int32)),
                np.append(graph.indptr, np.int32(graph.nnz + len(links))),
            )
            return csr_array(rows, shape=(size, size))

        return Tree(self, with_root, len(mesh.points), root)


def _square(at: Point) -> tuple[int, int]:
    return round(at[0] / GRAIN), round(at[1] / GRAIN)


def in_line(a: Point, b: Point, c: Point) -> bool:
    """Whether `b` lies on the line between the others, to within the rounding of a road's nodes."""
    ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], c[0] - b[0], c[1] - b[1]
    return ux * vx + uy * vy > 0 and abs(ux * vy - uy * vx) <= 0.002 * dist(a, c)


def _on_road(cost: float, a: Point, b: Point, open_rate: float) -> bool:
    return cost < 0.95 * open_rate * dist(a, b)
