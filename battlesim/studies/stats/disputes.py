"""How much each disputed input moves the effect of a change, or else the result itself."""

from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np

from battlesim.scenario.disputes import Dispute
from battlesim.studies.plan.arms import Arm, Asked
from battlesim.studies.stats import family, intervals
from battlesim.studies.stats.intervals import Estimate, Numbers
from battlesim.studies.stats.outcomes import Scale
from battlesim.studies.store.tally import Tally


class Sway(NamedTuple):
    """What going from the low end of a dispute to the high end does.

    Among choices, it is from the first to the second of `between`: the two that differ most.
    """

    dispute: Dispute
    change: Estimate
    adjusted: Estimate
    """Allowing for all the study's comparisons."""
    between: tuple[Any, Any] | None = None

    def as_json(self) -> dict[str, Any]:
        told = {"setting": self.dispute.path, **self.change.as_json("difference")}
        return told | {"adjusted": self.adjusted.as_json("difference"), "between": self.between}


class Ranking(NamedTuple):
    """The disputes, by how far they move an arm's effect; or, for a lone baseline, its result."""

    arm: Arm
    asked: Asked
    sways: Sequence[Sway]

    @property
    def is_blank(self) -> bool:
        """Whether the seeds are too few or too alike to show anything."""
        return not any(sway.change.value for sway in self.sways)

    def as_json(self) -> dict[str, Any]:
        return {
            "arm": self.arm.name,
            "outcome": None if self.asked.is_win else self.asked.name,
            "side": self.asked.side,
            "disputes": [sway.as_json() for sway in self.sways],
        }


def rankings(tally: Tally) -> list[Ranking]:
    """One for each changed arm, and each of the chance to win and the outcomes."""
    plan = tally.plan
    arms = [arm for arm in plan.arms if arm.baseline and arm.point is None]
    shares = {d.path: np.array([d.share(seed) for seed in tally.seeds]) for d in plan.disputes}
    among, found = family.comparisons(tally), []
    for arm in arms or [arm for arm in plan.arms if not arm.baseline]:
        drawn = {*arm.drawn, *plan.arms[tally.number[arm.baseline or arm.name]].drawn}
        for asked in (Asked.win(arm.side), *tally.named) if drawn else ():
            effects, widest = _effects(tally, arm, asked)
            known = ~np.isnan(effects)
            sways = [
                sway(dispute, shares[dispute.path][known], effects[known], widest, among)
                for dispute in plan.disputes
                if dispute.path in drawn
            ]
            sways.sort(key=lambda each: (not each.adjusted.sign, -abs(each.change.value or 0)))
            found.append(Ranking(arm, asked, sways))
    return found


def _effects(tally: Tally, arm: Arm, asked: Asked) -> tuple[Numbers, float]:
    """Each seed's effect, or NaN; and the most by which two of them can differ."""
    scale = Scale.of(tally, asked)
    pair = tally.pair(tally.number[arm.name], tally.number[arm.baseline or arm.name])
    now, then = pair.values(asked)
    effects = np.full(len(tally.seeds), np.nan)
    effects[pair.both] = now - then if arm.baseline else now
    return effects, (scale.most - scale.least) * (2 if arm.baseline else 1)


def sway(dispute: Dispute, shares: Numbers, effects: Numbers, widest: float, among: int) -> Sway:
    """`shares` say where each seed's draw lies in the dispute."""
    if dispute.span is not None:
        change, adjusted = (intervals.trend(shares, effects, widest, n) for n in (1, among))
        return Sway(dispute, change, adjusted)
    choices, found = dispute.choices, []
    drawn, pairs = (shares * len(choices)).astype(int), comb(len(choices), 2)
    for one, other in combinations(range(len(choices)), 2):
        either = np.isin(drawn, (one, other))
        is_other = (drawn[either] == other).astype(np.float64)
        change, adjusted = (
            intervals.trend(is_other, effects[either], widest, n * pairs) for n in (1, among)
        )
        found.append(Sway(dispute, change, adjusted, (choices[one], choices[other])))
    return max(found, key=lambda each: (abs(each.adjusted.sign), abs(each.change.value or 0)))
