"""The battles that `--precision 0.03` needs on `waterloo-what-ifs`, against equal arms.

    python -m benchmarks.precision [-n SEEDS] [--workers WORKERS]

To fight them all would take hours, so this is a reckoning. It fights a few seeds, draws long
studies from those with replacement, and stops each by the rule that a study uses. Equal arms all go
on until the widest is tight enough. Both count wins plainly, as a study does.
"""

import argparse
import os
import warnings
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

import battlesim
from battlesim.studies.plan import precision
from battlesim.studies.stats.intervals import rate_difference
from battlesim.studies.store.tally import Tally

STUDY = "waterloo-what-ifs"
PRECISION = 0.03
DRAWS = 40


def battles_needed(tally: Tally, seeds: NDArray[np.intp]) -> tuple[int, int]:
    """With each arm stopped on its own, and with equal arms, in a study of these seeds in turn."""
    plan = tally.plan
    baselines = {n: tally.number[arm.baseline] for n, arm in enumerate(plan.arms) if arm.baseline}

    @cache
    def half_width(arm: int, count: int) -> float:
        some = seeds[:count]
        pairs = ((won[arm, some], won[baselines[arm], some]) for won in tally.wins.values())
        return max(rate_difference(*pair).half_width for pair in pairs)

    def each(counts: Sequence[int]) -> dict[int, float]:
        return {arm: half_width(arm, counts[arm]) for arm in baselines}

    def widest(counts: Sequence[int]) -> dict[int, float]:
        return dict.fromkeys(baselines, max(each(counts).values()))

    own, equal = (precision.counts(plan, PRECISION, precision.CAP, rule) for rule in (each, widest))
    return sum(own), sum(equal)


def main() -> None:
    """Print both numbers, and their ratio with a bootstrap interval."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=40, help="The seeds that each arm fights.")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="Processes.")
    asked = parser.parse_args()
    if asked.n < 2:
        parser.error("-n must be at least 2")
    with warnings.catch_warnings(action="ignore"):
        study = battlesim.study(STUDY, asked.n, workers=asked.workers)
    if study.failures:
        raise SystemExit(f"{len(study.failures)} battles failed")
    tally, random, seeds = study.tally, np.random.default_rng(0), np.arange(asked.n)

    def reckoned(sample: NDArray[np.intp]) -> tuple[int, int]:
        return battles_needed(tally, random.choice(sample, precision.CAP))

    own, equal = np.mean([reckoned(seeds) for _ in range(DRAWS)], axis=0)
    resampled = np.array([reckoned(random.choice(seeds, asked.n)) for _ in range(5 * DRAWS)])
    low, high = np.quantile(resampled[:, 1] / resampled[:, 0], [0.025, 0.975])
    print(f"{STUDY} to within {PRECISION}, reckoned from {asked.n} seeds")
    print(f"{own:,.0f} battles, and {equal:,.0f} with equal arms: {equal / own:.2f} times fewer")
    print(f"(95%: {low:.2f} to {high:.2f}; target: at least 1.5)")


if __name__ == "__main__":
    main()
