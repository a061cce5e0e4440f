"""The geometry of two modifiers: who stands behind a target, and who crossed a unit's front."""

from math import hypot

from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Aim, Field
from battlesim.core.units import Unit

_GLIMPSE = 50.0
"""Metres between the points of a move at which a crossing target is looked for."""


def depth_along(start: Point, along: Point, unit: Unit) -> float | None:
    """How far a ray runs before it meets the unit's front; None if it does not meet it."""
    closing = along[0] * unit.fx + along[1] * unit.fy
    if abs(closing) < 1e-6:
        return None
    depth = ((unit.x - start[0]) * unit.fx + (unit.y - start[1]) * unit.fy) / closing
    x, y = start[0] + along[0] * depth, start[1] + along[1] * depth
    return depth if depth > 0 and hypot(x - unit.x, y - unit.y) <= unit.frontage / 2 else None


def next_back(field: Field, gun: Unit, target: Unit, within: float) -> Unit | None:
    """The target's friend who stands close behind it, in the line of fire and in sight."""
    friends = field.friends_near(target, within)
    if friends:
        along = direction(gun.at, target.at, (gun.fx, gun.fy))
        for _, friend in friends:
            depth = depth_along(target.at, along, friend)
            if depth is not None and depth < within and field.sees(gun, friend):
                return friend
    return None


def crossing_aim(field: Field, unit: Unit, enemy: Unit, start: Point, reach: float) -> Aim | None:
    """The best shot that `unit` had at an enemy on its way from `start` to where it is now."""
    dx, dy = enemy.x - start[0], enemy.y - start[1]
    length = hypot(dx, dy)
    if length < SLACK or hypot(start[0] - unit.x, start[1] - unit.y) > reach + length + SLACK:
        return None
    steps = int(length / _GLIMPSE) + 1
    points = [(start[0] + dx * step / steps, start[1] + dy * step / steps) for step in range(steps)]
    for metres, point in sorted((hypot(x - unit.x, y - unit.y), (x, y)) for x, y in points):
        if metres > reach + SLACK:
            break
        if _bears(unit, point) and _is_clear(field, unit, point, metres):
            return Aim(enemy, metres, 1.0)
    return None


def _bears(unit: Unit, point: Point) -> bool:
    """Whether a point is before the unit's front, which spreads at 45 degrees from its ends."""
    dx, dy = point[0] - unit.x, point[1] - unit.y
    past = abs(dx * unit.fy - dy * unit.fx) - unit.frontage / 2
    return unit.formation == "square" or dx * unit.fx + dy * unit.fy >= max(past, 0.0)


def _is_clear(field: Field, unit: Unit, point: Point, metres: float) -> bool:
    along = direction(unit.at, point, (unit.fx, unit.fy))
    for _, friend in field.friends_near(unit, metres):
        depth = depth_along(unit.at, along, friend)
        if depth is not None and depth < metres:
            return False
    return field.ground.in_sight(unit.x, unit.y, *point)
