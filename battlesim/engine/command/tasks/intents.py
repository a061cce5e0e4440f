"""What one step of an order means on the field: where it leads, and when it is over."""

from functools import partial
from math import dist
from statistics import fmean

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.units import Intent, Unit, gap
from battlesim.core.words import OBEYING
from battlesim.engine.command.tasks.bridging import bank
from battlesim.engine.command.tasks.forming_up import FormingUp
from battlesim.engine.command.tasks.quarries import Quarries
from battlesim.engine.command.tasks.supporting import Supporting
from battlesim.engine.knowledge.beliefs import Beliefs
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_WITHDRAWAL_METRES = 2000.0  # How far an order to withdraw goes, if it names no place.
_AT_GRIPS_METRES = 600.0
_BARRED_METRES = 1500.0
_ON_THE_SPOT_METRES = 100.0
_KEEP_THEIR_GROUND = frozenset({("hold", "foot"), ("hold", "horse"), ("reserve", "horse")})


class Intents:
    """For one unit. `beliefs` are its commander's."""

    def __init__(self, unit: Unit, field: Battlefield, armies: Armies, beliefs: Beliefs) -> None:
        self._unit = unit
        self._field = field
        self._armies = armies
        self._beliefs = beliefs
        self._quarries = Quarries(unit, field, armies, beliefs)

    def of(self, task: Task) -> Intent:
        """The step, with its names turned into places and units."""
        armies, unit, target = self._armies, self._unit, task.target
        intent = Intent(task.do, via=task.via, formation=task.formation, is_last=task.then is None)
        intent.across, intent.facing = task.across, task.facing
        if isinstance(target, Place):
            intent.goal = target.at
        elif target is not None and armies.forces[target].side != unit.side:
            intent.quarry = armies.leading_unit(target, unit.at)
            intent.goal = self._quarries.last_known(intent.quarry.name if intent.quarry else target)
        elif target is not None and task.do == "support":
            intent.follow = armies.leading_unit(target, unit.at, but=unit)
        elif target is not None:
            intent.goal = armies.at(target)
        elif task.do == "withdraw":
            dx, dy = self._way_back()
            intent.goal = unit.x + dx * _WITHDRAWAL_METRES, unit.y + dy * _WITHDRAWAL_METRES
        elif task.via:
            intent.goal, intent.via = task.via[-1], task.via[:-1]
        elif (task.do, unit.branch) in _KEEP_THEIR_GROUND and not unit.retreating:
            intent.goal, intent.done = unit.at, True
        if task.do == "bridge" and intent.goal is not None:
            intent.goal = bank(self._field, intent.goal, task.via[-1] if task.via else unit.at)
        if task.after is not None and intent.follow is None and intent.goal is not None:
            intent.follow = armies.rearmost_unit(task.after, intent.goal, but=unit)
        return intent

    def _way_back(self) -> Point:
        """Away from the enemy whom it sees, or whom its commander knows of; or else toward home.
        A facing that the scenario left out is no guide: it is set by enemies whom nobody has seen.
        """
        unit, field, forces = self._unit, self._field, self._armies.forces
        behind = -unit.fx, -unit.fy
        known = (enemy.at for enemy in self._beliefs.enemies.values())
        enemy = (
            unit.threat.at if unit.threat else min(known, key=partial(dist, unit.at), default=None)
        )
        if unit.threat and gap(unit, unit.threat) <= _AT_GRIPS_METRES:
            # Straight away from one who is so near may lead along the front of his neighbours.
            x, y = direction(self._middle_of_the_enemy(unit.threat), unit.at, behind)
            if x * (unit.x - unit.threat.x) + y * (unit.y - unit.threat.y) > 0:
                return x, y
        if enemy is not None:
            return direction(enemy, unit.at, behind)
        if forces[unit.name].facing is not None or unit.moved_in > 0:
            return behind
        home = field.home(unit) if field.depots[unit.side] else forces[unit.command.name].at
        return direction(unit.at, home, (0.0, -1.0))

    def _middle_of_the_enemy(self, nearest: Unit) -> Point:
        """Of those who are in sight, and at hand."""
        field, unit = self._field, self._unit
        near = (enemy for _, enemy in field.enemies_near(unit, 2 * _AT_GRIPS_METRES))
        seen = [e for e in near if e.status in OBEYING and field.sees(unit, e)] or [nearest]
        return fmean(enemy.x for enemy in seen), fmean(enemy.y for enemy in seen)

    def forming_up(self, task: Task, intent: Intent) -> FormingUp | None:
        """If the step is an attack that is to go in with others."""
        armies, unit = self._armies, self._unit
        if task.do != "advance" or not (task.abreast or task.halts_for) or unit.branch == "guns":
            return None
        neighbours = [
            [armies.units[name] for name in armies.units_of[force] if name != unit.name]
            for force in task.abreast
        ]
        return FormingUp(unit, intent, neighbours, self._field, self._beliefs, task.halts_for)

    def supporting(self, task: Task, intent: Intent) -> Supporting | None:
        """If the step is the support of a friend."""
        if task.do != "support" or intent.follow is None or not isinstance(task.target, str):
            return None
        names = (name for name in self._armies.units_of[task.target] if name != self._unit.name)
        return Supporting(self._unit, intent.follow, [self._armies.units[name] for name in names])

    def is_over(self, intent: Intent, task: Task) -> bool:
        """Whether a step that no arrival ends has ended. It also keeps a quarry in view."""
        if intent.do == "march" and intent.quarry is None:
            return self._is_barred(intent)
        if intent.quarry is not None:
            return not self._quarries.follow(intent, intent.quarry, task)
        return self._unit.fired_in > 0 and not self._field.bombarded(self._unit.side, intent)

    def is_garrisoned(self, intent: Intent, post: Point) -> bool:
        """Whether these are foot, sent to take or hold an objective on which a friend stands."""
        unit, field = self._unit, self._field
        if unit.branch != "foot" or intent.do not in ("advance", "hold"):
            return False
        return any(objective.at == post for objective in field.setup.objectives) and any(
            friend is not unit
            and friend.status in OBEYING
            and dist(friend.at, post) <= _ON_THE_SPOT_METRES
            for friend in field.around(unit.side, *post, _ON_THE_SPOT_METRES)
        )

    def _is_barred(self, intent: Intent) -> bool:
        """Whether the enemy has halted a march so near its end that the next step should begin."""
        unit, threat = self._unit, self._unit.threat
        if threat is None or intent.goal is None:
            return False
        if unit.moved_in >= self._field.turn or not unit.pace:
            return False
        return max(dist(unit.at, intent.goal), gap(unit, threat)) <= _BARRED_METRES
