"""A file's heights, resampled on a regular grid in the map's own metres."""

from math import ceil, floor, hypot, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from battlesim.core.errors import InputError, Problem
from battlesim.core.maps import Elevation
from battlesim.core.wording import count
from battlesim.scenario.maps.feature_sets import Vertices
from battlesim.scenario.maps.heights.rasters import Raster, dataset, transformed
from battlesim.scenario.maps.layers import HIGHEST
from battlesim.scenario.maps.loaded_map import Bounds
from battlesim.scenario.maps.projections import LOCAL, Projection, height_unit, is_in_feet
from battlesim.terrain.sight.skyline import POST

SURROUNDS = 25_000.0
"""Metres round the map's features for which heights are kept."""
MOST_KEPT = 9_000_000
"""Heights in a map. A wider one has them farther apart."""

_LOWEST = -500
_MANY_GAPS = 0.1

Heights = NDArray[np.float32]


def read_heights(
    raster: Raster, crs: str, projection: Projection, outline: Vertices, features: Bounds | None
) -> tuple[Elevation, list[str]]:
    """The heights round the map's `features`, and warnings. `outline` is the grid's, in metres."""
    unit = raster.unit or height_unit(crs)
    if unit is None and is_in_feet(crs):
        cause = "its coordinates are in feet; say whether its heights are, with `unit: feet`"
        raise InputError(Problem(f"{cause} or `unit: metres`", raster.source))
    low, high, cautions = _extent(outline, features, raster.source)
    with dataset(raster.grid) as data:
        fineness = hypot(*(outline[-1] - outline[0])) / hypot(data.width, data.height)
        elevation = _empty_grid(low, high, fineness)
        step = max(1, floor(elevation.cell / fineness))
        heights, transform = _read(data, _window(data, elevation, crs, projection), step)
        heights *= unit or 1
        if data.dtypes[0] == "uint8":
            cautions.append("its values are bytes, as a picture's are; they are read as heights")
        if (absurd := (heights < _LOWEST) | (heights > HIGHEST)).any():
            heights[absurd] = np.nan
            bounds = f"below {_LOWEST} m or above {HIGHEST:,} m"
            cautions.append(f"{count(int(absurd.sum()), 'cell')} {bounds} taken for gaps")
        _resample(heights, transform, crs, elevation, projection)
    if np.isnan(elevation.metres).all():
        raise InputError(Problem("it has no heights where the map lies", raster.source))
    if features and not cautions and (gaps := _share_of_gaps(elevation, features)) > _MANY_GAPS:
        cautions.append(f"it has no heights for {gaps:.0%} of the map; the nearest are used")
    return elevation, [f"{raster.source}: {caution}" for caution in cautions]


def _extent(
    outline: Vertices, features: Bounds | None, source: str
) -> tuple[Vertices, Vertices, list[str]]:
    """The south-west and north-east corners of the heights to keep, and warnings."""
    low, high = outline.min(axis=0), outline.max(axis=0)
    if features is None:
        return low, high, []
    first, last = np.reshape(features, (2, 2))
    if (first > high).any() or (last < low).any():
        cause = "it lies under none of the map's features; check its `crs`"
        raise InputError(Problem(cause, source))
    short = max((low - first).max(), (last - high).max())
    cautions = [f"it stops {short / 1000:,.1f} km short of the map's edge"] if short > 500 else []
    return np.maximum(low, first - SURROUNDS), np.minimum(high, last + SURROUNDS), cautions


def _empty_grid(low: Vertices, high: Vertices, fineness: float) -> Elevation:
    """A grid of gaps between two corners, for a file whose cells are `fineness` metres wide."""
    wide = ceil(sqrt((high - low + POST).prod() / MOST_KEPT) / POST)
    cell = POST * max(1, wide, floor(fineness / 2 / POST))
    west, south = (np.floor(low / cell) * cell).tolist()
    shape = ceil((high[1] - south) / cell) + 1, ceil((high[0] - west) / cell) + 1
    return Elevation(west, south, cell, np.full(shape, np.nan, np.float32))


def _window(data: Any, grid: Elevation, crs: str, projection: Projection) -> list[tuple[int, int]]:
    """The range of the file's rows, and of its columns, that lie under a grid."""
    east, north = np.meshgrid(*(np.linspace(0, n * grid.cell, 33) for n in grid.metres.shape[::-1]))
    points = projection.unflatten(crs, grid.west + east, grid.south + north)
    columns, rows = transformed(~data.transform, *points)
    if not (np.isfinite(rows).all() and np.isfinite(columns).all()):
        raise ValueError("it cannot be laid on the map; check its `crs`")
    return [
        (min(max(floor(at.min()) - 1, 0), cells - 1), max(min(ceil(at.max()) + 1, cells), 1))
        for at, cells in ((rows, data.height), (columns, data.width))
    ]


def _read(data: Any, window: list[tuple[int, int]], step: int) -> tuple[Heights, Any]:
    """Every `step`-th value in a window of the file, with NaN for no data; and their transform."""
    from rasterio import Affine
    from rasterio.enums import ColorInterp

    (top, bottom), (left, right) = window
    shape = ceil((bottom - top) / step), ceil((right - left) / step)
    cells = data.read(1, window=tuple(window), out_shape=shape, masked=True)
    heights = cells.astype(np.float32).filled(np.nan) * data.scales[0] + data.offsets[0]
    # GDAL's mask follows only one way of marking gaps, and no alpha band of a grid of floats.
    heights[cells.data == data.nodata] = np.nan
    if data.colorinterp[1:] == (ColorInterp.alpha,):
        heights[data.read(2, window=tuple(window), out_shape=shape) == 0] = np.nan
    spacing = Affine((right - left) / shape[1], 0, left, 0, (bottom - top) / shape[0], top)
    return heights, data.transform * spacing


def _resample(
    heights: Heights, transform: Any, crs: str, grid: Elevation, projection: Projection
) -> None:
    """Fill a grid from heights that lie in `crs`, to the centimetre."""
    from rasterio import Affine
    from rasterio.warp import Resampling, reproject

    half = grid.cell / 2
    reproject(
        np.pad(heights, 1, "edge"),  # So that a point on the file's very edge has a height.
        grid.metres,
        src_transform=transform * Affine.translation(-1, -1),
        src_crs=projection.plane if crs == LOCAL else crs,
        src_nodata=np.nan,
        dst_transform=Affine(grid.cell, 0, grid.west - half, 0, grid.cell, grid.south - half),
        dst_crs=projection.plane,
        dst_nodata=np.nan,
        resampling=Resampling.bilinear,
        XSCALE=1,  # Otherwise GDAL smooths more or less, according to the size of the whole grid.
        YSCALE=1,
    )
    grid.metres.round(2, out=grid.metres)


def _share_of_gaps(grid: Elevation, features: Bounds) -> float:
    """The share of the rectangle round the features that has no heights."""
    corners = (np.reshape(features, (2, 2)) - (grid.west, grid.south)) / grid.cell
    (left, bottom), (right, top) = corners.clip(0).astype(int)
    return float(np.isnan(grid.metres[bottom : top + 1, left : right + 1]).mean())
