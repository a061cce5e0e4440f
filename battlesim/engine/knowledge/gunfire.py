"""The firing of one turn, as it is heard from afar."""

from math import dist, inf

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
        for cell, carries in self._carries.items():  # noqa: SIM110 - the first mostly does.
            if dist(cell, at) <= carries:
                return True
        return False

    def nearest(self, at: Point) -> Point | None:
        """The nearest firing that can be heard from a point; of two as near, the earlier."""
        nearest, least = None, inf
        for cell, carries in self._carries.items():
            metres = dist(cell, at)
            if metres < least and metres <= carries:
                nearest, least = cell, metres
        return nearest
