"""Who sees whom. Every force has a row in a table of places, which is read for many at once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import compress
from math import dist
from operator import attrgetter
from struct import Struct

import numpy as np

from battlesim.core.measures import TURN, Point
from battlesim.core.protocols.ground import Rows
from battlesim.core.protocols.picture import Holding, Sighting
from battlesim.core.units import Unit, gap
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_CAVALRY_METRES = 700.0
_MUSKETRY_METRES = 400.0
_status = attrgetter("status")
_new = tuple.__new__  # Makes a named tuple of all its fields, in a third of the time.


class _Sightings(dict[int, tuple[str, Sighting]]):
    """Each unit's name and sighting, by its row. One is made when somebody first sees it."""

    def __init__(self, units: Sequence[Unit], now: int) -> None:
        self._units = units
        self._now = now

    def __missing__(self, row: int) -> tuple[str, Sighting]:
        unit, lately = self._units[row], self._now // TURN - 1
        engaged = unit.melee_in >= lately or (
            min(unit.fired_in, unit.under_fire_in) >= lately
            and unit.threat is not None
            and gap(unit, unit.threat) <= _MUSKETRY_METRES
        )
        facts = (
            unit.name, unit.branch, unit.men, unit.guns, unit.x, unit.y,
            unit.status, self._now, unit.retreating, unit.moved_in >= lately,
            engaged,
        )  # fmt: skip
        made = self[row] = unit.name, _new(Sighting, facts)
        return made


class _Ranks:
    """The rows of one side's units: those on the field, those who stand, and the cavalry."""

    def __init__(self, units: Sequence[Unit], row: Mapping[str, int]) -> None:
        self._units, self._statuses = units, list(map(_status, units))
        on_field, standing, horse = [], [], []
        for unit in units:
            on_field.append(number := row[unit.name])
            if unit.status != "routing":
                standing.append(number)
                if unit.branch == "horse" and unit.status in OBEYING:
                    horse.append(number)
        self.on_field: Rows = np.array(on_field, np.intp)
        self.standing: Rows = np.array(standing, np.intp)
        self.horse: Rows = np.array(horse, np.intp)

    def are_of(self, units: Sequence[Unit]) -> bool:
        """Whether nobody has come or gone since, or changed his status."""
        return units is self._units and list(map(_status, units)) == self._statuses


