"""What a chief supposes of the enemy whom he does not yet have before him. All of it is ours."""

from collections.abc import Sequence
from math import dist, fsum

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.fronts import FIELD_METRES, Front, Goal
from battlesim.doctrine.situation import AT_HAND, Situation, apart, worth

COMES_UP_METRES = 2500.0
"""Enemies this near a place are counted among its defenders, at half their worth."""
_WITH_NONE_SEEN = 2 / 3  # Of the battle: by then he no longer believes in an enemy.
_TO_TAKE_IN_TURN = 2 * HOUR  # For each place. With less time left, he must divide his army.
_BEATEN_AT = 3  # To one. He never sees all the reserves of an army that still stands.
_AN_ENEMYS_ORDER = 10 * MINUTE  # What he supposes that each takes to write.


def expects_to_be_first(situation: Situation) -> bool:
    """Whether his staff is quick enough to win a race against an ordinary one."""
    return situation.desk_time < _AN_ENEMYS_ORDER


def expects_to_be_second(situation: Situation) -> bool:
    """Whether it is so slow that an ordinary enemy would be drawn up and waiting for him."""
    return situation.desk_time > 2 * _AN_ENEMYS_ORDER


def _unaccounted_for(situation: Situation, bodies: Sequence[Subordinate]) -> float:
    """He supposes the enemy to be as strong as himself; the less so, the longer he sees fewer.
    Those who have dropped out of sight on his field are still somewhere."""
    seen = sum(enemy.men for enemy in situation.picture.enemies)
    doubts_for = situation.picture.ends * (1 if seen else _WITH_NONE_SEEN)
    doubt = max(0.0, 1 - situation.now / doubts_for)
    at = situation.picture.at
    lurking = sum(e.men for e in situation.lost_to_view if dist(e.at, at) <= FIELD_METRES)
    return lurking + doubt * max(0, sum(body.start_men for body in bodies) - seen)


def free_to_contest(situation: Situation, front: Front, goal: Goal) -> float:
    """The worst that he could meet at a place: the unseen, and all who could get there in time."""
    ours = min(apart(body, goal.at) for body in front.bodies)
    coming = fsum(
        enemy.worth
        for enemy in situation.enemies
        if COMES_UP_METRES < dist(enemy.at, goal.at) <= ours + AT_HAND
    )
    return coming + _unaccounted_for(situation, front.bodies)


def is_unbeaten(situation: Situation, front: Front) -> bool:
    """Whether the enemy, seen and unseen, could still punish an army that had divided itself."""
    theirs = worth(situation.enemies) + _unaccounted_for(situation, front.bodies)
    allies = (a for a in situation.allies if dist(a.at, situation.picture.at) <= FIELD_METRES)
    return _BEATEN_AT * theirs > worth(front.bodies) + worth(allies)


def is_the_key(front: Front, goal: Goal) -> bool:
    """Whether a place lies between the others, so that whoever has it can reach them first."""
    if len(front.goals) < 3:
        return False
    return goal is min(front.goals, key=lambda one: fsum(dist(one.at, g.at) for g in front.goals))


def bound_to_contest(situation: Situation, front: Front, goal: Goal) -> float:
    """Those who could be at a place as soon as he could, and its share of the unseen."""
    wanted = [each for each in front.goals if not each.is_held]
    ours = min(apart(body, goal.at) for body in front.bodies)
    is_pressed = situation.deadline - situation.now < len(wanted) * _TO_TAKE_IN_TURN
    if ours <= AT_HAND or is_pressed:
        return 0.0
    if goal.is_enemys and ours > FIELD_METRES:
        return _unaccounted_for(situation, situation.bodies) / 2  # It is no errand for a few.
    coming = fsum(
        enemy.worth / (2 if metres <= COMES_UP_METRES else 1)
        for enemy in situation.enemies
        if AT_HAND < (metres := dist(enemy.at, goal.at)) <= ours + AT_HAND
        and goal is min(front.goals, key=lambda each: dist(each.at, enemy.at))
    )
    if len(wanted) == 1:
        return coming  # The unseen keep him from dividing his army, not from attacking.
    return coming + _unaccounted_for(situation, front.bodies) / len(wanted)
