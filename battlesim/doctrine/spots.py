"""Finding the forces near a point, at a cost that does not grow with the armies."""

from collections.abc import Sequence
from math import dist
from typing import Generic, TypeVar

from battlesim.core.measures import Point

_CELL = 1000.0

Thing = TypeVar("Thing")


class Spots(Generic[Thing]):
    """Things, each at a point."""

    FEW = 40
    """So many are quicker to go through than to sort into cells."""

    def __init__(self, things: list[Thing], points: Sequence[Point]) -> None:
        self.things = things
        self._all = list(zip(points, things, strict=True))
        self._cells: dict[tuple[float, float], list[tuple[Point, Thing]]] = {}

    def near(self, at: Point, metres: float) -> list[Thing]:
        """Those within a distance of a point."""
        spots = self._all
        if len(spots) > self.FEW and len(spots) > 4 * (2 * metres / _CELL + 1) ** 2:
            spots = self._in_cells_about(at, metres)
        return [thing for point, thing in spots if dist(point, at) <= metres]

    def _in_cells_about(self, at: Point, metres: float) -> list[tuple[Point, Thing]]:
        (x, y), cells = at, self._cells
        if not cells:
            for spot in self._all:
                cells.setdefault((spot[0][0] // _CELL, spot[0][1] // _CELL), []).append(spot)
        return [
            spot
            for column in range(int((x - metres) // _CELL), int((x + metres) // _CELL) + 1)
            for row in range(int((y - metres) // _CELL), int((y + metres) // _CELL) + 1)
            for spot in cells.get((column, row), ())
        ]
