"""Kernels that reckon what slopes add to a line or a way.

A way's *effort* counts the height that it gains. Its *cost*, by which it is chosen, counts half of
all the height that it gains or loses, and so is the same in both directions. Between two given
points these differ by a constant, so the cheapest way is also the easiest.
"""

from math import floor, inf, sqrt
from typing import NamedTuple

from battlesim.terrain.arrays import Floats, Ints, Singles
from battlesim.terrain.features.tracing import (
    Table,
    WayBuffer,
    cell_index,
    check_position,
    find_cut,
    find_mask,
    mark,
)
from battlesim.terrain.kernels import Kernel, inner

EASY = 0.1
"""Estimate: a steeper gradient than this costs more for each metre of height, also downhill."""
TILE = 32
"""Steps between heights along the side of a tile of `Slopes`."""
ROUGHLY = 12.0
"""A way over slopes has enough points that its effort between them is true to within this."""

_MOST_STEPS = 512
"""In choosing a way, the height is read no more often than this along one line."""


class Slopes(NamedTuple):
    """Heights on a grid, whose edges carry on outward, and a `Climber`'s efforts."""

    west: float
    south: float
    spacing: float
    directory: Ints
    """By row and column, the number of a tile. It is empty on a level map."""
    tiles: Singles
    """The first is all 0."""
    climb: float
    scramble: float


