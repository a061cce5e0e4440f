"""The orders of one decision, and whom a commander may give them to. All of it is ours."""

from collections.abc import Iterable
from math import dist

from battlesim.core.measures import HOUR, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Awaited, Decision, Subordinate
from battlesim.core.words import ATTACKING
from battlesim.doctrine.fronts import FIELD_METRES
from battlesim.doctrine.layout.lines import along, is_sapper
from battlesim.doctrine.situation import Situation
from battlesim.doctrine.timetable import is_standing, keeping_its_hour, step_in_hand

_FINISHING = frozenset({"advance", "support", "march", "withdraw", "bridge", "reserve"})
_MAY_BE_LEFT = frozenset({"reserve", "support", "hold", "bombard", "advance"})
_SAME_PLACE_METRES = 250.0
_FORESTALLS_METRES = 1000.0  # An order for a place so near says what the written one says.
_THREAT_METRES = 2500.0  # Troops who await an order go no farther to meet a threat.
_AN_ERRAND = HOUR  # At the place, besides the way there and back.
_IN_CONTACT_METRES = 450.0
_GIVES_UP_WAITING = 2 * HOUR  # Before the fighting must end.
_RESERVE_IS_UP = 2 * HOUR  # After so long, a reserve is as near its post as it will get.


class Desk:
    """Takes one order for each body."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.decisions: list[Decision] = []
        self._spoken_for: set[str] = set()

    def give(self, body: Subordinate, task: Task, reason: str, news: int | None = None) -> None:
        """Order a body, unless it is under much the same order already."""
        self._spoken_for.add(body.name)
        if not self._repeats(body, task):
            task = keeping_its_hour(self._situation, body, task)
            self.decisions.append(Decision(body.name, task, reason, news))

    def keep(self, bodies: Iterable[Subordinate]) -> None:
        """These are needed where they are."""
        self._spoken_for.update(body.name for body in bodies)

    def release(self, body: Subordinate) -> None:
        """One that he has kept may after all be moved."""
        if self.is_kept(body):
            self._spoken_for.remove(body.name)

    def is_kept(self, body: Subordinate) -> bool:
        """Whether he has found that it is needed where it is."""
        return body.name in self._spoken_for and all(d.to != body.name for d in self.decisions)

    def _repeats(self, body: Subordinate, task: Task) -> bool:
        situation, last = self._situation, body.task
        if last is None or last.do != task.do or situation.is_unanswered(body):
            return False
        if task.facing not in (None, last.facing):
            return False
        if situation.is_checked(last) or (last.do == "support" and body.settled):
            return False  # That order has run out.
        if isinstance(last.target, Place) and isinstance(task.target, Place):
            is_same = dist(last.target.at, task.target.at) <= _SAME_PLACE_METRES
        else:
            is_same = last.target == task.target
        is_recent = situation.now < body.ordered + situation.lag(body) + HOUR
        return is_same and (is_recent or not body.settled)

    # Who may be ordered

    def is_free(self, body: Subordinate) -> bool:
        """Whether no order of the scenario or of a superior still holds it."""
        if body.hold == "binding" or body.retreating or body.name in self._spoken_for:
            return False
        if body.by not in ("scenario", "superior") or body.task is None:
            return True
        situation, (*earlier, last) = self._situation, body.task.steps()
        if body.settled:
            return last.do in _FINISHING and not situation.is_attacking(body)
        if last.do == "reserve" and not earlier and body.acknowledged:
            return situation.now > max(body.ordered, last.start or 0) + _RESERVE_IS_UP
        return False

    def may_override(self, body: Subordinate) -> bool:
        """Whether he could set its written order aside, if the need were great."""
        return body.hold != "binding" and not body.retreating and body.name not in self._spoken_for

    def is_posted(self, body: Subordinate) -> bool:
        """Whether it stands steady at a written post, from which he could take it."""
        is_written = body.by == "scenario" and body.task is not None and body.task.do == "hold"
        return is_written and body.settled and body.status == "steady" and self.may_override(body)

    def is_idle(self, body: Subordinate) -> bool:
        """Whether it is free and steady, and not busy with an order of his own."""
        situation = self._situation
        if body.status != "steady" or is_sapper(body) or not self.is_free(body):
            return False
        if body.task is None or situation.is_unanswered(body):
            return True
        if not body.acknowledged or situation.is_attacking(body):
            return False
        is_new = body.by == "himself" and situation.now < body.ordered + situation.lag(body) + HOUR
        if is_new and body.task.do == "hold" and not is_standing(situation, body):
            return False  # Order and counter-order would keep it from both places.
        return body.settled or step_in_hand(situation, body, body.task).do in _MAY_BE_LEFT

    def could_spare(self, body: Subordinate) -> bool:
        """Whether anything might make him give it a new order."""
        return (body.settled and body.status == "steady") or self.is_idle(body)

    def is_spare(self, body: Subordinate) -> bool:
        """Whether it is idle, and has no enemy to deal with where it stands."""
        return not self.is_in_contact(body) and self.is_idle(body)

    def is_in_contact(self, body: Subordinate) -> bool:
        """Whether it is in action, or about to be."""
        situation = self._situation
        return body.engaged or (
            situation.nearest_enemy(body) <= _IN_CONTACT_METRES
            and (not body.is_command or situation.is_disputed(body, *body.parts))
        )

    def may_send(self, body: Subordinate, to: Point, to_a_threat: bool = False) -> bool:
        """Whether a body may go to a place. Nobody is sent where an awaited order would send him.

        One that awaits an order for a set hour meets any threat nearby, and goes on other errands
        that neither hinder nor hasten that order.
        """
        is_needed = to_a_threat and dist(body.at, to) <= _THREAT_METRES
        return self._is_open(body, to) and (
            is_needed or all(self._leaves_room(order, body, to) for order in body.awaited)
        )

    def may_bring_up(self, body: Subordinate, to: Point) -> bool:
        """Whether a body may go and wait at a place. It may draw nearer to an attack that it is to
        make, however soon: so the later that order is sent, the later it still goes in."""
        sets_off = self._situation.now + self._situation.lag(body)
        return self._is_open(body, to) and all(
            self._leaves_room(order, body, to) or _is_nearer_an_attack(order, body.at, to, sets_off)
            for order in body.awaited
        )

    def may_lend(self, command: Subordinate, guns: Subordinate, at: Point) -> bool:
        """Whether a battery may leave its command to open on a place: as any errand, and not if
        the command's order is to bombard, or will come before it could open."""
        opens = self._situation.now + self._situation.time_to(guns, at)
        return self.may_send(guns, at) and not any(
            (order.due is not None and order.due < opens)
            or any(step.do == "bombard" for step in order.task.steps())
            for order in command.awaited
        )

    def _leaves_room(self, order: Awaited, body: Subordinate, to: Point) -> bool:
        """Whether a body could go to a place and make good the way lost by an order's hour, and
        would gain none. Where an order that names a force will lead, he cannot tell."""
        if order.due is None:
            return not self._leads_from(order, body.at, to)
        if any(isinstance(step.target, str) for step in order.task.steps()):
            return False
        situation, at, aims = self._situation, body.at, _aims(order)
        if any(along(to, at, direction(at, aim, (0.0, 0.0))) > _SAME_PLACE_METRES for aim in aims):
            return False
        aim = aims[0] if aims else at
        back = situation.march(body, max(0.0, dist(to, aim) - dist(at, aim)))
        return situation.now + situation.time_to(body, to) + _AN_ERRAND + back <= order.due

    def _leads_from(self, order: Awaited, at: Point, to: Point) -> bool:
        """Whether an errand would take troops away from an attack that waits only for news."""
        aim = aim_of_a_stroke(self._situation, order, at)
        return aim is not None and dist(to, aim) > dist(at, aim) + _FORESTALLS_METRES

    def _is_open(self, body: Subordinate, to: Point) -> bool:
        """Whether a place is within its sector, and is not where an awaited order would send it."""
        sector = body.sector or self._situation.picture.sector
        if sector is not None and dist(sector.at, to) > sector.within:
            return False
        return not any(forestalls(order, body.at, to) for order in body.awaited)


