"""How fast one kind of troops gets over each kind of ground, and along a straight line."""

from collections.abc import Iterable, Mapping, Sequence
from math import hypot, inf
from typing import Literal, NamedTuple

from battlesim.core.ground import Surface, Way
from battlesim.core.measures import Point
from battlesim.terrain.areas import Areas
from battlesim.terrain.shapes import FIRST_GATE, MARSH, ROAD, STREAM, TRACK, VILLAGE, WATER, WOODS

OFF_ROAD_TOLL = 1.5
"""What a column that keeps to the roads reckons effort off them at."""
SHORT = 1e-4
"""A way's points stand this far short of an edge, so that nobody halts exactly on one."""

Manner = Literal["walk", "ride", "column"]
"""Roads are open going to those who walk, give speed to those who ride, and draw a column."""


class Gate(NamedTuple):
    """A crossing or a defile. `over` is the bit of the water that a crossing spans, if any."""

    name: str
    kind: Literal["bridge", "ford", "pontoon", "defile"]
    over: int = 0
    closed: bool = False


class Footing(NamedTuple):
    """What a mask means to some troops. `cost` is what a metre counts for in choosing a way."""

    speed: float
    cost: float
    gates: tuple[str, ...]


class Pace(dict[int, Footing]):
    """The footing of each mask, worked out when it is first met.

    `gates` are in the order of their bits.
    """

    def __init__(
        self, areas: Areas, gates: Sequence[Gate], speeds: Mapping[Surface, float], manner: Manner
    ) -> None:
        self.areas = areas
        self._gates = gates
        self._speeds: dict[Surface, float] = {**speeds, "open": 1.0}
        if manner == "walk":
            self._speeds |= {"road": 1.0, "track": 1.0}
        self._toll = OFF_ROAD_TOLL if manner == "column" else 1.0
        self.least_cost = 1 / max(self._speeds.values())
        """No metre costs less."""

    def __missing__(self, mask: int) -> Footing:
        near = list(self._gates_in(mask))
        gates = [gate for gate in near if mask & gate.over == gate.over]
        speed = self._speed(mask, [gate for gate in gates if gate.kind != "defile"])
        # A ford's banks are as slow as its water, or one on a river's line would cost nothing.
        if any(gate.kind == "ford" and not gate.closed for gate in near):
            speed = min(speed, self._speeds.get("ford", 1.0))
        toll = 1.0 if mask & (ROAD | TRACK) else self._toll
        names = tuple(dict.fromkeys(gate.name for gate in gates if not gate.closed))
        self[mask] = footing = Footing(speed, toll / speed if speed else inf, names)
        return footing

    def footing(self, x: float, y: float) -> Footing:
        """The footing at a point."""
        return self[self.areas.at(x, y)]

    def passable(self, x: float, y: float) -> bool:
        """Whether the troops can stand here."""
        return self[self.areas.at(x, y)][0] > 0

    def cost(self, start: Point, goal: Point) -> float:
        """The cost of the straight line; infinite if it is barred."""
        (x0, y0), (x1, y1) = start, goal
        mask = self.areas.at(x0, y0)
        cost = done = 0.0
        for share, bit in self.areas.cuts(x0, y0, x1, y1):
            rate = self[mask][1]
            if rate == inf:
                return inf
            cost += (share - done) * rate
            done = share
            mask ^= bit
        rate = self[mask][1]
        return inf if rate == inf else (cost + (1 - done) * rate) * hypot(x1 - x0, y1 - y0)

    def line(self, start: Point, goal: Point) -> tuple[float, Way | None]:
        """The straight line after its cost, with a point wherever the speed changes."""
        (x0, y0), (x1, y1) = start, goal
        mask = self.areas.at(x0, y0)
        speed, rate, inside = self[mask]
        if not speed:
            return inf, None
        length = hypot(x1 - x0, y1 - y0)
        cuts = self.areas.cuts(x0, y0, x1, y1)
        if not cuts:
            return length * rate, Way((start, goal), (0.0, length / speed), True)

        points, efforts, gates = [start], [0.0], []
        cost = costed = marked = 0.0
        for share, bit in cuts:
            mask ^= bit
            new_speed, new_rate, names = self[mask]
            if new_rate == rate and new_speed == speed and names == inside:
                continue
            if not new_speed:
                return inf, None
            metres = share * length - SHORT
            if metres < marked + SHORT:
                metres = marked
            cost += (metres - costed) * rate
            effort = efforts[-1] + (metres - marked) / speed
            if names:
                gates += [(effort, name) for name in names if name not in inside]
            if new_speed != speed and metres > marked:
                points.append((x0 + (x1 - x0) * metres / length, y0 + (y1 - y0) * metres / length))
                efforts.append(effort)
                marked = metres
            speed, rate, inside, costed = new_speed, new_rate, names, metres
        points.append(goal)
        efforts.append(efforts[-1] + (length - marked) / speed)
        return cost + (length - costed) * rate, Way(points, efforts, True, gates)

    def _gates_in(self, mask: int) -> Iterable[Gate]:
        bits = mask // FIRST_GATE
        while bits:
            index = bits.bit_length() - 1
            yield self._gates[index]
            bits ^= 1 << index

    def _speed(self, mask: int, crossings: Sequence[Gate]) -> float:
        def of(surface: Surface) -> float:
            return self._speeds.get(surface, 1.0)

        paved = of("road") if mask & ROAD else of("track") if mask & TRACK else None
        # Of water and a stream at one spot, it is the water that must be crossed.
        obstacle = mask & WATER or mask & STREAM
        crossings = [c for c in crossings if c.over == obstacle or not c.over]
        usable = [c for c in crossings if not c.closed and (c.over or not mask & WATER)]
        if usable:
            return 1.0 if paved is None else paved
        if mask & WATER or any(not c.over for c in crossings):
            return 0.0
        if paved is not None and not crossings:
            return paved
        if mask & VILLAGE:
            speed = of("village")
        else:
            speed = min(of("woods") if mask & WOODS else inf, of("marsh") if mask & MARSH else inf)
        speed = min(speed, of("stream") if mask & STREAM else inf)
        return 1.0 if speed == inf else speed


def joined(legs: Iterable[Way], effort: float = inf) -> Way:
    """The first `effort` of some ways, each of which starts where the one before it ends."""
    points: list[Point] = []
    efforts = [0.0]
    gates: dict[str, float] = {}
    for leg_points, leg_efforts, _, leg_gates in legs:
        spent = efforts[-1]
        if not points:
            points.append(leg_points[0])
        if leg_efforts[-1]:
            points += leg_points[1:]
            efforts += [spent + more for more in leg_efforts[1:]]
            for more, name in leg_gates:
                gates.setdefault(name, spent + more)
            if efforts[-1] > effort:
                break
    if len(points) == 1:
        points, efforts = points * 2, efforts * 2
    listed = [(at, name) for name, at in gates.items()] if gates else ()
    return Way(points, efforts, True, listed).until(effort)