@inner
def _height(slopes: Slopes, x: float, y: float) -> float:
    west, south, spacing, directory, tiles, _, _ = slopes
    x = min(max((x - west) / spacing, 0.0), directory.shape[1] * TILE - 1e-6)
    y = min(max((y - south) / spacing, 0.0), directory.shape[0] * TILE - 1e-6)
    column, row = floor(x), floor(y)
    tile, i, j = directory[row // TILE, column // TILE], column % TILE, row % TILE
    # Adding 0.0 widens a height, in machine code as in Python.
    near, far = tiles[tile, j, i] + 0.0, tiles[tile, j + 1, i] + 0.0
    near += (tiles[tile, j, i + 1] - near) * (x - column)
    far += (tiles[tile, j + 1, i + 1] - far) * (x - column)
    height: float = near + (far - near) * (y - row)
    return height


@inner
def _is_near_slopes(slopes: Slopes, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether the box round a line meets a tile that has heights."""
    west, south, spacing, directory, _, _, _ = slopes
    rows, columns, side = directory.shape[0], directory.shape[1], TILE * spacing
    if not rows:
        return False
    check_position(x0, y0)
    check_position(x1, y1)
    left, right = cell_index(x0 - west, side, columns), cell_index(x1 - west, side, columns)
    low, high = cell_index(y0 - south, side, rows), cell_index(y1 - south, side, rows)
    for row in range(min(low, high), max(low, high) + 1):
        for column in range(min(left, right), max(left, right) + 1):
            if directory[row, column]:
                return True
    return False


@inner
def ups_and_downs(
    slopes: Slopes, x0: float, y0: float, x1: float, y1: float
) -> tuple[float, float, float]:
    """The height that a line gains and loses in all, the part of that which is beyond the `EASY`
    gradient, and how much higher it ends than it begins."""
    if not _is_near_slopes(slopes, x0, y0, x1, y1):
        return 0.0, 0.0, 0.0
    dx, dy = x1 - x0, y1 - y0
    length = sqrt(dx * dx + dy * dy)
    steps = min(floor(length / slopes.spacing) + 1, _MOST_STEPS)
    first = height = _height(slopes, x0, y0)
    total, steep, easy = 0.0, 0.0, EASY * length / steps
    for step in range(1, steps + 1):
        before, height = height, _height(slopes, x0 + dx * step / steps, y0 + dy * step / steps)
        total += abs(height - before)
        steep += max(abs(height - before) - easy, 0.0)
    return total, steep, height - first


@Kernel
def slope_cost(slopes: Slopes, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float]:
    """What slopes add to the cost of a line, and the least that they add to any way between its
    ends."""
    total, steep, net = ups_and_downs(slopes, x0, y0, x1, y1)
    return slopes.climb / 2 * total + slopes.scramble * steep, slopes.climb / 2 * abs(net)


@Kernel
def fill_ups_and_downs(slopes: Slopes, lines: Floats, heights: Singles) -> None:
    """Write the first two of `ups_and_downs` for each of some lines."""
    for i in range(lines.shape[0]):
        x0, y0, x1, y1 = lines[i, 0], lines[i, 1], lines[i, 2], lines[i, 3]
        heights[i, 0], heights[i, 1], _ = ups_and_downs(slopes, x0, y0, x1, y1)


@inner
def _even_effort(slopes: Slopes, x0: float, y0: float, x1: float, y1: float) -> float:
    """The effort of a line that is nowhere steep, and climbs at one rate or not at all; else -1."""
    dx, dy = x1 - x0, y1 - y0
    length = sqrt(dx * dx + dy * dy)
    if not _is_near_slopes(slopes, x0, y0, x1, y1):
        return length
    steps = floor(length / slopes.spacing) + 1
    height, added, low, high = _height(slopes, x0, y0), 0.0, -inf, inf
    for step in range(1, steps + 1):
        before, height = height, _height(slopes, x0 + dx * step / steps, y0 + dy * step / steps)
        added += slopes.climb * max(height - before, 0.0)
        if abs(height - before) > EASY * length / steps or not low <= added / step <= high:
            return -1.0
        low, high = max(low, (added - ROUGHLY) / step), min(high, (added + ROUGHLY) / step)
    return length + added


@Kernel
def steady_effort(
    table: Table, speeds: Floats, slopes: Slopes, x0: float, y0: float, x1: float, y1: float
) -> float:
    """The effort of an even line over open going that enters no gate; -1 for any other."""
    dx, dy = x1 - x0, y1 - y0
    mask, done, edge = find_mask(table, x0, y0), 0.0, -1
    while speeds[mask] == 1.0:
        done, edge = find_cut(table, x0, y0, dx, dy, done, edge)
        if edge < 0:
            return _even_effort(slopes, x0, y0, x1, y1)
        if table.marks[edge, 1] >= 0:
            break
        mask ^= table.marks[edge, 0]
    return -1.0


@Kernel
def line_effort(
    table: Table, speeds: Floats, slopes: Slopes, x0: float, y0: float, x1: float, y1: float
) -> float:
    """The effort of a whole line; infinite if it is barred, and -1 if it meets a gate before."""
    dx, dy = x1 - x0, y1 - y0
    mask, level, done, edge = find_mask(table, x0, y0), 0.0, 0.0, -1
    while speeds[mask] > 0.0:
        share, edge = find_cut(table, x0, y0, dx, dy, done, edge)
        level += (share - done) / float(speeds[mask])
        if edge < 0:
            total, steep, net = ups_and_downs(slopes, x0, y0, x1, y1)
            climbing = slopes.climb / 2 * max(total + net, 0.0) + slopes.scramble * steep
            return level * sqrt(dx * dx + dy * dy) + climbing
        if table.marks[edge, 1] >= 0:
            return -1.0
        mask, done = mask ^ table.marks[edge, 0], share
    return inf


@inner
def _step_effort(slopes: Slopes, metres: float, rise: float) -> float:
    """What one step of a way adds to its effort on the level."""
    return slopes.climb * max(rise, 0.0) + slopes.scramble * max(abs(rise) - EASY * metres, 0.0)


@inner
def _mark_climbed(
    level: WayBuffer, leg: int, share: float, added: float, sloped: WayBuffer, index: int
) -> int:
    """Write a point on a leg of the level way. Its level effort goes in `gate_efforts`."""
    xs, ys, efforts = level.xs, level.ys, level.efforts
    x, y, effort = xs[leg], ys[leg], efforts[leg]
    if share < 1.0:
        x, y = xs[leg - 1] + (x - xs[leg - 1]) * share, ys[leg - 1] + (y - ys[leg - 1]) * share
        effort = efforts[leg - 1] + (effort - efforts[leg - 1]) * share
    if index < len(sloped.xs):
        sloped.gate_efforts[index] = effort
    return mark(sloped, index, x, y, effort + added)


@Kernel
def add_slopes(slopes: Slopes, level: WayBuffer, count: int, most: float, sloped: WayBuffer) -> int:
    """Write a traced way again with the effort of its slopes, and more points where that changes.

    It stops soon after the `most` effort, and counts the points, even if they did not fit.
    """
    xs, ys, efforts = level.xs, level.ys, level.efforts
    points, added = _mark_climbed(level, 0, 1.0, 0.0, sloped, 0), 0.0
    height = _height(slopes, xs[0], ys[0])
    for leg in range(1, count):
        x, y = xs[leg - 1], ys[leg - 1]
        dx, dy = xs[leg] - x, ys[leg] - y
        length, steps = sqrt(dx * dx + dy * dy), 1
        if _is_near_slopes(slopes, x, y, xs[leg], ys[leg]):
            steps = floor(length / slopes.spacing) + 1
        # Any rate of effort from `low` to `high` is true enough at all steps since the last point.
        marked, at_mark, low, high = 0, added, -inf, inf
        for step in range(1, steps + 1):
            before, height = height, _height(slopes, x + dx * step / steps, y + dy * step / steps)
            earlier, added = added, added + _step_effort(slopes, length / steps, height - before)
            if not low <= (added - at_mark) / (step - marked) <= high:
                points = _mark_climbed(level, leg, (step - 1) / steps, earlier, sloped, points)
                marked, at_mark, low, high = step - 1, earlier, -inf, inf
            low = max(low, (added - at_mark - ROUGHLY) / (step - marked))
            high = min(high, (added - at_mark + ROUGHLY) / (step - marked))
            spent = efforts[leg - 1] + (efforts[leg] - efforts[leg - 1]) * step / steps + added
            if spent > most + ROUGHLY:
                return _mark_climbed(level, leg, step / steps, added, sloped, points)
        points = _mark_climbed(level, leg, 1.0, added, sloped, points)
    return points
