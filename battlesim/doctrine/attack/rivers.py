"""Turning a river line by a crossing that the enemy has left open. All of it is ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist
from typing import NamedTuple

from battlesim.core.measures import HOUR, Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.ground import is_on_a_crossing
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.attack.courses import is_plain
from battlesim.doctrine.defence.crossings import BARS_METRES
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.layout.assault import Manner
from battlesim.doctrine.layout.lines import centre_of, is_over_the_water, is_sapper, known_ground
from battlesim.doctrine.layout.shares import share_out
from battlesim.doctrine.situation import Situation, without, worth

_ANOTHER_METRES = 1200.0  # A crossing that is nearer the first is part of the same fight.
_DETOUR_METRES = 8000.0
_PLANS_FROM_METRES = 5000.0
_SHORT_OF_IT_METRES = 300.0
_TOO_FEW = 0.15  # Of his worth: so few do not bar a crossing.
_THE_WING = 0.6  # Of his foot.
_TO_FIGHT = 2 * HOUR


class _Detour(NamedTuple):
    barred: Point
    """The near end of the crossing on his way."""
    by: Point
    """The crossing that is open."""
    metres: float
    """What that adds to the march."""


def turn_the_river(
    situation: Situation, desk: Desk, task: Task, bodies: Sequence[Subordinate], manner: Manner
) -> dict[str, Task] | None:
    """The shares of an attack over a crossing that is barred, if a wing has time to go round by
    another. The rest stay before the enemy, and go in when it is due. None: there is no such way.
    """
    picture = situation.picture
    foot = [body for body in bodies if body.branch == "foot" and body.men and not is_sapper(body)]
    is_able = picture.leader in situation.temper.planning_leaders and picture.hold != "binding"
    is_new = is_plain(task) and not manner.beside
    if not (is_new and is_able and len(foot) > 1 and isinstance(task.target, Place)):
        return None
    aim = task.target.at
    detour = _find_a_detour(situation, centre_of(foot), aim, worth(foot))
    if detour is None:
        return None
    due = max(situation.now, task.start or 0) + round(situation.march(foot[0], detour.metres))
    if due + situation.time_to(foot[0], aim) + _TO_FIGHT > situation.deadline:
        return None
    foot.sort(key=lambda body: dist(body.at, detour.by))
    wing = foot[: min(len(foot) - 1, round(_THE_WING * len(foot)))]
    if not all(desk.may_send(body, detour.by) for body in wing):
        return None
    wing += [body for body in bodies if body.branch == "horse" and desk.may_send(body, detour.by)]
    rest = without(bodies, wing)
    waiting = replace(manner, zero_hour=due, flank=0, converges=False)
    shares = share_out(picture, task, rest, waiting)
    for body in rest:
        if body.is_command and (share := shares.get(body.name)) and not share.via:
            # Its general must not go looking for a way round in his turn.
            shares[body.name] = replace(share, via=(detour.barred,))
    return share_out(picture, replace(task, via=(detour.by,)), wing) | shares


def _find_a_detour(
    situation: Situation, origin: Point, aim: Point, strength: float
) -> _Detour | None:
    """By the nearest crossing that is open, if the last on his way is barred."""
    ground = situation.picture.ground
    if len(ground.crossings) < 2 or dist(origin, aim) > _PLANS_FROM_METRES:
        return None
    if is_on_a_crossing(ground, aim) or not is_over_the_water(ground, origin, aim):
        return None
    known = known_ground(situation.picture)
    going, crossings = known.going({}), {each.name: each.at for each in known.crossings}

    def is_barred(at: Point) -> bool:
        return worth(situation.near(at, BARS_METRES)) > _TOO_FEW * strength

    way = going.route(origin, aim)
    gates = [gate for gate in way.gates if gate[1] in crossings] if way else []
    if way is None or not gates or not is_barred(first := crossings[gates[-1][1]]):
        return None
    barred = way.until(max(0.0, gates[-1][0] - _SHORT_OF_IT_METRES)).points[-1]
    straight = dist(origin, first) + dist(first, aim)
    for metres, name, at in sorted(
        (dist(origin, at) + dist(at, aim) - straight, name, at) for name, at in crossings.items()
    ):
        if metres <= _DETOUR_METRES and dist(at, first) >= _ANOTHER_METRES and not is_barred(at):
            # It is over the same water if it joins the same two banks.
            ways = going.route(barred, at), going.route(at, aim)
            if all(each and {gate for _, gate in each.gates} <= {name} for each in ways):
                return _Detour(barred, at, max(0.0, metres))
    return None
