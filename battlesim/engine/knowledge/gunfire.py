"""The firing of one turn, as it is heard from afar."""

from bisect import bisect_left
from math import dist, hypot, inf

from battlesim.core.measures import Point

_CELL = 1000.0  # Firing is placed no better than this.
_Cell = tuple[float, float, int, float]
"""x and y, its rank in time, and how far its firing carries."""


class Din:
    """All the firing is added first, and then listened to."""

    def __init__(self) -> None:
        self._carries: dict[Point, float] = {}
        self._cells: list[_Cell] = []
        self._loudest: Point = 0.0, 0.0
        self._farthest = -inf

    def add(self, x: float, y: float, heard_metres: float) -> None:
        """There is firing here, which can be heard this far off."""
        cell = round(x / _CELL) * _CELL, round(y / _CELL) * _CELL
        if self._carries.get(cell, 0.0) < heard_metres:
            self._carries[cell] = heard_metres
            if heard_metres > self._farthest:
                self._loudest, self._farthest = cell, heard_metres

    def reaches(self, at: Point) -> bool:
        """Whether any firing can be heard from a point."""
        return dist(at, self._loudest) <= self._farthest or self.nearest(*at) is not None

    def nearest(self, x: float, y: float) -> Point | None:
        """The nearest firing that can be heard from a point; of two as near, the earlier."""
        if not self._carries:
            return None
        cells = self._cells = self._cells or self._west_to_east()
        middle = bisect_left(cells, (x,))
        nearest, earliest, source = inf, 0, None
        for outward in (range(middle, len(cells)), range(middle - 1, -1, -1)):
            for index in outward:
                cell_x, cell_y, rank, carries = cells[index]
                if abs(cell_x - x) > nearest:
                    break
                metres = hypot(cell_x - x, cell_y - y)
                if metres <= carries and (
                    metres < nearest or (metres == nearest and rank < earliest)
                ):
                    nearest, earliest, source = metres, rank, (cell_x, cell_y)
        return source

    def _west_to_east(self) -> list[_Cell]:
        cells = enumerate(self._carries.items())
        return sorted((x, y, rank, carries) for rank, ((x, y), carries) in cells)
