"""What hides troops, and what shelters them. All these figures are ours."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.core.words import Cover
from battlesim.terrain.features.areas import Areas
from battlesim.terrain.features.relief import Relief, posts_in
from battlesim.terrain.features.shapes import EARTHWORK, VILLAGE, WALL, WOODS, covered
from battlesim.terrain.features.tracing import Table, check_position, find_cut, find_mask, mask_at
from battlesim.terrain.kernels import Kernel
from battlesim.terrain.sight import skyline
from battlesim.terrain.sight.skyline import POST, SCALE, SIDE, Skyline, Tile

BEHIND = 100.0
"""How far behind a wall or an earthwork troops have its cover."""


@Kernel
def _works_before(works: Table, x0: float, y0: float, x1: float, y1: float) -> int:
    """The bits of the works that shelter troops at the start of a line."""
    check_position(x1, y1)
    dx, dy = x1 - x0, y1 - y0
    length = sqrt(dx * dx + dy * dy)
    mask, behind, done, edge = find_mask(works, x0, y0), 0, 0.0, -1
    while done * length <= BEHIND:
        share, edge = find_cut(works, x0, y0, dx, dy, done, edge)
        if done * length <= length - share * length + 0.01:
            behind |= mask
        if edge < 0:
            break
        mask, done = mask ^ works.marks[edge, 0], share
    return behind


class Sight:
    """The screens and the works of one map."""

    def __init__(
        self,
        features: Sequence[Feature],
        woods: BaseGeometry,
        villages: BaseGeometry,
        relief: Relief,
    ) -> None:
        self._relief = relief
        self._screens = Areas({WOODS: woods, VILLAGE: villages}).table
        self._parts = {
            skyline.WOODS: shapely.STRtree(shapely.get_parts(woods)),
            skyline.VILLAGE: shapely.STRtree(shapely.get_parts(villages)),
        }
        works = {WALL: covered(features, "wall"), EARTHWORK: covered(features, "earthwork")}
        self._works = None if all(w.is_empty for w in works.values()) else Areas(works).table
        self.skyline = Skyline(self._tile)

    def cover(self, at: Point, against: Point) -> Cover:
        """See `Ground.cover`. Works between two enemies shelter the one who is nearer to them."""
        (x0, y0), (x1, y1) = at, against
        if self._works is not None and (works := _works_before.run(self._works, x0, y0, x1, y1)):
            return "earthwork" if works & EARTHWORK else "wall"
        mask = mask_at.run(self._screens, x0, y0)
        return "village" if mask & VILLAGE else "woods" if mask & WOODS else "none"

    def _tile(self, column: int, row: int) -> Tile:
        posts = np.arange(SIDE + 1, dtype=np.float64)
        xs, ys = (column * SIDE + posts) * POST, (row * SIDE + posts) * POST
        screens = np.zeros((SIDE + 1, SIDE + 1), np.int32)
        box = shapely.box(xs[0], ys[0], xs[-1], ys[-1])
        for screen, index in self._parts.items():
            for shape in index.geometries[index.query(box)]:
                screens[posts_in(shape, xs, ys)] = screen
        heights = np.rint(self._relief.heights(xs, ys) * SCALE).clip(-1e6, 1e6)
        tile: Tile = heights.astype(np.int32) * 4 + screens
        return tile
