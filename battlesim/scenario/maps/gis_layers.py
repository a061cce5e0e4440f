"""GeoPackages and Shapefiles, read by GDAL.

GDAL is handed a private copy of what has the right signature, so a file that only claims to be one
of these cannot make it open anything else.
"""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import shapely
from shapely.errors import ShapelyError
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.inputs.files import File
from battlesim.scenario.format.schema import LayerSpec
from battlesim.scenario.maps.geojson import check_coordinates
from battlesim.scenario.maps.layers import Drawn, Layer, refuse_features
from battlesim.scenario.maps.opening import Parts, gis, prj_in
from battlesim.scenario.maps.projections import declared

GEOPACKAGE = b"SQLite format 3\x00"
SHAPEFILE = b"\x00\x00\x27\x0a"

_DAMAGE = (RuntimeError, ValueError, LookupError, OverflowError, MemoryError, UnboundLocalError)
"""pyogrio raises the last of these for a crs that is not UTF-8."""


def read_geopackage(file: File, spec: LayerSpec) -> list[Layer]:
    """The layer that `spec` names, or else every one that has shapes."""
    pyogrio = gis("pyogrio", "a GeoPackage", file)
    if not file.content.startswith(GEOPACKAGE) or file.content[68:70] != b"GP":
        raise InputError(Problem("this is not a GeoPackage", file.source))
    with _copied({".gpkg": file.content}, file.source) as folder:
        path = folder / "map.gpkg"
        names = [name for name, shapes in pyogrio.list_layers(path) if shapes]
        return [
            _layer(_source(file, name, names), pyogrio.raw.read(path, layer=name, force_2d=True))
            for name in _chosen(names, spec, file)
        ]


def read_shapefiles(file: File, sets: Mapping[str, Parts], spec: LayerSpec) -> list[Layer]:
    """The Shapefile that `spec` names as its layer, or else all of them."""
    pyogrio, layers = gis("pyogrio", "a Shapefile", file), []
    for name in _chosen(list(sets), spec, file):
        parts, source = sets[name], _source(file, name, list(sets))
        if not parts[".shp"].startswith(SHAPEFILE):
            raise InputError(Problem("this is not a Shapefile", source))
        if missing := [suffix for suffix in (".shx", ".dbf") if suffix not in parts]:
            raise InputError(Problem(f"its {' and '.join(missing)} must lie beside it", source))
        if not _is_whole(parts):
            raise InputError(Problem("it is cut short, or its parts do not match", source))
        # GDAL would pass over a .prj that it cannot read, as if there were none.
        with _copied({end: part for end, part in parts.items() if end != ".prj"}, source) as folder:
            table = pyogrio.raw.read(folder / "map.shp", encoding=_encoding(parts), force_2d=True)
            layers.append(_layer(source, table)._replace(crs=prj_in(parts)))
    return layers


def _is_whole(parts: Parts) -> bool:
    """GDAL would read as many features as the shortest part has, and say nothing."""
    length = 2 * int.from_bytes(parts[".shp"][24:28], "big")
    rows = int.from_bytes(parts[".dbf"][4:8], "little")
    return len(parts[".shp"]) >= length and rows == (len(parts[".shx"]) - 100) // 8


def _source(file: File, name: str, names: Sequence[str]) -> str:
    return f"{file.source}, layer {name}" if len(names) > 1 else file.source


def _chosen(names: list[str], spec: LayerSpec, file: File) -> list[str]:
    if spec.layer in names:
        return [spec.layer]
    if spec.layer is not None:
        cause = unknown("layer", spec.layer, names)
    elif not names:
        cause = "it has no layer of points, lines or polygons"
    elif spec.kind and len(names) > 1:
        cause = f"say which `layer` has the kind {spec.kind}: {', '.join(sorted(names))}"
    else:
        return sorted(names)
    raise InputError(Problem(cause, file.source))


@contextmanager
def _copied(parts: Parts, source: str) -> Iterator[Path]:
    """A folder that holds `map.SUFFIX` for each part. GDAL's errors become ours."""
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for suffix, content in parts.items():
            Path(folder, f"map{suffix}").write_bytes(content)
        try:
            yield Path(folder)
        except InputError:
            raise
        except _DAMAGE as error:
            cause = str(error).replace(str(Path(folder, "map")), "")
            raise InputError(Problem(f"it is damaged: {cause}", source)) from None


def _encoding(parts: Parts) -> str | None:
    """Without a .cpg, GDAL would take UTF-8 for Latin-1."""
    if ".cpg" not in parts:
        records = parts[".dbf"][int.from_bytes(parts[".dbf"][8:10], "little") :]
        with suppress(UnicodeDecodeError):
            records.decode()
            return "UTF-8"
    return None


def _layer(source: str, table: tuple[Any, ...]) -> Layer:
    meta, _, shapes, columns = table
    keys, columns = meta["fields"].tolist(), [column.tolist() for column in columns]
    drawn, causes = [], []
    for number, (shape, *row) in enumerate(zip(shapes, *columns, strict=True), 1):
        cells = (cell.tolist() if hasattr(cell, "tolist") else cell for cell in row)
        try:
            geometry = shapely.from_wkb(shape)
            check_coordinates(shapely.get_coordinates(geometry))
            drawn.append(Drawn(dict(zip(keys, cells, strict=True)), _parts(geometry)))
        except (ValueError, ShapelyError, NotImplementedError) as error:
            causes.append(f"feature {number}: {error}")
    refuse_features(source, causes)
    return Layer(source, declared(meta["crs"]), drawn)


def _parts(geometry: BaseGeometry | None) -> list[BaseGeometry]:
    if geometry is None or geometry.is_empty:
        return []
    if hasattr(geometry, "geoms"):
        return [part for member in geometry.geoms for part in _parts(member)]
    return [geometry]
