"""Dry ground, for forces that are given no position."""

from functools import cache

import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.terrain.features.shapes import footprint

MARGIN = 30.0
"""Ours: metres from the water's edge."""

_FARTHEST_SHORE = 100.0
"""Metres from a lake that is drawn as a point to its shore, at most."""


class Banks:
    """Rivers and lakes. No bridge counts: a command is drawn up on one bank."""

    def __init__(self, waters: list[Feature]) -> None:
        self._tree = shapely.STRtree([water.geometry for water in waters])
        self._footprint = cache(lambda index: _prepared(footprint(waters[index])))

    def dry(self, at: Point) -> bool:
        """Whether there is room to stand here."""
        return not self._wet(shapely.Point(at), MARGIN)

    def same(self, start: Point, end: Point) -> bool:
        """Whether the straight line between two points meets no water."""
        return start == end or not self._wet(shapely.LineString([start, end]), 0.0)

    def flooded(self, at: Point) -> bool:
        """Whether this very point is in the water."""
        return self._wet(shapely.Point(at), 0.0)

    def _wet(self, shape: BaseGeometry, margin: float) -> bool:
        near = self._tree.query(shape, "dwithin", _FARTHEST_SHORE + margin).tolist()
        return any(shapely.dwithin(self._footprint(index), shape, margin) for index in near)


def _prepared(shape: BaseGeometry) -> BaseGeometry:
    shapely.prepare(shape)
    return shape
