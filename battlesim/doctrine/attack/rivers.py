"""Turning a river line by a crossing that the enemy has left open. All of it is ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

from battlesim.core.measures import HOUR, Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.ground import is_on_a_crossing
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.defence.crossings import BARS_METRES
from battlesim.doctrine.layout.assault import Manner
from battlesim.doctrine.layout.lines import centre_of, is_over_the_water, is_sapper
from battlesim.doctrine.layout.shares import share_out
from battlesim.doctrine.situation import Situation, without, worth

_ANOTHER_METRES = 1200.0  # A crossing that is nearer the first is part of the same fight.
_DETOUR_METRES = 8000.0
_PLANS_FROM_METRES = 5000.0
_TOO_FEW = 0.15  # Of his worth: so few do not bar a crossing.
_THE_WING = 0.6  # Of his foot.
_TO_FIGHT = 2 * HOUR


def turn_the_river(
    situation: Situation, task: Task, bodies: Sequence[Subordinate], manner: Manner
) -> dict[str, Task] | None:
    """The shares of an attack over a crossing that is barred, if a wing has time to go round by
    another. The rest stay before the enemy, and go in when it is due. None: there is no such way.
    """
    picture = situation.picture
    foot = [body for body in bodies if body.branch == "foot" and body.men and not is_sapper(body)]
    is_plain = task.do == "advance" and not (task.via or task.abreast or task.after or task.until)
    is_able = picture.leader in situation.temper.planning_leaders and picture.hold != "binding"
    if not (is_plain and is_able and len(foot) > 1 and isinstance(task.target, Place)):
        return None
    origin, aim = centre_of(foot), task.target.at
    found = _open_crossing(situation, origin, aim, worth(foot))
    if found is None:
        return None
    crossing, detour = found
    due = max(situation.now, task.start or 0) + round(situation.march(foot[0], detour))
    if due + situation.time_to(foot[0], aim) + _TO_FIGHT > situation.deadline:
        return None
    foot.sort(key=lambda body: dist(body.at, crossing))
    wing = foot[: min(len(foot) - 1, round(_THE_WING * len(foot)))]
    wing += [body for body in bodies if body.branch == "horse"]
    rest = without(bodies, wing)
    return share_out(picture, replace(task, via=(crossing,)), wing) | share_out(
        picture, task, rest, replace(manner, zero_hour=due, flank=0, converges=False)
    )


def _open_crossing(
    situation: Situation, origin: Point, aim: Point, strength: float
) -> tuple[Point, float] | None:
    """The nearest that is not barred, if the one on his way is; and the metres that it adds."""
    picture, ground = situation.picture, situation.picture.ground
    if len(ground.crossings) < 2 or dist(origin, aim) > _PLANS_FROM_METRES:
        return None
    if is_on_a_crossing(ground, aim) or not is_over_the_water(ground, origin, aim):
        return None

    def by(at: Point) -> float:
        return dist(origin, at) + dist(at, aim)

    def is_barred(at: Point) -> bool:
        return worth(situation.near(at, BARS_METRES)) > _TOO_FEW * strength

    def spans_it(at: Point) -> bool:
        """Whether it is the only crossing on the way by it."""
        ways = (ground.going({}).route(origin, at), ground.going({}).route(at, aim))
        return all(ways) and len({gate for way in ways if way for _, gate in way.gates}) <= 1

    standing = sorted((c.at for c in ground.crossings if c not in picture.broken), key=by)
    if len(standing) < 2 or not is_barred(first := standing[0]):
        return None
    for at in standing[1:]:
        if (detour := by(at) - by(first)) > _DETOUR_METRES:
            break
        if dist(at, first) >= _ANOTHER_METRES and not is_barred(at) and spans_it(at):
            return at, detour
    return None
