"""Ammunition, the trains that bring more, and the lines of supply that they need."""

from collections.abc import Mapping, Sequence
from math import dist, hypot
from operator import itemgetter

from battlesim.core.measures import TURN, Point, direction, nearest
from battlesim.core.protocols.ground import AVOID_METRES, Way, straight_way
from battlesim.core.records import Rode, SupplyChanged
from battlesim.core.units import A_HANDFUL, Unit, is_a_handful
from battlesim.core.words import OBEYING, ON_FIELD, Weapon
from battlesim.engine import constants
from battlesim.engine.command.chain import Chain
from battlesim.engine.schedule import Life
from battlesim.engine.world.battlefield import Battlefield
from battlesim.terrain.routing.dangers import Dangers, holds_source

_LAST_STAGE_METRES = 1500.0  # Wagons that reach one unit go on so far to its neighbours.
_ACROSS_METRES = 3000.0  # And so far across country, straight from the supply place's quarter.
_AT_HAND_METRES = 700.0  # A train this near has found its unit.
_MOVED_METRES = 300.0  # A train keeps its way until its unit is this far from the end of it.
_MASKED_METRES = 500.0  # A friend this near an enemy, and nearer the depot, masks him.

_Moment = tuple[int, int]
"""The turn, and the traces so far, as moves may ask about supply before a trace."""


