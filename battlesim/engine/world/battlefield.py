"""The true state of a battle, and the questions that rules may ask of it."""

from collections.abc import Sequence
from math import dist, hypot
from operator import itemgetter

from simpy import Environment

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK, Point, bearing, nearest
from battlesim.core.protocols.field import Aim
from battlesim.core.protocols.ground import Crossing, Ground, Way
from battlesim.core.protocols.systems import CombatSystem, MovementSystem
from battlesim.core.records import Happened, Record, Rolled, Ruling, UnitMoved
from battlesim.core.setup import Setup
from battlesim.core.units import Headquarters, Intent, Unit, gap
from battlesim.core.words import ON_FIELD, Formation, Weapon
from battlesim.engine import constants
from battlesim.engine.world.sky import Sky
from battlesim.engine.world.traffic import Traffic
from battlesim.terrain import compile_map
from battlesim.terrain.fronts import Fronts

_first = itemgetter(0)
_NOBODY: Sequence[Aim] = ()
_CLOSING_METRES = 1600.0  # No two units close faster than this in a turn.
_BOMBARDED_METRES = 400.0  # An order to bombard a place means the enemy this near to it.
_LONGEST_COLUMN = 3000.0


def _without(unit: Unit, units: tuple[Unit, ...]) -> tuple[Unit, ...]:
    index = units.index(unit)
    return units[:index] + units[index + 1 :]


