"""Fronts and headings: what cuts what, and when a moving point comes near a front."""

from collections.abc import Iterator
from math import cos, hypot, inf, radians, sin, sqrt

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way
from battlesim.core.units import Unit

Front = tuple[float, float, float, float, float]
"""Its centre (x, y), the way that it faces (fx, fy), and half its width."""

_GRAZING = 0.05  # A move this nearly parallel to a front does not count as closing on it.
_SWERVES = [(cos(radians(angle)), sin(radians(angle))) for angle in (0, 30, -30, 60, -60, 90, -90)]


def front_of(unit: Unit) -> Front:
    """A unit's front as it stands."""
    return unit.x, unit.y, unit.fx, unit.fy, unit.frontage / 2


def nearest_on(front: Front, to: Point) -> Point:
    """The point of a front that is nearest to another."""
    x, y, fx, fy, half = front
    along = (to[0] - x) * fy - (to[1] - y) * fx
    along = half if along > half else -half if along < -half else along
    return x + along * fy, y - along * fx


def fan(heading: Point) -> Iterator[Point]:
    """A heading, and then ever wider swerves from it."""
    for turn_cos, turn_sin in _SWERVES:
        yield (
            heading[0] * turn_cos - heading[1] * turn_sin,
            heading[0] * turn_sin + heading[1] * turn_cos,
        )


def crosses(one: Front, other: Front) -> bool:
    """Whether two fronts cut each other."""
    (x, y, fx, fy, half), (ox, oy, gx, gy, other_half) = one, other
    dx, dy, sine = ox - x, oy - y, abs(fx * gy - fy * gx)
    return abs(dx * fx + dy * fy) < other_half * sine and abs(dx * gx + dy * gy) < half * sine


def short_of(way: Way, front: Front, radius: float, drift: Point = (0.0, 0.0)) -> Way:
    """As much of `way` as stays `radius` from a front that meanwhile moves by `drift`.

    A way that starts within the radius may lead away, but no nearer.
    """
    points, efforts = way.points, way.efforts
    total = efforts[-1]
    if total <= 0:
        return way
    (x, y, fx, fy, half), (drift_x, drift_y) = front, drift
    ox, oy = points[0][0] - x, points[0][1] - y
    across, ahead = ox * fy - oy * fx, ox * fx + oy * fy
    for index in range(1, len(points)):
        (ox, oy), gone = points[index], efforts[index] / total
        ox, oy = ox - x - drift_x * gone, oy - y - drift_y * gone
        sideways, forward = ox * fy - oy * fx - across, ox * fx + oy * fy - ahead
        past = across - half if across > half else across + half if across < -half else 0.0
        closing = -past * sideways - ahead * forward
        # A step closes on a front fastest at its start, which bounds how near it can come.
        if closing > 0 and (now := hypot(past, ahead)) - closing / now <= radius:
            if now > radius + 1e-6:
                fraction = _first_touch(across, ahead, sideways, forward, half, radius)
            else:
                fraction = 0.0 if closing > _GRAZING * now * hypot(sideways, forward) else inf
            if fraction <= 1:
                before = efforts[index - 1]
                return way.until(before + (efforts[index] - before) * fraction)
        across, ahead = across + sideways, ahead + forward
    return way


def _first_touch(
    across: float, ahead: float, sideways: float, forward: float, half: float, radius: float
) -> float:
    """How many of its steps bring a point within `radius` of a front, all in the front's frame."""
    if abs(ahead) > radius and ahead * forward < 0:
        steps = (abs(ahead) - radius) / abs(forward)
        if -half <= across + sideways * steps <= half:
            return steps
    first, square = inf, sideways * sideways + forward * forward
    for end in (across - half, across + half):
        closing = -end * sideways - ahead * forward
        spare = closing * closing - square * (end * end + ahead * ahead - radius * radius)
        if closing > 0 and spare >= 0 and (steps := (closing - sqrt(spare)) / square) < first:
            first = steps
    return first
