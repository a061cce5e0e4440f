"""Choosing one bridge for the parts of a command, so that no river divides it. All ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.ground import Ground
from battlesim.core.protocols.picture import Picture, Subordinate

_TOGETHER = 2000.0  # Bodies that stand farther apart than this each find their own way.
_SIDE_BY_SIDE = 600.0  # Two bridges so near are as one, and the troops may use both.
_TEMPTING = 1.3  # Another bridge may draw a part off, if the way by it is at most so much longer.
_SHORT_OF_IT = 100.0  # The waypoint is on the near bank, since the bridge may be down.


def share_the_bridges(
    picture: Picture,
    whole: Task,
    shares: dict[str, Task],
    bodies: Sequence[Subordinate],
    start: Point | None,
) -> None:
    """Send the `shares` of an advance by the same crossings, wherever there is a choice. They
    set out from `start`, or else from where they are."""
    ground = picture.ground
    # A general who is left to take a place as he thinks best is not told the way.
    going = [body for body in bodies if not (body.is_command and picture.hold == "free")]
    if len(ground.crossings) < 2 or len(going) < 2 or not isinstance(whole.target, Place):
        return
    if start is None:
        start = min(going, key=lambda body: fsum(dist(body.at, other.at) for other in going)).at
        going = [body for body in going if _stands_with(ground, body.at, start)]
    if len(going) > 1 and (via := _bridgeheads(ground, start, whole.target.at)):
        for body in going:
            shares[body.name] = replace(shares[body.name], via=via)


def _stands_with(ground: Ground, at: Point, others: Point) -> bool:
    return dist(at, others) <= _TOGETHER and ground.going({}).straight(at, others) is not None


def _bridgeheads(ground: Ground, start: Point, aim: Point) -> tuple[Point, ...]:
    """The near end of each crossing on the best way, for which another might be taken."""
    going = ground.going({})
    if going.straight(start, aim) is not None:
        return ()
    way = going.route(start, aim, keep_to_roads=True)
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
