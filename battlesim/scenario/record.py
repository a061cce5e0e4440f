"""What happened in the real battle, as the `record.yaml` beside its scenario gives it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.measures import clock
from battlesim.core.result import DRAW, Margin
from battlesim.core.setup import Setup
from battlesim.inputs.entries import Entries, Keys, dotted, written
from battlesim.inputs.key_paths import value_at
from battlesim.inputs.names import Spellings
from battlesim.inputs.quantities import number, whole
from battlesim.inputs.validation import Problems, validated
from battlesim.inputs.yaml_file import read_yaml
from battlesim.scenario.format.fields import (
    Distance,
    Format,
    Men,
    Name,
    OneOrMore,
    Position,
    Prose,
    Spoken,
    Text,
    Time,
    ranged,
)
from battlesim.scenario.format.schema import AnnotatedSpec, Spec
from battlesim.scenario.scenario import Scenario

RECORD_FILE = "record.yaml"

_TIMES = ("takes", "holds", "arrives", "fights", "breaks", "received")


class _Sourced(AnnotatedSpec):
    basis: Prose | None = None
    """Version 0.1's word for `source`."""


class _LossSpec(_Sourced):
    men: Annotated[int, ranged(whole, 1, 10_000_000)]
    prisoners: Men | None = None
    without: Annotated[list[Text], OneOrMore] = Field([])

    @staticmethod
    def short_for(data: object) -> str | None:
        return None if isinstance(data, dict) else "men"


class _TimedSpec(_Sourced):
    time: Time
    key: bool = False


class _ArrivalSpec(_TimedSpec):
    force: Text
    at: Position | None = None
    within: Distance | None = None


class _EventSpec(_TimedSpec):
    elsewhere: ClassVar[Mapping[str, str]] = {"by": "an event has no deadline; write `time`"}

    takes: Position | None = None
    holds: Position | None = None
    side: Text | None = None
    arrives: Text | None = None
    at: Position | None = None
    within: Distance | None = None
    fights: Text | None = None
    breaks: Text | None = None
    received: Text | None = None


class _RecordSpec(Spec):
    format: Format = 1
    winner: Text
    margin: Annotated[Margin, Spoken()] | None = None
    hours: Annotated[float, ranged(number, 0.01, 10_000)] | None = None
    losses: dict[Name, _LossSpec] = Field({})
    events: dict[Name, _EventSpec] = Field({})
    # Version 0.1 had these two in place of events.
    arrivals: dict[Name, _ArrivalSpec] = Field({})
    orders: dict[Name, _TimedSpec] = Field({})


class RecordedLoss(NamedTuple):
    """A side's killed, wounded, missing and prisoners. `outcome` measures the same in a run."""

    men: int
    prisoners: int | None
    source: str | None
    outcome: str


class RecordedEvent(NamedTuple):
    """Something that happened `t` seconds from the start. `outcome` times the same in a run."""

    name: str
    t: int
    key: bool
    source: str | None
    note: str | None
    outcome: str


@dataclass(frozen=True)
class History:
    """A battle's record. `scenario` has gained the outcomes that measure it."""

    scenario: Scenario
    winner: str
    margin: Margin | None
    hours: float | None
    losses: dict[str, RecordedLoss]
    events: tuple[RecordedEvent, ...]
    """Earliest first."""
    warnings: tuple[str, ...]


def record_beside(scenario: Scenario) -> Path | None:
    """The record in the scenario's folder, if there is one."""
    path = scenario.folder and scenario.folder / RECORD_FILE
    return path if path and os.path.isfile(path) else None  # noqa: PTH113 - it never raises.


def read_record(path: str | os.PathLike[str], scenario: Scenario) -> History:
    """Raises `InputError` unless all that it names is in the scenario."""
    return parsed_record(read_yaml(path), scenario)


def parsed_record(entries: Entries, scenario: Scenario) -> History:
    """The same, of a record that has been read."""
    return _Reader(entries, scenario).history()


