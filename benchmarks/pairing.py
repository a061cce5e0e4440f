"""How much less a change varies between two battles of one seed than between two of different ones.

    python -m benchmarks.pairing [-n PAIRS]

The change is ten minutes more on the order that recalls Desaix to Marengo. Unpaired, the variance
of a difference is the sum of the two arms' variances, so the same battles give both figures.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import battlesim
from battlesim.core.result import DRAW

BATTLE, SIDE = "marengo-1800", "french"
CHANGE = {"orders.recall.delay": "+10 min"}
RESAMPLES = 2000


def measures(result: battlesim.Result) -> dict[str, float]:
    """What is compared. A draw is half a win."""
    win = 0.5 if result.winner == DRAW else float(result.winner == SIDE)
    losses = {f"{name} losses": float(side.casualties) for name, side in result.sides.items()}
    return {f"{SIDE} win": win} | losses


def paired_share(pairs: NDArray[np.float64]) -> float:
    """The variance of the pairs' differences, as a share of that of unpaired ones."""
    unpaired = pairs.var(axis=0).sum()
    return float((pairs[:, 1] - pairs[:, 0]).var() / unpaired) if unpaired else 0.0


def main() -> None:
    """Print each measure's share, with a bootstrap interval."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=100, help="The pairs of battles.")
    count = parser.parse_args().n
    if count < 2:
        parser.error("-n must be at least 2")
    base = battlesim.load(BATTLE)
    arms = base, base.with_changes(CHANGE)
    fought = [
        [measures(battlesim.run(arm, seed, records=False)) for arm in arms] for seed in range(count)
    ]
    resamples = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    print(f"Variance of a paired change against an unpaired one, over {count} pairs")
    for name in fought[0][0]:
        pairs = np.array([[arm[name] for arm in pair] for pair in fought])
        low, high = np.quantile([paired_share(pairs[rows]) for rows in resamples], [0.025, 0.975])
        share = f"{paired_share(pairs):.2f} (95%: {low:.2f} to {high:.2f}; target: at most 0.5)"
        print(f"{name:<18}{share}; mean {pairs.mean():,.2f}")


if __name__ == "__main__":
    main()
