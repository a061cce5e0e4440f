"""Weighing an attack on one place: with whom, by which way, and at what chance. All ours."""

from collections.abc import Sequence
from itertools import combinations
from math import dist, fsum
from typing import NamedTuple

from battlesim.core.measures import HOUR, MINUTE, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.core.units import FORMS_UP
from battlesim.core.words import ATTACKING
from battlesim.doctrine.attack.foresight import COMES_UP_METRES
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import Front, Goal
from battlesim.doctrine.layout.assault import defenders_of, flank_of
from battlesim.doctrine.layout.lines import along, centre_of, is_dry, right_of
from battlesim.doctrine.situation import AT_HAND, IN_VIEW_METRES, Enemy, Situation, apart, worth

_AMPLE = 0.95  # A chance for which no more troops are needed.
_IN_THE_WAY_METRES = 700.0
_WATCHES_METRES = 1200.0
_ITS_GARRISON_METRES = 900.0
_PLANS_FROM_METRES = 4000.0  # From farther off, the flank would have moved before he got there.
_AN_HOUR_COSTS = 0.05  # In chance.
_FLANK_MARCH = 50 * MINUTE
_ON_THE_FLANK = 1 / 3  # Of the attack.


class Course(NamedTuple):
    """One attack that he might make, or go on with."""

    goal: Goal
    committed: Sequence[Subordinate]
    """Those who are attacking it already."""
    fresh: Sequence[Subordinate]
    """Those whom he would add."""
    defenders: Sequence[Enemy]
    resistance: float
    """Their worth, with their cover."""
    chance: float
    takes: float
    """Seconds until it could go in."""
    flank: int = 0

    @property
    def is_contested(self) -> bool:
        """Whether more troops would be of any use to it."""
        return bool(self.defenders) or self.goal.is_enemys or self.chance < _AMPLE

    @property
    def merit(self) -> float:
        """Its chance, less something for the time that it takes."""
        return self.chance - _AN_HOUR_COSTS * self.takes / HOUR

    def __str__(self) -> str:
        way = {0: "", 1: " by the right", -1: " by the left"}[self.flank]
        return f"{self.goal.name}{way} ({self.chance:.0%})"


def weigh(
    situation: Situation, desk: Desk, front: Front, goal: Goal, unseen: float
) -> Course | None:
    """A frontal attack with as many as it needs, the nearest first. None if nobody can make it.

    `unseen` is the worth that he fears to find there, besides what he knows of.
    """
    committed = [body for body in front.bodies if is_bound_for(situation, body, goal, front)]
    at_hand = available(situation, desk, front, goal)
    troops = [body for body in at_hand if body.branch != "guns"]
    if not committed and not troops:
        return None
    origin = centre_of(committed or troops)
    defenders, resistance = _resistance(situation, front, goal.at, origin)
    resistance += unseen
    in_view = any(apart(body, goal.at) <= IN_VIEW_METRES for body in front.bodies)
    is_unknown = goal.is_enemys and not defenders and not in_view
    course = Course(goal, committed, (), defenders, resistance, 0.0, 0.0)
    course = joined_by(situation, course, ())
    for body in at_hand if resistance else troops:
        has_troops = any(each.branch != "guns" for each in (*committed, *course.fresh))
        if course.chance >= _AMPLE and has_troops and not is_unknown:
            break
        course = joined_by(situation, course, [body])
    return course


def joined_by(situation: Situation, course: Course, more: Sequence[Subordinate]) -> Course:
    """The same course, with more troops."""
    fresh, at = [*course.fresh, *more], course.goal.at
    party = {body.name for body in (*course.committed, *fresh)}
    allies, busy = situation.in_action_about(at, COMES_UP_METRES)
    beside = [body for body in busy if body.name not in party]
    strength = worth(course.committed) + worth(fresh) + allies + worth(beside) / 2
    strength *= 1 + (situation.picture.forecast.flank - 1) * _ON_THE_FLANK * abs(course.flank)
    times = [situation.time_to(body, at) * body.men for body in fresh]
    takes = fsum(times) / sum(body.men for body in (*fresh, *course.committed)) if times else 0.0
    takes += _FLANK_MARCH * abs(course.flank)
    chance = situation.chance(strength, course.resistance)
    return course._replace(fresh=fresh, chance=chance, takes=takes)


