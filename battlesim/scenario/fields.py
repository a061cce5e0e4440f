"""The kinds of value in a scenario file, as pydantic field types, each with its range."""

import datetime
import re
from collections.abc import Callable
from enum import Enum
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator

from battlesim.core.measures import DAY, Point
from battlesim.scenario import quantities
from battlesim.scenario.entries import shown

LONGEST = 366 * DAY
FARTHEST = 1e8
"""No coordinate of any map projection is larger."""


class Measure(Enum):
    """Marks the fields that a signed duration can shift."""

    DURATION = "duration"
    TIME = "time"


def ranged(
    read: Callable[[object], float], least: float, most: float, wording: str = ""
) -> BeforeValidator:
    """Read a number, and keep it within bounds."""

    def validate(value: object) -> float:
        found = read(value)
        if not least <= found <= most:
            bounds = wording or f"from {least:,} to {most:,}"
            raise ValueError(f"must be {bounds}, not {shown(value)}")
        return found

    return BeforeValidator(validate)


def text(value: object) -> str:
    """A name. One that looks like a number is taken as it was typed."""
    if isinstance(value, bool):
        return shown(value)
    if not isinstance(value, str | int | float):
        raise ValueError(f"expected a name, not {shown(value)}")
    name = str(value).strip()
    if not name or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", name):
        raise ValueError(f"a name must be one line of text, not {shown(value)}")
    return name


def _key(value: object) -> str:
    if text(value) != value:
        raise ValueError(f"a name may not start or end with a space: {shown(value)}")
    return str(value)


def _point(value: object) -> Point:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError(f"expected [x, y], not {shown(value)}")
    x, y = (quantities.number(part, "a number in [x, y]") for part in value)
    if max(abs(x), abs(y)) > FARTHEST:
        raise ValueError(f"[{x:g}, {y:g}] is on no map")
    return x, y


def _position(value: object) -> str | Point:
    if isinstance(value, dict):
        raise ValueError("expected a name or [x, y], not a mapping")
    return _point(value) if isinstance(value, list) else text(value)


def _one_or_more_positions(value: object) -> object:
    if not isinstance(value, list):
        return [value]
    is_point = len(value) == 2 and all(isinstance(part, int | float) for part in value)
    return [value] if is_point else value


def _words(value: object) -> object:
    return re.findall(r"[^\s,;|]+", value) if isinstance(value, str) else value


def _listed(value: object) -> Any:
    return value if isinstance(value, list) else [value]


Words = BeforeValidator(_words)
"""Lets `a, b` stand for `[a, b]`."""
OneOrMore = BeforeValidator(_listed)

Text = Annotated[str, BeforeValidator(text)]
Name = Annotated[str, BeforeValidator(_key)]
"""The key of an entry that the user names."""
Coordinates = Annotated[Point, BeforeValidator(_point)]
Position = Annotated[str | Point, PlainValidator(_position)]
Positions = Annotated[list[Position], BeforeValidator(_one_or_more_positions)]
Date = Annotated[datetime.date, PlainValidator(quantities.date)]
Time = Annotated[quantities.Clock, PlainValidator(quantities.clock_time), Measure.TIME]
Duration = Annotated[
    int, ranged(quantities.seconds, 0, LONGEST, "from 0 to 366 days"), Measure.DURATION
]
Distance = Annotated[float, ranged(quantities.metres, 1, 1_000_000, "from 1 m to 1,000 km")]
Speed = Annotated[float, ranged(quantities.kmh, 0.1, 1000, "from 0.1 to 1,000 km/h")]
Chance = Annotated[float, ranged(quantities.share, 0, 1)]
BreakPoint = Annotated[float, ranged(quantities.share, 1e-9, 1, "more than 0 and at most 1")]
Men = Annotated[int, ranged(quantities.whole, 0, 1_000_000)]
Points = Annotated[float, ranged(quantities.number, 0, 1_000_000)]
