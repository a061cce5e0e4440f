"""Polygons compiled into a table of cells, which says exactly what a point or a line meets.

Each area has a bit, and a *mask* holds the bits of the areas that cover a point. A cell keeps the
edges that pass through it, so that no river is too thin for the table, and empty country costs
neither time nor memory.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, repeat
from math import floor, hypot
from operator import xor

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.measures import Point

CELL = 128.0
FEW_EDGES = 40
"""Up to this many edges are tested sooner than a line is followed from cell to cell."""
MANY_CELLS, EDGES_A_CELL = 20, 50
"""Testing all edges at once costs as much as following so many cells, and one for so many edges."""
STEP_ASIDE = 0.4871
"""How far `beside` stands from an edge. It is odd so as to land on no other edge."""

Edge = tuple[float, float, float, float, int]
Cell = tuple[int, int]
Cut = tuple[float, int]
"""The share of a line's length at which it enters or leaves an area, and the area's bit."""


class Areas:
    """Valid polygons by their bits. A point exactly on an edge may fall on either side."""

    def __init__(self, shapes: Mapping[int, BaseGeometry]) -> None:
        self._edges: list[Edge] = []
        self._cells: dict[Cell, list[int]] = {}
        self._file(shapes)
        self._ends = tuple(np.array([edge[:4] for edge in self._edges]).reshape(-1, 4).T.copy())
        self._cell_edges = {cell: self._look_up(ids) for cell, ids in self._cells.items()}
        self._rows = self._scan_rows()
        self._blocks: list[Mapping[Cell, Iterable[int] | None]] = [self._cells]
        self._in_block = lru_cache(maxsize=1 << 15)(self._gather_block)

    def at(self, x: float, y: float) -> int:
        """The mask at a point."""
        row = floor(y / CELL)
        scan = self._rows.get(row)
        if scan is None:
            return 0
        level, xs, masks = scan
        mask = masks[bisect_right(xs, x)]
        for ax, ay, bx, by, bit in self._cell_edges.get((floor(x / CELL), row), ()):
            if (ax <= x) is not (bx <= x):
                edge_y = ay + (by - ay) * (x - ax) / (bx - ax)
                if level < edge_y < y or y < edge_y < level:
                    mask ^= bit
        return mask

    def cuts(self, x0: float, y0: float, x1: float, y1: float) -> list[Cut]:
        """Where the mask changes along a line, in order."""
        dx, dy = x1 - x0, y1 - y0
        level = int(max(dx, -dx, dy, -dy) / CELL).bit_length()
        size = CELL * (1 << level)
        edges = self._in_block(
            level, floor((x0 if dx > 0 else x1) / size), floor((y0 if dy > 0 else y1) / size)
        )
        if edges is None:
            edges = self._along(x0, y0, x1, y1)
        cuts = []
        offset = dx * y0 - dy * x0
        for ax, ay, bx, by, bit in edges:
            a = dx * ay - dy * ax
            b = dx * by - dy * bx
            if (b <= offset) if a > offset else (b > offset):
                share = ((ax - x0) * (by - ay) - (ay - y0) * (bx - ax)) / (b - a)
                if 0.0 < share < 1.0:
                    cuts.append((share, bit))
        cuts.sort()
        return cuts

    def stretches(self, start: Point, end: Point) -> Iterator[tuple[float, float, int]]:
        """A line in parts: the metres along it at which each begins and ends, and its mask."""
        length = hypot(end[0] - start[0], end[1] - start[1])
        mask, begins = self.at(*start), 0.0
        for share, bit in self.cuts(*start, *end):
            yield begins, share * length, mask
            mask, begins = mask ^ bit, share * length
        yield begins, length, mask

    def beside(self, x: float, y: float) -> Iterator[tuple[float, Point]]:
        """The spots on both sides of every edge that are nearest to a point.

        Each comes after its distance, nearest first.
        """
        inner, outer, done = -1.0, CELL, False
        while not done:
            edges, done = self._within(x, y, outer + 2 * STEP_ASIDE)
            spots = sorted(
                (hypot(spot[0] - x, spot[1] - y), spot)
                for edge in edges
                for spot in _either_side(edge, x, y)
            )
            yield from (s for s in spots if inner < s[0] and (done or s[0] <= outer))
            inner, outer = outer, 2 * outer

    def _within(self, x: float, y: float, metres: float) -> tuple[list[Edge], bool]:
        """The edges within a range of a point and some others, and whether that is all of them."""
        columns = range(floor((x - metres) / CELL), floor((x + metres) / CELL) + 1)
        rows = range(floor((y - metres) / CELL), floor((y + metres) / CELL) + 1)
        if len(columns) * len(rows) > len(self._cells):
            return self._edges, True
        ids = {i for column in columns for row in rows for i in self._cells.get((column, row), ())}
        return self._look_up(ids), False

    def _look_up(self, ids: Iterable[int]) -> list[Edge]:
        edges = self._edges
        return [edges[i] for i in ids]

    def _file(self, shapes: Mapping[int, BaseGeometry]) -> None:
        """List the edges, and enter each in the cells that it may touch."""
        bits = list(shapes)
        polygons, shape_of = shapely.get_parts(list(shapes.values()), return_index=True)
        rings, polygon_of = shapely.get_rings(polygons, return_index=True)
        corners, ring_of = shapely.get_coordinates(rings, return_index=True)
        # Rounding makes an edge that is all but upright exactly so.
        ends = np.round(np.hstack([corners[:-1], corners[1:]]), 5)
        real = (ring_of[:-1] == ring_of[1:]) & (ends[:, :2] != ends[:, 2:]).any(axis=1)
        owners = shape_of[polygon_of[ring_of[:-1][real]]]
        for (ax, ay, bx, by), owner in zip(ends[real].tolist(), owners.tolist(), strict=True):
            for cell in _cells_on(ax, ay, bx, by):
                self._cells.setdefault(cell, []).append(len(self._edges))
            self._edges.append((ax, ay, bx, by, bits[owner]))

    def _scan_rows(self) -> dict[int, tuple[float, list[float], list[int]]]:
        """For each row of cells, a line through it: its y, where its mask changes, the masks."""
        ids_by_row: dict[int, set[int]] = {}
        for (_, row), ids in self._cells.items():
            ids_by_row.setdefault(row, set()).update(ids)
        rows = {}
        for row, row_ids in ids_by_row.items():
            y = (row + 0.5) * CELL + 0.0173205  # no corner lies on such a line
            cuts = sorted(
                (ax + (bx - ax) * (y - ay) / (by - ay), bit)
                for ax, ay, bx, by, bit in self._look_up(row_ids)
                if (ay <= y) != (by <= y)
            )
            masks = list(accumulate((bit for _, bit in cuts), xor, initial=0))
            rows[row] = (y, [x for x, _ in cuts], masks)
        return rows

    def _gather_block(self, level: int, column: int, row: int) -> list[Edge] | None:
        """The edges in two by two blocks, each 2 ** `level` cells across; None if they are many."""
        while len(self._blocks) <= level:
            parts: dict[Cell, list[Iterable[int] | None]] = {}
            for (i, j), ids in self._blocks[-1].items():
                parts.setdefault((i >> 1, j >> 1), []).append(ids)
            self._blocks.append({block: _few(each) for block, each in parts.items()})
        blocks = self._blocks[level]
        few = _few(blocks.get((column + i, row + j), ()) for i in (0, 1) for j in (0, 1))
        return None if few is None else self._look_up(few)

    def _along(self, x0: float, y0: float, x1: float, y1: float) -> list[Edge]:
        """The edges that a line may cut: all astride a long one, or else those in its cells."""
        dx, dy = x1 - x0, y1 - y0
        if (abs(dx) + abs(dy)) / CELL > MANY_CELLS + len(self._edges) / EDGES_A_CELL:
            (ax, ay, bx, by), offset = self._ends, dx * y0 - dy * x0
            astride = (dx * ay - dy * ax > offset) != (dx * by - dy * bx > offset)
            return self._look_up(astride.nonzero()[0].tolist())
        ids: set[int] = set()
        ids.update(*filter(None, map(self._cells.get, _cells_on(x0, y0, x1, y1))))
        return self._look_up(ids)


class Overlay(Areas):
    """A few more areas, laid over a table that is not built again."""

    def __init__(self, under: Areas, shapes: Mapping[int, BaseGeometry]) -> None:
        super().__init__(shapes)
        self._under = under

    def at(self, x: float, y: float) -> int:
        return self._under.at(x, y) | super().at(x, y)

    def cuts(self, x0: float, y0: float, x1: float, y1: float) -> list[Cut]:
        cuts = self._under.cuts(x0, y0, x1, y1)
        more = super().cuts(x0, y0, x1, y1)
        return sorted(cuts + more) if more else cuts

    def _within(self, x: float, y: float, metres: float) -> tuple[list[Edge], bool]:
        edges, done = self._under._within(x, y, metres)
        return edges + self._edges, done


def _few(groups: Iterable[Iterable[int] | None]) -> set[int] | None:
    """The edges of some groups together; None stands for too many."""
    ids: set[int] = set()
    for group in groups:
        if group is None:
            return None
        ids.update(group)
    return ids if len(ids) <= FEW_EDGES else None


def _cells_on(x0: float, y0: float, x1: float, y1: float) -> list[Cell]:
    """The cells that a line passes through, taken a row at a time, or a column if it is steep."""
    steep = abs(y1 - y0) > abs(x1 - x0)
    if steep:
        x0, y0, x1, y1 = y0, x0, y1, x1
    if y1 < y0:
        x0, y0, x1, y1 = x1, y1, x0, y0
    first, last = floor(y0 / CELL), floor(y1 / CELL)
    run = (x1 - x0) / (y1 - y0) if first < last else 0.0
    step = 1 if x1 > x0 else -1
    cells: list[Cell] = []
    enters = floor(x0 / CELL)
    for row in range(first, last + 1):
        leaves = floor((x0 + run * ((row + 1) * CELL - y0) if row < last else x1) / CELL)
        if leaves == enters:
            cells.append((row, leaves) if steep else (leaves, row))
        else:
            columns = range(enters, leaves + step, step)
            cells += zip(repeat(row), columns) if steep else zip(columns, repeat(row))
            enters = leaves
    return cells


def _either_side(edge: Edge, x: float, y: float) -> tuple[Point, Point]:
    ax, ay, bx, by, _ = edge
    length = hypot(bx - ax, by - ay)
    ux, uy = (bx - ax) / length, (by - ay) / length
    margin = min(STEP_ASIDE, length / 2)
    along = min(max((x - ax) * ux + (y - ay) * uy, margin), length - margin)
    fx, fy = ax + ux * along, ay + uy * along
    return (fx - uy * STEP_ASIDE, fy + ux * STEP_ASIDE), (
        fx + uy * STEP_ASIDE,
        fy - ux * STEP_ASIDE,
    )
