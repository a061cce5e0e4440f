"""Fighting in open order, under rules that reward it. All of it is ours."""

from dataclasses import replace
from math import dist

from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Subordinate
from battlesim.doctrine.situation import Situation

_FIGHTING = frozenset({"advance", "hold", "support"})
_AT_HAND_METRES = 5000.0  # Farther than this is a march, and is made in column.


def in_the_best_order(situation: Situation, decision: Decision) -> Decision:
    """Foot fight as skirmishers if that is forecast to do better, and no order names another
    formation."""
    picture = situation.picture
    if not picture.forecast.open_order:
        return decision
    bodies = (*picture.subordinates, *situation.bodies)
    body = next((each for each in bodies if each.name == decision.to), None)
    if body is None or body.is_command or body.branch != "foot":
        return decision
    return decision._replace(task=_opened(situation, body, decision.task))


def _opened(situation: Situation, body: Subordinate, task: Task) -> Task:
    task = replace(task, then=task.then and _opened(situation, body, task.then))
    is_far = isinstance(task.target, Place) and dist(body.at, task.target.at) > _AT_HAND_METRES
    if task.do not in _FIGHTING or task.formation or is_far:
        return task
    return replace(task, formation="open_order")
