"""Rivers that leave the map. They run on outward, so that nobody walks round their ends."""

from collections.abc import Iterator, Sequence
from math import dist

import numpy as np
import shapely
from shapely.geometry import LineString
from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.terrain.features.areas import Bounds
from battlesim.terrain.features.roads import NEARLY_MEET, end_counts
from battlesim.terrain.features.shapes import HAIR, lines_of, points_of

RIM_SHARE, NARROWEST_RIM = 0.05, 100.0
"""A map's rim is this share of its longer side, and at least so many metres."""
ENDLESS = 2_000_000.0

_OUTWARD = (-1, 0), (0, -1), (1, 0), (0, 1)
"""From each side, in the order of a box's bounds."""
_LEAST_HEADING = 0.3
"""The cosine of the widest angle between a cut river's course and the way that it runs on."""
_ON_ROADS = ("road", "track", "bridge", "ford")


def bounds_of(features: Sequence[Feature]) -> Bounds:
    """The rectangle round all of a map's features."""
    if not features:
        return 0.0, 0.0, 0.0, 0.0
    west, south, east, north = shapely.total_bounds([f.geometry for f in features]).tolist()
    return west, south, east, north


def outlets(features: Sequence[Feature]) -> list[Feature]:
    """For each river that leaves the map, a line straight on from that side of it."""
    rivers = [f for f in features if f.kind == "river"]
    if not rivers:
        return []
    bounds, export = bounds_of(features), _Export(features)
    broad = shapely.union_all([river.geometry for river in rivers if river.geometry.area])
    narrow = shapely.union_all([river.geometry for river in rivers if not river.geometry.area])
    ends = set()
    for line in _from_loose_ends(lines_of(shapely.line_merge(narrow)), broad):
        if outward := export.way_out(line) or _way_out(line, bounds):
            ends.add((points_of(line)[0], outward))
    for reach in shapely.get_parts(broad):
        ends.update(_ends_of_reach(reach, bounds))
        if export.may_have_cut(reach):
            ends.update(_ends_of_reach(reach, export.frame_of(reach)))
    return [
        Feature("river", LineString([(x, y), (x + dx * ENDLESS, y + dy * ENDLESS)]))
        for (x, y), (dx, dy) in sorted(ends)
    ]


class _Export:
    """The box that a map was cut from, as far as its features show it.

    An export holds the whole of each way that touches the box, so the map may be much wider. But
    nothing lies wholly outside the box. Roads do not count: they often come from a wider one.
    """

    def __init__(self, features: Sequence[Feature]) -> None:
        self._cut = shapely.STRtree([f.geometry for f in features if f.may_be_cut])
        self._rivers = shapely.STRtree([f.geometry for f in features if f.kind == "river"])
        self._feeders = shapely.STRtree(
            [f.geometry for f in features if f.kind in ("stream", "lake")]
        )
        boxes = shapely.bounds([f.geometry for f in features if f.kind not in _ON_ROADS])
        self._low, self._high = boxes[:, 2:].min(axis=0), boxes[:, :2].max(axis=0)

    def may_have_cut(self, shape: BaseGeometry) -> bool:
        """Whether a shape is part of a river whose ends need not be real ones."""
        return bool(self._cut.query(shape, "dwithin", HAIR).size)

    def frame_of(self, reach: BaseGeometry) -> Bounds:
        """The least rectangle that touches every feature, and holds a reach and its rivers."""
        return self._frame(reach, self._rivers)

    def _frame(self, shape: BaseGeometry, waters: shapely.STRtree) -> Bounds:
        met = waters.geometries[waters.query(shape, "dwithin", NEARLY_MEET)]
        box = shapely.total_bounds([shape, *met])
        west, south = np.minimum(box[:2], self._low).tolist()
        east, north = np.maximum(box[2:], self._high).tolist()
        return west, south, east, north

    def way_out(self, line: LineString) -> Point | None:
        """The direction in which a river runs on from its first point, if it was cut there."""
        end, middle = points_of(line)[0], points_of(line.interpolate(0.5, normalized=True))[0]
        if not self.may_have_cut(shapely.Point(end)):
            return None
        # Where a stream or a lake carries the water on, the end is a real one.
        frame = self._frame(shapely.Point(end), self._feeders)
        headings = [
            ((end[0] - middle[0]) * dx + (end[1] - middle[1]) * dy, (dx, dy))
            for side, (dx, dy) in enumerate(_OUTWARD)
            if _inside(end, frame, side) < NARROWEST_RIM
        ]
        ahead, outward = max(headings, default=(0.0, None))
        return outward if ahead > dist(end, middle) * _LEAST_HEADING else None


def _rim(bounds: Bounds) -> float:
    west, south, east, north = bounds
    return max(RIM_SHARE * max(east - west, north - south), NARROWEST_RIM)


def _inside(at: Point, bounds: Bounds, side: int) -> float:
    """How far a point lies from one side of a rectangle."""
    return abs(at[side % 2] - bounds[side])


def _from_loose_ends(lines: Sequence[LineString], broad: BaseGeometry) -> Iterator[LineString]:
    """Each line, drawn from each of its ends that flows into no other river."""
    counts, others = end_counts(lines), shapely.STRtree([*lines, *shapely.get_parts(broad)])
    for line in (each for drawn in lines for each in (drawn, drawn.reverse())):
        end = points_of(line)[0]
        if counts[end] == 1 and len(others.query(shapely.Point(end), "dwithin", NEARLY_MEET)) == 1:
            yield line


def _way_out(line: LineString, bounds: Bounds) -> Point | None:
    """The direction in which a river runs on from its first point, if that is in the map's rim."""
    end, rim = points_of(line)[0], _rim(bounds)
    before = points_of(line.interpolate(min(rim, line.length / 2)))[0]
    sides = [
        (_inside(end, bounds, side), side)
        for side in range(4)
        if _inside(end, bounds, side) < min(rim, _inside(before, bounds, side))
    ]
    return _OUTWARD[min(sides)[1]] if sides else None


def _ends_of_reach(reach: BaseGeometry, bounds: Bounds) -> Iterator[tuple[Point, Point]]:
    """Where a river that is a polygon runs on, and which way.

    An end has one neck into the rim of `bounds`, and a bend has two.
    """
    rim = _rim(bounds)
    for side, outward in enumerate(_OUTWARD):
        west, south, east, north = (
            edge + sum(way) * (-rim if way == outward else rim)
            for edge, way in zip(bounds, _OUTWARD, strict=True)
        )
        depth = _inside(reach.bounds[:2] if side > 1 else reach.bounds[2:], bounds, side) - rim
        if west >= east or south >= north or depth <= 0:
            continue
        within = shapely.box(west, south, east, north)
        for part in shapely.get_parts(reach.difference(within)):
            necks = lines_of(shapely.line_merge(part.intersection(within.exterior)))
            if len(necks) == 1 and necks[0].length < depth:
                tips = [(_inside(at, bounds, side), at) for at in points_of(part)]
                yield min(tips)[1], outward
