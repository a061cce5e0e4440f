"""A chief's decision to quit the field, and the order in which his troops leave it. All ours."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import dist, fsum
from typing import NamedTuple

from battlesim.core.measures import HOUR, MINUTE, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Holding, Picture, Subordinate
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import FIELD_METRES, lead_in_points
from battlesim.doctrine.layout.lines import along, centre_of, middle, onward
from battlesim.doctrine.layout.shares import share_out
from battlesim.doctrine.memory import Memory
from battlesim.doctrine.situation import (
    A_SHORT_NIGHT,
    AT_HAND,
    Enemy,
    Situation,
    about,
    apart,
    without,
    worth,
)

_WORSTED = 0.6  # Of the loss at which he would quit: with help to come, he falls back on it.
_A_LINE = 0.5  # Of the men in rear. Fewer are outposts, and their fate decides nothing.
_A_FEW = 0.1  # Of his men. More who are under binding orders keep him on the field.
_AWAITS_HELP = 4 * HOUR
_WORTH_WAITING_FOR = 0.2  # Of the enemy before him.
_PRESSES_METRES = 3000.0
_LEAST_METRES = 5000.0  # A retreat goes at least this far.
_FRESH = 0.9  # Of its worth.
_BEHIND_THE_LINE_METRES = 600.0
_REARGUARD_STANDS = 30 * MINUTE  # After the others have been sent their orders.


class Plight(NamedTuple):
    """How a chief's line stands, and what help it could fall back on."""

    line: Sequence[Subordinate]
    lost: float
    """Of its worth."""
    help: tuple[Holding, list[Subordinate]] | None
    """A place, and the fresh troops who could meet it there."""

    @classmethod
    def of(cls, situation: Situation) -> "Plight":
        """As he believes it to be."""
        line, in_rear = _line_and_rear(situation)
        may_be_helped = in_rear and any(body.men for body in line)
        help_at = _help_to_come(situation, line, in_rear) if may_be_helped else None
        return cls(line, _share_lost(situation, line), help_at)


def quit_the_field(
    situation: Situation, desk: Desk, plight: Plight, memory: Memory
) -> Decision | None:
    """If he is far outmatched, and has either lost the fight or nothing to fight for.
    A beaten army slips away by night, though nobody presses it."""
    picture, bodies = situation.picture, situation.bodies
    if not picture.may_quit or picture.hold == "binding":
        return None
    is_worsted = plight.lost >= _WORSTED * situation.temper.beaten_share
    if is_worsted and plight.help:
        return _fall_back(situation, plight.line, *plight.help)
    if 2 * sum(body.men for body in bodies if body.retreating) > sum(body.men for body in bodies):
        return None  # They have not waited for him.
    bound = sum(body.men for body in bodies if body.hold == "binding")
    if bound > _A_FEW * sum(body.men for body in bodies):
        return None
    why = _cause_to_quit(situation, desk, is_worsted)
    enemies, danger = _danger(situation, bodies, _PRESSES_METRES) if why else ([], 0.0)
    if why and danger >= situation.temper.withdraws_at:
        why = f"{why}, and {about(enemies)} have {danger:.0%} to beat him"
    elif picture.dark and _is_past_saving(situation):
        why = "the day is lost, and the dark will cover his retreat"
    else:
        return None
    return _retreat(situation, why, enemies, memory.enemy_came_from)


def _retreat(
    situation: Situation, why: str, enemies: Sequence[Enemy], came_from: Point | None
) -> Decision:
    """Toward home. If he is there already: away from where the enemy came, unless the `enemies`
    have got behind him."""
    picture = situation.picture
    centre = _main_body(situation, situation.bodies)
    way = direction(centre, picture.home, (0.0, 1.0))
    if enemies and dist(centre, picture.home) <= _PRESSES_METRES:
        enemy = middle((enemy.at, enemy.men) for enemy in enemies)
        way = direction(came_from or enemy, picture.home, way)
        if min(along(enemy, at, way) for at in (centre, picture.home)) > 0:
            way = direction(enemy, centre, way)
    refuge = Place(onward(centre, way, max(_LEAST_METRES, dist(centre, picture.home))))
    news = max((enemy.seen for enemy in enemies), default=None)
    return Decision(picture.name, Task("withdraw", refuge), f"{why}; rather than stand", news)


def _is_past_saving(situation: Situation) -> bool:
    """Whether he is beaten and behind, and has no other day to come."""
    return (
        situation.picture.ends - situation.now < A_SHORT_NIGHT
        and lead_in_points(situation) < 0
        and _share_lost(situation, situation.forces) >= situation.temper.beaten_share
    )


def _cause_to_quit(situation: Situation, desk: Desk, is_worsted: bool) -> str | None:
    picture = situation.picture
    if is_worsted:
        is_over = picture.dark or situation.deadline - situation.now <= HOUR
        if is_over and lead_in_points(situation) < 0:
            return "the day is lost"
        if (lost := _share_lost(situation, situation.forces)) >= situation.temper.beaten_share:
            holds_on = lead_in_points(situation) > 0 and picture.ends - situation.now <= HOUR
            return None if holds_on else f"{lost:.0%} of his strength is gone"
    is_free = picture.hold == "free" and not picture.awaited and not picture.objectives
    is_free = is_free and all(desk.is_free(b) and not b.awaited for b in situation.bodies)
    return "he has nothing to hold" if is_free else None


