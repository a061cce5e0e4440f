"""GeoJSON files."""

import json
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray
from shapely import LineString, Point, Polygon
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.inputs.entries import shown
from battlesim.inputs.files import File
from battlesim.scenario.format.fields import FARTHEST
from battlesim.scenario.maps.layers import Drawn, Layer, refuse_features
from battlesim.scenario.maps.projections import LON_LAT

_SINGLE = ("Point", "LineString", "Polygon")
_TYPES = (*_SINGLE, *(f"Multi{single}" for single in _SINGLE), "GeometryCollection")
_BETWEEN = re.compile(r"(?:[\s\x1e]+|```\w*)*")
"""Round documents: space, record separators, and the fence of text pasted from a chat."""
_SLIPS = (
    (re.compile(r"/[/*]|#"), "JSON has no comments"),
    (re.compile(r"[\]}]"), "is there a comma too many?"),
    (re.compile(r"\Z"), "the file is empty, or cut short"),
)
_FOREIGN = {"elements": "Overpass JSON", "arcs": "TopoJSON", "spatialReference": "Esri JSON"}
CONVERT = "export it as GeoJSON or GeoPackage, as QGIS or ogr2ogr can"


def read_geojson(file: File) -> Layer:
    """FeatureCollections, Features or bare geometries: one, a list, or one after another."""
    items: list[Any] = []
    systems: set[str | None] = set()
    for data in _documents(file):
        for key in _FOREIGN.keys() & data.keys() if isinstance(data, dict) else ():
            if data.get("type") not in ("FeatureCollection", "Feature"):
                raise InputError(
                    Problem(f"this is not GeoJSON but {_FOREIGN[key]}; {CONVERT}", file.source)
                )
        members = data.get("features", [data]) if isinstance(data, dict) else data or None
        if not isinstance(members, list):
            raise InputError(Problem("not GeoJSON: expected a FeatureCollection", file.source))
        items += members
        systems.add(_crs(data))
    drawn, causes = [], []
    for number, item in enumerate(items, 1):
        try:
            drawn.append(_drawn(item))
            systems.update((_crs(item), _crs(item.get("geometry"))))
        except ValueError as error:
            causes.append(f"feature {number}: {error}")
    refuse_features(file.source, causes)
    named = sorted(filter(None, systems))
    if len(named) > 1:
        raise InputError(Problem(f"it has more than one crs: {named[0]}, {named[1]}", file.source))
    return Layer(file.source, named[0] if named else None, drawn, LON_LAT)


def _documents(file: File) -> list[Any]:
    text, decoder = file.text(), json.JSONDecoder()
    if text.lstrip().startswith("<"):
        raise InputError(Problem(f"this is XML, not GeoJSON; {CONVERT}", file.source))
    documents: list[Any] = []
    end = 0
    try:
        while (start := _skip(text, end)) < len(text) or not documents:
            document, end = decoder.raw_decode(text, start)
            documents.append(document)
    except (ValueError, RecursionError) as error:
        cause = f"not valid GeoJSON: {getattr(error, 'msg', error)}"
        if isinstance(error, json.JSONDecodeError):
            cause += "".join(f"; {hint}" for slip, hint in _SLIPS if slip.match(text, error.pos))
        raise InputError(Problem(cause, file.source, getattr(error, "lineno", None))) from None
    return documents


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position


def _crs(owner: Any) -> str | None:
    member = owner.get("crs") if isinstance(owner, dict) else None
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
        raise ValueError(unknown("type of geometry", str(kind)[:60], _TYPES))
    try:
        if kind == "GeometryCollection":
            return [part for member in geometry["geometries"] for part in _parts(member)]
        members = geometry["coordinates"] if kind not in _SINGLE else [geometry["coordinates"]]
        single = str(kind).removeprefix("Multi")
        return [_single(single, one) for one in members if one not in ([], [[]])]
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
    if not all(isinstance(position, list) for position in positions):
        raise TypeError
    points = np.array([_xy(*position) for position in positions], dtype=float)
    if len(points) < fewest:
        raise ValueError(f"a {'line' if fewest == 2 else 'polygon'} needs {fewest} points or more")
    check_coordinates(points)
    return points


def _xy(x: Any, y: Any, *_: Any) -> tuple[float, float]:
    """Some exporters put numbers in quotes."""
    try:
        return float(x), float(y)
    except ValueError:
        raise ValueError(f"{shown(x)}, {shown(y)} is not a pair of numbers") from None


def check_coordinates(points: NDArray[np.float64]) -> None:
    """Raise `ValueError` for any that no map could have."""
    if not (np.abs(points) <= FARTHEST).all():
        raise ValueError("a coordinate is not a number, or is too large for any map")
