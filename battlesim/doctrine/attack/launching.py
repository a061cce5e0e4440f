"""The orders that begin an attack, and those that call it off. All of it is ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

from battlesim.core.measures import HOUR, MINUTE, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate, foot_about
from battlesim.doctrine.attack.courses import Course, ways_in
from battlesim.doctrine.attack.engineers import awaits_a_bridge
from battlesim.doctrine.attack.foresight import (
    expects_to_be_first,
    expects_to_be_second,
    is_the_key,
)
from battlesim.doctrine.attack.rivers import turn_the_river
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import (
    Front,
    has_one_objective,
    plans,
)
from battlesim.doctrine.layout.assault import Manner
from battlesim.doctrine.layout.lines import onward
from battlesim.doctrine.layout.shares import share_out
from battlesim.doctrine.situation import Situation, about, worth

_WORTH_A_CANNONADE = 0.08  # His guns' worth, of the defenders'.
_DEPLOYING = HOUR
_TO_PLAN_AGAIN = 4 * HOUR
_TOO_MANY = 0.7  # Of the men whom he sends to a place.
_FALLS_BACK_METRES = 1500.0


def launch(
    situation: Situation, desk: Desk, front: Front, course: Course, beaten: Sequence[Course]
) -> None:
    """Order its fresh troops in, by the best way. His reason names the `beaten` courses."""
    if awaits_a_bridge(situation, desk, course) or not course.fresh:
        return
    course, *others = ways_in(situation, course)
    manner = Manner(
        bombards=True,
        zero_hour=_zero_hour(situation, course),
        flank=course.flank,
        converges=_converges(situation, front, course),
        beside=tuple(body.name for body in course.committed if body.branch == "foot"),
        at_once=situation.picture.ends - situation.now <= course.takes + _DEPLOYING,
    )
    leaders = [body for body in course.committed if body.branch == "foot"]
    if not leaders and all(body.branch == "guns" for body in course.fresh):
        return  # Guns lead no attack.
    if leaders and all(body.branch != "foot" for body in course.fresh):
        shares = {body.name: _follow(body, leaders) for body in course.fresh}
    else:
        target = course.goal.name if course.goal.is_a_force else course.goal.place
        task = Task("advance", target, halts_for=_halts_for(situation, front, course))
        task = replace(task, objective=course.goal.at) if course.goal.is_vital else task
        turned = turn_the_river(situation, desk, task, course.fresh, manner)
        shares = turned or share_out(situation.picture, task, course.fresh, manner)
    reason = _reason(course, [*others[:1], *beaten[:2]], front)
    news = max((enemy.seen for enemy in course.defenders), default=course.goal.seen)
    named = {body.name: body for body in course.fresh}
    for name, share in shares.items():
        desk.give(named[name], share, reason, news)


def break_off(situation: Situation, desk: Desk, course: Course) -> None:
    """Call back those whom he has sent on an attack that can no longer succeed."""
    at = course.goal.at
    verdict = "hopeless" if course.chance < situation.temper.calls_off_at else "not worth the risk"
    reason = f"the attack on {course} is {verdict} against {about(course.defenders)}"
    for body in course.committed:
        if body.by == "himself" and desk.is_free(body) and body.acknowledged:
            back = max(0.0, _FALLS_BACK_METRES - dist(body.at, at))
            post = Place(onward(body.at, direction(at, body.at, (0.0, 0.0)), back))
            news = max((enemy.seen for enemy in course.defenders), default=situation.now)
            desk.give(body, Task("withdraw", post) if back else Task("hold"), reason, news)


def _halts_for(situation: Situation, front: Front, course: Course) -> int | None:
    """Troops who go blind stop before a strong enemy, if he would then have the time
    and the places to choose a better attack."""
    has_time = situation.deadline - situation.now > course.takes + _TO_PLAN_AGAIN
    if (
        not (plans(situation, front) and has_time)
        or course.committed
        or has_one_objective(situation, front)
        or _converges(situation, front, course)
    ):
        return None
    men = sum(body.men for body in course.fresh if body.branch == "foot") * _TOO_MANY
    is_blind = foot_about(situation.picture.enemies, course.goal.at) < men
    return round(men) if is_blind else None


def _converges(situation: Situation, front: Front, course: Course) -> bool:
    """Whether his wings come in on a place from both sides, for fear of finding it held: on a sole
    objective, or on the key if he will lose the race for it. He who expects to be there first does
    better to go straight, and be found in line."""
    is_blind = not course.defenders and not course.committed
    is_lost = expects_to_be_second(situation) and is_the_key(front, course.goal)
    return (
        (has_one_objective(situation, front) or is_lost)
        and plans(situation, front)
        and is_blind
        and situation.picture.forecast.menace
        and not expects_to_be_first(situation)
    )


def _zero_hour(situation: Situation, course: Course) -> int | None:
    """When the foot set off, if the guns are first to prepare the way."""
    preparation = situation.temper.preparation_minutes * MINUTE
    guns = [body for body in course.fresh if body.branch == "guns"]
    has_time = situation.deadline - situation.now > course.takes + preparation + 2 * HOUR
    if situation.picture.leader not in situation.temper.planning_leaders:
        return None
    if course.committed or not course.defenders or course.chance >= situation.temper.sure_at:
        return None
    has_guns = worth(guns) >= _WORTH_A_CANNONADE * course.resistance
    outguns = sum(b.guns for b in guns) >= sum(enemy.guns for enemy in course.defenders)
    if not (has_time and has_guns and outguns and preparation):
        return None
    return round(situation.now + min(situation.lag(body) for body in guns) + preparation)


def _follow(body: Subordinate, leaders: Sequence[Subordinate]) -> Task:
    return Task("support", min(leaders, key=lambda leader: dist(leader.at, body.at)).name)


def _reason(course: Course, beaten: Sequence[Course], front: Front) -> str:
    held = f"held by {about(course.defenders)}" if course.defenders else "with no enemy known there"
    verb = "to feed the attack on" if course.committed else "to take"
    others = [
        *map(str, beaten),
        *([] if front.role == "mission" else ["standing on the defensive"]),
    ]
    return f"{verb} {course}, {held}" + (f"; rather than {', or '.join(others)}" if others else "")
