"""Help for a threatened line: reserves and guns. All of it is ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

from battlesim.core.measures import HOUR, Point, direction, nearest
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.defence.threats import (
    MOST_ORDERS,
    ON_IT_METRES,
    SHOULDER_METRES,
    Threat,
    Threats,
)
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import Front
from battlesim.doctrine.layout.lines import along, is_dry, on_this_bank, onward, right_of
from battlesim.doctrine.reserve import is_worn, last_reserve
from battlesim.doctrine.situation import (
    Situation,
    about,
    apart,
    is_among,
    middle_of,
    without,
    worth,
)

_HELP_COMES_IN = 2 * HOUR
_OUTPOST = 5  # No body is spent on an enemy who is so many times weaker than itself.
_SHELTERED = frozenset({"village", "woods"})
_CLEAR_METRES = 2000.0  # Troops may leave a written post if no enemy is this near.


@dataclass(slots=True)
class Line:
    """One commander's, on one front, at one moment."""

    _situation: Situation
    _desk: Desk
    _front: Front
    _threats: Threats

    def reinforce(self) -> None:
        """Send spare troops where the danger is greatest, until it is small. Once his army is
        worn, his last reserve goes like any other."""
        wanted_at = self._situation.temper.reinforces_at
        for body in self._front.bodies:
            if body.task and not body.settled and body.task.target in self._threats.line:
                helped = (t.body for t in self._threats.all if t.body.name == body.task.target)
                self._desk.keep([body, *helped])
        threats = [
            each
            for each in self._threats.all
            if self._threats.danger(each) >= wanted_at and not self._is_an_outpost(each)
        ]
        if not threats:
            return
        troops = [body for body in self._front.bodies if body.branch != "guns"]
        idle = [body for body in troops if self._desk.is_spare(body)]
        kept = last_reserve(self._situation, self._front, idle)
        if kept and is_worn(self._situation, self._front):
            kept = []
        sent = 0
        while threats and sent < MOST_ORDERS:
            threat = max(threats, key=lambda each: self._threats.danger(each) * worth(each.enemies))
            danger = self._threats.danger(threat)
            helper = self._helper_for(threat, troops, kept) if danger >= wanted_at else None
            if helper is None:
                threats.remove(threat)
                continue
            reason = (
                f"{about(threat.enemies)} threaten {threat.body.name}, "
                f"with {danger:.0%} to break through"
            )
            self._desk.give(helper, _help(helper, threat), reason, threat.seen)
            self._desk.keep([threat.body])  # Or he might call it back as its help came up.
            counted = self._threats.share(helper, threat.body, threat.at)
            threat.strength += (1 - counted) * helper.worth
            sent += 1

    def _helper_for(
        self, threat: Threat, troops: Sequence[Subordinate], kept: Sequence[Subordinate]
    ) -> Subordinate | None:
        """Foot against foot, if any can go. Those who await an order go only where the enemy is
        likely to break through."""
        temper, danger = self._situation.temper, self._threats.danger(threat)
        is_crisis = danger >= temper.overrides_at
        fit = [body for body in troops if _is_fit_to_help(body, threat, is_crisis, kept)]
        if danger < temper.sure_at:
            fit = [body for body in fit if not body.awaited]
        if 2 * worth(e for e in threat.enemies if e.branch == "foot") > worth(threat.enemies):
            foot = [body for body in fit if body.branch == "foot"]
            if helper := self.helper(threat.at, foot, is_crisis):
                return helper
        return self.helper(threat.at, fit, is_crisis)

    def cover(self) -> None:
        """Foot whom horse drive into square are shot down before any order could help them, under
        rules that settle a fight at once. So on a place that he has won, his horse stand by;
        and his guns too, if the foot are to go out as skirmishers."""
        situation, desk, front = self._situation, self._desk, self._front
        forecast = situation.picture.forecast
        if not (forecast.is_sudden and situation.picture.weapons.squares and front.is_won):
            return
        arms = ("horse", "guns") if forecast.open_order else ("horse",)
        units = [body for body in front.bodies if not body.is_command and body.status == "steady"]
        foot = [body for body in units if body.branch == "foot"]
        ground = situation.picture.ground
        # A garrison has no need of them, and would keep them out of the fight.
        foot = [body for body in foot if ground.terrain(*body.at) not in _SHELTERED] or foot
        for body in units if foot else ():
            if body.branch in arms and body.settled and desk.is_spare(body):
                goal = front.goals[0]
                leader = min(foot, key=lambda each: dist(each.at, goal.at))
                reason = f"to cover {leader.name} at {goal.name}; rather than wait for an order"
                desk.give(body, Task("support", leader.name), reason, goal.seen)

    def _is_an_outpost(self, threat: Threat) -> bool:
        """Whether it is a few men who guard no goal, and can only give warning."""
        if any(dist(goal.at, threat.at) <= SHOULDER_METRES for goal in self._front.goals):
            return False
        body, others = threat.body, self._front.bodies
        is_alone = all(each is body or apart(each, threat.at) > SHOULDER_METRES for each in others)
        # A corps that is being destroyed is no outpost, however little is left of it.
        strength = _OUTPOST * max(0.0 if is_alone else threat.strength, body.full_worth)
        return strength < worth(threat.enemies) and 2 * strength < worth(self._front.bodies)

    def helper(
        self,
        at: Point,
        bodies: Sequence[Subordinate],
        is_crisis: bool = False,
        against: Point | None = None,
    ) -> Subordinate | None:
        """The spare body that would be there soonest: foot before horse, and his best troops last.
        In a crisis, troops at a quiet written post will do. One that would still stand `against`
        the enemy uncovers nothing by going."""
        situation, desk, ground = self._situation, self._desk, self._situation.picture.ground

        def cost(body: Subordinate) -> float:
            time = situation.time_to(body, at) * (1 if is_dry(ground, body.at, at) else 2)
            return time * (3 if body.branch == "horse" else body.full_worth / body.start_men)

        def may_leave(body: Subordinate) -> bool:
            is_forward = against is not None and dist(at, against) < dist(body.at, against)
            return not self._threats.is_in_line(body) or (
                is_forward and body.name not in self._threats.line
            )

        free = [body for body in bodies if desk.is_spare(body) and may_leave(body)]
        if not free and is_crisis:
            free = [body for body in bodies if self._is_unemployed(body)]
        able = [
            body
            for body in free
            if desk.may_send(body, at, to_a_threat=True)
            and situation.march_by_land(body, at) <= _HELP_COMES_IN
        ]
        return min(able, key=cost, default=None)

    def _is_unemployed(self, body: Subordinate) -> bool:
        return self._desk.is_posted(body) and self._situation.nearest_enemy(body) > _CLEAR_METRES

    def bring_up_guns(self) -> None:
        """Mass the batteries that have nothing to shoot at beside the body that most needs them."""
        desk, picture = self._desk, self._situation.picture
        silent = [body for body in self._front.bodies if self._is_silent(body)]
        threats = (self._threats.all or self._threats.looming()) if silent else []
        if not threats:
            return
        threat = max(threats, key=lambda each: worth(each.enemies))
        centre = middle_of(threat.enemies)
        way = direction(threat.at, centre, (0.0, 1.0))
        edge = dict.fromkeys((1, -1), min(threat.body.frontage, SHOULDER_METRES) / 2)
        for body in without(silent, [threat.body]):
            side = 1 if along(body.at, threat.at, right_of(way)) >= 0 else -1
            post = onward(threat.at, right_of(way), side * (edge[side] + body.frontage / 2))
            post = on_this_bank(picture.ground, post, threat.at, way)
            is_wanted = self._threats.all or along(post, body.at, way) > ON_IT_METRES
            if self._serves_one_place(body, post):
                desk.release(body)  # If it is kept for this place, it is of most use in the line.
            elif not self._threats.all:
                continue
            if is_wanted and desk.is_spare(body) and desk.may_send(body, post, to_a_threat=True):
                edge[side] += body.frontage
                reason = (
                    f"guns are wanted against {about(threat.enemies)} before {threat.body.name}"
                )
                desk.give(body, Task("hold", Place(post)), reason, threat.seen)

    def _serves_one_place(self, guns: Subordinate, post: Point) -> bool:
        """Whether the place that he holds nearest to a battery is also the nearest to a post."""
        held = [goal.at for goal in self._front.goals if goal.is_held]
        return bool(held) and nearest(held, guns.at) == nearest(held, post)

    def _is_silent(self, body: Subordinate) -> bool:
        """Whether it is a battery with no enemy in range, and is not on its way to a post."""
        situation = self._situation
        if body.branch != "guns" or situation.near(body.at, situation.picture.weapons.gun_metres):
            return False
        is_on_its_way = body.task is None or body.task.do in ("hold", "reserve")
        return body.settled or not is_on_its_way


