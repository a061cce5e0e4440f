"""The odds table itself, apart from any field."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

_ODDS = re.compile(r"([1-9][0-9]{0,5}):([1-9][0-9]{0,5})")
_RESULT = re.compile(r"([0-9]{1,3})([RB]?)/([0-9]{1,3})([RB]?)")


class Effect(NamedTuple):
    """What a result does to one side."""

    steps: int
    retreats: bool
    breaks: bool


class Result(NamedTuple):
    """One cell of the table."""

    text: str
    attacker: Effect
    defender: Effect


def read_odds(text: str) -> float:
    """The ratio that heads a column: `3:2` is 1.5."""
    if not (match := _ODDS.fullmatch(text)):
        raise ValueError(f"a column is headed by odds such as 3:2, not {text!r}")
    return int(match[1]) / int(match[2])


def read_result(text: str) -> Result:
    """A cell such as `1/2R`: the attacker loses a step, and the defender two and retreats."""
    if not (match := _RESULT.fullmatch(text)):
        raise ValueError(f"a result is written like 1/2R or 3B/0, not {text!r}")
    if match[2] and match[4]:
        raise ValueError(f"only one side may retreat or break, but both do in {text!r}")
    attacker, defender = (
        Effect(int(steps), bool(letter), letter == "B")
        for steps, letter in (match.group(1, 2), match.group(3, 4))
    )
    return Result(text, attacker, defender)


class Table:
    """Columns are numbered from 0, at the attacker's worst odds."""

    def __init__(self, columns: Mapping[str, Sequence[str]]) -> None:
        self.headings = sorted(columns, key=read_odds)
        self._logs = [log(read_odds(heading)) for heading in self.headings]
        self._cells = [[read_result(cell) for cell in columns[odds]] for odds in self.headings]

    def position(self, ratio: float) -> float:
        """Where a ratio falls among the columns: between two, or as far off an end as it is."""
        logs, at = self._logs, log(ratio)
        below = bisect_right(logs, at, 1, len(logs) - 1) - 1
        return below + (at - logs[below]) / (logs[below + 1] - logs[below])

    def within(self, position: float) -> float:
        """A position, brought back to the end of the table if it is off it."""
        return min(max(position, 0.0), len(self._logs) - 1.0)

    def result(self, column: int, roll: int) -> Result:
        """The cell for a roll of a d6."""
        return self._cells[column][roll - 1]
