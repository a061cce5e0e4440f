"""A study that has been fought: its runs, and what they show."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.scenario import Scenario
from battlesim.studies import figures
from battlesim.studies.cautions import cautions
from battlesim.studies.curves import Curve, curves
from battlesim.studies.record import Record
from battlesim.studies.runs import Columns, Tally, in_order, joined
from battlesim.studies.sensitivity import Sensitivity, sensitivities
from battlesim.studies.store import RECORD, Store
from battlesim.studies.summary import Summary, summarise, widest_interval

CAVEAT = "Intervals are 95%, and cover the luck of the dice, not the faults of the model."
_ARMS_SHOWN = 60


class Failure(NamedTuple):
    """A battle that could not be finished."""

    arm: str
    seed: int
    error: str


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """`runs` is a pyarrow Table with one row a battle, by arm and then by seed."""

    record: Record
    runs: pa.Table

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> "Study":
        """The study that is stored in `folder`, finished or not. It needs no other file."""
        store = Store(folder)
        record = Record.of(store)
        if record is None:
            raise InputError(Problem(f"holds no study: there is no {RECORD}", str(store.folder)))
        none = Columns(record.plan, record.measures).table([])
        return cls.of(record, [none, *store.parts()])

    @classmethod
    def of(cls, record: Record, parts: Sequence[pa.Table]) -> "Study":
        """The study that these runs make up."""
        return cls(record, in_order(record.plan, joined(parts), record.seed, record.replications))

    @cached_property
    def arms(self) -> Mapping[str, Summary]:
        """Each arm's chances, losses and change from its baseline, by name."""
        return {summary.arm.name: summary for summary in summarise(self.tally)}

    @property
    def summary(self) -> pa.Table:
        """The same as a table, one row an arm."""
        return pa.Table.from_pylist([summary.as_row() for summary in self.arms.values()])

    @cached_property
    def curves(self) -> Sequence[Curve]:
        """The response to each varied duration or time."""
        return curves(self.tally)

    @cached_property
    def sensitivities(self) -> Sequence[Sensitivity]:
        """Which of the sampled settings matter."""
        return sensitivities(self.tally)

    @cached_property
    def failures(self) -> Sequence[Failure]:
        """These battles count in no rate and no mean."""
        failed = self.runs.select(Failure._fields).filter(pc.is_valid(self.runs["error"]))
        return [Failure(**row) for row in failed.to_pylist()]

    @cached_property
    def warnings(self) -> Sequence[str]:
        """Reasons to doubt that the study measured what it set out to."""
        record, found = self.record, cautions(self.tally)
        if missing := int((~self.tally.fought).sum()):
            found.append(f"the study is unfinished: {missing:,} battles are still to fight")
        elif record.precision:
            reached = widest_interval(list(self.arms.values()))
            if reached > record.precision:
                found.append(
                    f"the cap of {record.replications:,} replications was reached at a precision "
                    f"of {reached:.2g}, short of {record.precision:g}; a larger -n raises the cap"
                )
        return [*record.plan.warnings, *found]

    @cached_property
    def tally(self) -> Tally:
        """The runs as arrays of arms by seeds."""
        return Tally(self.record.plan, self.runs, self.record.seed, self.record.replications)

    @property
    def heading(self) -> str:
        """The battle, the rules and the seeds."""
        plan, seed, n = self.record.plan, self.record.seed, self.record.replications
        rules = (
            plan.rulebooks[0] if len(plan.rulebooks) == 1 else f"{len(plan.rulebooks)} rulebooks"
        )
        battles = f"{n:,} battles" if n > 1 else "1 battle"
        if len(plan.arms) > 1:
            battles += f" in each of {len(plan.arms):,} arms"
        return f"{plan.title} under {rules}: {battles}, from seed {seed}"

    def scenario(self, arm: str) -> Scenario:
        """What that arm fought. `run(study.scenario(arm), seed)` replays any of its rows."""
        if arm not in self.tally.number:
            raise InputError(unknown("arm", arm, self.tally.number))
        return self.record.inputs.scenario(self.tally.number[arm])

    def to_pandas(self) -> Any:
        """The runs as a DataFrame. This needs pandas."""
        return self.runs.to_pandas()

    def as_json(self) -> dict[str, Any]:
        """What `battlesim study --json` prints."""
        return {
            "scenario": self.record.plan.title,
            "seed": self.record.seed,
            "replications": self.record.replications,
            "arms": [summary.as_json() for summary in self.arms.values()],
            "curves": [curve.as_json() for curve in self.curves],
            "sensitivity": [sample.as_json() for sample in self.sensitivities],
            "failures": [failure._asdict() for failure in self.failures],
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        return f"<Study of {self.heading}>"

    def _repr_html_(self) -> str:
        notes = [f"Each change is from the baseline, paired by seed. {CAVEAT}"]
        if len(self.arms) > _ARMS_SHOWN:
            notes.append(f"These are the first {_ARMS_SHOWN} arms; .summary has them all.")
        if self.failures:
            notes.append(f"Failed, and left out: {len(self.failures):,}. See .failures.")
        notes += [f"Warning: {warning}." for warning in self.warnings]
        return figures.as_html(self.heading, list(self.arms.values())[:_ARMS_SHOWN], notes)
