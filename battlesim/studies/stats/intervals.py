"""Estimates with 95% intervals. They cover the luck of the dice, not the faults of the model.

With `among`, an interval is widened so that this many all hold their truths 95% of the time.
"""

from dataclasses import dataclass
from math import ceil, floor, log10, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

_TAIL = 0.025
Z = NormalDist().inv_cdf(1 - _TAIL)
_Z_POWER = NormalDist().inv_cdf(0.8)
_ALIKE = 0.15
"""A value is unusual if it is farther from the median than this share of the outcome's range."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """`value` is None when no battle was finished; the interval is then all that is possible."""

    value: float | None
    low: float
    high: float

    @property
    def sign(self) -> int:
        """1 or -1 if the whole interval is on that side of zero, else 0."""
        return (self.low > 0) - (self.high < 0)

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    def times(self, factor: float) -> "Estimate":
        """The estimate of a positive multiple of the same quantity."""
        return Estimate(self.value and self.value * factor, self.low * factor, self.high * factor)

    def within(self, most: float) -> "Estimate":
        """Of a quantity from `-most` to `most`. A value beyond them is moved with its interval."""
        value = self.value and min(max(self.value, -most), most)
        shift = (value or 0) - (self.value or 0)
        return Estimate(value, max(self.low + shift, -most), min(self.high + shift, most))

    def as_json(self, key: str) -> dict[str, float | None]:
        """`key` says what the value is: a rate, a mean, a difference."""
        return {key: self.value, "low": self.low, "high": self.high}


def rate(happened: Flags) -> Estimate:
    """A share of battles, with Wilson's score interval."""
    return _wilson(int(happened.sum()), len(happened), Z)


def _wilson(hits: float, n: int, z: float) -> Estimate:
    if not n:
        return Estimate(None, 0.0, 1.0)
    centre = (hits + z * z / 2) / (n + z * z)
    reach = z * sqrt(hits * (n - hits) / n + z * z / 4) / (n + z * z)
    return Estimate(hits / n, centre - reach if hits else 0.0, centre + reach if hits < n else 1.0)


def bounded(mean: Estimate, n: int, least: float, most: float, among: int = 1) -> Estimate:
    """The interval of a mean, no wider than if every one of its values were `least` or `most`."""
    if mean.value is None or most <= least:
        return mean
    share = min(max((mean.value - least) / (most - least), 0.0), 1.0)
    widest = _wilson(n * share, n, _z(among)).times(most - least)
    low, high = max(mean.low, least + widest.low), min(mean.high, least + widest.high)
    return Estimate(mean.value, min(low, mean.value), max(high, mean.value))


def rate_difference(after: Flags, before: Flags, among: int = 1) -> Estimate:
    """The difference of two rates that are paired by seed, with Tango's score interval.

    It keeps its width when few pairs or none differ, and never leaves -1 to 1.
    """
    n, gained, lost = len(after), int((after & ~before).sum()), int((before & ~after).sum())
    if not n:
        return Estimate(None, -1.0, 1.0)
    z = _z(among)
    return Estimate(
        (gained - lost) / n, -_tango_high(lost, gained, n, z), _tango_high(gained, lost, n, z)
    )


def _tango_high(gained: int, lost: int, n: int, z: float) -> float:
    from scipy.optimize import brentq

    def margin(difference: float) -> float:
        """Positive while the score test does not reject `difference` as too large."""
        b = (2 * n - gained + lost) * difference - gained - lost
        c = -lost * difference * (1 - difference)
        chance_lost = (sqrt(max(b * b - 8 * n * c, 0.0)) - b) / (4 * n)
        variance = n * (2 * chance_lost + difference * (1 - difference))
        return gained - lost - n * difference + z * sqrt(max(variance, 0.0))

    # Just above the estimate: when all pairs agree, the estimate itself is a second root.
    return 1.0 if gained == n else float(brentq(margin, (gained - lost + 1e-3) / n, 1.0))


def mean(values: Numbers, least: float, most: float, among: int = 1) -> Estimate:
    """The mean of an outcome that can lie from `least` to `most`."""
    return _mean(values, least, most, values, among)


def mean_difference(
    after: Numbers, before: Numbers, least: float, most: float, among: int = 1
) -> Estimate:
    """The mean change in any number that is paired by seed; a change can be `least` to `most`."""
    return _mean(after - before, least, most, np.append(after, before), among)


def _mean(values: Numbers, least: float, most: float, outcomes: Numbers, among: int) -> Estimate:
    """Student's interval, widened for the rare large values that the runs may have missed.

    When most values are alike, the mean rests on the few others, and their scatter is no guide. So
    imagined values are added to the scatter: z squared of them, as in Wilson's interval, fading to
    none as the values come to differ. After k unusual values, the next is the largest yet with a
    chance of 1 in k + 1, so the imagined ones lie that share of the way from the largest seen to
    the largest possible.
    """
    from scipy.special import stdtrit

    n = len(values)
    if n < 2:
        return Estimate(float(values[0]) if n else None, least, most)
    usual = float(np.median(values))
    distances = np.abs(values - usual)
    unusual = int((distances > _ALIKE * np.ptp(outcomes)).sum())
    seen, possible = float(distances.max()), max(most - usual, usual - least)
    extreme = seen + (possible - seen) / (unusual + 1)
    imagined = _z(among) ** 2 * (1 - unusual / n) ** 4
    variance = float(values.var(ddof=1)) + imagined * extreme**2 / n
    centre = float(values.mean())
    reach = float(stdtrit(n - 1, 1 - _TAIL / among)) * sqrt(variance / n)
    return Estimate(centre, max(centre - reach, least), min(centre + reach, most))


