"""How a search spends its battles. Nothing here knows what a battle is.

Every candidate fights the same seeds, from the first, so that luck is shared among them.
"""

from collections.abc import Callable
from itertools import product
from math import ceil, log2

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import isotonic_regression

from battlesim.studies.stats.intervals import Numbers

Counts = NDArray[np.intp]
Fight = Callable[[Counts], Numbers]
"""Brings each candidate up to so many battles. Gives a row of results for each, the higher the
better, with a column for each seed, and NaN where there is none."""

_LENGTHS = (0.01, 0.08, 0.15, 0.3, 0.6)
"""How far along a range results may be alike: the trials choose among these."""
_SIZES = (0.05, 0.3, 1.0, 3.0)
_SCANNED, _SCAN_SHARE, _SPARE_ROUNDS = 9, 0.25, 4


def best(fight: Fight, places: Numbers, is_ordered: NDArray[np.bool_], battles: int) -> int:
    """The best candidate, by successive halving: each round costs the same, and drops half.

    `places` has a row for each candidate and a column for each path: from 0 to 1 along those that
    are ordered, and else any number that tells the choices apart.
    """
    counts, alive = np.zeros(len(places), np.intp), np.arange(len(places))
    for rounds_left in range(ceil(log2(len(places))), 0, -1):
        share = (battles - counts.sum()) // rounds_left // len(alive)
        affordable = (battles - counts.sum()) // len(alive)
        counts[alive] += min(max(share, 1 if counts.any() else 2), affordable)
        means, noise = _means(fight(counts), alive)
        scores = _smoothed(means, noise, places, is_ordered) if is_ordered.any() else means
        alive = alive[np.argsort(-scores[alive], kind="stable")[: ceil(len(alive) / 2)]]
    return int(alive[0])


def _means(results: Numbers, alive: Counts) -> tuple[Numbers, Numbers]:
    """Each candidate's mean and its variance, with each seed's luck taken out.

    The luck is measured on those still `alive`, as they alone have fought every seed.
    """
    luck = np.ma.masked_invalid(results[alive]).mean(axis=0)
    scores = np.ma.masked_invalid(results) - luck
    means, counts = scores.mean(axis=1), scores.count(axis=1)
    spare = max(counts.sum() - len(counts) - luck.count() + 1, 1)
    scatter = float(((scores - means[:, None]) ** 2).filled(0).sum()) / spare
    return means.filled(-np.inf), scatter / np.maximum(counts, 1)


def _smoothed(
    means: Numbers, noise: Numbers, places: Numbers, is_ordered: NDArray[np.bool_]
) -> Numbers:
    """The means, each helped by its neighbours', as a Gaussian process has it.

    The length and the size are those that make the trials likeliest. So a smooth rise is pooled,
    and a sharp one that stands clear of the noise is left as it is.
    """
    known = np.isfinite(means)
    if not known.any() or not (spread := float(means[known].var())):
        return means
    at, centred = places[known], means[known] - means[known].mean()
    gaps = at[:, None] - at[None]
    apart = np.sqrt(5) * np.linalg.norm(gaps[..., is_ordered], axis=2)
    is_same_choice = ~gaps[..., ~is_ordered].any(axis=2)
    fits = []
    for length, size in product(_LENGTHS, _SIZES):
        r = apart / length
        alike = size * spread * is_same_choice * (1 + r + r * r / 3) * np.exp(-r)  # Matérn's 5/2.
        factor = cho_factor(alike + np.diag(noise[known] + 1e-9 * spread))
        weights = cho_solve(factor, centred)
        surprise = centred @ weights / 2 + np.log(np.diag(factor[0])).sum()
        fits.append((float(surprise), alike @ weights))
    scores = means.copy()
    scores[known] = min(fits, key=lambda fit: fit[0])[1]
    return scores


def latest(fight: Fight, candidates: int, at_least: float, battles: int) -> int | None:
    """The last of some ordered candidates whose chance is `at_least`; None if none is seen to be.

    A scan finds the fall, and bisection closes in on it. Both ends of the bracket are fought again
    in each round, so that a wrong turn is taken back.
    """
    counts = np.zeros(candidates, np.intp)
    trying = _evenly(np.arange(candidates), _SCANNED)
    counts[trying] = max(int(_SCAN_SHARE * battles) // len(trying), 1)
    found, trying = _bracket(fight(counts), counts, at_least)
    rounds = ceil(log2(max(candidates / (_SCANNED - 1), 1))) + _SPARE_ROUNDS
    for rounds_left in range(rounds, 0, -1):
        left = battles - counts.sum()
        counts[trying] += min(max(left // rounds_left // len(trying), 1), left // len(trying))
        found, trying = _bracket(fight(counts), counts, at_least)
    return found


def _bracket(results: Numbers, counts: Counts, at_least: float) -> tuple[int | None, Counts]:
    """The answer so far, and the candidates to fight next."""
    finished, hits = (~np.isnan(results)).sum(axis=1), np.nansum(results, axis=1)
    tried = np.flatnonzero(finished)
    if not len(tried):
        return None, np.flatnonzero(counts)
    # Too early may be as bad as too late, so the chance is taken to fall only from its peak on.
    rates = hits[tried] / finished[tried]
    peak = len(tried) - 1 - int(np.argmax(rates[::-1]))
    falling = isotonic_regression(rates[peak:], weights=finished[tried[peak:]], increasing=False).x
    if not (enough := int((falling >= at_least - 1e-9).sum())):
        return None, np.append(_evenly(np.flatnonzero(counts == 0), _SCANNED), tried[peak])
    last = peak + enough - 1
    low, high = tried[last], tried[min(last + 1, len(tried) - 1)]
    return int(low), np.unique([low, (low + high) // 2, high])


def _evenly(some: Counts, most: int) -> Counts:
    return some[np.linspace(0, len(some) - 1, min(most, len(some))).round().astype(np.intp)]
