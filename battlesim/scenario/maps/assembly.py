"""Map files put together: projected to metres, repaired, sorted and named."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, Problem
from battlesim.core.maps import Elevation, Feature, Map
from battlesim.core.measures import Point
from battlesim.core.wording import count
from battlesim.core.words import LONG_FEATURES
from battlesim.inputs.entries import Entries
from battlesim.inputs.files import Files
from battlesim.inputs.validation import Problems
from battlesim.scenario.format.schema import MapSpec
from battlesim.scenario.maps.chart import Bounds, Chart
from battlesim.scenario.maps.elevation import Raster, open_raster, read_heights
from battlesim.scenario.maps.layers import Found
from battlesim.scenario.maps.outlines import repaired
from battlesim.scenario.maps.placing import laid, placed
from battlesim.scenario.maps.projections import LOCAL, LON_LAT, Projection, label
from battlesim.scenario.maps.sheets import Sheet, Vertices, known_crs, read_sheets
from battlesim.scenario.maps.surroundings import settled

_SAME_PLACE = 2000.0
"""Metres within which features of one name are parts of one place."""


def read_chart(spec: MapSpec, entries: Entries, files: Files) -> Chart:
    """The map of the scenario in `entries`."""
    given = known_crs(spec.crs, entries.origin_of(["map", "crs"]))
    sheets, raster, warnings = _read_files(spec, entries, files, given)
    systems = {sheet.crs for sheet in sheets}
    crs = given or (min(systems) if len(systems) == 1 else LON_LAT)
    survey = raster and _survey(raster, given or (crs if len(systems) == 1 else None))
    if not sheets and survey is None:
        cause = "it has no features, so the field is an open plain and positions are metres"
        if spec.files:
            warnings.append(str(entries.problem(["map"], cause)))
        elif crs != LOCAL and given:
            raise InputError(
                entries.problem(["map", "files"], f"a map in {label(crs)} needs a file")
            )
        return Chart(warnings=tuple(warnings))
    alone = [survey] if survey and not sheets else []
    projection, metres, doubts = placed(sheets + alone, given or (alone[0].crs if alone else crs))
    found = Found()
    for sheet, points in zip(sheets, metres, strict=False):
        if repairs := _add(sheet, points, found):
            doubts.append(f"{sheet.source}: repaired {count(repairs, 'invalid shape')}")
    features, remarks = settled(found, has_elevation=raster is not None)
    warnings += doubts + [str(entries.problem(["map"], remark)) for remark in remarks]
    elevation = None
    if raster and survey:
        outline = laid(survey, projection)
        elevation, gaps = read_heights(raster, survey.crs, projection, outline, _bounds(features))
        warnings += gaps
    return _chart(features, elevation, projection, warnings)


def _read_files(
    spec: MapSpec, entries: Entries, files: Files, crs: str | None
) -> tuple[list[Sheet], Raster | None, list[str]]:
    sheets, raster, warnings, problems = [], None, [], Problems()
    for index, wanted in enumerate(spec.files):
        keys: list[str | int] = ["map", "files", index]
        with problems.gathered():
            more, left_out = read_sheets(wanted, entries.origin_of([*keys, "file"]), files, crs)
            sheets += more
            warnings += left_out
        if wanted.plain is not None and spec.elevation:
            cause = "`elevation` already has these hills; leave `plain` out"
            problems.found.append(entries.problem([*keys, "plain"], cause))
    if spec.elevation:
        with problems.gathered():
            raster = open_raster(
                spec.elevation, entries.origin_of(["map", "elevation", "file"]), files
            )
    problems.raise_any()
    return sheets, raster, warnings


def _survey(raster: Raster, map_crs: str | None) -> Sheet:
    """The outline of the elevation file, as a sheet with nothing on it."""
    if not (crs := raster.crs or map_crs):
        cause = (
            "it does not say what its coordinates are; give its `crs`, or put its .prj beside it"
        )
        raise InputError(Problem(cause, raster.file.source))
    return Sheet(raster.file.source, crs, Found(), raster.points)


def _add(sheet: Sheet, metres: Vertices, found: Found) -> int:
    """Add a sheet's features, at their points in metres. Gives the number that needed repair."""
    drawn = [f.geometry for features in sheet.found.lists() for f in features]
    shapes = shapely.set_coordinates(np.array(drawn, dtype=object), metres.round(3) + 0.0)
    valid = shapely.is_valid(shapes)
    # Normalised, a shape is the same from whichever corner and in whichever direction it was drawn.
    each = zip(shapely.normalize(shapes), valid.tolist(), strict=True)
    for features, into in zip(sheet.found.lists(), found.lists(), strict=True):
        for feature, (shape, is_valid) in zip(features, each, strict=False):
            parts = [shape] if is_valid else repaired(shape)
            into += [replace(feature, geometry=part) for part in parts]
    return int((~valid).sum())


def _bounds(features: Sequence[Feature], elevation: Elevation | None = None) -> Bounds | None:
    shapes = [feature.geometry for feature in features]
    if elevation is not None:
        rows, columns = ((cells - 1) * elevation.cell for cells in elevation.metres.shape)
        west, south = elevation.west, elevation.south
        shapes.append(shapely.box(west, south, west + columns, south + rows))
    if not shapes:
        return None
    west, south, east, north = shapely.total_bounds(shapes).tolist()
    return west, south, east, north


def _chart(
    found: Sequence[Feature],
    elevation: Elevation | None,
    projection: Projection,
    warnings: Sequence[str],
) -> Chart:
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
    holders = {name: max(bearers, key=_claim) for name, bearers in named.items()}
    gaps = {name: _farthest_namesake(holders[name], bearers) for name, bearers in named.items()}
    return Chart(
        Map(features, elevation, digest.hexdigest()),
        projection,
        {name: _spot(holder.geometry) for name, holder in holders.items()},
        {name: frozenset(f.kind for f in bearers) for name, bearers in named.items()},
        _bounds(features, elevation),
        tuple(warnings),
        {name: gap for name, gap in gaps.items() if gap > _SAME_PLACE},
    )


def _farthest_namesake(holder: Feature, bearers: Sequence[Feature]) -> float:
    """Only where the name is in doubt: a road's pieces share theirs, and a `place` settles it."""
    rank = _claim(holder)[:2]
    rivals = [f for f in bearers if f is not holder and rank[1] and _claim(f)[:2] == rank]
    return max((holder.geometry.distance(rival.geometry) for rival in rivals), default=0.0)


def _claim(feature: Feature) -> tuple[bool, bool, float, float]:
    """Of features that share a name, a `place` has it; then a bridge or village before a road."""
    kind, shape = feature.kind, feature.geometry
    return kind == "place", kind not in LONG_FEATURES, shape.area, shape.length


def _spot(shape: BaseGeometry) -> Point:
    """The middle of a shape; or, where that is not on the shape, a point that is."""
    if isinstance(shape, shapely.LineString):
        point = shape.interpolate(0.5, normalized=True)
    else:
        point = shape.centroid if shape.intersects(shape.centroid) else shape.point_on_surface()
    return round(point.x, 6) + 0.0, round(point.y, 6) + 0.0
