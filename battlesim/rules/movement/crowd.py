"""Where everybody is, while the moves of one activation are settled one after another. Ours."""

from dataclasses import dataclass
from math import dist

from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Way
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.rules.movement.geometry import Front, front_of, nearest_on, short_of
from battlesim.rules.movement.plans import MovePlan
from battlesim.terrain.fronts import Fronts

DEPTH = 100.0
"""One line stands at least this far behind another."""
_WARY_METRES = 2000.0
_STUMBLES_AT = 125.0  # An unseen enemy stops a unit this near: in sight, but short of contact.


@dataclass(slots=True)
class Leg:
    """A move that a unit means to make."""

    unit: Unit
    plan: MovePlan
    way: Way
    allowance: float
    """The effort that it has to spend."""
    waypoints: list[float]
    """The effort at which it passes each waypoint."""
    berth: float
    """Half the front that it will keep clear."""
    facing: Point = (0.0, 1.0)
    arrived: bool = False
    gated: bool = False
    """It comes up to a crossing or a defile, or goes through one."""
    aside: bool = False
    """It has been turned off the way that was laid for it."""
    whole_turn: bool = False
    """It takes a whole turn's movement, however short it is."""


class Crowd:
    """The places of all units, as moves are settled.

    A unit whose move is settled counts as where that ends. One whose move is not counts as on its
    way, and any other as where it stands.
    """

    def __init__(self, field: Field) -> None:
        self._field = field
        first, second = field.sides
        self._opponent = {first: second, second: first}
        self._ends: dict[Unit, Point] = {}
        """Where each mover is bound, or has claimed to end."""
        self._movers: dict[str, Fronts[Unit]] = {first: Fronts(), second: Fronts()}
        """Each in a circle that holds all of its move, or the place that it has claimed."""
        self.claimed: dict[Unit, Front] = {}
        self._berths: dict[Unit, Front] = {}
        """The same places as `claimed`, each as wide as its unit keeps clear of friends."""

    def begin(self, legs: list[Leg]) -> None:
        """Start afresh, with these legs to settle."""
        self._contact = self._field.tactics.contact
        self._stumbles_at = max(self._contact, _STUMBLES_AT)
        self._ends, self.claimed, self._berths = {}, {}, {}
        for movers in self._movers.values():
            movers.clear()
        for leg in legs:
            unit = leg.unit
            end = self._ends[unit] = leg.way.points[-1]
            x, y, radius = (unit.x + end[0]) / 2, (unit.y + end[1]) / 2, dist(unit.at, end) / 2
            self._movers[unit.side].place(unit, x, y, 0.0, 1.0, 0.0, radius + unit.berth)

    def claim(self, leg: Leg) -> None:
        """Fix where a leg ends, so that the legs settled after it keep clear."""
        unit, formation, (fx, fy) = leg.unit, leg.plan.formation, leg.facing
        x, y = self._ends[unit] = leg.way.points[-1]
        front = unit.frontage if formation == unit.formation else unit.frontage_in(formation)
        self.claimed[unit] = x, y, fx, fy, front / 2
        self._berths[unit] = x, y, fx, fy, leg.berth
        self._movers[unit.side].place(unit, x, y, fx, fy, front / 2, leg.berth)

    def front(self, unit: Unit) -> Front:
        """Where a unit has claimed to end, or else where it stands."""
        return self.claimed.get(unit) or front_of(unit)

    def clear_of_enemies(self, leg: Leg, way: Way) -> Way:
        """As much of `way` as keeps the distances that the leg's plan asks for."""
        if way.efforts[-1] <= 0.0:
            return way
        unit, plan = leg.unit, leg.plan
        target, keep, half = plan.enemy, plan.keep, unit.frontage / 2
        if plan.intent.do == "screen":
            half = 0.0  # Or skirmishers on a flank would halt out of range of his true front.
        if target is not None:
            way, half = self._short_of(way, target, plan.stop, 0.0), 0.0
        elif unit.threat is None and keep > self._stumbles_at:
            keep = self._stumbles_at
        for enemy in self._enemies_along(unit, way, way.efforts[-1] / 2 + keep + half):
            if enemy is not target and enemy.status != "routing":  # Fugitives stop nobody.
                way = self._clear_of(leg, way, enemy, keep, half)
        return way

    def _enemies_along(self, unit: Unit, way: Way, reach: float) -> list[Unit]:
        """The enemies who are within `reach` of the middle of a way, or may move there."""
        side, (end_x, end_y) = self._opponent[unit.side], way.points[-1]
        x, y, ends = (unit.x + end_x) / 2, (unit.y + end_y) / 2, self._ends
        found = self._movers[side].around(x, y, reach)
        for enemy in self._field.around(side, x, y, reach):
            if enemy not in ends:
                found.append(enemy)
        return found

    def _clear_of(self, leg: Leg, way: Way, enemy: Unit, keep: float, half: float) -> Way:
        """As much of `way` as one enemy allows."""
        short = self._short_of(way, enemy, keep, half)
        if short is not way and _presses_on(leg, enemy, short):
            short = self._short_of(way, enemy, min(keep, self._stumbles_at), 0.0)
        if short is way or self._field.can_meet(short.points[-1], enemy.at):
            return short
        # Across the water he stops nobody, unless the way leads over it to him.
        short = self._short_of(way, enemy, self._contact, 0.0)
        return short if short is way or self._field.can_meet(short.points[-1], enemy.at) else way

    def _short_of(self, way: Way, enemy: Unit, radius: float, own_half: float) -> Way:
        front = self.claimed.get(enemy)
        if front is not None:
            return short_of(way, front, radius)
        half = enemy.frontage / 2
        front = enemy.x, enemy.y, enemy.fx, enemy.fy, half if half > own_half else own_half
        end = self._ends.get(enemy)
        if end is None:
            return short_of(way, front, radius)
        way = short_of(way, front, radius, (end[0] - enemy.x, end[1] - enemy.y))
        # His move is not settled and may come to nothing, so where he stands is barred too.
        return short_of(way, front, radius if radius < self._contact else self._contact)

    def facing(self, leg: Leg, way: Way) -> Point:
        """Which way a unit faces at the end of `way`."""
        unit, plan, end = leg.unit, leg.plan, way.points[-1]
        present = unit.fx, unit.fy
        if plan.enemy is not None:
            return direction(end, nearest_on(self.front(plan.enemy), end), present)
        if plan.by_road:
            return direction(way.points[-2] if len(way.points) > 1 else end, end, present)
        threat = unit.threat
        if threat is not None and _keeps_its_front(unit, plan, threat):
            return direction(end, nearest_on(self.front(threat), end), present)
        if plan.stop and not plan.via:
            return direction(end, plan.goal, present)
        return direction(unit.at, end, present)

    def overlapped(self, leg: Leg, at: Point, facing: Point, shoulder: float) -> Front | None:
        """The berth of a friend that a leg would run into, if it ended here."""
        unit, half, (x, y), claimed = leg.unit, leg.berth, at, self.claimed
        reach = half + DEPTH
        # Halted troops leave the road clear for a column, unless they too wait to cross.
        passing = leg.plan.by_road and not leg.arrived
        for friend in (
            self._field.around(unit.side, x, y, reach) if leg.gated or not passing else ()
        ):
            if passing and (friend.intent.done or friend.intent.goal is None):
                continue
            if friend is not unit and friend not in claimed:
                front = friend.x, friend.y, friend.fx, friend.fy, friend.berth
                if _overlaps(at, facing, half, shoulder, front) and not _makes_way(friend, leg):
                    return front
        for friend in self._movers[unit.side].around(x, y, reach):
            berth = self._berths.get(friend)
            is_there = berth is not None and _overlaps(at, facing, half, shoulder, berth)
            if is_there and not _makes_way(friend, leg):
                return berth
        return None


