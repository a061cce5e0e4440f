"""Guarding a crossing by which a river line could be turned. All of it is ours."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist
from operator import itemgetter

from battlesim.core.measures import Point, direction, heading, nearest
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.ground import Ground, is_on_a_crossing
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import Front
from battlesim.doctrine.layout.lines import along, is_over_the_water, is_sapper, middle, onward
from battlesim.doctrine.situation import Enemy, Situation, about, apart, worth

BARS_METRES = 1000.0
"""Troops this near a crossing dispute it."""
_MINDS_METRES = 4000.0  # From his place to a crossing, and from that to the enemy.
_BEHIND_IT_METRES = 300.0  # Out of musket shot from the far bank.
_WORTH_GUARDING = 0.25  # Of his foot: what the enemy must have free to use it.
_MOST_SPARED = 1 / 3  # Of his foot.


def guard_crossings(situation: Situation, desk: Desk, front: Front) -> None:
    """Keep foot at each crossing near a place that he holds, while the enemy over the water could
    use it. To one that has none he sends a body, if he can spare it."""
    picture = situation.picture
    if not picture.ground.crossings or front.role == "waiting":
        return
    held = [g.at for g in front.goals if g.is_held and not is_on_a_crossing(picture.ground, g.at)]
    foot = [body for body in front.bodies if body.branch == "foot" and not is_sapper(body)]
    if not (held and foot and picture.leader in situation.temper.planning_leaders):
        return
    is_content = all(goal.is_held for goal in front.goals)  # Or a great body is for the attack.
    unguarded = []
    for crossing in picture.ground.crossings:
        at, place = crossing.at, nearest(held, crossing.at)
        is_near = crossing not in picture.broken and dist(at, place) <= _MINDS_METRES
        post = _post(picture.ground, at, place) if is_near else None
        enemies = _free_to_cross(situation, at, post, place) if post else []
        if post is None or worth(enemies) <= _WORTH_GUARDING * worth(foot):
            continue
        guard = _guard_of(situation, foot, at)
        if guard is None and dist(at, place) > BARS_METRES:
            unguarded.append((dist(at, place), post, at, enemies))
        elif guard and (guard.worth <= _MOST_SPARED * worth(foot) or is_content):
            desk.keep([guard])
    if unguarded and (picture.is_top or picture.has_main_body):  # Or a neighbour may be there.
        _, post, at, enemies = min(unguarded, key=itemgetter(0))
        _send(situation, desk, foot, post, at, enemies)


def _free_to_cross(situation: Situation, crossing: Point, post: Point, place: Point) -> list[Enemy]:
    """Those beyond it, but for any who are at grips with the place by another crossing."""
    inland = direction(crossing, post, (0.0, 0.0))
    return [
        enemy
        for enemy in situation.near(crossing, _MINDS_METRES)
        if enemy.branch != "guns"
        and along(enemy.at, crossing, inland) < 0
        and (dist(enemy.at, place) > BARS_METRES or dist(enemy.at, crossing) <= BARS_METRES)
        and is_over_the_water(situation.picture.ground, place, enemy.at)
    ]


def _guard_of(situation: Situation, foot: Sequence[Subordinate], at: Point) -> Subordinate | None:
    """The steady body that stands nearest to a crossing, or is going to, if that is near enough."""

    def metres(body: Subordinate) -> float:
        return apart(body, at) if body.settled else dist(situation.aim(body), at)

    standing = (b for b in foot if b.status == "steady" and not situation.is_attacking(b))
    guard = min(standing, key=metres, default=None)
    return guard if guard and metres(guard) <= BARS_METRES else None


@lru_cache(maxsize=64)
def _post(ground: Ground, crossing: Point, place: Point) -> Point | None:
    """Square behind a crossing, if that leads straight to the bank that a place is on."""
    way = ground.going({}).route(place, crossing)
    if way is None or (way := way.until(max(0.0, way.efforts[-1] - _BEHIND_IT_METRES))).gates:
        return None
    ashore = way.points[-1]
    ring = (onward(crossing, heading(bearing), _BEHIND_IT_METRES) for bearing in range(0, 360, 20))
    bank = [(at, 1.0) for at in ring if not is_over_the_water(ground, ashore, at)]
    inland = direction(crossing, middle([(ashore, 1.0), *bank]), (0.0, 0.0))
    post = onward(crossing, inland, _BEHIND_IT_METRES)
    return ashore if is_over_the_water(ground, ashore, post) else post


def _send(
    situation: Situation,
    desk: Desk,
    foot: Sequence[Subordinate],
    post: Point,
    crossing: Point,
    enemies: Sequence[Enemy],
) -> None:
    """The nearest who can be spared, if they would be there before the enemy."""
    metres = min(dist(enemy.at, crossing) for enemy in enemies)
    able = [
        body
        for body in foot
        if body.worth <= _MOST_SPARED * worth(foot)
        and desk.is_spare(body)
        and desk.may_send(body, post, to_a_threat=True)
        and situation.march_by_land(body, post) <= situation.march(body, metres)
    ]
    if guard := min(able, key=lambda body: dist(body.at, post), default=None):
        task = Task("hold", Place(post), facing=direction(post, crossing, (0.0, 1.0)))
        reason = f"{about(enemies)} could turn the river by an open crossing; rather than leave it"
        desk.give(guard, task, reason, max(enemy.seen for enemy in enemies))
