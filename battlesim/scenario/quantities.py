"""Numbers, quantities and clock times as users write them.

Each function takes text or a number, and raises `ValueError` in words fit for the user.
"""

import datetime
import re
from collections.abc import Mapping
from math import isfinite
from typing import NamedTuple

from battlesim.core.measures import DAY, HOUR, MINUTE
from battlesim.scenario.entries import shown


def _spellings(units: Mapping[str, float]) -> dict[str, float]:
    return {word: size for words, size in units.items() for word in words.split()}


_SECONDS = _spellings(
    {
        "s sec secs second seconds": 1,
        "m min mins minute minutes": MINUTE,
        "h hr hrs hour hours": HOUR,
        "d day days": DAY,
    }
)
_METRES = _spellings(
    {
        "m metre metres meter meters": 1,
        "km kilometre kilometres kilometer kilometers": 1000,
        "yd yard yards": 0.9144,
        "mi mile miles": 1609.344,
    }
)
_KMH = _spellings({"km/h kmh kph": 1, "m/s": 3.6, "mph": 1.609344})

_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_TERM = re.compile(rf"({_NUMBER})\s*([a-z/]+)\s*")
_DATE = r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}"
_CLOCK = re.compile(
    rf"(?:day\s*(?P<day>-?[0-9]{{1,3}}),?\s+|(?P<date>{_DATE})(?:\s+|t))?"
    r"(?P<hour>[0-9]{1,2})(?::(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9]))?)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?"
)


def number(value: object, expected: str = "a number") -> float:
    """A finite number."""
    try:
        if isinstance(value, int | float | str) and not isinstance(value, bool):
            found = float(value)
            if isfinite(found):
                return found
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"expected {expected}, not {shown(value)}")


def whole(value: object) -> int:
    """A whole number; `2400.0` is one."""
    found = number(value, "a whole number")
    if not found.is_integer():
        raise ValueError(f"expected a whole number, not {shown(value)}")
    return int(found)


def share(value: object) -> float:
    """A chance or a share: `0.25` or `25%`."""
    if isinstance(value, str) and value.rstrip().endswith("%"):
        return round(number(value.rstrip()[:-1], "a percentage") / 100, 12)
    return number(value, "a share such as 0.25 or 25%")


def seconds(value: object) -> int:
    """A duration in whole seconds: `30 min`, `1.5h`, `1h 30min`, `-10 min`. Bare: minutes."""
    return round(_quantity(value, _SECONDS, MINUTE, "a duration such as 30 min or 1.5h"))


def metres(value: object) -> float:
    """A distance in metres: `800 m`, `1.2 km`, `300 yd`. Bare: metres."""
    return _quantity(value, _METRES, 1, "a distance such as 800 m or 1.2 km")


def kmh(value: object) -> float:
    """A speed in km/h: `12 km/h`, `8 mph`. Bare: km/h."""
    return _quantity(value, _KMH, 1, "a speed such as 12 km/h")


def is_shift(value: object) -> bool:
    """Whether the value has a sign, so that as an override it moves a time or a duration."""
    return isinstance(value, str | int | float) and str(value).lstrip().startswith(("+", "-"))


def _quantity(value: object, units: Mapping[str, float], bare: float, expected: str) -> float:
    text = value.strip().lower() if isinstance(value, str) and len(value) < 100 else ""
    terms = text[1:].lstrip() if is_shift(text) else text
    if terms and not _TERM.sub("", terms) and not re.fullmatch(_NUMBER, terms):
        total = 0.0
        for amount, unit in _TERM.findall(terms):
            if unit not in units:
                raise ValueError(f"expected {expected}, not {shown(value)}")
            total += float(amount) * units[unit]
        total = -total if text.startswith("-") else total
    else:
        total = number(value, expected) * bare
    if not isfinite(total):
        raise ValueError(f"expected {expected}, not {shown(value)}")
    # Rounded, so that 1.1 km and 1100 m are the same number.
    return round(total, 9)


def date(value: object) -> datetime.date:
    """A date: `1800-06-14`."""
    text = str(value).strip()
    if not re.fullmatch(_DATE, text):
        raise ValueError(f"expected a date such as 1800-06-14, not {shown(value)}")
    try:
        return datetime.date(*map(int, text.split("-")))
    except ValueError:
        raise ValueError(f"there is no such date as {text}") from None


class Clock(NamedTuple):
    """A clock time: so many seconds after the midnight that begins `date`, or else day 1."""

    seconds: int
    date: datetime.date | None = None

    def __str__(self) -> str:
        days, second = divmod(self.seconds, DAY)
        time = str(datetime.timedelta(seconds=second)).zfill(8).removesuffix(":00")
        if self.date:
            return f"{self.date + datetime.timedelta(days)} {time}"
        return f"day {days + 1} {time}" if days else time


def clock_time(value: object) -> Clock:
    """A clock time: `6:00`, `06:00`, `6:00am`, `day 2 06:00`, `1849-03-21 06:00`."""
    found = _CLOCK.fullmatch(value.strip().lower()) if isinstance(value, str) else None
    if not found or not (found["minute"] or found["half"]):
        raise ValueError(f"expected a time such as 06:00 or day 2 06:00, not {shown(value)}")
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    past = minute * MINUTE + second
    if not (1 <= hour <= 12 if found["half"] else hour * HOUR + past <= DAY):
        later = "" if found["half"] else "; write a later day as in day 2 06:00"
        raise ValueError(f"there is no such time as {shown(value)}{later}")
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    days = int(found["day"] or 1) - 1
    return Clock(days * DAY + hour * HOUR + past, date(found["date"]) if found["date"] else None)
