"""GeoJSON files."""

import json
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray
from shapely import get_coordinates
from shapely.errors import ShapelyError
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.inputs.files import File
from battlesim.scenario.format.fields import FARTHEST
from battlesim.scenario.maps.layers import Item, Layer, refuse_features
from battlesim.scenario.maps.projections import LON_LAT

_NEEDS = {
    "Point": "2 numbers for a point",
    "LineString": "2 points or more for a line, each of 2 numbers",
    "Polygon": "rings of 3 points or more, each of 2 numbers",
    "GeometryCollection": "a list of `geometries`",
}
_TYPES = (*_NEEDS, "MultiPoint", "MultiLineString", "MultiPolygon")
_BETWEEN = re.compile(r"(?:[\s\x1e]+|```\w*)*")
"""Round documents: space, record separators, and the fence of text pasted from a chat."""
_JSON_HINTS = (
    (re.compile(r"/[/*]|#"), "JSON has no comments"),
    (re.compile(r"[\]}]"), "is there a comma too many?"),
    (re.compile(r"\Z"), "the file is empty, or cut short"),
)
_FOREIGN = {"elements": "Overpass JSON", "arcs": "TopoJSON", "spatialReference": "Esri JSON"}
CONVERT = "export it as GeoJSON or GeoPackage, as QGIS or ogr2ogr can"


def read_geojson(file: File) -> Layer:
    """FeatureCollections, Features or bare geometries: one, a list, or one after another."""
    members: list[Any] = []
    systems: set[str | None] = set()
    text, warnings = file.decoded()
    for data in _documents(text, file.source):
        members += _members(data, file.source)
        systems.add(declared_crs(data))
    items, causes = [], []
    for number, member in enumerate(members, 1):
        try:
            items.append(_item(member))
            systems.update((declared_crs(member), declared_crs(member.get("geometry"))))
        except ValueError as error:
            causes.append(f"feature {number}: {error}")
    refuse_features(file.source, causes)
    named = sorted(filter(None, systems))
    if len(named) > 1:
        raise InputError(Problem(f"it has more than one crs: {named[0]}, {named[1]}", file.source))
    return Layer(file.source, named[0] if named else None, items, LON_LAT, warnings)


def _members(document: Any, source: str) -> list[Any]:
    """The features or geometries in one JSON document."""
    if isinstance(document, dict):
        foreign = sorted(_FOREIGN.keys() & document.keys())
        if foreign and document.get("type") not in ("FeatureCollection", "Feature"):
            cause = f"this is not GeoJSON but {_FOREIGN[foreign[0]]}; {CONVERT}"
            raise InputError(Problem(cause, source))
    members = (
        document.get("features", [document]) if isinstance(document, dict) else document or None
    )
    if not isinstance(members, list):
        raise InputError(Problem("not GeoJSON: expected a FeatureCollection", source))
    return members


def _documents(text: str, source: str) -> list[Any]:
    decoder = json.JSONDecoder()
    if text.lstrip().startswith("<"):
        raise InputError(Problem(f"this is XML, not GeoJSON; {CONVERT}", source))
    documents: list[Any] = []
    end = 0
    try:
        while (start := _skip(text, end)) < len(text) or not documents:
            document, end = decoder.raw_decode(text, start)
            documents.append(document)
    except (ValueError, RecursionError) as error:
        cause = f"not valid GeoJSON: {getattr(error, 'msg', error)}"
        if isinstance(error, json.JSONDecodeError):
            cause += "".join(
                f"; {hint}" for pattern, hint in _JSON_HINTS if pattern.match(text, error.pos)
            )
        raise InputError(Problem(cause, source, getattr(error, "lineno", None))) from None
    return documents


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position


def declared_crs(owner: Any) -> str | None:
    """What a collection, a feature or a geometry gives as its `crs`."""
    member = owner.get("crs") if isinstance(owner, dict) else None
    if isinstance(member, dict) and isinstance(properties := member.get("properties"), dict):
        member = properties.get("name") or properties.get("code") or member
    return None if member is None else str(member)


def _item(item: Any) -> Item:
    if not isinstance(item, dict):
        raise ValueError("expected a Feature")
    properties = item.get("properties") or {}
    if not isinstance(properties, dict):
        raise ValueError("its `properties` must be an object")
    is_feature = item.get("type") == "Feature" or "geometry" in item
    return Item(properties, _parts(item.get("geometry") if is_feature else item))


def _parts(geometry: Any) -> list[BaseGeometry]:
    if geometry is None:
        return []
    kind = geometry.get("type") if isinstance(geometry, dict) else geometry
    if not isinstance(geometry, dict) or kind not in _TYPES:
        raise ValueError(unknown("type of geometry", str(kind)[:60], _TYPES))
    try:
        if kind == "GeometryCollection":
            return [part for member in geometry["geometries"] for part in _parts(member)]
        with np.errstate(invalid="ignore"):  # NaN is refused below.
            whole = shape({"type": kind, "coordinates": _planar(geometry["coordinates"])})
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError, ShapelyError):
        needs = _NEEDS[str(kind).removeprefix("Multi")]
        raise ValueError(
            f"these are not the coordinates of a {kind}, which needs {needs}"
        ) from None
    check_coordinates(get_coordinates(whole))
    return parts_of(whole)


def _planar(coordinates: Any) -> Any:
    """Coordinates without empty members, and without the heights that only some may have."""
    if not isinstance(coordinates, list):
        raise TypeError
    if coordinates and not isinstance(coordinates[0], list):
        return float(coordinates[0]), float(coordinates[1])  # Some exporters quote numbers.
    return [member for member in map(_planar, coordinates) if member]


def parts_of(geometry: BaseGeometry | None) -> list[BaseGeometry]:
    """The Points, LineStrings and Polygons that a geometry is made of."""
    if geometry is None or geometry.is_empty:
        return []
    if hasattr(geometry, "geoms"):
        return [part for member in geometry.geoms for part in parts_of(member)]
    return [geometry]


def check_coordinates(points: NDArray[np.float64]) -> None:
    """Raise `ValueError` for any that no map could have."""
    if not (np.abs(points) <= FARTHEST).all():
        raise ValueError("a coordinate is not a number, or is too large for any map")
