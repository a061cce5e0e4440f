"""Which of a side's troops count toward its breaking, and how much of them is lost. All ours."""

from collections.abc import Sequence
from itertools import repeat
from math import dist

from battlesim.core.measures import TURN, Point, nearest
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_RUNNING = frozenset({"routing", "fled"})
_UNTRIED = frozenset({"steady", "absent"})
_LEAST_SHARE = 0.2  # No army breaks for the loss of a smaller part of it.
_CELL_METRES = 1000.0


def share_lost(units: Sequence[Unit], least_men: float = 0.0) -> float:
    """The share of their men who are casualties, or are running. They count as `least_men`, if
    they are fewer."""
    men = lost = 0
    for unit in units:
        men += unit.start_men
        lost += unit.casualties + (unit.men if unit.status in _RUNNING else 0)
    return lost / max(men, least_men) if men else 0.0


class Strength:
    """Of one side."""

    def __init__(self, side: str, field: Battlefield, armies: Armies) -> None:
        self._field = field
        self._armies = armies
        self.units = [unit for unit in armies.units.values() if unit.side == side]
        self.least_men = _LEAST_SHARE * sum(unit.start_men for unit in self.units)
        """The fewest men that the side's losses are reckoned against."""
        self._chiefs = [
            chief
            for chief in armies.headquarters.values()
            if chief.side == side and chief.parent is None
        ]

    def at_hand(self) -> list[Unit]:
        """Those who have fought, or are near enough to help them or the chief who is nearest."""
        fresh: list[Unit] = []
        cells: dict[Point, Point] = {}
        for unit in self.units:
            if unit.casualties <= 0 and unit.status in _UNTRIED:
                fresh.append(unit)
            else:
                cells[unit.x // _CELL_METRES, unit.y // _CELL_METRES] = unit.at
        if not (fresh and cells):
            return self.units
        places = list(cells.values())
        chiefs = [(chief.x, chief.y) for chief in self._chiefs if chief.present]
        if chiefs:
            places.append(min(chiefs, key=lambda at: min(map(dist, places, repeat(at)))))
        far = {unit for unit in fresh if not self._can_help(unit, places)}
        return [unit for unit in self.units if unit not in far] if far else self.units

    def _can_help(self, unit: Unit, places: Sequence[Point]) -> bool:
        metres = constants.HELP_METRES
        if unit.status == "absent":
            chain = (unit.name, *self._armies.superiors(unit.name))
            arrivals = (self._armies.forces[name].arrives for name in chain)
            due = max(arrival.t for arrival in arrivals if arrival is not None)
            metres -= max(0, due - self._field.now) / TURN * constants.HELP_METRES_A_TURN
        place = nearest(places, unit.at)
        return dist(place, unit.at) <= metres and not self.is_stranded(unit, place)

    def is_stranded(self, unit: Unit, place: Point) -> bool:
        """Whether a fallen bridge, which nobody is mending, has left it beyond a river."""
        field = self._field
        if not field.closed or field.can_meet(unit.at, place):
            return False
        if any(each.intent.do == "bridge" and each.status in OBEYING for each in self.units):
            return False
        return field.riding.route(unit.at, place) is None
