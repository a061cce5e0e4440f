"""The ground as one kind of troops finds it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from math import dist, inf

from battlesim.core.ground import Surface, Way
from battlesim.core.measures import Point
from battlesim.terrain.areas import Areas
from battlesim.terrain.clearings import Clearings
from battlesim.terrain.crossings import Waters
from battlesim.terrain.dangers import Dangers
from battlesim.terrain.detours import way_round
from battlesim.terrain.finder import Finder
from battlesim.terrain.mesh import Mesh
from battlesim.terrain.pace import Gate, Manner, Pace, joined
from battlesim.terrain.plain import evenly
from battlesim.terrain.wagons import Wagons

GOOD_ENOUGH = 75.0
"""Troops walk straight without a thought if the ground adds no more effort than this."""
LONG_RIDE = 1500.0
"""A route between points this far apart is shared with others like it."""
EITHER_BANK = 50.0
"""A goal that cannot be stood on is reached from either side, if one is no farther by this."""

_MANNERS: tuple[Manner, ...] = ("walk", "ride", "column")


class MapGoing:
    """`Going` on a map with features. The mesh is asked for only when a way must be sought."""

    def __init__(
        self,
        areas: Areas,
        clearings: Clearings,
        gates: Sequence[Gate],
        waters: Waters,
        mesh: Callable[[], Mesh],
        speeds: Mapping[Surface, float],
    ) -> None:
        self._waters, self._open = waters, clearings.hold
        self._paces = {manner: Pace(areas, gates, speeds, manner) for manner in _MANNERS}
        self._walking = self._paces["walk"]
        self._finder = cache(lambda manner: Finder(mesh(), self._paces[manner]))
        self._rough_walk = lru_cache(maxsize=1 << 13)(self._find_walk)
        self._route = lru_cache(maxsize=1 << 12)(self._find_route)
        self._stand_ins = lru_cache(maxsize=1 << 11)(self._find_stand_ins)

    def passable(self, x: float, y: float) -> bool:
        return self._walking.passable(x, y)

    def straight(self, start: Point, goal: Point) -> Way | None:
        if self._open(start, goal):
            return evenly(start, goal, dist(start, goal), inf)
        return self._walking.line(start, goal)[1]

    def walk(self, start: Point, goal: Point, effort: float) -> Way:
        if self._open(start, goal):
            return evenly(start, goal, dist(start, goal), effort)
        return self._rough_walk(start, goal, effort)

    def route(
        self, start: Point, goal: Point, avoid: Sequence[Point] = (), keep_to_roads: bool = False
    ) -> Way | None:
        manner: Manner = "column" if keep_to_roads else "ride"
        way = self._route(manner, start, goal)
        if way is None or not avoid:
            return way
        if self._paces[manner].passable(*start):
            dangers, route = Dangers(avoid, start, goal), partial(self._route, manner)
            return way_round(way, dangers, self._finder(manner), route)
        out = self._way_out(self._paces[manner], start)
        rest = self.route(out.points[-1], goal, avoid, keep_to_roads)
        return rest and joined([out, rest])

    def connected(self, start: Point, goal: Point, blocked: Sequence[Point]) -> Way | None:
        return self._wagons.way(start, goal, blocked)

    def _find_walk(self, start: Point, goal: Point, effort: float) -> Way:
        cost, way = self._walking.line(start, goal)
        if way is None:
            return joined(self._walk_round(start, goal), effort)
        if cost > dist(start, goal) + GOOD_ENOUGH:
            cost_round, legs = self._finder("walk").legs(start, goal)
            if cost_round < cost:
                return joined(legs, effort)
        return joined([way], effort) if way.gates else way.until(effort)

    @cached_property
    def _wagons(self) -> Wagons:
        return Wagons(self._finder("column"), partial(self._route, "column"))

    def _find_route(self, manner: Manner, start: Point, goal: Point) -> Way | None:
        out = self._way_out(self._paces[manner], start)
        pace, start = self._paces[manner], out.points[-1]
        metres = dist(start, goal)
        if metres < LONG_RIDE or not pace.passable(*goal):
            _, legs = self._quickest(manner, start, goal)
        else:
            cost, legs = self._finder(manner).long_legs(start, goal)
            # The straight line is dear to reckon, and can beat open ground only by a road.
            if cost > metres or max(pace.footing(*start).cost, pace.footing(*goal).cost) < 1:
                straight_cost, way = pace.line(start, goal)
                if way and straight_cost <= cost:
                    legs = [way]
        return joined([out, *legs]) if legs else None

    def _quickest(self, manner: Manner, start: Point, goal: Point) -> tuple[float, list[Way]]:
        """The better of the straight line and the way by the mesh, after its cost."""
        pace = self._paces[manner]
        cost, way = pace.line(start, goal)
        if cost > dist(start, goal) * pace.least_cost + 1.0 and pace.passable(*goal):
            by_mesh = self._finder(manner).legs(start, goal)
            if by_mesh[0] < cost:
                return by_mesh
        return cost, [way] if way else []

    def _walk_round(self, start: Point, goal: Point) -> list[Way]:
        """The legs of a walk whose straight line is barred."""
        finder = self._finder("walk")
        on_good_ground = self.passable(*start) and self.passable(*goal)
        if on_good_ground and (legs := finder.legs(start, goal)[1]):
            return legs
        out = self._way_out(self._walking, start)
        start = out.points[-1]
        cost, legs = self._quickest("walk", start, goal)
        if not legs:
            region = finder.region(start)
            near = round(goal[0], -1), round(goal[1], -1)
            for spot in self._stand_ins(near, region, start if region is None else None):
                cost, legs = min((cost, legs), self._quickest("walk", start, spot), key=_first)
        return [out, *legs]

    def _find_stand_ins(self, goal: Point, region: int | None, pocket: Point | None) -> list[Point]:
        """The nearest spot to a goal that can be reached, and perhaps one on its other side.

        They are reached from a region, or else in a straight line from a point in a `pocket`.
        """
        finder = self._finder("walk")
        spots: list[Point] = []
        farthest = inf
        for metres, spot in self._footholds(self._walking, goal):
            if metres > farthest:
                break
            if spots and dist(spot, spots[0]) ** 2 < metres**2 + dist(goal, spots[0]) ** 2:
                continue  # on the same side
            if self.straight(pocket, spot) if pocket else finder.region(spot) == region:
                spots.append(spot)
                farthest = metres + EITHER_BANK if len(spots) == 1 else 0.0
        return spots

    def _way_out(self, pace: Pace, start: Point) -> Way:
        """The shortest way to ground on which the troops can stand, on their own bank."""
        end = start
        if not pace.passable(*start):
            spots = (spot for _, spot in self._footholds(pace, start))
            end = next((spot for spot in spots if not self._waters.parts(start, spot)), start)
        return Way((start, end), (0.0, dist(start, end)), True)

    @staticmethod
    def _footholds(pace: Pace, near: Point) -> Iterator[tuple[float, Point]]:
        return (each for each in pace.areas.beside(*near) if pace.passable(*each[1]))


def _first(pair: tuple[float, object]) -> float:
    return pair[0]
