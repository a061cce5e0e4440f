"""Where everybody is, while the moves of one activation are settled one after another."""

from dataclasses import dataclass
from math import hypot

from battlesim.core.field import Field
from battlesim.core.ground import Way
from battlesim.core.measures import Point, direction
from battlesim.core.units import Unit
from battlesim.rules.movement.geometry import Front, front_of, nearest_on, short_of
from battlesim.rules.movement.plans import Plan

DEPTH = 100.0
"""One line stands at least this far behind another."""
_STUMBLES_AT = 100.0  # An enemy that nobody has seen stops a unit only this near.


@dataclass(slots=True)
class Leg:
    """A move that a unit means to make."""

    unit: Unit
    plan: Plan
    way: Way
    allowance: float
    """The effort that it has to spend."""
    waypoints: list[float]
    """The effort at which it passes each."""
    berth: float
    """Half the front that it will keep clear."""
    facing: Point = (0.0, 1.0)
    arrived: bool = False
    gated: bool = False
    """Its way leads through a crossing or a defile."""
    whole_turn: bool = False
    """It takes a whole turn's movement, however short it is."""


class Crowd:
    """A unit is where it has claimed to end; or else on its way; or else where it stands."""

    def __init__(self, field: Field, opponent: dict[str, str], legs: list[Leg]) -> None:
        self._field = field
        self._opponent = opponent
        self._contact = field.tactics.contact
        self._drifts: dict[Unit, Point] = {}
        self._reaches: dict[Unit, float] = {}
        self._stride = stride = dict.fromkeys(opponent, 0.0)
        widest = 0.0
        for leg in legs:
            unit, (x, y) = leg.unit, leg.way.points[-1]
            self._drifts[unit] = x - unit.x, y - unit.y
            self._reaches[unit] = leg.allowance
            if leg.allowance > stride[unit.side]:
                stride[unit.side] = leg.allowance
            berth = unit.berth_in("line") if leg.way.arrives else 0.0
            widest = max(widest, berth, leg.berth)
        self.claimed: dict[Unit, Front] = {}
        self._cell = 2 * (2 * widest + DEPTH)
        self._claims: dict[str, dict[tuple[int, int], list[Front]]] = {
            side: {} for side in opponent
        }

    def claim(self, leg: Leg) -> None:
        """Fix where a leg ends."""
        unit, (x, y), (fx, fy) = leg.unit, leg.way.points[-1], leg.facing
        formation = leg.plan.formation
        front = unit.frontage if formation == unit.formation else unit.frontage_in(formation)
        self.claimed[unit] = x, y, fx, fy, front / 2
        cell = int(x // self._cell), int(y // self._cell)
        self._claims[unit.side].setdefault(cell, []).append((x, y, fx, fy, leg.berth))

    def front(self, unit: Unit) -> Front:
        """Where a unit has claimed to end, or else where it stands."""
        return self.claimed.get(unit) or front_of(unit)

    def clear_of_enemies(self, leg: Leg, way: Way) -> Way:
        """As much of `way` as keeps the distances that the leg's plan asks for."""
        unit, plan, reaches = leg.unit, leg.plan, self._reaches
        target, keep, half = plan.enemy, plan.keep, unit.frontage / 2
        if target is not None:
            way, half = self._short_of(way, target, plan.stop, 0.0), 0.0
        elif unit.threat is None:
            keep = min(keep, max(self._contact, _STUMBLES_AT))
        side, (end_x, end_y) = self._opponent[unit.side], way.points[-1]
        x, y = (unit.x + end_x) / 2, (unit.y + end_y) / 2
        reach = way.efforts[-1] / 2 + keep + half
        stride = self._stride[side]
        for enemy in self._field.around(side, x, y, reach + stride):
            spare = hypot(enemy.x - x, enemy.y - y) - reach - enemy.berth
            if spare > stride or (spare > 0 and spare > reaches.get(enemy, 0.0)):
                continue
            if enemy is target or enemy.status == "routing":
                continue  # Fugitives stop nobody.
            if (
                spare > 0
                and (end := self.claimed.get(enemy))
                and hypot(end[0] - x, end[1] - y) > reach + end[4]
            ):
                continue
            short = self._short_of(way, enemy, keep, half)
            if short is not way and not self._field.can_meet(short.points[-1], enemy.at):
                # Across the water he stops nobody, unless the way leads over it to him.
                short = self._short_of(way, enemy, self._contact, 0.0)
            if short is not way and self._field.can_meet(short.points[-1], enemy.at):
                way = short
        return way

    def _short_of(self, way: Way, enemy: Unit, radius: float, own_half: float) -> Way:
        front = self.claimed.get(enemy)
        if front is not None:
            return short_of(way, front, radius)
        half = enemy.frontage / 2
        front = enemy.x, enemy.y, enemy.fx, enemy.fy, half if half > own_half else own_half
        drift = self._drifts.get(enemy)
        if drift is None:
            return short_of(way, front, radius)
        # His move is not settled and may come to nothing, so where he stands is barred too.
        return short_of(short_of(way, front, radius, drift), front, min(radius, self._contact))

    def facing(self, leg: Leg, way: Way) -> Point:
        """Which way a unit faces at the end of `way`."""
        unit, plan, end = leg.unit, leg.plan, way.points[-1]
        present = unit.fx, unit.fy
        if plan.enemy is not None:
            return direction(end, nearest_on(self.front(plan.enemy), end), present)
        if plan.by_road:
            return direction(way.points[-2] if len(way.points) > 1 else end, end, present)
        if plan.stop and not plan.via:
            return direction(end, plan.goal, present)
        return direction(unit.at, end, present)

    def overlapped(
        self, unit: Unit, at: Point, facing: Point, half: float, shoulder: float
    ) -> Front | None:
        """The berth of a friend that a unit standing here would run into."""
        (x, y), claimed, reach = at, self.claimed, half + DEPTH
        for friend in self._field.around(unit.side, x, y, reach):
            if hypot(friend.x - x, friend.y - y) >= reach + friend.berth or friend is unit:
                continue
            if friend not in claimed and friend.status != "routing":
                front = friend.x, friend.y, friend.fx, friend.fy, friend.berth
                if _overlaps(at, facing, half, shoulder, front):
                    return front
        if claims := self._claims[unit.side]:
            column, row = round(x / self._cell), round(y / self._cell)
            for cell in (
                (column, row),
                (column - 1, row),
                (column, row - 1),
                (column - 1, row - 1),
            ):
                for front in claims.get(cell, ()):
                    near = hypot(front[0] - x, front[1] - y) < reach + front[4]
                    if near and _overlaps(at, facing, half, shoulder, front):
                        return front
        return None


def _overlaps(at: Point, facing: Point, half: float, shoulder: float, other: Front) -> bool:
    """Whether either of two units stands in the other's rank."""
    x, y, fx, fy, other_half = other
    dx, dy, width = x - at[0], y - at[1], (half + other_half) * shoulder
    if -DEPTH < dx * fx + dy * fy < DEPTH and -width < dx * fy - dy * fx < width:
        return True
    fx, fy = facing
    return -DEPTH < dx * fx + dy * fy < DEPTH and -width < dx * fy - dy * fx < width