def contrast(happened: Flags, weights: Numbers, among: int = 1) -> Estimate:
    """A weighted sum of several arms' rates, such as a slope. The weights add up to zero.

    `happened` has a row for each arm and a column for each seed. Imagined seeds at each extreme
    keep the interval honest when few battles differ, as in Bonett and Price's interval.
    """
    extreme = float(weights[weights > 0].sum())
    # Measured from the first arm, so that arms which agree give exactly zero.
    by_seed = weights @ (happened.astype(np.float64) - happened[0])
    if not len(by_seed):
        return Estimate(None, -extreme, extreme)
    value, z = float(by_seed.mean()), _z(among)
    padded = np.append(by_seed, [-extreme, extreme])
    counts = np.append(np.ones(len(by_seed)), [(z / Z) ** 2] * 2)
    centre = float(np.average(padded, weights=counts))
    reach = z * sqrt(np.average((padded - centre) ** 2, weights=counts) / counts.sum())
    low, high = max(centre - reach, -extreme), min(centre + reach, extreme)
    return Estimate(value, min(low, value), max(high, value))


def slope(happened: Flags, weights: Numbers, among: int = 1) -> Estimate:
    """A `contrast` along a curve. For two arms, it is the same test as the change between them."""
    if len(weights) == 2:
        return rate_difference(happened[1], happened[0], among).times(float(weights[1]))
    return contrast(happened, weights, among)


def mean_contrast(values: Numbers, weights: Numbers, widest: float, among: int = 1) -> Estimate:
    """A `contrast` of numbers, no two of which can differ by more than `widest`."""
    scale = float(weights[weights > 0].sum())
    by_seed = weights @ (values - values[0]) / scale
    found = _mean(by_seed, -widest, widest, values.ravel(), among)
    return bounded(found, len(by_seed), -widest, widest, among).times(scale)


def trend(positions: Numbers, values: Numbers, widest: float, among: int = 1) -> Estimate:
    """The change in a mean from position 0 to position 1, on the best straight line.

    Each seed has one position and one value, and no two values can differ by more than `widest`.
    The slope is a mean of one term a seed, so its interval holds whatever their scatter.
    """
    if len(values) < 3 or not positions.var():
        return Estimate(None, -widest, widest)
    weights = (positions - positions.mean()) / positions.var()
    terms, most = weights * (values - values.mean()), widest * float(np.abs(weights).max())
    return _mean(terms, -most, most, terms, among).within(widest)


def leaning(higher: int, lower: int, among: int = 1) -> int:
    """1 or -1 if more pairs go that way than luck would give, by the sign test; else 0.

    A mean can be in doubt for a rare battle that was never seen, though every pair agrees.
    """
    from scipy.special import bdtr

    is_clear = higher != lower and bdtr(min(higher, lower), higher + lower, 0.5) <= _TAIL / among
    return (1 if higher > lower else -1) if is_clear else 0


def plane(happened: Flags, positions: Numbers, among: int = 1) -> list[Estimate]:
    """The slopes of the plane that best fits the arms' rates: one for each column of `positions`.

    A column spans at most 1, so a slope is a change in a chance. Its interval covers the dice, and
    also the arms' scatter about the plane, which more seeds do not reduce. A slope has no value
    if the arms are too few to rule any out.
    """
    from scipy.special import stdtrit

    unmeasured = Estimate(None, -1.0, 1.0)
    centred, rates = positions - positions.mean(axis=0), happened.mean(axis=1)
    spare = len(rates) - 1 - int(np.linalg.matrix_rank(centred))
    if spare < 1:
        return [unmeasured] * positions.shape[1]
    fit = np.linalg.pinv(centred)
    misses = rates - rates.mean() - centred @ (fit @ rates)
    scatter = float(stdtrit(spare, 1 - _TAIL / among)) * sqrt(misses @ misses / spare)
    slopes = []
    for weights, recovered in zip(fit, np.diag(fit @ centred), strict=True):
        dice = contrast(happened, weights, among)
        value, reach = dice.value or 0.0, scatter * sqrt(weights @ weights)
        slope = Estimate(value, min(dice.low, value - reach), max(dice.high, value + reach))
        slope = slope.within(1.0)
        is_confounded = not np.isclose(recovered, 1)
        slopes.append(unmeasured if is_confounded or slope.half_width == 1 else slope)
    return slopes


def runs_to_tell(difference: float, flipped: float, among: int = 1) -> int:
    """About how many pairs tell `difference` from zero four times in five.

    `flipped` is the share of pairs that end differently, which is at least the difference.
    """
    flipped = max(flipped, abs(difference))
    reach = _z(among) * sqrt(flipped) + _Z_POWER * sqrt(flipped - difference**2)
    runs = (reach / difference) ** 2
    step: int = 10 ** max(floor(log10(runs)) - 1, 0)
    return ceil(runs / step) * step


def _z(among: int) -> float:
    return NormalDist().inv_cdf(1 - _TAIL / among)
