"""Answering the enemy: reserves, reliefs, flanks, pursuit, and the guns. All of it is ours.

Each public function returns the decision of one kind that the moment calls for, most often none.
"""

from collections.abc import Iterator, Sequence
from math import dist

from battlesim.core.measures import TURN, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.picture import Decision, Sighting, Subordinate
from battlesim.doctrine.appreciation import (
    SAME_SPOT,
    Appreciation,
    bound_for,
    doing,
    nearest,
    newest,
    position_of,
    share_lost,
    toward,
)
from battlesim.doctrine.approaches import FiringLine, off_line, shelter
from battlesim.doctrine.attacks import draw_off, skirmish
from battlesim.doctrine.layout import centre_of

_BEATEN = frozenset({"routing", "rallying", "spent"})
_TELLING = 5 / 6  # Of a gun's range, within which its fire is worth the powder.


def call_off(view: Appreciation) -> list[Decision]:
    """Stop an assault of his own that has lost its odds, and any attack of his at nightfall."""
    for body in view.in_hand:
        do = None if body.branch == "guns" else doing(body)
        if do not in ("advance", "screen") or body.settled or body.is_command:
            continue
        if body.hold != "free" or view.picture.hold != "free" or not view.may_order(body):
            continue
        enemies = view.enemies_near(bound_for(body), view.reach / 2) or view.facing(body)
        if not enemies or view.time_is_short():
            continue
        foe = nearest(enemies, body.at)
        if view.picture.dark:
            return [draw_off(view, body, foe, "night has fallen")]
        met = view.total(enemies) * shelter(view, foe.at, body.at)
        ours = view.ours_at(foe.at)
        if do == "advance" and ours < met * view.temper.call_off_odds:
            return [draw_off(view, body, foe, f"the attack on {foe.name} has failed")]
    return []


def commit_reserve(view: Appreciation) -> list[Decision]:
    """Send the nearest spare troops where the odds against us are believed the worst."""
    temper = view.temper
    if not view.spare() and not _tied(view):
        return []
    for odds, at, name, enemies in sorted(_needs(view), key=lambda need: -need[0]):
        if odds < temper.commit_odds:
            break
        reason = f"the need is greatest at {name}"
        bodies = [body for body in view.spare() if dist(body.at, at) <= 4 * temper.sector_metres]
        if not bodies and odds >= temper.override_odds and view.picture.hold != "binding":
            bodies = [body for body in _tied(view) if dist(bound_for(body), at) > view.reach]
            reason = f"{reason}, whatever was written"
        if decisions := _send_in(view, bodies, enemies, at, reason, newest(enemies)):
            return decisions
    return []


def _needs(view: Appreciation) -> Iterator[tuple[float, Point, str, list[Sighting]]]:
    """The odds against us wherever we are on the defensive. A failing attack is not a need."""
    ours = [o.at for o in view.picture.objectives if o.holder == view.picture.side]
    for body in view.bodies:
        if _only_checked(view, body, ours):
            continue
        going_in = not body.settled or body.name in view.memory.posts
        attacking = doing(body) in ("advance", "screen") and body.hold == "free" and going_in
        pressed = body.engaged or doing(body) in (None, "hold") or body.name in view.garrisons
        if pressed and (body.is_command or not attacking) and (enemies := view.facing(body)):
            name = view.garrisons[body.name].name if body.name in view.garrisons else None
            there = view.ours_at(nearest(enemies, body.at).at)
            odds = view.total(enemies) / max(there, view.strength(body), 1.0)
            yield odds, body.at, name or f"the position of {body.name}", enemies


def _only_checked(view: Appreciation, body: Subordinate, ours: Sequence[Point]) -> bool:
    """Whether he has sent a unit forward, and it has met the enemy with nothing of ours to defend.
    Reserves who cannot help it by fire would only make an assault in driblets."""
    if view.by_fire or not view.temper.skirmish_minutes or not view.picture.objectives:
        return False
    sent = body.task is not None and body.hold == "free" and not body.is_command
    return sent and all(dist(at, body.at) > view.temper.sector_metres for at in ours)


def _tied(view: Appreciation) -> list[Subordinate]:
    """Troops under a written order who have no fight of their own."""
    return [
        body
        for body in view.standing_by
        if (body.hold == "written" or body.earmarked)
        and body.status == "steady"
        and body.name not in view.ordered
        and not (body.engaged or view.facing(body))
        and body.name not in view.garrisons
    ]


