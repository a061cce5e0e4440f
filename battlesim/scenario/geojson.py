"""GeoJSON files."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray
from shapely import LineString, Point, Polygon
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.scenario.fields import FARTHEST
from battlesim.scenario.files import File
from battlesim.scenario.layers import Drawn, Layer

_SINGLE = ("Point", "LineString", "Polygon")
_TYPES = (*_SINGLE, *(f"Multi{single}" for single in _SINGLE), "GeometryCollection")


def read_geojson(file: File) -> Layer:
    """A FeatureCollection, a Feature or a bare geometry."""
    text = file.text()
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"not valid GeoJSON: {getattr(error, 'msg', error)}"
        raise InputError(Problem(cause, file.source, getattr(error, "lineno", None))) from None
    items = data.get("features", [data]) if isinstance(data, dict) else None
    if not isinstance(items, list):
        raise InputError(Problem("not GeoJSON: expected a FeatureCollection", file.source))
    drawn, problems = [], []
    for number, item in enumerate(items, 1):
        try:
            drawn.append(_drawn(item))
        except ValueError as error:
            problems.append(Problem(f"feature {number}: {error}", file.source))
    if problems:
        raise InputError(*problems)
    return Layer(file.source, _crs(data.get("crs")), drawn)


def _crs(member: Any) -> str | None:
    if isinstance(member, dict) and isinstance(properties := member.get("properties"), dict):
        member = properties.get("name") or properties.get("code") or member
    return None if member is None else str(member)


def _drawn(item: Any) -> Drawn:
    if not isinstance(item, dict):
        raise ValueError("expected a Feature")
    properties = item.get("properties") or {}
    if not isinstance(properties, dict):
        raise ValueError("its `properties` must be an object")
    is_feature = item.get("type") == "Feature" or "geometry" in item
    return Drawn(properties, _parts(item.get("geometry") if is_feature else item))


def _parts(geometry: Any) -> list[BaseGeometry]:
    if geometry is None:
        return []
    kind = geometry.get("type") if isinstance(geometry, dict) else geometry
    if not isinstance(geometry, dict) or kind not in _TYPES:
        raise ValueError(unknown("type of geometry", kind, _TYPES))
    try:
        if kind == "GeometryCollection":
            return [part for member in geometry["geometries"] for part in _parts(member)]
        members = geometry["coordinates"] if kind not in _SINGLE else [geometry["coordinates"]]
        return [_single(str(kind).removeprefix("Multi"), one) for one in members if one != []]
    except (KeyError, TypeError, IndexError, OverflowError, RecursionError):
        raise ValueError(f"these are not the coordinates of a {kind}") from None


def _single(kind: str, coordinates: Any) -> BaseGeometry:
    if kind == "Point":
        return Point(_points([coordinates], 1)[0])
    if kind == "LineString":
        return LineString(_points(coordinates, 2))
    return Polygon(_points(coordinates[0], 3), [_points(hole, 3) for hole in coordinates[1:]])


def _points(positions: Any, fewest: int) -> NDArray[np.float64]:
    """Heights, which some positions carry, are dropped."""
    points = np.array([(p[0] + 0.0, p[1] + 0.0) for p in positions], dtype=float)
    if len(points) < fewest:
        raise ValueError(f"a {'line' if fewest == 2 else 'polygon'} needs {fewest} points or more")
    if not (np.abs(points) <= FARTHEST).all():
        raise ValueError("a coordinate is not a number, or is too large for any map")
    return points
