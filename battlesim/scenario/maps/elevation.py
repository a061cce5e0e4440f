"""Heights from a GeoTIFF or an ESRI ASCII grid, laid on the map's own metres."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, floor, hypot, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from battlesim.core.errors import InputError, Problem
from battlesim.core.maps import Elevation
from battlesim.core.wording import count
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import File, Files
from battlesim.inputs.limits import MOST_HEIGHTS
from battlesim.scenario.format.schema import ElevationSpec
from battlesim.scenario.maps.chart import Bounds
from battlesim.scenario.maps.layers import HIGHEST
from battlesim.scenario.maps.opening import gis, opened, prj_in
from battlesim.scenario.maps.projections import Projection, declared, is_in_feet
from battlesim.scenario.maps.sheets import Vertices, known_crs
from battlesim.terrain.sight.skyline import POST

SURROUNDS = 25_000.0
"""Metres round the map's features for which heights are kept."""
MOST_KEPT = 9_000_000
"""Heights in a map. A wider one has them farther apart."""

_LOWEST = -500
_MANY_GAPS = 0.1
_FOOT = 0.3048
_LATTICE = 16
"""Every this many heights is projected exactly; those between are placed evenly."""
_TIFF = (b"II*\x00", b"MM\x00*", b"II+\x00", b"MM\x00+")
_ASCII_HEADER = re.compile(
    r"(?:\s*(?:[xy]ll\w+|n(?:cols|rows)|cellsize|d[xy]|nodata\w*)\s+\S+){5,}", re.I
)

Heights = NDArray[np.float32]


class Raster(NamedTuple):
    """A file of heights that has been opened, but not read."""

    file: File
    driver: str
    crs: str | None
    points: Vertices
    """Its corners and the middles of its sides, in its own coordinates."""
    unit: str | None


def open_raster(spec: ElevationSpec, origin: Origin, files: Files) -> Raster:
    """Its crs is the one given with it, or else its own, or else that of the .prj beside it."""
    file, beside = opened(spec.file, origin, files, ".prj")
    driver = "GTiff" if file.content.startswith(_TIFF) else "AAIGrid"
    if driver == "AAIGrid":
        file = file._replace(content=_ascii_grid(file))
    with _dataset(file, driver) as data:
        if data.count > 2:
            raise ValueError(f"it has {data.count} bands, like a picture; heights come in one")
        if data.transform.is_identity or data.transform.is_degenerate:
            raise ValueError("it does not say where it lies; export it as a GeoTIFF from a GIS")
        if data.width * data.height > MOST_HEIGHTS:
            raise ValueError(f"it has over {MOST_HEIGHTS:,} heights, which is the limit; crop it")
        own = declared(data.crs.to_wkt() if data.crs else None) or prj_in(beside)
        edges = np.meshgrid(*(np.linspace(0, cells, 3) for cells in (data.width, data.height)))
        points = np.column_stack(_through(data.transform, *map(np.ravel, edges)))
        unit = spec.unit or _unit(data.units[0])
    crs = known_crs(spec.crs, origin) or known_crs(own, file.origin())
    return Raster(file, driver, crs, points, unit)


def _ascii_grid(file: File) -> bytes:
    """GDAL reads a stray word as a height of 0, and a short row as a shift of all the rest."""
    is_text = b"ncols" in file.content[:1000].lower().replace(b"\x00", b"")
    text = file.text() if is_text else ""
    header = _ASCII_HEADER.match(text)
    if header is None:
        raise InputError(Problem("this is neither a GeoTIFF nor an ESRI ASCII grid", file.source))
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


def _unit(word: str | None) -> str | None:
    if word and re.search("foot|feet|^ft", word, re.I):
        return "feet"
    return "metres" if word and re.fullmatch("m|met(re|er)s?", word, re.I) else None


@contextmanager
def _dataset(file: File, driver: str) -> Iterator[Any]:
    """Only the one driver may open it, so that it cannot refer GDAL to other files."""
    rasterio = gis("rasterio", "elevation", file)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.Env(AAIGRID_DATATYPE="Float32"),
            rasterio.MemoryFile(file.content, filename="heights") as memory,
            memory.open(driver=driver) as data,
        ):
            yield data
    except InputError:
        raise
    except ValueError as error:
        raise InputError(Problem(str(error), file.source)) from None
    except (OSError, rasterio.errors.RasterioError, rasterio._err.CPLE_BaseError, MemoryError):
        raise InputError(Problem("it is damaged, or cut short", file.source)) from None


def _through(affine: Any, xs: Vertices, ys: Vertices) -> tuple[Vertices, Vertices]:
    return affine.a * xs + affine.b * ys + affine.c, affine.d * xs + affine.e * ys + affine.f