def keep_help_in_hand(situation: Situation, desk: Desk, plight: Plight) -> None:
    """Fresh troops on whom his line may have to fall back are not spent on an attack, while it is
    outmatched, or is worn and has an enemy before it who still has some chance."""
    if plight.help is None:
        return
    temper, (_, danger) = situation.temper, _danger(situation, plight.line, _PRESSES_METRES)
    is_worn = plight.lost >= _WORSTED * temper.beaten_share / 2
    if danger >= (temper.calls_off_at if is_worn else 0.5):
        desk.keep(plight.help[1])


def _line_and_rear(situation: Situation) -> tuple[list[Subordinate], list[Subordinate]]:
    """Those who are in the fight, and fresh troops out of it. Outposts alone make no line."""
    in_rear = [
        body
        for body in situation.bodies
        if body.status == "steady"
        and not body.retreating
        and situation.nearest_enemy(body) > _PRESSES_METRES
    ]
    line = without(situation.forces, in_rear)
    are_outposts = sum(b.start_men for b in line) < _A_LINE * sum(b.start_men for b in in_rear)
    return [] if are_outposts else line, in_rear


def _share_lost(situation: Situation, forces: Sequence[Subordinate]) -> float:
    """Of the worth of those of them who are on his own field."""
    if not any(body.men for body in forces):
        return 0.0
    centre = _main_body(situation, forces)
    there = [body for body in forces if dist(body.at, centre) <= FIELD_METRES]
    full = fsum(body.full_worth for body in there)
    # Those who are giving ground count for nothing in a fight, but they are not gone.
    going = sum(body.men for body in there if body.retreating) * situation.picture.forecast.shaken
    return 1 - (worth(there) + going) / full if full else 0.0


def _help_to_come(
    situation: Situation, line: Sequence[Subordinate], in_rear: Sequence[Subordinate]
) -> tuple[Holding, list[Subordinate]] | None:
    """His rearmost objective, and the fresh troops who are there or could still be, if many."""
    picture, home, centre = situation.picture, situation.picture.home, _main_body(situation, line)
    posts = [
        each
        for each in picture.objectives
        if each.holder == picture.side
        and dist(centre, each.at) + dist(each.at, home) <= dist(centre, home) + _PRESSES_METRES
    ]
    post = min(posts, key=lambda each: dist(each.at, home), default=None)
    if post is None or picture.leader not in situation.temper.planning_leaders:
        return None
    left = min(situation.deadline - situation.now, _AWAITS_HELP)
    coming = [
        body
        for body in in_rear
        if dist(body.at, centre) > _PRESSES_METRES
        and (body.awaited or dist(situation.aim(body), post.at) <= _PRESSES_METRES)
        and situation.march_by_land(body, post.at) < left
    ]
    is_enough = worth(coming) >= _WORTH_WAITING_FOR * worth(situation.near(centre, FIELD_METRES))
    return (post, coming) if coming and is_enough else None


def _fall_back(
    situation: Situation,
    line: Sequence[Subordinate],
    post: Holding,
    coming: Sequence[Subordinate],
) -> Decision | None:
    """His `line` gives ground, to be joined by fresh troops; but not to a post that is too near
    to shake the enemy off, or a second time."""
    enemies, danger = _danger(situation, line, _PRESSES_METRES)
    is_too_near = dist(_main_body(situation, line), post.at) <= _PRESSES_METRES
    has_stood = _has_reached(situation, post.at) or _is_threatened(situation, post.at)
    if is_too_near or has_stood or danger < situation.temper.sure_at:
        return None
    reason = (
        f"{about(enemies)} have {danger:.0%} to beat him, and {coming[0].name} can meet him "
        f"at {post.name}; rather than stand"
    )
    task = Task("withdraw", Place(post.at, post.name))
    return Decision(situation.picture.name, task, reason, max(e.seen for e in enemies))


def _has_reached(situation: Situation, at: Point) -> bool:
    """Whether the troops who have been in the fight are back at a place."""
    worn = [body for body in situation.bodies if body.worth < _FRESH * body.full_worth]
    return dist(_main_body(situation, worn or situation.bodies), at) <= AT_HAND


def _is_threatened(situation: Situation, at: Point) -> bool:
    """Whether more than a few fresh troops of his are at a place, and must soon fight for it."""
    fresh = (body for body in situation.bodies if body.worth >= _FRESH * body.full_worth)
    there = worth(body for body in fresh if apart(body, at) <= AT_HAND)
    return _A_FEW * worth(situation.bodies) < there < 2 * worth(situation.near(at, _PRESSES_METRES))


def is_to_rally(picture: Picture, task: Task) -> bool:
    """Whether a retreat is only as far as one of his objectives."""
    return isinstance(task.target, Place) and any(
        o.at == task.target.at for o in picture.objectives
    )


