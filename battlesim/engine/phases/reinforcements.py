"""The reinforcements phase: forces come on the field, at the start or when they are due."""

from math import dist

from battlesim.core.measures import TURN, Point, direction, heading
from battlesim.core.orders import Place, Task
from battlesim.core.records import ForceArrived
from battlesim.core.units import Unit
from battlesim.core.words import Formation
from battlesim.engine import constants
from battlesim.engine.command.brigade import Brigade
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import Correspondent
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_NEAR_METRES = 6000.0


class Reinforcements:
    """The forces of one battle that have yet to come."""

    def __init__(
        self, field: Battlefield, armies: Armies, chain: Chain, eyes: Eyes, umpire: Umpire
    ) -> None:
        self._field = field
        self._eyes = eyes
        self._umpire = umpire
        self._standing = {order.to: order.task for order in field.setup.orders if order.standing}
        self._absent = [chain[name] for name in armies.forces]
        self._absent.sort(key=lambda force: sum(1 for _ in force.superiors()))

    def draw_up(self) -> None:
        """Bring on all who are there at the start."""
        self._bring_on([force for force in self._absent if _is_there_at_the_start(force)])

    def play(self) -> None:
        """Bring on the reinforcements that are due."""
        field = self._field
        due: list[Correspondent] = []
        for force in self._absent:
            parent, arrival = force.parent, force.force.arrives
            if parent is not None and not parent.present and parent not in due:
                continue
            if arrival is None or (
                field.now >= arrival.t and field.dice.chance(force.name, "arrival", arrival.chance)
            ):
                due.append(force)
        if due:
            self._bring_on(due)
            for force in due:
                if isinstance(force, Brigade):
                    force.has_news("arrived")
                    force.came_on = _hour_of(force, field.now)

    def _bring_on(self, forces: list[Correspondent]) -> None:
        field, coming = self._field, set(forces)
        self._absent = [force for force in self._absent if force not in coming]
        brigades = [force for force in forces if isinstance(force, Brigade)]
        for force in forces:
            if field.listening:
                field.record(ForceArrived(field.now, force.name, *force.at))
            if isinstance(force, Commander):
                field.enter_headquarters(force.headquarters)
                force.wake()
        for brigade in brigades:
            unit, task = brigade.unit, self._standing.get(brigade.name)
            self._umpire.bring_on(unit, brigade.force.formation or _called_for(unit, task))
            brigade.come_on()
        self._eyes.open()
        threats = {
            unit: threat
            for side in field.sides
            for unit, threat in zip(field.units(side), self._eyes.find_threats(side), strict=True)
        }
        for brigade in brigades:
            self._umpire.face(brigade.unit, self._facing(brigade, threats[brigade.unit]))

    def _facing(self, brigade: Brigade, enemy: Unit | None) -> Point:
        """Toward the nearest enemy in sight; failing that its goal, or else the nearest of all."""
        unit, task = brigade.unit, self._standing.get(brigade.name)
        if brigade.force.facing is not None:
            return heading(brigade.force.facing)
        if enemy is not None:
            return direction(unit.at, enemy.at, (0.0, 1.0))
        goal = task.target.at if task and isinstance(task.target, Place) else None
        if goal is None or dist(goal, unit.at) < constants.STANDS_ON_METRES:
            foes = self._field.foes[unit.side]
            around = foes.around(*unit.at, _NEAR_METRES)
            near = [foe for foe in around if dist(foe.at, unit.at) <= _NEAR_METRES]
            nearest = min(near or foes.listed, key=lambda foe: dist(foe.at, unit.at), default=None)
            goal = unit.at if nearest is None else nearest.at
        return direction(unit.at, goal, (0.0, 1.0))


def _is_there_at_the_start(member: Correspondent) -> bool:
    arrivals = (force.force.arrives for force in (member, *member.superiors()))
    return all(a is None or (a.t <= 0 and a.chance >= 1) for a in arrivals)


def _hour_of(brigade: Brigade, now: int) -> int:
    """When, in the turn that ends now, a reinforcement came on: it has the rest of it to march."""
    arrivals = (force.force.arrives for force in (brigade, *brigade.superiors()))
    due = max((arrival.t for arrival in arrivals if arrival is not None), default=now)
    return due if due > now - TURN else now


def _called_for(unit: Unit, standing: Task | None) -> Formation:
    """The formation in which a unit comes on, to suit its standing order."""
    if standing and not standing.start and standing.formation and unit.branch != "guns":
        return standing.formation
    do = standing.do if standing and not standing.start else "hold"
    if do == "march" or (unit.branch == "guns" and do in ("advance", "support", "withdraw")):
        return "march_column"
    if unit.branch == "guns":
        return "line"
    return "open_order" if do == "screen" else "column" if do in ("advance", "support") else "line"
