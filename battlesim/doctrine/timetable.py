"""Orders of several steps: how far troops have got in one, and keeping to its hours. All ours."""

from dataclasses import replace
from math import dist

from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.situation import Situation

_POSTS = frozenset({"hold", "reserve"})
_THERE_METRES = 400.0  # And half a command's front.


def step_in_hand(situation: Situation, body: Subordinate, task: Task) -> Task:
    """The step of its `task` that he reckons a body to have come to, by the clock and the map."""
    for each in task.steps():
        hour = _hour_of(each) if each.until or each.do in _POSTS else None
        if each.then and hour and hour <= situation.now:
            task = each.then
    while task.then is not None and task.until is None and (task.then.start or 0) <= situation.now:
        if not _is_there(body, task):
            break
        task = task.then
    return task


def is_standing(situation: Situation, body: Subordinate) -> bool:
    """Whether it has carried out its order, or is at a post that it is to keep for the present."""
    if body.settled or body.task is None or body.task.then is None:
        return body.settled
    step = step_in_hand(situation, body, body.task)
    return step.do in _POSTS and (step.target is None or _is_there(body, step))


def _is_there(body: Subordinate, step: Task) -> bool:
    near = _THERE_METRES + body.is_command * body.frontage / 2
    return isinstance(step.target, Place) and dist(body.at, step.target.at) <= near


def keeping_its_hour(situation: Situation, body: Subordinate, errand: Task) -> Task:
    """An errand for troops who are to move on at a set hour ends then, and they go on as before."""
    if body.task is None or body.task.then is None or body.settled:
        return errand
    mission = situation.picture.mission
    written = {_hour_of(step) for step in mission.steps()} if mission else set()
    for step in step_in_hand(situation, body, body.task).steps():
        hour = _hour_of(step)
        if not (step.then and hour and hour > situation.now):
            continue
        if hour in written or step.then.do == "withdraw":
            return _until(errand, hour, replace(step.then, start=max(hour, step.then.start or 0)))
    return errand


def _hour_of(step: Task) -> int | None:
    """When it gives place to the next."""
    return (step.until or step.then.start) if step.then else None


def _until(errand: Task, hour: int, rest: Task) -> Task:
    then = _until(errand.then, hour, rest) if errand.then else rest
    return replace(errand, until=min(errand.until or hour, hour), then=then)
