"""The candidates of a search: each path's choices, or evenly spaced values of its range."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import ceil, floor, log10, prod
from typing import Any, NamedTuple

from battlesim.core.errors import InputError
from battlesim.core.measures import HOUR, MINUTE
from battlesim.inputs.entries import Origin
from battlesim.inputs.quantities import is_shift
from battlesim.inputs.yaml_file import parse_value
from battlesim.scenario import Scenario
from battlesim.scenario.ranges import Span, value_of

MOST_CANDIDATES = 1000
_BATTLES_A_CHOICE, _BATTLES_A_POINT = 4, 8
"""The fewest that a budget must have for each candidate, and those that set a range's step."""
_FEWEST_POINTS, _MOST_POINTS, _MOST_IN_A_GRID = 3, 49, 250
_MOST_TO_BISECT = 433  # Three days, at ten minutes.
_MINUTES = (1, 5, 10, 15, 20, 30, 60, 120, 180, 360, 720)


class Space(NamedTuple):
    """By path, the values to try as overrides, and the step between those of a range."""

    values: dict[str, list[Any]]
    steps: dict[str, float]


def space(
    scenario: Scenario, over: Mapping[str, Any], origin: Origin, battles: int, is_latest: bool
) -> Space:
    """As fine a grid as `battles` can search. Raises `InputError` if there is none."""
    if not over:
        raise InputError(origin.problem("name a path to search, as PATH=LOW..HIGH or PATH=A,B,C"))
    if is_latest and len(over) > 1:
        raise InputError(origin.problem("the latest value is sought of one path alone"))
    spans = {path: _span(scenario, path, given, origin) for path, given in over.items()}
    lists = {p: _choices(p, given, origin) for p, given in over.items() if spans[p] is None}
    choices, ranges = prod(map(len, lists.values())), len(over) - len(lists)
    fewest = choices * _FEWEST_POINTS**ranges
    if fewest > MOST_CANDIDATES:
        cause = f"this makes {fewest:,} candidates or more; the limit is {MOST_CANDIDATES:,}"
        raise InputError(origin.problem(cause))
    if not is_latest and battles < fewest * _BATTLES_A_CHOICE:
        cause = f"this makes {fewest:,} candidates or more, and the budget leaves {battles:,}"
        advice = f"Each needs {_BATTLES_A_CHOICE}: search fewer, or raise the budget"
        raise InputError(origin.problem(f"{cause} battles to try them. {advice}"))
    room = min(battles / _BATTLES_A_POINT, _MOST_IN_A_GRID) / choices
    points = min(max(floor(room ** (1 / max(ranges, 1))), _FEWEST_POINTS), _MOST_POINTS)
    found = Space({}, {})
    for path, span in spans.items():
        if span is None:
            found.values[path] = lists[path]
        else:
            step = found.steps[path] = _step(span, _bisected(span) if is_latest else points)
            found.values[path] = _grid(scenario, path, span, step, _ends(over[path]))
    return found


def _ends(given: Any) -> list[str]:
    """Those of `LOW..HIGH`; none of anything else. A list or a file's path may have dots too."""
    is_range = isinstance(given, str) and ".." in given and not {*given} & {*"[{/"}
    return [end.strip() for end in given.split("..")] if is_range else []


def _span(scenario: Scenario, path: str, given: Any, origin: Origin) -> Span | None:
    if not (ends := _ends(given)):
        return None
    if len(ends) != 2 or not all(ends):
        raise InputError(origin.problem(f"{path}: expected LOW..HIGH, not {given!r}"))
    least, most = (scenario.with_changes({path: end}, origin) for end in ends)
    if (span := Span.between(least, most, path, scenario.setup.start)) is None:
        cause = "only numbers, durations and times have a range; list its values, as A,B,C"
        raise InputError(origin.problem(f"{path}: {cause}"))
    if span.low >= span.high:
        raise InputError(origin.problem(f"{path}: the first end must be less than the second"))
    return span


def _choices(path: str, given: Any, origin: Origin) -> list[Any]:
    values = parse_value(f"[{given}]", origin) if isinstance(given, str) else given
    if not isinstance(values, Sequence) or len(values) < 2:
        raise InputError(origin.problem(f"{path}: give LOW..HIGH, or at least two values as A,B"))
    if len(values) > MOST_CANDIDATES:
        cause = f"{len(values):,} values are too many; the limit is {MOST_CANDIDATES:,}"
        raise InputError(origin.problem(f"{path}: {cause}"))
    return values if isinstance(values, list) else list(values)


def _bisected(span: Span) -> int:
    """Bisection fights few of its points, so it can have many. But each must be planned."""
    is_long = span.kind != "number" and span.high - span.low > 8 * HOUR
    return min(ceil((span.high - span.low) / 10 / MINUTE) + 1, _MOST_TO_BISECT) if is_long else 101


def _step(span: Span, points: int) -> float:
    """The finest round step that gives no more than so many points."""
    return next(step for step in _steps(span) if step * (points - 1) >= span.high - span.low)


def _steps(span: Span) -> Iterator[float]:
    width = span.high - span.low
    if span.kind == "number":
        finest = 0 if span.is_whole else floor(log10(width)) - 3
        yield from (digit * 10.0**power for power in count(finest) for digit in (1, 2, 5))
    # A turn is ten minutes, so single minutes are tried only in a short range.
    yield from (minutes * MINUTE for minutes in _MINUTES[width >= 30 * MINUTE :])
    yield from (days * 24 * HOUR for days in count(1))


def _grid(scenario: Scenario, path: str, span: Span, step: float, ends: Sequence[str]) -> list[Any]:
    steps = ceil(round((span.high - span.low) / step, 6))
    numbers = [*(float(f"{span.low + n * step:.12g}") for n in range(steps)), span.high]
    if span.kind == "number" or not all(map(is_shift, ends)):
        return [span.override(number) for number in numbers]
    # Shifts stay shifts, so that they move a disputed value and do not replace it.
    plain = float(value_of(scenario, path, span.start) or 0)
    return [f"{number - plain:+.0f} s" for number in numbers]
