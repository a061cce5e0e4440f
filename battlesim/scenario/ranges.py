"""Settings as plain numbers, and the overrides that give such numbers back."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Protocol

from battlesim.core.errors import InputError
from battlesim.core.measures import MINUTE, clock, span
from battlesim.core.setup import Setup
from battlesim.inputs.quantities import Clock

Kind = Literal["duration", "time", "number", "flag", "text"]
Value = float | bool | str | None


class Settings(Protocol):
    """What is asked here of a `Scenario`."""

    @property
    def setup(self) -> Setup: ...
    def value(self, path: str) -> Any: ...
    def measure(self, path: str) -> str | None: ...


def value_of(scenario: Settings, path: str, start: int) -> Value:
    """The value of a path; None if it has none.

    Times are seconds from the baseline's `start`, since an arm may start at another time.
    """
    try:
        value, measure = scenario.value(path), scenario.measure(path)
    except InputError:  # The arm has removed it.
        return None
    if value is None or isinstance(value, bool):
        return value
    if not isinstance(value, int | float):
        return str(value)
    if measure == "time":
        value += scenario.setup.start
    return float(value - start if measure in ("time", "time_of_day") else value)


def kind_of(scenario: Settings, path: str, values: Sequence[Value]) -> Kind:
    """The kind of column that holds all these `values` of a path."""
    types = {type(value) for value in values if value is not None}
    if types != {float}:
        return "flag" if types == {bool} else "text"
    with suppress(InputError):  # Another varied value adds the entry that holds it.
        if measure := scenario.measure(path):
            return "duration" if measure == "duration" else "time"
    return "number"


def as_typed(value: Any) -> Any:
    """Plain data that `--set` would read the same way: the number `+30` keeps its sign."""
    if isinstance(value, Mapping):
        return {key: as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_typed(item) for item in value]
    if value is None or isinstance(value, bool | str):
        return value
    number = int(value) if isinstance(value, int) else float(value)
    return number if str(number) == str(value) else str(value)


def as_written(kind: Kind, value: Value, start: int) -> Value:
    """A value as a study's runs have it: durations in minutes, and clock times."""
    if value is None or kind not in ("duration", "time"):
        return value
    return float(value) / MINUTE if kind == "duration" else clock(start, float(value))


def worded(kind: Kind, value: float, start: int) -> str:
    """A number for people to read."""
    if kind == "time":
        return clock(start, value)
    if kind == "duration":
        return span(value) if abs(value) >= 2 * MINUTE or not value else f"{value:.0f} s"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


class Span(NamedTuple):
    """The numbers from `low` to `high`, as `value_of` gives them. They are whole, if `is_whole`."""

    kind: Kind
    low: float
    high: float
    is_whole: bool
    start: int

    @classmethod
    def between(cls, least: Settings, most: Settings, path: str, start: int) -> "Span | None":
        """From a path's value in one scenario to that in another; None if it is no number."""
        low, high = value_of(least, path, start), value_of(most, path, start)
        if not (isinstance(low, float) and isinstance(high, float)):
            return None
        is_whole = all(isinstance(end.value(path), int) for end in (least, most))
        return cls(kind_of(least, path, [low, high]), low, high, is_whole, start)

    def at(self, share: float, step: int = 1) -> float:
        """The number that lies `share` of the way along. Whole ones are `step` apart."""
        low, high = self.low, self.high
        if not self.is_whole:
            return min(max(float(f"{low + share * (high - low):.6g}"), low), high)
        return min(low + step * int(share * ((high - low) // step + 1)), high)

    def override(self, number: float) -> str | float:
        """One of its numbers as `--set` would take it."""
        if self.kind == "time":
            return Clock(self.start + int(number)).in_full()
        if self.kind == "duration":
            return f"{number:.0f} s"
        return int(number) if self.is_whole else number
