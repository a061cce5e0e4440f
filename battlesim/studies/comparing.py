"""Many runs of a battle, set beside the record of the real one."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from battlesim.battle import ARGUMENTS, altered
from battlesim.core.errors import InputError, Problem
from battlesim.core.measures import MINUTE
from battlesim.core.result import Margin
from battlesim.scenario import Scenario, load
from battlesim.scenario.record import (
    RECORD_FILE,
    History,
    RecordedEvent,
    RecordedLoss,
    read_record,
    record_beside,
)
from battlesim.studies.conduct import conduct
from battlesim.studies.errors import StudyError
from battlesim.studies.plan.design import Choices
from battlesim.studies.results import Study
from battlesim.studies.stats.intervals import Estimate, Numbers, rate
from battlesim.studies.store.tally import MARGIN

RUNS = 40
_SPREAD = 0.05, 0.95


class Spread(NamedTuple):
    """The median of the runs, and the range that holds nine in ten. None is never."""

    median: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, values: Numbers) -> "Spread":
        """Never is infinity, and so later than any time."""
        found = np.median(values), *np.quantile(values, _SPREAD, method="inverted_cdf")
        return cls(*(float(x) if np.isfinite(x) else None for x in found))


class ComparedLoss(NamedTuple):
    """A side's losses. `if_won` is their median in the runs that the real winner won."""

    record: RecordedLoss
    runs: Spread
    if_won: float | None
    prisoners: Spread
    """The whole side's."""

    @property
    def ratio(self) -> float:
        return (self.runs.median or 0) / self.record.men

    def as_json(self) -> dict[str, Any]:
        told: dict[str, Any] = {
            "record": self.record.men,
            **self.runs._asdict(),
            "ratio": self.ratio,
        }
        told |= {"median_if_won": self.if_won, "source": self.record.source}
        return told | {"prisoners": {"record": self.record.prisoners, **self.prisoners._asdict()}}


class ComparedEvent(NamedTuple):
    """An event. `times` are those of the runs in which it happened, which are a share of all."""

    record: RecordedEvent
    runs: Spread
    times: Sequence[float]
    happened: float

    @property
    def minutes_late(self) -> float | None:
        return None if self.runs.median is None else (self.runs.median - self.record.t) / MINUTE

    def as_json(self) -> dict[str, Any]:
        record = self.record
        told = {"name": record.name, "record": record.t, **self.runs._asdict()}
        told |= {"minutes_late": self.minutes_late, "happened": self.happened}
        return told | {"key": record.key, "source": record.source, "note": record.note}


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found. `study` holds the runs."""

    history: History
    study: Study

    @property
    def n(self) -> int:
        """The runs that were finished."""
        return int(self.study.tally.finished.sum())

    @property
    def winner(self) -> Estimate:
        """How often the real winner wins."""
        return rate(self.study.tally.wins[self.history.winner][self.study.tally.finished])

    @cached_property
    def margins(self) -> dict[str, Estimate]:
        """How often he wins by each margin."""
        tally = self.study.tally
        won = tally.wins[self.history.winner]
        ways = get_args(Margin)
        return {way: rate((won & tally.equal(MARGIN, way))[tally.finished]) for way in ways}

    @cached_property
    def losses(self) -> dict[str, ComparedLoss]:
        """By side."""
        tally, found = self.study.tally, {}
        won = tally.wins[self.history.winner][tally.finished]
        for side, loss in self.history.losses.items():
            lost = self._column(loss.outcome)
            if_won = float(np.median(lost[won])) if won.any() else None
            taken = Spread.of(self._column(f"{side}_prisoners"))
            found[side] = ComparedLoss(loss, Spread.of(lost), if_won, taken)
        return found

    @cached_property
    def events(self) -> list[ComparedEvent]:
        """In the order of the record's hours."""
        found, moved = [], self.history.scenario.setup.start - self.study.manifest.plan.start
        for event in self.history.events:
            times = self._column(event.outcome)
            came = times[np.isfinite(times)].tolist()
            record = event._replace(t=event.t + moved)
            found.append(ComparedEvent(record, Spread.of(times), came, len(came) / len(times)))
        return found

    @property
    def warnings(self) -> Sequence[str]:
        """Of the record's file, and of the scenario."""
        return [*self.history.warnings, *self.study.warnings]

    def _column(self, outcome: str) -> Numbers:
        runs = self.study.runs
        # A variant may have removed the force or the order, and its outcome with it.
        cells = runs[outcome].to_pylist() if outcome in runs.column_names else [None] * len(runs)
        finished = compress(cells, self.study.tally.finished[0])
        return np.array([np.inf if cell is None else cell for cell in finished], float)

    def as_json(self) -> dict[str, Any]:
        """What `battlesim compare --json` prints."""
        manifest, history = self.study.manifest, self.history
        margin = history.margin and self.margins[history.margin].as_json("rate")
        return {
            "scenario": manifest.plan.title,
            "rules": manifest.plan.rulebooks[0],
            "seed": manifest.seed,
            "n": self.n,
            "winner": {"side": history.winner, **self.winner.as_json("rate")},
            "margin": margin and {"record": history.margin, **margin},
            "losses": {side: loss.as_json() for side, loss in self.losses.items()},
            "events": [event.as_json() for event in self.events],
            "failures": [failure._asdict() for failure in self.study.failures],
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        return f"<Comparison of {self.study.heading}>"


def compare(
    scenario: Scenario | str | os.PathLike[str],
    n: int = RUNS,
    *,
    rules: str | Path | None = None,
    record: str | os.PathLike[str] | None = None,
    seed: int = 0,
    variant: str | None = None,
    changes: Mapping[str, Any] | None = None,
    disputes: bool = True,
    workers: int | None = None,
    progress: bool = False,
) -> Comparison:
    """Fight a battle `n` times, and set the runs beside its record.

    `record` is a file; by default the `record.yaml` beside the scenario. Each seed draws the
    disputed values, if `disputes`. Bad input raises `InputError`.
    """
    history = history_of(scenario if isinstance(scenario, Scenario) else load(scenario), record)
    variants = [] if variant is None else [str(variant)]
    fought = altered(history.scenario, rules, variants, changes, ARGUMENTS)
    choices = {"replications": ("n", n), "seed": ("seed", seed)}
    found = compared(history, fought if disputes else fought.undisputed, choices, workers, progress)
    for warning in found.warnings:
        warnings.warn(warning, UserWarning, stacklevel=2)
    return found


def history_of(scenario: Scenario, record: str | os.PathLike[str] | None) -> History:
    """The record that is named, or else the scenario's own."""
    if (path := record or record_beside(scenario)) is None:
        cause = f"has no {RECORD_FILE} beside it; write one, or name a file with --record"
        raise InputError(Problem(cause, scenario.name))
    return read_record(path, scenario)


def compared(
    history: History, scenario: Scenario, choices: Choices, workers: int | None, progress: bool
) -> Comparison:
    """`scenario` is the history's own, or a what-if of it."""
    found = Comparison(history, conduct(scenario, choices, {}, workers, None, None, progress))
    if not found.n:
        raise StudyError(f"every battle failed: {found.study.failures[0].error}")
    return found
