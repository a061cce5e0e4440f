"""Disputed inputs: the range or the choices of each, and the value that a seed draws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import sqrt
from typing import Any

from battlesim.core.dice import Dice
from battlesim.core.errors import InputError
from battlesim.core.measures import MINUTE
from battlesim.core.wording import listed
from battlesim.inputs.entries import Entries, as_text
from battlesim.inputs.key_paths import Change
from battlesim.inputs.validation import Problems, validated
from battlesim.scenario.format.schema import AnnotatedSpec
from battlesim.scenario.ranges import Kind, Settings, Span, as_typed, kind_of, value_of, worded

DISPUTED, ONE_OF, RANGE = "disputed", "one_of", "range"

_BEYOND_DISPUTE = (
    "format",
    "name",
    "date",
    "start",
    "end",
    "map",
    "outcomes",
    "variants",
    DISPUTED,
)
"""Every battle of a study has one clock, one map and one list of questions."""
_FORMS = "[low, high], [low, likeliest, high], {range: [low, high]} or {one_of: [A, B]}"
_NOTES = tuple(AnnotatedSpec.model_fields)

Trial = Callable[[Sequence[Change]], Settings]
"""Gives the scenario with these changes, and with nothing disputed."""


@dataclass(frozen=True)
class Dispute:
    """A setting that the sources disagree on. It has a `span`, or else `choices`."""

    path: str
    kind: Kind
    span: Span | None = None
    likeliest: float | None = None
    choices: tuple[Any, ...] = ()
    """As `--set` would take them."""

    def share(self, seed: int) -> float:
        """Where a seed's draw lies, from 0 at the low end or the first choice, up to 1."""
        luck = Dice(seed).uniform(self.path, DISPUTED)
        if self.span is None or self.likeliest is None or self.span.low == self.span.high:
            return luck
        peak = (self.likeliest - self.span.low) / (self.span.high - self.span.low)
        return sqrt(luck * peak) if luck < peak else 1 - sqrt((1 - luck) * (1 - peak))

    def draw(self, seed: int) -> Any:
        """A seed's value, as an override."""
        share = self.share(seed)
        if self.span is None:
            return self.choices[int(share * len(self.choices))]
        # A study's runs give times to the minute, and so must be able to give the draw.
        return self.span.override(self.span.at(share, MINUTE if self.kind == "time" else 1))

    def __str__(self) -> str:
        if self.span is None:
            return listed([as_text(choice) for choice in self.choices], "or")
        kind, low, high, _, start = self.span
        told = f"{worded(kind, low, start)} to {worded(kind, high, start)}"
        if self.likeliest is None:
            return told
        return f"{told}, likeliest {worded(kind, self.likeliest, start)}"


def read_disputes(entries: Entries, trial: Trial, start: int) -> tuple[Dispute, ...]:
    """A scenario's disputes. All the low ends are tried together, and so are the high ones."""
    disputed, problems = without_notes(entries), Problems()
    for path, given in disputed.items():
        if cause := _fault(path, given):
            problems.found.append(entries.problem([DISPUTED, path], cause))
    problems.raise_any()
    ranges = {path: given for path, given in disputed.items() if isinstance(given, list)}

    @cache  # Each is a whole scenario, and every arm of a study reads its disputes.
    def at_end(at: int) -> Settings:
        return trial(
            [Change(path, ends[at], disputed.origins[path]) for path, ends in ranges.items()]
        )

    low, high, found = at_end(0), at_end(-1), []
    for path, given in disputed.items():
        with problems.gathered():
            if path in ranges:
                likeliest = at_end(1) if len(given) == 3 else None
                found.append(_ranged(entries, path, (low, likeliest, high), start))
            else:
                origin, choices = disputed.origins[path], given[ONE_OF]
                tried = [trial([Change(path, choice, origin)]) for choice in choices]
                kind = kind_of(tried[0], path, [value_of(each, path, start) for each in tried])
                found.append(Dispute(path, kind, choices=tuple(map(as_typed, choices))))
    problems.raise_any()
    return tuple(found)


def without_notes(entries: Entries) -> Entries:
    """A scenario's disputes in their short forms, with no `source` or `note`."""
    written, bare = entries.get(DISPUTED) or Entries(entries.origin), Entries(entries.origin)
    for path, given in written.filled().items():
        bare.put(path, _bare(given), written.origins[path])
    return bare


def notes_of(entries: Entries) -> dict[str, AnnotatedSpec]:
    """The `source` and the `note` of each dispute that is a mapping."""
    notes = Entries(entries.origin)
    for path, given in (entries.get(DISPUTED) or {}).items():
        if isinstance(given, Entries):
            notes.put(path, given.without(*given.keys() - _NOTES), given.origin)
    return {
        path: validated(AnnotatedSpec, entries.changed(DISPUTED, notes), [DISPUTED, path])
        for path in notes
    }


def values_of(given: Any) -> list[Any]:
    """The ends or the choices of a dispute as it is written; none if it is misshapen."""
    bare = _bare(given)
    values = bare.get(ONE_OF) if isinstance(bare, Entries) and len(bare) == 1 else bare
    return values if isinstance(values, list) else []


def with_values(given: Any, values: list[Any]) -> Any:
    """A dispute in the same form, with other ends or choices."""
    if not isinstance(given, Entries):
        return values
    return given.changed(RANGE if RANGE in given else ONE_OF, values)


def _bare(given: Any) -> Any:
    if not isinstance(given, Entries):
        return given
    bare = given.without(*_NOTES)
    return bare[RANGE] if list(bare) == [RANGE] and isinstance(bare[RANGE], list) else bare


def _fault(path: str, given: Any) -> str | None:
    head, *rest = path.split(".")
    if isinstance(given, Entries) and any(isinstance(inner, Entries) for inner in given.values()):
        return "write each path as one key, such as forces.NAME.men"
    if head in _BEYOND_DISPUTE or path == "forces" or (head == "rules" and len(rest) < 2):
        return "this cannot be disputed; compare its values in a study, with --vary"
    count = len(values_of(given))
    if count < 2 or (count > 3 and isinstance(given, list)):
        return f"expected {_FORMS}"
    return None


def _ranged(
    entries: Entries, path: str, tried: tuple[Settings, Settings | None, Settings], start: int
) -> Dispute:
    low, middle, high = tried
    if (span := Span.between(low, high, path, start)) is None:
        cause = "only numbers, durations and times have a range; write {one_of: [A, B]}"
        raise InputError(entries.problem([DISPUTED, path], cause))
    likeliest = None if middle is None else float(value_of(middle, path, start) or 0)
    if not span.low <= (span.low if likeliest is None else likeliest) <= span.high:
        raise InputError(entries.problem([DISPUTED, path], "the values must go from low to high"))
    return Dispute(path, span.kind, span, likeliest)
