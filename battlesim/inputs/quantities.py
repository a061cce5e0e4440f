"""Numbers, quantities and clock times as users write them.

Each function takes text or a number, and raises `ValueError` in words fit for the user.
"""

import datetime
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from math import fsum, inf, isfinite
from typing import NamedTuple

from battlesim.core.measures import COMPASS, DAY, HOUR, MINUTE
from battlesim.inputs import numerals
from battlesim.inputs.entries import shown
from battlesim.inputs.names import folded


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
BEARINGS = {
    spelling: 45.0 * eighths
    for eighths, point in enumerate(COMPASS)
    for spelling in (point.replace("-", ""), "".join(word[0] for word in point.split("-")))
}

_NUMBER = r"(?:[0-9]+(?:[ ',.][0-9]{3})*(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_TERM = re.compile(rf"({_NUMBER})\s*([a-z/]+)\s*")
_DATE = (
    r"[0-9]{4}(?:[-/.][0-9]{1,2}){2}|(?:[0-9]{1,2}[-/.]){2}[0-9]{4}"
    r"|(?:[0-9]{1,2}[a-z]{0,2}[ .-]+[a-z]{3,9}|[a-z]{3,9}[ .]+[0-9]{1,2}[a-z]{0,2})[ .,-]+[0-9]{4}"
)
_CLOCK = re.compile(
    rf"(?:day\s*(?P<day>-?[0-9]{{1,3}}),?\s+|(?P<date>{_DATE})(?:,?\s+|t))?"
    # `630` may be minutes, and `0.25` a spreadsheet's quarter of a day.
    r"(?![0-9]{3}(?![0-9]| ?[ap])|0\.)(?P<hour>[0-9]{1,2})"
    r"(?:[:.h]?(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9]))?)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?|h|hrs?\.?|hours)?"
)
_MONTHS = "january february march april may june july august september october november december"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_NAMED_MONTH = (
    re.compile(rf"{_DAY}[ .-]+(?P<month>[a-z]{{3,}})[ .,-]+(?P<year>[0-9]{{4}})"),
    re.compile(rf"(?P<month>[a-z]{{3,}})[ .]+{_DAY}[ ,]+(?P<year>[0-9]{{4}})"),
)


class SeveralValuesError(ValueError):
    """Text such as `30min 60min`, which is likelier a list than the sum that `total` is."""

    def __init__(self, text: str, terms: list[str], total: str) -> None:
        super().__init__(
            f"{text!r} is ambiguous; write {total} for one value, or {','.join(terms)} for a list"
        )
        self.total = total


def number(value: object, expected: str = "a number") -> float:
    """A finite number. `1,5` has a decimal comma, but `1,500` is in thousands."""
    if isinstance(value, str):
        if found := numerals.readings(value):
            return next(iter(found.values()))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        with suppress(OverflowError):
            if isfinite(value):
                return float(value)
    raise ValueError(f"expected {expected}, not {shown(value)}")


def _as_typed(value: object) -> str:
    """Text, or the spelling of a number that YAML has read; nothing for a number from Python."""
    return value if isinstance(value, str) else getattr(value, "spelling", "")


def whole(value: object) -> int:
    """A whole number: `2400`, `2,400`, `2 400`, `2.400` or `2400.0`."""
    typed = _as_typed(value)
    counts = numerals.counts(typed)
    if "." in typed and len(set(counts.values())) > 1:
        raise ValueError(numerals.ambiguity(typed, counts.values()))
    found = next(iter(counts.values())) if counts else number(value, "a whole number")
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
    if isinstance(value, str | int) and re.fullmatch(r"[-+]?0[1-9][0-9]{2}", str(value)):
        raise ValueError(f"{shown(value)} looks like a clock time; write a duration as 1h 30min")
    return round(_quantity(value, _SECONDS, MINUTE, "a duration such as 30 min or 1.5h"))


def metres(value: object) -> float:
    """A distance in metres: `800 m`, `1.2 km`, `300 yd`. Bare: metres."""
    typed = folded(_as_typed(value))
    if doubtful := re.fullmatch(r"([1-9]\.[0-9]{3}) ?(m|met[a-z]+|yd|yards)?", typed):
        raise ValueError(numerals.ambiguity(typed, numerals.readings(doubtful[1]).values()))
    return _quantity(value, _METRES, 1, "a distance such as 800 m or 1.2 km")


def kmh(value: object) -> float:
    """A speed in km/h: `12 km/h`, `8 mph`. Bare: km/h."""
    return _quantity(value, _KMH, 1, "a speed such as 12 km/h")


