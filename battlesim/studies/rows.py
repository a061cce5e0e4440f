"""A study's rows, and the means to fight the battle of any of them again."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from battlesim.battle import fight
from battlesim.core.errors import InputError, unknown
from battlesim.core.measures import clock
from battlesim.core.result import Result
from battlesim.scenario import Scenario
from battlesim.studies.stats.summary import Summary, summarise
from battlesim.studies.store.manifest import Manifest
from battlesim.studies.store.runs import later_fields
from battlesim.studies.store.tally import Tally

_ARMS_NAMED = 12


@dataclass(frozen=True, eq=False, repr=False)
class StudyRows:
    """The part of a `Study` that an explanation is made from."""

    manifest: Manifest
    runs: pa.Table

    @cached_property
    def tally(self) -> Tally:
        """The runs as arrays of arms by seeds."""
        return Tally(self.manifest.plan, self.runs, self.manifest.seeds, self.manifest.measures)

    @cached_property
    def arms(self) -> Mapping[str, Summary]:
        """Each arm's chances, losses and change from its baseline, by name."""
        return {summary.arm.name: summary for summary in summarise(self.tally)}

    @property
    def forked(self) -> str | None:
        """For a study of a fork, a sentence that says so."""
        if (fork := self.manifest.fork) is None:
            return None
        when = clock(self.manifest.plan.start, fork.t)
        return f"Each continues the battle of seed {fork.seed} as it stood at {when}"

    def arm_number(self, name: str) -> int:
        """An arm's index, by its name; or by its value, or `baseline`, if only one arm fits."""
        if name in self.tally.number:
            return self.tally.number[name]

        def bare(text: object) -> str:
            return str(text).replace(" ", "")

        fitting = [
            number
            for number, arm in enumerate(self.manifest.plan.arms)
            if bare(name) in map(bare, arm.spellings())
            or (name == "baseline" and arm.baseline is None)
        ]
        if not fitting:
            raise InputError(unknown("arm", name, self.tally.number))
        if len(fitting) > 1:
            names = [repr(self.manifest.plan.arms[number].name) for number in fitting]
            if more := names[_ARMS_NAMED:]:
                names[_ARMS_NAMED:] = [f"and {len(more):,} more"]
            raise InputError(f"{name!r} fits {len(fitting):,} arms; choose from {', '.join(names)}")
        return fitting[0]

    def scenario(self, arm: str) -> Scenario:
        """The scenario that the arm fought."""
        return self.manifest.scenario(self.arm_number(arm))

    def replay(self, arm: str, seed: int) -> Result:
        """The battle of any row again, with its records."""
        return fight(self.scenario(arm), seed, self.manifest.fork, True)

    def mismatch(self, arm: int, seed: int, cells: Mapping[str, Any]) -> str | None:
        """How a replay's cells differ from its stored row, if there is one and they do."""
        fought, offset = self.tally.fought, self.tally.offsets.get(seed)
        if offset is None or not fought[arm, offset]:
            return None
        index = np.count_nonzero(fought[:arm]) + np.count_nonzero(fought[arm, :offset])
        (row,) = self.runs.slice(index, 1).to_pylist()
        namesakes = later_fields(self.manifest.plan).keys() & self.manifest.measures
        for column, now in {"error": None, **cells}.items():
            then = now if column in namesakes else row.get(column, now)
            if then != now and (then == then or now == now):  # A measure may be NaN.
                what = f"the measure {column!r}" if column in self.manifest.measures else column
                return f"does not give its stored row: {what} is {now!r}, not {then!r}"
        return None
