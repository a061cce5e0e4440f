"""A quick proof that a line lies wholly on open ground, by the boxes round everything else."""

from collections.abc import Sequence
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.measures import Point

SIZES = (512.0, 2048.0, 8192.0)
"""A line is looked up in two by two squares of the first of these sizes that holds it."""
MARGIN = 0.01


class Clearings:
    """The ground that is not `rough`."""

    def __init__(self, rough: Sequence[BaseGeometry]) -> None:
        self._index = shapely.STRtree(shapely.get_parts(rough))
        self._boxes = lru_cache(maxsize=1 << 14)(self._find_boxes)

    def hold(self, start: Point, goal: Point) -> bool:
        """Whether a line is sure to be clear. One that passes near rough ground is not."""
        (x0, y0), (x1, y1) = start, goal
        west, east = (x0, x1) if x0 < x1 else (x1, x0)
        south, north = (y0, y1) if y0 < y1 else (y1, y0)
        wide, tall = east - west, north - south
        for size in SIZES:
            if wide < size and tall < size:
                break
        else:
            return False
        for left, bottom, right, top in self._boxes(size, west // size, south // size):
            if left < east and right > west and bottom < north and top > south:
                # A slanting line may still pass to one side of the box.
                aside = (x1 - x0) * (bottom + top - 2 * y0) - (y1 - y0) * (left + right - 2 * x0)
                if abs(aside) <= wide * (top - bottom) + tall * (right - left):
                    return False
        return True

    def _find_boxes(self, size: float, column: float, row: float) -> list[tuple[float, ...]]:
        square = column * size - 1, row * size - 1, (column + 2) * size + 1, (row + 2) * size + 1
        near = self._index.geometries[self._index.query(shapely.box(*square))]
        if not len(near):
            return []
        parts = shapely.get_parts(shapely.clip_by_rect(near, *square))
        return [
            (left - MARGIN, bottom - MARGIN, right + MARGIN, top + MARGIN)
            for left, bottom, right, top in shapely.bounds(parts[~shapely.is_empty(parts)]).tolist()
        ]
