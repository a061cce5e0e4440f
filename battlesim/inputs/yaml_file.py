"""YAML 1.2 read into `Entries`, which know the line of every key.

    entries = read_yaml("study.yaml")
    study = validated(StudyFile, entries)        # from `validation`
    raise InputError(entries.problem(["vary", path], "has no values"))

Keys are always text. Nothing in a file can build an object or run code.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from battlesim.core.errors import InputError, Problem
from battlesim.inputs.entries import (
    DEEPEST,
    Entries,
    Keys,
    Origin,
    TypedList,
    dotted,
    scalar,
    shown,
)
from battlesim.inputs.files import File, read_file
from battlesim.inputs.limits import LARGEST_YAML, MOST_ENTRIES, MOST_VALUES
from battlesim.inputs.names import pasted, tidy
from battlesim.inputs.yaml_size import line_past

_TEXT_TAG = "tag:yaml.org,2002:str"
_FORMAT = 1  # The latest file format that can be read.
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?( ?[a-z/]+)?")
_DECIMAL = re.compile(r"[-+]?[0-9]+,[0-9]+( ?[a-z/%]+)?")


def read_yaml(path: str | os.PathLike[str]) -> Entries:
    """The mapping in a YAML file. Bad syntax and repeated keys raise `InputError`."""
    return parse_yaml(read_file(path, largest=LARGEST_YAML))


def parse_yaml(file: File, hints: Mapping[str, str] | None = None) -> Entries:
    """Like `read_yaml`. `hints` has advice on duplicates, by the path of the mapping."""
    text, warnings = file.decoded()
    if (line := line_past(text, MOST_VALUES)) is not None:
        raise InputError(
            file.origin(1 + line).problem(f"the file has more than {MOST_VALUES:,} values")
        )
    data = _Reader(pasted(text), file.origin(1), hints).read()
    if not isinstance(data, Entries):
        cause = f"expected lines of `key: value`, not {shown(data)}"
        raise InputError(file.origin().problem(cause))
    data.origin, data.warnings = file.origin(), warnings
    if isinstance(version := data.get("format"), int) and version > _FORMAT:
        # Its other keys may be new too, and are no mistake.
        cause = f"this file has format {version}, and needs a later battlesim"
        raise InputError(data.problem(["format"], cause))
    return data


def parse_value(text: str, origin: Origin) -> Any:
    """A value as typed on a command line: `[100, 200]`, `{do: hold}`, `true`, `3000`, `Mill`."""
    text = tidy(text).strip()
    if text.startswith(("[", "{", '"', "'")):
        return _Reader(text, origin).read()
    return scalar(text) if text else text


def _one_number(left: Any, right: Any) -> bool:
    """Whether nothing but a comma stands between a number and more digits."""
    if not all(isinstance(e, events.ScalarEvent) and not e.style for e in (left, right)):
        return False
    is_tight = left.end_mark.index + 1 == right.start_mark.index
    return is_tight and bool(re.match(r"[-+]?[0-9]+,[0-9]", f"{left.value},{right.value}"))


def _runs(members: Sequence[Any]) -> list[list[Any]]:
    """A list's members, in runs that nothing but commas part: `0, 30,60` has two."""
    runs: list[list[Any]] = []
    for member in members:
        if runs and _one_number(runs[-1][-1], member):
            runs[-1].append(member)
        else:
            runs.append([member])
    return runs


def _is_thousands(values: Sequence[Any]) -> bool:
    """Like `1,800,2,400`: three digits after each small number."""
    if not all(isinstance(value, int) for value in values):
        return False
    followed = pairwise([*values, 0])
    leads = [value > 0 and 100 <= after <= 999 for value, after in followed if value < 100]
    return bool(leads) and all(leads)


def _in_order(values: Sequence[Any]) -> bool:
    if not all(isinstance(value, int | float) for value in values):
        return False
    return list(values) in (sorted(values), sorted(values, reverse=True))


def _split_number(runs: Sequence[Sequence[Any]], values: list[Any]) -> Sequence[Any] | None:
    """The first run whose commas are likelier inside numbers than between them, if any.

    So it is in `[1,000]`, `[1,800, 2,400]` and `[1,5, 2,5]`, but not in a list that is in order.
    """
    are_pairs, is_in_order = all(len(run) == 2 for run in runs), _in_order(values)
    for run in (run for run in runs if len(run) > 1):
        typed = ",".join(member.value for member in run)
        if len(runs) == 1:
            is_number = _is_thousands(values)
        else:
            is_number = bool(
                _THOUSANDS.fullmatch(typed) or (are_pairs and _DECIMAL.fullmatch(typed))
            )
        if (is_number and not is_in_order) or re.search(r",0[0-9]{2}(?![0-9.:])", typed):
            return run
    return None


