"""How fast one kind of troops gets over each kind of ground, and along a line or a path."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import inf
from threading import local
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Surface, Way, new_way
from battlesim.terrain.arrays import Floats
from battlesim.terrain.features import shapes as bit
from battlesim.terrain.features.areas import Areas
from battlesim.terrain.features.climbing import Slopes, add_slopes, slope_cost
from battlesim.terrain.features.tracing import WayBuffer, line_cost, trace

OFF_ROAD_WEIGHT = 1.5
"""What a column that keeps to the roads reckons effort off them at."""

Manner = Literal["walk", "ride", "column"]
"""Roads are open going to those who walk, give speed to those who ride, and draw a column."""


class Mobility(NamedTuple):
    """How one kind of troops takes the ground."""

    speeds: Mapping[Surface, float]
    slopes: Slopes
    steep: int
    """The bit of the ground that is too steep for them, or 0."""
    on_steep: float
    """The share of their speed that they keep there, off the roads."""


class _Buffers(local):
    """Each thread's own arrays for tracing a way, with views that give Python's numbers."""

    def __init__(self, size: int = 256) -> None:
        line = np.zeros((2, 2))
        self.line: tuple[Floats, Any] = line, line.ravel().data
        self.level, self.sloped = _way_buffer(size), _way_buffer(size)


def _way_buffer(size: int) -> tuple[Any, ...]:
    xs, ys, efforts, gate_efforts = np.zeros((4, size))
    buffer = WayBuffer(xs, ys, efforts, np.zeros(size, np.int32), gate_efforts)
    return buffer, *(array.data for array in buffer)


_buffers = _Buffers()


class Pace:
    """For each mask, the `speeds` of some troops, and the `rates` at which they reckon a metre."""

    def __init__(
        self, areas: Areas, gates: Sequence[str], mobility: Mobility, manner: Manner
    ) -> None:
        self.areas, self.table, self._gates = areas, areas.table, gates
        self.slopes = mobility.slopes
        self._is_level = not len(self.slopes.directory)
        roads: dict[Surface, float] = {"road": 1, "track": 1} if manner == "walk" else {}
        self.speeds = _speeds({**mobility.speeds, **roads}, mobility.steep, mobility.on_steep)
        weights = np.where(_has(bit.ROAD | bit.TRACK) | (manner != "column"), 1.0, OFF_ROAD_WEIGHT)
        with np.errstate(divide="ignore"):
            self.rates: Floats = weights / self.speeds
        self.least = float(self.rates.min())
        """No metre costs less."""
        paved = 1.001 * float(self.rates[[bit.ROAD, bit.TRACK]].max())
        self.paved = min(paved, 0.95 * float(self.rates[0]))
        """A metre that costs less than this is on a road that is worth keeping to."""

    def passable(self, x: float, y: float) -> bool:
        """Whether the troops can stand here."""
        return self.speeds.item(self.areas.at(x, y)) > 0.0

    def cost(self, start: Point, goal: Point) -> tuple[float, float, float]:
        """The cost of the straight line, infinite if it is barred; the part of that which is for
        slopes; and the least that any way between its ends pays for slopes."""
        (x0, y0), (x1, y1) = start, goal
        cost = line_cost.run(self.table, self.rates, x0, y0, x1, y1)
        if self._is_level or cost == inf:
            return cost, 0.0, 0.0
        slopes, least = slope_cost.run(self.slopes, x0, y0, x1, y1)
        return cost + slopes, slopes, least

    def line(self, start: Point, goal: Point) -> Way | None:
        """The straight line, with a point wherever the speed changes; None if it is barred."""
        line, ends = _buffers.line
        ends[0], ends[1] = start
        ends[2], ends[3] = goal
        return self.along(line, 2)

    def along(self, points: Floats, count: int, effort: float = inf) -> Way | None:
        """The first `effort` of the way through the first `count` points; None if it is barred."""
        level, xs, ys, efforts, gates, gate_efforts = _buffers.level
        length, entered = trace.run(self.table, self.speeds, points, count, effort, level)
        if not length:
            return None
        gate_efforts = gate_efforts[:entered]
        if not self._is_level and length + entered <= len(xs):
            sloped, xs, ys, efforts, _, on_the_level = _buffers.sloped
            length = add_slopes.run(self.slopes, level, length, effort, sloped)
            if entered:
                scale = on_the_level[:length], efforts[:length]
                gate_efforts = [_rescaled(each, *scale) for each in gate_efforts]
        if length + entered > len(xs):
            _Buffers.__init__(_buffers, 2 * (length + entered))
            return self.along(points, count, effort)
        listed: Sequence[tuple[float, str]] = ()
        if entered:
            names = map(self._gates.__getitem__, gates[:entered])
            listed = _each_once(zip(gate_efforts, names, strict=True))
        places = list(zip(xs[:length], ys[:length]))  # noqa: B905  (a keyword doubles its cost)
        way = new_way((places, efforts[:length].tolist(), True, listed))
        return way if efforts[length - 1] <= effort else way.until(effort)


def _rescaled(effort: float, level: Sequence[float], sloped: Sequence[float]) -> float:
    """An effort on the level, as it is with the slopes. The lists have both for the same points."""
    after = bisect_right(level, effort)
    if after == len(level):
        return sloped[-1]
    rate = (sloped[after] - sloped[after - 1]) / (level[after] - level[after - 1])
    return rate * (effort - level[after - 1]) + sloped[after - 1]


def _has(bits: int, masks: int = bit.MASKS) -> NDArray[np.bool_]:
    """For each of the first so many masks, whether it has any of some bits."""
    return np.arange(masks, dtype=np.int32) & bits > 0


def _speeds(given: Mapping[Surface, float], steep: int, on_steep: float) -> Floats:
    """The speed on each mask."""
    has = partial(_has, masks=bit.STEEP_FOR_GUNS)  # Steep ground, in the last bits, comes last.

    def on(bits: int, surface: Surface, elsewhere: Floats | float = inf) -> Floats:
        return np.where(has(bits), float(given.get(surface, 1.0)), elsewhere)

    water, stream = has(bit.WATER), has(bit.STREAM)
    # Of water and a stream at one spot, it is the water that must be crossed.
    bridged = np.where(
        water, has(bit.OVER_WATER), (stream & has(bit.OVER_STREAM)) | has(bit.OVER_LAND)
    )
    paved = has(bit.ROAD | bit.TRACK) & ~(stream & has(bit.BROKEN_OVER_STREAM))
    rough = on(bit.VILLAGE, "village", np.minimum(on(bit.WOODS, "woods"), on(bit.MARSH, "marsh")))
    rough = np.minimum(rough, on(bit.STREAM, "stream"))
    on_road = on(bit.ROAD, "road", on(bit.TRACK, "track", 1.0))
    speeds = np.select(
        [bridged, water | has(bit.BROKEN_OVER_LAND), paved, rough < inf],
        [on_road, 0.0, on_road, rough],
        1.0,
    )
    # A ford's banks are as slow as its water, or one on a river's line would cost nothing.
    speeds = np.minimum(speeds, on(bit.FORD, "ford"))
    repeats = bit.MASKS // len(speeds)
    off_road = np.tile(~(paved | bridged), repeats)
    slowed: Floats = np.tile(speeds, repeats) * np.where(_has(steep) & off_road, on_steep, 1.0)
    return slowed


def _each_once(gates: Iterable[tuple[float, str]]) -> list[tuple[float, str]]:
    firsts: dict[str, tuple[float, str]] = {}
    for gate in gates:
        firsts.setdefault(gate[1], gate)
    return list(firsts.values())


def joined(legs: Sequence[Way]) -> Way:
    """Some ways as one. Each starts where the one before it ends."""
    points, efforts = [legs[0].points[0]], [0.0]
    gates: list[tuple[float, str]] = []
    for leg_points, leg_efforts, _, leg_gates in legs:
        if leg_efforts[-1]:
            spent = efforts[-1]
            points += leg_points[1:]
            efforts += [spent + more for more in leg_efforts[1:]]
            if leg_gates:
                gates += [(spent + more, name) for more, name in leg_gates]
    if len(points) == 1:
        points, efforts = points * 2, efforts * 2
    return new_way((points, efforts, True, _each_once(gates) if gates else ()))
