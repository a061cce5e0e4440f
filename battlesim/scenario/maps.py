"""Map files put together: projected to metres, repaired, sorted and named."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, Problem
from battlesim.core.maps import Feature, Map
from battlesim.core.measures import Point
from battlesim.scenario.chart import Chart
from battlesim.scenario.entries import Entries, Origin
from battlesim.scenario.files import Files
from battlesim.scenario.geojson import read_geojson
from battlesim.scenario.layers import features_of
from battlesim.scenario.projections import LOCAL, LON_LAT, REACH, Projection, crs_named, lon_lat
from battlesim.scenario.schema import MapSpec
from battlesim.scenario.validation import Problems

Coordinates = NDArray[np.float64]

_IN_METRES = "if they are metres, write map: {files: [...], crs: local}, or give an EPSG code"


class _Sheet(NamedTuple):
    """One file's features, in its own coordinates."""

    source: str
    crs: str
    features: list[Feature]


def read_chart(spec: MapSpec, entries: Entries, files: Files) -> Chart:
    """The map of the scenario in `entries`."""
    given = _crs(spec.crs, entries.origin_of(["map", "crs"])) if spec.crs else None
    if given not in (None, LOCAL) and not spec.files:
        raise InputError(entries.problem(["map", "files"], f"a map in {given} needs a file"))
    sheets, warnings, problems = [], [], Problems()
    for index, wanted in enumerate(spec.files):
        with problems.gathered():
            file = files.read(wanted.file, entries.origin_of(["map", "files", index, "file"]))
            layer = read_geojson(file)
            crs = _crs(layer.crs, file.origin()) if layer.crs else given or LON_LAT
            found, left_out = features_of(layer, wanted.kind)
            warnings += left_out
            if found:
                sheets.append(_Sheet(file.source, crs, found))
    problems.raise_any()
    if spec.files and not sheets:
        cause = "it has no features, so the field is an open plain and positions are metres"
        warnings.append(str(entries.problem(["map"], cause)))
    projection, metres = _projected(sheets, given)
    features = []
    for sheet, coordinates in zip(sheets, metres, strict=True):
        shapes = np.array([feature.geometry for feature in sheet.features], dtype=object)
        shapes = shapely.set_coordinates(shapes, coordinates.round(3) + 0.0)
        if invalid := int((~shapely.is_valid(shapes)).sum()):
            warnings.append(
                f"{sheet.source}: repaired {invalid} invalid shape{'s' * (invalid > 1)}"
            )
        for feature, shape in zip(sheet.features, shapes, strict=True):
            features += [replace(feature, geometry=part) for part in _valid_parts(shape)]
    return _chart(features, projection, warnings)


def _crs(name: str, origin: Origin) -> str:
    try:
        return crs_named(name)
    except ValueError as error:
        raise InputError(origin.problem(str(error))) from None


def _projected(sheets: Sequence[_Sheet], given: str | None) -> tuple[Projection, list[Coordinates]]:
    """The map's projection, and each sheet's coordinates in metres."""
    drawn = [shapely.get_coordinates([f.geometry for f in sheet.features]) for sheet in sheets]
    systems = {sheet.crs for sheet in sheets}
    crs = given or (next(iter(systems)) if len(systems) == 1 else LON_LAT)
    for sheet in sheets:
        if (sheet.crs == LOCAL) != (crs == LOCAL):
            cause = f"its crs is {sheet.crs}, which cannot be laid on a map whose crs is {crs}"
            raise InputError(Problem(cause, sheet.source))
    if crs == LOCAL or not sheets:
        return Projection(), drawn
    degrees = [_degrees(sheet, points) for sheet, points in zip(sheets, drawn, strict=True)]
    everything = np.concatenate(degrees)
    lon, lat = ((everything.min(axis=0) + everything.max(axis=0)) / 2).round(7).tolist()
    projection = Projection(crs, (lon, lat))
    metres = [np.column_stack(projection.flatten(*points.T)) for points in degrees]
    for sheet, points in zip(sheets, metres, strict=True):
        if not (np.hypot(*points.T) <= REACH).all():
            cause = f"read in {sheet.crs}, the map is over {2 * REACH // 1000:,} km wide"
            raise InputError(Problem(f"{cause}; check its coordinates: {_IN_METRES}", sheet.source))
    return projection, metres


def _degrees(sheet: _Sheet, points: Coordinates) -> Coordinates:
    degrees = np.column_stack(lon_lat(sheet.crs, *points.T))
    if not (np.abs(degrees) <= (360, 90)).all():
        units = "longitude and latitude" if sheet.crs == LON_LAT else f"in {sheet.crs}"
        raise InputError(Problem(f"its coordinates cannot be {units}; {_IN_METRES}", sheet.source))
    return degrees


def _valid_parts(shape: BaseGeometry) -> Iterator[BaseGeometry]:
    """Valid shapes, the same from whichever corner and in whichever direction they were drawn."""
    if shape.is_valid:
        yield shape.normalize()
        return
    for part in shapely.get_parts(shapely.get_parts(shapely.make_valid(shape))):
        if shapely.get_dimensions(part) == shapely.get_dimensions(shape):
            yield part.normalize()


def _chart(found: Sequence[Feature], projection: Projection, warnings: Sequence[str]) -> Chart:
    by_content = {(f.kind, f.name or "", f.height, f.geometry.wkb): f for f in found}
    features = tuple(by_content[content] for content in sorted(by_content))
    if not features:
        return Chart(warnings=tuple(warnings))
    digest = sha256()
    for *labels, outline in sorted(by_content):
        digest.update(ascii(labels).encode() + outline)
    named: dict[str, list[Feature]] = {}
    for feature in features:
        if feature.name:
            named.setdefault(feature.name, []).append(feature)
    west, south, east, north = shapely.total_bounds([f.geometry for f in features]).tolist()
    return Chart(
        Map(features, digest=digest.hexdigest()),
        projection,
        {name: _spot(max(bearers, key=_claim).geometry) for name, bearers in named.items()},
        {name: frozenset(f.kind for f in bearers) for name, bearers in named.items()},
        (west, south, east, north),
        tuple(warnings),
    )


def _claim(feature: Feature) -> tuple[bool, bool, float, float]:
    """Of features that share a name, a `place` has it; then a bridge or village before a road."""
    is_way = feature.kind in ("road", "track", "river", "stream")
    return feature.kind == "place", not is_way, feature.geometry.area, feature.geometry.length


def _spot(shape: BaseGeometry) -> Point:
    """The middle of a shape; or, where that is not on the shape, a point that is."""
    if isinstance(shape, shapely.LineString):
        point = shape.interpolate(0.5, normalized=True)
    else:
        point = shape.centroid if shape.intersects(shape.centroid) else shape.point_on_surface()
    return round(point.x, 6) + 0.0, round(point.y, 6) + 0.0
