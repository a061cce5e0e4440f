"""Choosing one bridge for the parts of a command, so that no river divides it. All ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.orders import Task
from battlesim.core.protocols.ground import Ground
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.layout.lines import is_dry

_TOGETHER = 2000.0  # Bodies that stand farther apart than this each find their own way.
_SIDE_BY_SIDE = 600.0  # Two bridges so near are as one, and the troops may use both.
_TEMPTING = 1.3  # Another bridge may draw a part off, if the way by it is at most so much longer.
_SHORT_OF_IT = 100.0  # The waypoint is on the near bank, since the bridge may be down.


def share_the_bridges(
    ground: Ground,
    shares: dict[str, Task],
    bodies: Sequence[Subordinate],
    start: Point | None,
    aim: Point,
) -> None:
    """Send the `shares` of an advance by the same crossings, wherever there is a choice. They
    set out from `start`, or else from where they are."""
    going = [body for body in bodies if shares[body.name].do == "advance"]
    if len(ground.crossings) < 2 or len(going) < 2:
        return
    if start is None:
        start = min(going, key=lambda body: fsum(dist(body.at, other.at) for other in going)).at
        going = [b for b in going if dist(b.at, start) <= _TOGETHER and is_dry(ground, b.at, start)]
    if len(going) > 1 and (via := _bridgeheads(ground, start, aim)):
        for body in going:
            share = shares[body.name]
            shares[body.name] = replace(share, via=(*via, *share.via))


def _bridgeheads(ground: Ground, start: Point, aim: Point) -> tuple[Point, ...]:
    """The near end of each crossing on the best way, for which another might be taken."""
    if is_dry(ground, start, aim):
        return ()
    way = ground.going({}).route(start, aim, keep_to_roads=True)
    if way is None:
        return ()
    on_it = {name for _, name in way.gates}
    others = [crossing.at for crossing in ground.crossings if crossing.name not in on_it]
    heads = []
    for effort, _ in way.gates:
        head = way.until(effort - _SHORT_OF_IT).points[-1]
        longest = _TEMPTING * (dist(start, head) + dist(head, aim))
        if any(
            dist(other, head) > _SIDE_BY_SIDE and dist(start, other) + dist(other, aim) <= longest
            for other in others
        ):
            heads.append(head)
    return tuple(heads)
