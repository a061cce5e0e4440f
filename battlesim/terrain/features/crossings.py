"""Where the water can be crossed: bridges and fords matched to their rivers and roads."""

from collections.abc import Iterator, Sequence
from math import atan2, ceil, cos, dist, radians, sin
from typing import NamedTuple

import shapely
from shapely.geometry import LineString
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from battlesim.core.maps import Feature
from battlesim.core.measures import Point, direction
from battlesim.core.protocols.ground import Crossing
from battlesim.terrain.features.areas import Areas, Bounds
from battlesim.terrain.features.roads import end_counts
from battlesim.terrain.features.shapes import (
    MIDSTREAM,
    ROAD_HALF_WIDTH,
    STREAM,
    WATER,
    lines_of,
    points_of,
    widened,
)

REACH = 100.0
"""How far a bridge or a ford may be drawn from the water that it means."""
ROAD_REACH = 75.0
"""How far it may be drawn from the road's crossing that it means."""
SAME_SPOT = 30.0
"""Roads that cross this near to each other share a named crossing."""
LONGEST_ALONG = 80.0
"""A road that runs along a river's line has a bridge this often."""
LONGEST_ACROSS = 3000.0
APPROACH = 8.3719
"""How far from the water a crossing is approached."""


class Span(NamedTuple):
    """A crossing as it lies on the ground."""

    crossing: Crossing
    over: int
    """`WATER`, `STREAM`, or 0 for a bridge over dry ground."""
    lines: Sequence[LineString]
    """From bank to bank."""

    @property
    def deck(self) -> BaseGeometry:
        """The ground that it covers."""
        return widened(shapely.multilinestrings(self.lines), ROAD_HALF_WIDTH)

    def paths(self) -> Iterator[list[Point]]:
        """The ways over it, from dry ground to dry ground."""
        for points in map(points_of, self.lines):
            first, last = _beyond(points[1], points[0]), _beyond(points[-2], points[-1])
            yield [first, *points[1:-1], last]


