"""The commander who thinks for himself. docs/reference/doctrines.md tells how."""

from collections.abc import Iterable
from typing import ClassVar

from battlesim.core.orders import Place, Task
from battlesim.core.plain_numbers import plain
from battlesim.core.protocols.picture import Decision, Picture, Rest, Subordinate
from battlesim.core.protocols.systems import Numbers
from battlesim.doctrine import gathering, withdrawal
from battlesim.doctrine.attack import cavalry
from battlesim.doctrine.attack.batteries import lend_guns, recall_guns
from battlesim.doctrine.attack.cannonade import cannonade, may_cannonade, warily
from battlesim.doctrine.attack.courses import open_flank
from battlesim.doctrine.attack.offence import Offence
from battlesim.doctrine.attack.rivers import turn_the_river
from battlesim.doctrine.attack.skirmishing import in_the_best_order
from battlesim.doctrine.defence.counterstrokes import Counterstrokes
from battlesim.doctrine.defence.crossings import guard_crossings
from battlesim.doctrine.defence.flanks import Flanks
from battlesim.doctrine.defence.garrisons import Garrisons
from battlesim.doctrine.defence.line import Line
from battlesim.doctrine.defence.threats import Threats
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import FIELD_METRES, Front, chiefs_fronts
from battlesim.doctrine.layout.assault import Manner
from battlesim.doctrine.layout.shares import share_out
from battlesim.doctrine.memory import Memory
from battlesim.doctrine.mission import Mission
from battlesim.doctrine.situation import Situation, apart
from battlesim.doctrine.temper import Temper
from battlesim.doctrine.watch import rest_after

_ON_THE_PLACE_METRES = 300.0
_WATCHFUL_METRES = 3000.0
_FREEING = frozenset({"advance", "march", "reserve", "bridge", "support"})


class Initiative:
    """Follows `core.protocols.picture.Doctrine`. One loop serves every level of command."""

    name: ClassVar[str] = "initiative"
    schema: ClassVar[type[Numbers]] = Temper

    def __init__(self, numbers: Temper) -> None:
        self._temper = plain(numbers)
        self._mission = Mission()
        self._memory = Memory()
        self._quiet_looks = 0
        self.rest: Rest | None = None

    def pass_down(self, picture: Picture, task: Task) -> Iterable[Decision]:
        """Draw up those whom the order leaves him free to use."""
        self._mission, self._quiet_looks = Mission(task, picture), 0
        situation = Situation(self._mission.view(picture), self._temper)
        desk = Desk(situation)
        bodies = [
            body for body in picture.subordinates if _takes_a_share(desk, picture, task, body)
        ]
        if task.do == "withdraw":
            shares = withdrawal.withdraw(situation, task, bodies)
        elif _is_in_place(task, bodies):
            shares = {b.name: Task(task.do) for b in bodies if b.is_command or not b.settled}
        else:
            if may_cannonade(situation):
                # At once: troops who were first sent in would be shot before he could recall them.
                cannonade(situation, desk, self._mission.front(situation))
                bodies = [body for body in bodies if desk.may_override(body)]
                task = warily(task, bodies)
            manner = Manner(bombards=True, flank=open_flank(situation, task, bodies))
            turned = turn_the_river(situation, desk, task, bodies, manner)
            shares = turned or share_out(picture, task, bodies, manner)
        decisions = [*desk.decisions, *(Decision(*share) for share in shares.items())]
        return [in_the_best_order(situation, decision) for decision in decisions]

    def decide(self, picture: Picture) -> Iterable[Decision]:
        """Take stock, choose, and then rest until there is news or it is time to look again."""
        situation = Situation(self._mission.view(picture), self._temper)
        desk = Desk(situation)
        self._memory.refresh(situation)
        is_committed = not picture.is_top and not any(map(desk.could_spare, situation.bodies))
        is_committed = is_committed and not may_cannonade(situation)
        decisions = self._choose(situation, desk) if situation.bodies and not is_committed else []
        self._quiet_looks = 0 if decisions else self._quiet_looks + 1
        self.rest = rest_after(situation, self._quiet_looks, is_committed)
        return [in_the_best_order(situation, decision) for decision in decisions]

    def _choose(self, situation: Situation, desk: Desk) -> list[Decision]:
        picture = situation.picture
        mission = picture.mission
        if picture.is_top and mission and mission.do == "withdraw" and picture.hold == "free":
            return list(filter(None, [withdrawal.stand_again(situation, mission)]))
        plight = withdrawal.Plight.of(situation) if picture.is_top else None
        if plight and (
            decision := withdrawal.quit_the_field(situation, desk, plight, self._memory)
        ):
            return [decision]
        fronts = self._fronts(situation)
        recall_guns(situation, desk)
        gathering.open_the_road(situation, desk, fronts)
        for front in fronts:
            if front.bodies:
                _fight(situation, desk, front, self._memory, plight)
        gathering.change_fields(situation, desk, fronts)
        if desk.decisions or not self._may_leave(picture):
            return desk.decisions
        own = gathering.march_to_the_guns(situation, fronts[0])
        return [own] if own else []

    def _fronts(self, situation: Situation) -> list[Front]:
        picture, mission = situation.picture, self._mission
        front = mission.front(situation)
        last = mission.task.last if mission.task else None
        is_done = last is None or (last.do in _FREEING and mission.is_achieved)
        is_done |= last is not None and last.until is not None and last.until <= situation.now
        is_his_own = picture.hold == "free"
        return chiefs_fronts(situation) if picture.is_top and (is_done or is_his_own) else [front]

    def _may_leave(self, picture: Picture) -> bool:
        """Whether he could march off on his own account. A reserve is his chief's to move."""
        last = self._mission.task.last if self._mission.task else None
        has_his_field = picture.is_top and picture.objectives and not picture.is_a_newcomer
        if picture.hold == "binding" or (has_his_field and last is None):
            return False
        return last is None or last.do in ("march", "advance", "hold")


