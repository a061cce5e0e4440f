"""Sight lines, read from a raster of the ground's height and what stands on it.

A line runs between the posts nearest to its ends, and is looked at wherever it crosses a row of
posts. The sums are in whole numbers, so it is the same both ways and in a mirror. The raster is
kept in tiles, and a kernel that meets one that is not built yet returns that tile's key.
"""

from collections.abc import Callable
from math import floor, sqrt
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from battlesim.core.protocols.ground import Points, Rows
from battlesim.terrain.kernels import Kernel, inner

POST = 25.0
"""Metres between the raster's heights."""
SCALE = 4
"""Heights are whole numbers of quarter metres."""
SIDE = 128
"""Posts along a tile's side. A tile also holds the first row and column of its neighbours."""
OPEN, WOODS, VILLAGE = range(3)
"""A post holds its height times four, plus one of these."""

# All ours.
_EYE = round(2.5 * SCALE)  # The height of a mounted officer's eye, and of what he looks for.
_TOPS = 0, 15 * SCALE, 10 * SCALE  # Of trees and of roofs.
_DEPTHS = 0.0, 125.0, 250.0  # Metres that troops see through the screen in which they stand.
_HORIZON = 4000  # Posts: 100 km.

_HIDDEN, _SEEN = 0, 1
_WRAP = 128  # The directory wraps round after this many tiles, which no line spans.
_FAR = 1 << 20  # More tiles than lie between the origin and any map.
_WORLD = 3e9  # Metres from the origin, within `_FAR` tiles.
_PLACES = 2048  # For tiles, of 66 kB each.

Tile = NDArray[np.int32]
Directory = NDArray[np.int64]
"""For each tile that is built: its key times `_PLACES`, plus its place among the tiles."""


@inner
def _post(metres: float) -> int:
    return floor(metres / POST + 0.5) if metres >= 0 else -floor(0.5 - metres / POST)


@inner
def _find(directory: Directory, column: int, row: int) -> int:
    """A tile's place; or, if it is not built, minus its key."""
    key = (column + _FAR) * 2 * _FAR + row + _FAR
    entry: int = directory[(column & _WRAP - 1) * _WRAP + (row & _WRAP - 1)]
    return entry % _PLACES if entry // _PLACES == key else -key


@inner
def _look(directory: Directory, tiles: Tile, x0: float, y0: float, x1: float, y1: float) -> int:
    """`_SEEN`, `_HIDDEN`, or minus the key of a tile that it needs."""
    if len(directory) == 1:
        return _SEEN  # The open plain.
    if not abs(x0) + abs(y0) + abs(x1) + abs(y1) < _WORLD:
        raise ValueError("a position is not a number, or is far beyond any map")
    i, j = _post(x0), _post(y0)
    east, north = _post(x1) - i, _post(y1) - j
    if abs(east) > _HORIZON or abs(north) > _HORIZON:
        return _HIDDEN
    return _follow(directory, tiles, i, j, east, north)


