"""An order as the arguments of `Game.order` that would give it again."""

from typing import Any

from battlesim.core.orders import Condition, Order, Place, Task


def order_form(order: Order) -> dict[str, Any]:
    """What befell the order, its `delay` or its loss, is no part of what it says."""
    return (
        {"to": order.to}
        | task_form(order.task)
        | _given(
            sent=order.sent,
            when=order.when and _condition(order.when),
            copies=order.copies if order.copies > 1 else None,
            binding=order.binding or None,
        )
    )


def task_form(task: Task) -> dict[str, Any]:
    """The keys that say what is to be done."""
    return _given(
        do=task.do,
        target=_target(task.target),
        via=list(task.via) or None,
        after=task.after,
        start=task.start,
        until=task.until,
        formation=task.formation,
        facing=task.bearing,
        then=task.then and task_form(task.then),
    )


def _condition(when: Condition) -> dict[str, Any]:
    place = _target(when.place)
    return {when.kind: when.subject or place or True} | _given(
        within=when.within if when.kind == "enemy_near" else None,
        at=place if when.kind == "arrived" else None,
    )


def _target(target: Place | str | None) -> Any:
    return target.name or target.at if isinstance(target, Place) else target


def _given(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}
