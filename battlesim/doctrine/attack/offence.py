"""Choosing which places to attack, and at what chance. All of it is ours."""

from collections.abc import Sequence
from math import dist, fsum, inf

from battlesim.core.measures import HOUR
from battlesim.doctrine.attack.committing import (
    is_premature,
    less_the_guard,
    less_the_reserve,
    would_be_cut_off,
)
from battlesim.doctrine.attack.courses import (
    Course,
    available,
    is_late,
    joined_by,
    made_by,
    uncrossed,
    weigh,
)
from battlesim.doctrine.attack.foresight import (
    bound_to_contest,
    free_to_contest,
    is_the_key,
    is_unbeaten,
)
from battlesim.doctrine.attack.launching import break_off, launch
from battlesim.doctrine.attack.written import is_his_to_take, prospers_as_written
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import (
    Front,
    Goal,
    has_one_objective,
    is_ahead,
    lead_in_points,
    plans,
)
from battlesim.doctrine.layout.lines import centre_of
from battlesim.doctrine.memory import Memory
from battlesim.doctrine.reserve import detachment
from battlesim.doctrine.situation import Situation, without

_A_SECOND_ATTACK = 0.9  # The chance for which a chief who plans fights for two places at once.
_A_LONG_WAY = 3000.0  # Metres.
_EVENING = 1.5 * HOUR  # Before dusk. A later order would hardly set troops going by daylight.
_A_NIGHT = 9 * HOUR
_PERSISTENCE = 0.15  # In chance: another course must be this much better than the present one.