class _Reader:
    """Puts each entry to the scenario as an outcome, so that it is checked as one."""

    def __init__(self, entries: Entries, scenario: Scenario) -> None:
        self._entries, self._scenario = entries, scenario
        self._spec = validated(_RecordSpec, entries)
        self._problems = Problems()
        self._outcomes = Entries(entries.origin)
        self._keys: dict[str, Keys] = {}
        """Where the record has each outcome."""

    def history(self) -> History:
        spec = self._spec
        sides = [side.name for side in self._scenario.setup.sides]
        winner = self._one_of([*sides, DRAW], spec.winner, ["winner"])
        if spec.margin and (spec.margin == DRAW) != (winner == DRAW):
            cause = f"{spec.margin!r} does not go with the winner {winner!r}"
            self._problems.found.append(self._entries.problem(["margin"], cause))
        losses = {}
        for typed, loss in spec.losses.items():
            side = self._one_of(sides, typed, ["losses", typed])
            outcome = self._ask(["losses", typed], {"losses": side, "without": loss.without})
            losses[side] = RecordedLoss(
                loss.men, loss.prisoners, loss.source or loss.basis, outcome
            )
        events = [
            self._event(section, name, event)
            for section in ("events", "arrivals", "orders")
            for name, event in getattr(spec, section).items()
        ]
        self._problems.raise_any()
        hours = {outcome.name: outcome.t for outcome in self._asking().setup.outcomes}
        events = sorted((e._replace(t=hours[e.outcome] or 0) for e in events), key=lambda e: e.t)
        # The hours have been read as deadlines. What a run is asked is when.
        for event in events:
            self._outcomes[event.outcome] = self._outcomes[event.outcome].without("by")
        scenario = self._asking()
        warnings = *self._entries.warnings, *self._unmatchable(events, scenario.setup)
        return History(scenario, winner, spec.margin, spec.hours, losses, tuple(events), warnings)

    def _unmatchable(self, events: Sequence[RecordedEvent], setup: Setup) -> Iterator[str]:
        """Warnings of events that even a faithful run would not match."""
        outcomes = {outcome.name: outcome for outcome in setup.outcomes}
        holders = {objective.at: objective.held_by for objective in setup.objectives}
        for event in events:
            outcome, keys = outcomes[event.outcome], self._keys[event.outcome]
            if event.t > setup.duration:
                cause = f"this comes after the scenario's end, {clock(setup.start, setup.duration)}"
                yield str(self._entries.problem(keys, cause))
            if outcome.asks == "takes" and outcome.place:
                held_by = holders.pop(outcome.place.at, None)
                if held_by == outcome.side and value_at(self._entries, [*keys, "holds"]):
                    cause = f"the {held_by} side has it from the start, so only a retaking is timed"
                    yield str(
                        self._entries.problem(keys, f"{cause}; if you mean one, write `takes`")
                    )

    def _one_of(self, names: list[str], typed: str, keys: Keys) -> str:
        if (name := Spellings(names).of(typed)) not in names:
            self._problems.found.append(self._entries.problem(keys, unknown("side", typed, names)))
        return name

    def _event(self, section: str, name: str, spec: _TimedSpec) -> RecordedEvent:
        given = self._entries[section][name].filled()
        words = {key: value for key, value in given.items() if key not in _TimedSpec.model_fields}
        if section == "orders":
            words["received"] = name
        elif section == "arrivals":
            force = words.pop("force")
            words = {"arrives": force, **words} if "at" in words else {"fights": force}
        elif len(words.keys() & _TIMES) != 1:
            cause = f"say what happened, with one of {', '.join(_TIMES)}"
            self._problems.found.append(self._entries.problem([section, name], cause))
        elif "holds" in words:
            words["takes"] = words.pop("holds")
        outcome = self._ask([section, name], words | {"by": given["time"]})
        return RecordedEvent(name, 0, spec.key, spec.source or spec.basis, spec.note, outcome)

    def _ask(self, keys: Keys, words: dict[str, Any]) -> str:
        """The name of a new outcome. It is not the user's, which might be that of a column."""
        name, origin = f"record {len(self._keys) + 1}", self._entries.origin_of(keys)
        self._outcomes.put(name, written(words, origin), origin)
        self._keys[name] = keys
        return name

    def _asking(self) -> Scenario:
        try:
            return self._scenario.with_entries("outcomes", self._outcomes)
        except InputError as error:
            raise InputError(*map(self._in_its_own_terms, error.problems)) from None

    def _in_its_own_terms(self, problem: Problem) -> Problem:
        path, _, cause = problem.cause.partition(": ")
        keys = self._keys.get([*path.split("."), ""][1])
        return replace(problem, cause=f"{dotted(keys)}: {cause}") if keys else problem