@inner
def _follow(directory: Directory, tiles: Tile, i: int, j: int, east: int, north: int) -> int:
    """The answer for the line that runs so many posts east and north from a post."""
    last_i, last_j = i + east, j + north
    steep = abs(north) > abs(east)
    steps, aside = (abs(north), east) if steep else (abs(east), north)
    if steps < 2:
        return _SEEN
    column, row = i // SIDE, j // SIDE
    tile, last_tile = (
        _find(directory, column, row),
        _find(directory, last_i // SIDE, last_j // SIDE),
    )
    if tile < 0 or last_tile < 0:
        return min(tile, last_tile)
    first, last = tiles[tile, j % SIDE, i % SIDE], tiles[last_tile, last_j % SIDE, last_i % SIDE]
    here, there = first & 3, last & 3
    stride = POST * sqrt(east * east + north * north) / steps
    # Heights are multiplied by `steps`. The line passes `past / steps` of the way to the next post.
    line, rise, past = ((first >> 2) + _EYE) * steps, (last >> 2) - (first >> 2), 0
    on_i, on_j = (0, 1 if north > 0 else -1) if steep else (1 if east > 0 else -1, 0)
    next_i, next_j = (1, 0) if steep else (0, 1)
    one_screen, deep = here == there, False
    for step in range(1, steps):
        line, past = line + rise, past + aside
        over = 1 if past >= steps else -1 if past < 0 else 0
        past, i, j = past - over * steps, i + on_i + over * next_i, j + on_j + over * next_j
        if i // SIDE != column or j // SIDE != row:
            column, row = i // SIDE, j // SIDE
            tile = _find(directory, column, row)
            if tile < 0:
                return tile
        one = tiles[tile, j % SIDE, i % SIDE]
        other = tiles[tile, j % SIDE + next_j, i % SIDE + next_i]
        room = line - (one >> 2) * (steps - past) - (other >> 2) * past
        if room < 0:
            return _HIDDEN
        screen = max(one & 3 if 2 * past <= steps else OPEN, other & 3 if 2 * past >= steps else 0)
        one_screen = one_screen and screen == here
        if screen != OPEN and room < _TOPS[screen] * steps:
            behind, ahead = step * stride, (steps - step) * stride
            if behind > _DEPTHS[here] and ahead > _DEPTHS[there]:
                return _HIDDEN
            deep = deep or 2 * min(behind, ahead) > _DEPTHS[here]
    # Two units in one wood have only one depth between them.
    return _HIDDEN if deep and one_screen else _SEEN


@inner
def _in_range(
    points: Points, eye: int, among: Rows, metres: float, found: Rows, ranges: Points
) -> int:
    """List those within `metres` of the eye, with the squares of their ranges."""
    x, y, count = points[eye, 0], points[eye, 1], 0
    for index in range(len(among)):
        dx, dy = points[among[index], 0] - x, points[among[index], 1] - y
        if dx * dx + dy * dy <= metres * metres:
            found[count], ranges[count] = among[index], dx * dx + dy * dy
            count += 1
    return count


@inner
def _bring_nearest(found: Rows, ranges: Points, first: int, count: int) -> None:
    """Move the nearest of `found[first:count]` to its front. The rest keep their order."""
    best = first
    for index in range(first + 1, count):
        if ranges[index] < ranges[best]:
            best = index
    row, squared = found[best], ranges[best]
    for index in range(best, first, -1):
        found[index], ranges[index] = found[index - 1], ranges[index - 1]
    found[first], ranges[first] = row, squared


@Kernel
def _line(directory: Directory, tiles: Tile, x0: float, y0: float, x1: float, y1: float) -> int:
    return _look(directory, tiles, x0, y0, x1, y1)


@Kernel
def _all_seen(
    directory: Directory, tiles: Tile, points: Points, found: Rows, ranges: Points,
    eye: int, among: Rows, metres: float, most: int,
) -> int:  # fmt: skip
    """Move the rows in sight to the front of `found`, and count them; or minus a tile's key."""
    x, y, seen = points[eye, 0], points[eye, 1], 0
    count = _in_range(points, eye, among, metres, found, ranges)
    for index in range(count):
        if most:
            _bring_nearest(found, ranges, index, count)
        row = found[index]
        answer = _look(directory, tiles, x, y, points[row, 0], points[row, 1])
        if answer < 0:
            return answer
        found[seen] = row
        seen += answer
        if most and seen == most:
            break
    return seen


@Kernel
def _nearest_seen(
    directory: Directory, tiles: Tile, points: Points, found: Rows, ranges: Points,
    eyes: Rows, among: Rows, metres: float, close: float, first: int, nearest: Rows,
) -> tuple[int, int]:  # fmt: skip
    """Fill `nearest` from `first` on. Returns how far it got, and minus a tile's key or 0."""
    for number in range(first, len(eyes)):
        eye, answer, doubt = eyes[number], _HIDDEN, False
        x, y, row = points[eye, 0], points[eye, 1], -1
        count = _in_range(points, eye, among, max(metres, close), found, ranges)
        for index in range(count):
            _bring_nearest(found, ranges, index, count)
            if ranges[index] <= metres * metres:
                row = found[index]
                answer = _look(directory, tiles, x, y, points[row, 0], points[row, 1])
                if answer < 0:
                    return number, answer
                if answer == _SEEN:
                    break
            doubt = doubt or ranges[index] <= close * close
        nearest[2 * number], nearest[2 * number + 1] = row if answer == _SEEN else -1, int(doubt)
    return len(eyes), 0


class Skyline:
    """The raster of one map. `build` makes the tile at a column and a row; None is open plain."""

    kept = _PLACES
    """Once this many tiles are built, they are all dropped."""
    raster: tuple[Directory, Tile]
    _used: int

    def __init__(self, build: Callable[[int, int], Tile] | None) -> None:
        self._build = build
        self._lock = Lock()
        self._clear()

    def in_sight(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        """See `Ground.in_sight`."""
        while True:
            directory, tiles = self.raster
            answer = _line.run(directory, tiles, x0, y0, x1, y1)
            if answer >= 0:
                return answer == _SEEN
            self.fetch(-answer)

    def sight_index(self, points: Points) -> "SightIndex":
        """See `Ground.sight_index`."""
        return SightIndex(self, points)

    def fetch(self, key: int) -> None:
        """Build a tile. Arrays that another thread may be reading are added to or replaced."""
        assert self._build is not None
        column, row = (part - _FAR for part in divmod(key, 2 * _FAR))
        tile, place = self._build(column, row), 0
        with self._lock:
            if self._used == self.kept:
                self._clear()
            directory, tiles = self.raster
            if tile.any():
                if self._used == len(tiles):
                    directory, tiles = directory.copy(), np.concatenate([tiles, tiles])
                place, self._used = self._used, self._used + 1
                tiles[place] = tile
            directory[column % _WRAP * _WRAP + row % _WRAP] = key * _PLACES + place
            self.raster = directory, tiles

    def _clear(self) -> None:
        self._used = 1  # All bare, flat tiles share the first place.
        self.raster = (
            np.zeros(1 if self._build is None else _WRAP * _WRAP, np.int64),
            np.zeros((1, SIDE + 1, SIDE + 1), np.int32),
        )


class SightIndex:
    """Follows `core.protocols.ground.SightIndex`."""

    def __init__(self, skyline: Skyline, points: Points) -> None:
        self._skyline = skyline
        self._points = points
        self._found = np.empty(len(points), np.intp)
        self._ranges = np.empty(len(points))
        self._nearest = np.empty(2 * len(points), np.intp)
        self._listed = self._found.data

    def seen(self, eye: int, among: Rows, metres: float, most: int = 0) -> list[int]:
        while True:
            directory, tiles = self._skyline.raster
            count = _all_seen.run(
                directory, tiles, self._points, self._found, self._ranges, eye, among, metres, most
            )
            if count >= 0:
                return self._listed[:count].tolist() if count else []
            self._skyline.fetch(-count)

    def nearest(
        self, eyes: Rows, among: Rows, metres: float, close: float
    ) -> tuple[list[int], list[int]]:
        done = 0
        while True:
            directory, tiles = self._skyline.raster
            done, wanted = _nearest_seen.run(
                directory, tiles, self._points, self._found, self._ranges,
                eyes, among, metres, close, done, self._nearest,
            )  # fmt: skip
            if not wanted:
                pairs = self._nearest.data[: 2 * done].tolist()
                return pairs[::2], pairs[1::2]
            self._skyline.fetch(-wanted)