class Battlefield:
    """Follows `core.protocols.field.Field`, whose docstrings say what each question means."""

    __slots__ = (
        "_defiles", "_dry", "_dry_shod", "_headquarters", "_units", "altered_at", "assaulted",
        "changed_hands", "closed", "depots", "dice", "env", "first_shot_in", "foes", "friends",
        "ground", "holders", "listening", "map", "mended_by", "movement", "now", "opponent",
        "pontoons", "rears", "records", "riding", "setup", "sides", "sight", "sky", "tactics",
        "traffic", "turn", "wagons", "wing",
    )  # fmt: skip

    tactics: CombatSystem
    movement: MovementSystem

    def __init__(self, setup: Setup, seed: int, listening: bool) -> None:
        earliest = min((order.sent or 0 for order in setup.orders), default=0)
        self.env = Environment(min(earliest, 0))
        self.now = min(earliest, 0)
        """Seconds since the start: `env.now`, which is slow to read. Every delay is whole."""
        self.setup = setup
        self.listening = listening
        self.records: list[Record] = []
        self.dice = Dice(seed, self._note_roll if listening else None)
        self.sky = Sky(setup)
        self.traffic = Traffic(setup.passages)
        self.sides = first, second = setup.sides[0].name, setup.sides[1].name
        self.opponent = {first: second, second: first}
        self.turn = 0
        self.first_shot_in: int | None = None
        self.sight = self.sky.sight(0)
        self.holders = {objective.name: objective.held_by for objective in setup.objectives}
        self.changed_hands: set[str] = set()
        self.depots = {side.name: [place.at for place in side.supply] for side in setup.sides}
        self.rears: dict[Unit, Point] = {}
        """Far behind where each unit came on."""
        self.assaulted: dict[Unit, Unit] = {}
        """Who has been closed with in this turn, and by whom."""

        self.friends: dict[str, Fronts[Unit]] = {first: Fronts(), second: Fronts()}
        self.foes = {first: self.friends[second], second: self.friends[first]}
        self.wing = 0.0
        """The widest berth that any unit has had."""
        self._units: dict[str | None, tuple[Unit, ...]] = dict.fromkeys((None, first, second), ())
        self._headquarters: dict[str | None, tuple[Headquarters, ...]] = dict.fromkeys(
            self._units, ()
        )

        self.map = compile_map(setup.map)
        self._dry = not any(feature.kind in ("river", "lake") for feature in setup.map.features)
        self.closed: frozenset[str] = frozenset()
        self.altered_at: dict[str, int] = {}
        """When each crossing was last broken, mended or laid."""
        self.mended_by: dict[str, str] = {}
        """The side that had troops nearest to each crossing, when it was mended."""
        self.pontoons: frozenset[Crossing] = frozenset()
        self._defiles = frozenset(passage.name for passage in setup.passages)
        self._stand_on(self.map.altered(defiles=self._defiles) if self._defiles else self.map)

    # Changes, made by the engine alone

    @property
    def dark(self) -> bool:
        return self.sky.is_dark(self.now)

    def enter(self, unit: Unit) -> None:
        """Put a unit on the field."""
        for key in (None, unit.side):
            self._units[key] += (unit,)
        unit.command.units += (unit,)
        self.place(unit)

    def enter_headquarters(self, headquarters: Headquarters) -> None:
        """Put a headquarters on the field."""
        headquarters.present = True
        for key in (None, headquarters.side):
            self._headquarters[key] += (headquarters,)

    def place(self, unit: Unit) -> None:
        """Take note of a unit's new position, facing, formation or strength."""
        unit.dress()
        if unit.berth > self.wing:
            self.wing = unit.berth
        self.friends[unit.side].place(
            unit, unit.x, unit.y, unit.fx, unit.fy, unit.frontage / 2, unit.berth
        )

    def leave(self, unit: Unit) -> None:
        """Take a unit off the field."""
        self.friends[unit.side].remove(unit)
        for key in (None, unit.side):
            self._units[key] = _without(unit, self._units[key])
        unit.command.units = _without(unit, unit.command.units)

    def set_bridge(self, name: str, usable: bool) -> None:
        """Break or mend a crossing."""
        self.closed = self.closed - {name} if usable else self.closed | {name}
        self.traffic.set_bridge(name, usable, self.now)
        at = next((c.at for c in self.map.crossings if c.name == name), None)
        if usable and at and (troops := self.units()):
            self.mended_by[name] = min(troops, key=lambda unit: dist(unit.at, at)).side
        self._alter(
            Happened(self.now, "repair" if usable else "destroy", name, *at or (None, None))
        )

    def add_pontoon(self, pontoon: Crossing) -> None:
        """Open a new bridge."""
        self.pontoons |= {pontoon}
        self._alter(Happened(self.now, "pontoon", pontoon.name, *pontoon.at))

    def _alter(self, record: Happened) -> None:
        self.altered_at[record.subject] = self.now
        self._stand_on(self.map.altered(self.closed, self.pontoons, self._defiles))
        self.record(record)

    def _stand_on(self, ground: Ground) -> None:
        self.ground = ground
        self.riding = ground.going(constants.RIDING)
        """The ground as horsemen of the staff find it."""
        self.wagons = ground.going(constants.WAGONS)
        self._dry_shod = ground.going({})

    def record(self, record: Record) -> None:
        """Keep a record, if records are kept. Busy code asks `listening` before it builds one."""
        if self.listening:
            self.records.append(record)

    def record_position(self, unit: Unit, way: Way | None = None, forced: bool = False) -> None:
        """Record where and how a unit now stands."""
        if self.listening:
            path = tuple(way.points) if way is not None and way.efforts[-1] > 0 else ()
            facing, front = round(bearing(unit.fx, unit.fy), 1), round(unit.frontage, 1)
            self.records.append(
                UnitMoved(
                    self.now, unit.name, unit.x, unit.y, facing, unit.formation, front, path, forced
                )
            )

    def note(self, actor: str, rule: str, text: str) -> None:
        if self.listening:
            self.records.append(Ruling(self.now, actor, rule, text))

    def _note_roll(self, actor: str, purpose: str, sides: int, dice: Sequence[int]) -> None:
        self.records.append(Rolled(self.now, actor, purpose, sides, tuple(dice)))

    # Questions

    def units(self, side: str | None = None) -> Sequence[Unit]:
        return self._units[side]

    def headquarters(self, side: str | None = None) -> Sequence[Headquarters]:
        return self._headquarters[side]

    def around(self, side: str, x: float, y: float, metres: float) -> Sequence[Unit]:
        return self.friends[side].around(x, y, metres + SLACK)

    def enemies_near(self, unit: Unit, metres: float) -> list[tuple[float, Unit]]:
        return self.foes[unit.side].near(
            unit.x, unit.y, unit.fx, unit.fy, unit.frontage / 2, metres + SLACK, unit
        )

    def friends_near(self, unit: Unit, metres: float) -> list[tuple[float, Unit]]:
        return self.friends[unit.side].near(
            unit.x, unit.y, unit.fx, unit.fy, unit.frontage / 2, metres + SLACK, unit
        )

    def in_contact(self, unit: Unit) -> list[Unit]:
        near = self.enemies_near(unit, self.tactics.contact)
        return [other for _, other in near if self.can_meet(unit.at, other.at)] if near else []

    def can_meet(self, one: Point, other: Point) -> bool:
        return self._dry or self._dry_shod.is_open(one, other)

    def sees(self, unit: Unit, other: Unit) -> bool:
        between = dist(other.at, unit.at)
        if between > self.sight or between > constants.NAKED_EYE_METRES:
            return gap(unit, other) <= min(self.sight, constants.SIGHT_BY_NIGHT)
        return self.ground.in_sight(unit.x, unit.y, other.x, other.y) or (
            between <= self.wing + constants.SIGHT_BY_NIGHT
            and gap(unit, other) <= constants.SIGHT_BY_NIGHT
        )

    def aims(
        self, unit: Unit, weapon: Weapon, reach: float, troops_first: bool = False
    ) -> Sequence[Aim]:
        if (unit.shot if weapon == "guns" else unit.cartridges) <= 0:
            return _NOBODY
        if not unit.spells:
            aim = self._aim(unit, unit.intent, weapon, reach + SLACK, 1.0, troops_first)
            return _NOBODY if aim is None else (aim,)
        by_target: dict[Unit, Aim] = {}
        for intent, share in unit.spells:
            if aim := self._aim(unit, intent, weapon, reach + SLACK, share, troops_first):
                earlier = by_target.get(aim.target)
                by_target[aim.target] = aim._replace(
                    share=share + (earlier.share if earlier else 0)
                )
        return list(by_target.values())

    def _aim(
        self,
        unit: Unit,
        intent: Intent,
        weapon: Weapon,
        reach: float,
        share: float,
        troops_first: bool,
    ) -> Aim | None:
        threat = unit.threat
        if threat is None:
            return None
        between = gap(unit, threat)
        if intent.do == "bombard" and weapon == "guns" and between > constants.OPPOSES_METRES:
            for target in self.bombarded(unit.side, intent):
                metres = gap(unit, target)
                if metres <= reach and self._can_hit(unit, target, metres, weapon):
                    return Aim(target, metres, share)
        if between > reach + _CLOSING_METRES:
            return None
        is_first = between <= reach and not (troops_first and threat.branch == "guns")
        if is_first and threat.status in ON_FIELD and self._can_hit(unit, threat, between, weapon):
            return Aim(threat, between, share)
        near = self.enemies_near(unit, reach - SLACK)
        if troops_first:
            near.sort(key=lambda found: found[1].branch == "guns")
        for metres, target in near:
            if not (is_first and target is threat) and self._can_hit(unit, target, metres, weapon):
                return Aim(target, metres, share)
        return None

    def bombarded(self, side: str, intent: Intent) -> list[Unit]:
        """The enemies that an order to bombard means, the likeliest first."""
        if intent.quarry is not None:
            return [intent.quarry] if intent.quarry.status in ON_FIELD else []
        if intent.goal is None:
            return []
        x, y = intent.goal
        near = self.foes[side].around(x, y, _BOMBARDED_METRES)
        ranged = [(dist(other.at, intent.goal), other) for other in near]
        return [
            other for metres, other in sorted(ranged, key=_first) if metres <= _BOMBARDED_METRES
        ]

    def _can_hit(self, unit: Unit, target: Unit, metres: float, weapon: Weapon) -> bool:
        x, y = target.nearest_to(unit.x, unit.y)
        dx, dy = x - unit.x, y - unit.y
        length = hypot(dx, dy)
        if (
            unit.formation != "square"
            and dx * unit.fx + dy * unit.fy < constants.ARC_OF_FIRE * length
        ):
            return False
        if metres <= self.tactics.contact + SLACK:
            return True
        if target.assaulting is not None or target in self.assaulted:
            return False  # Nobody fires into another's melee.
        if not self.sees(unit, target):
            return False
        # Guns fire through the intervals; muskets do not.
        return weapon == "guns" or not self._masked(unit, dx / length, dy / length, length)

    def _masked(self, unit: Unit, dx: float, dy: float, length: float) -> bool:
        x, y = unit.x, unit.y
        for friend in self.friends[unit.side].around(x, y, length):
            ox, oy = friend.x - x, friend.y - y
            if 30 < ox * dx + oy * dy < length and abs(ox * dy - oy * dx) < friend.frontage / 2:
                return True
        return False

    def full_move(self, unit: Unit, formation: Formation) -> float:
        return self.movement.full_move(unit, formation)

    def attack_range(self, unit: Unit) -> float | None:
        return self.movement.attack_range(unit)

    def admit(self, unit: Unit, way: Way, allowance: float) -> Way:
        if way.efforts[-1] > allowance or unit.intent.do == "march":
            reach = min(way.efforts[-1], allowance + _LONGEST_COLUMN)
            friends = self.friends[unit.side].around(unit.x, unit.y, reach)
            way = self.traffic.behind_columns(unit, way, friends, self.turn, allowance)
        return self.traffic.through_gates(unit, way, allowance, self.now) if way.gates else way

    def home(self, unit: Unit) -> Point:
        depots = self.depots[unit.side]
        if len(depots) == 1:
            return depots[0]
        return nearest(depots, unit.at) if depots else self.rears.get(unit, unit.at)

    def line_of_retreat(self, unit: Unit, away_from: Point, metres: float) -> Way | None:
        move = self.movement.retreat(unit, away_from, metres)
        return None if move is None else move.way
