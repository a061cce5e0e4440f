"""Map files put together: projected to metres, repaired, sorted and named."""

from dataclasses import replace

import numpy as np
import shapely

from battlesim.core.errors import InputError, Problem
from battlesim.core.wording import count
from battlesim.inputs.entries import Entries
from battlesim.inputs.files import Files
from battlesim.inputs.validation import Problems
from battlesim.scenario.format.schema import MapSpec
from battlesim.scenario.maps.feature_sets import FeatureSet, Vertices, known_crs, read_feature_sets
from battlesim.scenario.maps.heights.elevation import read_heights
from battlesim.scenario.maps.heights.rasters import Raster, open_raster
from battlesim.scenario.maps.indexing import bounds_of, indexed_map
from battlesim.scenario.maps.layers import Classified
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.maps.outlines import repaired
from battlesim.scenario.maps.placing import project, project_all
from battlesim.scenario.maps.projections import LOCAL, LON_LAT, label
from battlesim.scenario.maps.stored import STORED_MAP, read_stored
from battlesim.scenario.maps.surroundings import in_context


def read_map(spec: MapSpec, entries: Entries, files: Files) -> LoadedMap:
    """The map of the scenario in `entries`."""
    if any(wanted.file.startswith(STORED_MAP) for wanted in spec.files):
        return read_stored(spec, entries.origin_of(["map"]), files)
    given = known_crs(spec.crs, entries.origin_of(["map", "crs"]))
    layers, raster, warnings = _read_files(spec, entries, files, given)
    systems = {layer.crs for layer in layers}
    crs = given or (min(systems) if len(systems) == 1 else LON_LAT)
    grid = raster and _grid_outline(raster, given or (crs if len(systems) == 1 else None))
    if not layers and grid is None:
        return _plain(spec, entries, given, warnings)
    alone = [grid] if grid and not layers else []
    projection, metres, cautions = project_all(
        layers + alone, given or (alone[0].crs if alone else crs)
    )
    found = Classified()
    for layer, points in zip(layers, metres, strict=False):
        if repairs := _add(layer, points, found):
            cautions.append(f"{layer.source}: repaired {count(repairs, 'invalid shape')}")
    features, remarks = in_context(found, has_elevation=raster is not None)
    warnings += cautions + [str(entries.problem(["map"], remark)) for remark in remarks]
    elevation = None
    if raster and grid:
        outline = project(grid, projection)
        elevation, gaps = read_heights(raster, grid.crs, projection, outline, bounds_of(features))
        warnings += gaps
    return indexed_map(features, elevation, projection, warnings)


def _plain(spec: MapSpec, entries: Entries, crs: str | None, warnings: list[str]) -> LoadedMap:
    """The open plain of a map with neither features nor heights."""
    if spec.files:
        cause = "it has no features, so the field is an open plain and positions are metres"
        return LoadedMap(warnings=(*warnings, str(entries.problem(["map"], cause))))
    if crs and crs != LOCAL:
        raise InputError(entries.problem(["map", "files"], f"a map in {label(crs)} needs a file"))
    return LoadedMap()


def _read_files(
    spec: MapSpec, entries: Entries, files: Files, crs: str | None
) -> tuple[list[FeatureSet], Raster | None, list[str]]:
    layers, raster, warnings, problems = [], None, [], Problems()
    for index, wanted in enumerate(spec.files):
        keys: list[str | int] = ["map", "files", index]
        with problems.gathered():
            more, left_out = read_feature_sets(
                wanted, entries.origin_of([*keys, "file"]), files, crs
            )
            layers += more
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
    return layers, raster, warnings


def _grid_outline(raster: Raster, map_crs: str | None) -> FeatureSet:
    """The outline of the elevation file, as a layer with no features."""
    if not (crs := raster.crs or map_crs):
        cause = (
            "it does not say what its coordinates are; give its `crs`, or put its .prj beside it"
        )
        raise InputError(Problem(cause, raster.source))
    return FeatureSet(raster.source, crs, Classified(), raster.points)


def _add(layer: FeatureSet, metres: Vertices, found: Classified) -> int:
    """Add a layer's features, at their points in metres. Gives the number that needed repair."""
    drawn = [f.geometry for features in layer.found.lists() for f in features]
    shapes = shapely.set_coordinates(np.array(drawn, dtype=object), metres.round(3) + 0.0)
    valid = shapely.is_valid(shapes)
    # Normalised, a shape is the same from whichever corner and in whichever direction it was drawn.
    each = zip(shapely.normalize(shapes), valid.tolist(), strict=True)
    for features, into in zip(layer.found.lists(), found.lists(), strict=True):
        for feature, (shape, is_valid) in zip(features, each, strict=False):
            parts = [shape] if is_valid else repaired(shape)
            into += [replace(feature, geometry=part) for part in parts]
    return int((~valid).sum())