class Offence:
    """One commander's attacks on one front, at one moment."""

    def __init__(self, situation: Situation, desk: Desk, front: Front, memory: Memory) -> None:
        self._memory = memory
        self._once_held = memory.once_held
        self._situation = situation
        self._temper = situation.temper
        self._desk = desk
        self._front = front
        self._is_ahead = is_ahead(situation, front)
        picture = situation.picture
        self._plans = plans(situation, front)
        self._points_in_view = fsum(
            o.points for o in picture.objectives if o.holder == picture.side
        )
        """Of the places that he holds, and those that he has so far chosen to take."""
        self._has_a_fight = False
        self.main: Course | None = None
        """The attack that matters most, once he has decided."""

    def decide(self) -> None:
        """Take the best course, and then the best that the remaining troops allow."""
        situation, desk, front = self._situation, self._desk, self._front
        goals = [
            goal
            for goal in front.goals
            if not goal.is_held and is_his_to_take(situation, desk, front, self._once_held, goal)
        ]
        chosen: list[Course] = []
        beaten: list[Course] = []
        rest, is_sparing = front, self._is_ahead
        while courses := self._courses(rest, goals):
            best = max(courses, key=self._score)
            if self._score(best) < 0:
                beaten = courses
                break
            chosen.append(best)
            is_sparing |= self._is_rash(best.goal)
            self._points_in_view += best.goal.points
            self._has_a_fight |= best.is_contested
            goals.remove(best.goal)
            rest = Front(front.goals, without(rest.bodies, best.fresh), front.role)
        for course in beaten:
            break_off(situation, desk, course)
        chosen = uncrossed(situation, desk, chosen)
        self.main = main = max(chosen, key=self._importance, default=None)
        is_under_way = any(c.committed for c in chosen) or any(g.is_held for g in front.goals)
        for course in chosen:
            if prospers_as_written(situation, course) or self._can_wait_for_day(course):
                continue
            if course is main and (main.is_contested or has_one_objective(situation, front)):
                if (weighted := self._main_attack(main, rest, is_sparing)) is None:
                    continue
                course = weighted
            elif self._plans and is_under_way and not (course.is_contested or course.committed):
                course = course._replace(fresh=detachment(course.fresh, course.goal.at))
            launch(situation, desk, front, less_the_guard(situation, front, course), beaten)

    def _main_attack(self, course: Course, rest: Front, is_sparing: bool) -> Course | None:
        """With all whom he can spare from the `rest`; or None, if he is to send nobody yet."""
        situation, desk, front = self._situation, self._desk, self._front
        is_written = any(body.by == "scenario" for body in course.committed)
        if not (is_sparing or is_written):  # Or he sends only as many as it needs.
            course = joined_by(situation, course, available(situation, desk, rest, course.goal))
        if is_premature(situation, front, course):
            return None
        if would_be_cut_off(situation, front, course):
            desk.keep(course.fresh)
            return None
        return less_the_reserve(situation, front, course)

    def _courses(self, front: Front, goals: Sequence[Goal]) -> list[Course]:
        weighed = (
            weigh(self._situation, self._desk, front, goal, self._unseen(goal)) for goal in goals
        )
        # Troops who have strayed into a rash attack draw no others after them.
        return [
            made_by(self._situation, course, ())
            if course.committed and self._is_rash(course.goal)
            else course
            for course in weighed
            if course is not None
        ]

    def _unseen(self, goal: Goal) -> float:
        """The worth that he expects to meet at a place, besides what he knows to be about it."""
        if self._front.role != "chief" or goal.is_vital:
            return 0.0
        return max(self._memory.supposed_at(self._situation, goal.at), self._may_come_to(goal))

    def _may_come_to(self, goal: Goal) -> float:
        situation, front = self._situation, self._front
        if goal.name in self._once_held:
            return free_to_contest(situation, front, goal) if self._would_uncover(goal) else 0.0
        if self._has_enough() or (self._is_ahead and goal.is_enemys):
            return free_to_contest(situation, front, goal)
        return bound_to_contest(situation, front, goal) if self._plans else 0.0

    def _would_uncover(self, goal: Goal) -> bool:
        """Whether it is a long way back to a lost place, from one that is worth more."""
        front = self._front
        has_better = any(each.is_held and each.points > goal.points for each in front.goals)
        return has_better and all(dist(body.at, goal.at) > _A_LONG_WAY for body in front.bodies)

    def _has_enough(self) -> bool:
        """Whether the places in view would win the day, so that any other is a luxury."""
        picture = self._situation.picture
        is_most = 2 * self._points_in_view > fsum(each.points for each in picture.objectives)
        return self._plans and is_most and not picture.needs_all

    def _is_rash(self, goal: Goal) -> bool:
        """Whether a place is a luxury, and the enemy could still punish him for wanting it."""
        is_a_luxury = self._has_enough() and not (goal.is_vital or goal.name in self._once_held)
        return is_a_luxury and is_unbeaten(self._situation, self._front)

    def _score(self, course: Course) -> float:
        """How much better it is than standing on the defensive."""
        margin = course.chance - self._needed(course)
        if margin < 0:
            return margin
        most = max(goal.points for goal in self._front.goals) or 1.0
        prize = (1 + course.goal.is_enemys) * course.goal.points / most
        if (
            not (course.defenders or course.goal.is_enemys)
            and course.chance >= self._temper.sure_at
        ):
            prize = max(prize, 1.0)  # Whatever it is worth, it is had for the marching.
        is_raced_for = (
            self._plans and not course.goal.is_enemys and is_the_key(self._front, course.goal)
        )
        return prize * max(
            0.0, course.merit + _PERSISTENCE * (bool(course.committed) + is_raced_for / 2)
        )

    def _needed(self, course: Course) -> float:
        """The least chance for which he would take a course."""
        temper, picture, is_chief = (
            self._temper,
            self._situation.picture,
            self._front.role == "chief",
        )
        if course.goal.is_ordered or (course.committed and not is_chief):
            return 0.0  # He does not know what his neighbours bring to it.
        is_rash = self._is_rash(course.goal)
        if course.committed:
            return temper.attacks_at if is_rash else temper.calls_off_at
        is_last_chance = is_late(self._situation, course)
        if self._can_wait_for_day(course):
            return inf
        if not is_chief:
            return temper.calls_off_at
        if is_rash:
            return inf
        if self._plans and self._has_a_fight and not is_last_chance:
            return max(temper.sure_at, _A_SECOND_ATTACK)
        is_content = self._has_enough() or (self._is_ahead and course.goal.is_enemys)
        if is_content or not picture.objectives:
            return temper.sure_at
        is_desperate = is_last_chance and lead_in_points(self._situation) < 0
        return temper.calls_off_at if is_desperate else temper.attacks_at

    def _can_wait_for_day(self, course: Course) -> bool:
        """Whether an attack would be fought in the dark, with time enough after it."""
        picture = self._situation.picture
        is_written = course.goal.is_ordered and picture.hold != "free"
        if is_written or not (course.defenders or course.goal.is_enemys):
            return False
        dusk = picture.nightfall or inf
        is_evening = dusk - _EVENING < picture.now and dusk + _A_NIGHT < picture.ends
        is_benighted = picture.dark or is_evening
        return is_benighted and not is_late(self._situation, course)

    def _importance(self, course: Course) -> tuple[float, float]:
        """The greatest prize that is in doubt; of equal ones, the most central."""
        centre = centre_of(self._front.bodies)
        doubt = course.goal.points * (1.05 - course.chance)
        return doubt, -dist(course.goal.at, centre)
