"""Fronts and headings: what cuts what, and when a moving point comes near a front."""

from collections.abc import Iterator
from math import cos, hypot, radians, sin, sqrt

from battlesim.core.ground import Way
from battlesim.core.measures import Point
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


def first_touch(start: Point, dx: float, dy: float, front: Front, radius: float) -> float | None:
    """The fraction of the step (dx, dy) at which it comes within `radius`; None if it does not.

    A step that starts within the radius may lead away, but no nearer.
    """
    x, y, fx, fy, half = front
    ox, oy = start[0] - x, start[1] - y
    across, ahead = ox * fy - oy * fx, ox * fx + oy * fy
    sideways, forward = dx * fy - dy * fx, dx * fx + dy * fy
    past = across - half if across > half else across + half if across < -half else 0.0
    now, length = hypot(past, ahead), hypot(dx, dy)
    if now - length > radius or length == 0:
        return None
    if now <= radius + 1e-6:
        return 0.0 if past * sideways + ahead * forward < -_GRAZING * now * length else None
    if abs(ahead) > radius and ahead * forward < 0:
        fraction = (abs(ahead) - radius) / abs(forward)
        if abs(across + sideways * fraction) <= half:
            return fraction if fraction <= 1 else None
    first = None
    for end in (across - half, across + half):
        closing = end * sideways + ahead * forward
        spare = closing * closing - length * length * (end * end + ahead * ahead - radius * radius)
        if closing < 0 and spare >= 0:
            fraction = (-closing - sqrt(spare)) / (length * length)
            if fraction <= 1 and (first is None or fraction < first):
                first = fraction
    return first


def short_of(way: Way, front: Front, radius: float, drift: Point = (0.0, 0.0)) -> Way:
    """As much of `way` as stays `radius` from a front that meanwhile moves by `drift`."""
    points, efforts = way.points, way.efforts
    total = efforts[-1]
    if total <= 0:
        return way
    drift_x, drift_y = drift[0] / total, drift[1] / total
    for index in range(1, len(points)):
        (x0, y0), (x1, y1) = points[index - 1], points[index]
        before, step = efforts[index - 1], efforts[index] - efforts[index - 1]
        fraction = first_touch(
            (x0 - drift_x * before, y0 - drift_y * before),
            x1 - x0 - drift_x * step,
            y1 - y0 - drift_y * step,
            front,
            radius,
        )
        if fraction is not None:
            return way.until(before + step * fraction)
    return way
