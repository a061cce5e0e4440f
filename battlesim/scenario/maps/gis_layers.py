"""GeoPackages and Shapefiles, read by GDAL.

GDAL is handed a private copy of what has the right signature, so a file that only claims to be one
of these cannot make it open anything else.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import shapely
from shapely.errors import ShapelyError

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.inputs.files import File
from battlesim.scenario.format.schema import LayerSpec
from battlesim.scenario.maps.geojson import check_coordinates, parts_of
from battlesim.scenario.maps.layers import Item, Layer, refuse_features
from battlesim.scenario.maps.opening import Parts, gis, private_copy, prj_in
from battlesim.scenario.maps.projections import declared

GEOPACKAGE = b"SQLite format 3\x00"
SHAPEFILE = b"\x00\x00\x27\x0a"

JOURNALS = ("-wal", "-journal")
"""SQLite keeps the latest edits, or what undoes an unfinished one, in files with these endings."""

_USUAL_CODE_PAGES = (b"\x00", b"\x03", b"\x57")
"""In a .dbf's header: none, or Windows' own, which programs write whatever the text is in."""
_DAMAGE = (RuntimeError, ValueError, LookupError, OverflowError, MemoryError, UnboundLocalError)
"""pyogrio raises the last of these for a crs that is not UTF-8."""


def read_geopackage(file: File, journals: Parts, spec: LayerSpec) -> list[Layer]:
    """The layer that `spec` names, or else every one that has shapes."""
    pyogrio = gis("pyogrio", "a GeoPackage", file)
    with _copied({"": file.content, **journals}, file.source, "map.gpkg") as path:
        if not file.content.startswith(GEOPACKAGE) or _application(path) != b"GP":
            raise InputError(Problem("this is not a GeoPackage", file.source))
        names = [name for name, shapes in pyogrio.list_layers(path) if shapes]
        return [
            _layer(_source(file, name, names), pyogrio.raw.read(path, layer=name, force_2d=True))
            for name in _chosen(names, spec, file)
        ]


def _application(database: Path) -> bytes:
    """The start of an SQLite file's mark of what it is for, with its journal taken into account."""
    with closing(sqlite3.connect(database)) as connection:
        (mark,) = connection.execute("PRAGMA application_id").fetchone()
    return int(mark).to_bytes(4, signed=True)[:2]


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
        readable = {suffix: part for suffix, part in parts.items() if suffix != ".prj"}
        encoding, warnings = _encoding(parts, source)
        with _copied(readable, source, "map") as stem:
            table = pyogrio.raw.read(stem.with_suffix(".shp"), encoding=encoding, force_2d=True)
            layers.append(_layer(source, table)._replace(crs=prj_in(parts), warnings=warnings))
    return layers


def _is_whole(parts: Parts) -> bool:
    """Whether a Shapefile's parts agree in length. GDAL would stop silently at the shortest."""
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
def _copied(parts: Parts, source: str, stem: str) -> Iterator[Path]:
    """The path of `stem` in a private copy of the parts. GDAL's errors become ours."""
    with private_copy(stem, parts) as folder:
        try:
            yield folder / stem
        except InputError:
            raise
        except (*_DAMAGE, sqlite3.Error) as error:
            cause = str(error).replace(str(folder / "map"), "")
            raise InputError(Problem(f"it is damaged: {cause}", source)) from None


def _encoding(parts: Parts, source: str) -> tuple[str | None, tuple[str, ...]]:
    """The encoding of a Shapefile's text, or None where the file names it; and any warning."""
    table = parts[".dbf"]
    records = table[int.from_bytes(table[8:10], "little") :]
    if ".cpg" in parts or table[29:30] not in _USUAL_CODE_PAGES or records.isascii():
        return None, ()
    assumed = File(source, Path(source), records.replace(b"\0", b" ")).decoded().warnings
    return "cp1252" if assumed else "UTF-8", assumed


def _layer(source: str, table: tuple[Any, ...]) -> Layer:
    meta, _, shapes, columns = table
    keys, columns = meta["fields"].tolist(), [column.tolist() for column in columns]
    items, causes = [], []
    for number, (shape, *row) in enumerate(zip(shapes, *columns, strict=True), 1):
        cells = (cell.tolist() if hasattr(cell, "tolist") else cell for cell in row)
        try:
            geometry = shapely.from_wkb(shape)
            check_coordinates(shapely.get_coordinates(geometry))
            items.append(Item(dict(zip(keys, cells, strict=True)), parts_of(geometry)))
        except (ValueError, ShapelyError, NotImplementedError) as error:
            causes.append(f"feature {number}: {error}")
    refuse_features(source, causes)
    return Layer(source, declared(meta["crs"]), items)
