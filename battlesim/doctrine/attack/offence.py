"""Choosing among attacks, keeping a reserve and spending it, and breaking off. All ours."""

from collections.abc import Sequence, Set
from dataclasses import replace
from math import dist, fsum, inf

from battlesim.core.measures import HOUR, MINUTE, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate, foot_about
from battlesim.doctrine.attack.courses import (
    Course,
    available,
    by_the_flanks,
    joined_by,
    uncrossed,
    weigh,
)
from battlesim.doctrine.attack.engineers import awaits_a_bridge
from battlesim.doctrine.attack.foresight import (
    bound_to_contest,
    free_to_contest,
    is_the_key,
    is_unbeaten,
)
from battlesim.doctrine.desk import Desk, forestalls
from battlesim.doctrine.fronts import ROAD_HOME, Front, Goal, lead_in_points
from battlesim.doctrine.layout.assault import Manner
from battlesim.doctrine.layout.lines import centre_of, onward
from battlesim.doctrine.layout.shares import share_out
from battlesim.doctrine.reserve import detachment, last_reserve
from battlesim.doctrine.situation import AT_HAND, Situation, about, worth

_PERSISTENCE = 0.15  # In chance: another course must be this much better than the present one.
_OUTWEIGHED = 3 * HOUR  # For so long past its hour, he waits for the scenario's main attack.
_WAVERING = 1 / 3  # Of the defenders.
_WORTH_A_CANNONADE = 0.08  # His guns' worth, of the defenders'.
_DEPLOYING = HOUR
_TO_PLAN_AGAIN = 4 * HOUR
_TO_GATHER = 3 * HOUR
_TOO_MANY = 0.4  # Of the men whom he sends to a place.
_ENOUGH_TO_MANOEUVRE = 3  # Bodies of foot.
_FALLS_BACK_METRES = 1500.0


