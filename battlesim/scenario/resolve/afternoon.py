"""Times such as `4:30`, which are read on the 24-hour clock but may be meant for the afternoon."""

from typing import NamedTuple

from battlesim.core.measures import DAY, HOUR
from battlesim.inputs.entries import Entries, Keys, Origin
from battlesim.inputs.quantities import Clock, DoubtfulClock

HALF_A_DAY = 12 * HOUR

TimeAt = tuple[tuple[str | int, ...], Clock]
"""A time, with the keys that it is written at."""


class SettledTimes(NamedTuple):
    """Times whose meaning is known, so that a new `start` or `end` puts none of them in doubt."""

    times: frozenset[TimeAt] = frozenset()
    """Those of the scenario before it was changed."""
    snapshot: Origin | None = None
    """All that come from here: a study has already been fought with them."""

    def includes(self, clock: Clock, keys: Keys, entries: Entries) -> bool:
        """Whether the time at `keys` is one of them."""
        return (tuple(keys), clock) in self.times or entries.origin_of(keys) == self.snapshot


def may_be_afternoon(clock: Clock, t: int, start: int, duration: int) -> bool:
    """Whether a time, `t` seconds from the start, is before the battle, and 12 hours on is in it.

    `10:30` is also how the 24-hour clock writes the morning, so it needs a start after noon.
    """
    is_doubtful = clock.seconds % DAY < 10 * HOUR or start % DAY > HALF_A_DAY
    return isinstance(clock, DoubtfulClock) and is_doubtful and t < 0 <= t + HALF_A_DAY <= duration


def both_meanings(clock: Clock) -> str:
    """How to write the afternoon's time, and the morning's, beyond doubt."""
    afternoon = Clock(clock.seconds + HALF_A_DAY, clock.date)
    morning = f"{clock}" if clock.seconds % DAY < 10 * HOUR else f"{clock}am"
    return f"write {afternoon} if it is p.m., or {morning} if it is a.m."
