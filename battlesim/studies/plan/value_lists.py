"""A list of values to vary, as it was typed: what is in doubt in it, and how each was read."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from battlesim.core.errors import InputError
from battlesim.inputs.entries import Entries, TypedList, as_text
from battlesim.inputs.names import folded
from battlesim.inputs.quantities import Clock
from battlesim.scenario import Scenario
from battlesim.scenario.ranges import as_typed, value_of

_BARE = re.compile(r"[-+]?[0-9.][0-9.,:' ]*")
_UNIT = re.compile(r"[-+]?[0-9.][0-9.,:' ]*?( ?[a-z%][a-z/.]*)(?: ?[0-9].*)?")
"""Of a value with several, as `1h 30min`, the first."""
_BARE_UNITS = {"within": "m", "plain": "m", "courier_speed": "km/h"}
_SHARES = frozenset({"courier_loss", "break_point", "chance"})


def label(scenario: Scenario, path: str, value: Any) -> str:
    """A value as an arm's name gives it: as typed, but a bare number as `scenario` has read it."""
    typed = as_text(as_typed(value))
    read = value_of(scenario, path, 0)
    if not isinstance(read, float) or not _BARE.fullmatch(typed) or typed.strip("+-") == "0":
        return typed
    measure, key = scenario.measure(path), path.rpartition(".")[2]
    if measure == "duration" or (measure and typed.startswith(("+", "-"))):
        return f"{typed} min"
    if measure:
        return str(Clock(int(read)))
    if path.startswith("rules."):
        return typed
    if key in _SHARES:
        return f"{100 * read:.12g}%"
    if key in _BARE_UNITS:
        return f"{read:.12g} {_BARE_UNITS[key]}"
    return f"{read:.12g}" if isinstance(scenario.value(path), int) else typed


def check_list(scenario: Scenario, lists: Entries, path: str, is_range: bool = False) -> None:
    """Refuse the values of `path` if whoever typed them may well have meant others."""
    values = lists[path]
    if not isinstance(values, TypedList):  # From Python, where no comma or unit is shared.
        return
    reader = _Reader(scenario, path)
    doubt = None if is_range else reader.spaces(values) or reader.commas(values)
    if doubt := doubt or reader.shared_unit(values, is_range):
        raise InputError(lists.problem([path], doubt))


class _Reader:
    """Tries other readings of a list on the scenario. Each check gives its doubt, or None."""

    def __init__(self, scenario: Scenario, path: str) -> None:
        self._scenario, self._path = scenario, path

    def _number(self, value: Any) -> float | None:
        """What the setting comes to, if `value` is allowed and is a number."""
        with suppress(InputError):
            read = value_of(self._scenario.with_changes({self._path: value}), self._path, 0)
            return read if isinstance(read, float) else None
        return None

    def spaces(self, values: TypedList) -> str | None:
        """`60 120`, alone, is likelier two values than one with a space for its thousands."""
        typed = str(values[0])
        parts = re.split(r"(?<=[0-9]) +(?=[0-9])", typed)
        if len(values) > 1 or len(parts) == 1 or self._number(typed) is None:
            return None
        if self._scenario.measure(self._path) in ("time", "time_of_day") and ":" in typed:
            return None  # `day 2 06:00`
        fix = f"write {''.join(parts)} for one value, or '{', '.join(parts)}' for several"
        return f"{typed!r} is ambiguous; {fix}"

    def commas(self, values: TypedList) -> str | None:
        """`2,400` may be one number of men, but nobody means that many minutes."""
        for typed in values.in_thousands:
            joined = typed.replace(",", "")
            if self._number(joined) is not None and not self._scenario.measure(self._path):
                fix = f"write {joined} for one value, or '{typed.replace(',', ', ')}' for two"
                return f"{typed!r} is ambiguous; {fix}"
        return None

    def shared_unit(self, values: TypedList, is_range: bool) -> str | None:
        """In `0,1,2h` the unit may be meant for all; the order of `0,30,1h` shows otherwise."""
        texts = [folded(as_text(as_typed(value))) for value in values]
        bare = [text for text in texts if _BARE.fullmatch(text) and not re.match("0[0-9]", text)]
        units = [found[1] for text in texts if (found := _UNIT.fullmatch(text))]
        if not units or not any(re.search("[1-9]", text) for text in bare):
            return None
        alone = [self._number(value) for value in values]
        for unit in dict.fromkeys(units):
            shared = [
                self._number(text + unit) if text in bare else number
                for text, number in zip(texts, alone, strict=True)
            ]
            pairs = zip(texts, alone, shared, strict=True)
            text = next((t for t, one, other in pairs if other is not None and one != other), None)
            if text and (_in_order(shared, is_range) or not _in_order(alone, is_range)):
                return self._both_ways(text, unit)
        return None

    def _both_ways(self, text: str, unit: str) -> str:
        ways = [text + unit]
        with suppress(InputError):
            changed = self._scenario.with_changes({self._path: text})
            ways.append(label(changed, self._path, text))
        doubt = f"{text!r} is ambiguous beside a value in {unit.strip()!r}"
        return f"{doubt}; give each value its unit, as in {' or '.join(ways)}"


def _in_order(numbers: Sequence[float | None], must_rise: bool) -> bool:
    steps = [after - before for before, after in pairwise(n for n in numbers if n is not None)]
    return all(step > 0 for step in steps) or (not must_rise and all(step < 0 for step in steps))
