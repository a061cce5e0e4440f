"""How the chance to win and the outcomes respond to a varied delay, or to a varied time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from battlesim.core.measures import MINUTE
from battlesim.studies.plan.arms import Arm, Setting
from battlesim.studies.stats import family, intervals, outcomes
from battlesim.studies.stats.intervals import Estimate, Flags, Numbers
from battlesim.studies.stats.outcomes import Response
from battlesim.studies.store.tally import Tally

TEN_MINUTES = 10 * MINUTE


@dataclass(frozen=True)
class Tipping:
    """Where the favourite first changes, in seconds, read off straight lines between the points.

    From `low` to `high` neither side can be told to be ahead. None lies beyond the values tried.
    """

    at: float
    low: float | None
    high: float | None
    before: str
    after: str
    clear: bool
    """Whether each side has a clear lead somewhere. If not, the favourite only may change."""


@dataclass(frozen=True)
class Curve:
    """Arms that differ in `setting` alone, from its least value to its greatest."""

    setting: Setting
    held: str
    """What its arms have in common, and other curves' arms do not."""
    arms: Sequence[Arm]
    seconds: Sequence[float]
    wins: Mapping[str, Sequence[Estimate]]
    ten_minutes: Mapping[str, Estimate]
    """What ten minutes more does to each chance: the slope of the best straight line."""
    adjusted: Estimate
    """The same for the setting's side, allowing for all the study's comparisons."""
    tipping: Tipping | None
    outcomes: Mapping[str, Response]

    @property
    def step(self) -> float:
        """The seconds that a slope is told for: ten minutes, unless the curve is shorter."""
        return min(TEN_MINUTES, self.seconds[-1] - self.seconds[0])

    def per_step(self, ten_minutes: Estimate) -> Estimate:
        """One of its slopes, as the change in a chance over one `step`."""
        return ten_minutes.times(self.step / TEN_MINUTES).within(1.0)

    def as_json(self) -> dict[str, Any]:
        points = [
            {"arm": arm.name, "seconds": seconds}
            | {"wins": {who: rates[at].as_json("rate") for who, rates in self.wins.items()}}
            | {"outcomes": {n: r.points[at].as_json("value") for n, r in self.outcomes.items()}}
            for at, (arm, seconds) in enumerate(zip(self.arms, self.seconds, strict=True))
        ]
        return {
            "setting": self.setting.path,
            "rules": self.arms[0].rules,
            "held": self.held,
            "points": points,
            "ten_minutes": {who: e.as_json("difference") for who, e in self.ten_minutes.items()},
            "adjusted": self.adjusted.as_json("difference"),
            "outcomes": {name: response.as_json() for name, response in self.outcomes.items()},
            "favourite_changes": self.tipping and dict(vars(self.tipping)),
        }


def curves(tally: Tally) -> list[Curve]:
    """One for each varied duration or time, under each combination of everything else."""
    among = family.comparisons(tally)
    return [
        _curve(tally, series, among)
        for series in family.series(tally.plan)
        if tally.paired(list(series.arms.values()))[1].size
    ]


def _curve(tally: Tally, series: family.Series, among: int) -> Curve:
    seconds, numbers, side = list(series.arms), list(series.arms.values()), series.setting.side
    pairs = tally.paired(numbers)
    wins = {who: won[pairs] for who, won in tally.wins.items()}
    adjusted = intervals.slope(wins[side], _weights(seconds), among)
    tip = tipping(seconds, {side: wins[side] for side in tally.plan.sides}, among)
    # Level chances cross by luck, so a crossing needs clear leads or a clear slope to support it.
    is_supported = tip and (tip.clear or adjusted.sign == (1 if tip.after == side else -1))
    return Curve(
        series.setting,
        series.held,
        [tally.plan.arms[number] for number in numbers],
        seconds,
        {who: [intervals.rate(row) for row in won] for who, won in wins.items()},
        {who: intervals.slope(won, _weights(seconds)) for who, won in wins.items()},
        adjusted,
        tip if is_supported else None,
        outcomes.responses(tally, numbers, _weights(seconds), among),
    )


def _weights(seconds: Sequence[float]) -> Numbers:
    """What each arm counts for in the least-squares slope, for ten minutes."""
    centred = np.array(seconds) - np.mean(seconds)
    weights: Numbers = centred / (centred @ centred) * TEN_MINUTES
    return weights


def tipping(seconds: Sequence[float], wins: Mapping[str, Flags], among: int = 1) -> Tipping | None:
    """`wins` has the two sides, each with a row for each of `seconds`."""
    one, other = wins
    ahead = np.sign(wins[one].sum(axis=1) - wins[other].sum(axis=1)).tolist()
    if not {-1, 1} <= {*ahead}:
        return None
    clearly = [
        intervals.rate_difference(ours, theirs, among * len(seconds)).sign
        for ours, theirs in zip(wins[one], wins[other], strict=True)
    ]
    clear = {-1, 1} <= {*clearly}
    # Crossings before the first clear lead may be luck.
    first = next(at for at, sign in enumerate(clearly) if sign) if clear else 0
    before, after = (one, other) if next(filter(None, ahead[first:])) > 0 else (other, one)
    points = zip(wins[before][first:], wins[after][first:], strict=True)
    xs, leads = seconds[first:], [intervals.rate_difference(*won) for won in points]
    at = _falls(xs, [lead.value or 0.0 for lead in leads])[0]
    unsure = _falls(xs, [lead.low for lead in leads]) if leads[0].low >= 0 else []
    sure = [t for t in _falls(xs, [lead.high for lead in leads]) if t >= at]
    return Tipping(at, next(iter(unsure), None), next(iter(sure), None), before, after, clear)


def _falls(xs: Sequence[float], ys: Sequence[float]) -> list[float]:
    """Where the line through the points goes below zero."""
    return [
        x + (next_x - x) * y / (y - next_y)
        for (x, y), (next_x, next_y) in pairwise(zip(xs, ys, strict=True))
        if y >= 0 > next_y
    ]
