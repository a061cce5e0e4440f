"""Answering the enemy: reserves, reliefs, flanks, pursuit, and the guns. All of it is ours.

Each function returns the decisions of one kind that the moment calls for, often none.
"""

from collections.abc import Sequence
from math import dist

from battlesim.core.measures import MINUTE, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.picture import Decision, Sighting, Subordinate
from battlesim.core.words import ATTACKING
from battlesim.doctrine.appreciation import (
    FIGHT_METRES,
    Appreciation,
    bound_for,
    middle,
    newest,
    strength,
    total,
)
from battlesim.doctrine.layout import centre_of

_SECTOR_METRES = 1500.0  # An enemy this near his troops is his business.
_GUN_METRES = 1000.0
_NO_ANSWER = 90 * MINUTE
_LET_IT_WORK = 20 * MINUTE  # An order is given this long before it is changed.


def commit_reserve(view: Appreciation) -> list[Decision]:
    """Send the nearest fresh troops where the odds against us are believed the worst."""
    picture, temper = view.picture, view.temper
    spots = [(body.at, body.name, body.frontage / 2) for body in view.bodies if body.engaged]
    spots += [
        (objective.at, objective.name, 0.0)
        for objective in picture.objectives
        if objective.holder == picture.side and _is_his(view, objective.at)
    ]
    needs = []
    for at, name, half in spots:
        if enemies := view.enemies_near(at, FIGHT_METRES + half):
            odds = total(enemies) / max(view.ours_at(at), 1.0)
            needs.append((odds, at, name, enemies))
    for odds, at, name, enemies in sorted(needs, key=lambda need: -need[0]):
        if odds < temper.commit_odds:
            break
        troops = view.fresh_troops()
        overriding = not troops and odds >= temper.override_odds
        body = _nearest(_tied(view, at) if overriding else troops, at)
        if body is not None:
            foe = min(enemies, key=lambda enemy: dist((enemy.x, enemy.y), at))
            reason = f"the need is greatest at {name}" + (", whatever was written" * overriding)
            return [Decision(body.name, _attack_on(foe), reason, newest(enemies))]
    return []


def _tied(view: Appreciation, need: Point) -> list[Subordinate]:
    """Troops under a written order who are doing nothing for the fight at `need`."""
    return [
        body
        for body in view.bodies
        if body.hold == "written"
        and body.branch != "guns"
        and body.status == "steady"
        and not body.engaged
        and not view.is_garrison(body)
        and not view.enemies_near(body.at, FIGHT_METRES)
        and (body.task is None or body.task.do not in ATTACKING)
        and dist(bound_for(body) or body.at, need) > FIGHT_METRES
    ]


def relieve_shaken(view: Appreciation) -> list[Decision]:
    """Send fresh troops up beside a shaken or silent unit; once they are there, draw it back."""
    picture, temper = view.picture, view.temper
    for body in view.bodies:
        worn = body.status == "shaken" or body.short_of_ammunition
        if not (worn and body.engaged and body.branch != "guns"):
            continue
        enemies = view.enemies_near(body.at, FIGHT_METRES + body.frontage / 2)
        if not enemies or (body.task is not None and body.task.do == "withdraw"):
            continue
        fresh = [
            other
            for other in view.bodies
            if other.branch != "guns" and other.status == "steady" and other is not body
        ]
        reach = FIGHT_METRES + body.frontage / 2
        beside = [o for o in fresh if o.engaged and dist(o.at, body.at) <= reach]
        coming = [
            other
            for other in fresh
            if not other.settled
            and other.task is not None
            and other.task.do in ATTACKING
            and dist(bound_for(other) or other.at, body.at) <= reach
        ]
        foe = min(enemies, key=lambda enemy: dist((enemy.x, enemy.y), body.at))
        if not beside and not coming:
            if relief := _nearest(view.fresh_troops(), body.at):
                return [
                    Decision(relief.name, _attack_on(foe), f"to relieve {body.name}", body.seen)
                ]
        elif beside and temper.relieves and view.may_order(body) and not view.is_garrison(body):
            if picture.now - body.ordered >= _LET_IT_WORK and total(beside) >= total(enemies):
                dx, dy = direction((foe.x, foe.y), body.at, (0.0, 0.0))
                back = temper.reserve_metres
                rear = Place((body.at[0] + dx * back, body.at[1] + dy * back))
                task = Task("withdraw", rear, then=Task("reserve"))
                return [Decision(body.name, task, f"{beside[0].name} has relieved it", body.seen)]
    return []


