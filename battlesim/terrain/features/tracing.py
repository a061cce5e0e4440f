"""Kernels that follow straight lines over a table of areas, exactly, and over the slopes.

`rates` give what a metre of each mask counts for in choosing a way, and are infinite where it is
barred. `speeds` give how fast it is crossed.

A way's *effort* counts the height that it gains. Its *cost*, by which it is chosen, counts half of
all the height that it gains or loses, and so is the same in both directions. Between two given
points these differ by a constant, so the cheapest way is also the easiest.
"""

from math import floor, inf, sqrt
from typing import NamedTuple

from battlesim.terrain.arrays import EntryNodes, Floats, Ints, PathBuffer, Singles
from battlesim.terrain.kernels import Kernel, inner

SHORT = 1e-4
"""A way's points stand this far short of an edge, so that nobody halts exactly on one."""
BEND = 5.0
"""What a bend costs, so that a way stays straight unless it gains by turning."""
SLIDE = 2
"""A bend is tried at this many of the path's points on either side of it."""
EASY = 0.1
"""Estimate: a steeper gradient than this costs more for each metre of height, also downhill."""
TILE = 32
"""Steps between heights along the side of a tile of `Slopes`."""
ROUGHLY = 5.0
"""A way over slopes has enough points that its effort between them is true to within this."""

_MOST_STEPS = 512
"""In choosing a way, the height is read no more often than this along one line."""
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


class WayBuffer(NamedTuple):
    """The arrays into which a way is written."""

    xs: Floats
    ys: Floats
    efforts: Floats
    gates: Ints
    gate_efforts: Floats


@inner
def _check(x: float, y: float) -> None:
    if not abs(x) + abs(y) < _WORLD:
        raise ValueError("a position is not a number, or is far beyond any map")


@inner
def _index(metres: float, size: float, count: int) -> int:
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
def _mask_at(table: Table, x: float, y: float) -> int:
    _check(x, y)
    west, south, size, cells, filed, edges, marks = table
    row, column = _index(y - south, size, cells.shape[0]), _index(x - west, size, cells.shape[1])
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
def _next_cut(
    table: Table, x: float, y: float, dx: float, dy: float, done: float, last: int
) -> tuple[float, int]:
    """The share at which a line meets its next edge, and that edge; 1 and -1 if there is none.

    `done` and `last` are the same for the edge before, or 0 and -1.
    """
    _check(x + dx, y + dy)
    west, south, size, cells, filed, edges, _ = table
    rows, columns = cells.shape[0], cells.shape[1]
    row = _index(y + dy * done - south, size, rows)
    column = _index(x + dx * done - west, size, columns)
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
    _check(x0, y0)
    _check(x1, y1)
    left, right = _index(x0 - west, side, columns), _index(x1 - west, side, columns)
    low, high = _index(y0 - south, side, rows), _index(y1 - south, side, rows)
    for row in range(min(low, high), max(low, high) + 1):
        for column in range(min(left, right), max(left, right) + 1):
            if directory[row, column]:
                return True
    return False


@inner
def _ups_and_downs(
    slopes: Slopes, x0: float, y0: float, x1: float, y1: float
) -> tuple[float, float, float]:
    """The height that a line gains and loses in all, the part of that which is beyond the `EASY`
    gradient, and the difference between its ends."""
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
    return total, steep, abs(height - first)


@Kernel
def slope_cost(slopes: Slopes, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float]:
    """What slopes add to the cost of a line, and the least that they add to any way between its
    ends."""
    total, steep, net = _ups_and_downs(slopes, x0, y0, x1, y1)
    return slopes.climb / 2 * total + slopes.scramble * steep, slopes.climb / 2 * net


@Kernel
def fill_ups_and_downs(slopes: Slopes, lines: Floats, heights: Singles) -> None:
    """Write the first two of `_ups_and_downs` for each of some lines."""
    for i in range(lines.shape[0]):
        x0, y0, x1, y1 = lines[i, 0], lines[i, 1], lines[i, 2], lines[i, 3]
        heights[i, 0], heights[i, 1], _ = _ups_and_downs(slopes, x0, y0, x1, y1)


