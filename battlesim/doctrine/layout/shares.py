"""Sharing out an order of several steps: each step is laid out, and each body's are chained."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Picture, Subordinate
from battlesim.doctrine.layout.approach import goes_across, side_by_side
from battlesim.doctrine.layout.assault import Manner, assault, is_a_pursuit
from battlesim.doctrine.layout.crossing import share_the_bridges
from battlesim.doctrine.layout.lines import along, centre_of
from battlesim.doctrine.layout.position import column, keep_order_of_march, position, specialists

_A_MARCH_METRES = 5000.0  # Ours: a longer advance is made in column.
_AT_HAND_METRES = 3000.0
_ONE_LINE_METRES = 500.0
_FACED = 0.87  # The cosine of 30 degrees.
_PLAIN = Manner()


def share_out(
    picture: Picture,
    task: Task,
    bodies: Sequence[Subordinate],
    manner: Manner = _PLAIN,
    supports: bool = False,
) -> dict[str, Task]:
    """An order for each of `bodies`, the most urgent first.

    `supports`: the second line of a position goes in by itself.
    """
    bodies = [body for body in bodies if body.status not in ("spent", "fled", "destroyed")]
    if not bodies:
        return {}
    laid_out: list[dict[str, Task]] = []
    origin = centre_of(bodies)
    for step in _deployed(picture, task, bodies, origin).steps():
        step = replace(step, then=None)
        if step.target is None and step.facing and step.do != "withdraw":
            step = _change_of_front(step, step.facing, bodies, origin, is_first=not laid_out)
        aim = step.target.at if isinstance(step.target, Place) else None
        if step.do == "advance":
            shares = assault(picture, step, bodies, origin, aim, manner)
        else:
            shares = _other(picture, step, bodies, origin, supports)
        if aim is not None and goes_across(picture.ground, step, bodies, origin, aim):
            side_by_side(picture.ground, step, shares, aim)
        elif aim is not None:
            _keep_together(picture, step, shares, bodies, origin if laid_out else None, aim)
        laid_out.append(shares)
        origin, manner = aim or origin, _PLAIN
    return {name: _chain([shares[name] for shares in laid_out]) for name in laid_out[0]}


def _deployed(picture: Picture, task: Task, bodies: Sequence[Subordinate], origin: Point) -> Task:
    """Foot who are sent against an enemy at hand first attack the ground that he stands on."""
    at = picture.quarries.get(task.target) if isinstance(task.target, str) else None
    has_foot = sum(body.branch == "foot" for body in bodies) > 1
    if task.do != "advance" or at is None or not has_foot or dist(origin, at) > _AT_HAND_METRES:
        return task
    if is_a_pursuit(picture, task):
        return task
    return replace(task, target=Place(at), then=replace(task, via=(), start=None))


def _other(
    picture: Picture, task: Task, bodies: Sequence[Subordinate], origin: Point, supports: bool
) -> dict[str, Task]:
    if isinstance(task.target, Place):
        aim: Point | None = task.target.at
    else:
        aim = picture.quarries.get(task.target or "")
    if aim is None:
        return {body.name: task for body in bodies}
    if task.do == "march":
        return column(picture.ground, task, bodies, origin, aim)
    if task.do in ("bridge", "bombard"):
        return specialists(picture, task, bodies, origin, aim)
    return position(picture, task, bodies, origin, aim, supports)


def _change_of_front(
    task: Task, way: Point, bodies: Sequence[Subordinate], centre: Point, is_first: bool
) -> Task:
    """A step that only faces them a way, with the place about which their line is to turn. It needs
    none if they face that way already, or are posted apart: then each turns where it stands."""
    if task.via:
        return replace(task, target=Place(task.via[-1]), via=task.via[:-1])
    reach = fsum(body.frontage for body in bodies) + _ONE_LINE_METRES
    is_apart = any(dist(body.at, centre) > reach for body in bodies)
    is_faced = all(along(body.facing, (0.0, 0.0), way) >= _FACED for body in bodies)
    return task if is_first and (is_apart or is_faced) else replace(task, target=Place(centre))


def _keep_together(
    picture: Picture,
    task: Task,
    shares: dict[str, Task],
    bodies: Sequence[Subordinate],
    start: Point | None,
    aim: Point,
) -> None:
    """One column and one bridge. They set out from `start`, or else from where they are."""
    if task.do == "advance" and not task.via:
        share_the_bridges(picture.ground, shares, bodies, start, aim)
    is_far = dist(start or centre_of(bodies), aim) > _A_MARCH_METRES
    if start is None and (task.do == "march" or (is_far and task.do == "advance")):
        keep_order_of_march(shares, bodies, task.via[0] if task.via else aim)


def _chain(shares: Sequence[Task]) -> Task:
    """One body's shares, each of which may have steps of its own, end to end."""
    steps = [step for share in shares for step in share.steps()]
    chain = steps.pop()
    for step in reversed(steps):
        # A support lasts for all its leader's steps.
        is_repeated = step.do == chain.do == "support" and step.target == chain.target
        goes_on = is_repeated and step.until is None
        chain = (
            replace(step, until=chain.until, then=chain.then)
            if goes_on
            else replace(step, then=chain)
        )
    return chain
