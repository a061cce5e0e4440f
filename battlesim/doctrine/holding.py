"""Keeping a position whole with the reserves in hand: gaps in the line, and objectives that are
threatened or lost. All of it is ours."""

from math import dist, inf

from battlesim.core.measures import Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Subordinate
from battlesim.doctrine.appreciation import (
    SAME_SPOT,
    Appreciation,
    bound_for,
    doing,
    metres_from,
    newest,
)
from battlesim.doctrine.reserves import OUTPOST


def fill_gap(view: Appreciation) -> list[Decision]:
    """Put fresh foot in the place of a body that has given way."""
    line = view.memory.line
    for body in view.picture.subordinates:
        if body.status == "steady" and (do := doing(body)) != "withdraw":
            if do not in (None, "hold"):
                line.pop(body.name, None)  # It has been sent elsewhere.
            elif body.settled and body.branch == "foot" and body.name not in line:
                line[body.name] = body.at
            continue
        post = line.get(body.name)
        if post is None or (body.men and not body.is_command and dist(body.at, post) < SAME_SPOT):
            continue
        enemies = view.enemies_near(post, 2 * view.reach)
        if not enemies or _is_manned(view, post):
            continue
        if fresh := _nearest_reserve(view, post, 0, OUTPOST * body.start_men):
            del line[body.name]
            task = Task("hold", Place(post, f"the post of {body.name}"))
            return _commit(view, fresh, task, f"to take the place of {body.name}", body.seen)
    return []


def save_objective(view: Appreciation) -> list[Decision]:
    """Occupy an objective that the enemy is about to walk into, or attack one that he has taken."""
    picture = view.picture
    for objective in picture.objectives:
        name, at = objective.name, objective.at
        his = name in view.memory.garrisoned or (picture.is_top and name in view.memory.once_ours)
        if not his or not (enemies := view.enemies_near(at, 2 * view.reach)):
            continue
        if objective.holder == picture.side:
            if not _is_manned(view, at) and (body := _nearest_reserve(view, at, 0)):
                task = Task("hold", Place(at, name))
                return _commit(view, body, task, f"{name} lies open", newest(enemies))
        elif not any(_is_going_for(view, body, at) for body in view.troops):
            holders = view.total(view.enemies_near(at, view.reach))
            least = holders * view.temper.least_odds
            late = (
                body
                for body in view.in_hand
                if view.is_coming_up(body) and bound_for(body) == at and view.may_order(body)
                if doing(body) == "hold" and view.strength(body) >= least
            )
            if body := next(late, None) or _nearest_reserve(view, at, least):
                task = Task("advance", Place(at, name))
                return _commit(view, body, task, f"to retake {name}", objective.seen)
    return []


def _is_manned(view: Appreciation, at: Point) -> bool:
    """Whether steady foot stand at a point, or are on their way to."""
    return any(
        body.branch == "foot"
        and body.status == "steady"
        and doing(body) != "withdraw"
        and min(metres_from(body, at), dist(bound_for(body), at)) <= SAME_SPOT + body.frontage / 4
        for body in view.bodies_about(at)
    )


def _is_going_for(view: Appreciation, body: Subordinate, at: Point) -> bool:
    attacks = doing(body) in ("advance", "screen") and body.status == "steady"
    return attacks and dist(bound_for(body), at) <= view.reach


def _nearest_reserve(
    view: Appreciation, at: Point, least: float, most: float = inf
) -> Subordinate | None:
    if view.now < view.memory.next_commitment:
        return None
    able = [
        body
        for body in view.spare()
        if body.branch == "foot"
        and body.status == "steady"
        and doing(body) != "hold"
        and least <= view.strength(body) <= most
        and view.is_within(body, at, view.temper.sector_metres * (2 + body.is_command))
    ]
    return min(able, key=lambda body: dist(body.at, at), default=None)


def _commit(
    view: Appreciation, body: Subordinate, task: Task, reason: str, news: int | None
) -> list[Decision]:
    view.memory.helping[body.name] = task
    view.memory.line.pop(body.name, None)
    if body.is_command:
        view.memory.next_commitment = view.delivery(body) + view.patience
    return [Decision(body.name, task, reason, news)]