class Waters:
    """The map's rivers, lakes and streams."""

    def __init__(
        self, features: Sequence[Feature], water: BaseGeometry, stream: BaseGeometry, bounds: Bounds
    ) -> None:
        self._features = features
        self._shapes = {WATER: water, STREAM: stream}
        rivers = [f.geometry for f in features if f.kind == "river"]
        self._rivers = shapely.STRtree(rivers)
        self._broad = shapely.STRtree(
            [f.geometry for f in features if f.kind in ("river", "lake") and f.geometry.area]
        )
        midstream = shapely.union_all([widened(r, 0.001) for r in rivers if not r.area])
        self._areas = {bit: Areas({bit: shape}, (), bounds) for bit, shape in self._shapes.items()}
        self._midstream = Areas({MIDSTREAM: midstream}, (), bounds)

    def nearest_river(self, near: Point, within: float) -> Point | None:
        """The nearest point of a river, if one is within a range."""
        spot = shapely.Point(near)
        rivers = self._rivers.geometries[self._rivers.query_nearest(spot, max_distance=within)]
        return min((points_of(shapely.shortest_line(r, spot))[0] for r in rivers), default=None)

    def is_dry(self, start: Point, end: Point) -> bool:
        """Whether a line keeps out of the rivers and lakes."""
        return not any(mask for _, _, mask in self._areas[WATER].stretches(start, end))

    def parts(self, start: Point, end: Point) -> bool:
        """Whether a line enters water, or passes the middle of the river in which it starts."""
        water = self._areas[WATER]
        banks = len(water.cuts(*start, *end))
        leaves_midstream = bool(self._midstream.at(*start))
        return (
            banks > bool(water.at(*start))
            or len(self._midstream.cuts(*start, *end)) > leaves_midstream
        )

    def spans(self, roads: Sequence[LineString]) -> list[Span]:
        """The bridges and fords of the map, and a bridge wherever else a road crosses water."""
        drawn = [f for f in self._features if f.kind in ("bridge", "ford")]
        network = shapely.multilinestrings(roads) if roads else LineString()
        wet = [(WATER, line) for line in self._wet_parts(network, WATER)]
        if drawn:
            wet += [(STREAM, line) for line in self._wet_parts(network, STREAM)]
        index = shapely.STRtree([line for _, line in wet])

        sites = [(f, over, line) for f in drawn for over, line in self._sites(f.geometry)]
        claims = sorted(
            (wet[i][1].distance(feature.geometry if line is None else line), number, i)
            for number, (feature, over, line) in enumerate(sites)
            for i in index.query(feature.geometry, "dwithin", ROAD_REACH).tolist()
            if wet[i][0] == over
        )
        taken: dict[int, list[LineString]] = {}
        free = dict(enumerate(wet))
        for metres, number, i in claims:
            line, mine = wet[i][1], taken.get(number)
            if i in free and metres <= ROAD_REACH and (not mine or _same_spot(mine[0], line)):
                taken.setdefault(number, []).append(free.pop(i)[1])

        spans = []
        for number, (feature, over, own) in enumerate(sites):
            lines = taken.get(number) or [own or self._across(_middle(feature.geometry), over)]
            if not over and roads:
                lines = [self._across(_on_road(network, _middle(lines[0])), over)]
            spans.append(_span(feature.name, feature.kind == "ford", over, lines))
        spans += [_span(None, False, over, [line]) for over, line in free.values() if over == WATER]
        return spans

    def pontoon(self, crossing: Crossing) -> Span:
        """A crossing thrown over the nearest water."""
        over = self._nearest_water(crossing.at)
        return Span(crossing, over, [self._across(crossing.at, over)])

    def _sites(self, drawn: BaseGeometry) -> list[tuple[int, LineString | None]]:
        """What a drawn crossing passes over, with its own line where that reaches both banks."""
        if not drawn.area and (lines := self._wet_parts(drawn, WATER)):
            return [(WATER, line) for line in lines]
        return [(self._nearest_water(_middle(drawn)), None)]

    def _nearest_water(self, at: Point) -> int:
        water, stream = (self._shore(at, bit)[0] for bit in (WATER, STREAM))
        if min(water, stream) > REACH:
            return 0
        # A stream's shore lies well out from its line, and at its mouth the river is meant.
        return WATER if water <= stream + SAME_SPOT else STREAM

    def _shore(self, at: Point, bit: int) -> tuple[float, Point, Point]:
        """How far away a water is, and the spots just outside and just inside its nearest bank."""
        areas = self._areas[bit]
        spots: dict[int, Point] = {}
        inside = areas.at(*at)
        for metres, spot in areas.beside(*at):
            if not inside and not spots and metres > REACH:
                break
            spots.setdefault(areas.at(*spot), spot)
            if len(spots) == 2:
                return (0.0 if inside else metres), spots[0], spots[bit]
        return float("inf"), at, at

    def _across(self, at: Point, over: int) -> LineString:
        """The shortest line over the water from the bank that is nearest to a point."""
        if not over:
            return LineString([(at[0] - 1, at[1]), (at[0] + 1, at[1])])
        _, (x, y), (wet_x, wet_y) = self._shore(at, over)
        chords = []
        for turn in (0, -20, 20, -40, 40, -60, 60):
            angle = atan2(wet_y - y, wet_x - x) + radians(turn)
            ux, uy = cos(angle), sin(angle)
            far = (x + ux * LONGEST_ACROSS, y + uy * LONGEST_ACROSS)
            for begins, ends, mask in self._areas[over].stretches((x, y), far):
                if mask:
                    chord = [(x + ux * metres, y + uy * metres) for metres in (begins, ends)]
                    chords.append((ends, chord))
                    break
        return LineString(min(chords)[1])

    def _wet_parts(self, lines: BaseGeometry, bit: int) -> list[LineString]:
        """The parts of some lines that cross a water. One that ends in it crosses nothing."""
        inside = lines_of(lines.intersection(self._shapes[bit])) if lines.length else []
        parts = lines_of(shapely.line_merge(shapely.multilinestrings(inside))) if inside else []
        ends = end_counts(parts)
        crossing: list[LineString] = []
        for part in parts:
            points = points_of(part)
            if any(
                ends[end] == 1 and self._areas[bit].at(*_beyond(before, end, 0.5))
                for before, end in ((points[1], points[0]), (points[-2], points[-1]))
            ):
                continue
            along_a_line = bit == WATER and not len(self._broad.query(part, "intersects"))
            count = ceil(part.length / LONGEST_ALONG) if along_a_line else 1
            for i in range(count):
                crossing += lines_of(substring(part, i / count, (i + 1) / count, normalized=True))
        return crossing


def _span(name: str | None, ford: bool, over: int, lines: Sequence[LineString]) -> Span:
    x, y = _middle(lines[0])
    name = name or f"{'ford' if ford else 'bridge'} at {round(x)}, {round(y)}"
    return Span(Crossing(name, "ford" if ford else "bridge", (x, y)), over, lines)


def _middle(geometry: BaseGeometry) -> Point:
    if isinstance(geometry, LineString):
        geometry = geometry.interpolate(0.5, normalized=True)
    x, y = points_of(geometry.centroid)[0]
    return round(x, 2) + 0.0, round(y, 2) + 0.0


def _same_spot(one: LineString, other: LineString) -> bool:
    return dist(_middle(one), _middle(other)) <= SAME_SPOT


def _on_road(network: BaseGeometry, at: Point) -> Point:
    nearest = points_of(shapely.shortest_line(network, shapely.Point(at)))[0]
    return nearest if dist(nearest, at) <= ROAD_REACH else at


def _beyond(before: Point, end: Point, metres: float = APPROACH) -> Point:
    ux, uy = direction(before, end, (0.0, 0.0))
    return end[0] + ux * metres, end[1] + uy * metres