def _help(helper: Subordinate, threat: Threat) -> Task:
    """A unit seconds another. Horse wait behind a command; foot make its second line, if they
    come from its rear, and otherwise join its first."""
    if not helper.is_command and not threat.body.is_command:
        return Task("support", threat.body.name)
    centre = middle_of(threat.enemies)
    is_behind = along(helper.at, threat.at, direction(threat.at, centre, (0.0, 1.0))) < 0
    if helper.branch == threat.body.branch == "foot" and threat.body.is_command and is_behind:
        return Task("support", threat.body.name)
    if helper.branch == "horse":
        post = onward(threat.body.at, direction(centre, threat.at, (0.0, 0.0)), SHOULDER_METRES)
        return Task("hold", Place(post))
    return Task("hold" if helper.is_command else "advance", Place(threat.at))


def _is_fit_to_help(
    body: Subordinate, threat: Threat, is_crisis: bool, kept: Sequence[Subordinate]
) -> bool:
    """No great body is spent on a skirmish. Short of a crisis, he keeps his last reserve, and
    sends horse only against horse."""
    if body is threat.body or body.worth >= _OUTPOST * worth(threat.enemies):
        return False
    if threat.body.branch == "horse" != body.branch and not threat.body.is_command:
        return False  # Horse can look after themselves, or ride away.
    is_suited = body.branch != "horse" or any(enemy.branch == "horse" for enemy in threat.enemies)
    return is_crisis or (is_suited and not is_among(body, kept))
