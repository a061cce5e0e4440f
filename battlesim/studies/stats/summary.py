"""Each arm's chances and losses, and how they differ from its baseline's on the same seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from battlesim.studies.plan.arms import Arm
from battlesim.studies.stats import intervals
from battlesim.studies.stats.intervals import Estimate
from battlesim.studies.store.runs import Tally


@dataclass(frozen=True)
class Change:
    """An arm less another, over the `pairs` seeds that both finished."""

    pairs: int
    wins: Mapping[str, Estimate]
    casualties: Mapping[str, Estimate]
    runs_to_tell: int | None
    """If the change in the chance of the arm's side cannot be told from zero: about how many
    replications would tell the effect that is `sought`."""

    def as_json(self) -> dict[str, Any]:
        return {
            "wins": _as_json(self.wins, "difference"),
            "casualties": _as_json(self.casualties, "difference"),
            "pairs": self.pairs,
            "runs_to_tell": self.runs_to_tell,
        }


@dataclass(frozen=True)
class Summary:
    """One arm. `n` counts the battles that were finished; `wins` has both sides, and "draw"."""

    arm: Arm
    n: int
    failed: int
    wins: Mapping[str, Estimate]
    casualties: Mapping[str, Estimate]
    versus_baseline: Change | None

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.arm.name,
            "rules": self.arm.rules,
            "variant": self.arm.variant,
            "settings": dict(self.arm.settings),
            "baseline": self.arm.baseline,
            "n": self.n,
            "failed": self.failed,
            "wins": _as_json(self.wins, "rate"),
            "casualties": _as_json(self.casualties, "mean"),
            "versus_baseline": self.versus_baseline and self.versus_baseline.as_json(),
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
        return row


def summarise(tally: Tally) -> list[Summary]:
    """Every arm, in the plan's order. A failed battle counts for nothing."""
    summaries = []
    for number, arm in enumerate(tally.plan.arms):
        finished = tally.finished[number]
        n = int(finished.sum())
        summaries.append(
            Summary(
                arm,
                n,
                int(tally.fought[number].sum()) - n,
                {who: intervals.rate(won[number, finished]) for who, won in tally.wins.items()},
                {
                    side: intervals.mean(lost[number, finished], 0.0, float(arm.men[side]))
                    for side, lost in tally.casualties.items()
                },
                None if arm.baseline is None else compare(tally, arm.name, arm.baseline),
            )
        )
    return summaries


def compare(tally: Tally, name: str, against: str) -> Change:
    """Any arm less any other."""
    numbers = tally.number[name], tally.number[against]
    arm, other = (tally.plan.arms[number] for number in numbers)
    pairs = tally.paired(numbers)
    wins = {who: intervals.rate_difference(*won[pairs]) for who, won in tally.wins.items()}
    casualties = {}
    for side, lost in tally.casualties.items():
        after, before = lost[pairs]
        casualties[side] = intervals.mean(after - before, -other.men[side], arm.men[side])
    now, then = tally.wins[arm.side][pairs]
    effect, runs = wins[arm.side], None
    if effect.value is not None and not effect.sign:
        runs = intervals.runs_to_tell(sought(effect), float((now != then).mean()))
    return Change(len(now), wins, casualties, runs)


def sought(effect: Estimate) -> float:
    """The effect that was seen; or, where the arms came out level, half of what it might be."""
    return effect.value or effect.half_width / 2


def widest_interval(summaries: list[Summary]) -> float:
    """The largest half-width of a change in a rate; with nothing to compare, of a rate."""
    changes = [s.versus_baseline.wins for s in summaries if s.versus_baseline]
    rates = changes or [summary.wins for summary in summaries]
    return max(estimate.half_width for wins in rates for estimate in wins.values())


def _as_json(estimates: Mapping[str, Estimate], key: str) -> dict[str, Any]:
    return {who: estimate.as_json(key) for who, estimate in estimates.items()}


def _flat(column: str, estimate: Estimate | None) -> dict[str, float | None]:
    cells = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((column, f"{column}_low", f"{column}_high"), cells, strict=True))