def _send_in(
    view: Appreciation,
    bodies: Sequence[Subordinate],
    enemies: Sequence[Sighting],
    need: Point,
    reason: str,
    news: int | None,
) -> list[Decision]:
    """Foot fire on an enemy who stands off, and go in at one who has closed."""
    foe = nearest(enemies, need)
    foot = [body for body in bodies if body.branch == "foot" and not body.is_command]
    standing_off = dist(foe.at, need) > view.shot / 2
    by_fire = foot and standing_off and view.by_fire
    if by_fire and (best := FiringLine(view).best(foot, enemies)):
        return [skirmish(view, *best, reason)._replace(news=news)]
    # Horse are not thrown at foot.
    firm = foe.branch == "foot"
    able = [body for body in bodies if body.branch == "foot" or body.is_command or not firm]
    body = min(able, key=lambda body: dist(body.at, need), default=None)
    if body is None:
        return []
    return [Decision(body.name, Task("advance", position_of(foe)), reason, news)]


def relieve(view: Appreciation) -> list[Decision]:
    """Send fresh troops up beside a shaken or silent body, and draw it back once they are there.

    One that is worn out is drawn back in any case, unless it holds an objective.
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
            and other.branch != "guns"
            and other is not body
            and doing(other) != "reserve"
        ]
        reach = view.reach + body.frontage / 2 * body.is_command
        beside = [other for other in fresh if dist(other.at, foe.at) <= reach + other.frontage / 2]
        if view.may_order(body) and body.name not in view.garrisons and not view.time_is_short():
            if share_lost(body) >= temper.worn_share:
                return [draw_off(view, body, foe, "it is fought out")]
            tired = share_lost(body) >= temper.relief_share or body.short_of_ammunition
            if beside and tired and body.engaged and view.picture.hold != "binding":
                return [draw_off(view, body, foe, f"{beside[0].name} has relieved it")]
        coming = any(dist(bound_for(other), foe.at) <= reach for other in fresh)
        failing = doing(body) == "advance" and body.hold == "free" and not body.settled
        failing |= body.name in view.memory.posts and doing(body) == "screen"
        if body.engaged and not (beside or coming or failing):
            spare = [other for other in view.spare() if other.status == "steady"]
            reason = f"to relieve {body.name}"
            if decisions := _send_in(view, spare, enemies, body.at, reason, body.seen):
                return decisions
    return []


def answer_fire(view: Appreciation) -> list[Decision]:
    """Troops who stand in the open under the fire of an enemy who keeps his distance extend."""
    if not view.by_fire:
        return []
    for body in view.troops:
        if not body.engaged or body.branch != "foot" or body.is_command or body.hold != "free":
            continue
        if doing(body) not in (None, "hold", "reserve") or body.name in view.garrisons:
            continue
        if not view.may_order(body) or not (enemies := view.facing(body)):
            continue
        foe = nearest(enemies, body.at)
        stands_off = dist(foe.at, body.at) > view.reach * 2 / 3 and not view.is_moving(foe)
        if stands_off and shelter(view, body.at, foe.at) == 1:
            task = Task("screen", Place(body.at, "its ground"))
            return [Decision(body.name, task, f"to answer the fire of {foe.name}", foe.seen)]
    return []


def guard_flank(view: Appreciation) -> list[Decision]:
    """Face an enemy who is round the end of the line, or whose captured order sends him there."""
    picture, temper = view.picture, view.temper
    if not any(doing(body) in (None, "reserve") for body in view.spare()):
        return []
    line = [b for b in view.troops if b.engaged or (b.settled and doing(b) in (None, "hold"))]
    if not line:
        return []
    centre = centre_of(line)
    half = max(dist(body.at, centre) + body.frontage / 2 for body in line)
    near = [e for e in view.enemies_near(centre, half + temper.flank_metres) if e.branch != "guns"]
    met = {enemy.name for body in line for enemy in view.facing(body)} if near else set()
    threats = [(e.at, f"{e.name} threatens the flank", e.seen) for e in near if e.name not in met]
    threats += [
        (taken.at, f"a captured order sends {taken.to} round the flank", taken.taken)
        for taken in picture.intercepts
        if taken.do in ("advance", "march")
        and view.now - taken.taken <= 3 * view.patience
        and dist(taken.at, centre) <= half + temper.flank_metres
    ]
    # The front is toward the enemy's main body, or else away from home.
    ahead = direction(picture.home, centre, (0.0, 0.0))
    main_body = view.enemies_near(centre, half + 2 * temper.sector_metres) if threats else []
    if len(main_body) > 2:
        x, y = (sorted(e.at[axis] for e in main_body)[len(main_body) // 2] for axis in (0, 1))
        ahead = direction(centre, (x, y), ahead)
    for at, reason, seen in sorted(threats, key=lambda threat: dist(threat[0], centre)):
        forward = (at[0] - centre[0]) * ahead[0] + (at[1] - centre[1]) * ahead[1]
        across = abs((at[0] - centre[0]) * ahead[1] - (at[1] - centre[1]) * ahead[0])
        if forward > max(across - half, 0.0) / 2 or (across <= half and forward >= 0):
            continue
        wing = min(line, key=lambda body: dist(body.at, at))
        out = min(wing.frontage / 2 + SAME_SPOT, dist(wing.at, at))
        post = toward(wing.at, direction(wing.at, at, ahead), out)
        # A guard who is there, or on his way, is by now the nearest to the threat himself.
        if wing.name in view.memory.guards or any(
            body is not wing and dist(bound_for(body), at) <= dist(post, at) + SAME_SPOT / 2
            for body in view.troops
        ):
            continue
        others = [
            body for body in view.spare() if body is not wing and doing(body) in (None, "reserve")
        ]
        if guard := min(others, key=lambda body: dist(body.at, post), default=None):
            view.memory.guards.add(guard.name)
            return [Decision(guard.name, Task("hold", Place(post, "the flank")), reason, seen)]
    return []


def pursue(view: Appreciation) -> list[Decision]:
    """Loose idle cavalry on beaten troops whom it can reach without meeting formed ones."""
    horse = [body for body in view.spare() if body.branch == "horse"]
    if not horse:
        return []
    chased = [body.task.target for body in view.bodies if body.task and not body.settled]
    for enemy in view.picture.enemies:
        if enemy.status not in _BEATEN or enemy.name in chased or enemy.branch == "guns":
            continue
        body = min(horse, key=lambda body: dist(body.at, enemy.at))
        metres = dist(body.at, enemy.at)
        if metres > view.temper.pursuit_metres or view.now - enemy.seen > TURN:
            continue
        formed = view.enemies_near(body.at, metres + view.reach)
        if all(off_line(other.at, body.at, enemy.at) > view.reach for other in formed):
            until = view.delivery(body) + view.march_time(metres) + view.patience
            task = Task("advance", enemy.name, until=until, then=Task("reserve", Place(body.at)))
            return [Decision(body.name, task, f"to pursue {enemy.name}", enemy.seen)]
    return []


def bring_up_guns(view: Appreciation) -> list[Decision]:
    """Give a battery with nothing to shoot at the most exposed enemy before our troops."""
    reach = view.picture.weapons.gun_metres * _TELLING
    cover = reach * 1.3 if view.by_fire else view.temper.forming_up_metres + view.reach
    for body in view.in_hand:
        if body.branch != "guns" or not view.troops or not view.may_order(body):
            continue
        if doing(body) == "bombard":
            if not view.has_had_time(body) or view.enemies_near(bound_for(body), view.reach):
                continue
        elif body.settled and view.enemies_near(body.at, reach * 0.8):
            continue
        # Guns go no farther forward than troops who can cover them.
        covered = [
            enemy
            for enemy in view.enemies_near(body.at, reach + 2 * view.temper.sector_metres)
            if enemy.branch == "foot"
            and not view.is_moving(enemy)
            and _shows(view, body.at, enemy)
            and any(dist(other.at, enemy.at) <= cover for other in view.troops)
        ]
        if covered:
            foe = min(covered, key=lambda e: dist(e.at, body.at) * shelter(view, e.at, body.at))
            task = Task("bombard", position_of(foe))
            return [Decision(body.name, task, f"to shake {foe.name}", foe.seen)]
    return []


def _shows(view: Appreciation, battery: Point, enemy: Sighting) -> bool:
    """Whether guns that come up from where they are will see an enemy before they are too near."""
    side = direction(enemy.at, battery, (0.0, 1.0))
    metres = view.picture.weapons.gun_metres * _TELLING * 0.75
    spot = toward(enemy.at, side, min(metres, dist(battery, enemy.at)))
    clear = not view.enemies_near(spot, view.reach * 1.2)
    return clear and view.picture.ground.in_sight(*spot, *enemy.at)


def repeat_unanswered(view: Appreciation) -> list[Decision]:
    """Send a second copy of an order of his own that seems never to have arrived."""
    memory = view.memory
    for body in view.bodies:
        task, due = body.task, memory.due.get(body.name)
        if body.acknowledged or task is None or due is None or body.hold != "free":
            continue
        # He waits longer for one that he has had no word of.
        overdue = body.seen > due + view.patience or view.now > due + 3 * view.patience
        if overdue and memory.repeated.get(body.name) != task and view.may_order(body):
            memory.repeated[body.name] = task
            return [Decision(body.name, task, "the first copy has had no answer", body.seen)]
    return []
