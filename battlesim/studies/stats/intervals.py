"""Estimates with 95% intervals. They cover the luck of the dice, not the faults of the model."""

from dataclasses import dataclass
from math import ceil, floor, log10, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

Z = NormalDist().inv_cdf(0.975)
_Z_POWER = NormalDist().inv_cdf(0.8)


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

    def as_json(self, key: str) -> dict[str, float | None]:
        """`key` says what the value is: a rate, a mean, a difference."""
        return {key: self.value, "low": self.low, "high": self.high}


def rate(happened: Flags) -> Estimate:
    """A share of battles, with Wilson's score interval."""
    n, hits = len(happened), int(happened.sum())
    if not n:
        return Estimate(None, 0.0, 1.0)
    centre = (hits + Z * Z / 2) / (n + Z * Z)
    reach = Z * sqrt(hits * (n - hits) / n + Z * Z / 4) / (n + Z * Z)
    return Estimate(hits / n, centre - reach if hits else 0.0, centre + reach if hits < n else 1.0)


def rate_difference(after: Flags, before: Flags) -> Estimate:
    """The difference of two rates that are paired by seed, with Tango's score interval.

    It keeps its width when few pairs or none differ, and never leaves -1 to 1.
    """
    n, gained, lost = len(after), int((after & ~before).sum()), int((before & ~after).sum())
    if not n:
        return Estimate(None, -1.0, 1.0)
    return Estimate(
        (gained - lost) / n, -_tango_high(lost, gained, n), _tango_high(gained, lost, n)
    )


def _tango_high(gained: int, lost: int, n: int) -> float:
    from scipy.optimize import brentq

    def margin(difference: float) -> float:
        """Positive while the score test does not reject `difference` as too large."""
        b = (2 * n - gained + lost) * difference - gained - lost
        c = -lost * difference * (1 - difference)
        chance_lost = (sqrt(max(b * b - 8 * n * c, 0.0)) - b) / (4 * n)
        variance = n * (2 * chance_lost + difference * (1 - difference))
        return gained - lost - n * difference + Z * sqrt(max(variance, 0.0))

    # Just above the estimate: when all pairs agree, the estimate itself is a second root.
    return 1.0 if gained == n else float(brentq(margin, (gained - lost + 1e-3) / n, 1.0))


def mean(values: Numbers, least: float, most: float) -> Estimate:
    """A mean with Student's interval, of values that lie between `least` and `most`."""
    from scipy.special import stdtrit

    n = len(values)
    if n < 2:
        return Estimate(float(values[0]) if n else None, least, most)
    centre = float(values.mean())
    reach = float(stdtrit(n - 1, 0.975) * values.std(ddof=1)) / sqrt(n)
    return Estimate(centre, max(centre - reach, least), min(centre + reach, most))


def contrast(happened: Flags, weights: Numbers) -> Estimate:
    """A weighted sum of several arms' rates, such as a slope. The weights add up to zero.

    `happened` has a row for each arm and a column for each seed. Two imagined seeds, one at each
    extreme, keep the interval honest when few battles differ, as in Bonett and Price's interval.
    """
    extreme = float(weights[weights > 0].sum())
    # Measured from the first arm, so that arms which agree give exactly zero.
    by_seed = weights @ (happened.astype(np.float64) - happened[0])
    if not len(by_seed):
        return Estimate(None, -extreme, extreme)
    value = float(by_seed.mean())
    padded = np.append(by_seed, [-extreme, extreme])
    centre, reach = float(padded.mean()), Z * float(padded.std()) / sqrt(len(padded))
    low, high = max(centre - reach, -extreme), min(centre + reach, extreme)
    return Estimate(value, min(low, value), max(high, value))


def runs_to_tell(difference: float, flipped: float) -> int:
    """About how many pairs tell `difference` from zero four times in five.

    `flipped` is the share of pairs that end differently, which is at least the difference.
    """
    flipped = max(flipped, abs(difference))
    runs = ((Z * sqrt(flipped) + _Z_POWER * sqrt(flipped - difference**2)) / difference) ** 2
    step: int = 10 ** max(floor(log10(runs)) - 1, 0)
    return ceil(runs / step) * step
