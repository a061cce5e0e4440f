"""Keeping what he has: garrisons, help for a threatened line, and counter-attacks. All ours."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import repeat
from math import dist

from battlesim.core.measures import HOUR, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.estimate import AT_HAND, Enemy, Estimate, about, apart, nearest_part, worth
from battlesim.doctrine.fronts import Front, Goal, lead_in_points
from battlesim.doctrine.layout.lines import along, is_dry, middle, on_this_bank, onward, right_of
from battlesim.doctrine.reserve import last_reserve

_THREATENS_METRES = 1500.0  # From his line.
_COVETS_METRES = 4000.0  # An enemy this near a place calls for a garrison,
_NEARS_METRES = 2500.0  # and this near, for enough to keep it.
_ON_IT_METRES = 300.0
_SHOULDER_METRES = 450.0  # Neighbours this near fight together.
_HELP_COMES_IN = 2 * HOUR
_OUTPOST = 5  # No body is spent on an enemy who is so many times weaker than itself.
_SALLY_METRES = 1000.0
_NEXT_DOOR_METRES = 900.0
_CLOSED_METRES = 600.0  # An attacker this near has shown his flanks.
_CLEAR_METRES = 2000.0  # Troops may leave a written post if no enemy is this near.
_FEARS = {"foot": ("foot", "horse"), "guns": ("foot", "horse"), "horse": ("horse",)}
_MOST_ORDERS = 3  # At one sitting: more would be stale before they were written.


@dataclass(slots=True)
class _Threat:
    """Enemies who stand before one of his bodies."""

    body: Subordinate
    at: Point
    """Its part that is nearest to them."""
    enemies: list[Enemy]
    strength: float
    """What he has there, or on the way."""

    @property
    def seen(self) -> int:
        return max(enemy.seen for enemy in self.enemies)


class Defence:
    """One commander's defence of one front, at one moment."""

    def __init__(self, estimate: Estimate, desk: Desk, front: Front) -> None:
        self._estimate = estimate
        self._temper = estimate.temper
        self._desk = desk
        self._front = front
        self._held = sorted((g for g in front.goals if g.is_held), key=lambda g: -g.points)
        self._threats = self._find_threats()
        self._line = {threat.body.name for threat in self._threats}

    # Garrisons

    def garrison(self) -> None:
        """Keep a body on each place that the enemy could reach, or send one."""
        objectives = {objective.name for objective in self._estimate.picture.objectives}
        for goal in self._held:
            enemies = self._coming_for(goal, _COVETS_METRES)
            if enemies and goal.name in objectives:
                self._man(goal, enemies)

    def _coming_for(self, goal: Goal, metres: float) -> list[Enemy]:
        """The enemies near a place, but for those who stand on one that he must yet take."""
        estimate, front = self._estimate, self._front
        is_content = front.role != "chief" or lead_in_points(estimate) > 0
        wanted = [] if is_content else [each.at for each in front.goals if not each.is_held]
        return [
            enemy
            for enemy in estimate.near(goal.at, metres)
            if enemy.is_moving or all(dist(enemy.at, at) > dist(enemy.at, goal.at) for at in wanted)
        ]

    def _man(self, goal: Goal, enemies: Sequence[Enemy]) -> None:
        estimate, desk = self._estimate, self._desk
        troops = [body for body in self._front.bodies if body.branch != "guns"]
        troops.sort(key=lambda body: (body.branch != "foot", apart(body, goal.at)))
        closest = min(enemies, key=lambda enemy: dist(enemy.at, goal.at))
        ahead = [b for b in troops if apart(b, goal.at) > _ON_IT_METRES and b.branch == "foot"]
        if any(b.status == "steady" and _covers(b, goal.at, closest.at) for b in ahead):
            return
        for body in troops:
            is_there = apart(body, goal.at) <= _ON_IT_METRES and not estimate.is_attacking(body)
            if is_there or (
                not body.settled and dist(estimate.aim(body), goal.at) <= _ON_IT_METRES
            ):
                desk.keep([body])
                return
        if any(dist(ally.at, goal.at) <= _ON_IT_METRES for ally in estimate.allies):
            return
        coming = [enemy for enemy in enemies if enemy.is_moving and enemy.branch != "guns"]
        nearest = min(coming, key=lambda enemy: dist(enemy.at, goal.at), default=None)
        if nearest is None or any(_covers(body, goal.at, nearest.at) for body in troops):
            return
        is_urgent = dist(nearest.at, goal.at) <= _SALLY_METRES
        is_open = estimate.shelter(goal.at, nearest.at) <= 1  # Horse hold no houses.
        fit = [
            b for b in troops if (is_urgent or not b.awaited) and (is_open or b.branch == "foot")
        ]
        if body_at_hand := self._helper(goal.at, fit, against=nearest.at):
            metres = dist(nearest.at, goal.at)
            reason = f"{goal.name} has no garrison, and the enemy is {metres / 1000:.1f} km from it"
            desk.give(body_at_hand, Task("hold", goal.place), reason, nearest.seen)

    def keep_enough(self) -> None:
        """Leave by each place as many as would keep it from those who are coming for it."""
        estimate, wanted = self._estimate, [g for g in self._front.goals if not g.is_held]
        for goal in self._held:
            coming = worth(
                enemy
                for enemy in estimate.near(goal.at, _COVETS_METRES)
                if _is_bound_for(enemy, goal, wanted)
            )
            strength, bodies = 0.0, self._front.bodies if coming else []
            for body in sorted(bodies, key=lambda body: apart(body, goal.at)):
                is_safe = estimate.chance(coming, strength) < self._temper.reinforces_at
                if is_safe or apart(body, goal.at) > AT_HAND:
                    break
                strength += body.worth
                self._desk.keep([body])

    # The line

    def _find_threats(self) -> list[_Threat]:
        estimate = self._estimate
        before: dict[str, tuple[Subordinate, list[Enemy]]] = {}
        line = [b for b in self._front.bodies if estimate.nearest_enemy(b) <= _THREATENS_METRES]
        line = [body for body in line if not body.retreating]
        posts = {at: body for body in line for at in body.parts or (body.at,)}
        places = sorted(posts)
        for enemy in estimate.enemies if line else ():
            ranges = list(map(dist, places, repeat(enemy.at)))
            metres = min(ranges)
            if metres <= (_THREATENS_METRES if enemy.is_moving else _CLOSED_METRES):
                body = posts[places[ranges.index(metres)]]
                before.setdefault(body.name, (body, []))[1].append(enemy)
        return [
            self._threat(body, enemies)
            for body, enemies in before.values()
            if not estimate.is_attacking(body)
            and any(enemy.branch in _FEARS[body.branch] for enemy in enemies)
            and not (
                body.task and body.task.do in ("screen", "withdraw", "march") and not body.settled
            )
        ]

    def _threat(self, body: Subordinate, enemies: list[Enemy]) -> _Threat:
        estimate, centre = self._estimate, middle((enemy.at, enemy.worth) for enemy in enemies)
        at = nearest_part(body, centre)
        strength = body.worth * estimate.shelter(at, centre)
        for other in self._front.bodies:
            if other is not body:
                metres = apart(other, at) if other.settled else dist(estimate.aim(other), at)
                is_sent = other.task is not None and other.task.target == body.name
                share = (
                    1 if is_sent or metres <= _SHOULDER_METRES else 0.3 * (metres <= _SALLY_METRES)
                )
                strength += share * other.worth
        return _Threat(body, at, enemies, strength)

    def _danger(self, threat: _Threat) -> float:
        return self._estimate.chance(worth(threat.enemies), threat.strength)

    def reinforce(self) -> None:
        """Send spare troops where the danger is greatest, until it is small."""
        wanted_at = self._temper.reinforces_at
        self._desk.keep(
            body
            for body in self._front.bodies
            if body.task and not body.settled and body.task.target in self._line
        )
        threats = [each for each in self._threats if self._danger(each) >= wanted_at]
        if not threats:
            return
        troops = [body for body in self._front.bodies if body.branch != "guns"]
        idle = [body for body in troops if self._desk.is_spare(body)]
        sent, kept = 0, {body.name for body in last_reserve(self._estimate, self._front, idle)}
        while threats and sent < _MOST_ORDERS:
            threat = max(threats, key=lambda each: self._danger(each) * worth(each.enemies))
            danger = self._danger(threat)
            is_crisis = danger >= self._temper.overrides_at
            fit = [b for b in troops if _is_fit_to_help(b, threat, is_crisis, kept)]
            helper = self._helper(threat.at, fit, is_crisis) if danger >= wanted_at else None
            if helper is None:
                threats.remove(threat)
                continue
            reason = (
                f"{about(threat.enemies)} threaten {threat.body.name}, "
                f"with {danger:.0%} to break through"
            )
            self._desk.give(helper, _help(helper, threat), reason, threat.seen)
            threat.strength += helper.worth
            sent += 1

    def _helper(
        self,
        at: Point,
        bodies: Sequence[Subordinate],
        is_crisis: bool = False,
        against: Point | None = None,
    ) -> Subordinate | None:
        """The spare body that would be there soonest: foot before horse, and his best troops last.
        In a crisis, troops at a quiet written post will do. One that would still stand `against`
        the enemy uncovers nothing by going."""
        estimate, desk, ground = self._estimate, self._desk, self._estimate.picture.ground

        def cost(body: Subordinate) -> float:
            time = estimate.time_to(body, at) * (1 if is_dry(ground, body.at, at) else 2)
            return time * (3 if body.branch == "horse" else body.full_worth / body.start_men)

        def may_leave(body: Subordinate) -> bool:
            is_forward = against is not None and dist(at, against) < dist(body.at, against)
            return not self._is_in_line(body) or (is_forward and body.name not in self._line)

        free = [body for body in bodies if desk.is_spare(body) and may_leave(body)]
        if not free and is_crisis:
            free = [body for body in bodies if self._is_unemployed(body)]
        able = [
            body
            for body in free
            if desk.may_send(body, at, to_a_threat=True)
            and estimate.march_by_land(body, at) <= _HELP_COMES_IN
        ]
        return min(able, key=cost, default=None)

    def _is_in_line(self, body: Subordinate) -> bool:
        """Whether enemies who are near have nobody but this body before them."""
        if body.name in self._line:
            return True
        enemies = self._estimate.near(body.at, _NEARS_METRES)
        if not enemies:
            return False
        enemy = min(enemies, key=lambda enemy: dist(enemy.at, body.at))
        way = direction(body.at, enemy.at, (0.0, 1.0))
        return not any(
            along(nearest_part(other, enemy.at), body.at, way) > _ON_IT_METRES / 2
            and apart(other, enemy.at) < dist(body.at, enemy.at)
            for other in self._front.bodies
            if other.branch != "guns"
        )

    def _is_unemployed(self, body: Subordinate) -> bool:
        is_posted = body.by == "scenario" and body.task is not None and body.task.do == "hold"
        is_quiet = self._estimate.nearest_enemy(body) > _CLEAR_METRES
        is_steady = body.status == "steady" and body.settled
        return is_posted and is_quiet and is_steady and self._desk.may_override(body)

    def bring_up_guns(self) -> None:
        """Mass the batteries that have nothing to shoot at beside the body that most needs them."""
        estimate, desk, picture = self._estimate, self._desk, self._estimate.picture
        if not self._threats:
            return
        threat = max(self._threats, key=lambda each: worth(each.enemies))
        centre = middle((enemy.at, enemy.worth) for enemy in threat.enemies)
        way = direction(threat.at, centre, (0.0, 1.0))
        edge = dict.fromkeys((1, -1), min(threat.body.frontage, _SHOULDER_METRES) / 2)
        for body in self._front.bodies:
            is_silent = body.branch == "guns" and not estimate.near(
                body.at, picture.weapons.gun_metres
            )
            is_posted = body.settled or (body.task is not None and body.task.do != "hold")
            if is_silent and is_posted and desk.is_spare(body):
                side = 1 if along(body.at, threat.at, right_of(way)) >= 0 else -1
                post = onward(threat.at, right_of(way), side * (edge[side] + body.frontage / 2))
                post = on_this_bank(picture.ground, post, threat.at, way)
                if desk.may_send(body, post, to_a_threat=True):
                    edge[side] += body.frontage
                    reason = (
                        f"guns are wanted against {about(threat.enemies)} before {threat.body.name}"
                    )
                    desk.give(body, Task("hold", Place(post)), reason, threat.seen)

    # Striking back

    def counter_attack(self) -> None:
        """Fall on an attacker who is spent, or too weak, and then go back to the line."""
        estimate, desk = self._estimate, self._desk
        for threat in self._threats:
            target = min(threat.enemies, key=lambda e: (e.branch == "horse", dist(e.at, threat.at)))
            if target.branch == "horse" or dist(target.at, threat.at) > _SALLY_METRES:
                continue
            enemies = estimate.near(target.at, AT_HAND)
            party = [
                body
                for body in self._front.bodies
                if body.branch != "guns"
                and apart(body, target.at) <= AT_HAND
                and desk.is_idle(body)
                and desk.may_send(body, target.at, to_a_threat=True)
                and is_dry(estimate.picture.ground, body.at, target.at)
            ]
            if not party:
                continue
            shelter = estimate.shelter(target.at, threat.at)
            if shelter > 1 or not target.is_shaken:
                party = [body for body in party if body.branch == "foot"]
            resistance = worth(enemies) * shelter
            chance = estimate.chance(worth(party), resistance)
            if chance >= self._temper.sure_at:
                is_spent = 2 * sum(e.men for e in enemies if e.is_shaken) >= sum(
                    e.men for e in enemies
                )
                state = "are spent" if is_spent else "are too few"
                self._sally(party, enemies, f"who {state} ({chance:.0%})")
            elif (
                dist(target.at, threat.at) <= _CLOSED_METRES
                and self._danger(threat) >= self._temper.reinforces_at
            ):
                unopposed = [b for b in party if b.name not in self._line and self._is_in_line(b)]
                self._sally(unopposed, threat.enemies, f"who are busy with {threat.body.name}")

    def join_in(self) -> None:
        """Foot who have nobody before them fall on an enemy who is busy with their neighbour."""
        estimate, desk = self._estimate, self._desk
        for body in self._front.bodies:
            if body.is_command or body.branch != "foot" or not body.settled or body.engaged:
                continue
            near = estimate.near(body.at, _NEXT_DOOR_METRES) if desk.is_idle(body) else ()
            busy = [
                enemy
                for enemy in near
                if enemy.branch == "foot"
                and enemy.is_engaged
                and estimate.shelter(enemy.at, body.at) <= 1
                and is_dry(estimate.picture.ground, body.at, enemy.at)
                and desk.may_send(body, enemy.at, to_a_threat=True)
            ]
            is_faced = any(
                e.is_moving
                and e.branch == "foot"
                and not e.is_engaged
                and dist(e.at, body.at) <= _CLOSED_METRES
                for e in near
            )
            if busy and not is_faced and estimate.shelter(body.at, busy[0].at) <= 1:
                self._sally([body], busy, "who are busy with a neighbour")

    def _sally(self, party: list[Subordinate], enemies: Sequence[Enemy], why: str) -> None:
        """The nearest go, until they are enough."""
        estimate = self._estimate
        reason = f"to counter-attack {about(enemies)}, {why}; rather than wait"
        party.sort(key=lambda body: min(apart(body, enemy.at) for enemy in enemies))
        strength = 0.0
        for body in party[:_MOST_ORDERS]:
            enemy = min(enemies, key=lambda enemy: apart(body, enemy.at))
            until = round(estimate.now + estimate.time_to(body, enemy.at) + HOUR)
            back = Task("hold", Place(estimate.aim(body) if body.settled else body.at))
            self._desk.give(
                body, Task("advance", Place(enemy.at), until=until, then=back), reason, enemy.seen
            )
            strength += body.worth
            if estimate.chance(strength, worth(enemies)) >= self._temper.sure_at:
                break


