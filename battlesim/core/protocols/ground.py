"""What rules, doctrines and the engine may ask of the ground."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import dist
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from battlesim.core.measures import Point
from battlesim.core.words import Branch, Cover

Terrain = Literal["open", "woods", "village", "marsh", "stream", "water"]
"""What lies under a point. `water` is a river or a lake."""

Surface = Literal["road", "track", "woods", "village", "marsh", "stream", "ford"]
"""What a rulebook gives a speed for. Open ground is 1; water is crossed only at a crossing."""


class Way(NamedTuple):
    """A path over the ground.

    Effort is the length of open ground that would take as long: 100 m at half speed is 200.
    Climbing adds to it.
    """

    points: Sequence[Point]
    """The first is the start. Between two points the way is straight."""
    efforts: Sequence[float]
    """The effort spent on reaching each point; the first is 0."""
    arrives: bool
    """Whether it ends at its goal, or as near to it as the ground allows."""
    gates: Sequence[tuple[float, str]] = ()
    """Each crossing or defile that it passes: the effort at its near end, and its name."""

    def until(self, effort: float) -> "Way":
        """The first part of this way, as far as `effort` goes."""
        points, efforts, _, gates = self
        if effort < 0.0:
            effort = 0.0
        if effort >= efforts[-1]:
            return self
        if effort < efforts[1] and not gates:  # by far the commonest case
            end = _between(points, efforts, 1, effort)
            return new_way(((points[0], end), (0.0, effort), False, ()))
        index = bisect_right(efforts, effort)
        end = _between(points, efforts, index, effort)
        gates = gates and gates[: bisect_left(gates, (effort,))]
        return new_way(([*points[:index], end], [*efforts[:index], effort], False, gates or ()))

    def beyond(self, effort: float) -> "Way":
        """What is left of this way once `effort` is spent."""
        points, efforts, arrives, gates = self
        if effort < 0.0:
            effort = 0.0
        index = bisect_right(efforts, effort)
        if index < len(efforts):
            start = _between(points, efforts, index, effort)
        else:
            start, effort = points[-1], efforts[-1]
        left = [0.0]
        for later in efforts[index:]:
            left.append(later - effort)
        gates = gates and [(at - effort, name) for at, name in gates if at >= effort]
        return new_way(([start, *points[index:]], left, arrives, gates or ()))

    def nearest(self, to: Point) -> tuple[float, float, Point]:
        """How near it comes to a point, and the effort and the place at which it does."""
        points, efforts, _, _ = self
        (x, y), (x0, y0) = to, points[0]
        best = dist(points[0], to), 0.0, points[0]
        for index in range(1, len(points)):
            x1, y1 = points[index]
            dx, dy = x1 - x0, y1 - y0
            part = (x - x0) * dx + (y - y0) * dy
            if part > 0.0:
                part /= dx * dx + dy * dy or 1.0
                part = part if part < 1.0 else 1.0
                point = x0 + dx * part, y0 + dy * part
                if (between := dist(point, to)) < best[0]:
                    before = efforts[index - 1]
                    best = between, before + (efforts[index] - before) * part, point
            x0, y0 = x1, y1
        return best

    def bounds(self, margin: float) -> tuple[float, float, float, float]:
        """The west, south, east and north of a box that holds it with `margin` to spare."""
        west, south = east, north = self.points[0]
        for x, y in self.points:
            if x < west:
                west = x
            elif x > east:
                east = x
            if y < south:
                south = y
            elif y > north:
                north = y
        return west - margin, south - margin, east + margin, north + margin

    def followed_by(self, rest: "Way") -> "Way":
        """This way and then `rest`, which starts where it ends."""
        spent, efforts, gates = self.efforts[-1], [*self.efforts], [*self.gates]
        for effort in rest.efforts[1:]:
            efforts.append(spent + effort)
        for effort, name in rest.gates:
            gates.append((spent + effort, name))
        return new_way(([*self.points, *rest.points[1:]], efforts, rest.arrives, gates))


new_way: Callable[[tuple[object, object, bool, object]], Way] = partial(tuple.__new__, Way)
"""Makes a `Way` of all four of its fields, in half the time."""


def straight_way(start: Point, goal: Point, whole: float, effort: float) -> Way:
    """The first `effort` of a straight line that takes `whole` at one speed.

    This is `Way.until` for the commonest walk, made quicker.
    """
    if effort >= whole or not whole:
        return new_way(((start, goal), (0.0, whole), True, ()))
    if effort < 0:
        effort = 0.0
    (x0, y0), (x1, y1), share = start, goal, effort / whole
    end = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
    return new_way(((start, end), (0.0, effort), False, ()))


def _between(points: Sequence[Point], efforts: Sequence[float], index: int, effort: float) -> Point:
    """The place that an effort reaches, on the leg that ends at a point."""
    (x0, y0), (x1, y1) = points[index - 1], points[index]
    part = (effort - efforts[index - 1]) / (efforts[index] - efforts[index - 1])
    return x0 + (x1 - x0) * part, y0 + (y1 - y0) * part


class Crossing(NamedTuple):
    """A way over a river. One that the map does not name is named after its position."""

    name: str
    kind: Literal["bridge", "ford", "pontoon"]
    at: Point


class Going(Protocol):
    """The ground as one kind of troops finds it. No way enters what they cannot pass.

    Troops who stand on such ground may always leave it, by the shortest way; if it is steep
    ground, or that shuts them in, they cross it toward their goal. Answers depend on the arguments
    alone, never on what was asked before.
    """

    def passable(self, x: float, y: float) -> bool:
        """Whether they can stand here."""

    def straight(self, start: Point, goal: Point) -> Way | None:
        """The straight line, or None if it meets ground that they cannot pass."""

    def evenly(self, start: Point, goal: Point) -> Way | None:
        """The `straight` line at less cost: its effort is spread evenly, unless it meets a gate."""

    def is_open(self, start: Point, goal: Point) -> bool:
        """Whether there is a `straight` line, at less cost than tracing it."""

    def walk(self, start: Point, goal: Point, effort: float) -> Way:
        """The first `effort` of the quickest way across country, round obstacles.

        Roads give no speed here, but are open going through anything. Repeated walks reach any
        goal that can be reached, and otherwise end as near to it as they can.
        """

    def route(
        self, start: Point, goal: Point, avoid: Sequence[Point] = (), keep_to_roads: bool = False
    ) -> Way | None:
        """The whole of the quickest way, using the roads; None if there is none.

        It stays `AVOID_METRES` from each of `avoid` where a way round exists, save near its own
        two ends. A column that must `keep_to_roads` reckons effort off them at one and a half
        times in choosing; the way's `efforts` are the true ones.
        """

    def connected(self, start: Point, goal: Point, blocked: Sequence[Point]) -> Way | None:
        """A wagon's way: like `route` keeping to roads, but None unless it avoids all `blocked`.

        It leaves the roads only to join them and at their end, so one enemy can cut it. An
        enemy within `AVOID_METRES` of its start cuts it too, if he is nearer than its goal.
        """

    def connections(
        self, starts: Sequence[Point], goals: Sequence[Point], blocked: Sequence[Point]
    ) -> list[bool | None]:
        """For many goals at once, whether wagons from any of `starts` get past all `blocked`.

        They go straight to the roads and from them. None leaves the question to `connected`.
        """


AVOID_METRES = 500.0
_ON_A_CROSSING_METRES = 30.0
DRY_SHOD: Mapping[Surface, float] = {"stream": 0.0, "marsh": 0.0}
"""Speeds under which a line is open only if it is over firm ground."""


Points = NDArray[np.float64]
"""A table with a row of x and y for each point."""
Rows = NDArray[np.intp]


class SightIndex(Protocol):
    """`Ground.in_sight` for many points at once. Of two as near, the one listed first wins."""

    def seen(self, eye: int, among: Rows, metres: float, most: int = 0) -> list[int]:
        """Those in sight of `eye` within `metres`: all as listed, or the `most` nearest first."""

    def nearest(
        self, eyes: Rows, among: Rows, metres: float, close: float
    ) -> tuple[list[int], list[int]]:
        """For each eye, the nearest in sight within `metres`, or -1; and, for each, whether a
        nearer one stands unseen within `close`."""


class Ground(Protocol):
    """The compiled map, with its bridges in one state.

    Beyond the map lies open plain, through which the rivers that leave it run on.
    """

    def __hash__(self) -> int:
        """A ground never changes, so answers may be cached under it."""

    @property
    def crossings(self) -> Sequence[Crossing]:
        """The crossings that can be used."""

    def terrain(self, x: float, y: float) -> Terrain:
        """What lies under a point."""

    def on_road(self, x: float, y: float) -> bool:
        """Whether a road or a track runs by this point."""

    def height(self, x: float, y: float) -> float:
        """Metres above the plain, or above the sea on a map with elevation."""

    def cover(self, at: Point, against: Point) -> Cover:
        """The best cover that troops `at` a point have from an enemy at `against`.

        A wall or an earthwork counts within 100 m behind it.
        """

    def in_sight(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        """Whether no hill, woods or village stands between two points; the same both ways.

        Troops near the edge of woods or a village see out and are seen.
        """

    def sight_index(self, points: Points) -> SightIndex:
        """For sight between the rows of a table, which its owner keeps up to date."""

    def going(self, speeds: Mapping[Surface, float], branch: Branch = "foot") -> Going:
        """The ground for troops with these speeds; open ground is 1, impassable 0, absent 1.

        The branch decides what slopes cost them, and which are too steep. No slope bars foot.
        """

    def bridge_site(self, near: Point) -> Point | None:
        """The nearest point of a river, if there is one within 1 km."""

    def altered(
        self,
        closed: frozenset[str] = frozenset(),
        pontoons: frozenset[Crossing] = frozenset(),
        defiles: frozenset[str] = frozenset(),
    ) -> "Ground":
        """The map with these crossings closed and built, and these named features as gates."""


def is_on_a_crossing(ground: Ground, at: Point) -> bool:
    """Whether a point is on a bridge or a ford, or at its very end."""
    return any(dist(each.at, at) <= _ON_A_CROSSING_METRES for each in ground.crossings)
