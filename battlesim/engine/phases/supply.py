"""Ammunition, the trains that bring more, and the lines of supply that they need."""

from collections.abc import Sequence
from itertools import repeat
from math import dist, hypot
from typing import NamedTuple

from battlesim.core.measures import TURN, Point, direction
from battlesim.core.protocols.ground import AVOID_METRES, Ground, Way
from battlesim.core.records import Rode, SupplyChanged
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING, ON_FIELD, Weapon
from battlesim.engine import constants
from battlesim.engine.command.chain import Chain
from battlesim.engine.schedule import Life
from battlesim.engine.world.battlefield import Battlefield

_CELL = 500.0
_LAST_STAGE_METRES = 1500.0  # Wagons that reach one unit go on so far to its neighbours.
_AT_HAND_METRES = 700.0  # A train this near has found its unit.
_MASKED_METRES = 500.0  # A friend this near an enemy, and nearer the depot, masks him.

_Moment = tuple[int, int]
"""When a line was traced: the turn, and the traces so far, as moves may ask before a trace."""


class _Line(NamedTuple):
    """The line of supply to a point, as it was last traced."""

    to: Point
    way: Way
    moment: _Moment
    ground: Ground


class Supply:
    """The supply of both sides."""

    def __init__(self, field: Battlefield, chain: Chain) -> None:
        self._field = field
        self._chain = chain
        self._awaiting: set[Unit] = set()
        self._cut_off_since: dict[Unit, int] = {}
        self._blocked: dict[str, tuple[_Moment, list[Point]]] = {}
        self._traces = 0
        self._lines: dict[tuple[str, int, int], _Line] = {}

    @property
    def _moment(self) -> _Moment:
        return self._field.turn, self._traces

    def spend(self, unit: Unit, weapon: Weapon, share: float) -> None:
        """Take a share of a turn's fire from a unit's pouches or limbers."""
        if weapon == "guns":
            unit.shot -= share
            left = unit.shot / constants.SHOT
        else:
            unit.cartridges -= share
            left = unit.cartridges / constants.CARTRIDGES
        if left > constants.SEND_FOR_MORE_AT:
            return
        brigade = self._chain.brigades[unit.name]
        if unit not in self._awaiting:
            self._awaiting.add(unit)
            self._field.env.process(self._train(unit))
        if left <= 0:
            self._note(unit, "out of ammunition")
        if left <= constants.SHORT_AT and not brigade.short_of_ammunition:
            brigade.short_of_ammunition = True
            brigade.has_news("short of ammunition")
            self._note(unit, "short of ammunition")

    def trace(self) -> None:
        """Find out who is cut off."""
        field = self._field
        self._traces += 1
        for side, depots in self._field.depots.items():
            served: list[Point] = []
            for unit in field.units(side) if depots else ():
                supplied = self._is_beside(served, side, unit.at)
                if not supplied and (way := self.line_to(side, unit.at)):
                    supplied = True
                    served.append(way.points[-1])
                self._set_supplied(unit, supplied)

    def _set_supplied(self, unit: Unit, supplied: bool) -> None:
        field = self._field
        unit.encircled = not supplied and (
            not field.closed
            or any(field.wagons.connected(at, unit.at, ()) for at in field.depots[unit.side])
        )
        if supplied != unit.supplied:
            unit.supplied = supplied
            self._note(unit, "restored" if supplied else "cut off")
            if supplied:
                del self._cut_off_since[unit]
            else:
                self._cut_off_since[unit] = field.now
                self._chain.brigades[unit.name].has_news("cut off")

    def _is_beside(self, served: Sequence[Point], side: str, at: Point) -> bool:
        """Whether wagons could come straight on from the nearest place that they reach."""
        ranges = list(map(dist, served, repeat(at)))
        if not ranges or (metres := min(ranges)) > _LAST_STAGE_METRES:
            return False
        start = served[ranges.index(metres)]
        if metres > AVOID_METRES:
            (dx, dy), stage = direction(start, at, (0.0, 0.0)), metres - AVOID_METRES
            for x, y in self._blockers(side):
                ahead = (x - start[0]) * dx + (y - start[1]) * dy
                if -AVOID_METRES < ahead < metres:
                    ahead = min(max(ahead, 0.0), stage)
                    if hypot(start[0] + ahead * dx - x, start[1] + ahead * dy - y) < AVOID_METRES:
                        return False
        return self._field.can_meet(start, at)

    def is_disheartened(self, unit: Unit) -> bool:
        """Whether a unit has been cut off for long enough to fight the worse for it."""
        since = self._cut_off_since.get(unit)
        return since is not None and self._field.now - since >= constants.CUT_OFF_TELLS_AFTER

    def reaches(self, side: str, at: Point) -> bool:
        """Whether a unit of that side would be in supply at a point."""
        return not self._field.depots[side] or self.line_to(side, at) is not None

    def line_to(self, side: str, at: Point) -> Way | None:
        """The wagons' way from the nearest open supply place; units close together share one."""
        field = self._field
        key = side, round(at[0] / _CELL), round(at[1] / _CELL)
        known, goals, moment = self._lines.get(key), [at], self._moment
        # A river may run through the cell, so a line is shared only along one bank.
        if known is not None and field.can_meet(known.to, at):
            if known.moment == moment and known.ground is field.ground:
                return known.way
            if known.to != at:
                goals.insert(0, known.to)  # The ground remembers the way to there.
        depots = self._field.depots[side]
        for depot in sorted(depots, key=lambda d: dist(d, at)) if len(depots) > 1 else depots:
            for goal in goals:
                if way := self._open_way(side, depot, goal):
                    self._lines[key] = _Line(goal, way, moment, field.ground)
                    return way
        self._lines.pop(key, None)
        return None

    def _open_way(self, side: str, start: Point, goal: Point) -> Way | None:
        return self._field.wagons.connected(start, goal, self._blockers(side))

    def _blockers(self, side: str) -> list[Point]:
        field = self._field
        moment, places = self._blocked.get(side, (None, []))
        if moment != self._moment:
            enemies = field.units(field.opponent[side])
            places = [enemy.at for enemy in enemies if self._blocks(enemy, side)]
            self._blocked[side] = self._moment, places
        return places

    def _blocks(self, enemy: Unit, side: str) -> bool:
        if enemy.status not in OBEYING:
            return False
        friends = self._field.enemies_near(enemy, _MASKED_METRES)
        if not friends:
            return True
        depot = min(self._field.depots[side], key=lambda at: dist(at, enemy.at))
        return not any(dist(friend.at, depot) < dist(enemy.at, depot) for _, friend in friends)

    def _train(self, unit: Unit) -> Life:
        """Bring ammunition to a unit. If the enemy takes the wagons, more are sent."""
        field, side = self._field, unit.side
        at: Point | None = None
        way: Way | None = None
        if not self._field.depots[side]:
            yield field.env.timeout(constants.CAISSONS_COME_IN)
            at = unit.at
        while unit.status in ON_FIELD and (at is None or not self._at_hand(at, unit)):
            yield field.env.timeout(TURN)
            if at is None:
                way = self._from_the_park(unit)
            elif way is None or field.turn % constants.SUPPLY_TRACED_EVERY == 0:
                way = self._open_way(side, at, unit.at)
            if way is not None:
                pace = constants.TRAIN_METRES_A_TURN * field.sky.pace(field.now)
                stretch = field.traffic.up_to_shut_gate(way, field.now).until(
                    pace / constants.WAGONS["road"]
                )
                at = stretch.points[-1]
                way = None if stretch is way else way.beyond(stretch.efforts[-1])
                if field.listening:
                    name, path = f"{unit.name}: train", tuple(stretch.points)
                    field.record(Rode(field.now, name, side, "ammunition", field.now - TURN, path))
            elif at is not None and self._overtaken(side, at):
                at = None
                self._note(unit, "train taken")
        self._awaiting.discard(unit)
        if unit.status in ON_FIELD:
            unit.cartridges, unit.shot = constants.CARTRIDGES, constants.SHOT
            self._note(unit, "refilled")
            brigade = self._chain.brigades[unit.name]
            if brigade.short_of_ammunition:
                brigade.short_of_ammunition = False
                brigade.has_news("refilled")

    def _from_the_park(self, unit: Unit) -> Way | None:
        """The end of a unit's line of supply: the wagons have followed it along the rest."""
        way = self.line_to(unit.side, unit.at)
        back = constants.PARK_METRES / constants.WAGONS["road"]
        return way and way.beyond(way.efforts[-1] - back)

    def _at_hand(self, at: Point, unit: Unit) -> bool:
        near = dist(at, unit.at) <= _AT_HAND_METRES and unit.supplied
        return near and self._field.can_meet(at, unit.at)

    def _overtaken(self, side: str, at: Point) -> bool:
        return any(dist(enemy, at) <= _MASKED_METRES for enemy in self._blockers(side))

    def _note(self, unit: Unit, state: str) -> None:
        self._field.record(SupplyChanged(self._field.now, unit.name, state))
