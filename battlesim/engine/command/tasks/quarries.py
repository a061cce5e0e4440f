"""An order that names an enemy: keeping him in view, finding him again, and giving him up. Ours."""

from math import dist

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Task
from battlesim.core.units import Intent, Unit, gap
from battlesim.core.words import OBEYING, ON_FIELD
from battlesim.engine import constants
from battlesim.engine.knowledge.beliefs import Beliefs
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_TRAIL_METRES, _COLD_METRES = 1500.0, 6000.0  # At a time, and until he is so far off.
_GONE_METRES = 1000.0


class Quarries:
    """For one unit. `beliefs` are its commander's."""

    def __init__(self, unit: Unit, field: Battlefield, armies: Armies, beliefs: Beliefs) -> None:
        self._unit = unit
        self._field = field
        self._armies = armies
        self._beliefs = beliefs

    def follow(self, intent: Intent, quarry: Unit, task: Task) -> bool:
        """Keep an intent on the enemy whom its `task` names. False once there is no more to do."""
        unit = self._unit
        if intent.do == "bombard" and not self._is_under_its_guns(quarry):
            # Guns do not limber up after one part of a command, while they can hit another.
            others = filter(self._is_under_its_guns, self._named_by(task))
            quarry = intent.quarry = next(others, quarry)
        if quarry.status in ON_FIELD and self._field.sees(unit, quarry):
            intent.goal = quarry.at
            # Guns do not follow a retreat by themselves.
            is_beaten = quarry.retreating or quarry.status not in OBEYING
            is_off = quarry.status == "routing" or (is_beaten and intent.do == "bombard")
            if not is_off or unit.branch == "horse":
                return True
        elif self._has_left_the_range(intent, quarry):
            return self._shifts_its_fire(intent, quarry, task)
        elif quarry.status in ON_FIELD or quarry.status == "absent":
            self._follow_the_trail(intent, quarry)
            return True
        elif intent.goal is not None and dist(unit.at, intent.goal) > constants.NAKED_EYE_METRES:
            return True  # It does not know yet that the enemy is gone.
        target = task.target
        following = self._armies.leading_unit(target, unit.at) if isinstance(target, str) else None
        if following is not None and following.status in OBEYING and following is not quarry:
            # Its order names a whole command, and there is more of it.
            intent.quarry, intent.goal = following, self.last_known(following.name)
            return True
        if intent.do == "bombard":
            return self._shifts_its_fire(intent, quarry, task)
        intent.quarry, intent.goal = None, unit.at
        return False

    def _named_by(self, task: Task) -> list[Unit]:
        names = self._armies.units_of[task.target] if isinstance(task.target, str) else ()
        return [self._armies.units[name] for name in names]

    def _is_under_its_guns(self, enemy: Unit) -> bool:
        unit, field = self._unit, self._field
        is_standing = enemy.status in OBEYING and not enemy.retreating
        return (
            is_standing
            and gap(unit, enemy) <= field.tactics.reach(unit)
            and field.sees(unit, enemy)
        )

    def _shifts_its_fire(self, intent: Intent, gone: Unit, task: Task) -> bool:
        """Guns turn on the nearest in sight of the force that their order names. With no next step,
        any will do who stands by where their target was."""
        field, was = self._field, intent.goal or gone.at
        beside = field.around(gone.side, *was, _GONE_METRES) if intent.is_last else ()
        left = (
            enemy
            for enemy in (*self._named_by(task), *beside)
            if enemy.status in OBEYING and not enemy.retreating and field.sees(self._unit, enemy)
        )
        enemy = min(left, key=lambda enemy: dist(enemy.at, was), default=None)
        intent.quarry, intent.goal = enemy, enemy.at if enemy else None
        return enemy is not None

    def _has_left_the_range(self, intent: Intent, quarry: Unit) -> bool:
        """Whether guns have come up to bombard an enemy, and can tell that he has gone."""
        was = intent.goal
        if was is None or intent.do != "bombard" or quarry.status == "absent":
            return False
        is_up = dist(self._unit.at, was) <= self._field.tactics.reach(self._unit)
        return is_up and dist(was, quarry.at) > _GONE_METRES

    def _follow_the_trail(self, intent: Intent, quarry: Unit) -> None:
        """As an advance comes up to where he was, peasants and stragglers tell which way he is."""
        unit, was = self._unit, intent.goal
        if was is None or intent.do != "advance" or intent.via or quarry.status not in OBEYING:
            return
        is_up = dist(unit.at, was) <= self._field.full_move(unit, "march_column")
        if is_up and quarry.moved_in > 0 and (ahead := dist(was, quarry.at)) <= _COLD_METRES:
            (dx, dy), metres = direction(was, quarry.at, (0.0, 0.0)), min(ahead, _TRAIL_METRES)
            intent.goal = was[0] + dx * metres, was[1] + dy * metres

    def last_known(self, enemy: str) -> Point:
        """Where its commander believes an enemy to be; or else where the scenario put it."""
        sighting = self._beliefs.enemies.get(enemy)
        return self._armies.forces[enemy].at if sighting is None else sighting.at
