"""Keeping troops on and about the places that he holds. All of it is ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist, inf

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.defence.line import Line
from battlesim.doctrine.defence.threats import (
    NEARS_METRES,
    ON_IT_METRES,
    SALLY_METRES,
    SHOULDER_METRES,
)
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import Front, Goal, lead_in_points
from battlesim.doctrine.layout.lines import along, right_of
from battlesim.doctrine.situation import AT_HAND, Enemy, Situation, apart, nearest_part, worth

_COVETS_METRES = 4000.0  # An enemy this near a place calls for a garrison.
_LONG_ODDS = 4  # To one: the worst at which foot are left alone in a place.


@dataclass(slots=True)
class Garrisons:
    """One commander's, on one front, at one moment."""

    _situation: Situation
    _desk: Desk
    _front: Front
    _line: Line

    @property
    def _held(self) -> list[Goal]:
        return sorted((g for g in self._front.goals if g.is_held), key=lambda g: -g.points)

    def man(self) -> None:
        """Keep a body on each place that the enemy could reach. Then send one to each that has
        none, unless the enemy must first pass another that he holds or is making for."""
        objectives = {objective.name for objective in self._situation.picture.objectives}
        held = [goal for goal in self._held if goal.name in objectives]
        empty = []
        for goal in held:
            enemies = self._coming_for(goal, _COVETS_METRES)
            if enemies and not self._keep(goal, enemies):
                empty.append((goal, enemies))
        if not empty:
            return
        aims = list(map(self._situation.aim, self._troops))
        others = [
            goal
            for goal in self._front.goals
            if all(goal is not other for other, _ in empty)
            and (goal in held or any(dist(goal.at, at) <= ON_IT_METRES for at in aims))
        ]
        for goal, enemies in empty:
            self._send(goal, [e for e in enemies if not _is_nearer_another(e, goal, others)])

    def _coming_for(self, goal: Goal, metres: float) -> Sequence[Enemy]:
        """The enemies near a place, but for those who stand on one that he must yet take."""
        situation, front = self._situation, self._front
        is_content = front.role != "chief" or lead_in_points(situation) > 0
        if is_content:
            return situation.near(goal.at, metres)
        wanted = [each.at for each in front.goals if not each.is_held]
        return [
            enemy
            for enemy in situation.near(goal.at, metres)
            if enemy.is_moving or all(dist(enemy.at, at) > dist(enemy.at, goal.at) for at in wanted)
        ]

    @property
    def _troops(self) -> list[Subordinate]:
        return [body for body in self._front.bodies if body.branch != "guns"]

    def _keep(self, goal: Goal, enemies: Sequence[Enemy]) -> bool:
        """Leave its garrison there. False if it has none, and needs one."""
        situation, desk, troops = self._situation, self._desk, self._troops
        troops.sort(key=lambda body: (body.branch != "foot", apart(body, goal.at)))
        closest = min(enemies, key=lambda enemy: dist(enemy.at, goal.at))
        ahead = [b for b in troops if apart(b, goal.at) > ON_IT_METRES and b.branch == "foot"]
        is_covered = any(b.status == "steady" and _covers(b, goal.at, closest.at) for b in ahead)
        if is_covered and not self._needs_a_keep(goal, closest, enemies, ahead):
            return True
        # The least that will do is its garrison, and the rest are free to strike.
        troops.sort(key=lambda body: body.worth if self._will_do(body, goal, closest) else inf)
        for body in troops:
            is_there = apart(body, goal.at) <= ON_IT_METRES and not situation.is_attacking(body)
            if is_there and self._is_outside(body, goal, closest):
                reason = f"{goal.name} stands empty, and is a strong place; rather than the open"
                desk.give(body, Task("hold", goal.place), reason, closest.seen)
                return True
            if is_there or (
                not body.settled and dist(situation.aim(body), goal.at) <= ON_IT_METRES
            ):
                desk.keep([body])
                if body.branch == "foot" or situation.shelter(goal.at, closest.at) <= 1:
                    return True  # Horse only keep houses until foot come.
        return any(dist(ally.at, goal.at) <= ON_IT_METRES for ally in situation.allies)

    def _will_do(self, body: Subordinate, goal: Goal, enemy: Enemy) -> bool:
        """Whether these are steady foot who are in a place, and enough to keep it for a while."""
        situation = self._situation
        is_fit = body.branch == "foot" and body.status == "steady" and not body.retreating
        if not (is_fit and body.settled and apart(body, goal.at) <= ON_IT_METRES):
            return False
        cover = situation.shelter(nearest_part(body, goal.at), enemy.at)
        is_inside = cover >= situation.shelter(goal.at, enemy.at)
        return is_inside and _LONG_ODDS * body.worth >= worth(situation.near(goal.at, NEARS_METRES))

    def _send(self, goal: Goal, enemies: Sequence[Enemy]) -> None:
        situation, desk, troops = self._situation, self._desk, self._troops
        coming = [enemy for enemy in enemies if enemy.is_moving and enemy.branch != "guns"]
        nearest = min(coming, key=lambda enemy: dist(enemy.at, goal.at), default=None)
        ahead = (body for body in troops if apart(body, goal.at) > ON_IT_METRES)
        if nearest is None or any(_covers(body, goal.at, nearest.at) for body in ahead):
            return
        is_urgent = dist(nearest.at, goal.at) <= SALLY_METRES
        is_open = situation.shelter(goal.at, nearest.at) <= 1  # Horse hold no houses.
        is_near = dist(nearest.at, goal.at) <= NEARS_METRES
        fit = [
            body
            for body in troops
            if (is_urgent or not body.awaited)
            and (is_open or body.branch == "foot")
            and (is_near or body.worth <= 2 * worth(coming) or not body.is_command)
        ]
        if body_at_hand := self._line.helper(goal.at, fit, against=nearest.at):
            metres = dist(nearest.at, goal.at)
            reason = f"{goal.name} has no garrison, and the enemy is {metres / 1000:.1f} km from it"
            desk.give(body_at_hand, Task("hold", goal.place), reason, nearest.seen)

    def _is_outside(self, body: Subordinate, goal: Goal, enemy: Enemy) -> bool:
        """Whether foot who are free to go into a strong place stand beside it, in the open."""
        situation, desk = self._situation, self._desk
        if body.is_command or body.branch != "foot" or not body.settled or not desk.is_spare(body):
            return False
        is_stronger = situation.shelter(goal.at, enemy.at) > situation.shelter(body.at, enemy.at)
        return is_stronger and desk.may_send(body, goal.at, to_a_threat=True)

    def _needs_a_keep(
        self, goal: Goal, closest: Enemy, enemies: Sequence[Enemy], line: Sequence[Subordinate]
    ) -> bool:
        """Whether it is a strong place, and the line before it may not hold."""
        situation = self._situation
        ours = worth(body for body in line if apart(body, closest.at) <= NEARS_METRES)
        is_in_doubt = situation.chance(worth(enemies), ours) >= self._situation.temper.reinforces_at
        return is_in_doubt and situation.shelter(goal.at, closest.at) > 1

    def keep_enough(self) -> None:
        """Leave by each place as many as would keep it from those who are coming for it."""
        situation, wanted = self._situation, [g for g in self._front.goals if not g.is_held]
        for goal in self._held:
            coming = worth(
                enemy
                for enemy in situation.near(goal.at, _COVETS_METRES)
                if _is_bound_for(enemy, goal, wanted)
            )
            strength, bodies = 0.0, self._front.bodies if coming else []
            for body in sorted(bodies, key=lambda body: apart(body, goal.at)):
                is_safe = situation.chance(coming, strength) < self._situation.temper.reinforces_at
                if is_safe or apart(body, goal.at) > AT_HAND:
                    break
                strength += body.worth
                self._desk.keep([body])


def _is_bound_for(enemy: Enemy, goal: Goal, others: Sequence[Goal]) -> bool:
    """One who stands must be near a place, and nearer than to any other. One who moves need not."""
    metres = dist(enemy.at, goal.at)
    if metres > NEARS_METRES and not enemy.is_moving:
        return False
    least = metres / 2 if enemy.is_moving else metres
    return not others or all(dist(enemy.at, other.at) > least for other in others)


def _is_nearer_another(enemy: Enemy, goal: Goal, others: Sequence[Goal]) -> bool:
    return any(dist(enemy.at, other.at) < dist(enemy.at, goal.at) for other in others)


def _covers(body: Subordinate, place: Point, enemy: Point) -> bool:
    """Whether a body stands between a place and the enemy."""
    at = nearest_part(body, place)
    way = direction(place, enemy, (0.0, 1.0))
    is_between = 0 < along(at, place, way) < dist(place, enemy)
    return is_between and abs(along(at, place, right_of(way))) <= SHOULDER_METRES
