"""Points that fill a space of settings evenly, and Sobol's indices of what was found at them."""

import warnings
from typing import Any

import numpy as np

from battlesim.studies.errors import need_extra
from battlesim.studies.plan.arms import Method
from battlesim.studies.stats.intervals import Estimate, Numbers

_UNMEASURED = Estimate(None, 0.0, 1.0)
_ROUNDING = 1e-9


def size(method: Method, points: int, settings: int) -> int:
    """How many arms a sample makes. For indices, each point is tried with each setting swapped."""
    return points * (settings + 2) if method == "sobol-indices" else points


def unit_points(method: Method, points: int, settings: int, seed: int) -> Numbers:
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
        sobol.sample(_problem(settings), points, calc_second_order=False, seed=random)
    )


def sobol_indices(settings: int, outcomes: Numbers) -> list[tuple[Estimate, Estimate]]:
    """Each setting's first-order and total index. One that nothing measures has no value."""
    need_extra("SALib", "sensitivity", "working out Sobol indices")
    from SALib.analyze import sobol

    if not np.ptp(outcomes):
        return [(_UNMEASURED, _UNMEASURED)] * settings
    with warnings.catch_warnings(action="ignore"):  # of a sample that hardly varies
        found = sobol.analyze(_problem(settings), outcomes, calc_second_order=False, seed=1)

    def index(kind: str, at: int) -> Estimate:
        value, reach = float(found[kind][at]), float(found[f"{kind}_conf"][at])
        # Resampling points that show no difference gives no width, however few they are.
        if not _ROUNDING < reach < np.inf:
            return _UNMEASURED
        return Estimate(value, value - reach, value + reach)

    return [(index("S1", at), index("ST", at)) for at in range(settings)]


def _problem(settings: int) -> dict[str, Any]:
    names = [str(number) for number in range(settings)]
    return {"num_vars": settings, "names": names, "bounds": [[0.0, 1.0]] * settings}
