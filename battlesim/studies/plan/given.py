"""Which seeds a study keeps, when it is `given` that some outcomes came about in the baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from battlesim.core.errors import InputError, unknown
from battlesim.core.named_outcomes import NamedOutcome
from battlesim.core.wording import listed
from battlesim.inputs.names import Spellings

RAREST = 50
"""The search is given up when fewer than one seed in so many can be expected to match. Ours."""
_LUCK = 4
"""Matches that may be wanting by bad luck. With none in 200 seeds, 1 in 50 is ruled out at 2%."""
_SMALLEST_ROUND, _LARGEST_ROUND = 8, 200
_NOT = "not "


@dataclass(frozen=True)
class Condition:
    """That a chance outcome is true; or, unless `holds`, false."""

    outcome: str
    holds: bool = True

    @classmethod
    def read(cls, typed: str, outcomes: Sequence[NamedOutcome]) -> "Condition":
        """`NAME` or `not NAME`. Raises `ValueError`."""
        kinds = {outcome.name: outcome.kind for outcome in outcomes}
        name, holds = Spellings(kinds).of(typed), True
        if name not in kinds and typed.startswith(_NOT):
            name, holds = Spellings(kinds).of(typed.removeprefix(_NOT).strip()), False
        if name not in kinds:
            raise ValueError(unknown("outcome", name, kinds))
        if kinds[name] != "chance":
            advice = "; add `by` to make it one" * (kinds[name] == "time")
            raise ValueError(f"{name!r} is a {kinds[name]}, not a chance{advice}")
        return cls(name, holds)

    def __str__(self) -> str:
        return _NOT * (not self.holds) + self.outcome


def in_words(given: Sequence[Condition]) -> str:
    """`“defeat” and not “recall read”`."""
    return listed([f"{_NOT * (not each.holds)}“{each.outcome}”" for each in given])


def matches(given: Sequence[Condition], cells: Mapping[str, Any]) -> bool:
    """Whether a baseline's row is to be kept. A battle that failed is not."""
    return all(cells.get(each.outcome) is each.holds for each in given)


def next_round(wanted: int, kept: int, tried: int) -> int:
    """How many more seeds to try: a few short of what should be needed, so as to waste none."""
    needed = (wanted - kept) * (tried + 1) / (kept + 1)
    return min(max(ceil(0.75 * needed), _SMALLEST_ROUND), _LARGEST_ROUND)


def check_rarity(given: Sequence[Condition], kept: int, tried: int, failed: str | None) -> None:
    """Give up, if matches are too rare. `failed` is the error of a battle that was tried."""
    if tried >= RAREST * (kept + _LUCK):
        advice = "Ask for less, or take one such battle and fork it"
        raise InputError(
            f"the baseline has {in_words(given)} in {kept or 'none'} of {tried:,} seeds, which is "
            f"too rare to study: 1 in {RAREST} is needed. "
            + (f"Some battles failed: {failed}" if failed else advice)
        )
