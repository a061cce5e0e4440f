"""Opening a file of heights: its format, its side files, where it lies and its unit."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from battlesim.core.errors import InputError, Problem
from battlesim.core.wording import count
from battlesim.inputs.entries import Origin, shown
from battlesim.inputs.files import File, Files
from battlesim.inputs.limits import MOST_HEIGHTS
from battlesim.scenario.format.schema import ElevationSpec
from battlesim.scenario.maps.feature_sets import Vertices, known_crs
from battlesim.scenario.maps.opening import (
    Parts,
    gis,
    private_copy,
    prj_in,
    read_unpacked,
    unzipped,
)
from battlesim.scenario.maps.projections import declared, height_unit

_DRIVERS = {
    **dict.fromkeys((".tif", ".tiff"), "GTiff"),
    ".asc": "AAIGrid",
    ".hgt": "SRTMHGT",
    **dict.fromkeys((".bil", ".flt"), "EHdr"),
}
"""GDAL's name for the format of each suffix."""
_SIDE_FILES = (".prj", ".hdr", ".tfw", ".tifw", ".tiffw", ".wld")
_APPENDED = (".aux.xml", ".msk")
"""The endings of side files that keep the grid's own suffix, as in `heights.tif.aux.xml`."""
_TIFF = (b"II*\x00", b"MM\x00*", b"II+\x00", b"MM\x00+")
_UNKNOWN = "this is neither a GeoTIFF nor an ESRI ASCII grid, and not named .hgt, .bil or .flt"
_NO_UNIT = frozenset({"", "unknown", "unspecified", "none", "elevation", "height"})
_METRIC = re.compile(r"(?:([mcdk])?m|(milli|centi|deci|kilo)?m[eè]t(?:re|er)s?|ma\.?s\.?l)\b")
_OPTIONS = {"AAIGRID_DATATYPE": "Float32", "GTIFF_REPORT_COMPD_CS": "YES"}
_ASCII_HEADER = re.compile(
    r"(?:\s*(?:[xy]ll\w+|n(?:cols|rows)|cellsize|d[xy]|nodata\w*)\s+\S+){5,}", re.I
)


class GridFile(NamedTuple):
    """A file of heights and its side files, named as GDAL expects them."""

    source: str
    stem: str
    suffix: str
    parts: Parts


class Raster(NamedTuple):
    """A file of heights that has been opened, but not read."""

    grid: GridFile
    crs: str | None
    points: Vertices
    """Its corners and the middles of its sides, in its own coordinates."""
    unit: float | None
    """Metres in one unit of its heights, if the scenario or the file says."""

    @property
    def source(self) -> str:
        """How messages name it."""
        return self.grid.source


def open_raster(spec: ElevationSpec, origin: Origin, files: Files) -> Raster:
    """The elevation file. The scenario's `crs` and `unit` outrank the file's own."""
    grid = _grid(spec.file, origin, files)
    with dataset(grid) as data:
        if data.count > 2:
            raise ValueError(f"it has {data.count} bands, like a picture; heights come in one")
        if data.transform.is_identity or data.transform.is_degenerate:
            raise ValueError("it does not say where it lies; export it as a GeoTIFF from a GIS")
        if data.width * data.height > MOST_HEIGHTS:
            raise ValueError(f"it has over {MOST_HEIGHTS:,} heights, which is the limit; crop it")
        own = declared(data.crs.to_wkt() if data.crs else None) or prj_in(grid.parts)
        edges = np.meshgrid(*(np.linspace(0, cells, 3) for cells in (data.width, data.height)))
        points = np.column_stack(transformed(data.transform, *map(np.ravel, edges)))
        unit = _metres_in(spec.unit or _unit_name(data))
    given = known_crs(spec.crs, origin)
    crs = given or known_crs(own, Origin(grid.source))
    return Raster(grid, crs, points, unit or height_unit(given) or height_unit(own))


def _side_files(suffix: str) -> tuple[str, ...]:
    return *_SIDE_FILES, *(suffix + ending for ending in _APPENDED)


