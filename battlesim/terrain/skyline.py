"""Rasters of the ground's height and what stands on it, laid out so that a line is read at once.

A line is sampled at every second post along the axis on which it is longer, at the nearest post
across it. A *window* has a row for each such step, so one `struct` format picks out a whole line.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from struct import Struct

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from battlesim.terrain.relief import POST, Relief, posts_in
from battlesim.terrain.shapes import VILLAGE, WOODS

STEP = 2 * POST
SPAN = 128
"""The steps along a tile's side, and in the longest line that a window holds."""
ROW = 6 * SPAN
"""The posts in a window's row: three tiles."""
SCALE = 4.0
"""Heights are whole numbers of quarter metres."""
TOPS = {0: 0.0, WOODS: 15.0, VILLAGE: 10.0}
"""The height of trees and of roofs."""

_SCREENS = (0, WOODS, VILLAGE)
"""In order: each replaces those before it."""
_SIDE = 2 * SPAN
_FIELDS = {aside: f"{2 * (ROW + aside - 1)}xh" for aside in range(-2, 3)}
"""The format that skips to the next row, and so many posts to one side."""
_TRACE = 5.0
"""Metres between the points by which an outline is traced."""


POSTS = [
    (screen, TOPS[near] * SCALE, TOPS[screen] * SCALE * solid)
    for solid in (True, False)
    for near in (0, VILLAGE, WOODS)
    for screen in _SCREENS
]
"""What a post's code means: the bit of the screen that it is in; the scaled *top* of the tallest
screen that a line sampled there may meet; and that of the screen which such a line must meet."""

Window = tuple[bytes, bytes]
"""For each post, its *ceiling* (the ground's height plus its top) as `int16`; and its code."""


@lru_cache(maxsize=1 << 14)
def reader(along: int, across: int) -> Callable[[bytes, int], tuple[int, ...]]:
    """What reads the ceilings of a line of so many steps, given the offset of its first."""
    posts = np.rint(np.arange(along + 1) * (2 * across) / along).astype(np.intp)
    fields = map(_FIELDS.__getitem__, (posts[1:] - posts[:-1]).tolist())
    return Struct("=h" + "".join(fields)).unpack_from


class Skyline:
    """Builds windows from tiles when they are first asked for. Tile 0, 0 is centred on 0, 0."""

    def __init__(self, screens: Mapping[int, BaseGeometry], relief: Relief) -> None:
        self._relief = relief
        self._screens = {bit: shapely.STRtree(shapely.get_parts(s)) for bit, s in screens.items()}
        self._tile = lru_cache(maxsize=256)(self._build_tile)
        self.window = lru_cache(maxsize=192)(self._build_window)

    def _build_window(self, steep: bool, along: int, across: int) -> Window:
        """The window for lines that start in a tile, and run north if `steep` or else east."""

        def part(layer: int, i: int, j: int) -> NDArray[np.integer]:
            return (self._tile(j, i)[layer] if steep else self._tile(i, j)[layer].T)[::2]

        ceilings, codes = (
            np.block([[part(layer, along + i, across + j) for j in (-1, 0, 1)] for i in (0, 1)])
            for layer in (0, 1)
        )
        return ceilings.tobytes(), codes.tobytes()

    def _build_tile(self, column: int, row: int) -> tuple[NDArray[np.int16], NDArray[np.uint8]]:
        # One post more all round, since a screen just outside is near to those inside.
        side = np.arange(-1, _SIDE + 1, dtype=np.float64)
        xs, ys = ((n * _SIDE - SPAN + side) * POST for n in (column, row))
        heights = self._relief.heights(xs[1:-1], ys[1:-1])
        ceilings = np.rint(heights * SCALE).clip(-32000, 32000).astype(np.int16)
        screen, near, edge = np.zeros((3, _SIDE, _SIDE), np.uint8)
        for bit, nearness in ((WOODS, 2), (VILLAGE, 1)):
            index = self._screens[bit]
            box = shapely.box(xs[0] - POST, ys[0] - POST, xs[-1] + POST, ys[-1] + POST)
            shapes = index.geometries[index.query(box)]
            if not len(shapes):
                continue
            inside, outline = np.zeros((2, len(ys), len(xs)), bool)
            for shape in shapes:
                inside[posts_in(shape, xs, ys)] = True
            traced = shapely.get_coordinates(shapely.segmentize(shapely.boundary(shapes), _TRACE))
            posts = (np.rint(traced / POST) - (xs[0] / POST, ys[0] / POST)).astype(np.intp)
            i, j = posts[((posts >= 0) & (posts < len(xs))).all(axis=1)].T
            outline[j, i] = True
            touched = inside | outline
            touched = touched[:-2] | touched[1:-1] | touched[2:]
            near[(touched[:, :-2] | touched[:, 1:-1] | touched[:, 2:]) & (near == 0)] = nearness
            screen[inside[1:-1, 1:-1]] = _SCREENS.index(bit)
            edge |= outline[1:-1, 1:-1]
        codes = 9 * edge + 3 * near + screen
        if codes.any():
            ceilings += np.array([top for _, top, _ in POSTS], np.int16).take(codes)
        return ceilings, codes
