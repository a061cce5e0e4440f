"""Which side, and which written orders, a change bears on."""

from collections.abc import Collection
from math import fsum

from battlesim.core.setup import Setup


def sides_changed(before: Setup, after: Setup) -> set[str]:
    """The sides whose settings, forces, orders or fallen commanders differ."""
    sides = {side.name for side in {*before.sides} ^ {*after.sides}}
    sides |= {force.side for force in {*before.forces} ^ {*after.forces}}
    side_of = {force.name: force.side for force in (*before.forces, *after.forces)}
    sides |= {side_of[e.subject] for e in {*before.events} ^ {*after.events} if e.effect == "fall"}
    return sides | {side_of[order.to] for order in {*before.orders} ^ {*after.orders}}


def side_to_follow(setup: Setup, changed: Collection[str]) -> str:
    """The one side that is changed; or else the attacker, who starts with fewer points."""
    if len(changed) == 1:
        return next(iter(changed))

    def standing(side: str) -> tuple[float, int]:
        held = fsum(o.points for o in setup.objectives if o.held_by == side)
        return held, -setup.men[side]

    return min((side.name for side in setup.sides), key=standing)


def orders_retimed(before: Setup, after: Setup) -> tuple[str, ...]:
    """The carried orders that may arrive at another time."""
    was = _timing(before)
    return tuple(name for name, timing in _timing(after).items() if was.get(name, timing) != timing)


def _timing(setup: Setup) -> dict[str, object]:
    staffs = {force.name: force.staff for force in setup.forces}
    timing: dict[str, object] = {}
    for order in setup.orders:
        if order.carried and not order.lost:
            staff = staffs[order.sender]
            timing[order.name] = (
                (order.sent, order.when, order.delay, order.courier_via),
                (staff.aides, staff.staff_time, staff.order_delay),
                (staff.courier_speed, staff.instant_messages),
            )
    return timing