def guard_flank(view: Appreciation) -> list[Decision]:
    """Face an enemy who has got round the end of the line, or whose captured order sends him there."""
    picture = view.picture
    line = [
        b for b in view.bodies if b.branch != "guns" and not (b.task and b.task.do == "reserve")
    ]
    troops = view.fresh_troops()
    if not line or not troops:
        return []
    centre = centre_of(line)
    half = max(dist(body.at, centre) + body.frontage / 2 for body in line)
    near = view.enemies_near(centre, half + _SECTOR_METRES)
    threats = [
        ((enemy.x, enemy.y), enemy.name, enemy.seen) for enemy in near if enemy.branch != "guns"
    ]
    threats += [
        (taken.at, f"{taken.to}, by a captured order,", taken.taken)
        for taken in picture.intercepts
        if taken.do in ("advance", "march")
        and picture.now - taken.taken <= _NO_ANSWER
        and dist(taken.at, centre) <= half + _SECTOR_METRES
    ]
    ahead = direction(picture.home, centre, (0.0, 0.0))
    if facing_us := [e for e in near if any(dist((e.x, e.y), b.at) <= _GUN_METRES for b in line)]:
        ahead = direction(centre, middle(facing_us), ahead)
    for at, name, seen in sorted(threats, key=lambda threat: dist(threat[0], centre)):
        forward = (at[0] - centre[0]) * ahead[0] + (at[1] - centre[1]) * ahead[1]
        across = abs((at[0] - centre[0]) * ahead[1] - (at[1] - centre[1]) * ahead[0])
        if forward > max(across - half, 0.0) / 2 or (across <= half and forward >= 0):
            continue
        wing = min(line, key=lambda body: dist(body.at, at))
        dx, dy = direction(wing.at, at, ahead)
        out = min(wing.frontage / 2 + 250, dist(wing.at, at))
        post = wing.at[0] + dx * out, wing.at[1] + dy * out
        others = [body for body in troops if body is not wing]
        guarded = any(
            body is not wing and dist(bound_for(body) or body.at, post) <= FIGHT_METRES / 2
            for body in line
        )
        if not guarded and wing.task is not None and wing.task.do == "hold" and not wing.settled:
            continue  # He has just sent it there.
        if not guarded and (guard := _nearest(others, post)):
            return [
                Decision(guard.name, Task("hold", Place(post)), f"{name} threatens the flank", seen)
            ]
    return []


def pursue(view: Appreciation) -> list[Decision]:
    """Loose idle cavalry on runners who have no formed friends about them."""
    horse = [body for body in view.fresh_troops() if body.branch == "horse"]
    chased = {body.task.target for body in view.bodies if body.task and not body.settled}
    for enemy in view.picture.enemies if horse else ():
        beaten = enemy.status in ("routing", "rallying", "spent")
        if not beaten or enemy.name in chased or view.picture.now - enemy.seen > _LET_IT_WORK:
            continue
        at = enemy.x, enemy.y
        body = min(horse, key=lambda body: dist(body.at, at))
        covered = total(view.enemies_near(at, FIGHT_METRES)) > strength(body)
        if dist(body.at, at) <= view.temper.pursuit_metres and not covered:
            task = Task(
                "advance",
                enemy.name,
                until=view.picture.now + _NO_ANSWER,
                then=Task("reserve", Place(body.at)),
            )
            return [Decision(body.name, task, f"to pursue {enemy.name}", enemy.seen)]
    return []


def bring_up_guns(view: Appreciation) -> list[Decision]:
    """Give a battery with nothing to shoot at the enemy whom our troops stand nearest."""
    troops = [body for body in view.bodies if body.branch != "guns"]
    for body in view.bodies:
        task = body.task
        if body.branch != "guns" or not troops or not view.may_order(body):
            continue
        if task is not None and task.do == "bombard":
            aim = bound_for(body)
            if (
                aim is None
                or view.enemies_near(aim, 400)
                or view.picture.now - body.ordered < _NO_ANSWER / 2
            ):
                continue
        elif body not in view.free:
            continue
        if view.enemies_near(body.at, _GUN_METRES * 0.8):
            continue
        ranged = [(min(dist((e.x, e.y), b.at) for b in troops), e) for e in view.enemies]
        metres, foe = min(ranged, key=lambda pair: pair[0], default=(None, None))
        if foe is not None and metres is not None and metres <= _GUN_METRES * 1.2:
            task = Task("bombard", Place((foe.x, foe.y)))
            return [Decision(body.name, task, f"to shake {foe.name}", foe.seen)]
    return []


def repeat_unanswered(view: Appreciation) -> list[Decision]:
    """Send again an order of his own that seems never to have arrived."""
    picture = view.picture
    for body in view.bodies:
        ride = dist(picture.at, body.at) / 2.0  # Seconds, at a poor 7 km/h.
        overdue = picture.now - body.ordered > _NO_ANSWER + 2 * ride
        if body.task is not None and body.hold == "free" and not body.acknowledged and overdue:
            return [Decision(body.name, body.task, "the first copy has had no answer", body.seen)]
    return []


def _is_his(view: Appreciation, at: Point) -> bool:
    near = any(dist(body.at, at) <= _SECTOR_METRES + body.frontage / 2 for body in view.bodies)
    return near or view.picture.is_top


def _nearest(bodies: Sequence[Subordinate], at: Point) -> Subordinate | None:
    """Foot before horse, unless the horse is much the nearer."""
    return min(bodies, key=lambda b: dist(b.at, at) + 800 * (b.branch == "horse"), default=None)


def _attack_on(enemy: Sighting) -> Task:
    return Task("advance", Place((enemy.x, enemy.y)))