def read_heights(
    raster: Raster, crs: str, projection: Projection, outline: Vertices, features: Bounds | None
) -> tuple[Elevation, list[str]]:
    """The heights round the map's `features`, and warnings. `outline` is the grid's, in metres."""
    if raster.unit is None and is_in_feet(crs):
        cause = "its coordinates are in feet; say whether its heights are, with `unit: feet`"
        raise InputError(Problem(f"{cause} or `unit: metres`", raster.file.source))
    low, high = outline.min(axis=0), outline.max(axis=0)
    cautions = []
    if features is not None:
        corners = np.reshape(features, (2, 2))
        if (corners[0] > high).any() or (corners[1] < low).any():
            cause = "it lies under none of the map's features; check its `crs`"
            raise InputError(Problem(cause, raster.file.source))
        if (short := max((low - corners[0]).max(), (corners[1] - high).max())) > 500:
            cautions.append(f"it stops {short / 1000:,.1f} km short of the map's edge")
        low, high = (
            np.maximum(low, corners[0] - SURROUNDS),
            np.minimum(high, corners[1] + SURROUNDS),
        )
    with _dataset(raster.file, raster.driver) as data:
        fineness = hypot(*(outline[-1] - outline[0])) / hypot(data.width, data.height)
        wide = ceil(sqrt((high - low + POST).prod() / MOST_KEPT) / POST)
        cell = POST * max(1, wide, floor(fineness / 2 / POST))
        west, south = (np.floor(low / cell) * cell).tolist()
        shape = ceil((high[1] - south) / cell) + 1, ceil((high[0] - west) / cell) + 1
        lattice = (
            np.mgrid[: shape[0] + _LATTICE : _LATTICE, : shape[1] + _LATTICE : _LATTICE] * cell
        )
        spots = projection.unflatten(crs, west + lattice[1], south + lattice[0])
        columns, rows = _through(~data.transform, *spots)
        heights, rows, columns = _window(data, rows, columns, max(1, floor(cell / fineness)))
        if data.dtypes[0] == "uint8":
            cautions.append("its values are bytes, as a picture's are; they are read as heights")
    heights *= _FOOT if raster.unit == "feet" else 1
    if (absurd := (heights < _LOWEST) | (heights > HIGHEST)).any():
        heights[absurd] = np.nan
        bounds = f"below {_LOWEST} m or above {HIGHEST:,} m"
        cautions.append(f"{count(int(absurd.sum()), 'cell')} {bounds} taken for gaps")
    metres = _resampled(heights, rows, columns, shape)
    if np.isnan(metres).all():
        raise InputError(Problem("it has no heights where the map lies", raster.file.source))
    if features is not None and not cautions:
        (left, bottom), (right, top) = ((corners - (west, south)) / cell).clip(0).astype(int)
        under = np.isnan(metres[bottom : top + 1, left : right + 1])
        if under.sum() > _MANY_GAPS * under.size:
            cautions.append(
                f"it has no heights for {under.mean():.0%} of the map; the nearest are used"
            )
    return Elevation(west, south, cell, metres), [f"{raster.file.source}: {c}" for c in cautions]


def _window(
    data: Any, rows: Vertices, columns: Vertices, step: int
) -> tuple[Heights, Vertices, Vertices]:
    """Every `step`-th height round some positions in the file, and those positions among them."""
    if not (np.isfinite(rows).all() and np.isfinite(columns).all()):
        raise ValueError("it cannot be laid on the map; check its `crs`")
    (top, bottom), (left, right) = window = [
        (min(max(floor(at.min()) - 1, 0), cells - 1), max(min(ceil(at.max()) + 1, cells), 1))
        for at, cells in ((rows, data.height), (columns, data.width))
    ]
    shape = ceil((bottom - top) / step), ceil((right - left) / step)
    cells = data.read(1, window=tuple(window), out_shape=shape, masked=True)
    heights = cells.astype(np.float32).filled(np.nan) * data.scales[0] + data.offsets[0]
    return (
        heights,
        (rows - top) * shape[0] / (bottom - top) - 0.5,
        (columns - left) * shape[1] / (right - left) - 0.5,
    )


def _resampled(
    heights: Heights, rows: Vertices, columns: Vertices, shape: tuple[int, int]
) -> Heights:
    """The heights at every post, to the centimetre. `rows` and `columns` place the lattice."""
    from scipy.ndimage import affine_transform, map_coordinates

    steps = np.eye(2) / _LATTICE
    at = [affine_transform(a, steps, output_shape=shape, order=1) for a in (rows, columns)]
    metres = map_coordinates(heights, at, output=np.float32, order=1, mode="nearest")
    for along, cells in zip(at, heights.shape, strict=True):
        metres[(along < -1) | (along > cells)] = np.nan
    return metres.round(2)
