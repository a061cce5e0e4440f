"""Kernels that follow straight lines over a table of areas, exactly.

`rates` give what a metre of each mask counts for in choosing a way, and are infinite where it is
barred. `speeds` give how fast it is crossed.
"""

from math import floor, inf, sqrt
from typing import NamedTuple

from battlesim.terrain.arrays import Floats, Ints
from battlesim.terrain.kernels import Kernel, inner

SHORT = 1e-4
"""A way's points stand this far short of an edge, so that nobody halts exactly on one."""

_TINY = 1e-300
"""The square of a very short line's length may come to nothing."""
_WORLD = 3e9
"""Metres from the origin."""


class Table(NamedTuple):
    """A grid of square cells, whose outermost reach out for ever, and the edges through each."""

    west: float
    south: float
    size: float
    cells: Ints
    """By row and column: where its part of `filed` begins and ends, and the mask at its centre."""
    filed: Ints
    edges: Floats
    """The x and y of each edge's two ends. Its area lies to its left."""
    marks: Ints
    """For each edge, the bit that it changes, and the number of the gate that it bounds or -1."""


class WayBuffer(NamedTuple):
    """The arrays into which a way is written."""

    xs: Floats
    ys: Floats
    efforts: Floats
    gates: Ints
    gate_efforts: Floats


@inner
def check_position(x: float, y: float) -> None:
    """Machine code would make a wild index of a position that is not finite."""
    if not abs(x) + abs(y) < _WORLD:
        raise ValueError("a position is not a number, or is far beyond any map")


@inner
def cell_index(metres: float, size: float, count: int) -> int:
    """The row or column of a grid whose outermost reach out for ever."""
    index = floor(metres / size)
    return 0 if index < 0 else index if index < count else count - 1


@inner
def _leaves(begins: float, run: float, index: int, size: float, count: int) -> float:
    """The share of a line at which it leaves a row or a column."""
    if run > 0.0 and index < count - 1:
        return ((index + 1) * size - begins) / run
    if run < 0.0 and index > 0:
        return (index * size - begins) / run
    return inf


@inner
def find_mask(table: Table, x: float, y: float) -> int:
    """The bits of the areas that hold a point."""
    check_position(x, y)
    west, south, size, cells, filed, edges, marks = table
    row, column = (
        cell_index(y - south, size, cells.shape[0]),
        cell_index(x - west, size, cells.shape[1]),
    )
    mask: int = cells[row, column, 2]
    dx, dy = west + (column + 0.5) * size - x, south + (row + 0.5) * size - y
    for place in range(cells[row, column, 0], cells[row, column, 1]):
        e = filed[place]
        ax, ay, bx, by = edges[e, 0] - x, edges[e, 1] - y, edges[e, 2] - x, edges[e, 3] - y
        a, b, side = dx * ay - dy * ax, dx * by - dy * bx, ax * by - ay * bx
        if (a > 0.0) != (b > 0.0) and (side > 0.0) != (side + a - b > 0.0):
            mask ^= marks[e, 0]
    return mask


@inner
def find_cut(
    table: Table, x: float, y: float, dx: float, dy: float, done: float, last: int
) -> tuple[float, int]:
    """The share at which a line meets its next edge, and that edge; 1 and -1 if there is none.

    `done` and `last` are the same for the edge before, or 0 and -1.
    """
    check_position(x + dx, y + dy)
    west, south, size, cells, filed, edges, _ = table
    rows, columns = cells.shape[0], cells.shape[1]
    row = cell_index(y + dy * done - south, size, rows)
    column = cell_index(x + dx * done - west, size, columns)
    leaves_row = _leaves(y - south, dy, row, size, rows)
    leaves_column = _leaves(x - west, dx, column, size, columns)
    while True:
        share, found = min(leaves_row, leaves_column, 1.0), -1
        for place in range(cells[row, column, 0], cells[row, column, 1]):
            e = filed[place]
            ax, ay, bx, by = edges[e, 0] - x, edges[e, 1] - y, edges[e, 2] - x, edges[e, 3] - y
            a, b = dx * ay - dy * ax, dx * by - dy * bx
            if (a > 0.0) != (b > 0.0):
                part = a / (a - b)
                cut = (ax + (bx - ax) * part) * dx + (ay + (by - ay) * part) * dy
                cut /= dx * dx + dy * dy + _TINY
                if cut < share and (cut > done or (cut == done and e > last)):
                    share, found = cut, e
        if found >= 0 or not share < 1.0:
            return share, found
        if leaves_row < leaves_column:
            row += 1 if dy > 0.0 else -1
            leaves_row = _leaves(y - south, dy, row, size, rows)
        else:
            column += 1 if dx > 0.0 else -1
            leaves_column = _leaves(x - west, dx, column, size, columns)


