"""Estimates of a study's outcomes: numbers, chances, and times that may never come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import numpy as np

from battlesim.core.result import Margin
from battlesim.studies.plan.arms import Asked
from battlesim.studies.stats import intervals
from battlesim.studies.stats.intervals import Estimate, Numbers
from battlesim.studies.store.tally import MARGIN, Pairing, Tally


@dataclass(frozen=True, slots=True)
class Level(Estimate):
    """An outcome's mean over `n` battles of one arm."""

    n: int
    happened: Estimate | None
    """Of a time: the share of battles in which it came."""
    shares: Mapping[str, Estimate]
    """Of the margin: each way of ending."""

    def as_json(self, key: str) -> dict[str, Any]:
        told: dict[str, Any] = Estimate.as_json(self, key)
        if self.happened:
            told["happened"] = self.happened.as_json("rate")
        if self.shares:
            told["shares"] = {way: share.as_json("rate") for way, share in self.shares.items()}
        return told


@dataclass(frozen=True, slots=True)
class Shift(Estimate):
    """The mean change in an outcome, over `pairs` pairs of battles."""

    pairs: int
    adjusted: Estimate
    """Allowing for all the study's comparisons."""
    means: tuple[Estimate, Estimate]
    """In the arm and in the other, over the pairs alone."""
    higher: int
    lower: int
    """The pairs in which the arm's is greater, and less."""
    leaning: int
    """Of a number or a time: 1 or -1 if the pairs clearly go the way of the mean."""
    happened: Estimate | None
    """Of a time: the change in the share of battles in which it came."""

    @property
    def way(self) -> int:
        """1 or -1 if it has clearly moved, by its mean or by its pairs; else 0."""
        return self.adjusted.sign or self.leaning

    def as_json(self, key: str) -> dict[str, Any]:
        told: dict[str, Any] = Estimate.as_json(self, key)
        told |= {"adjusted": self.adjusted.as_json(key), "pairs": self.pairs}
        told |= {"higher": self.higher, "lower": self.lower, "clear": bool(self.way)}
        return told | ({"happened": self.happened.as_json(key)} if self.happened else {})


class Response(NamedTuple):
    """An outcome along a curve, and what ten minutes more does to it."""

    points: Sequence[Estimate]
    ten_minutes: Estimate
    adjusted: Estimate

    def as_json(self) -> dict[str, Any]:
        slopes = {"ten_minutes": self.ten_minutes, "adjusted": self.adjusted}
        return {key: slope.as_json("difference") for key, slope in slopes.items()}


class Scale(NamedTuple):
    """The values that an outcome can take, and so how its intervals are worked out."""

    is_chance: bool
    least: float = 0.0
    most: float = 1.0

    @classmethod
    def of(cls, tally: Tally, asked: Asked) -> "Scale":
        if asked.kind == "chance":
            return cls(True)
        if asked.kind == "time":
            starts, ends = zip(*(arm.hours for arm in tally.plan.arms), strict=True)
            return cls(False, min(starts), max(ends))
        values = np.array([each.values(asked) for each in (tally, *tally.trials)])
        seen = values[~np.isnan(values)]
        least, most = (float(seen.min()), float(seen.max())) if seen.size else (0.0, 0.0)
        if asked.most is not None:
            return cls(False, 0.0, max(asked.most, most))
        # Nothing bounds a measure, so it is taken to reach as far again as it has been seen to.
        return cls(False, 2 * least - most, 2 * most - least)

    def mean(self, values: Numbers) -> Estimate:
        if self.is_chance:
            return intervals.rate(values > 0)
        found = intervals.mean(values, self.least, self.most)
        return intervals.bounded(found, len(values), self.least, self.most)

    def difference(self, now: Numbers, then: Numbers, among: int = 1) -> Estimate:
        """Paired by seed."""
        if self.is_chance:
            return intervals.rate_difference(now > 0, then > 0, among)
        widest = self.most - self.least
        found = intervals.mean_difference(now, then, -widest, widest, among)
        return intervals.bounded(found, len(now), -widest, widest, among)

    def slope(self, values: Numbers, weights: Numbers, among: int = 1) -> Estimate:
        """`values` has a row for each of `weights`, and a column for each seed."""
        if self.is_chance:
            return intervals.slope(values > 0, weights, among)
        return intervals.mean_contrast(values, weights, self.most - self.least, among)


def scales(tally: Tally) -> dict[Asked, Scale]:
    """That of each of the study's outcomes."""
    return {asked: Scale.of(tally, asked) for asked in tally.outcomes.values()}


def level(tally: Tally, asked: Asked, scale: Scale, arm: int) -> Level:
    """A battle whose measure gave no value is left out."""
    values = tally.values(asked)[arm]
    known, happened, shares = ~np.isnan(values), None, {}
    if asked.kind == "time":
        happened = intervals.rate(~tally.equal(asked.name, None)[arm, known])
    elif asked not in tally.named:
        ways = get_args(Margin)
        shares = {way: intervals.rate(tally.equal(MARGIN, way)[arm, known]) for way in ways}
    mean = scale.mean(values[known])
    return Level(mean.value, mean.low, mean.high, int(known.sum()), happened, shares)


def shift(pair: Pairing, asked: Asked, scale: Scale, among: int) -> Shift:
    """The first of a pair, less the second."""
    values = pair.values(asked)
    known, happened = ~np.isnan(values).any(axis=0), None
    now, then = values[:, known]
    if asked.kind == "time":
        happened = intervals.rate_difference(*pair.happened(asked)[:, known])
    change, higher, lower = (
        scale.difference(now, then),
        int((now > then).sum()),
        int((now < then).sum()),
    )
    leaning = 0 if scale.is_chance else intervals.leaning(higher, lower, among)
    return Shift(
        change.value,
        change.low,
        change.high,
        len(now),
        scale.difference(now, then, among),
        (scale.mean(now), scale.mean(then)),
        higher,
        lower,
        leaning if leaning * (change.value or 0) > 0 else 0,
        happened,
    )


def responses(
    tally: Tally, arms: Sequence[int], weights: Numbers, among: int
) -> dict[str, Response]:
    """Along the curve that `arms` make, over the seeds that have a value in all of them."""
    found = {}
    for asked, scale in scales(tally).items():
        values = tally.values(asked)[list(arms)]
        values = values[:, ~np.isnan(values).any(axis=0)]
        slopes = scale.slope(values, weights), scale.slope(values, weights, among)
        found[asked.name] = Response([scale.mean(row) for row in values], *slopes)
    return found
