"""Finding which of many fronts are near a point, or near another front.

A kernel reads every row of a table. Up to thousands of rows, that is quicker than a grid in Python.
"""

from math import sqrt
from struct import Struct
from typing import Generic, TypeVar

import numpy as np

from battlesim.terrain.arrays import Floats, Indices
from battlesim.terrain.kernels import Kernel, inner

_T = TypeVar("_T")
_ROW = Struct("6d")
"""The centre (x, y), the facing (fx, fy), half the width, and the radius of a circle round it."""
_write, _ROW_BYTES = _ROW.pack_into, _ROW.size
_A_FEW = 5


class Fronts(Generic[_T]):
    """Some things, each with a front. Answers list them in the order in which they first came."""

    def __init__(self) -> None:
        self.listed: list[_T] = []
        self._rows: dict[_T, int] = {}
        self._use(np.zeros((16, 6)))

    def _use(self, table: Floats) -> None:
        self._table, self._bytes = table, table.data.cast("B")
        self._found, self._gaps = np.zeros(len(table), np.intp), np.zeros(len(table))
        self._found_view, self._gaps_view = self._found.data, self._gaps.data

    def place(
        self, thing: _T, x: float, y: float, fx: float, fy: float, half: float, radius: float
    ) -> None:
        """Add a thing, or move it. Its `radius` is no less than `half` its front."""
        row = self._rows.get(thing)
        if row is None:
            row = self._rows[thing] = len(self.listed)
            self.listed.append(thing)
            if row == len(self._table):
                self._use(np.vstack([self._table, self._table]))
        _write(self._bytes, row * _ROW_BYTES, x, y, fx, fy, half, radius)

    def remove(self, thing: _T) -> None:
        """Forget one thing."""
        row = self._rows.pop(thing)
        del self.listed[row]
        self._table[row:-1] = self._table[row + 1 :]
        self._rows.update(zip(self.listed[row:], range(row, len(self.listed)), strict=True))

    def clear(self) -> None:
        """Forget them all."""
        self.listed.clear()
        self._rows.clear()

    def around(self, x: float, y: float, metres: float) -> list[_T]:
        """Those whose circles come within `metres` of a point."""
        listed = self.listed
        count = _around.run(self._table, len(listed), x, y, metres, self._found)
        if not count:
            return []
        if count > _A_FEW:
            return list(map(listed.__getitem__, self._found_view[:count]))
        # Mostly there are so few that a comprehension, or even a slice, costs more than the kernel.
        found, index = self._found_view, 1
        things = [listed[found[0]]]
        while index < count:
            things.append(listed[found[index]])
            index += 1
        return things

    def near(
        self, x: float, y: float, fx: float, fy: float, half: float, metres: float, but: _T
    ) -> list[tuple[float, _T]]:
        """All `but` one within `metres` of a front, each after its `gap`, nearest first."""
        listed, found, gaps = self.listed, self._found_view, self._gaps_view
        count = _near.run(
            self._table, len(listed), self._rows.get(but, -1),
            x, y, fx, fy, half, metres, self._found, self._gaps,
        )  # fmt: skip
        if count > _A_FEW:
            return list(zip(gaps[:count], map(listed.__getitem__, found)))  # noqa: B905
        things: list[tuple[float, _T]] = []
        index = 0
        while index < count:
            things.append((gaps[index], listed[found[index]]))
            index += 1
        return things


@Kernel
def _around(table: Floats, rows: int, x: float, y: float, metres: float, found: Indices) -> int:
    count = 0
    for row in range(rows):
        dx, dy, reach = table[row, 0] - x, table[row, 1] - y, table[row, 5] + metres
        if dx * dx + dy * dy <= reach * reach:
            found[count] = row
            count += 1
    return count


@inner
def _squared_range(dx: float, dy: float, fx: float, fy: float, half: float) -> float:
    """From a point to a front whose centre is (dx, dy) away."""
    ahead, past = dx * fx + dy * fy, abs(dx * fy - dy * fx) - half
    return ahead * ahead + past * past if past > 0.0 else ahead * ahead


@Kernel
def _near(
    table: Floats,
    rows: int,
    but: int,
    x: float,
    y: float,
    fx: float,
    fy: float,
    half: float,
    metres: float,
    found: Indices,
    gaps: Floats,
) -> int:
    """Write the rows that are near a front, sorted by `core.units.gap`, and count them."""
    count, outer = 0, metres + half
    for row in range(rows):
        dx, dy, reach = table[row, 0] - x, table[row, 1] - y, table[row, 4] + outer
        if dx * dx + dy * dy <= reach * reach and row != but:
            his = _squared_range(dx, dy, table[row, 2], table[row, 3], table[row, 4])
            gap = sqrt(min(his, _squared_range(dx, dy, fx, fy, half)))
            if gap <= metres:
                place = count
                while place and gaps[place - 1] > gap:
                    found[place], gaps[place] = found[place - 1], gaps[place - 1]
                    place -= 1
                found[place], gaps[place] = row, gap
                count += 1
    return count
