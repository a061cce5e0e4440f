"""A plane through each measure, as a cheap stand-in for fighting. Nothing here fights a battle.

A point has a coordinate from -1 to 1 for each number, and 0 is its present value. Points are fought
in mirrored pairs with the same dice and odds, so half a pair's difference shows the slopes alone.
"""

from typing import NamedTuple

import numpy as np

from battlesim.studies.stats.intervals import Numbers

_PENALTIES = np.geomspace(1e-3, 1e3, 25)  # As shares of what the design tells of one slope.


class Plane(NamedTuple):
    """`level` is each measure at the present values; `slopes` has a row for each number."""

    level: Numbers
    slopes: Numbers

    @classmethod
    def through(cls, points: Numbers, pairs: Numbers) -> "Plane":
        """`pairs[i]` has the measures at `points[i]`, and then at its mirror image."""
        return cls(pairs.mean(axis=(0, 1)), slopes(points, pairs))

    def at(self, point: Numbers) -> Numbers:
        """The measures that are expected there."""
        return np.asarray(self.level + point @ self.slopes)


def slopes(points: Numbers, pairs: Numbers) -> Numbers:
    """A column for each measure. A pair in which that measure is NaN is passed over."""
    halves = ((pairs[:, 0] - pairs[:, 1]) / 2).T
    return np.array([_ridge(points[~np.isnan(half)], half[~np.isnan(half)]) for half in halves]).T


def _ridge(points: Numbers, values: Numbers) -> Numbers:
    """Slopes that are shrunk as far as makes the values likeliest, so noise gives nearly none."""
    if not values.any():
        return np.zeros(points.shape[1])
    left, sizes, right = np.linalg.svd(points, full_matrices=False)
    along = left.T @ values

    def deviance(penalty: float) -> float:
        left_over = values @ values - (along**2 * sizes**2 / (sizes**2 + penalty)).sum()
        return float(len(values) * np.log(left_over) + np.log1p(sizes**2 / penalty).sum())

    penalty = min(_PENALTIES * (sizes**2).mean(), key=deviance)
    return np.asarray(right.T @ (along * sizes / (sizes**2 + penalty)))
