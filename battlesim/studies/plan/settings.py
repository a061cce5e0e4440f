"""The values of varied and sampled settings."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from battlesim.core.errors import InputError
from battlesim.inputs.entries import Entries
from battlesim.inputs.quantities import Clock
from battlesim.scenario import Scenario
from battlesim.studies.plan import concerns
from battlesim.studies.plan.arms import Kind, Setting, Value


def value_of(scenario: Scenario, path: str, start: int) -> Value:
    """An arm's value of a path, for its column of the runs; None if it has none.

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


def kind_of(scenario: Scenario, path: str, values: Sequence[Value]) -> Kind:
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


class Range:
    """A setting that is sampled evenly between two ends."""

    def __init__(self, scenario: Scenario, ranges: Entries, path: str) -> None:
        self.origin = ranges.origins[path]
        self._start = scenario.setup.start
        ends = [scenario.with_changes({path: end}, self.origin) for end in ranges[path]]
        low, high = (value_of(end, path, self._start) for end in ends)
        if not (isinstance(low, float) and isinstance(high, float)):
            cause = "only numbers, durations and times can be sampled; list its values under `vary`"
            raise InputError(ranges.problem([path], cause))
        if low >= high:
            raise InputError(ranges.problem([path], "the first end must be less than the second"))
        self._low, self._high = low, high
        self._whole = all(isinstance(end.value(path), int) for end in ends)
        side = concerns.side_to_follow(
            scenario.setup, concerns.sides_changed(*(e.setup for e in ends))
        )
        self.setting = Setting(path, kind_of(scenario, path, [low, high]), side, (low, high))

    def at(self, share: float) -> str | float:
        """The value that lies `share` of the way along, as an override."""
        low, high = self._low, self._high
        if not self._whole:
            return min(max(float(f"{low + share * (high - low):.6g}"), low), high)
        value = int(low) + int(share * (high - low + 1))
        if self.setting.kind == "time":
            return Clock(self._start + value).in_full()
        return f"{value} s" if self.setting.kind == "duration" else value
