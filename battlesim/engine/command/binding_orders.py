"""What a commander may decide while he, or a superior, awaits a binding order: he may fight the
enemy in front of him, but not forestall the order, or go off elsewhere. All of it is ours."""

from collections.abc import Iterable, Sequence
from math import dist

from battlesim.core.measures import Point
from battlesim.core.orders import Order, Place, Task
from battlesim.engine.knowledge.beliefs import Beliefs

_FRONT_METRES = 3000.0  # From his headquarters.
_SAME_PLACE_METRES = 1000.0


def has_a_fight(beliefs: Beliefs, at: Point, units: Iterable[str], has_mission: bool) -> bool:
    """Whether his `units` are in action, or an order has brought him near the enemy."""
    if has_mission:
        return any(dist((e.x, e.y), at) <= _FRONT_METRES for e in beliefs.enemies.values())
    return bool(beliefs.enemies) and any(beliefs.friends[name].engaged for name in units)


def is_allowed(task: Task, beliefs: Beliefs, at: Point, awaited: Sequence[Order]) -> bool:
    """Whether a task keeps to the front of a commander `at` a point, and goes for nothing that an
    awaited order will."""
    aims = [order.task.target for order in awaited]
    step: Task | None = task
    while step is not None:
        target, going = step.target, step.do in ("advance", "march", "support")
        if isinstance(target, str):
            known = beliefs.enemies.get(target) or beliefs.friends.get(target)
            if known is None or target in aims:
                return False
            target = Place((known.x, known.y))
        if target is not None and (
            dist(target.at, at) > _FRONT_METRES
            or (going and any(_is_at(aim, target) for aim in aims))
        ):
            return False
        step = step.then
    return True


def _is_at(aim: Place | str | None, place: Place) -> bool:
    return isinstance(aim, Place) and dist(aim.at, place.at) <= _SAME_PLACE_METRES
