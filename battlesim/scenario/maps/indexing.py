"""A map's features, sorted, hashed and indexed by name."""

from collections.abc import Sequence
from hashlib import sha256

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Elevation, Feature, Map
from battlesim.core.measures import Point
from battlesim.core.words import LONG_FEATURES
from battlesim.scenario.maps.loaded_map import Bounds, LoadedMap
from battlesim.scenario.maps.projections import Projection

_SAME_PLACE = 2000.0
"""Metres within which features of one name are parts of one place."""


def bounds_of(features: Sequence[Feature], elevation: Elevation | None = None) -> Bounds | None:
    """The rectangle round some features and a grid of heights; None if there are neither."""
    shapes = [feature.geometry for feature in features]
    if elevation is not None:
        rows, columns = ((cells - 1) * elevation.cell for cells in elevation.metres.shape)
        west, south = elevation.west, elevation.south
        shapes.append(shapely.box(west, south, west + columns, south + rows))
    if not shapes:
        return None
    west, south, east, north = shapely.total_bounds(shapes).tolist()
    return west, south, east, north


def indexed_map(
    found: Sequence[Feature],
    elevation: Elevation | None,
    projection: Projection,
    warnings: Sequence[str],
) -> LoadedMap:
    """The map of these features, which are in metres, without duplicates and in a fixed order."""
    outlines = shapely.to_wkb(np.array([feature.geometry for feature in found], dtype=object))
    by_content = {
        (f.kind, f.name or "", f.height, wkb, f.may_be_cut): f
        for f, wkb in zip(found, outlines, strict=True)
    }
    contents = sorted(by_content)
    features = tuple(by_content[content] for content in contents)
    digest = sha256()
    for *labels, outline, may_be_cut in contents:
        digest.update(ascii(labels).encode() + outline + b"cut" * may_be_cut)
    if elevation is not None:
        frame = elevation.west, elevation.south, elevation.cell, elevation.metres.shape
        digest.update(ascii(frame).encode() + np.nan_to_num(elevation.metres, nan=-1e9).tobytes())
    named: dict[str, list[Feature]] = {}
    for feature in features:
        if feature.name:
            named.setdefault(feature.name, []).append(feature)
    owners = {name: max(namesakes, key=_priority) for name, namesakes in named.items()}
    gaps = {name: _farthest_namesake(owners[name], namesakes) for name, namesakes in named.items()}
    return LoadedMap(
        Map(features, elevation, digest.hexdigest()),
        projection,
        {name: _point_on(owner.geometry) for name, owner in owners.items()},
        {name: frozenset(f.kind for f in namesakes) for name, namesakes in named.items()},
        bounds_of(features, elevation),
        tuple(warnings),
        {name: gap for name, gap in gaps.items() if gap > _SAME_PLACE},
    )


def _farthest_namesake(owner: Feature, namesakes: Sequence[Feature]) -> float:
    """Metres to the farthest feature with as good a claim to the name; 0 for a road or a river."""
    rank = _priority(owner)[:2]
    rivals = [f for f in namesakes if f is not owner and rank[1] and _priority(f)[:2] == rank]
    return max((owner.geometry.distance(rival.geometry) for rival in rivals), default=0.0)


def _priority(feature: Feature) -> tuple[bool, bool, float, float]:
    """Which feature a shared name means: a `place`, or else a bridge or village before a road."""
    kind, shape = feature.kind, feature.geometry
    return kind == "place", kind not in LONG_FEATURES, shape.area, shape.length


def _point_on(shape: BaseGeometry) -> Point:
    """The middle of a shape; or, where that is not on the shape, a point that is."""
    if isinstance(shape, shapely.LineString):
        point = shape.interpolate(0.5, normalized=True)
    else:
        point = shape.centroid if shape.intersects(shape.centroid) else shape.point_on_surface()
    return round(point.x, 6) + 0.0, round(point.y, 6) + 0.0
