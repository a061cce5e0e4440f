"""The approach to a battle: over open country, a command's columns march side by side. On one road
its rear would come up hours after its van. All of it is ours."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.ground import Ground
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.layout.lines import is_dry, middle

_LEAST_METRES, _MOST_METRES = 3000.0, 14000.0
_LONG_ON_THE_ROAD = 5000  # Men, who take most of an hour to pass.
_STRIDE_METRES = 200.0
_MOST_BAD_GROUND = 0.1  # Of the way.


def goes_across(
    ground: Ground, task: Task, bodies: Sequence[Subordinate], origin: Point, aim: Point
) -> bool:
    """Whether this is an advance that is better made off the roads."""
    if task.do != "advance" or task.after is not None:
        return False
    if task.across:
        return True
    legs = list(pairwise((origin, *task.via, aim)))
    if not _LEAST_METRES < fsum(dist(*leg) for leg in legs) <= _MOST_METRES:
        return False
    if sum(body.men for body in bodies) < _LONG_ON_THE_ROAD:
        return False
    going = ground.going({})
    if any((way := going.straight(*leg)) is None or way.gates for leg in legs):
        return False
    under = [ground.terrain(*at) for leg in legs for at in _strides(*leg)]
    return sum(each in ("woods", "marsh") for each in under) <= _MOST_BAD_GROUND * len(under)


def side_by_side(ground: Ground, task: Task, shares: dict[str, Task], aim: Point) -> None:
    """Each keeps its interval past the waypoints, and supports keep behind their leaders."""
    for name, share in shares.items():
        via = share.via
        if share.do == "support":
            via = ()
        elif share.do == "advance" and isinstance(share.target, Place):
            dx, dy = share.target.at[0] - aim[0], share.target.at[1] - aim[1]
            via = tuple(
                beside if at in task.via and is_dry(ground, at, beside) else at
                for at in via
                for beside in [(at[0] + dx, at[1] + dy)]
            )
        shares[name] = replace(share, via=via, across=True)


def _strides(start: Point, end: Point) -> list[Point]:
    count = int(dist(start, end) // _STRIDE_METRES) + 1
    return [middle([(start, count - n - 0.5), (end, n + 0.5)]) for n in range(count)]
