"""Forced moves over open table: away from an enemy, clear of all others, and toward home."""

from collections.abc import Callable
from math import atan2, cos, dist, inf, radians, sin

from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Going, Way
from battlesim.core.protocols.outcomes import Move
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING, Formation
from battlesim.rules.movement.geometry import Front, fan, front_of, short_of

# All ours.
_RECOIL = 200.0  # A shorter move than this goes straight back.
_ABOUT = -0.7  # The cosine of 135 degrees.
_SLANT, _SLANT_IN_A_ROUT = radians(60), radians(90)  # The most that a retreat bends for home.


class Retreats:
    """The retreats of one battle. They bend toward home."""

    def __init__(self, field: Field, going: Callable[[Unit], Going]) -> None:
        self._field = field
        self._going = going

    def retreat(self, unit: Unit, away_from: Point, metres: float) -> Move | None:
        """The best way back that enemies and ground leave open; None if there is none."""
        away = direction(away_from, unit.at, (-unit.fx, -unit.fy))
        running = unit.status == "routing"
        if (way := self._way_back(unit, away, metres, running)) is None:
            return None
        formation: Formation = "open_order" if running else unit.formation
        facing = direction(unit.at, way.points[-1], away) if running else (-away[0], -away[1])
        return Move(unit, way, facing, formation)

    def _way_back(self, unit: Unit, away: Point, metres: float, running: bool) -> Way | None:
        field, (x, y) = self._field, unit.at
        contact, (first, second) = field.tactics.contact, field.sides
        reach = metres + contact
        near = [
            enemy
            for enemy in field.around(second if unit.side == first else first, x, y, reach)
            if dist(enemy.at, unit.at) <= reach + enemy.berth and enemy.status in OBEYING
        ]
        enemies = [
            front_of(enemy)
            for enemy in near
            if (enemy.x - x) * away[0] + (enemy.y - y) * away[1] > -contact - enemy.berth
        ]
        if metres >= _RECOIL and dist(field.home(unit), unit.at) > 2 * metres:
            way = self._by_a_bridge(unit, away, metres) if running else None
            if way := way or self._homeward(unit, away, metres, running, enemies):
                return way
        best, gained = None, min(metres / 4, 25.0)
        for heading in fan(away):
            way, made = self._try(unit, heading, metres, enemies)
            if made > gained + SLACK:
                best, gained = way, made
                if way.efforts[-1] >= metres - SLACK and made > metres / 4:
                    break
        return best

    def _by_a_bridge(self, unit: Unit, away: Point, metres: float) -> Way | None:
        """Fugitives make for the bridge that leads home. It may lie past any of the enemy, but they
        do not set out if he bars the way to it, or turn about for it: they would run to and fro."""
        field, home = self._field, self._field.home(unit)
        dx, dy = direction(unit.at, home, away)
        if field.can_meet(unit.at, (unit.x + dx * 2 * metres, unit.y + dy * 2 * metres)):
            return None
        whole = self._going(unit).walk(unit.at, home, inf)
        way = whole.until(max(metres, whole.gates[0][0] if whole.gates else 0.0))
        hx, hy = direction(unit.at, way.until(metres).points[-1], away)
        is_in_flight = unit.fx * away[0] + unit.fy * away[1] > 0
        if is_in_flight and hx * unit.fx + hy * unit.fy < _ABOUT:
            return None
        for _, enemy in field.enemies_near(unit, way.efforts[-1] + field.tactics.contact):
            is_formed = enemy.status in OBEYING
            if is_formed and short_of(way, front_of(enemy), field.tactics.contact) is not way:
                return None
        return way.until(metres) if way.efforts[-1] >= metres - SLACK else None

    def _homeward(
        self, unit: Unit, away: Point, metres: float, running: bool, enemies: list[Front]
    ) -> Way | None:
        """A whole move that slants toward home."""
        heading = direction(unit.at, self._field.home(unit), away)
        heading = _bent(away, heading, _SLANT_IN_A_ROUT if running else _SLANT)
        way, made = self._try(unit, heading, metres, enemies)
        return way if way.efforts[-1] >= metres - SLACK and made > metres / 4 else None

    def _try(
        self, unit: Unit, heading: Point, metres: float, enemies: list[Front]
    ) -> tuple[Way, float]:
        """The way that leads along a heading, and the ground that it makes."""
        (x, y), (dx, dy), contact = unit.at, heading, self._field.tactics.contact
        going, goal = self._going(unit), (x + dx * metres, y + dy * metres)

        def gain(way: Way) -> tuple[Way, float]:
            for front in enemies:
                way = short_of(way, front, contact)
            return way, (way.points[-1][0] - x) * dx + (way.points[-1][1] - y) * dy

        easiest = going.walk(unit.at, goal, metres)
        way, made = gain(easiest)
        # The easiest way out of bad ground may lead into the enemy.
        if way is not easiest and (straight := going.straight(unit.at, goal)):
            return max((way, made), gain(straight.until(metres)), key=lambda tried: tried[1])
        return way, made


def _bent(heading: Point, toward: Point, most: float) -> Point:
    """A heading turned toward another, by no more than `most` radians."""
    (x, y), (to_x, to_y) = heading, toward
    angle = atan2(x * to_y - y * to_x, x * to_x + y * to_y)
    if abs(angle) <= most:
        return toward
    turn_cos, turn_sin = cos(most), sin(most) if angle > 0 else -sin(most)
    return x * turn_cos - y * turn_sin, x * turn_sin + y * turn_cos
