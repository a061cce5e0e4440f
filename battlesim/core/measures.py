"""Time is whole seconds from the scenario's start; distance is metres, x east and y north."""

from collections.abc import Iterable
from math import atan2, cos, degrees, dist, hypot, inf, radians, sin

MINUTE = 60
HOUR = 3600
DAY = 24 * HOUR
TURN = 10 * MINUTE

SLACK = 1.0
"""Metres by which a range may be exceeded, so that rounding never decides who is in it."""

Point = tuple[float, float]


def clock(start: int, t: float) -> str:
    """The time of day at `t`, in a battle that starts `start` seconds after midnight."""
    day, second = divmod(round((start + t) / MINUTE) * MINUTE, DAY)
    time = f"{second // HOUR:02d}:{second % HOUR // MINUTE:02d}"
    return time if day == 0 else f"day {day + 1} {time}"


def span(seconds: float) -> str:
    """A duration to the nearest minute: `25 min`, `2 h`, `1 h 05 min`."""
    hours, minutes = divmod(round(seconds / MINUTE), 60)
    if not hours:
        return f"{minutes} min"
    return f"{hours} h {minutes:02d} min" if minutes else f"{hours} h"


COMPASS = (
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
)
"""Clockwise, 45 degrees apart."""


def heading(bearing: float) -> Point:
    """The unit vector of a compass bearing."""
    return sin(radians(bearing)), cos(radians(bearing))


def bearing(dx: float, dy: float) -> float:
    """The compass bearing of a vector, from 0 up to 360."""
    return degrees(atan2(dx, dy)) % 360


def quarter(dx: float, dy: float) -> str:
    """The nearest point of the `COMPASS` to a vector."""
    return COMPASS[round(bearing(dx, dy) / 45) % 8]


def nearest(points: Iterable[Point], to: Point) -> Point:
    """The first of the nearest of some points; `to` itself if there are none."""
    found, least = to, inf
    for point in points:
        if (metres := dist(point, to)) < least:
            found, least = point, metres
    return found


def direction(start: Point, end: Point, otherwise: Point) -> Point:
    """The unit vector from `start` to `end`, or `otherwise` where they are one point."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = hypot(dx, dy)
    return (dx / length, dy / length) if length > 1e-6 else otherwise


def leads_home(at: Point, way: Point, home: Point) -> bool:
    """Whether a way runs within 45 degrees of home. One that is under 2.5 km off shows no rear."""
    dx, dy = home[0] - at[0], home[1] - at[1]
    return (metres := hypot(dx, dy)) >= 2500 and dx * way[0] + dy * way[1] > 0.7 * metres
