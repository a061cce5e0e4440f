"""Rivers that leave the map. They run on outward, so that nobody walks round their ends."""

from collections.abc import Iterator, Sequence

import shapely
from shapely.geometry import LineString
from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.terrain.features.areas import Bounds
from battlesim.terrain.features.roads import NEARLY_MEET, end_counts
from battlesim.terrain.features.shapes import lines_of, points_of

RIM_SHARE, NARROWEST_RIM = 0.05, 100.0
"""A map's rim is this share of its longer side, and at least so many metres."""
ENDLESS = 2_000_000.0

_OUTWARD = (-1, 0), (0, -1), (1, 0), (0, 1)
"""From each side, in the order of a box's bounds."""


def bounds_of(features: Sequence[Feature]) -> Bounds:
    """The rectangle round all of a map's features."""
    if not features:
        return 0.0, 0.0, 0.0, 0.0
    west, south, east, north = shapely.total_bounds([f.geometry for f in features]).tolist()
    return west, south, east, north


def outlets(features: Sequence[Feature]) -> list[Feature]:
    """For each river that ends in the map's rim, heading out, a line straight on from that side."""
    rivers = [f.geometry for f in features if f.kind == "river"]
    if not rivers:
        return []
    west, south, east, north = bounds = bounds_of(features)
    rim = max(RIM_SHARE * max(east - west, north - south), NARROWEST_RIM)
    broad = shapely.union_all([river for river in rivers if river.area])
    lines = lines_of(shapely.line_merge(shapely.union_all([r for r in rivers if not r.area])))
    ends = {*_ends_of_lines(lines, broad, bounds, rim), *_ends_of_reaches(broad, bounds, rim)}
    return [
        Feature("river", LineString([(x, y), (x + dx * ENDLESS, y + dy * ENDLESS)]))
        for (x, y), (dx, dy) in sorted(ends)
    ]


def _inside(at: Point, bounds: Bounds, side: int) -> float:
    """How far a point lies from one side of the map."""
    return abs(at[side % 2] - bounds[side])


def _ends_of_lines(
    lines: Sequence[LineString], broad: BaseGeometry, bounds: Bounds, rim: float
) -> Iterator[tuple[Point, Point]]:
    """The ends that flow into no other river, each with the direction in which it runs on."""
    counts, others = end_counts(lines), shapely.STRtree([*lines, *shapely.get_parts(broad)])
    for line in (each for drawn in lines for each in (drawn, drawn.reverse())):
        end = points_of(line)[0]
        if counts[end] == 1 and len(others.query(shapely.Point(end), "dwithin", NEARLY_MEET)) == 1:
            before = points_of(line.interpolate(min(rim, line.length / 2)))[0]
            sides = [
                (_inside(end, bounds, side), side)
                for side in range(4)
                if _inside(end, bounds, side) < min(rim, _inside(before, bounds, side))
            ]
            if sides:
                yield end, _OUTWARD[min(sides)[1]]


def _ends_of_reaches(
    broad: BaseGeometry, bounds: Bounds, rim: float
) -> Iterator[tuple[Point, Point]]:
    """The same for rivers drawn as polygons. An end has one neck into the rim; a bend has two."""
    for side, outward in enumerate(_OUTWARD):
        west, south, east, north = (
            edge + sum(way) * (-rim if way == outward else rim)
            for edge, way in zip(bounds, _OUTWARD, strict=True)
        )
        if west >= east or south >= north:
            continue
        within = shapely.box(west, south, east, north)
        for reach in shapely.get_parts(broad):
            depth = _inside(reach.bounds[:2] if side > 1 else reach.bounds[2:], bounds, side) - rim
            for part in shapely.get_parts(reach.difference(within)) if depth > 0 else ():
                necks = lines_of(shapely.line_merge(part.intersection(within.exterior)))
                if len(necks) == 1 and necks[0].length < depth:
                    tips = [(_inside(at, bounds, side), at) for at in points_of(part)]
                    yield min(tips)[1], outward
