"""Where troops go who support another unit: second lines, horse and guns. All of it is ours."""

from collections.abc import Callable
from math import dist, inf

from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.units import A_HANDFUL, Intent, Unit, gap
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.movement.plans import AT_POST, DrillNumbers, MovePlan

_GUNS_AHEAD = 400.0
_PRESSED = 0.05  # The share of its men that a first line loses before the second goes in.
_COMING = 0.7  # The cosine of 45 degrees.

Attack = Callable[[Unit, Intent, Point, tuple[Point, ...], float], MovePlan]
"""Plans an advance on a goal, by some waypoints, for a unit that is so near the enemy."""


class Supports:
    """Those of one battle. `near` is a unit's distance from the nearest enemy that it sees."""

    def __init__(self, numbers: DrillNumbers, field: Field, attack: Attack) -> None:
        self._numbers = numbers
        self._field = field
        self._attack = attack

    def plan(self, unit: Unit, intent: Intent, near: float) -> MovePlan | None:
        """Keep behind the leader until he is in action or out of it, and then go in."""
        leader, numbers = intent.follow, self._numbers
        if leader is None:
            return None
        if intent.via:
            if self._would_overtake(unit, leader, intent.via[0]):
                return None
            return MovePlan(intent, leader.at, numbers.keep_off, numbers.follow, intent.via)
        led = leader.intent
        goal = led.goal if led.do in ATTACKING and not led.done else None
        if leader.status != "steady" and goal is not None and unit.branch != "guns":
            return self._attack(unit, intent, goal, (), near)  # It passes through the first line.
        foe = leader.threat
        if foe is not None and self._is_engaged(leader) and _is_wanted(unit, leader, foe):
            return self._join(unit, intent, leader, foe, near)
        if goal is not None and foe is not None and self._opens_the_attack(unit, leader, foe):
            return self._go_forward(unit, intent, leader, foe, near)
        if goal is None and foe is not None and leader.moved_in < self._field.turn - 1:
            return self._stand_behind(unit, intent, leader, foe)
        return self._follow(unit, intent, leader, goal, near)

    def _follow(
        self, unit: Unit, intent: Intent, leader: Unit, goal: Point | None, near: float
    ) -> MovePlan | None:
        """Behind a leader who is on the move, and toward his `goal` if he is attacking."""
        numbers = self._numbers
        if goal is None or leader.intent.via or dist(unit.at, leader.at) > numbers.deploy:
            plan = self._attack(unit, intent, leader.at, (), near)
            if plan.enemy is None and self._is_coming(leader, unit):
                return None
            behind = (
                numbers.follow
                if plan.enemy is None
                else dist(leader.at, plan.goal) + numbers.follow
            )
        else:
            plan = self._attack(unit, intent, goal, (), near)
            behind = dist(leader.at, plan.goal) + numbers.follow
        if plan.enemy is not None and plan.enemy is not leader.threat:
            return plan  # An enemy of its own is in the way.
        plan.stop, plan.may_assault = max(plan.stop, behind), False
        return plan if dist(unit.at, plan.goal) > plan.stop + SLACK else None

    def _opens_the_attack(self, unit: Unit, leader: Unit, foe: Unit) -> bool:
        """Whether these are guns, whose leader is deploying before an enemy who stands."""
        led = leader.intent
        is_marching_past = led.via and led.expects is None
        if unit.branch != "guns" or unit.shot <= 0 or is_marching_past:
            return False
        stands = foe.status in OBEYING and foe.moved_in < self._field.turn - 1
        return stands and max(gap(leader, foe), dist(unit.at, leader.at)) <= self._numbers.deploy

    def _go_forward(
        self, guns: Unit, intent: Intent, leader: Unit, foe: Unit, near: float
    ) -> MovePlan | None:
        """To their range, but not far ahead of him, and not at all under the eyes of horse."""
        plan = self._join(guns, intent, leader, foe, near)
        if plan is None:
            return None
        plan.stop = max(plan.stop, gap(leader, foe) - _GUNS_AHEAD * self._is_safe(guns))
        return plan if dist(guns.at, plan.goal) > plan.stop + SLACK else None

    def _is_safe(self, guns: Unit) -> bool:
        """Whether the enemy's horse in sight are no more than their own that are at hand."""
        field, metres = self._field, self._numbers.deploy

        def horse(near: list[tuple[float, Unit]]) -> int:
            return sum(
                other.men
                for _, other in near
                if other.branch == "horse" and other.status == "steady" and field.sees(guns, other)
            )

        theirs = horse(field.enemies_near(guns, metres))
        return theirs < A_HANDFUL or theirs <= horse(field.friends_near(guns, metres / 2))

    def _would_overtake(self, unit: Unit, leader: Unit, waypoint: Point) -> bool:
        """Whether a leader has yet to reach a waypoint, and one move would take it past him."""
        if leader.status not in OBEYING or waypoint not in leader.intent.via:
            return False
        stride = self._field.full_move(unit, "march_column")
        return dist(leader.at, waypoint) + stride > dist(unit.at, waypoint)

    def _join(
        self, unit: Unit, intent: Intent, leader: Unit, foe: Unit, near: float
    ) -> MovePlan | None:
        """Go into the leader's fight. Foot who second a defence come up no farther than his line,
        and so keep the ground that he has chosen."""
        plan = self._attack(unit, intent, foe.at, (), near)
        if unit.branch == "guns" and plan.enemy is None:  # They cannot see him, but know of him.
            plan.stop = max(
                plan.stop, self._numbers.keep_off + dist(unit.at, foe.at) - gap(unit, foe)
            )
        stands = leader.intent.done or leader.intent.do not in ATTACKING
        if (
            unit.branch == "foot"
            and stands
            and dist(leader.at, leader.intent.goal or leader.at) <= AT_POST
        ):
            plan.stop = max(plan.stop, gap(leader, foe))
            plan.may_assault = (
                plan.may_assault and plan.enemy is not None and plan.enemy.status != "steady"
            )
        return plan if plan.enemy or dist(unit.at, plan.goal) > plan.stop + SLACK else None

    def _stand_behind(self, unit: Unit, intent: Intent, leader: Unit, foe: Unit) -> MovePlan | None:
        """The second line of a leader who stands before the enemy."""
        dx, dy = direction(foe.at, leader.at, (-leader.fx, -leader.fy))
        back = self._numbers.follow
        post = leader.x + dx * back, leader.y + dy * back
        return MovePlan(intent, post, back) if dist(unit.at, post) > back else None

    def _is_coming(self, leader: Unit, unit: Unit) -> bool:
        """Whether a leader is marching toward his support, who need not go back to meet him."""
        dx, dy = direction(leader.at, unit.at, (0.0, 0.0))
        return leader.moved_in >= self._field.turn - 1 and dx * leader.fx + dy * leader.fy > _COMING

    def _is_engaged(self, leader: Unit) -> bool:
        near = inf if leader.threat is None else gap(leader, leader.threat)
        if near > self._numbers.keep_off + SLACK:
            return False
        fired = max(leader.fired_in, leader.melee_in) >= self._field.turn - 1
        return fired or near <= self._field.tactics.fighting_range(leader) * 1.25


def _is_wanted(unit: Unit, leader: Unit, foe: Unit) -> bool:
    """Whether a support joins its leader's fight. Foot wait until he is hard pressed."""
    if unit.status != "steady" and unit.branch != "guns":
        return False
    is_pressed = leader.casualties >= _PRESSED * leader.start_men or foe.men > 1.2 * leader.men
    return is_pressed or leader.status != "steady" or not unit.branch == leader.branch == "foot"
