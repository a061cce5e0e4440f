"""What slopes cost each branch, and where they are too steep for it."""

from itertools import product
from math import floor
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.measures import Point
from battlesim.core.words import Branch
from battlesim.terrain.arrays import Floats
from battlesim.terrain.features.climbing import TILE, Slopes
from battlesim.terrain.features.relief import Relief
from battlesim.terrain.features.shapes import STEEP_FOR_GUNS, STEEP_FOR_HORSE, merged


class Climber(NamedTuple):
    """How one branch takes slopes."""

    climb: float
    """The effort of each metre gained."""
    scramble: float
    """The further effort of each metre gained or lost beyond the `EASY` gradient."""
    barred_by: int
    """The bit of the ground that is too steep for it, or 0."""


# Estimates. On foot they are close to Tobler's rule for walkers.
CLIMBERS: dict[Branch, Climber] = {
    "foot": Climber(4.0, 4.0, 0),
    "horse": Climber(6.0, 8.0, STEEP_FOR_HORSE),
    "guns": Climber(10.0, 12.0, STEEP_FOR_GUNS),
}
STEEPEST = {STEEP_FOR_GUNS: 1 / 4, STEEP_FOR_HORSE: 1 / 3}
"""Estimates: the gradients above which guns and formed horse keep to the roads."""

# The rest are ours.
SPACING = 50.0
"""Metres between the heights that going is reckoned from, so that a bank or a ditch is no hill."""
SMALLEST_BAR = 2 * SPACING**2
"""Steep ground of fewer square metres than this bars nobody."""
NODE_EVERY, NOTICED = 8, 0.02
"""The mesh has a node every so many heights, where the gradient is above this."""

LEVEL = Slopes(
    0.0, 0.0, SPACING, np.zeros((0, 0), np.int32), np.zeros((0, 0, 0), np.float32), 0.0, 0.0
)


class SlopeTables:
    """A map's heights as kernels read them, its `steep` ground by bit, and `nodes` for the mesh."""

    def __init__(self, relief: Relief) -> None:
        self.slopes = slopes = _slopes(relief)
        self.nodes: list[Point] = []
        steep: dict[int, list[BaseGeometry]] = {bit: [] for bit in STEEPEST}
        middles = np.arange(TILE + 1) + 0.5
        for row, column in np.argwhere(slopes.directory).tolist():
            gradients = _gradients(slopes.tiles[slopes.directory[row, column]], slopes.spacing)
            xs = slopes.west + (column * TILE + middles) * slopes.spacing
            ys = slopes.south + (row * TILE + middles) * slopes.spacing
            self.nodes += _nodes(xs, ys, gradients, slopes.spacing)
            for bit, gradient in STEEPEST.items():
                steep[bit] += _above(xs, ys, gradients, gradient)
        self.steep = {bit: _tidied(parts) for bit, parts in steep.items() if parts}

    def for_branch(self, branch: Branch) -> Slopes:
        """The slopes, with what they cost a branch."""
        climb, scramble, _ = CLIMBERS[branch]
        return self.slopes._replace(climb=climb, scramble=scramble)


def _slopes(relief: Relief) -> Slopes:
    """The tiles that have heights other than 0. Each overlaps the next by two rows of heights."""
    grid, areas = relief.elevation, relief.hill_areas
    spacing = max(SPACING, grid.cell) if grid else SPACING
    if grid:
        north, east = (np.array(grid.metres.shape) - 1) * grid.cell + (grid.south, grid.west)
        areas = [*areas, shapely.box(grid.west, grid.south, east, north)]
    if not areas:
        return LEVEL
    side, posts = TILE * spacing, np.arange(TILE + 2) * spacing
    left, low, right, high = (
        floor(edge / side)
        for edge in shapely.total_bounds(areas) + spacing * np.array([-1, -1, 1, 1])
    )
    directory = np.zeros((high - low + 1, right - left + 1), np.int32)
    tiles = [np.zeros((TILE + 2, TILE + 2), np.float32)]
    for row, column in product(*map(range, directory.shape)):
        heights = relief.heights((left + column) * side + posts, (low + row) * side + posts)
        if heights.any():
            directory[row, column] = len(tiles)
            tiles.append(heights.astype(np.float32))
    stacked = np.stack(tiles)
    if not np.ptp(stacked, axis=(1, 2)).any():
        return LEVEL
    return Slopes(left * side, low * side, spacing, directory, stacked, 0.0, 0.0)


def _gradients(heights: Floats, spacing: float) -> Floats:
    """The gradient in the middle of each four heights."""
    east, north = np.diff(heights.astype(float), axis=1), np.diff(heights.astype(float), axis=0)
    east, north = east[1:] + east[:-1], north[:, 1:] + north[:, :-1]
    gradients: Floats = np.sqrt(east * east + north * north) / (2 * spacing)
    return gradients


def _nodes(xs: Floats, ys: Floats, gradients: Floats, spacing: float) -> list[Point]:
    """The middles of a tile's blocks that slope."""
    count = TILE // NODE_EVERY
    blocks = gradients[:TILE, :TILE].reshape(count, NODE_EVERY, count, NODE_EVERY).max(axis=(1, 3))
    xs, ys = (middles[NODE_EVERY // 2 :: NODE_EVERY] - spacing / 2 for middles in (xs, ys))
    return [(xs.item(i), ys.item(j)) for j, i in np.argwhere(blocks > NOTICED).tolist()]


def _above(xs: Floats, ys: Floats, gradients: Floats, gradient: float) -> list[BaseGeometry]:
    """The part of a tile that is steeper than a gradient."""
    # A slope that is typed as exactly the limit is within it, whatever the rounding.
    gradient += 1e-4
    if gradients.max() <= gradient:
        return []
    from contourpy import contour_generator

    contours = contour_generator(xs, ys, gradients, fill_type="OuterOffset")
    corners, offsets = contours.filled(gradient, np.inf)[:2]
    rings = (np.split(each, ends[1:-1]) for each, ends in zip(corners, offsets, strict=True))  # type: ignore[arg-type,index]
    return [shapely.Polygon(shell, holes).buffer(0) for shell, *holes in rings]


def _tidied(parts: list[BaseGeometry]) -> BaseGeometry:
    """The union of some steep ground, without its specks and with few corners."""
    kept = [part for part in shapely.get_parts(merged(parts)) if part.area >= SMALLEST_BAR]
    return merged(shapely.simplify(np.array(kept, object), SPACING / 10))
