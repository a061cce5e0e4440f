"""Setting the hour at which each body moves off, so that an attack goes in as one. All ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.protocols.picture import Decision, Subordinate
from battlesim.doctrine.appreciation import Appreciation

_ORDERS_IN_A_COMMAND = 3  # That he expects a subordinate general to write before he can move.

March = tuple[Subordinate, Decision, Point]
"""A body, its order, and where it will come under fire."""


def together(view: Appreciation, orders: Sequence[March]) -> list[Decision]:
    """Time the orders so that all come under fire at once: the farthest is written to first.
    Nobody waits longer than twice his patience for the rest."""
    marches = []
    for body, decision, spot in orders:
        metres = length(body.at, (*decision.task.via, spot))
        marches.append((view.march_time(metres), body, decision))
    marches.sort(key=lambda march: -march[0])
    staff_work = _ORDERS_IN_A_COMMAND * view.picture.staff_time
    ready = [
        max(view.delivery(body, ahead) + staff_work * body.is_command, decision.task.start or 0)
        for ahead, (_, body, decision) in enumerate(marches)
    ]
    arrivals = [at + march for at, (march, _, _) in zip(ready, marches, strict=True)]
    hour = max(at for at in arrivals if at <= min(arrivals) + 2 * view.patience)
    timed = []
    for at, (march, body, decision) in zip(ready, marches, strict=True):
        start = max(hour - march, at)
        # A command is always given its hour, or its brigades would set off one by one.
        waits = (start > at or body.is_command) and not body.engaged
        timed.append(
            decision._replace(task=replace(decision.task, start=start)) if waits else decision
        )
    return timed


def is_benighted(view: Appreciation, bodies: Sequence[Subordinate], at: Point) -> bool:
    """Whether night would fall before they got there, when he can wait for the morning."""
    nightfall = view.picture.nightfall
    if nightfall is None or view.time_is_short():
        return False
    return any(
        view.delivery(body, ahead) + view.march_time(dist(body.at, at)) > nightfall
        for ahead, body in enumerate(bodies)
    )


def length(start: Point, way: Sequence[Point]) -> float:
    """The metres of a march through waypoints."""
    return fsum(map(dist, (start, *way), way))