class Supply:
    """The supply of both sides."""

    def __init__(self, field: Battlefield, chain: Chain) -> None:
        self._field = field
        self._chain = chain
        self._awaiting: set[Unit] = set()
        self._cut_off_since: dict[Unit, int] = {}
        self._blocked: dict[str, tuple[_Moment, list[Point]]] = {}
        self._traces = 0
        self._through: dict[Unit, Point] = {}
        """For each unit that is supplied by a last stage, where that begins."""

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
        self._traces += 1
        self._through.clear()
        for side, depots in self._field.depots.items():
            if depots:
                cut_off = self._find_cut_off(side)
                for unit in self._field.units(side):
                    if unit in cut_off or not unit.supplied:
                        self._set_supplied(unit, unit not in cut_off)

    def _find_cut_off(self, side: str) -> set[Unit]:
        units = self._field.units(side)
        lines = dict(zip(units, self._connections(side, [unit.at for unit in units]), strict=True))
        wanting = []
        for unit in units:
            if not lines[unit] and not self._draws_on_a_neighbour(unit, lines):
                # Seeking a way costs the most, so it comes last.
                if lines[unit] is None and self._line_to(side, unit.at):
                    lines[unit] = True
                else:
                    wanting.append(unit)
        return {
            unit
            for unit in wanting
            if not (self._draws_on_a_neighbour(unit, lines) or self._draws_across_country(unit))
        }

    def _connections(self, side: str, goals: Sequence[Point]) -> list[bool | None]:
        field = self._field
        return field.wagons.connections(field.depots[side], goals, self._blockers(side))

    def _draws_on_a_neighbour(self, unit: Unit, lines: Mapping[Unit, bool | None]) -> bool:
        """Whether wagons could come straight on from a friend who has a line. If so, note where."""
        field, at = self._field, unit.at
        friends = field.friends[unit.side].around(unit.x, unit.y, _LAST_STAGE_METRES)
        stages = [(dist(friend.at, at), friend.at) for friend in friends if lines[friend]]
        for metres, start in sorted(stages, key=itemgetter(0)):
            if metres <= _LAST_STAGE_METRES and self._is_safe(unit.side, start, at, metres):
                self._through[unit] = start
                return True
        return False

    def _draws_across_country(self, unit: Unit) -> bool:
        """Whether wagons could leave the roads sooner, and come straight. If so, note where."""
        if start := self._leaves_the_road_at(unit.side, unit.at):
            self._through[unit] = start
        return start is not None

    def _leaves_the_road_at(self, side: str, at: Point) -> Point | None:
        """Where a last stage across country would begin. The nearest road may be the enemy's."""
        wagons, blockers = self._field.wagons, self._blockers(side)
        for depot in self._field.depots[side]:
            dx, dy = direction(at, depot, (0.0, 0.0))
            metres = min(dist(at, depot), _ACROSS_METRES)
            start = at[0] + dx * metres, at[1] + dy * metres
            if not holds_source(blockers, depot, at) and self._is_safe(side, start, at, metres):
                (is_open,) = wagons.connections([depot], [start], blockers)
                if is_open or (is_open is None and self._open_way(side, depot, start)):
                    return start
        return None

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

    def _is_safe(self, side: str, start: Point, at: Point, metres: float) -> bool:
        """Whether a straight last stage of so many `metres` is dry, and clear of the enemy."""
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
        if not self._field.depots[side]:
            return True
        (is_open,) = self._connections(side, [at])
        is_open = is_open or (is_open is None and self._line_to(side, at) is not None)
        return is_open or self._leaves_the_road_at(side, at) is not None

    def _line_to(self, side: str, at: Point) -> Way | None:
        """The wagons' way from the nearest open supply place."""
        depots = sorted(self._field.depots[side], key=lambda depot: dist(depot, at))
        return next(filter(None, (self._open_way(side, depot, at) for depot in depots)), None)

    def _open_way(self, side: str, start: Point, goal: Point) -> Way | None:
        return self._field.wagons.connected(start, goal, self._blockers(side))

    def _blockers(self, side: str) -> list[Point]:
        field = self._field
        moment, places = self._blocked.get(side, (None, []))
        if moment != self._moment:
            enemies = field.units(field.opponent[side])
            men = sum(unit.men for unit in field.units(side))
            places = [
                enemy.at
                for enemy in enemies
                if enemy.status in OBEYING
                and not self._is_masked(enemy, side)
                and (enemy.men >= A_HANDFUL or not self._are_few(enemy, men))
            ]
            self._blocked[side] = self._moment, places
        return places

    def _are_few(self, enemy: Unit, men: int) -> bool:
        """Whether an escort would brush him aside, and those who are with him."""
        if not is_a_handful([enemy], men):
            return False
        near = self._field.friends_near(enemy, AVOID_METRES)
        return is_a_handful([enemy, *(each for _, each in near if each.status in OBEYING)], men)

    def _is_masked(self, enemy: Unit, side: str) -> bool:
        friends = self._field.enemies_near(enemy, _MASKED_METRES)
        if not friends:
            return False
        depot = nearest(self._field.depots[side], enemy.at)
        metres = dist(enemy.at, depot)
        return any(dist(friend.at, depot) < metres for _, friend in friends)

    def _train(self, unit: Unit) -> Life:
        """Bring ammunition to a unit. If the enemy takes the wagons, more are sent."""
        field, side = self._field, unit.side
        at: Point | None = None
        way: Way | None = None
        ground = field.ground
        if not self._field.depots[side]:
            yield field.env.timeout(constants.CAISSONS_COME_IN)
            at = unit.at
        while unit.status in ON_FIELD and (at is None or not self._at_hand(at, unit)):
            yield field.env.timeout(TURN)
            if at is None:
                way = self._from_the_park(unit)
            elif way is None or ground is not field.ground or self._is_stale(way, unit):
                way = self._way_to(unit, [at])
            ground = field.ground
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

    def _is_stale(self, way: Way, unit: Unit) -> bool:
        """Whether, as supply is traced, a train finds its unit gone or the enemy on its way."""
        if self._field.turn % constants.SUPPLY_TRACED_EVERY:
            return False
        if dist(way.points[-1], unit.at) > _MOVED_METRES:
            return True
        return Dangers(self._blockers(unit.side), unit.at).threaten(way)

    def _way_to(self, unit: Unit, starts: Sequence[Point]) -> Way | None:
        """A train's way from the first start that has one: to the unit, or by its last stage."""
        for start in starts:
            if way := self._open_way(unit.side, start, unit.at):
                return way
        if (stop := self._through.get(unit)) is None:
            return None
        metres = dist(stop, unit.at)
        is_near = metres <= _ACROSS_METRES + _MOVED_METRES
        if is_near and self._is_safe(unit.side, stop, unit.at, metres):
            stage = self._field.wagons.straight(stop, unit.at)
            for start in starts:
                if way := self._open_way(unit.side, start, stop):
                    return way.followed_by(stage or straight_way(stop, unit.at, metres, metres))
        return None

    def _from_the_park(self, unit: Unit) -> Way | None:
        """The end of a unit's line of supply: the wagons have followed it along the rest."""
        if not unit.supplied:
            return None
        depots = sorted(self._field.depots[unit.side], key=lambda depot: dist(depot, unit.at))
        way = self._way_to(unit, depots)
        back = constants.PARK_METRES / constants.WAGONS["road"]
        return way and way.beyond(way.efforts[-1] - back)

    def _at_hand(self, at: Point, unit: Unit) -> bool:
        near = dist(at, unit.at) <= _AT_HAND_METRES and unit.supplied
        return near and self._field.can_meet(at, unit.at)

    def _overtaken(self, side: str, at: Point) -> bool:
        return any(dist(enemy, at) <= _MASKED_METRES for enemy in self._blockers(side))

    def _note(self, unit: Unit, state: str) -> None:
        self._field.record(SupplyChanged(self._field.now, unit.name, state))
