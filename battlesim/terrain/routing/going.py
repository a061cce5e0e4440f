"""The ground as one kind of troops finds it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from math import dist, inf

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way, straight_way
from battlesim.terrain.features.areas import Areas
from battlesim.terrain.features.climbing import line_effort, steady_effort
from battlesim.terrain.features.crossings import Waters
from battlesim.terrain.features.tracing import line_cost
from battlesim.terrain.routing.dangers import Dangers
from battlesim.terrain.routing.detours import way_round
from battlesim.terrain.routing.finder import Finder
from battlesim.terrain.routing.network import EdgeMasks
from battlesim.terrain.routing.pace import Manner, Mobility, Pace, joined
from battlesim.terrain.routing.wagons import Wagons

GOOD_ENOUGH = 75.0
"""Troops walk straight without a thought if the ground adds no more effort than this."""
GENTLE = 0.04
"""Nor do they go round slopes that add no more than this to each metre."""
EITHER_BANK = 50.0
"""A goal that cannot be stood on is reached from either side, if one is no farther by this."""


class MapGoing:
    """`Going` on a map with features. The mesh is asked for only when a way must be sought."""

    def __init__(
        self,
        areas: Areas,
        gates: Sequence[str],
        waters: Waters,
        edge_masks: Callable[[], EdgeMasks],
        mobility: Mobility,
    ) -> None:
        self._waters = waters
        self._pace: Callable[[Manner], Pace] = cache(partial(Pace, areas, gates, mobility))
        self._walking = self._pace("walk")
        self._table, self._speeds, self._slopes = areas.table, self._walking.speeds, mobility.slopes
        self.finder = cache(lambda manner: Finder(edge_masks(), self._pace(manner)))
        # A walk is asked for again within a few turns or never, and old ones are dear to keep.
        self._rough_walk = lru_cache(maxsize=1 << 6)(self._find_walk)
        self._route = lru_cache(maxsize=1 << 10)(self._find_route)
        self._substitutes = lru_cache(maxsize=1 << 11)(self._find_substitutes)
        self.passable = self._walking.passable

    def straight(self, start: Point, goal: Point) -> Way | None:
        whole = steady_effort.run(self._table, self._speeds, self._slopes, *start, *goal)
        return (
            straight_way(start, goal, whole, inf)
            if whole >= 0.0
            else self._walking.line(start, goal)
        )

    def evenly(self, start: Point, goal: Point) -> Way | None:
        (x0, y0), (x1, y1) = start, goal
        whole = line_effort.run(self._table, self._speeds, self._slopes, x0, y0, x1, y1)
        if whole < 0.0:
            return self._walking.line(start, goal)
        return straight_way(start, goal, whole, inf) if whole < inf else None

    def is_open(self, start: Point, goal: Point) -> bool:
        (x0, y0), (x1, y1) = start, goal
        return line_cost.run(self._table, self._walking.rates, x0, y0, x1, y1) < inf

    def walk(self, start: Point, goal: Point, effort: float) -> Way:
        (x0, y0), (x1, y1) = start, goal
        whole = steady_effort.run(self._table, self._speeds, self._slopes, x0, y0, x1, y1)
        if whole >= 0.0:
            return straight_way(start, goal, whole, effort)
        return self._rough_walk(start, goal, effort)

    def route(
        self, start: Point, goal: Point, avoid: Sequence[Point] = (), keep_to_roads: bool = False
    ) -> Way | None:
        manner: Manner = "column" if keep_to_roads else "ride"
        way = self._route(manner, start, goal)
        if way is None or not avoid:
            return way
        if self._pace(manner).passable(*start):
            dangers, route = Dangers(avoid, start, goal), partial(self._route, manner)
            return way_round(way, dangers, self.finder(manner), route)
        out = self._way_out(self._pace(manner), start)
        rest = self.route(out.points[-1], goal, avoid, keep_to_roads)
        return rest and joined([out, rest])

    def connected(self, start: Point, goal: Point, blocked: Sequence[Point]) -> Way | None:
        return self._wagons.way(start, goal, blocked)

    def connections(
        self, starts: Sequence[Point], goals: Sequence[Point], blocked: Sequence[Point]
    ) -> list[bool | None]:
        return self._wagons.connections(starts, goals, blocked)

    @cached_property
    def _wagons(self) -> Wagons:
        return Wagons(self.finder("column"), partial(self._route, "column"))

    def _find_walk(self, start: Point, goal: Point, effort: float) -> Way:
        way = self._quickest("walk", start, goal, effort, GOOD_ENOUGH)
        return way or self._walk_near(start, goal).until(effort)

    def _find_route(self, manner: Manner, start: Point, goal: Point) -> Way | None:
        pace = self._pace(manner)
        if pace.passable(*start):
            return self._quickest(manner, start, goal)
        out = self._way_out(pace, start)
        rest = self._quickest(manner, out.points[-1], goal)
        return rest and joined([out, rest])

    def _quickest(
        self, manner: Manner, start: Point, goal: Point, effort: float = inf, slack: float = 1.0
    ) -> Way | None:
        """The first `effort` of the straight line, or of the way by the mesh if that is better.

        The mesh is not searched if it could gain no more than `slack`. Nor do troops leave the
        straight line for `GENTLE` slopes, on which some bend always saves a little.
        """
        pace = self._pace(manner)
        cost, for_slopes, least_for_slopes = pace.cost(start, goal)
        if cost == inf and not (pace.passable(*start) and pace.passable(*goal)):
            return None
        metres = dist(start, goal)
        to_beat = cost - min(for_slopes - least_for_slopes, slack + GENTLE * metres)
        worth_it = to_beat > metres * pace.least + least_for_slopes + slack
        if worth_it and (way := self.finder(manner).way(start, goal, effort, to_beat)):
            return way
        line = pace.line(start, goal)
        return line and line.until(effort)

    def _walk_near(self, start: Point, goal: Point) -> Way:
        """The whole of a walk that starts on barred ground, or cannot reach its goal."""
        out = self._way_out(self._walking, start)
        if out.points[-1] != start and (way := self._quickest("walk", out.points[-1], goal)):
            return joined([out, way])
        start = out.points[-1]
        region = self.finder("walk").region(start, thorough=True)
        near = round(goal[0], -1), round(goal[1], -1)
        spots = self._substitutes(near, region, start if region is None else None)
        ways = [way for spot in spots if (way := self._quickest("walk", start, spot))]
        return joined([out, min(ways, key=lambda way: way.efforts[-1])]) if ways else out

    def _find_substitutes(
        self, goal: Point, region: int | None, pocket: Point | None
    ) -> list[Point]:
        """The nearest spot to a goal that can be reached, and perhaps one on its other side.

        They are reached from a region, or else in a straight line from a point in a `pocket`.
        """
        finder = self.finder("walk")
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
