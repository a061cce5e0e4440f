"""Roads and tracks as lines that run from junction to junction."""

from collections import Counter
from collections.abc import Iterable

import shapely
from shapely.geometry import LineString

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.terrain.features.shapes import lines_of, points_of

NEARLY_MEET = 25.0
"""A road that ends this near to another joins it."""
WIGGLE = 2.0
"""Bends smaller than this are straightened."""


def road_lines(features: Iterable[Feature]) -> list[LineString]:
    """Each stretch of road or track from one junction or end to the next, once."""
    drawn = [line for f in features if f.kind in ("road", "track") for line in lines_of(f.geometry)]
    return lines_of(shapely.line_merge(shapely.union_all(drawn))) if drawn else []


def straightened(lines: Iterable[LineString]) -> list[LineString]:
    """The lines without their smallest bends."""
    return [simpler for line in lines for simpler in lines_of(line.simplify(WIGGLE))]


def end_counts(lines: Iterable[LineString]) -> Counter[Point]:
    """How many of the lines end at each point."""
    return Counter(points[end] for points in map(points_of, lines) for end in (0, -1))