@inner
def _level_cost(table: Table, rates: Floats, x0: float, y0: float, x1: float, y1: float) -> float:
    dx, dy = x1 - x0, y1 - y0
    mask, cost, done, edge = _mask_at(table, x0, y0), 0.0, 0.0, -1
    while rates[mask] < inf:
        share, edge = _next_cut(table, x0, y0, dx, dy, done, edge)
        cost += (share - done) * float(rates[mask])
        if edge < 0:
            return cost * sqrt(dx * dx + dy * dy)
        mask, done = mask ^ table.marks[edge, 0], share
    return inf


@inner
def _cost(
    table: Table, rates: Floats, slopes: Slopes, x0: float, y0: float, x1: float, y1: float
) -> float:
    cost = _level_cost(table, rates, x0, y0, x1, y1)
    if cost == inf:
        return inf
    total, steep, _ = _ups_and_downs(slopes, x0, y0, x1, y1)
    return cost + (slopes.climb / 2 * total + slopes.scramble * steep)


mask_at = Kernel(_mask_at)
next_cut = Kernel(_next_cut)
line_cost = Kernel(_level_cost)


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
    mask, done, edge = _mask_at(table, x0, y0), 0.0, -1
    while speeds[mask] == 1.0:
        done, edge = _next_cut(table, x0, y0, dx, dy, done, edge)
        if edge < 0:
            return _even_effort(slopes, x0, y0, x1, y1)
        if table.marks[edge, 1] >= 0:
            break
        mask ^= table.marks[edge, 0]
    return -1.0


@inner
def _mark(buffer: WayBuffer, index: int, x: float, y: float, effort: float) -> int:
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
    points, gates, effort = _mark(buffer, 0, path[0, 0], path[0, 1], 0.0), 0, 0.0
    for i in range(1, count):
        x, y = path[i - 1, 0], path[i - 1, 1]
        dx, dy = path[i, 0] - x, path[i, 1] - y
        mask, length = _mask_at(table, x, y), sqrt(dx * dx + dy * dy)
        marked, share, e = 0.0, 0.0, -1
        while True:
            speed = speeds[mask]
            if speed == 0.0:
                return 0, 0
            share, e = _next_cut(table, x, y, dx, dy, share, e)
            if e < 0:
                break
            mask ^= marks[e, 0]
            metres = share * length - SHORT
            if metres < marked + SHORT:
                metres = marked
            reached = effort + (metres - marked) / speed
            if speeds[mask] != speed and metres > marked:
                part = metres / length
                points = _mark(buffer, points, x + dx * part, y + dy * part, reached)
                effort, marked = reached, metres
            inward = (edges[e, 2] - edges[e, 0]) * dy > (edges[e, 3] - edges[e, 1]) * dx
            if inward and marks[e, 1] >= 0:
                gates = _note_gate(buffer, gates, marks[e, 1], reached)
        effort += (length - marked) / speed
        if length > 0.0 or (points == 1 and i == count - 1):
            points = _mark(buffer, points, path[i, 0], path[i, 1], effort)
        if effort > most and points > 1:
            break
    return points, gates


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
    return _mark(sloped, index, x, y, effort + added)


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


@Kernel
def split_by_mask(table: Table, lines: Floats, owners: Ints, masks: Ints, metres: Floats) -> int:
    """Write the line, the mask and the length of each stretch of some lines, and count them all."""
    count = 0
    for i in range(lines.shape[0]):
        x, y = lines[i, 0], lines[i, 1]
        dx, dy = lines[i, 2] - x, lines[i, 3] - y
        mask, length, done, edge = _mask_at(table, x, y), sqrt(dx * dx + dy * dy), 0.0, -1
        while True:
            share, edge = _next_cut(table, x, y, dx, dy, done, edge)
            if count < len(owners):
                owners[count], masks[count], metres[count] = i, mask, (share - done) * length
            count += 1
            if edge < 0:
                break
            mask, done = mask ^ table.marks[edge, 0], share
    return count


