"""Daylight and weather, and what they do to sight, marching and riding."""

from battlesim.core.measures import DAY
from battlesim.core.setup import Setup
from battlesim.engine import constants


class Sky:
    """The sky over the whole field."""

    def __init__(self, setup: Setup) -> None:
        self._start = setup.start
        self._daylight = setup.daylight
        self.weather = setup.weather

    def is_dark(self, t: int) -> bool:
        """Whether it is night: twilight, at either end of the day, is still light."""
        if self._daylight is None:
            return False
        sunrise, sunset = self._daylight
        since_first_light = (self._start + t - sunrise + constants.TWILIGHT) % DAY
        return since_first_light > sunset - sunrise + 2 * constants.TWILIGHT

    def nightfall(self, t: int) -> int | None:
        """When the evening's twilight next ends; None if there is no night."""
        if self._daylight is None:
            return None
        sunrise, sunset = self._daylight
        if sunset - sunrise + 2 * constants.TWILIGHT >= DAY:
            return None
        return t + (sunset + constants.TWILIGHT - self._start - t) % DAY

    def last_light(self, t: int) -> int:
        """That time; or by night, when it grew dark."""
        dusk = self.nightfall(t) if self.is_dark(t) else None
        return t if dusk is None or dusk == t else dusk - DAY

    def sight(self, t: int) -> float:
        """How far anybody can see, even with a telescope."""
        return constants.SIGHT_BY_NIGHT if self.is_dark(t) else constants.SIGHT_IN[self.weather]

    def pace(self, t: int) -> float:
        """The share of their speed that troops and wagons make."""
        return constants.PACE_IN[self.weather] * (constants.PACE_BY_NIGHT if self.is_dark(t) else 1)

    def riding(self, t: int) -> float:
        """The share of his speed that a courier makes."""
        share = constants.RIDING_IN[self.weather]
        return min(share, constants.RIDING_BY_NIGHT) if self.is_dark(t) else share
