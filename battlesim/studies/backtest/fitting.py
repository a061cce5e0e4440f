"""Choosing a calibration from a sample of settings. Nothing here fights a battle.

Each setting's battles are summed up in five figures. A smooth surface through each figure evens
out the luck of a few runs, and the fit is the point where the surfaces together miss least.

Only four numbers need fights. Each setting's fights are counted again over one grid of the other
two, so that the luck of the fights cannot pass for an effect of theirs.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from math import fsum
from typing import NamedTuple

import numpy as np

from battlesim.core.protocols.systems import Calibration
from battlesim.studies.backtest.scores import Facts, Fights, of_known
from battlesim.studies.backtest.trials import UNCOUNTED
from battlesim.studies.stats.intervals import Numbers


class Range(NamedTuple):
    """Where a number is looked for. One that multiplies is spread evenly in its log."""

    low: float
    high: float
    multiplies: bool = False

    def at(self, share: float) -> float:
        """The value that lies `share` of the way along the range, to three places."""
        low, high = self.low, self.high
        value = low * (high / low) ** share if self.multiplies else low + (high - low) * share
        return round(float(value), 3)


RANGES = {
    "pace": Range(0.1, 0.5, multiplies=True),
    "casualties": Range(0.5, 1.0),
    "pursuit": Range(0.0, 0.3),
    "nerve": Range(0.3, 1.2, multiplies=True),
    "form": Range(0.3, 1.1),
    "form_in_combat": Range(0.1, 0.6),
}

FOUGHT = [name for name in RANGES if name not in UNCOUNTED]
_GRID = (0.1, 0.5, 0.9)  # Shares of a range. A curve needs three.

# Each of these misses counts as much as the others. All are ours.
_BRIER = 0.01
_LOSS_ERROR = 0.05
_LOG_OF_A_MEDIAN = 0.15
# So does a number at the end of its range. The table cannot tell some pairs apart, such as more
# casualties with less nerve, and this settles them in the middle.

_SETTINGS_A_TERM = 2


def calibration_at(point: Sequence[float] | Numbers) -> Calibration:
    """The calibration at `point`, which has a share of each of `RANGES`."""
    shares = zip(RANGES.items(), point, strict=True)
    return Calibration(**{name: span.at(share) for (name, span), share in shares})


def countings(setting: Sequence[float] | Numbers) -> list[list[float]]:
    """The points that one setting's fights serve. `setting` has a share of each of `FOUGHT`."""
    fought = dict(zip(FOUGHT, setting, strict=True))
    grid = (dict(zip(UNCOUNTED, at, strict=True)) for at in product(_GRID, repeat=len(UNCOUNTED)))
    return [[(fought | counted)[name] for name in RANGES] for counted in grid]


def figures_of(facts: Facts, fights: Fights) -> list[float]:
    """Two errors, and three medians' log ratios to the real ones; NaN where there is no record."""

    def off(fought: Numbers, real: Numbers) -> float:
        medians = np.maximum([of_known(fought, np.median), of_known(real, np.median)], 1e-4)
        return float(np.log(medians[0] / medians[1]))

    lost = np.median(fights.shares, axis=1) * facts.men
    hours = np.median(fights.hours, axis=1)
    return [
        of_known(facts.brier(fights.verdict.mean(axis=1)), np.mean),
        of_known(facts.loss_error(lost), np.median),
        off(fights.loss_of(1), facts.loss_of(1)),
        off(fights.loss_of(0), facts.loss_of(0)),
        off(hours[~np.isnan(facts.hours)], facts.hours),
    ]


def best_point(points: Numbers, figures: Numbers) -> Numbers:
    """The point of the unit cube that fits best, from each sampled point's `figures_of`."""
    from scipy.optimize import minimize

    size = points.shape[1]
    settings = np.unique(points[:, [name in FOUGHT for name in RANGES]], axis=0)
    curved = len(settings) >= _SETTINGS_A_TERM * len(_terms(settings[0], True))
    design = np.array([_terms(point, curved) for point in points])
    surfaces = np.zeros((figures.shape[1], design.shape[1]))
    for surface, values in zip(surfaces, figures.T, strict=True):
        if (known := ~np.isnan(values)).any():
            surface[:] = np.linalg.lstsq(design[known], values[known], rcond=None)[0]

    def miss(point: Numbers) -> float:
        brier, loss_error, *medians = surfaces @ _terms(point, curved)
        off = fsum((median / _LOG_OF_A_MEDIAN) ** 2 for median in medians)
        return float(brier / _BRIER + loss_error / _LOSS_ERROR + off + ((2 * point - 1) ** 2).sum())

    return np.asarray(minimize(miss, np.full(size, 0.5), bounds=[(0.0, 1.0)] * size).x)


def _terms(point: Numbers, curved: bool) -> Numbers:
    centred = 2 * point - 1
    pairs = [a * b for a, b in combinations_with_replacement(centred, 2)] if curved else []
    return np.array([1.0, *centred, *pairs])