def stand_again(situation: Situation, retreat: Task) -> Decision | None:
    """A retreat of his own ends at the place where he meant to rally, or else when he is again a
    match for those who follow him."""
    picture = situation.picture
    if is_to_rally(picture, retreat) and isinstance(retreat.target, Place):
        if _has_reached(situation, retreat.target.at):
            why = f"he has reached {retreat.target.name}"
        elif _is_threatened(situation, retreat.target.at):
            why = f"the enemy is coming up to {retreat.target.name}"
        else:
            return None
        reason = f"{why}; rather than go on retreating"
        return Decision(picture.name, Task("hold", retreat.target), reason)
    enemies, danger = _danger(situation, situation.bodies, FIELD_METRES)
    if not enemies or danger >= 0.5 or _is_past_saving(situation):
        return None
    reason = f"he is again a match for {about(enemies)}; rather than go on retreating"
    return Decision(situation.picture.name, Task("hold"), reason, max(e.seen for e in enemies))


def withdraw(situation: Situation, task: Task, bodies: Sequence[Subordinate]) -> dict[str, Task]:
    """The most exposed go first. Of three bodies or more, the freshest stays to cover the rest."""
    picture = situation.picture
    standing = _man_the_rallying_place(situation, task, bodies)
    if standing:
        assert isinstance(task.target, Place)
        bodies = [body for body in bodies if body.name not in standing]
        way = direction(task.target.at, picture.home, (0.0, 0.0))
        task = replace(task, target=Place(onward(task.target.at, way, _BEHIND_THE_LINE_METRES)))
    shares = share_out(picture, task, bodies)
    going = sorted((b for b in bodies if b.name in shares), key=situation.nearest_enemy)
    shares = {body.name: shares[body.name] for body in going}
    fit = [
        body
        for body in going
        if body.status == "steady"
        and body.branch != "guns"
        and situation.nearest_enemy(body) <= _PRESSES_METRES
    ]
    if len(fit) >= 3:
        name = max(fit, key=lambda body: body.worth / body.start_men).name
        written = picture.now + situation.desk_time
        until = max(written, task.start or 0) + _REARGUARD_STANDS
        shares[name] = Task("hold", until=until, then=replace(shares.pop(name), start=None))
    return shares | _cover_the_foot(situation, going, shares) | standing


def _cover_the_foot(
    situation: Situation, going: Sequence[Subordinate], shares: Mapping[str, Task]
) -> dict[str, Task]:
    """Horse who could ride clear keep behind the nearest foot, if enemy horse are near."""
    fit = [body for body in going if body.status == "steady"]
    foot = [
        body
        for body in fit
        if body.branch == "foot"
        and any(enemy.branch == "horse" for enemy in situation.near(body.at, _PRESSES_METRES))
    ]
    covers = {}
    for horse in fit:
        if horse.branch == "horse" and foot and situation.nearest_enemy(horse) <= _PRESSES_METRES:
            leader = min(foot, key=lambda body: dist(body.at, horse.at))
            if dist(leader.at, horse.at) <= AT_HAND:
                share = shares[horse.name]
                last = replace(share.then or share, after=leader.name)
                covers[horse.name] = replace(share, then=last) if share.then else last
    return covers


def _man_the_rallying_place(
    situation: Situation, task: Task, bodies: Sequence[Subordinate]
) -> dict[str, Task]:
    """Fresh foot who are there already hold it, and the rest are to rally behind them."""
    picture = situation.picture
    if not (picture.is_top and picture.hold == "free" and is_to_rally(picture, task)):
        return {}  # An order from above is passed down as it was written.
    assert isinstance(task.target, Place)
    fresh = [
        body
        for body in bodies
        if body.branch == "foot"
        and body.status == "steady"
        and body.worth >= _FRESH * body.full_worth
        and dist(body.at, task.target.at) <= AT_HAND
        and situation.nearest_enemy(body) > AT_HAND
    ]
    return share_out(picture, Task("hold", task.target), fresh)


def _main_body(situation: Situation, forces: Sequence[Subordinate]) -> Point:
    """The middle of those of them who are on his own field."""
    bodies, at = [body for body in forces if body.men], situation.picture.at
    return centre_of([body for body in bodies if apart(body, at) <= FIELD_METRES] or bodies)


def _danger(
    situation: Situation, forces: Sequence[Subordinate], metres: float
) -> tuple[list[Enemy], float]:
    """The enemies so near his main body, and their chance against all that could help it."""
    centre = _main_body(situation, forces)
    bodies = [body for body in forces if body.men and dist(body.at, centre) <= FIELD_METRES]
    enemies = [e for e in situation.enemies if any(apart(b, e.at) <= metres for b in bodies)]
    if enemies and situation.picture.broken:
        foe = min(enemies, key=lambda enemy: dist(enemy.at, centre)).at
        bodies = [body for body in bodies if not situation.is_parted(body, foe)] or bodies
    allies = [ally for ally in situation.allies if dist(ally.at, centre) <= FIELD_METRES]
    return enemies, situation.chance(worth(enemies), worth(bodies) + worth(allies))
