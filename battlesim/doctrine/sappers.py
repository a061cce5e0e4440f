"""Setting the engineers to work at a river. All of it is ours."""

from collections.abc import Sequence
from math import dist

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Subordinate
from battlesim.doctrine.appreciation import Appreciation, doing, middle, toward

_PACES = 100.0  # Metres between the points at which a march is looked over for water.


def bridge_the_river(
    view: Appreciation, troops: Sequence[Subordinate], aim: Point, place: str
) -> list[Decision]:
    """Have engineers bridge a river that lies in the way, if no sound crossing is near."""
    broken = view.picture.broken
    sappers = [
        body
        for body in troops
        if body.has_engineers
        and view.may_order(body)
        and (body.task is None or (broken and doing(body) != "bridge"))
    ]
    if not sappers:
        return []
    ground, origin = view.picture.ground, middle(troops)
    along, metres = direction(origin, aim, (0.0, 0.0)), dist(origin, aim)
    known = ground.altered(frozenset(c.name for c in broken)) if broken else ground
    if known.going({}).straight(origin, aim) is not None:
        return []
    detour = metres + 4 * view.temper.sector_metres
    near = [c for c in ground.crossings if dist(origin, c.at) + dist(c.at, aim) <= detour]
    reason = f"the river bars the way to {place}"
    if any(crossing not in broken for crossing in near):
        return []
    if wreck := min(near, key=lambda crossing: dist(origin, crossing.at), default=None):
        return [Decision(sappers[0].name, Task("bridge", Place(wreck.at)), reason)]
    for pace in range(int(metres / _PACES)):
        at = toward(origin, along, pace * _PACES)
        site = ground.bridge_site(at)
        if site is not None and dist(site, at) <= _PACES:
            return [Decision(sappers[0].name, Task("bridge", Place(site)), reason)]
    return []
