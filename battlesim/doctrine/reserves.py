"""Committing reserves, and relieving troops who are worn. All of it is ours."""

from collections.abc import Iterator, Sequence
from math import dist
from typing import NamedTuple

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Sighting, Subordinate
from battlesim.doctrine.appreciation import (
    POSITION_OF,
    Appreciation,
    bound_for,
    doing,
    metres_from,
    nearest,
    newest,
    position_of,
    reaches,
    share_lost,
    toward,
)
from battlesim.doctrine.approaches import FiringLine
from battlesim.doctrine.attacks import draw_off, skirmish

OUTPOST = 5  # No body is sent to save one that is so many times smaller, unless it is a garrison.
_MOST_NEEDS = 8  # That he weighs at one look.
_AN_ARMY = 5  # Bodies, of which he keeps the last reserve for the worst.


class _Need(NamedTuple):
    """A body of ours that is hard pressed."""

    odds: float
    body: Subordinate
    place: str
    enemies: Sequence[Sighting]


def commit_reserve(view: Appreciation) -> list[Decision]:
    """Send the nearest spare troops where the odds against us are believed the worst."""
    temper, spare = view.temper, view.spare()
    if view.now < view.memory.next_commitment or not (spare or _tied(view)):
        return []
    least = temper.commit_odds * (2 if len(spare) == 1 and len(view.troops) >= _AN_ARMY else 1)
    needs = sorted(_needs(view), key=lambda need: -need.odds)
    for odds, body, place, enemies in needs[:_MOST_NEEDS]:
        if odds < least:
            break
        reason = f"the need is greatest at {place}"
        helpers = _within_call(view, spare, body)
        if not helpers and odds >= temper.override_odds and view.picture.hold != "binding":
            tied = [other for other in _tied(view) if dist(bound_for(other), body.at) > view.reach]
            helpers, reason = _within_call(view, tied, body), f"{reason}, whatever was written"
        if decisions := _send_in(view, helpers, enemies, body, reason, newest(enemies)):
            return decisions
    return []


def _needs(view: Appreciation) -> Iterator[_Need]:
    """The odds against us wherever we are on the defensive. A failing attack is not a need."""
    ours = [o.at for o in view.picture.objectives if o.holder == view.picture.side]
    for body in view.bodies:
        do, garrison = doing(body), view.garrisons.get(body.name)
        going_in = not body.settled or body.name in view.memory.posts
        attacking = do in ("advance", "screen") and body.hold == "free" and going_in
        pressed = body.engaged or garrison or (do in (None, "hold") and not body.is_command)
        if not pressed or do == "withdraw" or (attacking and not body.is_command):
            continue
        if not _only_checked(view, body, ours) and (enemies := view.facing(body)):
            there = max(view.ours_at(nearest(enemies, body.at).at), view.strength(body), 1.0)
            place = garrison.name if garrison else POSITION_OF + body.name
            yield _Need(view.total(enemies) / there, body, place, enemies)


def _only_checked(view: Appreciation, body: Subordinate, ours: Sequence[Point]) -> bool:
    """Whether he has sent a unit forward, and it has met the enemy with nothing of ours to defend.
    Reserves who cannot help it by fire would only make an assault in driblets."""
    if view.by_fire or not view.temper.skirmish_minutes or not view.picture.objectives:
        return False
    sent = body.task is not None and body.hold == "free" and not body.is_command
    return sent and all(dist(at, body.at) > view.temper.sector_metres for at in ours)


def _tied(view: Appreciation) -> list[Subordinate]:
    """Troops under a written order who have no enemy before them."""
    return [
        body
        for body in view.standing_by
        if (body.hold == "written" or body.earmarked)
        and body.status == "steady"
        and body.name not in view.ordered
        and not (body.engaged or view.enemies_near(body.at, 2 * view.reach + body.frontage / 2))
        and body.name not in view.garrisons
    ]


def _within_call(
    view: Appreciation, bodies: Sequence[Subordinate], friend: Subordinate
) -> list[Subordinate]:
    """Those who could reach a friend in time, and are not too good to be spent on him."""
    for other in view.bodies_about(friend.at):
        if view.is_coming_up(other) and metres_from(friend, bound_for(other)) <= view.reach:
            return []  # One at a time.
    holds = friend.name in view.garrisons
    return [
        body
        for body in bodies
        if body is not friend
        and (holds or body.men <= OUTPOST * friend.start_men)
        and view.is_within(body, friend.at, view.temper.sector_metres * (2 + body.is_command))
    ]