@Kernel
def entry_costs(
    table: Table,
    rates: Floats,
    slopes: Slopes,
    x: float,
    y: float,
    entries: EntryNodes,
    count: int,
    points: Floats,
) -> None:
    """Write the cost of the line from a point to each of its entry nodes."""
    for i in range(count):
        node = entries.nodes[i]
        entries.costs[i] = _cost(table, rates, slopes, x, y, points[node, 0], points[node, 1])


@inner
def _apart(points: Floats, i: int, j: int) -> float:
    dx, dy = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
    return sqrt(dx * dx + dy * dy)


@inner
def _between(table: Table, rates: Floats, slopes: Slopes, points: Floats, i: int, j: int) -> float:
    return _cost(table, rates, slopes, points[i, 0], points[i, 1], points[j, 0], points[j, 1])


@inner
def _in_line(points: Floats, i: int, j: int, k: int) -> bool:
    """Whether a point lies between two others, to within the rounding of a road's nodes."""
    ux, uy = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1]
    vx, vy = points[k, 0] - points[j, 0], points[k, 1] - points[j, 1]
    ahead: bool = ux * vx + uy * vy >= 0.0
    return ahead and abs(ux * vy - uy * vx) <= 0.002 * _apart(points, i, k)


@inner
def _on_road(path: PathBuffer, bend: int, paved: float) -> bool:
    """Whether the legs on both sides of a bend keep to a road, so that cutting it gains nothing."""
    points, bends, legs = path
    before: bool = legs[bend] < paved * _apart(points, bends[bend - 1], bends[bend])
    return before and legs[bend + 1] < paved * _apart(points, bends[bend], bends[bend + 1])


@inner
def _drop_bends(
    table: Table, rates: Floats, slopes: Slopes, paved: float, path: PathBuffer, count: int
) -> int:
    """List the points at which a path gains by bending. Returns the last one's index."""
    points, bends, legs = path
    last = bends[0] = 0
    for i in range(1, count):
        last += 1
        bends[last], legs[last] = i, legs[i]
        while last > 1:
            both = legs[last - 1] + legs[last]
            if _in_line(points, bends[last - 2], bends[last - 1], i):
                last -= 1
                bends[last], legs[last] = i, both
                break
            if _on_road(path, last - 1, paved):
                break
            direct = _between(table, rates, slopes, points, bends[last - 2], i)
            if direct > both + BEND:
                break
            last -= 1
            bends[last], legs[last] = i, direct
    return last


@inner
def _slide_bend(
    table: Table,
    rates: Floats,
    slopes: Slopes,
    least: float,
    paved: float,
    path: PathBuffer,
    bend: int,
) -> None:
    """Move a bend to a nearby point of the path, for as long as that lowers the cost."""
    points, bends, legs = path
    before, after, tried = bends[bend - 1], bends[bend + 1], -1
    while tried != bends[bend] and not _on_road(path, bend, paved):
        tried = bends[bend]
        for i in range(max(tried - SLIDE, before + 1), min(tried + SLIDE + 1, after)):
            both, rest = legs[bend] + legs[bend + 1] - 1e-6, least * _apart(points, i, after)
            if i != tried and least * _apart(points, before, i) + rest < both:
                first = _between(table, rates, slopes, points, before, i)
                if first + rest < both:
                    second = _between(table, rates, slopes, points, i, after)
                    if first + second < both:
                        bends[bend], legs[bend], legs[bend + 1] = i, first, second


@Kernel
def pull(
    table: Table,
    rates: Floats,
    slopes: Slopes,
    least: float,
    paved: float,
    path: PathBuffer,
    count: int,
) -> tuple[float, int]:
    """Pull a path straight, in place, and give its cost and how many points are left.

    No metre costs less than `least`, and a leg that costs less than `paved` for each is on a road.
    """
    points, bends, legs = path
    last = _drop_bends(table, rates, slopes, paved, path, count)
    for bend in range(1, last):
        _slide_bend(table, rates, slopes, least, paved, path, bend)
    cost = -BEND
    for bend in range(1, last + 1):
        points[bend, 0], points[bend, 1] = points[bends[bend], 0], points[bends[bend], 1]
        cost += legs[bend] + BEND
    return cost, last + 1
