"""What the scenario's own attacks leave for a chief to do. All of it is ours."""

from collections.abc import Set
from math import dist

from battlesim.core.measures import HOUR
from battlesim.core.orders import Task
from battlesim.core.protocols.picture import Awaited, Subordinate
from battlesim.doctrine.attack.courses import Course, made_by
from battlesim.doctrine.desk import Desk, aim_of_a_stroke, forestalls
from battlesim.doctrine.fronts import (
    Front,
    Goal,
)
from battlesim.doctrine.layout.lines import centre_of
from battlesim.doctrine.situation import AT_HAND, Situation, without, worth

_OUTWEIGHED = 3 * HOUR  # For so long past its hour, he waits for the scenario's main attack.
_A_STROKE = 0.2  # Of his worth. Fewer are only a precaution.


def is_his_to_take(
    situation: Situation, desk: Desk, front: Front, once_held: Set[str], goal: Goal
) -> bool:
    """He does not forestall an order that he awaits, or the scenario's main attack. While most
    of his men have written orders, he goes for no place that those leave alone."""
    picture = situation.picture
    if front.role != "chief":
        return True
    if any(forestalls(order, centre_of(front.bodies), goal.at) for order in picture.awaited):
        return False
    if goal.name in once_held:
        return True
    if any(order.due is not None for order in picture.awaited):
        return False
    if _is_left_to_a_stroke(situation, front, goal):
        return False
    to_come = [body for body in front.bodies if _is_yet_to_attack(situation, body)]
    begun = [b for b in without(front.bodies, to_come) if b.by == "scenario" and _attacks(b.task)]
    if max((body.worth for body in to_come), default=0.0) > worth(begun):
        return False
    is_written = 2 * worth(
        b for b in front.bodies if b.hold != "free" and not desk.is_free(b)
    ) > worth(front.bodies)
    return not is_written or any(dist(situation.aim(b), goal.at) <= AT_HAND for b in begun)


def _is_left_to_a_stroke(situation: Situation, front: Front, goal: Goal) -> bool:
    """Whether a great part of his army is to attack a place as soon as there is news."""
    strikers = worth(
        body
        for body in front.bodies
        if any(
            aim_of_a_stroke(situation, order, body.at) == goal.at and not _awaits_him(order, goal)
            for order in body.awaited
        )
    )
    return strikers > _A_STROKE * worth(front.bodies)


def _awaits_him(order: Awaited, goal: Goal) -> bool:
    """Whether the news that it waits for may come only of an attack that he makes."""
    when = order.when
    if when is None or when.kind not in ("holds", "lost"):
        return when is not None and when.kind == "shaken"
    return when.place is not None and when.place.at == goal.at


def prospers_as_written(situation: Situation, course: Course) -> bool:
    """Whether it is an attack of the scenario's, and needs no help, or has yet to be tried."""
    if not course.committed or any(body.by != "scenario" for body in course.committed):
        return False
    has_met = any(body.engaged or body.status != "steady" for body in course.committed)
    if not (course.defenders and has_met):
        return True
    return made_by(situation, course, ()).chance >= situation.temper.sure_at


def _is_yet_to_attack(situation: Situation, body: Subordinate) -> bool:
    now = situation.now
    if body.by == "scenario" and body.task and (body.task.start or 0) > now:
        return _attacks(body.task)
    hours = [order.due for order in body.awaited if _attacks(order.task)]
    return any(due is not None and now < due + _OUTWEIGHED for due in hours)


def _attacks(task: Task | None) -> bool:
    return task is not None and any(step.do == "advance" for step in task.steps())
