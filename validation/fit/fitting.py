"""The fit: fight a design round the present values, and find where its planes miss least."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from battlesim.scenario import library
from battlesim.studies.backtest.battle_table import read_battles
from battlesim.studies.backtest.calibrating import dealt
from battlesim.studies.plan.sampling import unit_points
from battlesim.studies.stats.intervals import Numbers
from validation import cdb90
from validation.fit.misses import Actions, Design, Laws, Table
from validation.fit.numbers import Marked
from validation.runner import Runner

FOLDS = 5

_PULL = 1.0  # Ours: a number at the end of its reach misses by as much as a broken law.

Values = dict[str, float]


class Fit(NamedTuple):
    """`values` are fitted to everything. `held_out` has, for each row of CDB90, values that were
    fitted without its fold. `misses` are those expected before and after, by part."""

    values: Values
    held_out: Sequence[Values]
    misses: dict[str, tuple[float, float]]


def fit(runner: Runner, numbers: Sequence[Marked], pairs: int, reach: float) -> Fit:
    """Each number is looked for between its value over `reach`, and its value times `reach`."""

    def values_at(point: Numbers) -> Values:
        moved = zip(numbers, point, strict=True)
        return {number.path: float(f"{number.value * reach**x:.3g}") for number, x in moved}

    def runner_at(point: Numbers) -> Runner:
        return replace(runner, changes=values_at(point))

    whole = 1 << (pairs - 1).bit_length()  # Sobol's points come in powers of two.
    points = 2 * unit_points("sobol", whole, len(numbers), runner.first_seed)[:pairs] - 1
    for end in np.ones(len(numbers)), -np.ones(len(numbers)):
        runner_at(end).load(next(iter(library.actions().values())))  # Refuses a value out of range.
    design = Design(points, [(runner_at(point), runner_at(-point)) for point in points])
    laws, actions, table = Laws(design), Actions(design), Table(design)
    start = np.zeros(len(numbers))

    def misses(point: Numbers, rows: Sequence[int]) -> dict[str, float]:
        return {
            "laws": laws.miss(point),
            "actions": actions.miss(point),
            "CDB90": table.miss(point, rows),
            "the pull to the start": _PULL * float(point @ point),
        }

    def best(rows: Sequence[int]) -> Numbers:
        def total(point: Numbers) -> float:
            return sum(misses(point, rows).values())

        return np.asarray(minimize(total, start, bounds=[(-1.0, 1.0)] * len(start)).x)

    rows = dealt(read_battles(cdb90.TABLE), FOLDS)
    fold_of = {row: n % FOLDS for n, row in enumerate(rows)}
    folds = [values_at(best([r for r in rows if fold_of[r] != fold])) for fold in range(FOLDS)]
    point = best(rows)
    before, after = misses(start, rows), misses(point, rows)
    return Fit(
        values_at(point),
        [folds[fold_of[row]] for row in sorted(rows)],
        {part: (before[part], after[part]) for part in before},
    )
