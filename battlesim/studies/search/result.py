"""What a search found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from battlesim.inputs.entries import as_text
from battlesim.scenario.ranges import as_written
from battlesim.studies.plan.arms import Arm, Asked
from battlesim.studies.results import Failure, Study
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.outcomes import Scale, Shift, shift


class Goal(NamedTuple):
    """What is sought."""

    asked: Asked
    is_lowest: bool
    at_least: float | None
    """If the latest value is sought, the chance that it must keep."""


class Trial(NamedTuple):
    """A candidate, and its mean over the `n` battles that the search gave it."""

    arm: Arm
    n: int
    level: Estimate


class Check(NamedTuple):
    """The best and the baseline, over `n` seeds that the search did not use."""

    n: int
    best: Estimate
    baseline: Estimate
    gain: Shift


@dataclass(frozen=True, repr=False)
class Search:
    """`trials` has an arm for each candidate. `confirmation` has the baseline, and any `chosen`."""

    goal: Goal
    steps: Mapping[str, float]
    trials: Study
    chosen: Arm | None
    confirmation: Study
    saved_in: Path | None = None

    @property
    def best(self) -> dict[str, Any] | None:
        """By path, the value found. Durations are minutes, and times are clock times."""
        return self.settings(self.chosen) if self.chosen else None

    def settings(self, arm: Arm) -> dict[str, Any]:
        """A candidate's values, as a study's runs have them."""
        plan = self.trials.manifest.plan
        return {
            s.path: arm.settings[s.path]
            if s.kind == "text"
            else as_written(s.kind, arm.values[s.path], plan.start)
            for s in plan.settings
        }

    def worded(self, arm: Arm) -> list[str]:
        """A candidate's values, for people to read."""
        plan = self.trials.manifest.plan
        values = ((s, arm.values[s.path]) for s in plan.settings)
        return [
            plan.worded(s, value) if isinstance(value, float) else as_text(arm.settings[s.path])
            for s, value in values
        ]

    @cached_property
    def check(self) -> Check:
        """With no best, both are the baseline."""
        tally, asked = self.confirmation.tally, self.goal.asked
        gain = shift(tally.pair(len(tally.plan.arms) - 1, 0), asked, Scale.of(tally, asked), 1)
        return Check(gain.pairs, *gain.means, gain)

    @property
    def is_gain(self) -> bool:
        """Whether the best clearly does better than the baseline, on the fresh seeds."""
        return self.check.gain.way == (-1 if self.goal.is_lowest else 1)

    @cached_property
    def tried(self) -> Sequence[Trial]:
        """Those that were fought most come first."""
        tally = self.trials.tally
        scale, found = Scale.of(tally, self.goal.asked), []
        for arm, row in zip(tally.plan.arms, tally.values(self.goal.asked), strict=True):
            if len(known := row[~np.isnan(row)]):
                found.append(Trial(arm, len(known), scale.mean(known)))
        return sorted(found, key=lambda trial: (trial.arm != self.chosen, -trial.n))

    @cached_property
    def rivals(self) -> Sequence[Arm]:
        """The other candidates that the trials do not show to be worse than the best."""
        if self.chosen is None or self.goal.at_least is not None:
            return []
        tally, sign = self.trials.tally, -1 if self.goal.is_lowest else 1
        asked, best, others = self.goal.asked, tally.number[self.chosen.name], self.tried[1:]
        scale = Scale.of(tally, asked)
        return [
            arm
            for arm, _, _ in others
            if shift(tally.pair(best, tally.number[arm.name]), asked, scale, len(others)).way
            != sign
        ]

    @property
    def battles(self) -> int:
        """All that it rests on, with those of the confirmation."""
        return len(self.trials.runs) + len(self.confirmation.runs)

    @property
    def failures(self) -> list[Failure]:
        """The battles that could not be finished. They count for nothing."""
        return [*self.trials.failures, *self.confirmation.failures]

    @property
    def warnings(self) -> Sequence[str]:
        """Those of the best and the baseline. Poor candidates are expected to have faults."""
        return self.confirmation.warnings

    def as_json(self) -> dict[str, Any]:
        """What `battlesim search --json` prints."""
        goal, check, is_found = self.goal, self.check, self.chosen is not None
        return {
            "scenario": self.trials.manifest.plan.title,
            "for": goal.asked.name,
            "lowest": goal.is_lowest,
            "at_least": goal.at_least,
            "best": self.best,
            "confirmed": check.best.as_json("value") if is_found else None,
            "baseline": check.baseline.as_json("value"),
            "gain": check.gain.as_json("difference") if is_found else None,
            "clear": self.is_gain,
            "rivals": [self.settings(arm) for arm in self.rivals],
            "battles": self.battles,
            "tried": [
                {"settings": self.settings(arm), "n": n, **level.as_json("value")}
                for arm, n, level in self.tried
            ],
            "failures": [failure._asdict() for failure in self.failures],
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        return f"<Search of {self.trials.manifest.plan.title}: {self.best}>"
