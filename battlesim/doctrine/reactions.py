"""Answering the enemy: failed attacks, fire, flanks, and the guns. All of it is ours.

Each public function returns the decision of one kind that the moment calls for, most often none.
"""

from math import dist, inf

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Sighting
from battlesim.doctrine.appreciation import (
    SAME_SPOT,
    Appreciation,
    bound_for,
    doing,
    nearest,
    position_of,
    toward,
)
from battlesim.doctrine.approaches import shelter
from battlesim.doctrine.attacks import draw_off
from battlesim.doctrine.layout import centre_of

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
        if stands_off and shelter(view, body.at, foe.at) == 1 and view.may_extend(body):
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
    # A garrison threatens nobody.
    near = [e for e in near if all(dist(e.at, o.at) > SAME_SPOT for o in picture.objectives)]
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
        if view.way_to(at, wing.at) > 2 * dist(at, wing.at):
            continue  # A river guards it.
        # A corps is not sent to watch a squadron.
        most = 4 * view.total(view.enemies_near(at, 2 * view.reach)) or inf
        others = [
            body
            for body in view.spare()
            if body is not wing
            and body.status == "steady"
            and doing(body) in (None, "reserve")
            and not (body.is_command and view.strength(body) > most)
            and view.is_within(body, post, 2 * temper.sector_metres)
        ]
        if guard := min(others, key=lambda body: dist(body.at, post), default=None):
            view.memory.guards.add(guard.name)
            return [Decision(guard.name, Task("hold", Place(post, "the flank")), reason, seen)]
    return []


def bring_up_guns(view: Appreciation, preparing: bool = False) -> list[Decision]:
    """Give a battery with nothing to shoot at the most exposed enemy before our troops. It stays
    with them, unless it is `preparing` their attack."""
    reach = view.picture.weapons.gun_metres * _TELLING
    cover = view.temper.forming_up_metres + view.reach if preparing else reach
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
            and any(dist(other.at, enemy.at) <= cover for other in view.troops)
            and _has_a_position(view, body.at, enemy, escorted=not preparing)
        ]
        if covered:
            foe = min(covered, key=lambda e: dist(e.at, body.at) * shelter(view, e.at, body.at))
            task = Task("bombard", position_of(foe))
            return [Decision(body.name, task, f"to shake {foe.name}", foe.seen)]
    return []


def _has_a_position(view: Appreciation, battery: Point, enemy: Sighting, escorted: bool) -> bool:
    """Whether guns that come up from where they are will see an enemy before they are too near;
    and, if they must be `escorted`, before they have left our troops behind."""
    side = direction(enemy.at, battery, (0.0, 1.0))
    metres = min(view.picture.weapons.gun_metres * _TELLING * 0.75, dist(battery, enemy.at))
    spot = toward(enemy.at, side, metres)
    if escorted and all(dist(b.at, enemy.at) > metres + SAME_SPOT for b in view.troops):
        return False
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