def made_by(situation: Situation, course: Course, fresh: Sequence[Subordinate]) -> Course:
    """The same course, with only these added to the troops who are committed."""
    return joined_by(situation, course._replace(fresh=()), fresh)


def ways_in(situation: Situation, course: Course) -> list[Course]:
    """An attack from the front, and by each flank if there is time: the best first."""
    flanks = [] if is_late(situation, course) else _by_the_flanks(situation, course)
    return sorted([course, *flanks], key=lambda way: way.merit, reverse=True)


def _by_the_flanks(situation: Situation, course: Course) -> list[Course]:
    """The same attack with a wing going round, on each side where there is room."""
    picture, at = situation.picture, course.goal.at
    foot = [body for body in course.fresh if body.branch == "foot"]
    defenders = defenders_of(picture, at)
    pins = any(body.branch == "foot" for body in course.committed)
    if (
        not foot
        or len(foot) + pins < 2
        or not defenders
        or picture.leader not in situation.temper.planning_leaders
    ):
        return []
    if any(situation.nearest_enemy(body) < FORMS_UP * 2 / 3 for body in foot):
        return []  # Too late to manoeuvre.
    origin = centre_of(foot)
    way, courses = direction(origin, at, (0.0, 1.0)), []
    for side in (1, -1):
        end, start = flank_of(defenders, way, side)
        is_open = not any(dist(e.at, start) < dist(end, start) - 1 for e in situation.enemies)
        is_open = is_open and not _is_watched(situation, start, end, at)
        if is_open and is_dry(picture.ground, origin, start) and is_dry(picture.ground, start, end):
            turned = joined_by(situation, course._replace(flank=side), ())
            # The nearer end is the sooner reached.
            detour = (dist(origin, start) + dist(start, at) - dist(origin, at)) / picture.pace
            courses.append(turned._replace(takes=turned.takes + detour * MINUTE))
    return courses


def is_plain(task: Task) -> bool:
    """Whether it is an attack whose way and time are his, with no neighbours to keep level with."""
    return task.do == "advance" and not (task.via or task.abreast or task.after or task.until)


def open_flank(situation: Situation, task: Task, bodies: Sequence[Subordinate]) -> int:
    """The side by which he would send a wing, in a plain attack that he is told to make; or 0."""
    picture, bodies = situation.picture, [body for body in bodies if body.men]
    is_able = picture.leader in situation.temper.turning_leaders and picture.forecast.menace
    if not (is_plain(task) and is_able and bodies and isinstance(task.target, Place)):
        return 0
    goal, origin = Goal("", task.target, 1.0, False), centre_of(bodies)
    if dist(origin, goal.at) > _PLANS_FROM_METRES:
        return 0
    defenders, resistance = _resistance(situation, Front([goal]), goal.at, origin)
    course = joined_by(situation, Course(goal, (), (), defenders, resistance, 0.0, 0.0), bodies)
    return ways_in(situation, course)[0].flank


def _is_watched(situation: Situation, start: Point, end: Point, goal: Point) -> bool:
    """Whether a wing that went round would run into other enemies than those about its goal."""
    near = {*situation.near(start, _WATCHES_METRES), *situation.near(end, _IN_THE_WAY_METRES)}
    others = [enemy for enemy in near if dist(enemy.at, goal) > _ITS_GARRISON_METRES]
    return 4 * worth(others) > worth(situation.near(goal, _ITS_GARRISON_METRES))


