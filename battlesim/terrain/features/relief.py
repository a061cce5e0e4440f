"""Heights, as a raster whose tiles are built when they are first asked for."""

from collections.abc import Sequence
from functools import lru_cache
from math import floor
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import polylabel

from battlesim.core.maps import Elevation, Feature
from battlesim.terrain.arrays import Floats, Indices
from battlesim.terrain.features.shapes import footprint

TILE = 32
"""Posts along a tile's side. A tile also holds the first row and column of its neighbours."""
NESTED = 0.95
"""A hill with this share of its area within a larger one stands on it."""

_FLAT = (0.0,) * (TILE + 1) ** 2


class Hill(NamedTuple):
    """A hill reaches its `height` this `run` from its foot, or at a hill that stands on it."""

    area: BaseGeometry
    height: float
    run: float
    nested: bool
    upper: list[BaseGeometry]


class Relief:
    """The hills, added to the elevation grid if there is one. Posts are `spacing` m apart."""

    def __init__(
        self, features: Sequence[Feature], elevation: Elevation | None, spacing: float
    ) -> None:
        self._spacing = spacing
        self._hills = _hills([f for f in features if f.kind == "hill"])
        self.hill_areas = [hill.area for hill in self._hills]
        self._index = shapely.STRtree(self.hill_areas)
        self.elevation = elevation and _without_gaps(elevation)
        self._tile = lru_cache(maxsize=4096)(self._build_tile)
        self.height = lru_cache(maxsize=1024)(self._find_height)
        """The height at a point. Most who ask have not moved since they last did."""

    def _find_height(self, x: float, y: float) -> float:
        """Between the four posts round the point."""
        x, y = x / self._spacing, y / self._spacing
        column, row = floor(x), floor(y)
        tile = self._tile(column // TILE, row // TILE)
        if tile is _FLAT:
            return 0.0
        i = row % TILE * (TILE + 1) + column % TILE
        j = i + TILE + 1
        south = tile[i] + (tile[i + 1] - tile[i]) * (x - column)
        north = tile[j] + (tile[j + 1] - tile[j]) * (x - column)
        return south + (north - south) * (y - row)

    def heights(self, xs: Floats, ys: Floats) -> Floats:
        """The heights on a grid, with a row for each of `ys`."""
        heights = np.zeros((len(ys), len(xs)))
        near = self._index.query(shapely.box(xs[0], ys[0], xs[-1], ys[-1]))
        for hill in (self._hills[i] for i in sorted(near)):
            on = posts_in(hill.area, xs, ys)
            rise = _rise(hill, xs[on[1]], ys[on[0]])
            under = heights[on]
            if hill.nested:
                heights[on] = under + (hill.height - under) * rise
            else:
                heights[on] = np.where(
                    abs(hill.height * rise) > abs(under), hill.height * rise, under
                )
        if self.elevation:
            heights += _sample(self.elevation, *np.meshgrid(xs, ys))
        return heights

    def _build_tile(self, column: int, row: int) -> Sequence[float]:
        posts = np.arange(TILE + 1, dtype=np.float64)
        heights = self.heights(*((each * TILE + posts) * self._spacing for each in (column, row)))
        return heights.ravel().data if heights.any() else _FLAT


def posts_in(area: BaseGeometry, xs: Floats, ys: Floats) -> tuple[Indices, Indices]:
    """The rows and columns of a grid's posts that lie in an area."""
    west, south, east, north = area.bounds
    (i0, i1), (j0, j1) = xs.searchsorted((west, east)), ys.searchsorted((south, north))
    shapely.prepare(area)
    rows, columns = np.nonzero(shapely.contains_xy(area, xs[None, i0:i1], ys[j0:j1, None]))
    return rows + j0, columns + i0


def _hills(features: Sequence[Feature]) -> list[Hill]:
    """The hills, largest first, so that each is raised on those beneath it."""
    drawn = sorted(((footprint(f), f.height) for f in features), key=lambda h: (-h[0].area, h[1]))
    index = shapely.STRtree([area for area, _ in drawn])
    hills: list[Hill] = []
    for number, (area, height) in enumerate(drawn):
        beneath = [
            i
            for i in index.query(area, "intersects").tolist()
            if i < number and drawn[i][0].intersection(area).area >= NESTED * area.area
        ]
        if beneath:
            hills[max(beneath)].upper.append(area)
        summit = polylabel(shapely.get_parts(area)[0], area.area / area.length / 100)
        run = area.boundary.distance(summit)
        hills.append(Hill(area, height, run, bool(beneath), []))
    return hills


def _rise(hill: Hill, xs: Floats, ys: Floats) -> Floats:
    """The share of a hill's rise that is reached at points on it."""
    spots = shapely.points(xs, ys)
    climbed = shapely.distance(hill.area.boundary, spots)
    run = np.full_like(climbed, hill.run)
    for upper in hill.upper:
        run = np.minimum(run, climbed + shapely.distance(upper, spots))
    share: Floats = np.minimum(climbed / np.maximum(run, 1e-9), 1.0)
    # Contours mark out one even slope; a lone hill is rounded at its foot and its top.
    return share if hill.upper else share * share * (3 - 2 * share)


def _without_gaps(grid: Elevation) -> Elevation:
    """The grid with the nearest known height wherever it has none."""
    gaps = ~np.isfinite(grid.metres)
    if not gaps.any():
        return grid
    from scipy.ndimage import distance_transform_edt

    nearest = np.asarray(distance_transform_edt(gaps, return_distances=False, return_indices=True))
    return Elevation(grid.west, grid.south, grid.cell, np.nan_to_num(grid.metres[tuple(nearest)]))


def _sample(grid: Elevation, xs: Floats, ys: Floats) -> Floats:
    """The grid's heights at some points. Beyond it, the height of its edge carries on."""
    from scipy.ndimage import map_coordinates

    cells = [(ys - grid.south) / grid.cell, (xs - grid.west) / grid.cell]
    return map_coordinates(grid.metres, cells, output=np.float64, order=1, mode="nearest")
