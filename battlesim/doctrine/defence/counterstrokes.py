"""Striking back at an attacker, and returning to the line. All of it is ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

from battlesim.core.measures import HOUR, TURN, Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.defence.threats import (
    CLOSED_METRES,
    MOST_ORDERS,
    NEARS_METRES,
    SALLY_METRES,
    Threats,
)
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import Front
from battlesim.doctrine.layout.lines import is_dry
from battlesim.doctrine.situation import (
    AT_HAND,
    Enemy,
    Situation,
    about,
    apart,
    nearest_part,
    worth,
)

_NEXT_DOOR_METRES = 900.0
_A_HEIGHT_METRES = 5.0
_MEETS_METRES, _MEETS_FROM_A_HEIGHT_METRES = 2000.0, 700.0
_A_HANDFUL = 10  # So many times weaker than a body.
_A_RUSH_METRES = 200.0
_ON_A_GOAL_METRES = 450.0


@dataclass(slots=True)
class Counterstrokes:
    """One commander's, on one front, at one moment."""

    _situation: Situation
    _desk: Desk
    _front: Front
    _threats: Threats

    def counter_attack(self) -> None:
        """Fall on an attacker who is spent, or too weak, and then go back to the line."""
        situation, desk = self._situation, self._desk
        for threat in self._threats.all:
            target = min(threat.enemies, key=lambda e: (e.branch == "horse", dist(e.at, threat.at)))
            if target.branch == "horse" or dist(target.at, threat.at) > SALLY_METRES:
                continue
            if self._stands_on_a_goal(target):
                continue  # That calls for an attack, from which nobody comes back.
            enemies = situation.near(target.at, AT_HAND)
            if self._is_a_lure(enemies, threat.body):
                continue
            party = [
                body
                for body in self._front.bodies
                if body.branch != "guns"
                and apart(body, target.at) <= AT_HAND
                and desk.is_idle(body)
                and desk.may_send(body, target.at, to_a_threat=True)
                and self._keeps_its_ground(body, target)
            ]
            if not party:
                continue
            shelter = situation.shelter(target.at, threat.at)
            if shelter > 1 or not target.is_shaken:
                party = [body for body in party if body.branch == "foot"]
            resistance = worth(enemies) * shelter
            chance = situation.chance(worth(party), resistance)
            if chance >= self._situation.temper.sure_at:
                is_spent = 2 * sum(e.men for e in enemies if e.is_shaken) >= sum(
                    e.men for e in enemies
                )
                state = "are spent" if is_spent else "are too few"
                self._sally(party, enemies, f"who {state} ({chance:.0%})")
            elif (
                dist(target.at, threat.at) <= CLOSED_METRES
                and self._threats.danger(threat) >= self._situation.temper.reinforces_at
            ):
                unopposed = [
                    b
                    for b in party
                    if b.name not in self._threats.line and self._threats.is_in_line(b)
                ]
                if self._is_prudent(unopposed, target):
                    self._sally(unopposed, threat.enemies, f"who are busy with {threat.body.name}")

    def _is_a_lure(self, enemies: Sequence[Enemy], body: Subordinate) -> bool:
        """Whether these are a handful, who would draw it out of the line before a real attack."""
        is_a_handful = _A_HANDFUL * worth(enemies) < body.worth
        return is_a_handful and worth(self._situation.near(body.at, 2 * AT_HAND)) > body.worth

    def meet(self) -> None:
        """Skirmishers gain nothing by standing, and those who stand out of range are no help to
        their neighbours. So from a place that he has won they all go out to meet an attack: early
        in the open, late from a height, and not at all from cover."""
        situation, ground = self._situation, self._situation.picture.ground
        if not (situation.picture.forecast.open_order and self._front.is_won):
            return
        for body in self._front.bodies:
            if body.is_command or body.branch != "foot" or not body.settled:
                continue
            foot = (
                each for each in situation.near(body.at, _MEETS_METRES) if each.branch == "foot"
            )
            enemy = min(foot, key=lambda each: dist(each.at, body.at), default=None)
            if enemy is None or not self._desk.is_idle(body):
                continue
            is_below = self._is_below(enemy, body.at)
            if (
                not (is_below and dist(body.at, enemy.at) > _MEETS_FROM_A_HEIGHT_METRES)
                and situation.shelter(body.at, enemy.at) <= 1
                and is_dry(ground, body.at, enemy.at)
                and self._desk.may_send(body, enemy.at, to_a_threat=True)
            ):
                self._sally([body], [enemy], "who would shoot his brigades down one by one")

    def join_in(self) -> None:
        """Foot who have nobody before them fall on an enemy who is busy with their neighbour."""
        situation, desk = self._situation, self._desk
        for body in self._front.bodies:
            if body.is_command or body.branch != "foot" or not body.settled or body.engaged:
                continue
            near = situation.near(body.at, _NEXT_DOOR_METRES) if desk.is_idle(body) else ()
            busy = [
                enemy
                for enemy in near
                if enemy.branch == "foot"
                and enemy.is_engaged
                and situation.shelter(enemy.at, body.at) <= 1
                and self._keeps_its_ground(body, enemy)
                and self._is_prudent([body], enemy)
                and desk.may_send(body, enemy.at, to_a_threat=True)
            ]
            is_faced = any(
                e.is_moving
                and e.branch == "foot"
                and not e.is_engaged
                and dist(e.at, body.at) <= CLOSED_METRES
                for e in near
            )
            if busy and not is_faced and situation.shelter(body.at, busy[0].at) <= 1:
                self._sally([body], busy, "who are busy with a neighbour")

    def _stands_on_a_goal(self, enemy: Enemy) -> bool:
        wanted = (goal for goal in self._front.goals if goal.is_enemys)
        return any(dist(goal.at, enemy.at) <= _ON_A_GOAL_METRES for goal in wanted)

    def _keeps_its_ground(self, body: Subordinate, enemy: Enemy) -> bool:
        """Troops cross no river to strike, leave no cover empty while more enemies are coming on,
        and no height unless he is near or spent."""
        situation = self._situation
        ground, at = situation.picture.ground, nearest_part(body, enemy.at)
        is_leaving_cover = situation.shelter(at, enemy.at) > situation.shelter(enemy.at, at)
        is_pressed = 2 * worth(situation.near(at, NEARS_METRES)) > body.worth
        if is_leaving_cover and is_pressed and not self._is_relieved(body, at, enemy):
            return False
        is_below = self._is_below(enemy, at)
        is_far = dist(at, enemy.at) > _A_RUSH_METRES
        return is_dry(ground, body.at, enemy.at) and not (
            is_below and is_far and not enemy.is_shaken
        )

    def _is_relieved(self, body: Subordinate, at: Point, enemy: Enemy) -> bool:
        """Whether other foot are kept as the garrison of the cover that it stands in."""
        shelter = self._situation.shelter
        return any(
            other is not body
            and other.branch == "foot"
            and self._desk.is_kept(other)
            and apart(other, at) <= _ON_A_GOAL_METRES
            and shelter(nearest_part(other, at), enemy.at) >= shelter(at, enemy.at)
            for other in self._front.bodies
        )

    def _is_below(self, enemy: Enemy, at: Point) -> bool:
        ground = self._situation.picture.ground
        return ground.height(*at) - ground.height(*enemy.at) > _A_HEIGHT_METRES

    def _is_prudent(self, party: Sequence[Subordinate], busy: Enemy) -> bool:
        """Whether they, and the friend who holds him in front, are a match for his supports too."""
        situation = self._situation
        strength = worth(party) * situation.picture.forecast.flank + busy.worth
        return situation.chance(strength, worth(situation.near(busy.at, _NEXT_DOOR_METRES))) >= 0.5

    def _sally(self, party: list[Subordinate], enemies: Sequence[Enemy], why: str) -> None:
        """The nearest go, until they are enough."""
        situation = self._situation
        reason = f"to counter-attack {about(enemies)}, {why}; rather than wait"
        party.sort(key=lambda body: min(apart(body, enemy.at) for enemy in enemies))
        strength = 0.0
        for body in party[:MOST_ORDERS]:
            enemy = min(enemies, key=lambda enemy: apart(body, enemy.at))
            if body.is_command and enemy.seen < situation.now - TURN:
                continue  # It is slow to start, and would find him gone.
            until = round(situation.now + situation.time_to(body, enemy.at) + HOUR)
            has_a_post = body.settled or _is_on_its_way(body, enemy.at)
            back = Task("hold", Place(situation.aim(body) if has_a_post else body.at))
            self._desk.give(
                body, Task("advance", Place(enemy.at), until=until, then=back), reason, enemy.seen
            )
            strength += body.worth
            if situation.chance(strength, worth(enemies)) >= self._situation.temper.sure_at:
                break


def _is_on_its_way(body: Subordinate, to: Point) -> bool:
    """Whether its order was bringing it near a point in any case."""
    task = body.task
    if task is None or task.then or not isinstance(task.target, Place):
        return False
    return dist(task.target.at, to) <= AT_HAND
