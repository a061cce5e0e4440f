"""The ground that each kind of feature covers. All these figures are ours."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry import LineString
from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.core.words import FeatureKind

# The bits of a mask: the ground, then the decks of crossings by what they span and their state,
# then steep ground.
WATER, STREAM, WOODS, VILLAGE, MARSH, ROAD, TRACK = (1 << i for i in range(7))
OVER_WATER, OVER_STREAM, OVER_LAND, BROKEN_OVER_STREAM, BROKEN_OVER_LAND, FORD = (
    1 << i for i in range(7, 13)
)
STEEP_FOR_GUNS, STEEP_FOR_HORSE = 1 << 13, 1 << 14
MASKS = 1 << 15
"""All the masks that bear on going are below this."""
WALL, EARTHWORK, MIDSTREAM = (1 << i for i in range(15, 18))

HAIR = 0.00137
"""Every shape grows by this much, so that a point typed on its edge is inside it on every side."""

ROAD_HALF_WIDTH = 15.0

SPREAD: dict[FeatureKind, tuple[float, float]] = {
    "road": (ROAD_HALF_WIDTH, ROAD_HALF_WIDTH),
    "track": (ROAD_HALF_WIDTH, ROAD_HALF_WIDTH),
    "river": (1.0, 1.0),
    "lake": (100.0, 25.0),
    "stream": (15.0, 15.0),
    "woods": (200.0, 25.0),
    "village": (150.0, 50.0),
    "marsh": (200.0, 50.0),
    "wall": (50.0, 1.0),
    "earthwork": (50.0, 5.0),
    "place": (100.0, 50.0),
}
"""Metres that a feature reaches from a Point, and from a LineString."""

HILL_RUN = 10.0
HILL_RADII = (200.0, 1500.0)
"""A hill drawn as a point or a line reaches `HILL_RUN` times its height, within these bounds."""


def widened(geometry: BaseGeometry, metres: float) -> BaseGeometry:
    """The ground within a range of a geometry, with few corners."""
    if not metres:
        return geometry.buffer(HAIR, join_style="mitre")
    return geometry.buffer(metres + HAIR, quad_segs=4 if metres > ROAD_HALF_WIDTH else 2)


def lines_of(geometry: BaseGeometry) -> list[LineString]:
    """The lines in a geometry; of a polygon, its outline."""
    if geometry.area:
        geometry = geometry.boundary
    return [p for p in shapely.get_parts(geometry) if isinstance(p, LineString) and p.length]


def points_of(line: BaseGeometry) -> list[Point]:
    """The corners of a line."""
    return [(x, y) for x, y in shapely.get_coordinates(line).tolist()]


def footprint(feature: Feature) -> BaseGeometry:
    """The ground that a feature covers. A road or a wall drawn as a polygon is its outline."""
    geometry = feature.geometry
    if geometry.area and feature.kind in ("road", "track", "wall"):
        geometry = geometry.boundary
    if geometry.area:
        return widened(geometry, 0.0)
    if feature.kind == "hill":
        least, most = HILL_RADII
        return geometry.buffer(min(max(HILL_RUN * abs(feature.height), least), most) + HAIR)
    from_point, from_line = SPREAD[feature.kind]
    return widened(geometry, from_line if geometry.length else from_point)


def covered(features: Iterable[Feature], *kinds: FeatureKind) -> BaseGeometry:
    """All the ground that features of these kinds cover."""
    return merged([footprint(f) for f in features if f.kind in kinds])


def merged(areas: Sequence[BaseGeometry] | NDArray[np.object_]) -> BaseGeometry:
    """The union of some areas. Those that touch no other are spared its cost."""
    parts = shapely.get_parts(np.array(areas, object))
    parts = parts[~shapely.is_empty(parts)]
    alone = np.bincount(shapely.STRtree(parts).query(parts, "intersects")[0]) == 1
    joined = shapely.get_parts(shapely.union_all(parts[~alone]))
    return shapely.MultiPolygon([*parts[alone], *joined])
