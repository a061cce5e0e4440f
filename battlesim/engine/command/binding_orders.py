"""What a commander may decide while he, or a superior, awaits a binding order: he may fight the
enemy in front of him, but not forestall the order, or go off elsewhere. All of it is ours."""

from math import dist
from typing import TYPE_CHECKING

from battlesim.core.orders import Order, Place, Task
from battlesim.core.protocols.picture import Decision

if TYPE_CHECKING:
    from battlesim.engine.command.commander import Commander

_FRONT_METRES = 3000.0  # From his headquarters.
_SAME_PLACE_METRES = 1000.0


def _awaited_by(commander: "Commander") -> list[Order]:
    """The binding orders that have yet to reach him or his superiors."""
    to_come = commander.armies.to_come
    return [
        order
        for chief in (commander, *commander.superiors())
        if chief.awaited_orders
        for order in to_come.get(chief.name, ())
        if order.binding and order.name not in chief.receipts
    ]


def is_waiting(commander: "Commander") -> bool:
    """Whether any binding order has yet to reach him or his superiors."""
    chief: Commander | None = commander
    while chief is not None and not chief.awaited_orders:
        chief = chief.parent
    return chief is not None


def has_a_fight(commander: "Commander") -> bool:
    """Whether his troops are in action, or an order has brought him near the enemy."""
    beliefs, at = commander.beliefs, commander.at
    if commander.directive is not None:
        return any(dist((e.x, e.y), at) <= _FRONT_METRES for e in beliefs.enemies.values())
    return bool(beliefs.enemies) and any(
        beliefs.friends[brigade.name].engaged for brigade in commander.brigades
    )


def is_allowed(commander: "Commander", decision: Decision) -> bool:
    """Whether an order keeps to his own front, and goes for nothing that an awaited one will."""
    if decision.to == commander.name:
        return False
    beliefs, aims = commander.beliefs, [order.task.target for order in _awaited_by(commander)]
    step: Task | None = decision.task
    while step is not None:
        target, going = step.target, step.do in ("advance", "march", "support")
        if isinstance(target, str):
            known = beliefs.enemies.get(target) or beliefs.friends.get(target)
            if known is None or target in aims:
                return False
            target = Place((known.x, known.y))
        if target is not None and (
            dist(target.at, commander.at) > _FRONT_METRES
            or (going and any(_is_at(aim, target) for aim in aims))
        ):
            return False
        step = step.then
    return True


def _is_at(aim: Place | str | None, place: Place) -> bool:
    return isinstance(aim, Place) and dist(aim.at, place.at) <= _SAME_PLACE_METRES
