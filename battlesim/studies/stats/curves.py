"""How the chance to win answers to a varied delay, or to the varied time of an order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from battlesim.core.measures import MINUTE
from battlesim.studies.plan.arms import Arm, Setting
from battlesim.studies.stats import intervals
from battlesim.studies.stats.intervals import Estimate, Flags
from battlesim.studies.store.runs import Tally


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
    tipping: Tipping | None

    def as_json(self) -> dict[str, Any]:
        points = [
            {"arm": arm.name, "seconds": seconds}
            | {"wins": {who: rates[at].as_json("rate") for who, rates in self.wins.items()}}
            for at, (arm, seconds) in enumerate(zip(self.arms, self.seconds, strict=True))
        ]
        return {
            "setting": self.setting.path,
            "rules": self.arms[0].rules,
            "held": self.held,
            "points": points,
            "ten_minutes": {who: e.as_json("difference") for who, e in self.ten_minutes.items()},
            "favourite_changes": self.tipping and dict(vars(self.tipping)),
        }


def curves(tally: Tally) -> list[Curve]:
    """One for each varied duration or time, under each combination of everything else."""
    found = []
    for setting in tally.plan.settings:
        if setting.kind not in ("duration", "time") or setting.sampled:
            continue
        alike: dict[str, dict[float, int]] = defaultdict(dict)
        for number, arm in enumerate(tally.plan.arms):
            seconds = arm.values[setting.path]
            if arm.point is None and seconds is not None:
                alike[tally.plan.held(arm, setting.path)].setdefault(float(seconds), number)
        for held, points in alike.items():
            if len(points) > 1 and tally.paired(list(points.values()))[1].size:
                found.append(_curve(tally, setting, held, dict(sorted(points.items()))))
    return found


def _curve(tally: Tally, setting: Setting, held: str, points: Mapping[float, int]) -> Curve:
    seconds, numbers = list(points), list(points.values())
    pairs = tally.paired(numbers)
    wins = {who: won[pairs] for who, won in tally.wins.items()}
    centred = np.array(seconds) - np.mean(seconds)
    slope = centred / (centred @ centred) * 10 * MINUTE
    return Curve(
        setting,
        held,
        [tally.plan.arms[number] for number in numbers],
        seconds,
        {who: [intervals.rate(row) for row in won] for who, won in wins.items()},
        {who: intervals.contrast(won, slope) for who, won in wins.items()},
        tipping(seconds, {side: wins[side] for side in tally.plan.sides}),
    )


def tipping(seconds: Sequence[float], wins: Mapping[str, Flags]) -> Tipping | None:
    """`wins` has the two sides, each with a row for each of `seconds`."""
    one, other = wins
    ahead = np.sign(wins[one].sum(axis=1) - wins[other].sum(axis=1))
    if not (ahead > 0).any() or not (ahead < 0).any():
        return None
    before, after = (one, other) if ahead[ahead != 0][0] > 0 else (other, one)
    leads = [intervals.rate_difference(*won) for won in zip(wins[before], wins[after], strict=True)]
    at = _falls(seconds, [lead.value or 0.0 for lead in leads])[0]
    unsure = _falls(seconds, [lead.low for lead in leads]) if leads[0].low >= 0 else []
    sure = _falls(seconds, [lead.high for lead in leads])
    return Tipping(
        at, next(iter(unsure), None), next((t for t in sure if t >= at), None), before, after
    )


def _falls(xs: Sequence[float], ys: Sequence[float]) -> list[float]:
    """Where the line through the points goes below zero."""
    return [
        x + (next_x - x) * y / (y - next_y)
        for (x, y), (next_x, next_y) in pairwise(zip(xs, ys, strict=True))
        if y >= 0 > next_y
    ]
