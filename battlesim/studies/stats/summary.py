"""Each arm's chances and losses, and how they differ from its baseline's on the same seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from battlesim.studies.plan.arms import Arm, Asked
from battlesim.studies.stats import family, intervals, outcomes
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.stats.outcomes import Level, Scale, Shift
from battlesim.studies.store.tally import Tally

_TRIAL = "fresh", "control"


@dataclass(frozen=True)
class Change:
    """An arm less another, over the `pairs` seeds that both finished."""

    pairs: int
    wins: Mapping[str, Estimate]
    casualties: Mapping[str, Estimate]
    comparisons: int
    """How many the study's sentences choose among."""
    adjusted: Mapping[str, Estimate]
    """Each side's change in `wins`, allowing for the `comparisons`. These say what is clear."""
    rates: Mapping[str, tuple[Estimate, Estimate]]
    """Each side's chance in the arm and in the other, over the pairs alone."""
    flipped: int
    """The pairs that have another winner."""
    differing: int
    """The pairs that have another winner or other losses."""
    runs_to_tell: int | None
    """About how many replications would tell the effect that is `sought` in the chance of the
    arm's side. None if it is clear already, or if no pair gives a sign of any effect on it."""
    outcomes: Mapping[str, Shift]

    def as_json(self) -> dict[str, Any]:
        return {
            "wins": _as_json(self.wins, "difference"),
            "casualties": _as_json(self.casualties, "difference"),
            "pairs": self.pairs,
            "comparisons": self.comparisons,
            "adjusted": _as_json(self.adjusted, "difference"),
            "runs_to_tell": self.runs_to_tell,
            "outcomes": _as_json(self.outcomes, "difference"),
        }


@dataclass(frozen=True)
class Summary:
    """One arm. `n` counts the battles that were finished; `wins` has both sides, and "draw"."""

    arm: Arm
    n: int
    failed: int
    wins: Mapping[str, Estimate]
    casualties: Mapping[str, Estimate]
    outcomes: Mapping[str, Level]
    versus_baseline: Change | None = None
    trial: Sequence["Summary"] = ()
    """Under `given`: the arm with fresh dice, and its control. The change is between these two."""

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.arm.name,
            "rules": self.arm.rules,
            "variant": self.arm.variant,
            "settings": dict(self.arm.settings),
            "baseline": self.arm.baseline,
            "n": self.n,
            "failed": self.failed,
            **self._figures(),
            **{key: each._figures() for key, each in zip(_TRIAL, self.trial, strict=False)},
            "versus_baseline": self.versus_baseline and self.versus_baseline.as_json(),
        }

    def _figures(self) -> dict[str, Any]:
        return {
            "wins": _as_json(self.wins, "rate"),
            "casualties": _as_json(self.casualties, "mean"),
            "outcomes": _as_json(self.outcomes, "value"),
        }

    def as_row(self) -> dict[str, Any]:
        """Its figures, flat, with the same keys for every arm."""
        change = self.versus_baseline
        row: dict[str, Any] = {"baseline": self.arm.baseline, "n": self.n, "failed": self.failed}
        for what, levels, changes in (
            ("rate", self.wins, change.wins if change else {}),
            ("casualties", self.casualties, change.casualties if change else {}),
        ):
            for who, level in levels.items():
                row |= _flat(f"{who}_{what}", level)
                row |= _flat(f"{who}_{what}_change", changes.get(who))
        for name, outcome in self.outcomes.items():
            row |= _flat(f"{name}_mean", outcome)
            row |= _flat(f"{name}_mean_change", change.outcomes[name] if change else None)
        return row


def summarise(tally: Tally) -> list[Summary]:
    """Every arm, in the plan's order. A failed battle counts for nothing."""
    summaries, among, scales = [], family.comparisons(tally), outcomes.scales(tally)
    for number, arm in enumerate(tally.plan.arms):
        summary = _levels(tally, number, scales)
        if arm.baseline is not None:
            change = _change(tally, arm, arm.baseline, among, scales)
            trial = [_levels(fresh, number, scales) for fresh in tally.trials]
            summary = replace(summary, versus_baseline=change, trial=trial)
        summaries.append(summary)
    return summaries