class Offence:
    """One commander's attacks on one front, at one moment. `once_held` names the places that have
    been his side's."""

    def __init__(self, situation: Situation, desk: Desk, front: Front, once_held: Set[str]) -> None:
        self._once_held = once_held
        self._situation = situation
        self._temper = situation.temper
        self._desk = desk
        self._front = front
        self._is_ahead = front.role == "chief" and lead_in_points(situation) > 0
        picture = situation.picture
        self._plans = front.role == "chief" and picture.leader in self._temper.planning_leaders
        self._points_in_view = fsum(
            o.points for o in picture.objectives if o.holder == picture.side
        )
        """Of the places that he holds, and those that he has so far chosen to take."""
        self._is_all = front.role == "chief" and len(picture.objectives) == 1
        """With one objective, the whole enemy will be there, though he is yet to be seen."""
        self.main: Course | None = None
        """The attack that matters most, once he has decided."""

    def decide(self) -> None:
        """Take the best course, and then the best that the remaining troops allow."""
        situation, desk, front = self._situation, self._desk, self._front
        goals = [goal for goal in front.goals if not goal.is_held and self._is_his_to_take(goal)]
        chosen: list[Course] = []
        beaten: list[Course] = []
        rest = front
        while courses := self._courses(rest, goals):
            best = max(courses, key=self._score)
            if self._score(best) < 0:
                beaten = courses
                break
            chosen.append(best)
            self._points_in_view += best.goal.points
            goals.remove(best.goal)
            rest = replace(rest, bodies=[b for b in rest.bodies if not _among(b, best.fresh)])
        for course in beaten:
            self._break_off(course)
        chosen = uncrossed(situation, desk, chosen)
        self.main = main = max(chosen, key=self._importance, default=None)
        is_under_way = any(c.committed for c in chosen) or any(g.is_held for g in front.goals)
        for course in chosen:
            if self._prospers_as_written(course):
                continue
            if course is main and (main.is_contested or self._is_all):
                course = joined_by(situation, main, available(situation, desk, rest, main.goal))
                if self._is_premature(course):
                    continue
                course = self._less_the_reserve(course)
            elif self._plans and is_under_way and not course.is_contested:
                course = replace(course, fresh=detachment(course.fresh, course.goal.at))
            self._launch(course, beaten)

    # Choosing

    def _courses(self, front: Front, goals: Sequence[Goal]) -> list[Course]:
        weighed = (
            weigh(self._situation, self._desk, front, goal, self._unseen(goal)) for goal in goals
        )
        return [course for course in weighed if course is not None]

    def _unseen(self, goal: Goal) -> float:
        """The worth that he expects to meet at a place, besides what he knows to be about it."""
        situation, front = self._situation, self._front
        if front.role != "chief" or goal.name in self._once_held or goal.name == ROAD_HOME:
            return 0.0
        if self._has_enough() or (self._is_ahead and goal.is_enemys):
            return free_to_contest(situation, front, goal)
        return bound_to_contest(situation, front, goal) if self._plans else 0.0

    def _has_enough(self) -> bool:
        """Whether the places in view would win the day, so that any other is a luxury."""
        picture = self._situation.picture
        is_most = 2 * self._points_in_view > fsum(each.points for each in picture.objectives)
        return self._plans and is_most and not picture.needs_all

    def _is_his_to_take(self, goal: Goal) -> bool:
        """He does not forestall an order that he awaits, or the scenario's main attack. While most
        of his men have written orders, he goes for no place that those leave alone."""
        picture, front = self._situation.picture, self._front
        if front.role != "chief":
            return True
        if any(forestalls(order, centre_of(front.bodies), goal.at) for order in picture.awaited):
            return False
        if goal.name in self._once_held:
            return True
        if any(order.due is not None for order in picture.awaited):
            return False
        to_come = [body for body in front.bodies if self._is_yet_to_attack(body)]
        begun = [
            body
            for body in front.bodies
            if body.by == "scenario" and _attacks(body.task) and not _among(body, to_come)
        ]
        if any(body.worth > worth(begun) for body in to_come):
            return False
        is_written = 2 * worth(
            b for b in front.bodies if b.hold != "free" and not self._desk.is_free(b)
        ) > worth(front.bodies)
        return not is_written or any(
            dist(self._situation.aim(b), goal.at) <= AT_HAND for b in begun
        )

    def _is_yet_to_attack(self, body: Subordinate) -> bool:
        now = self._situation.now
        if body.by == "scenario" and body.task and (body.task.start or 0) > now:
            return _attacks(body.task)
        hours = [order.due for order in body.awaited if _attacks(order.task)]
        return any(due is not None and now < due + _OUTWEIGHED for due in hours)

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
        if course.committed or not is_chief:
            return temper.calls_off_at
        is_late = self._is_late(course)
        if picture.dark and (course.defenders or course.goal.is_enemys) and not is_late:
            return inf
        is_luxury = self._has_enough() and course.goal.name not in self._once_held
        if (
            is_luxury
            and course.goal.name != ROAD_HOME
            and is_unbeaten(self._situation, self._front)
        ):
            return inf
        is_content = self._has_enough() or (self._is_ahead and course.goal.is_enemys)
        if is_content or not picture.objectives:
            return temper.sure_at
        return temper.calls_off_at if is_late else temper.attacks_at

    def _importance(self, course: Course) -> tuple[float, float]:
        """The greatest prize that is in doubt; of equal ones, the most central."""
        centre = centre_of(self._front.bodies)
        doubt = course.goal.points * (1.05 - course.chance)
        return doubt, -dist(course.goal.at, centre)

    def _is_late(self, course: Course) -> bool:
        """Whether this is the last chance."""
        left = self._situation.deadline - self._situation.now
        return left <= course.takes + self._temper.last_minutes * MINUTE

    def _less_the_reserve(self, course: Course) -> Course:
        """A chief keeps his best troops back, until they can decide the day or it is late."""
        situation, temper, goal = self._situation, self._temper, course.goal
        swing = (1 + goal.is_enemys) * goal.points
        would_decide = lead_in_points(situation) + swing > 0 or not situation.picture.objectives
        is_late = self._is_late(course)
        if (is_late and not self._is_ahead) or (would_decide and self._is_ripe(course)):
            return course
        foot = [body for body in course.fresh if body.branch == "foot"]
        in_all = len(foot) + sum(body.branch == "foot" for body in course.committed)
        if foot and course.resistance and not course.defenders and in_all >= _ENOUGH_TO_MANOEUVRE:
            # He has yet to see how the enemy stands, and keeps a body with which to turn him.
            return replace(course, fresh=[body for body in course.fresh if body is not foot[-1]])
        kept = last_reserve(situation, self._front, course.fresh)
        going = [body for body in course.fresh if not _among(body, kept)]
        without = joined_by(situation, replace(course, fresh=()), going)
        is_led = course.committed or any(body.branch == "foot" for body in going)
        if not kept or (is_led and without.chance >= temper.attacks_at):
            return without
        if would_decide and (not is_led or course.chance >= temper.attacks_at):
            return course
        goes_on = is_late or (course.committed and without.chance >= temper.calls_off_at)
        return without if goes_on else replace(without, fresh=())

    def _is_premature(self, course: Course) -> bool:
        """Whether he has time to wait for troops who will soon be free, and would tell."""
        situation = self._situation
        has_time = situation.deadline - situation.now > course.takes + _TO_GATHER
        if course.committed or not (course.defenders and self._plans and has_time):
            return False
        coming = [
            body
            for body in self._front.bodies
            if body.by == "himself"
            and not (body.settled or body.engaged or _among(body, course.fresh))
            and situation.is_attacking(body)
            and not situation.is_disputed(body, situation.aim(body))
        ]
        return joined_by(situation, course, coming).chance > course.chance + _PERSISTENCE

    def _prospers_as_written(self, course: Course) -> bool:
        """Whether it is an attack of the scenario's, and needs no help."""
        if not course.committed or any(body.by != "scenario" for body in course.committed):
            return False
        alone = joined_by(self._situation, replace(course, fresh=()), ())
        return alone.chance >= self._temper.sure_at

    def _is_ripe(self, course: Course) -> bool:
        """Whether the fight has come to its crisis, and the reserve would win it."""
        situation, at = self._situation, course.goal.at
        broken = sum(each.men for each in situation.fugitives if dist(each.at, at) <= AT_HAND)
        shaken = broken + sum(enemy.men for enemy in course.defenders if enemy.is_shaken)
        wavers = shaken >= _WAVERING * (broken + sum(enemy.men for enemy in course.defenders))
        flags = worth(course.committed) < (1 - _WAVERING) * fsum(
            b.full_worth for b in course.committed
        )
        return bool(shaken and wavers) or (flags and course.chance >= 0.5)

    # Ordering

    def _launch(self, course: Course, beaten: Sequence[Course]) -> None:
        situation, desk = self._situation, self._desk
        if awaits_a_bridge(situation, desk, course) or not course.fresh:
            return
        ways = [course] if self._is_late(course) else [course, *by_the_flanks(situation, course)]
        course, *others = sorted(ways, key=lambda way: way.merit, reverse=True)
        manner = Manner(
            bombards=True,
            zero_hour=self._zero_hour(course),
            flank=course.flank,
            converges=self._converges(course),
            beside=tuple(body.name for body in course.committed if body.branch == "foot"),
            at_once=situation.picture.ends - situation.now <= course.takes + _DEPLOYING,
        )
        leaders = [body for body in course.committed if body.branch == "foot"]
        if not leaders and all(body.branch == "guns" for body in course.fresh):
            return  # Guns lead no attack.
        if leaders and all(body.branch != "foot" for body in course.fresh):
            shares = {body.name: _follow(body, leaders) for body in course.fresh}
        else:
            task = Task("advance", course.goal.place, halts_for=self._halts_for(course))
            shares = share_out(situation.picture, task, course.fresh, manner)
        reason = _reason(course, [*others[:1], *beaten[:2]], self._front)
        news = max((enemy.seen for enemy in course.defenders), default=course.goal.seen)
        named = {body.name: body for body in course.fresh}
        for name, share in shares.items():
            desk.give(named[name], share, reason, news)

    def _halts_for(self, course: Course) -> int | None:
        """Troops who go blind stop before a strong enemy, if he would then have the time
        and the places to choose a better attack."""
        situation = self._situation
        has_time = situation.deadline - situation.now > course.takes + _TO_PLAN_AGAIN
        if not (self._plans and has_time) or course.committed or self._is_all:
            return None
        men = sum(body.men for body in course.fresh if body.branch == "foot") * _TOO_MANY
        is_blind = foot_about(situation.picture.enemies, course.goal.at) < men
        return round(men) if is_blind else None

    def _converges(self, course: Course) -> bool:
        is_blind = not course.defenders and not course.committed
        return self._is_all and self._plans and is_blind and self._situation.picture.forecast.menace

    def _zero_hour(self, course: Course) -> int | None:
        """When the foot set off, if the guns are first to prepare the way."""
        situation, preparation = self._situation, self._temper.preparation_minutes * MINUTE
        guns = [body for body in course.fresh if body.branch == "guns"]
        has_time = situation.deadline - situation.now > course.takes + preparation + 2 * HOUR
        if situation.picture.leader not in self._temper.planning_leaders:
            return None
        if course.committed or not course.defenders or course.chance >= self._temper.sure_at:
            return None
        has_guns = worth(guns) >= _WORTH_A_CANNONADE * course.resistance
        outguns = sum(b.guns for b in guns) >= sum(enemy.guns for enemy in course.defenders)
        if not (has_time and has_guns and outguns and preparation):
            return None
        return round(situation.now + min(situation.lag(body) for body in guns) + preparation)

    def _break_off(self, course: Course) -> None:
        """Call back those whom he has sent on an attack that can no longer succeed."""
        situation, at = self._situation, course.goal.at
        reason = f"the attack on {course} is hopeless against {about(course.defenders)}"
        for body in course.committed:
            if body.by == "himself" and self._desk.is_free(body) and body.acknowledged:
                back = max(0.0, _FALLS_BACK_METRES - dist(body.at, at))
                post = Place(onward(body.at, direction(at, body.at, (0.0, 0.0)), back))
                news = max((enemy.seen for enemy in course.defenders), default=situation.now)
                self._desk.give(
                    body, Task("withdraw", post) if back else Task("hold"), reason, news
                )


def _among(body: Subordinate, bodies: Sequence[Subordinate]) -> bool:
    return any(body is each for each in bodies)


def _attacks(task: Task | None) -> bool:
    return task is not None and any(step.do == "advance" for step in task.steps())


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
