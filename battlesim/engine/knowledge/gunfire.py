"""The firing of one turn, as it is heard from afar."""

from math import dist

from battlesim.core.measures import Point

_CELL = 1000.0  # Firing is placed no better than this.


class Firing:
    """All the firing is added first, and then listened to."""

    def __init__(self) -> None:
        self._carries: dict[Point, float] = {}

    def add(self, x: float, y: float, heard_metres: float) -> None:
        """There is firing here, which can be heard this far off."""
        cell = round(x / _CELL) * _CELL, round(y / _CELL) * _CELL
        if self._carries.get(cell, 0.0) < heard_metres:
            self._carries[cell] = heard_metres

    def reaches(self, at: Point) -> bool:
        """Whether any firing can be heard from a point."""
        return any(dist(cell, at) <= metres for cell, metres in self._carries.items())

    def nearest(self, at: Point) -> Point | None:
        """The nearest firing that can be heard from a point; of two as near, the earlier."""
        heard = (cell for cell, metres in self._carries.items() if dist(cell, at) <= metres)
        return min(heard, key=lambda cell: dist(cell, at), default=None)