def degrees(value: object) -> float:
    """A compass bearing: `45`, `45°`, `NE` or `north-east`."""
    if isinstance(value, str):
        if (point := re.sub("[ ._-]", "", folded(value))) in BEARINGS:
            return BEARINGS[point]
        value = re.sub(r"(?<=[0-9]) ?(°|deg|degrees)$", "", value.strip())
    return number(value, "a bearing such as 45 or NE")


def is_shift(value: object) -> bool:
    """Whether the value has a sign, so that as an override it moves a time or a duration."""
    return isinstance(value, str | int | float) and str(value).lstrip().startswith(("+", "-"))


def _quantity(value: object, units: Mapping[str, float], bare: float, expected: str) -> float:
    text = folded(value) if isinstance(value, str) and len(value) < 100 else ""
    sign, unsigned = (text[0], text[1:].lstrip()) if is_shift(text) else ("", text)
    if not unsigned or _TERM.sub("", unsigned) or re.fullmatch(_NUMBER, unsigned):
        total, terms = number(value, expected) * bare, []
    else:
        terms = _TERM.findall(unsigned)
        if any(unit not in units for _, unit in terms):
            raise ValueError(f"expected {expected}, not {shown(value)}")
        total = inf
        with suppress(OverflowError):
            total = fsum(number(amount, expected) * units[unit] for amount, unit in terms)
        total = -total if sign == "-" else total
    if not isfinite(total):
        raise ValueError(f"expected {expected}, not {shown(value)}")
    # One quantity has ever smaller units, as in `1h 30min`.
    if any(units[unit] <= units[following] for (_, unit), (_, following) in pairwise(terms)):
        smallest = min((unit for _, unit in terms), key=units.__getitem__)
        in_all = f"{sign}{abs(total) / units[smallest]:.15g} {smallest}"
        raise SeveralValuesError(text, [sign + "".join(term) for term in terms], in_all)
    # Rounded, so that 1.1 km and 1100 m are the same number.
    return round(total, 9)


def date(value: object) -> datetime.date:
    """A date: `1800-06-14`, `14 June 1800`, or `14/6/1800` where only one number can be a month."""
    text = folded(value) if isinstance(value, str) else ""
    meanings = _year_month_day(text)
    if not meanings:
        raise ValueError(f"expected a date such as 1800-06-14, not {shown(value)}")
    dates = set()
    for meaning in meanings:
        with suppress(ValueError):
            dates.add(datetime.date(*meaning))
    if len(dates) > 1:
        raise ValueError(f"{text!r} is ambiguous; write {min(dates)} or {max(dates)}")
    if not dates:
        raise ValueError(f"there is no such date as {text}")
    return dates.pop()


def _year_month_day(text: str) -> list[tuple[int, int, int]]:
    if re.fullmatch(r"[0-9]{4}([-/.][0-9]{1,2}){2}|([0-9]{1,2}[-/.]){2}[0-9]{4}", text):
        a, b, c = map(int, re.split("[-/.]", text))
        return [(a, b, c)] if text[:4].isdigit() else [(c, b, a), (c, a, b)]
    return [
        (int(found["year"]), month, int(found["day"]))
        for found in filter(None, (form.fullmatch(text) for form in _NAMED_MONTH))
        for month, name in enumerate(_MONTHS.split(), 1)
        if name.startswith(found["month"])
    ]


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

    def in_full(self) -> str:
        """With its seconds, so that it is never read as a `DoubtfulClock`."""
        return str(self) if self.seconds % MINUTE else f"{self}:00"


class DoubtfulClock(Clock):
    """A morning time that is written as the 12-hour clock would write the afternoon's: `4:30`."""

    __slots__ = ()


def clock_time(value: object) -> Clock:
    """A clock time: `6:00`, `0630`, `6.30pm`, `noon`, `day 2 06:00`, `1849-03-21 06:00`."""
    typed = folded(str(value)) if isinstance(value, str | int | float) else ""
    found = _CLOCK.fullmatch(re.sub(r"\b(12 )?(noon|midday)$", "12:00", typed))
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
    is_doubtful = 1 <= hour < 12 and not found["half"] and not _is_24_hour(found)
    return (DoubtfulClock if is_doubtful else Clock)(
        days * DAY + hour * HOUR + past, date(found["date"]) if found["date"] else None
    )


def _is_24_hour(found: re.Match[str]) -> bool:
    """Whether it is written as only that clock writes a time: `04:30`, `1030`, `10:30:00`."""
    hour = found["hour"]
    is_run_on = found.end("hour") == found.start("minute")
    return len(hour) == 2 and (hour.startswith("0") or is_run_on or bool(found["second"]))
