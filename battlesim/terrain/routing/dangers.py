"""The ground within reach of the enemy, and the shortest way round it on an open plain."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import repeat
from math import acos, atan2, ceil, cos, dist, floor, hypot, inf, pi, sin, sqrt

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import AVOID_METRES, Way

RING_SIDES = 16
RING_RADIUS = AVOID_METRES / cos(pi / RING_SIDES) + 3.719
"""The sides of such a ring pass just outside the reach of the enemy at its centre."""
GREED = 1.1
"""A way round may be this many times as long as the shortest, which spares most of the search."""

_REACH = AVOID_METRES**2
_GRAZE = 1e-3
_SIDE = 2 * pi / RING_SIDES
_PAST_TANGENT = acos(AVOID_METRES / RING_RADIUS) - 0.001
_CORNERS = [(RING_RADIUS * cos(i * _SIDE), RING_RADIUS * sin(i * _SIDE)) for i in range(RING_SIDES)]


class Dangers:
    """The ground within reach of some enemies, less that within the same range of some `ends`."""

    def __init__(self, enemies: Sequence[Point], *ends: Point) -> None:
        self.enemies = sorted(enemies)
        self._ends = ends

    def threaten(self, way: Way) -> bool:
        """Whether a way passes through danger."""
        return next(self.along(way), None) is not None

    def along(self, way: Way) -> Iterator[float]:
        """The efforts at which a way enters and leaves each danger."""
        points, efforts = way.points, way.efforts
        for i in range(len(points) - 1 if self.enemies else 0):
            for enters, leaves, _ in self.met(points[i], points[i + 1]):
                effort = efforts[i + 1] - efforts[i]
                yield efforts[i] + effort * enters
                yield efforts[i] + effort * leaves

    def met(self, a: Point, b: Point) -> list[tuple[float, float, Point]]:
        """The shares of a straight line at which it enters and leaves danger, and from whom."""
        (x0, y0), (x1, y1), enemies = a, b, self.enemies
        west, east = (x0, x1) if x0 < x1 else (x1, x0)
        first = bisect_left(enemies, (west - AVOID_METRES,))
        near = enemies[first : bisect_left(enemies, (east + AVOID_METRES,), first)]
        length = hypot(x1 - x0, y1 - y0)
        if not near or not length:
            return []
        ux, uy = (x1 - x0) / length, (y1 - y0) / length
        chords = _chords(near, x0, y0, ux, uy, length)
        if not chords:
            return chords
        exempt = sorted(_chords(self._ends, x0, y0, ux, uy, length))
        met = []
        for enters, leaves, enemy in chords:
            for begins, stops, _ in exempt:
                if begins <= enters < stops:
                    enters = stops
                elif begins < leaves <= stops:
                    leaves = begins
            if leaves - enters > _GRAZE:
                met.append((enters / length, leaves / length, enemy))
        return met

    def skirted(self, start: Point, goal: Point) -> list[Point] | None:
        """The points of a way between two points that meets no danger, if there is one.

        This is A* among the corners of the enemies' rings. A line is tested only when its turn
        comes, and if an enemy bars it, lines to either side of him take its place.
        """
        came_from: dict[Point, Point] = {}
        tried: set[tuple[Point, Point]] = set()
        lines = [(0.0, 0.0, start, goal)]
        while lines:
            _, metres, at, to = heappop(lines)
            if to in came_from:
                continue
            if met := self.met(at, to):
                enemy = min(met)[2]
                if (at, enemy) not in tried:
                    tried.add((at, enemy))
                    for turn in self._either_side(enemy, at):
                        promise = metres + dist(at, turn) + GREED * dist(turn, goal)
                        heappush(lines, (promise, metres, at, turn))
            elif to == goal:
                path = [goal, at]
                while path[-1] != start:
                    path.append(came_from[path[-1]])
                return path[::-1]
            else:
                came_from[to] = at
                metres += dist(at, to)
                heappush(lines, (metres + GREED * dist(to, goal), metres, to, goal))
        return None

    def _either_side(self, enemy: Point, at: Point) -> Iterator[Point]:
        """The farthest corners of a ring in view from a point, and where it meets exempt ground."""
        x, y = enemy
        if (metres := dist(at, enemy)) > AVOID_METRES:
            bearing = atan2(at[1] - y, at[0] - x)
            turn = acos(AVOID_METRES / metres) + _PAST_TANGENT
            for corner in (floor((bearing + turn) / _SIDE), ceil((bearing - turn) / _SIDE)):
                dx, dy = _CORNERS[corner % RING_SIDES]
                yield x + dx, y + dy
        for end in self._ends:
            if RING_RADIUS - AVOID_METRES + 2 < (metres := dist(end, enemy)) < 2 * AVOID_METRES:
                bearing = atan2(end[1] - y, end[0] - x)
                opposite = (AVOID_METRES - 1) ** 2
                turn = acos((metres**2 + RING_RADIUS**2 - opposite) / (2 * metres * RING_RADIUS))
                for angle in (bearing + turn, bearing - turn):
                    yield x + RING_RADIUS * cos(angle), y + RING_RADIUS * sin(angle)


def _chords(
    centres: Sequence[Point], x0: float, y0: float, ux: float, uy: float, length: float
) -> list[tuple[float, float, Point]]:
    """The metres along a line at which it comes within reach of each centre and leaves it."""
    chords = []
    offset = x0 * uy - y0 * ux
    for centre in centres:
        x, y = centre
        aside = x * uy - y * ux - offset
        if (room := _REACH - aside * aside) > 0.0:
            abreast, half = (x - x0) * ux + (y - y0) * uy, sqrt(room)
            enters, leaves = abreast - half, abreast + half
            if leaves > 0.0 and enters < length:
                chords.append(
                    (enters if enters > 0.0 else 0.0, leaves if leaves < length else length, centre)
                )
    return chords


def holds_source(enemies: Sequence[Point], source: Point, goal: Point) -> bool:
    """Whether an enemy holds the wagons' source: he is near it, and nearer than their goal."""
    nearest = min(map(dist, enemies, repeat(source)), default=inf)
    return nearest < AVOID_METRES and nearest < dist(source, goal)
