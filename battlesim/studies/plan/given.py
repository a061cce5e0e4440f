"""Which seeds a study keeps, when it is `given` that some outcomes came about in the baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from battlesim.core.errors import InputError, unknown
from battlesim.core.setup import Setup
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

    def __str__(self) -> str:
        return _NOT * (not self.holds) + self.outcome


def conditions(typed: Sequence[str], setup: Setup) -> tuple[Condition, ...]:
    """What the user has asked for, each once. Raises `ValueError`."""
    found = tuple(dict.fromkeys(_condition(each, setup) for each in typed))
    if both := [each.outcome for each in found if Condition(each.outcome, not each.holds) in found]:
        raise ValueError(f"no battle has both {both[0]!r} and its opposite")
    return found


def _condition(typed: str, setup: Setup) -> Condition:
    """`NAME` or `not NAME`."""
    kinds = {outcome.name: outcome.kind for outcome in setup.outcomes}
    name, holds = Spellings(kinds).of(typed), True
    if name not in kinds and typed.lower().startswith(_NOT):
        name, holds = Spellings(kinds).of(typed[len(_NOT) :].strip()), False
    if name not in kinds:
        sides = [side.name for side in setup.sides]
        if (side := Spellings(sides).of(name)) in sides:
            raise ValueError(f"{side!r} is a side; name an outcome that is {{wins: {side}}}")
        raise ValueError(unknown("outcome", name, kinds))
    if kinds[name] != "chance":
        advice = "; add `by` to make it one" * (kinds[name] == "time")
        raise ValueError(f"{name!r} is a {kinds[name]}, not a chance{advice}")
    return Condition(name, holds)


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
