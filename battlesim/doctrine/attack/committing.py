"""When a chief commits troops to his main attack, and which he keeps back. All of it is ours."""

from math import dist, fsum

from battlesim.core.measures import HOUR
from battlesim.doctrine.attack.courses import Course, is_late, joined_by, made_by
from battlesim.doctrine.attack.foresight import COMES_UP_METRES
from battlesim.doctrine.fronts import (
    Front,
    has_one_objective,
    is_ahead,
    lead_in_points,
    plans,
)
from battlesim.doctrine.layout.lines import centre_of, is_dry
from battlesim.doctrine.reserve import last_reserve, picked_troops
from battlesim.doctrine.situation import AT_HAND, Situation, apart, without, worth

_LOOMS_METRES = 3500.0
_WAVERING = 1 / 3  # Of the defenders.
_TO_GATHER = 3 * HOUR
_ENOUGH_TO_MANOEUVRE = 3  # Bodies of foot.
_WORTH_THE_WAIT = 0.15  # In chance.


def is_premature(situation: Situation, front: Front, course: Course) -> bool:
    """Whether he has time to wait for troops who will soon be free, and would tell."""
    has_time = situation.deadline - situation.now > course.takes + _TO_GATHER
    if course.committed or not (course.defenders and plans(situation, front) and has_time):
        return False
    coming = [
        body
        for body in without(front.bodies, course.fresh)
        if body.by == "himself"
        and not (body.settled or body.engaged)
        and situation.is_attacking(body)
        and not situation.is_disputed(body, situation.aim(body))
    ]
    return joined_by(situation, course, coming).chance > course.chance + _WORTH_THE_WAIT


def less_the_reserve(situation: Situation, front: Front, course: Course) -> Course:
    """A chief keeps his best troops back, until they can decide the day or it is late."""
    temper, goal = situation.temper, course.goal
    swing = (1 + goal.is_enemys) * goal.points
    would_decide = lead_in_points(situation) + swing > 0 or not situation.picture.objectives
    is_last_chance = is_late(situation, course)
    if (is_last_chance and not is_ahead(situation, front)) or (
        would_decide and _is_ripe(situation, course)
    ):
        return course
    foot = [body for body in course.fresh if body.branch == "foot"]
    in_all = len(foot) + sum(body.branch == "foot" for body in course.committed)
    is_blind = course.resistance and not course.defenders
    if foot and is_blind and in_all >= _ENOUGH_TO_MANOEUVRE and situation.picture.forecast.menace:
        # He has yet to see how the enemy stands, and keeps a body with which to turn him.
        kept = picked_troops(situation, front, foot) or foot[-1:]
        return course._replace(fresh=without(course.fresh, kept))
    is_a_race = has_one_objective(situation, front) and not (course.defenders or goal.is_enemys)
    if is_a_race and situation.picture.forecast.is_sudden:
        return course  # The fight there will be over before a reserve could turn it.
    kept = last_reserve(situation, front, course.fresh)
    going = without(course.fresh, kept)
    lesser = made_by(situation, course, going)
    is_led = course.committed or any(body.branch == "foot" for body in going)
    if not kept or (is_led and lesser.chance >= temper.attacks_at):
        return lesser
    if would_decide and (not is_led or course.chance >= temper.attacks_at):
        return course
    goes_on = is_last_chance or (course.committed and lesser.chance >= temper.calls_off_at)
    return lesser if goes_on else lesser._replace(fresh=())


def less_the_guard(situation: Situation, front: Front, course: Course) -> Course:
    """Picked troops are not sent against an enemy whom he has yet to see, until it is late."""
    if course.defenders or not course.resistance or is_late(situation, course):
        return course
    kept = picked_troops(situation, front, course.fresh)
    return course._replace(fresh=without(course.fresh, kept))


def would_be_cut_off(situation: Situation, front: Front, course: Course) -> bool:
    """Whether the troops that a chief would add to an attack would leave behind them an enemy who
    is nearer his road home, and too strong for those who stay."""
    if not (course.committed and course.fresh and plans(situation, front)):
        return False
    picture, goal, here = situation.picture, course.goal.at, centre_of(course.fresh)
    behind = [
        enemy
        for enemy in situation.near(here, _LOOMS_METRES)
        if dist(enemy.at, picture.home) + COMES_UP_METRES < dist(goal, picture.home)
        and is_dry(picture.ground, enemy.at, here)
    ]
    staying = without(front.bodies, [*course.committed, *course.fresh]) if behind else ()
    guard = worth(body for body in staying if apart(body, here) <= _LOOMS_METRES)
    return bool(behind) and situation.chance(worth(behind), guard) >= situation.temper.reinforces_at


def _is_ripe(situation: Situation, course: Course) -> bool:
    """Whether the fight has come to its crisis, and the reserve would win it."""
    at = course.goal.at
    broken = sum(each.men for each in situation.fugitives if dist(each.at, at) <= AT_HAND)
    shaken = broken + sum(enemy.men for enemy in course.defenders if enemy.is_shaken)
    wavers = shaken >= _WAVERING * (broken + sum(enemy.men for enemy in course.defenders))
    flags = worth(course.committed) < (1 - _WAVERING) * fsum(b.full_worth for b in course.committed)
    return bool(shaken and wavers) or (flags and course.chance >= 0.5)