def _send_in(
    view: Appreciation,
    bodies: Sequence[Subordinate],
    enemies: Sequence[Sighting],
    friend: Subordinate,
    reason: str,
    news: int | None,
) -> list[Decision]:
    """Help joins an attack, and goes in at an enemy who has closed. Against one who stands off it
    forms on its friend, or skirmishes if its muskets carry."""
    spot = _hardest_pressed(view, friend, enemies)
    foe = nearest(enemies, spot)
    foot = [body for body in bodies if body.branch == "foot" and not body.is_command]
    foot = [body for body in foot if view.by_fire and view.may_extend(body)]
    standing_off = dist(foe.at, spot) > view.shot / 2
    if foot and standing_off and (best := FiringLine(view).best(foot, enemies)):
        return [skirmish(view, *best, reason)._replace(news=news)]
    # Horse are not thrown at foot.
    able = [body for body in bodies if body.branch == "foot" or foe.branch != "foot"]
    wanted = view.total(enemies)

    def cost(body: Subordinate) -> float:
        too_many = max(view.strength(body) / max(wanted, 1.0), 1.0)
        return (dist(body.at, spot) + view.reach) * too_many

    body = min(able, key=cost, default=None)
    if body is None:
        return []
    if body.is_command:
        view.memory.next_commitment = view.delivery(body) + view.patience
    if doing(friend) == "advance" or not (body.is_command or standing_off):
        return [Decision(body.name, Task("advance", position_of(foe)), reason, news)]
    post = Place(_beside(view, body, friend, spot, foe), f"the ground beside {friend.name}")
    if body.is_command and (objective := view.garrisons.get(friend.name)):
        post = Place(objective.at, objective.name)  # So that its general answers for the place.
    task = view.memory.helping[body.name] = Task("hold", post)
    return [Decision(body.name, task, reason, news)]


def _hardest_pressed(view: Appreciation, friend: Subordinate, enemies: Sequence[Sighting]) -> Point:
    """Where a unit stands. Of a command, the unit on its objective, or else nearest the enemy."""
    if not friend.parts:
        return friend.at
    if (objective := view.garrisons.get(friend.name)) is not None:
        return min(friend.parts, key=lambda part: dist(part, objective.at))
    return min(friend.parts, key=lambda part: dist(part, nearest(enemies, part).at))


def _beside(
    view: Appreciation, body: Subordinate, friend: Subordinate, spot: Point, foe: Sighting
) -> Point:
    """Level with a friend, on the side that a body comes from, and within shot of his enemy."""
    dx, dy = direction(spot, foe.at, (0.0, 1.0))
    right = (body.at[0] - spot[0]) * dy - (body.at[1] - spot[1]) * dx >= 0
    metres = min((friend.frontage + body.frontage) / 2, view.reach / 2)
    return toward(spot, (dy, -dx), metres if right else -metres)


def relieve(view: Appreciation) -> list[Decision]:
    """Send fresh troops up beside a shaken or silent body, and draw it back once they are there.

    A unit that is worn out is drawn back in any case, unless it holds an objective.
    """
    temper = view.temper
    for body in view.troops:
        weak = body.status == "shaken" or body.short_of_ammunition or not view.is_fit(body)
        if not weak or not (view.may_order(body) or view.spare()):
            continue
        if doing(body) == "withdraw" or not (enemies := view.facing(body)):
            continue
        foe = nearest(enemies, body.at)
        fresh = [
            other
            for other in view.bodies_about(foe.at)
            if other.status == "steady"
            and other.branch in ("foot", body.branch)
            and other is not body
            and doing(other) not in ("reserve", "withdraw")
        ]
        reach = view.reach + body.frontage / 2 * body.is_command
        beside = [other for other in fresh if reaches(other, foe.at, view.reach)]
        if view.may_order(body) and body.name not in view.garrisons and not view.time_is_short():
            if share_lost(body) >= temper.worn_share and not body.is_command:
                return [draw_off(view, body, foe, "it is fought out")]
            tired = share_lost(body) >= temper.relief_share or body.short_of_ammunition
            tired = tired and not (body.is_command and view.is_fit(body))
            if beside and tired and body.engaged and view.picture.hold != "binding":
                return [draw_off(view, body, foe, f"{beside[0].name} has relieved it")]
        coming = any(dist(bound_for(other), foe.at) <= reach for other in fresh)
        failing = doing(body) == "advance" and body.hold == "free" and not body.settled
        failing |= body.name in view.memory.posts and doing(body) == "screen"
        waiting = view.now < view.memory.next_commitment
        if body.engaged and not (beside or coming or failing or waiting):
            spare = [other for other in view.spare() if other.status == "steady"]
            spare = _within_call(view, spare, body)
            reason = f"to relieve {body.name}"
            if decisions := _send_in(view, spare, enemies, body, reason, body.seen):
                return decisions
    return []
