"""Deploying before an attack: a brigade halts out of range until its neighbours are level and its
guns have opened, and then all go in together. All of it is ours."""

from collections.abc import Sequence
from itertools import chain
from math import dist, inf

from battlesim.core.measures import HOUR, MINUTE, Point, direction
from battlesim.core.protocols.picture import Sighting, foot_about
from battlesim.core.units import FORMS_UP, Intent, Unit
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.engine.knowledge.beliefs import Beliefs
from battlesim.engine.world.battlefield import Battlefield

_LONGEST_WAIT = 40 * MINUTE
_LAST_MOMENT = 40 * MINUTE  # With so little time left, nobody waits.
_COMES_UP_METRES_A_SECOND = 0.8
_LEVEL_METRES = 150.0
_HELD_UP_METRES = 500.0  # A neighbour who has stopped no farther back will get no nearer.
_IN_THE_WAY_METRES = 600.0  # From the way to a waypoint; twice that from the way to the goal.
_LOOKS_METRES = 2500.0
_A_BATTERY = 6  # Guns.
_CANNONADE_TURNS = 2
_SWEPT_AWAY = 4  # Men to one.
_WORTH_DEPLOYING = 1 / 3  # Of its own men.


class FormingUp:
    """Of one unit, under one intent. `neighbours` has the units of each force that it goes in with,
    and `beliefs` are its commander's."""

    def __init__(
        self,
        unit: Unit,
        intent: Intent,
        neighbours: Sequence[Sequence[Unit]],
        field: Battlefield,
        beliefs: Beliefs,
        halts_for: int | None,
    ) -> None:
        self._halts_for = halts_for
        self._unit = unit
        self._intent = intent
        self._neighbours = neighbours
        self._field = field
        self._beliefs = beliefs
        self._halted_at: int | None = None
        self._cannonade: set[int] = set()
        """The turns in which its guns have fired, while it waited."""

    def is_checked(self) -> bool:
        """Whether it has come up to more of the enemy than it was meant to take on."""
        goal = self._intent.goal
        if self._halts_for is None or goal is None or not _has_formed(self._unit, self._intent):
            return False
        return foot_about(self._beliefs.enemies.values(), goal) >= self._halts_for

    def watch(self, ends: int) -> None:
        """Look about, and set the intent to wait or to go in. The battle `ends` then."""
        unit, intent, now = self._unit, self._intent, self._field.now
        if unit.status != "steady":
            # A repulsed attack is renewed together.
            intent.gone_in, intent.short_of, self._halted_at = False, None, None
            return
        if intent.gone_in or intent.done:
            return
        intent.short_of = intent.expects = self._enemy_ahead()
        if not (_has_formed(unit, intent) or self._is_held_up()):
            return
        self._halted_at = now if self._halted_at is None else self._halted_at
        dusk = self._field.sky.nightfall(now)
        ends = ends if dusk is None or dusk < now else min(ends, dusk)
        out_of_time = now - self._halted_at >= _LONGEST_WAIT or ends - now <= _LAST_MOMENT
        if self.is_checked():
            return
        reach = (self._halted_at + _LONGEST_WAIT - now) * _COMES_UP_METRES_A_SECOND
        if out_of_time or unit.melee_in == self._field.turn or self._line_is_ready(reach):
            intent.gone_in, intent.short_of = True, None

    def _is_held_up(self) -> bool:
        """Whether it has stopped a little short of where it was to form, as behind a friend."""
        unit, enemy = self._unit, self._intent.short_of
        if not unit.pace or self._halts_for is not None:
            return False  # It is in bivouac, or must first see what is before it.
        if enemy is None or not 0 < unit.moved_in < self._field.turn - 1:
            return False
        return dist(unit.at, enemy) <= FORMS_UP + _HELD_UP_METRES

    def _line_is_ready(self, reach: float) -> bool:
        """It does not wait for a force that has more than `reach` metres to make up."""
        forces = [[unit for unit in force if _can_attack(unit)] for force in self._neighbours]
        if any(_is_going_in(unit) for force in forces for unit in force):
            return True
        if self._awaits_the_guns(forces, reach):
            return False
        awaited = (force for force in forces if any(self._behind(u) <= reach for u in force))
        return all(any(map(self._is_level, force)) for force in awaited)

    def _awaits_the_guns(self, forces: Sequence[Sequence[Unit]], reach: float) -> bool:
        """Whether the batteries that support the attack are still coming into action, or have only
        just opened. Only foot wait, by day, and for an enemy who stands in some strength."""
        unit, field, enemy = self._unit, self._field, self._unit.threat
        if unit.branch != "foot" or field.dark or enemy is None or enemy.moved_in >= field.turn - 1:
            return False
        line = {unit, *chain.from_iterable(forces)}
        held_by = foot_about(self._beliefs.enemies.values(), enemy.at)
        if sum(each.men for each in line) >= _SWEPT_AWAY * max(enemy.men, held_by):
            return False
        batteries = [
            guns
            for guns in field.around(unit.side, unit.x, unit.y, _LOOKS_METRES)
            if guns.branch == "guns"
            and guns.status == "steady"
            and guns.intent.do == "support"
            and (leader := guns.intent.follow) in line
            and dist(guns.at, leader.at) <= reach
            and max(guns.moved_in, guns.fired_in) >= field.turn - 1
            and guns.shot > 0
        ]
        if any(guns.fired_in == field.turn for guns in batteries):
            self._cannonade.add(field.turn)
        is_worth_it = sum(guns.guns for guns in batteries) >= _A_BATTERY
        return is_worth_it and len(self._cannonade) < _CANNONADE_TURNS

    def _behind(self, other: Unit) -> float:
        goal = self._intent.goal or self._unit.at
        return dist(other.at, other.intent.goal or goal) - dist(self._unit.at, goal)

    def _is_level(self, other: Unit) -> bool:
        intent, own = other.intent, self._intent
        if other.status != "steady" or intent.do not in ATTACKING or intent.goal is None:
            return False
        if intent.via or intent.done or own.goal is None:
            return _has_formed(other, intent)
        to_go = dist(other.at, intent.goal) - dist(self._unit.at, own.goal)
        near_enough = _HELD_UP_METRES if other.moved_in < self._field.turn else _LEVEL_METRES
        return _has_formed(other, intent) or to_go <= near_enough

    def _enemy_ahead(self) -> Point | None:
        """The nearest who is worth deploying for, and whom it cannot forestall at its goal."""
        unit, intent, recent = self._unit, self._intent, self._field.now - HOUR
        if intent.goal is None:
            return None
        at, threat = unit.at, unit.threat
        bound_for = intent.via[0] if intent.via else intent.goal
        (dx, dy), to_go = direction(at, bound_for, (unit.fx, unit.fy)), dist(at, bound_for)
        wide = _IN_THE_WAY_METRES * (1 if intent.via else 2)
        known: list[Sighting | Unit] = [
            enemy
            for enemy in self._beliefs.enemies.values()
            if enemy.seen >= recent and (threat is None or enemy.name != threat.name)
        ]
        found, nearest = None, inf
        for enemy in (*known, threat) if threat else known:
            x, y = place = enemy.x, enemy.y
            if (
                abs((x - unit.x) * dy - (y - unit.y) * dx) <= wide
                and (metres := dist(place, at)) <= _LOOKS_METRES
                and metres < nearest
                and enemy.status in OBEYING
                and not enemy.retreating
                and (enemy.guns or enemy.men >= _WORTH_DEPLOYING * unit.men)
                and dist(place, bound_for) < to_go
            ):
                found, nearest = place, metres
        return found


def _can_attack(unit: Unit) -> bool:
    return unit.status in OBEYING and unit.branch != "guns" and not unit.retreating


def _is_going_in(unit: Unit) -> bool:
    return unit.intent.gone_in and not unit.intent.done


def _has_formed(unit: Unit, intent: Intent) -> bool:
    enemy = intent.short_of
    return enemy is not None and dist(unit.at, enemy) <= FORMS_UP + _LEVEL_METRES