@inner
def level_cost(table: Table, rates: Floats, x0: float, y0: float, x1: float, y1: float) -> float:
    """The cost of a line, but for its slopes."""
    dx, dy = x1 - x0, y1 - y0
    mask, cost, done, edge = find_mask(table, x0, y0), 0.0, 0.0, -1
    while rates[mask] < inf:
        share, edge = find_cut(table, x0, y0, dx, dy, done, edge)
        cost += (share - done) * float(rates[mask])
        if edge < 0:
            return cost * sqrt(dx * dx + dy * dy)
        mask, done = mask ^ table.marks[edge, 0], share
    return inf


@inner
def mark(buffer: WayBuffer, index: int, x: float, y: float, effort: float) -> int:
    """Write a point of a way, if it fits, and return the next index."""
    if index < len(buffer.xs):
        buffer.xs[index], buffer.ys[index], buffer.efforts[index] = x, y, effort
    return index + 1


@inner
def _note_gate(buffer: WayBuffer, index: int, gate: int, effort: float) -> int:
    if index < len(buffer.gates):
        buffer.gates[index], buffer.gate_efforts[index] = gate, effort
    return index + 1


@Kernel
def trace(
    table: Table, speeds: Floats, path: Floats, count: int, most: float, buffer: WayBuffer
) -> tuple[int, int]:
    """Write the way along a path's first points, with one more wherever the speed changes.

    It stops at the first bend past the `most` effort. It returns how many points and gates there
    are, even if they did not fit; no points if the way is barred.
    """
    edges, marks = table.edges, table.marks
    points, gates, effort = mark(buffer, 0, path[0, 0], path[0, 1], 0.0), 0, 0.0
    for i in range(1, count):
        x, y = path[i - 1, 0], path[i - 1, 1]
        dx, dy = path[i, 0] - x, path[i, 1] - y
        mask, length = find_mask(table, x, y), sqrt(dx * dx + dy * dy)
        marked, share, e = 0.0, 0.0, -1
        while True:
            speed = speeds[mask]
            if speed == 0.0:
                return 0, 0
            share, e = find_cut(table, x, y, dx, dy, share, e)
            if e < 0:
                break
            mask ^= marks[e, 0]
            metres = share * length - SHORT
            if metres < marked + SHORT:
                metres = marked
            reached = effort + (metres - marked) / speed
            if speeds[mask] != speed and metres > marked:
                part = metres / length
                points = mark(buffer, points, x + dx * part, y + dy * part, reached)
                effort, marked = reached, metres
            inward = (edges[e, 2] - edges[e, 0]) * dy > (edges[e, 3] - edges[e, 1]) * dx
            if inward and marks[e, 1] >= 0:
                gates = _note_gate(buffer, gates, marks[e, 1], reached)
        effort += (length - marked) / speed
        if length > 0.0 or (points == 1 and i == count - 1):
            points = mark(buffer, points, path[i, 0], path[i, 1], effort)
        if effort > most and points > 1:
            break
    return points, gates


@Kernel
def split_by_mask(table: Table, lines: Floats, owners: Ints, masks: Ints, metres: Floats) -> int:
    """Write the line, the mask and the length of each stretch of some lines, and count them all."""
    count = 0
    for i in range(lines.shape[0]):
        x, y = lines[i, 0], lines[i, 1]
        dx, dy = lines[i, 2] - x, lines[i, 3] - y
        mask, length, done, edge = find_mask(table, x, y), sqrt(dx * dx + dy * dy), 0.0, -1
        while True:
            share, edge = find_cut(table, x, y, dx, dy, done, edge)
            if count < len(owners):
                owners[count], masks[count], metres[count] = i, mask, (share - done) * length
            count += 1
            if edge < 0:
                break
            mask, done = mask ^ table.marks[edge, 0], share
    return count


mask_at = Kernel(find_mask)
next_cut = Kernel(find_cut)
line_cost = Kernel(level_cost)