class _Reader:
    """Builds data from the parser's events, which are the cheapest way to its line numbers."""

    def __init__(self, text: str, origin: Origin, hints: Mapping[str, str] | None = None) -> None:
        self._origin, self._hints = origin, hints or {}
        self._events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        """Each anchor's value, the values within it, and the levels below it."""
        self._values = self._deepest = 0
        self._repeats: list[Problem] = []

    def read(self) -> Any:
        documents: list[Any] = []
        try:
            for event in self._events:
                if isinstance(event, events.NodeEvent):
                    if documents:
                        raise self._error(event, "a second document starts here; only one is read")
                    documents.append(self._value(event, ()))
        except MarkedYAMLError as error:
            raise InputError(self._syntax_problem(error)) from None
        except (YAMLError, AssertionError, ValueError, OverflowError) as error:
            if isinstance(error, InputError):
                raise
            # The parser reports odd characters, escapes and versions in these other ways.
            cause = f"not valid YAML: {str(error).splitlines()[0]}"
            raise InputError(Problem(cause, self._origin.source)) from None
        if self._repeats:
            raise InputError(*self._repeats)
        return documents[0] if documents else None

    def _syntax_problem(self, error: MarkedYAMLError) -> Problem:
        cause = f"not valid YAML: {error.problem}"
        if "'\\t'" in cause:
            cause = "not valid YAML: indent with spaces, not tabs"
        elif error.context and error.context_mark and (begun := self._at(error.context_mark).line):
            cause += f" ({error.context} that starts on line {begun})"
        return self._at(error.problem_mark).problem(cause)

    def _at(self, mark: Any) -> Origin:
        source, first, folder = self._origin
        return Origin(source, first and first + mark.line, folder)

    def _error(self, event: Any, cause: str) -> InputError:
        return InputError(self._at(event.start_mark).problem(cause))

    def _value(self, event: Any, keys: Keys) -> Any:
        if isinstance(event, events.AliasEvent):
            return self._alias(event, keys)
        if event.tag not in (None, _TEXT_TAG):
            raise self._error(event, f"tags are not allowed ({event.tag})")
        before, deepest_outside, self._deepest = self._values, self._deepest, 0
        self._count(event, 1, len(keys), "the file has")
        value: Any
        if isinstance(event, events.ScalarEvent):
            value = event.value if event.style or event.tag else scalar(event.value)
        elif isinstance(event, events.SequenceStartEvent):
            value = self._sequence(keys)
        else:
            value = self._mapping(event, keys)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before, self._deepest - len(keys)
        self._deepest = max(self._deepest, deepest_outside)
        return value

    def _count(self, event: Any, values: int, depth: int, subject: str) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > DEEPEST:
            raise self._error(event, f"nested more than {DEEPEST} deep")
        if self._values > MOST_VALUES:
            raise self._error(event, f"{subject} more than {MOST_VALUES:,} values")

    def _alias(self, event: Any, keys: Keys) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(event, f"*{event.anchor} refers to nothing that is complete above it")
        value, size, levels = self._anchors[event.anchor]
        self._count(event, size, len(keys) + levels, "aliases expand to")
        return value

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            yield event

    def _sequence(self, keys: Keys) -> list[Any]:
        items = [(e, self._value(e, (*keys, n))) for n, e in enumerate(self._members())]
        values = TypedList(value for _, value in items)
        runs = _runs([event for event, _ in items])
        if run := _split_number(runs, values):
            pairs = [f"{left.value},{right.value}" for left, right in pairwise(run)]
            typed = next(filter(_THOUSANDS.fullmatch, pairs), pairs[0])
            fix = "put it in quotes if it is one number, or else a space after the comma"
            raise self._error(run[0], f"{typed!r} is ambiguous in a list; {fix}")
        # Nobody lists `100,200` and means a hundred thousand.
        pairs = [f"{run[0].value},{run[1].value}" for run in runs if len(run) == 2]
        values.in_thousands = tuple(
            p for p in pairs if _THOUSANDS.fullmatch(p) and p.index(",") < 3
        )
        return values

    def _mapping(self, start: Any, keys: Keys) -> Entries:
        entries = Entries(self._at(start.start_mark))
        most = MOST_ENTRIES.get(dotted(keys), MOST_VALUES)
        last: Any = None
        for event in self._members():
            if not isinstance(event, events.ScalarEvent):
                raise self._error(event, "a key must be a name")
            key, origin, given = tidy(event.value), self._at(event.start_mark), next(self._events)
            value = self._value(given, (*keys, key))
            if value is None and _one_number(last, event):
                # To YAML, `{men: 2,400}` is two men and a key with no value.
                cut = next(reversed(entries))
                entries[cut], last = f"{entries[cut]},{key}", event
                continue
            if len(entries) == most:
                raise self._error(
                    event, f"there are more {dotted(keys)} than the limit of {most:,}"
                )
            if key in entries:
                first = entries.origins[key].line
                where = f"; it is first given on line {first}" if first else ""
                where += f"; {hint}" if (hint := self._hints.get(dotted(keys))) else ""
                self._repeats.append(origin.problem(f"duplicate key {key!r}{where}"))
            entries.put(key, value, origin)
            last = given
        return self._merged(entries) if "<<" in entries else entries

    def _merged(self, entries: Entries) -> Entries:
        """`<<: *anchor` supplies the keys that a mapping does not give itself."""
        bases, merged = entries["<<"], entries.without("<<")
        for base in bases if isinstance(bases, list) else [bases]:
            if not isinstance(base, Entries):
                raise InputError(entries.problem(["<<"], f"expected a mapping, not {shown(base)}"))
            for key, value in base.items():
                if key not in merged:
                    merged.put(key, value, base.origins[key])
        return merged