def uncrossed(situation: Situation, desk: Desk, courses: Sequence[Course]) -> list[Course]:
    """The same marches on empty places, with bodies exchanged where that shortens them."""
    courses = list(courses)
    empty = [i for i, c in enumerate(courses) if len(c.fresh) == 1 and not c.defenders]
    for i, j in [*combinations(empty, 2)] * 2:
        one, other = courses[i], courses[j]
        (first,), (second,) = one.fresh, other.fresh
        now = dist(first.at, one.goal.at) + dist(second.at, other.goal.at)
        is_shorter = dist(second.at, one.goal.at) + dist(first.at, other.goal.at) < now
        if (
            is_shorter
            and desk.may_send(first, other.goal.at)
            and desk.may_send(second, one.goal.at)
        ):
            courses[i] = made_by(situation, one, [second])
            courses[j] = made_by(situation, other, [first])
    return courses


def is_bound_for(situation: Situation, body: Subordinate, goal: Goal, front: Front) -> bool:
    """Whether a body is attacking this goal: it was sent for it, or none is nearer its aim."""
    if body.task and body.task.until and body.task.then and body.task.then.do not in ATTACKING:
        return False  # A charge or a sally, from which it is to come back.
    objective = situation.objective_of(body)
    if objective and any(each.at == objective and not each.is_held for each in front.goals):
        return goal.at == objective and situation.is_attacking(body)
    aim = situation.aim(body)
    reach = AT_HAND + (body.frontage if body.is_command else 0.0)
    if dist(aim, goal.at) > reach or not situation.is_attacking(body):
        return False
    return goal is min(front.goals, key=lambda g: dist(g.at, aim))


def available(situation: Situation, desk: Desk, front: Front, goal: Goal) -> list[Subordinate]:
    """Those who could be sent against a goal and get there in time, the soonest first."""
    left = situation.picture.ends - situation.now
    may_bridge = any(body.has_engineers and body.hold != "binding" for body in situation.bodies)
    bodies = [
        body
        for body in front.bodies
        if desk.is_idle(body)
        and not _has_a_fight_of_its_own(desk, body, goal)
        and not _is_preparing(situation, body, goal)
        and desk.may_send(body, goal.at, to_a_threat=front.role != "chief")
        and situation.time_to(body, goal.at) < left
        and (may_bridge or not situation.is_parted(body, goal.at))
    ]
    return sorted(bodies, key=lambda body: (body.branch == "guns", dist(body.at, goal.at)))


def _is_preparing(situation: Situation, body: Subordinate, goal: Goal) -> bool:
    """Whether these are guns that he has already set to work on a goal's defenders."""
    is_firing = body.by == "himself" and body.task is not None and body.task.do == "bombard"
    return is_firing and not body.settled and dist(situation.aim(body), goal.at) <= AT_HAND


def _has_a_fight_of_its_own(desk: Desk, body: Subordinate, goal: Goal) -> bool:
    """A command that is in action is left to its general; a unit may turn on a goal at hand."""
    if body.is_command:
        return body.engaged or (desk.is_in_contact(body) and apart(body, goal.at) > AT_HAND)
    return desk.is_in_contact(body) and apart(body, goal.at) > AT_HAND


def _resistance(
    situation: Situation, front: Front, at: Point, origin: Point
) -> tuple[list[Enemy], float]:
    """Those who stand about a place or in the way to it, and what they and their reserves weigh."""
    way, length = direction(origin, at, (0.0, 1.0)), dist(origin, at)
    defenders, weights = [], []
    for enemy in situation.enemies:
        metres = dist(enemy.at, at)
        is_in_the_way = (
            0 < along(enemy.at, origin, way) < length
            and abs(along(enemy.at, origin, right_of(way))) <= _IN_THE_WAY_METRES
        )
        if is_in_the_way or (
            metres <= AT_HAND and all(dist(enemy.at, g.at) >= metres / 2 for g in front.goals)
        ):
            defenders.append(enemy)
            weights.append(enemy.worth * situation.shelter(enemy.at, origin))
        elif metres <= COMES_UP_METRES:
            weights.append(enemy.worth / 2)
    return defenders, fsum(weights)


def is_late(situation: Situation, course: Course) -> bool:
    """Whether this is the last chance."""
    left = situation.deadline - situation.now
    return left <= course.takes + situation.temper.last_minutes * MINUTE
