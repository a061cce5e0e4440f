"""Who sees whom. Every force has a row in a table of places, which is read for many at once."""

from collections.abc import Iterable, Sequence
from math import dist
from typing import TYPE_CHECKING

import numpy as np

from battlesim.core.ground import Rows
from battlesim.core.measures import Point
from battlesim.core.picture import Holding, Sighting
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import OBEYING
from battlesim.engine import figures
from battlesim.engine.correspondent import Correspondent

if TYPE_CHECKING:
    from battlesim.engine.armies import Armies

_CAVALRY_METRES = 700.0
_new = tuple.__new__  # Makes a named tuple of all its fields, in a third of the time.


class _Sightings(dict[int, tuple[str, Sighting]]):
    """Each unit's name and sighting, by its row. One is made when somebody first sees it."""

    def __init__(self, units: Sequence[Unit], now: int) -> None:
        self._units = units
        self._now = now

    def __missing__(self, row: int) -> tuple[str, Sighting]:
        unit = self._units[row]
        facts = unit.name, unit.branch, unit.men, unit.guns, unit.x, unit.y, unit.status, self._now
        made = self[row] = unit.name, _new(Sighting, facts)
        return made


class Eyes:
    """Sight in one battle, of the field as it stood at the last `open`."""

    def __init__(self, armies: "Armies") -> None:
        self._armies = armies
        self._field = armies.field
        self._units = list(armies.units.values())
        self._forces: list[Unit | Headquarters] = [*self._units]
        self._forces += [commander.headquarters for commander in armies.commanders.values()]
        self.row = {force.name: row for row, force in enumerate(self._forces)}
        """Units come first, in the order of `armies.brigades`."""
        self._points = np.empty((len(self._forces), 2))
        self.spyglass = armies.field.map.spyglass(self._points)
        self._statuses: list[str] = []
        self._on_field: dict[str, Rows] = {}
        self._standing: dict[str, Rows] = {}
        self._horse: dict[str, Rows] = {}
        self._sightings = _Sightings(self._units, 0)
        self._holdings: list[Holding] = []

    def open(self) -> None:
        """Take note of where everybody is."""
        field = self._field
        self._points[:, 0] = [force.x for force in self._forces]
        self._points[:, 1] = [force.y for force in self._forces]
        self._sightings = _Sightings(self._units, field.now)
        self._holdings = [
            _new(Holding, (name, at, points, field.holders[name], field.now))
            for name, at, points, _, _ in self._armies.holdings_at_start
        ]
        statuses: list[str] = [unit.status for unit in self._units]
        if statuses != self._statuses:
            self._statuses = statuses
            for side in field.sides:
                units = field.units(side)
                self._on_field[side] = self.rows(units)
                self._standing[side] = self.rows([u for u in units if u.status != "routing"])
                horse = [u for u in units if u.branch == "horse" and u.status in OBEYING]
                self._horse[side] = self.rows(horse)

    def rows(self, forces: Iterable[Unit | Correspondent]) -> Rows:
        """Their rows, for the spyglass."""
        row = self.row
        return np.array([row[force.name] for force in forces], np.intp)

    def find_threats(self, side: str) -> list[Unit | None]:
        """For each unit of a side, the nearest enemy in sight that is not running.

        Also tells each unit of any cavalry close by.
        """
        field = self._field
        enemy, sight = field.opponent[side], min(field.sight, figures.NAKED_EYE_METRES)
        horse = self._nearest(side, self._horse[enemy], min(sight, _CAVALRY_METRES))
        for unit, cavalry in zip(field.units(side), horse, strict=True):
            unit.cavalry_threat = cavalry
        return self._nearest(side, self._standing[enemy], sight)

    def _nearest(self, side: str, among: Rows, metres: float) -> list[Unit | None]:
        field, units = self._field, self._units
        close = field.wing + figures.SIGHT_BY_NIGHT
        rows, doubts = self.spyglass.nearest(self._on_field[side], among, metres, close)
        seen = [None if row < 0 else units[row] for row in rows]
        if any(doubts):
            # Nothing hides an enemy whose front is very near, wherever his centre is.
            listed = set(among.tolist())
            for index, unit in enumerate(field.units(side)):
                if not doubts[index]:
                    continue
                for _, enemy in field.enemies_near(unit, min(metres, figures.SIGHT_BY_NIGHT)):
                    if self.row[enemy.name] in listed:
                        seen[index] = enemy
                        break
        return seen

    def enemies_seen(
        self, observer: Correspondent, metres: float, most: int = 0
    ) -> list[tuple[str, Sighting]]:
        """All the enemies that it sees, or the `most` nearest; each after its name."""
        among = self._on_field[self._field.opponent[observer.side]]
        rows = self.spyglass.seen(self.row[observer.name], among, metres, most)
        return list(map(self._sightings.__getitem__, rows))

    def sighting(self, unit: Unit) -> Sighting:
        """A unit as its enemies see it."""
        return self._sightings[self.row[unit.name]][1]

    def holdings_known_at(self, at: Point, telescope: float = 0.0) -> list[Holding]:
        """Who holds each objective that is near a point, or in sight of it within `telescope`."""
        in_sight = self._field.ground.in_sight
        return [
            holding
            for holding in self._holdings
            if (metres := dist(at, holding.at)) <= figures.WORD_OF_A_PLACE_METRES
            or (metres <= telescope and in_sight(*at, *holding.at))
        ]

    def shows(self, eye: Point, at: Point, sight: float) -> bool:
        """Whether a point can be seen from another. Nothing hides one that is very near."""
        metres = dist(eye, at)
        if metres <= figures.OPPOSES_METRES:
            return True
        return metres <= sight and self._field.ground.in_sight(*eye, *at)

    def who_sees(self, side: str, at: Point) -> list[Correspondent]:
        """The units of a side that can see a point."""
        field, brigades = self._field, self._armies.brigades
        sight = min(field.sight, figures.NAKED_EYE_METRES)
        near = field.buckets[side].around(*at, max(sight, figures.OPPOSES_METRES))
        return [brigades[unit.name] for unit in near if self.shows(unit.at, at, sight)]

    def who_knows_of(self, side: str, place: Point) -> list[Correspondent]:
        """The units of a side that know who holds a place."""
        metres, brigades = figures.WORD_OF_A_PLACE_METRES, self._armies.brigades
        near = self._field.buckets[side].around(*place, metres)
        return [brigades[unit.name] for unit in near if dist(unit.at, place) <= metres]
