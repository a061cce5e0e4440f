"""One of a map's files, in whichever format, as features in a known coordinate system."""

from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from battlesim.core.errors import InputError, Problem
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import Files
from battlesim.scenario.format.schema import LayerSpec
from battlesim.scenario.maps import gis_layers
from battlesim.scenario.maps.geojson import CONVERT, read_geojson
from battlesim.scenario.maps.layers import Classified, Layer, features_of
from battlesim.scenario.maps.opening import SHAPEFILE_PARTS, read_unpacked, zipped_shapefiles
from battlesim.scenario.maps.projections import crs_named

Vertices = NDArray[np.float64]

_NOT_READ = frozenset({".kml", ".kmz", ".gpx", ".osm", ".pbf", ".gml", ".dxf", ".fgb", ".csv"})
_HEIGHTS = frozenset({".tif", ".tiff", ".asc", ".hgt", ".bil", ".flt"})


class FeatureSet(NamedTuple):
    """One layer's features, and all their points, in its own coordinates."""

    source: str
    crs: str
    found: Classified
    points: Vertices


def known_crs(name: str | None, origin: Origin) -> str | None:
    """The one spelling of a crs that was named at `origin`."""
    try:
        return None if name is None else crs_named(name)
    except ValueError as error:
        raise InputError(origin.problem(str(error))) from None


def read_feature_sets(
    spec: LayerSpec, origin: Origin, files: Files, map_crs: str | None
) -> tuple[list[FeatureSet], list[str]]:
    """The layers of one file that hold something, and warnings."""
    sets, warnings = [], []
    for layer in _layers(spec, origin, files):
        crs = known_crs(spec.crs, origin) or known_crs(layer.crs, Origin(layer.source))
        if not (crs := crs or map_crs or layer.usual_crs):
            cause = "it does not say what its coordinates are (a Shapefile's .prj does)"
            raise InputError(Problem(f"{cause}; give its `crs`, such as EPSG:4326", layer.source))
        found, left_out = features_of(layer, spec)
        warnings += left_out
        if shapes := [feature.geometry for features in found.lists() for feature in features]:
            sets.append(FeatureSet(layer.source, crs, found, shapely.get_coordinates(shapes)))
    return sets, warnings


def _layers(spec: LayerSpec, origin: Origin, files: Files) -> list[Layer]:
    name = PurePath(spec.file.removesuffix(".gz"))
    suffix = name.suffix.lower()
    journals = {name.suffix + ending: ending for ending in gis_layers.JOURNALS}
    sides = SHAPEFILE_PARTS if suffix == ".shp" else journals
    file, beside = read_unpacked(spec.file, origin, files, *sides)
    if suffix in _HEIGHTS:
        cause = "a grid of heights belongs under `map.elevation`"
    elif suffix in SHAPEFILE_PARTS:
        cause = f"this is part of a Shapefile; name {name.stem}.shp"
    elif suffix in _NOT_READ:
        cause = f"{suffix} files are not read; {CONVERT}"
    elif suffix == ".shp":
        return gis_layers.read_shapefiles(file, {name.stem: {suffix: file.content, **beside}}, spec)
    elif file.content.startswith(b"PK"):
        return gis_layers.read_shapefiles(file, zipped_shapefiles(file), spec)
    elif suffix == ".gpkg" or file.content.startswith(gis_layers.GEOPACKAGE):
        found = {journals[side]: content for side, content in beside.items()}
        return gis_layers.read_geopackage(file, found, spec)
    elif spec.layer is not None:
        cause = "GeoJSON has no layers; leave `layer` out"
    else:
        return [read_geojson(file)]
    raise InputError(Problem(cause, file.source))