def _fight(
    situation: Situation,
    desk: Desk,
    front: Front,
    memory: Memory,
    plight: withdrawal.Plight | None,
) -> None:
    """What is urgent comes first, and has the first call on his troops."""
    threats = Threats(situation, front)
    line = Line(situation, desk, front, threats)
    garrisons = Garrisons(situation, desk, front, line)
    counterstrokes = Counterstrokes(situation, desk, front, threats)
    flanks = Flanks(situation, desk, front, threats)
    flanks.form_front()
    garrisons.man()
    guard_crossings(situation, desk, front)
    cannonade(situation, desk, front)
    may_strike = front.role != "waiting" and not situation.picture.dark
    if may_strike:
        counterstrokes.meet()
        counterstrokes.counter_attack()
    line.reinforce()
    if may_strike:
        counterstrokes.join_in()
    cavalry.charge(situation, desk, front)
    flanks.refuse()
    gathering.make_room(situation, desk, front)
    garrisons.keep_enough()
    if plight and front.role == "chief":
        withdrawal.keep_help_in_hand(situation, desk, plight)
    offence = Offence(situation, desk, front, memory)
    offence.decide()
    cavalry.pursue(situation, desk, front)
    lend_guns(situation, desk, front)
    line.bring_up_guns()
    line.cover()
    if front.role in ("chief", "mission"):
        main = offence.main
        gathering.close_up(
            situation, desk, front, main.goal if main and main.is_contested else None
        )


def _takes_a_share(desk: Desk, picture: Picture, task: Task, body: Subordinate) -> bool:
    """A written order is for all. His superior's own leaves out those who have written ones."""
    if body.hold == "binding":
        return False
    if picture.hold != "free":
        return True
    if task.do == "withdraw":
        is_coming = bool(body.awaited) or (body.by == "scenario" and not body.settled)
        is_far = apart(body, picture.at) > FIELD_METRES
        return not (is_coming and is_far and withdrawal.is_to_rally(picture, task))
    places = [step.target.at for step in task.steps() if isinstance(step.target, Place)]
    is_free = body.by != "scenario" or desk.is_free(body)
    return is_free and all(desk.may_send(body, at) for at in places)


def _is_in_place(task: Task, bodies: Iterable[Subordinate]) -> bool:
    """Whether the order is only to stay where the troops already stand."""
    if task.do not in ("hold", "reserve") or task.then or task.start or task.until or task.via:
        return False
    if task.facing is not None:
        return False
    if not isinstance(task.target, Place):
        return task.target is None and task.formation is None
    at, bodies = task.target.at, list(bodies)
    is_manned = any(apart(body, at) <= _ON_THE_PLACE_METRES for body in bodies)
    return is_manned and all(b.settled and apart(b, at) <= _WATCHFUL_METRES / 2 for b in bodies)
