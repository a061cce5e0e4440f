"""A study that has been fought: its runs, and what they show."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from battlesim.core.errors import InputError, Problem
from battlesim.core.wording import count
from battlesim.studies.build import this_build
from battlesim.studies.explain.explanation import MOST_REPLAYED, Explanation, explain
from battlesim.studies.explain.subject import Names
from battlesim.studies.plan.given import in_words
from battlesim.studies.rows import StudyRows
from battlesim.studies.stats import formatting
from battlesim.studies.stats.curves import Curve, curves
from battlesim.studies.stats.disputes import Ranking, rankings
from battlesim.studies.stats.sensitivity import Sensitivity, sensitivities
from battlesim.studies.stats.summary import half_widths
from battlesim.studies.store.files import MANIFEST
from battlesim.studies.store.folder import Store
from battlesim.studies.store.manifest import Manifest
from battlesim.studies.store.runs import Columns, arm_table, in_order, joined
from battlesim.studies.warnings import order_warnings

_ARMS_SHOWN = 60


class Failure(NamedTuple):
    """A battle that could not be finished."""

    arm: str
    seed: int
    error: str


@dataclass(frozen=True, eq=False, repr=False)
class Study(StudyRows):
    """`runs` is a pyarrow Table with one row a battle, by arm and then by seed."""

    saved_in: Path | None = None
    """The folder that the call which gave this study wrote to. None if it only read."""

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> "Study":
        """The study that is stored in `folder`, finished or not. It needs no other file."""
        store = Store(folder)
        manifest = Manifest.of(store)
        if manifest is None:
            raise InputError(Problem(f"holds no study: there is no {MANIFEST}", str(store.folder)))
        parts = store.parts() or [Columns(manifest.plan, manifest.measures, stored=True).table([])]
        return cls.of(manifest, parts)

    @classmethod
    def of(cls, manifest: Manifest, parts: Sequence[pa.Table]) -> "Study":
        """The study that these runs make up."""
        runs = in_order(manifest.plan, joined(parts), manifest.seeds, manifest.arm_counts)
        return cls(manifest, runs)

    @property
    def summary(self) -> pa.Table:
        """`arms` as a table, one row an arm, with its variant and settings as in the runs."""
        arms = arm_table(self.manifest.plan)
        found = pa.Table.from_pylist([summary.as_row() for summary in self.arms.values()])
        return pa.table([*arms.columns, *found.columns], [*arms.column_names, *found.column_names])

    @cached_property
    def curves(self) -> Sequence[Curve]:
        """The response to each varied duration or time."""
        return curves(self.tally)

    @cached_property
    def sensitivities(self) -> Sequence[Sensitivity]:
        """Which of the sampled settings matter."""
        return sensitivities(self.tally)

    @cached_property
    def rankings(self) -> Sequence[Ranking]:
        """Which of the disputed inputs move each effect."""
        return rankings(self.tally)

    @property
    def caveat(self) -> str:
        """What the intervals cover."""
        return formatting.caveat(len(self.manifest.plan.drawn))

    @cached_property
    def failures(self) -> Sequence[Failure]:
        """The battles that could not be finished. They count in no rate and no mean."""
        failed = self.runs.select(Failure._fields).filter(pc.is_valid(self.runs["error"]))
        return [Failure(**row) for row in failed.to_pylist()]

    @property
    def missing(self) -> int:
        """How many battles are still to fight."""
        return sum(self.manifest.arm_counts) - len(self.runs)

    @property
    def pairing(self) -> str:
        """What each change is measured from."""
        if not self.manifest.plan.given:
            return "Each change is from the baseline, paired by seed."
        return (
            "Each change is from its control: the baseline's own orders, with the same fresh dice "
            "as the arm from the moment that the two part."
        )

    @property
    def yardstick(self) -> str:
        """The same, as a sentence names it."""
        return "its control" if self.manifest.plan.given else "the baseline"

    @cached_property
    def warnings(self) -> Sequence[str]:
        """Reasons to doubt that the study measured what it set out to."""
        manifest, found = self.manifest, order_warnings(self.tally)
        if missing := self.missing:
            found.append(f"the study is unfinished: {missing:,} battles are still to fight")
        elif manifest.precision:
            reached = max(half_widths(list(self.arms.values())).values(), default=0.0)
            if reached > manifest.precision:
                found.append(
                    f"the cap of {manifest.replications:,} replications was reached at a precision "
                    f"of {reached:.2g}, short of {manifest.precision:g}; a larger -n raises the cap"
                )
        if not manifest.is_of_this_build:
            found.append(
                f"the study was fought with {manifest.build}, and this is {this_build()}: "
                "its figures are the stored ones, but a battle may not replay as it went"
            )
        return [*manifest.plan.warnings, *found]

    @property
    def heading(self) -> str:
        """The battle, the rules and the seeds."""
        plan, seed, n = self.manifest.plan, self.manifest.seed, self.manifest.replications
        rules = (
            plan.rulebooks[0] if len(plan.rulebooks) == 1 else f"{len(plan.rulebooks)} rulebooks"
        )
        battles = "up to " * bool(self.manifest.counts) + count(n, "battle")
        if len(plan.arms) > 1:
            battles += f" in each of {len(plan.arms):,} arms"
        told = f"{plan.title} under {rules}: {battles}, from seed {seed}"
        if plan.given:
            tried = f"{len(self.manifest.seeds):,} of {count(self.manifest.seeds_tried, 'seed')}"
            told += f", given {in_words(plan.given)}, which the baseline has in {tried}"
        return f"{told}. {self.forked}" if self.forked else told

    def explain(
        self,
        arm: str | None = None,
        against: str | None = None,
        *,
        outcome: str | None = None,
        pairs: int | None = None,
        workers: int = 1,
        progress: bool = False,
    ) -> Explanation:
        """Which battles flipped between two arms, and which orders and fights differed in them.

        By default `arm` is the one that differs most from its baseline, and `against` is that
        baseline. Up to `pairs` (100) are replayed of each way that a pair can end. `outcome` is
        what to explain: by default the `winner`, unless only another has clearly changed.
        """
        most = MOST_REPLAYED if pairs is None else pairs
        return explain(self, Names(arm, against, outcome), most, workers, progress)

    def to_pandas(self) -> Any:
        """The runs as a DataFrame. This needs pandas."""
        return self.runs.to_pandas()

    def as_json(self) -> dict[str, Any]:
        """What `battlesim study --json` prints."""
        manifest, fork = self.manifest, self.manifest.fork
        given = None
        if conditions := [str(condition) for condition in manifest.plan.given]:
            kept, tried = len(manifest.seeds), manifest.seeds_tried
            given = {"outcomes": conditions, "kept": kept, "tried": tried}
        return {
            "scenario": self.manifest.plan.title,
            "seed": self.manifest.seed,
            "fork": fork and {"t": fork.t, "seed": fork.seed},
            "replications": self.manifest.replications,
            "given": given,
            "arms": [summary.as_json() for summary in self.arms.values()],
            "curves": [curve.as_json() for curve in self.curves],
            "sensitivity": [sample.as_json() for sample in self.sensitivities],
            "disputed": {dispute.path: str(dispute) for dispute in self.manifest.plan.drawn},
            "dispute_rankings": [ranking.as_json() for ranking in self.rankings],
            "failures": [failure._asdict() for failure in self.failures],
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        return f"<Study of {self.heading}>"

    def _repr_html_(self) -> str:
        notes = [f"{self.pairing} {self.caveat}"]
        if len(self.arms) > _ARMS_SHOWN:
            notes.append(f"These are the first {_ARMS_SHOWN} arms; .summary has them all.")
        if self.failures:
            notes.append(f"Failed, and left out: {len(self.failures):,}. See .failures.")
        notes += [f"Warning: {warning}." for warning in self.warnings]
        shown = list(self.arms.values())[:_ARMS_SHOWN]
        return formatting.as_html(self.heading, self.tally, shown, notes)