def _makes_way(friend: Unit, leg: Leg) -> bool:
    """Fugitives hold up nobody. Steady troops on their way also pass through any who are beaten."""
    if friend.status == "routing":
        return True
    unit = leg.unit
    is_beaten = friend.retreating or friend.status != "steady"
    return is_beaten and unit.status == "steady" and not unit.retreating and _goes_on(leg)


def _goes_on(leg: Leg) -> bool:
    """Whether a unit will have another full move to make, and so will not stay where this ends."""
    plan, end, threat = leg.plan, leg.way.points[-1], leg.unit.threat
    if leg.gated or plan.enemy or leg.way.efforts[-1] < leg.allowance - SLACK:
        return False
    is_clear = threat is None or dist(end, threat.at) > plan.keep + leg.allowance
    return is_clear and dist(end, plan.goal) > plan.stop + leg.allowance


def _keeps_its_front(unit: Unit, plan: MovePlan, threat: Unit) -> bool:
    """Whether troops are only shifting their ground, with the enemy too near to turn a flank to."""
    is_shift = plan.intent.do in ("hold", "reserve", "support") or plan.intent.short_of is not None
    is_near = dist(unit.at, threat.at) <= _WARY_METRES and threat.status in OBEYING
    return is_shift and is_near and plan.formation != "march_column"


def _presses_on(leg: Leg, enemy: Unit, short: Way) -> bool:
    """Whether a leg comes nearer than it meant to an enemy who would cut it `short`.

    A march gets clear of one behind it. An advance that is stopped by one whom it has not made out,
    as behind a crest, feels its way up to him.
    """
    unit, plan = leg.unit, leg.plan
    if plan.intent.do == "march":
        return plan.leads_away(unit, enemy)
    blind = plan.intent.do == "advance" and plan.enemy is None and unit.branch != "guns"
    return blind and short.efforts[-1] < SLACK


def _overlaps(at: Point, facing: Point, half: float, shoulder: float, other: Front) -> bool:
    """Whether either of two units stands in the other's rank."""
    x, y, fx, fy, other_half = other
    dx, dy, width = x - at[0], y - at[1], (half + other_half) * shoulder
    if -DEPTH < dx * fx + dy * fy < DEPTH and -width < dx * fy - dy * fx < width:
        return True
    fx, fy = facing
    return -DEPTH < dx * fx + dy * fy < DEPTH and -width < dx * fy - dy * fx < width