def _is_bound_for(enemy: Enemy, goal: Goal, others: Sequence[Goal]) -> bool:
    """One who stands must be near a place, and nearer than to any other. One who moves need not."""
    metres = dist(enemy.at, goal.at)
    if enemy.is_moving:
        return all(dist(enemy.at, other.at) > metres / 2 for other in others)
    return metres <= _NEARS_METRES and all(dist(enemy.at, other.at) > metres for other in others)


def _covers(body: Subordinate, place: Point, enemy: Point) -> bool:
    """Whether a body stands between a place and the enemy."""
    at = nearest_part(body, place)
    way = direction(place, enemy, (0.0, 1.0))
    is_between = 0 < along(at, place, way) < dist(place, enemy)
    return is_between and abs(along(at, place, right_of(way))) <= _SHOULDER_METRES


def _help(helper: Subordinate, threat: _Threat) -> Task:
    """A unit seconds another. Horse wait behind a command; foot make its second line, if they
    come from its rear, and otherwise join its first."""
    if not helper.is_command and not threat.body.is_command:
        return Task("support", threat.body.name)
    centre = middle((enemy.at, enemy.worth) for enemy in threat.enemies)
    is_behind = along(helper.at, threat.at, direction(threat.at, centre, (0.0, 1.0))) < 0
    if helper.branch == threat.body.branch == "foot" and threat.body.is_command and is_behind:
        return Task("support", threat.body.name)
    if helper.branch == "horse":
        post = onward(threat.at, direction(centre, threat.at, (0.0, 0.0)), _SHOULDER_METRES)
        return Task("hold", Place(post))
    return Task("hold" if helper.is_command else "advance", Place(threat.at))


def _is_fit_to_help(body: Subordinate, threat: _Threat, is_crisis: bool, kept: Set[str]) -> bool:
    """No great body is spent on a skirmish. Short of a crisis, he keeps his last reserve and those
    who await orders, and sends horse only against horse."""
    if body is threat.body or body.worth >= _OUTPOST * worth(threat.enemies):
        return False
    if threat.body.branch == "horse" != body.branch and not threat.body.is_command:
        return False  # Horse can look after themselves, or ride away.
    is_suited = body.branch != "horse" or any(enemy.branch == "horse" for enemy in threat.enemies)
    return is_crisis or (is_suited and body.name not in kept and not body.awaited)
