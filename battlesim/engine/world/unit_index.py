"""Finding one side's units near a point, at a cost that does not grow with the battle."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import floor

from battlesim.core.units import Unit

_FINE, _MIDDLE, _COARSE = 750.0, 2250.0, 6750.0
_ROW = 1 << 20
_BLOCK = tuple(column * _ROW + row for column in (-1, 0, 1) for row in (-1, 0, 1))


@lru_cache(maxsize=256)
def _shift(step: int) -> list[tuple[int, int]]:
    """As a block moves by `step`: each cell that it leaves, with one that it enters."""
    moved = [offset + step for offset in _BLOCK]
    left = [offset for offset in _BLOCK if offset not in moved]
    return list(zip(left, [offset for offset in moved if offset not in _BLOCK], strict=True))


class UnitIndex:
    """Three nested grids. A unit is listed in its own cell and the eight round it, so that a
    search reads one list."""

    def __init__(self) -> None:
        self.units: list[Unit] = []
        self._grids: list[dict[int, list[Unit]]] = [defaultdict(list) for _ in range(3)]
        self._cells: dict[Unit, tuple[int, int, int]] = {}

    def around(self, x: float, y: float, metres: float) -> Sequence[Unit]:
        """Every unit whose centre is within `metres`, and some that are farther."""
        if metres <= _FINE:
            return self._grids[0].get(floor(x / _FINE) * _ROW + floor(y / _FINE), ())
        if metres <= _MIDDLE:
            return self._grids[1].get(floor(x / _MIDDLE) * _ROW + floor(y / _MIDDLE), ())
        if metres <= _COARSE:
            return self._grids[2].get(floor(x / _COARSE) * _ROW + floor(y / _COARSE), ())
        return self.units

    def place(self, unit: Unit) -> None:
        """List a unit where it now stands."""
        column, row = floor(unit.x / _FINE), floor(unit.y / _FINE)
        fine = column * _ROW + row
        old = self._cells.get(unit)
        if old is not None and old[0] == fine:
            return
        new = fine, column // 3 * _ROW + row // 3, column // 9 * _ROW + row // 9
        self._cells[unit] = new
        if old is None:
            self.units.append(unit)
            for grid, cell in zip(self._grids, new, strict=True):
                for offset in _BLOCK:
                    grid[cell + offset].append(unit)
            return
        for grid, was, cell in zip(self._grids, old, new, strict=True):
            if was == cell:
                break
            for left, entered in _shift(cell - was):
                grid[was + left].remove(unit)
                grid[was + entered].append(unit)

    def remove(self, unit: Unit) -> None:
        """Forget a unit that has left the field."""
        self.units.remove(unit)
        for grid, cell in zip(self._grids, self._cells.pop(unit), strict=True):
            for offset in _BLOCK:
                grid[cell + offset].remove(unit)
