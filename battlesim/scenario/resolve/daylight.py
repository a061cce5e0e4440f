"""Sunrise and sunset by the sun's own time, which is what the period's watches kept."""

import datetime
from math import acos, cos, pi, radians, sin

from battlesim.core.measures import DAY, MINUTE

LATITUDE = 48.0
"""The latitude assumed for a map in plain metres: about that of Paris, Ulm and Vienna."""

_TILT = radians(23.44)
_HORIZON = radians(-0.833)  # The sun's upper edge, lifted by refraction.


def sun_times(date: datetime.date, latitude: float) -> tuple[int, int]:
    """Sunrise and sunset in seconds after midnight, to the minute."""
    day = date.timetuple().tm_yday
    orbit = 2 * pi / 365.24
    # The second term is for the orbit's eccentricity; perihelion is about 3 January.
    from_solstice = orbit * (day + 9) + 0.0334 * sin(orbit * (day - 3))
    sine = -sin(_TILT) * cos(from_solstice)
    north = radians(latitude)
    hour_angle = (sin(_HORIZON) - sin(north) * sine) / (cos(north) * (1 - sine**2) ** 0.5)
    half = round(acos(min(max(hour_angle, -1), 1)) / (2 * pi) * DAY / MINUTE) * MINUTE
    return DAY // 2 - half, DAY // 2 + half
