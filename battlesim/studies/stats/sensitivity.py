"""Which of the sampled settings matter, and how much."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from battlesim.studies.errors import need_extra
from battlesim.studies.plan import sampling
from battlesim.studies.plan.arms import Arm, Setting
from battlesim.studies.stats import family, intervals
from battlesim.studies.stats.intervals import Estimate, Numbers
from battlesim.studies.store.tally import Tally

_UNMEASURED = Estimate(None, 0.0, 1.0)
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Influence:
    """What one setting does to a side's chance to win."""

    setting: Setting
    effect: Estimate
    """From the bottom of its range to the top, on the plane that best fits all the points. It
    has no value if the points are too few."""
    adjusted: Estimate
    """The same, allowing for all the study's comparisons. This says whether it is clear."""
    first_order: Estimate | None = None
    """Sobol's index: the share of the variance that the setting accounts for alone. It has no
    value if the sample could not measure it."""
    total: Estimate | None = None
    """The same, with its interactions."""

    def as_json(self) -> dict[str, Any]:
        return {
            "setting": self.setting.path,
            "effect": self.effect.as_json("difference"),
            "adjusted": self.adjusted.as_json("difference"),
            "first_order": self.first_order and self.first_order.as_json("index"),
            "total": self.total and self.total.as_json("index"),
        }


@dataclass(frozen=True)
class Sensitivity:
    """One whole sample. For each side, the settings from the most influential to the least."""

    arms: Sequence[Arm]
    held: str
    """The rulebook, variant and varied values that tell it from the study's other samples."""
    influences: Mapping[str, Sequence[Influence]]

    def as_json(self) -> dict[str, Any]:
        return {
            "rules": self.arms[0].rules,
            "held": self.held,
            "points": len(self.arms),
            "wins": {side: [i.as_json() for i in of] for side, of in self.influences.items()},
        }


def sensitivities(tally: Tally) -> list[Sensitivity]:
    """One for the sample under each rulebook, variant and varied value."""
    plan, among = tally.plan, family.comparisons(tally)
    return [
        Sensitivity(
            [plan.arms[number] for number in numbers],
            held,
            {side: _influences(tally, numbers, side, among) for side in plan.sides},
        )
        for held, numbers in family.samples(plan).items()
        if tally.paired(numbers)[1].size
    ]


def _influences(tally: Tally, numbers: Sequence[int], side: str, among: int) -> list[Influence]:
    plan = tally.plan
    won = tally.wins[side][tally.paired(numbers)]
    ranges = {setting: setting.sampled for setting in plan.settings if setting.sampled}
    values = np.array([[plan.arms[n].values[s.path] for s in ranges] for n in numbers], float)
    scaled = values / [high - low for low, high in ranges.values()]
    effects = zip(intervals.plane(won, scaled), intervals.plane(won, scaled, among), strict=True)
    indices = None
    if plan.method == "sobol-indices":
        indices = sobol_indices(len(ranges), won.mean(axis=1))
    found = [
        Influence(setting, *effect, *(indices[at] if indices else ()))
        for at, (setting, effect) in enumerate(zip(ranges, effects, strict=True))
    ]
    found.sort(key=lambda i: -abs(i.effect.value or 0))
    return sorted(found, key=lambda i: -((i.total and i.total.value) or 0))


def sobol_indices(settings: int, outcomes: Numbers) -> list[tuple[Estimate, Estimate]]:
    """Each setting's first-order and total index. One that nothing measures has no value."""
    need_extra("SALib", "sensitivity", "working out Sobol indices")
    from SALib.analyze import sobol

    if not np.ptp(outcomes):
        return [(_UNMEASURED, _UNMEASURED)] * settings
    with warnings.catch_warnings(action="ignore"):  # of a sample that hardly varies
        found = sobol.analyze(
            sampling.salib_problem(settings), outcomes, calc_second_order=False, seed=1
        )

    def index(kind: str, at: int) -> Estimate:
        value, reach = float(found[kind][at]), float(found[f"{kind}_conf"][at])
        # Resampling points that show no difference gives no width, however few they are.
        if not _ROUNDING < reach < np.inf:
            return _UNMEASURED
        return Estimate(value, value - reach, value + reach)

    return [(index("S1", at), index("ST", at)) for at in range(settings)]