class Eyes:
    """Sight in one battle, of the field as it stood at the last `open`."""

    def __init__(self, field: Battlefield, armies: Armies, objectives: Sequence[Holding]) -> None:
        self._field = field
        self._units = list(armies.units.values())
        self._headquarters = list(armies.headquarters.values())
        self.row = {name: row for row, name in enumerate((*armies.units, *armies.headquarters))}
        """Each force's row in the table. Units come first."""
        points = np.empty((len(self.row), 2))
        self._lay_out = partial(Struct(f"{points.size}d").pack_into, points.data, 0)
        self._sight_index = field.map.sight_index(points)
        self._ranks = {side: _Ranks((), self.row) for side in field.sides}
        self._sightings = _Sightings(self._units, 0)
        self.glance = 0.0
        """How far the naked eye sees."""
        self._holdings = list(objectives)
        """Who holds each objective."""
        self._in_view: dict[tuple[Point, float], list[int]] = {}
        """The objectives that are known of at a point, with a telescope of some range."""

    def open(self) -> None:
        """Take note of where everybody is."""
        field, now = self._field, self._field.now
        places: list[float] = []
        for unit in self._units:
            places += unit.at
        for headquarters in self._headquarters:
            places += headquarters.x, headquarters.y
        self._lay_out(*places)
        self.glance = min(field.sight, constants.NAKED_EYE_METRES)
        self._sightings = _Sightings(self._units, now)
        self._holdings = [
            _new(Holding, (name, at, points, field.holders[name], now))
            for name, at, points, _, _ in self._holdings
        ]
        for side, ranks in self._ranks.items():
            if not ranks.are_of(units := field.units(side)):
                self._ranks[side] = _Ranks(units, self.row)

    def rows(self, forces: Iterable[str]) -> Rows:
        """Their rows in the table."""
        row = self.row
        return np.array([row[name] for name in forces], np.intp)

    def find_threats(self, side: str) -> list[Unit | None]:
        """For each unit of a side, the nearest enemy in sight that is not running.

        Also tells each unit of any cavalry close by.
        """
        field, sight = self._field, self.glance
        enemy = self._ranks[field.opponent[side]]
        horse = self._nearest(side, enemy.horse, min(sight, _CAVALRY_METRES))
        for unit, cavalry in zip(field.units(side), horse, strict=True):
            unit.cavalry_threat = cavalry
        return self._nearest(side, enemy.standing, sight)

    def _nearest(self, side: str, among: Rows, metres: float) -> list[Unit | None]:
        field, units, eyes = self._field, self._units, self._ranks[side].on_field
        if not len(among):
            return [None] * len(eyes)
        close = field.wing + constants.SIGHT_BY_NIGHT
        rows, doubts = self._sight_index.nearest(eyes, among, metres, close)
        seen = [None if row < 0 else units[row] for row in rows]
        if any(doubts):
            # Nothing hides an enemy whose front is very near, wherever his centre is.
            listed, reach = set(among.tolist()), min(metres, constants.SIGHT_BY_NIGHT)
            for index, unit in compress(enumerate(field.units(side)), doubts):
                for _, enemy in field.enemies_near(unit, reach):
                    if self.row[enemy.name] in listed:
                        seen[index] = enemy
                        break
        return seen

    def spy(self, eye: int, side: str, metres: float, known: dict[str, Sighting]) -> int:
        """Add to `known` all the enemies of a side that are seen from a row, and count them."""
        rows = self._sight_index.seen(eye, self._ranks[self._field.opponent[side]].on_field, metres)
        if rows:
            known.update(map(self._sightings.__getitem__, rows))
        return len(rows)

    def seen(self, eye: int, among: Rows, metres: float) -> list[int]:
        """Those of some rows that are seen from a row."""
        return self._sight_index.seen(eye, among, metres)

    def nearest_enemies(self, unit: Unit, most: int) -> list[Sighting]:
        """The nearest that a unit sees."""
        among, sightings = self._ranks[self._field.opponent[unit.side]].on_field, self._sightings
        rows = self._sight_index.seen(self.row[unit.name], among, self.glance, most)
        return [sightings[row][1] for row in rows]

    def sighting(self, unit: Unit) -> Sighting:
        """A unit as its enemies see it."""
        return self._sightings[self.row[unit.name]][1]

    def holdings_known_at(self, at: Point, telescope: float = 0.0) -> list[Holding]:
        """Who holds each objective that is near a point, or in sight of it within `telescope`."""
        known = self._in_view.get((at, telescope))
        if known is None:
            in_sight = self._field.ground.in_sight
            known = self._in_view[at, telescope] = [
                index
                for index, holding in enumerate(self._holdings)
                if (metres := dist(at, holding.at)) <= constants.WORD_OF_A_PLACE_METRES
                or (metres <= telescope and in_sight(*at, *holding.at))
            ]
        return list(map(self._holdings.__getitem__, known)) if known else []

    def shows(self, eye: Point, at: Point, sight: float) -> bool:
        """Whether a point can be seen from another. Nothing hides one that is very near."""
        metres = dist(eye, at)
        if metres <= constants.OPPOSES_METRES:
            return True
        return metres <= sight and self._field.ground.in_sight(eye[0], eye[1], at[0], at[1])

    def who_sees(self, side: str, at: Point) -> list[Unit]:
        """The units of a side that can see a point."""
        field, sight = self._field, self.glance
        near = field.friends[side].around(*at, max(sight, constants.OPPOSES_METRES))
        return [unit for unit in near if self.shows(unit.at, at, sight)]

    def who_knows_of(self, side: str, place: Point) -> list[Unit]:
        """The units of a side that know who holds a place."""
        metres = constants.WORD_OF_A_PLACE_METRES
        near = self._field.friends[side].around(*place, metres)
        return [unit for unit in near if dist(unit.at, place) <= metres]
