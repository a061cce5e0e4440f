"""Who may stand in a square."""

from math import hypot

from pydantic import PositiveInt

from battlesim.core.measures import Point
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.systems import Numbers
from battlesim.core.units import Unit
from battlesim.rules.movement.grid import Grid, Square

ELBOW_ROOM = 40.0
"""Metres that a unit keeps between its own spot and a friend's."""


class StackingNumbers(Numbers):
    """The most of one side that a square holds."""

    units: PositiveInt
    brigades: PositiveInt
    batteries: PositiveInt


class Stacks:
    """The squares as they fill, while moves that are made together are placed one by one."""

    def __init__(self, limits: StackingNumbers, grid: Grid, field: Field) -> None:
        self._limits = limits
        self._grid = grid
        self._field = field
        self._placed: set[Unit] = set()
        self._newcomers: dict[tuple[str, Square], list[tuple[Unit, Point]]] = {}

    def place(self, unit: Unit, at: Point) -> None:
        """Count the unit as standing `at` its new spot from now on."""
        self._placed.add(unit)
        self._newcomers.setdefault((unit.side, self._grid.square_of(at)), []).append((unit, at))

    def has_room(self, unit: Unit, at: Point) -> bool:
        """Whether the unit's friends leave it this spot, and a place in its square."""
        square = self._grid.square_of(at)
        friends = alike = 0
        for friend, (x, y) in self._in(unit.side, square):
            if friend is not unit:
                if hypot(x - at[0], y - at[1]) < ELBOW_ROOM:
                    return False
                friends += 1
                alike += (friend.branch == "guns") == (unit.branch == "guns")
        limits = self._limits
        most = limits.batteries if unit.branch == "guns" else limits.brigades
        # A scenario may start with a square too full, and those in it may still shift about.
        return (friends < limits.units and alike < most) or square == self._grid.square_of(unit.at)

    def is_open(self, unit: Unit, at: Point) -> bool:
        """Whether the unit has room here, and enters no square with an enemy on the same bank."""
        if not self.has_room(unit, at):
            return False
        field, square = self._field, self._grid.square_of(at)
        first, second = field.sides
        for _, spot in self._in(second if unit.side == first else first, square):
            if field.can_meet(at, spot):
                return square == self._grid.square_of(unit.at)
        return True

    def _in(self, side: str, square: Square) -> list[tuple[Unit, Point]]:
        """A side's units in a square, fugitives apart, each with its spot."""
        x, y = self._grid.centre(square)
        half = self._grid.side / 2
        west, east, south, north = x - half, x + half, y - half, y + half
        found = [
            (unit, unit.at)
            for unit in self._field.around(side, x, y, 1.5 * half)
            if west <= unit.x < east
            and south <= unit.y < north
            and unit not in self._placed
            and unit.status != "routing"
        ]
        return found + self._newcomers.get((side, square), [])
