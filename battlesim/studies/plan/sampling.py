"""Points that fill a space of settings evenly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from battlesim.studies.errors import need_extra
from battlesim.studies.plan.arms import Method


def size(method: Method, points: int, settings: int) -> int:
    """How many arms a sample makes. For indices, each point is tried with each setting swapped."""
    return points * (settings + 2) if method == "sobol-indices" else points


def unit_points(method: Method, points: int, settings: int, seed: int) -> NDArray[np.float64]:
    """A row for each arm, of numbers from 0 to 1."""
    from scipy.stats import qmc

    random = np.random.default_rng(abs(seed))
    if method == "latin-hypercube":
        return qmc.LatinHypercube(settings, rng=random).random(points)
    if method == "sobol":
        return qmc.Sobol(settings, rng=random).random(points)
    need_extra("SALib", "sensitivity", "a sample for Sobol indices")
    from SALib.sample import sobol

    return np.asarray(
        sobol.sample(salib_problem(settings), points, calc_second_order=False, seed=random)
    )


def salib_problem(settings: int) -> dict[str, Any]:
    """The unit cube of these settings, as SALib describes it."""
    names = [str(number) for number in range(settings)]
    return {"num_vars": settings, "names": names, "bounds": [[0.0, 1.0]] * settings}
