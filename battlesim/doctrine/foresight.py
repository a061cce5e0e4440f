"""What a chief supposes of the enemy whom he does not yet have before him. All of it is ours."""

from math import dist, fsum

from battlesim.core.measures import HOUR
from battlesim.doctrine.estimate import AT_HAND, Estimate, apart
from battlesim.doctrine.fronts import Front, Goal

COMES_UP_METRES = 2500.0
"""Enemies this near a place are counted among its defenders, at half their worth."""
_TO_TAKE_IN_TURN = 2 * HOUR  # For each place. With less time left, he must divide his army.


def unaccounted_for(estimate: Estimate, front: Front) -> float:
    """He supposes the enemy to be as strong as himself, until he has seen otherwise."""
    seen = sum(enemy.men for enemy in estimate.picture.enemies)
    return max(0, sum(body.start_men for body in front.bodies) - seen)


def bound_to_contest(estimate: Estimate, front: Front, goal: Goal) -> float:
    """Those who could be at a place as soon as he could, and its share of the unseen."""
    wanted = [each for each in front.goals if not each.is_held]
    ours = min(apart(body, goal.at) for body in front.bodies)
    is_pressed = estimate.deadline - estimate.now < len(wanted) * _TO_TAKE_IN_TURN
    if ours <= AT_HAND or is_pressed:
        return 0.0
    coming = fsum(
        enemy.worth / (2 if metres <= COMES_UP_METRES else 1)
        for enemy in estimate.enemies
        if AT_HAND < (metres := dist(enemy.at, goal.at)) <= ours + AT_HAND
        and goal is min(front.goals, key=lambda each: dist(each.at, enemy.at))
    )
    if len(wanted) == 1:
        return coming  # The unseen keep him from dividing his army, not from attacking.
    return coming + unaccounted_for(estimate, front) / len(wanted)