def _levels(tally: Tally, number: int, scales: Mapping[Asked, Scale]) -> Summary:
    arm, finished = tally.plan.arms[number], tally.finished[number]
    n = int(finished.sum())
    return Summary(
        arm,
        n,
        int(tally.fought[number].sum()) - n,
        {who: intervals.rate(won[number, finished]) for who, won in tally.wins.items()},
        {
            side: intervals.mean(lost[number, finished], 0.0, _most_lost(tally, arm, side))
            for side, lost in tally.casualties.items()
        },
        {a.name: outcomes.level(tally, a, scale, number) for a, scale in scales.items()},
    )


def _change(
    tally: Tally, arm: Arm, baseline: str, among: int, scales: Mapping[Asked, Scale]
) -> Change:
    numbers = tally.number[arm.name], tally.number[baseline]
    other, pair = tally.plan.arms[numbers[1]], tally.pair(*numbers)
    won = {who: pair.wins(who) for who in tally.wins}
    lost = {side: pair.casualties(side) for side in tally.casualties}
    adjusted = {side: intervals.rate_difference(won[side][0], won[side][1], among) for side in lost}
    flips = {who: now != then for who, (now, then) in won.items()}
    flipped = np.any([*flips.values()], axis=0)
    differing = np.any([flipped, *(now != then for now, then in lost.values())], axis=0)
    effect, runs = adjusted[arm.side], None
    if flips[arm.side].any() and not effect.sign:
        runs = intervals.runs_to_tell(sought(effect), float(flips[arm.side].mean()), among)
    return Change(
        len(flipped),
        {who: intervals.rate_difference(now, then) for who, (now, then) in won.items()},
        {
            side: intervals.mean_difference(
                now, then, -_most_lost(tally, other, side), _most_lost(tally, arm, side)
            )
            for side, (now, then) in lost.items()
        },
        among,
        adjusted,
        {side: (intervals.rate(won[side][0]), intervals.rate(won[side][1])) for side in lost},
        int(flipped.sum()),
        int(differing.sum()),
        runs,
        {a.name: outcomes.shift(pair, a, scale, among) for a, scale in scales.items()},
    )


def _most_lost(tally: Tally, arm: Arm, side: str) -> float:
    """A disputed strength may give a side more men to lose than its plain one."""
    rows = (each.casualties[side][tally.number[arm.name]] for each in (tally, *tally.trials))
    return float(max(lost.max(initial=arm.men[side]) for lost in rows))


def favourite(tally: Tally, name: str, among: int) -> str | None:
    """The side that clearly wins more of this arm's battles than its enemy does, if either."""
    number = tally.number[name]
    one, other = (tally.wins[side][number, tally.finished[number]] for side in tally.plan.sides)
    lead = intervals.rate_difference(one, other, among).sign
    return tally.plan.sides[lead < 0] if lead else None


def sought(effect: Estimate) -> float:
    """The effect that was seen; or, where the arms came out level, half of what it might be."""
    return effect.value or effect.half_width / 2


def half_widths(summaries: Sequence[Summary]) -> dict[int, float]:
    """By number, each changed arm's largest half-width of a change in a chance to win. With
    nothing to compare, each arm's of a chance. More seeds cannot help one whose battles all fail.
    """
    changes = {n: s.versus_baseline for n, s in enumerate(summaries) if s.versus_baseline}
    rates = {n: change.wins for n, change in changes.items() if change.pairs}
    if not changes:
        rates = {n: summary.wins for n, summary in enumerate(summaries) if summary.n}
    return {n: max(each.half_width for each in wins.values()) for n, wins in rates.items()}


def _as_json(estimates: Mapping[str, Estimate], key: str) -> dict[str, Any]:
    return {who: estimate.as_json(key) for who, estimate in estimates.items()}


def _flat(column: str, estimate: Estimate | None) -> dict[str, float | None]:
    cells = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((column, f"{column}_low", f"{column}_high"), cells, strict=True))
