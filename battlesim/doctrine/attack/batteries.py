"""Lending the guns of a reserve to an attack, for as long as it is under way. All of it is ours."""

from collections.abc import Iterable, Iterator
from math import dist

from battlesim.core.measures import direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.attack.cannonade import may_cannonade
from battlesim.doctrine.attack.courses import is_bound_for
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import Front, Goal, plans
from battlesim.doctrine.layout.lines import centre_of, onward
from battlesim.doctrine.situation import AT_HAND, Enemy, Situation, about, apart, worth

_A_PARK = 20  # Guns. A command that has fewer needs them itself.
_WITHIN_CALL_METRES = 4000.0
_CLOSING_METRES = 2500.0
_BEHIND_METRES = 200.0


def lend_guns(situation: Situation, desk: Desk, front: Front) -> None:
    """Batteries that have nothing to shoot at open on the foot who bar an attack, though their own
    command is kept back, or awaits an order."""
    batteries = _in_reserve(situation, desk, front) if plans(situation, front) else []
    if not batteries or situation.picture.dark:
        return
    goals = [goal for goal in front.goals if _is_attacked(situation, front, goal)]
    targets = [
        (enemy, goal)
        for goal in goals
        for enemy in situation.near(goal.at, AT_HAND)
        if enemy.branch == "foot"
    ]
    for command, guns in batteries if targets else ():
        enemy, goal = min(
            targets, key=lambda t: 2 * dist(t[0].at, t[1].at) + dist(t[0].at, guns.at)
        )
        is_near = dist(enemy.at, guns.at) <= _WITHIN_CALL_METRES
        if is_near and desk.may_lend(command, guns, enemy.at):
            reason = f"to bombard {about([enemy])} at {goal.name}; rather than leave the guns idle"
            desk.give(guns, Task("bombard", enemy.name), reason, enemy.seen)
    for command, guns in batteries:
        if command is guns and desk.is_spare(guns):
            _join_an_attack(situation, desk, front, guns)


def recall_guns(situation: Situation, desk: Desk) -> None:
    """A battery that he has lent goes back to its command once no steady foot are attacking
    before it. Left out alone, it would draw its command into the fight to save it."""
    for command, guns in _lent(situation.picture.subordinates):
        if may_cannonade(situation) or not desk.is_free(guns):
            continue
        aim = situation.aim(guns)
        is_needed = any(
            body.branch == "foot"
            and body.status == "steady"
            and situation.is_attacking(body)
            and dist(situation.aim(body), aim) <= AT_HAND
            for body in situation.bodies
        )
        escort = [part for part in command.below if part.branch != "guns" and part.men]
        if escort and not is_needed:
            post = centre_of(escort)
            post = onward(post, direction(aim, post, (0.0, 0.0)), _BEHIND_METRES)
            reason = (
                f"the attack that it served is over; rather than stay out before {command.name}"
            )
            desk.give(guns, Task("reserve", Place(post)), reason)


def _lent(commands: Iterable[Subordinate]) -> Iterator[tuple[Subordinate, Subordinate]]:
    for command in commands:
        yield from _lent(command.below)
        for part in command.below:
            is_firing = part.task is not None and part.task.do == "bombard" and part.men
            if is_firing and part.by == "himself" and part.branch == "guns":
                yield command, part


def _in_reserve(
    situation: Situation, desk: Desk, front: Front
) -> list[tuple[Subordinate, Subordinate]]:
    """Each idle battery, after the body that it belongs to: its command, or else itself."""
    found = []
    for body in front.bodies:
        park = [part for part in body.below if part.branch == "guns"]
        if body.branch == "guns":
            found.append((body, body))
        elif sum(part.guns for part in park) >= _A_PARK and desk.is_spare(body):
            found += [(body, part) for part in park]
    reach = situation.picture.weapons.gun_metres
    return [
        (body, guns)
        for body, guns in found
        if guns.settled and desk.is_spare(guns) and not situation.near(guns.at, reach)
    ]


def _is_attacked(situation: Situation, front: Front, goal: Goal) -> bool:
    """Whether his foot are fighting for it."""
    return not goal.is_held and any(
        body.branch == "foot" and body.engaged and is_bound_for(situation, body, goal, front)
        for body in front.bodies
    )


def _join_an_attack(situation: Situation, desk: Desk, front: Front, guns: Subordinate) -> None:
    """A battery of his own goes with foot who are closing on a place, and so opens before them."""
    for goal in front.goals:
        if goal.is_held or not (enemies := situation.near(goal.at, AT_HAND)):
            continue
        if _horse(enemies) > _horse(front.bodies):
            continue  # Nobody would cover it, once the foot had gone in.
        foot = [
            body
            for body in front.bodies
            if body.branch == "foot"
            and _is_closing(situation, body, goal)
            and dist(body.at, guns.at) <= _CLOSING_METRES
            and is_bound_for(situation, body, goal, front)
        ]
        if foot and desk.may_lend(guns, guns, goal.at):
            leader = min(foot, key=lambda body: dist(body.at, guns.at))
            reason = f"to open the attack on {goal.name}; rather than leave the guns idle"
            desk.give(guns, Task("support", leader.name), reason, max(e.seen for e in enemies))
            return


def _horse(troops: Iterable[Subordinate | Enemy]) -> float:
    return worth(each for each in troops if each.branch == "horse")


def _is_closing(situation: Situation, body: Subordinate, goal: Goal) -> bool:
    task = body.task
    if task is None or any((step.start or 0) > situation.now for step in task.steps()):
        return False
    return body.acknowledged and apart(body, goal.at) <= _CLOSING_METRES