def _grid(name: str, origin: Origin, files: Files) -> GridFile:
    path = PurePath(name.removesuffix(".gz"))
    file, beside = read_unpacked(name, origin, files, *_side_files(path.suffix))
    gis("rasterio", "elevation", file)
    if file.content.startswith(b"PK\x03\x04"):
        path, content, beside = _zipped_grid(file)
        file = file._replace(content=content)
    suffix = ".tif" if file.content.startswith(_TIFF) else path.suffix.lower()
    if suffix not in (".hgt", ".bil", ".flt") and not file.content.startswith(_TIFF):
        suffix, file = ".asc", file._replace(content=_ascii_grid(file))
    renamed = dict(zip(_side_files(path.suffix), _side_files(suffix), strict=True))
    renamed |= dict.fromkeys((".tifw", ".tiffw"), ".tifw")
    parts = {renamed[side]: content for side, content in beside.items()} | {suffix: file.content}
    # GDAL would open a mask in any format, and some formats name other files.
    if not parts.get(f"{suffix}.msk", _TIFF[0]).startswith(_TIFF):
        raise InputError(Problem("the .msk file beside it is not a TIFF", file.source))
    if _DRIVERS[suffix] == "EHdr" and ".hdr" not in parts:
        raise InputError(Problem("its .hdr must lie beside it", file.source))
    if suffix != ".hgt":
        return GridFile(file.source, "heights", suffix, parts)
    if not (corner := re.match("[NS][0-9]{2}[EW][0-9]{3}", path.name.upper())):
        cause = "only its name says where a .hgt tile lies, so that must start like N50E011"
        raise InputError(Problem(cause, file.source))
    return GridFile(file.source, corner[0], suffix, parts)


def _zipped_grid(file: File) -> tuple[PurePath, bytes, Parts]:
    """The name, content and side files of the one grid in a zip archive."""
    sets = unzipped(file, {side for suffix in _DRIVERS for side in (suffix, *_side_files(suffix))})
    grids = [(stem, suffix) for stem in sets for suffix in _DRIVERS if suffix in sets[stem]]
    if len(grids) != 1:
        cause = f"this archive holds {count(len(grids), 'grid')} of heights, not one; unpack it"
        raise InputError(Problem(cause, file.source))
    ((stem, suffix),) = grids
    beside = {side: sets[stem][side] for side in _side_files(suffix) if side in sets[stem]}
    return PurePath(stem.name + suffix), sets[stem][suffix], beside


def _ascii_grid(file: File) -> bytes:
    """The text of an ESRI ASCII grid, checked and in ASCII.

    GDAL reads a stray word as a height of 0, and a short row as a shift of all the rest.
    """
    is_text = b"ncols" in file.content[:1000].lower().replace(b"\x00", b"")
    text = file.text() if is_text else ""
    header = _ASCII_HEADER.match(text)
    if header is None:
        raise InputError(Problem(_UNKNOWN, file.source))
    found, first = 0, header[0].count("\n") + 1
    for line, row in enumerate(text[header.end() :].splitlines(), first):
        try:
            found += np.array(row.replace(",", ".").split(), dtype=float).size
        except ValueError:
            raise InputError(Problem("expected heights, and no words", file.source, line)) from None
    sizes = re.findall(r"n(?:cols|rows)\s+([0-9]{1,9})\s", header[0], re.I)
    if len(sizes) != 2 or found != int(sizes[0]) * int(sizes[1]):
        cause = f"it holds {count(found, 'height')}, which is not `ncols` times `nrows`"
        raise InputError(Problem(cause, file.source))
    return text.lstrip().encode("ascii", "replace")


def _unit_name(data: Any) -> str:
    """The unit of a dataset's heights: the band's own, or else one in its metadata."""
    notes = {key.lower(): value for key, value in (data.tags() | data.tags(1)).items()}
    return str(data.units[0] or notes.get("units") or notes.get("unit") or "")


def _metres_in(name: str) -> float | None:
    """The length of a unit such as `cm`, `Meters (NAVD88)` or `US survey foot`."""
    word = name.strip().casefold()
    if word in _NO_UNIT:
        return None
    if re.search("foot|feet|^ft|ft$", word):
        return 1200 / 3937 if re.search("survey|us", word) else 0.3048
    if metric := _METRIC.match(word):
        prefix = (metric[1] or metric[2] or "")[:1]
        return {"": 1.0, "m": 0.001, "c": 0.01, "d": 0.1, "k": 1000.0}[prefix]
    raise ValueError(
        f"its heights are in {shown(name)}; convert them, or give `unit: metres` or `unit: feet`"
    )


@contextmanager
def dataset(grid: GridFile) -> Iterator[Any]:
    """The grid, opened by rasterio. A `ValueError` in the block becomes an error of the file.

    Only the one driver may open it, and without overviews, so it cannot refer GDAL to other files.
    """
    import rasterio

    try:
        with (
            private_copy(grid.stem, grid.parts) as folder,
            rasterio.Env(**_OPTIONS),
            rasterio.open(
                folder / (grid.stem + grid.suffix),
                driver=_DRIVERS[grid.suffix],
                OVERVIEW_LEVEL="NONE",
            ) as data,
        ):
            yield data
    except ValueError as error:
        raise InputError(Problem(str(error), grid.source)) from None
    except Exception as error:  # The class of GDAL's own errors is private to rasterio.
        raise InputError(Problem("it is damaged, or cut short", grid.source)) from error


def transformed(affine: Any, xs: Vertices, ys: Vertices) -> tuple[Vertices, Vertices]:
    """Points under an affine transform."""
    return affine.a * xs + affine.b * ys + affine.c, affine.d * xs + affine.e * ys + affine.f
