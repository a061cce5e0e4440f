"""Ammunition, the trains that bring more, and the lines of supply that they need."""

from dataclasses import dataclass
from math import dist

from battlesim.core.ground import AVOID_METRES, Ground, Way
from battlesim.core.measures import TURN, Point
from battlesim.core.records import Rode, SupplyChanged
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING, ON_FIELD, Weapon
from battlesim.engine import figures
from battlesim.engine.armies import Armies
from battlesim.engine.schedule import Life

_CELL = 500.0
_AT_HAND_METRES = 700.0  # A train this near has found its unit.
_MASKED_METRES = 500.0  # A friend this near an enemy, and nearer the depot, masks him.


@dataclass(slots=True)
class _Line:
    """A line of supply, which is kept for as long as no enemy comes near."""

    way: Way
    exposed: Way
    """All but its end, where the troops cover it."""
    bounds: tuple[float, float, float, float]
    checked_in: int


class Supply:
    """The supply of both sides."""

    def __init__(self, armies: Armies) -> None:
        self._armies = armies
        self._field = armies.field
        self._awaiting: set[Unit] = set()
        self._cut_off_since: dict[Unit, int] = {}
        self._blocked: dict[str, tuple[int, list[Point]]] = {}
        self._traced_on: Ground | None = None
        self._lines: dict[tuple[str, int, int], _Line] = {}

    def spend(self, unit: Unit, weapon: Weapon, share: float) -> None:
        """Take a share of a turn's fire from a unit's pouches or limbers."""
        if weapon == "guns":
            unit.shot -= share
            left = unit.shot / figures.SHOT
        else:
            unit.cartridges -= share
            left = unit.cartridges / figures.CARTRIDGES
        if left > figures.SEND_FOR_MORE_AT:
            return
        brigade = self._armies.brigades[unit.name]
        if unit not in self._awaiting:
            self._awaiting.add(unit)
            self._field.env.process(self._train(unit))
        if left <= 0:
            self._note(unit, "out of ammunition")
        if left <= figures.SHORT_AT and not brigade.short_of_ammunition:
            brigade.short_of_ammunition = True
            brigade.has_news("short of ammunition")
            self._note(unit, "short of ammunition")

    def trace(self) -> None:
        """Find out who is cut off."""
        field = self._field
        for side, depots in self._armies.depots.items():
            for unit in field.units(side) if depots else ():
                supplied = self.line_to(side, unit.at) is not None
                if supplied == unit.supplied:
                    continue
                unit.supplied = supplied
                self._note(unit, "restored" if supplied else "cut off")
                if supplied:
                    del self._cut_off_since[unit]
                else:
                    self._cut_off_since[unit] = field.now
                    self._armies.brigades[unit.name].has_news("cut off")

    def is_disheartened(self, unit: Unit) -> bool:
        """Whether a unit has been cut off for long enough to fight the worse for it."""
        since = self._cut_off_since.get(unit)
        return since is not None and self._field.now - since >= figures.CUT_OFF_TELLS_AFTER

    def reaches(self, side: str, at: Point) -> bool:
        """Whether a unit of that side would be in supply at a point."""
        return not self._armies.depots[side] or self.line_to(side, at) is not None

    def line_to(self, side: str, at: Point) -> Way | None:
        """The wagons' way from the nearest open supply place; units close together share one."""
        field = self._field
        if self._traced_on is not field.ground:
            self._traced_on = field.ground
            self._lines.clear()
        key = side, round(at[0] / _CELL), round(at[1] / _CELL)
        known = self._lines.get(key)
        # A river may run through the cell, so a line is shared only along one bank.
        if known and self._is_open(side, known) and field.can_meet(known.way.points[-1], at):
            return known.way
        depots = sorted(self._armies.depots[side], key=lambda depot: dist(depot, at))
        line = next((way for depot in depots if (way := self._open_way(side, depot, at))), None)
        if line is None:
            self._lines.pop(key, None)
        else:
            exposed = line.until(max(line.efforts[-1] - AVOID_METRES / figures.WAGONS["road"], 0.0))
            self._lines[key] = _Line(line, exposed, exposed.bounds(AVOID_METRES), field.turn)
        return line

    def _is_open(self, side: str, line: _Line) -> bool:
        """Whether no enemy has come near to a line since it was traced."""
        if line.checked_in != self._field.turn:
            west, south, east, north = line.bounds
            for x, y in self._blockers(side):
                near = west < x < east and south < y < north
                if near and line.exposed.nearest((x, y))[0] < AVOID_METRES:
                    return False
            line.checked_in = self._field.turn
        return True

    def _open_way(self, side: str, start: Point, goal: Point) -> Way | None:
        wagons = self._field.ground.going(figures.WAGONS)
        return wagons.connected(start, goal, self._blockers(side))

    def _blockers(self, side: str) -> list[Point]:
        field = self._field
        turn, places = self._blocked.get(side, (-1, []))
        if turn != field.turn:
            enemies = field.units(field.opponent[side])
            places = [enemy.at for enemy in enemies if self._blocks(enemy, side)]
            self._blocked[side] = field.turn, places
        return places

    def _blocks(self, enemy: Unit, side: str) -> bool:
        if enemy.status not in OBEYING:
            return False
        friends = self._field.enemies_near(enemy, _MASKED_METRES)
        if not friends:
            return True
        depot = min(self._armies.depots[side], key=lambda at: dist(at, enemy.at))
        return not any(dist(friend.at, depot) < dist(enemy.at, depot) for _, friend in friends)

    def _train(self, unit: Unit) -> Life:
        """Bring ammunition to a unit. If the enemy takes the wagons, more are sent."""
        field, side = self._field, unit.side
        at: Point | None = None
        if not self._armies.depots[side]:
            yield field.env.timeout(figures.CAISSONS_COME_IN)
            at = unit.at
        while unit.status in ON_FIELD and (at is None or not self._at_hand(at, unit)):
            yield field.env.timeout(TURN)
            way = self._from_the_park(unit) if at is None else self._open_way(side, at, unit.at)
            if way is not None:
                pace = figures.TRAIN_METRES_A_TURN * field.sky.pace(field.now)
                stretch = field.traffic.up_to_shut_gate(way, field.now).until(
                    pace / figures.WAGONS["road"]
                )
                at = unit.at if stretch is way else stretch.points[-1]
                if field.listening:
                    name, path = f"{unit.name}: train", tuple(stretch.points)
                    field.record(Rode(field.now, name, side, "ammunition", field.now - TURN, path))
            elif at is not None and self._overtaken(side, at):
                at = None
                self._note(unit, "train taken")
        self._awaiting.discard(unit)
        if unit.status in ON_FIELD:
            unit.cartridges, unit.shot = figures.CARTRIDGES, figures.SHOT
            self._note(unit, "refilled")
            brigade = self._armies.brigades[unit.name]
            if brigade.short_of_ammunition:
                brigade.short_of_ammunition = False
                brigade.has_news("refilled")

    def _from_the_park(self, unit: Unit) -> Way | None:
        """The end of a unit's line of supply: the wagons have followed it along the rest."""
        way = self.line_to(unit.side, unit.at)
        back = figures.PARK_METRES / figures.WAGONS["road"]
        return way if way is None or way.efforts[-1] <= back else way.beyond(way.efforts[-1] - back)

    def _at_hand(self, at: Point, unit: Unit) -> bool:
        near = dist(at, unit.at) <= _AT_HAND_METRES and unit.supplied
        return near and self._field.can_meet(at, unit.at)

    def _overtaken(self, side: str, at: Point) -> bool:
        return any(dist(enemy, at) <= _MASKED_METRES for enemy in self._blockers(side))

    def _note(self, unit: Unit, state: str) -> None:
        self._field.record(SupplyChanged(self._field.now, unit.name, state))
