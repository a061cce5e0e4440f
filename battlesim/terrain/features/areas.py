"""Polygons compiled into a table of cells, which says exactly what a point or a line meets.

Each area has a bit, and a *mask* holds the bits of the areas that cover a point. A cell keeps the
edges that pass through it, so that no river is too thin for the table. The fewer the edges, the
larger the cells, so that empty country costs neither time nor memory.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import floor, hypot, inf, sqrt

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.measures import Point
from battlesim.terrain.arrays import Floats, Indices, Ints
from battlesim.terrain.features.tracing import Table, mask_at, next_cut

CELLS_AN_EDGE = 8
SMALLEST_CELL = 64.0
MARGIN = 0.001
"""An edge is filed in every cell that it comes this near to, whatever the rounding."""
STEP_ASIDE = 0.4871
"""How far `beside` stands from an edge. It is odd so as to land on no other edge."""

Cut = tuple[float, int]
"""The share of a line's length at which it enters or leaves an area, and the area's bit."""
Bounds = tuple[float, float, float, float]


class Areas:
    """Valid polygons by their bits. A point exactly on an edge may fall on either side.

    `gates` have no bits, but a way notes where it enters one. The cells cover the edges that lie
    within `bounds`; any others are answered as exactly, but more slowly.
    """

    def __init__(
        self,
        shapes: Mapping[int, BaseGeometry],
        gates: Sequence[BaseGeometry] = (),
        bounds: Bounds = (-inf, -inf, inf, inf),
    ) -> None:
        edges, owners = _edges_of([*shapes.values(), *gates])
        marks = [*((bit, -1) for bit in shapes), *((0, gate) for gate in range(len(gates)))]
        self.table = _filed(edges, np.array(marks, np.int32).reshape(-1, 2)[owners], bounds)

    def at(self, x: float, y: float) -> int:
        """The mask at a point."""
        return mask_at.run(self.table, x, y)

    def cuts(self, x0: float, y0: float, x1: float, y1: float) -> list[Cut]:
        """Where the mask changes along a line, in order."""
        table, share, edge = self.table, 0.0, -1
        cuts: list[Cut] = []
        while True:
            share, edge = next_cut.run(table, x0, y0, x1 - x0, y1 - y0, share, edge)
            if edge < 0:
                return cuts
            cuts.append((share, table.marks.item(edge, 0)))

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
        inner, outer, done = -1.0, 2 * SMALLEST_CELL, False
        while not done:
            edges, done = self._within(x, y, outer + 2 * STEP_ASIDE)
            spots = sorted(
                (metres, spot)
                for edge in edges
                for spot in _either_side(edge, x, y)
                if inner < (metres := hypot(spot[0] - x, spot[1] - y)) and (done or metres <= outer)
            )
            yield from spots
            inner, outer = outer, 2 * outer

    def _within(self, x: float, y: float, metres: float) -> tuple[list[list[float]], bool]:
        """The edges within a range of a point and some others, and whether that is all of them."""
        west, south, size, cells, filed, edges, _ = self.table
        (low, high), (left, right) = (
            [min(max(floor((middle + side) / size), 0), count - 1) for side in (-metres, metres)]
            for middle, count in zip((y - south, x - west), cells.shape, strict=False)
        )
        ids: set[int] = set()
        for row in range(low, high + 1):
            ids.update(filed[cells.item(row, left, 0) : cells.item(row, right, 1)].tolist())
        return edges[list(ids)].tolist(), len(ids) == len(edges)


def _edges_of(shapes: Sequence[BaseGeometry]) -> tuple[Floats, Indices]:
    """Every edge, with its area to its left, and the shape that it belongs to."""
    parts, shape_of = shapely.get_parts(np.array(shapes, object), return_index=True)
    rings, part_of = shapely.get_rings(parts, return_index=True)
    is_shell = np.diff(part_of, prepend=-1) > 0
    rings = np.where(shapely.is_ccw(rings) == is_shell, rings, shapely.reverse(rings))
    corners, ring_of = shapely.get_coordinates(rings, return_index=True)
    # Rounding makes an edge that is all but upright exactly so.
    ends = np.round(np.hstack([corners[:-1], corners[1:]]), 5)
    real = (ring_of[:-1] == ring_of[1:]) & (ends[:, :2] != ends[:, 2:]).any(axis=1)
    return ends[real], shape_of[part_of[ring_of[:-1][real]]]


def _filed(edges: Floats, marks: Ints, bounds: Bounds) -> Table:
    """The table of some edges."""
    corners = np.clip(edges[:, :2], bounds[:2], bounds[2:]) if len(edges) else np.zeros((1, 2))
    wide, tall = np.ptp(corners, axis=0).tolist()
    most = CELLS_AN_EDGE * len(corners)
    size = float(round(max(SMALLEST_CELL, sqrt(wide * tall / most), (wide + tall) / most)))
    # The grid is set a little askew, so that no edge runs through the centre of a cell.
    west, south = (np.floor(corners.min(axis=0)) - (0.0141421, 0.0173205)).tolist()
    rows, columns = floor(tall / size) + 1, floor(wide / size) + 1
    ax, ay, bx, by = ((edges - (west, south, west, south)) / size).T
    slack, level = MARGIN / size, ay == by

    def x_at(edge: Indices, y: Floats) -> Floats:
        share = (y - ay[edge]) / np.where(level[edge], 1.0, by[edge] - ay[edge])
        x: Floats = ax[edge] + (bx[edge] - ax[edge]) * np.clip(share, 0.0, 1.0)
        return x

    edge, row = _spread(np.minimum(ay, by) - slack, np.maximum(ay, by) + slack, rows)
    below = x_at(edge, np.where(row > 0, row - slack, -inf))
    above = x_at(edge, np.where(row < rows - 1, row + 1 + slack, inf))
    below, above = np.where(level[edge], ax[edge], below), np.where(level[edge], bx[edge], above)
    part, column = _spread(
        np.minimum(below, above) - slack, np.maximum(below, above) + slack, columns
    )
    cell = row[part] * columns + column
    order = np.argsort(cell, kind="stable")
    firsts = np.searchsorted(cell[order], np.arange(rows * columns + 1))

    # A mask changes, from one centre to the next in its row, by the edges that pass between them.
    middle = row.astype(float) + 0.5
    astride = (ay[edge] <= middle) != (by[edge] <= middle)
    passed = np.clip(np.ceil(x_at(edge, middle) - 0.5), 0, columns).astype(np.intp)
    changes = np.zeros((rows, columns + 1), np.int32)
    np.bitwise_xor.at(changes, (row[astride], passed[astride]), marks[edge[astride], 0])
    masks = np.bitwise_xor.accumulate(changes, axis=1)[:, :-1].ravel()

    cells = np.column_stack([firsts[:-1], firsts[1:], masks]).astype(np.int32)
    filed = edge[part][order].astype(np.int32)
    return Table(west, south, size, cells.reshape(rows, columns, 3), filed, edges, marks)


def _spread(lows: Floats, highs: Floats, count: int) -> tuple[Indices, Indices]:
    """For some ranges, each row or column that they touch, after the range's own number."""
    first, last = (np.clip(np.floor(ends), 0, count - 1).astype(np.intp) for ends in (lows, highs))
    sizes = last - first + 1
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (first + sizes - sizes.cumsum())[owners]


def _either_side(edge: Sequence[float], x: float, y: float) -> tuple[Point, Point]:
    ax, ay, bx, by = edge
    length = hypot(bx - ax, by - ay)
    ux, uy = (bx - ax) / length, (by - ay) / length
    margin = min(STEP_ASIDE, length / 2)
    along = min(max((x - ax) * ux + (y - ay) * uy, margin), length - margin)
    fx, fy = ax + ux * along, ay + uy * along
    return (fx - uy * STEP_ASIDE, fy + ux * STEP_ASIDE), (
        fx + uy * STEP_ASIDE,
        fy - ux * STEP_ASIDE,
    )