def aim_of_a_stroke(situation: Situation, order: Awaited, at: Point) -> Point | None:
    """The place on this field that troops who are `at` another would attack as soon as there is
    news; or that itself, if the order names a force. None, once the day is too far gone."""
    task, has_time = order.task, situation.deadline - situation.now > _GIVES_UP_WAITING
    if order.due is not None or task.do not in ATTACKING or not has_time:
        return None
    aim = task.target.at if isinstance(task.target, Place) else at
    return aim if dist(at, aim) <= FIELD_METRES else None


def forestalls(order: Awaited, at: Point, to: Point) -> bool:
    """Whether going from one point to another would do what an awaited order asks."""
    return any(
        dist(aim, to) <= min(_FORESTALLS_METRES, dist(aim, at) - _SAME_PLACE_METRES)
        for aim in _aims(order)
    )


def _is_nearer_an_attack(order: Awaited, at: Point, to: Point, sets_off: float) -> bool:
    """One on the same field: to a farther one, the march is most of the order."""
    task = order.task
    if task.do != "advance" or not isinstance(task.target, Place) or sets_off > (order.due or 0):
        return False
    return dist(to, task.target.at) <= dist(at, task.target.at) <= FIELD_METRES


def _aims(order: Awaited) -> list[Point]:
    return [step.target.at for step in order.task.steps() if isinstance(step.target, Place)]
