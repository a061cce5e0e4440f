"""A study's runs as arrays, for the statistics."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from battlesim.core.result import DRAW
from battlesim.studies.plan.arms import Asked, Plan
from battlesim.studies.store.runs import arm_numbers, verdict_fields
from battlesim.studies.workers.controls import CONTROL, FRESH

MARGIN, DECIDED = "margin", "decided"
_BY_DEFAULT = Asked(MARGIN, "chance"), Asked(DECIDED, "time")
"""What is reported when no outcome is named. The chance is that of a rout."""


class Tally:
    """Arrays with a row for each arm and a column for each of `seeds`, which rise."""

    def __init__(
        self, plan: Plan, runs: pa.Table, seeds: Sequence[int], measures: Collection[str] = ()
    ) -> None:
        self.plan, self.seeds = plan, seeds
        self.number = {arm.name: number for number, arm in enumerate(plan.arms)}
        self._runs, self._measures = runs, measures
        self._shape = len(plan.arms), len(seeds)
        its, wanted = runs["seed"].to_numpy(), np.asarray(seeds, np.int64)
        self._wanted = np.isin(its, wanted)
        offsets = np.searchsorted(wanted, its[self._wanted])
        self._cells = arm_numbers(plan, runs)[self._wanted], offsets
        self._values: dict[Asked, NDArray[np.float64]] = {}
        self._flags: dict[tuple[str, object], NDArray[np.bool_]] = {}
        self.fought = self._spread(pc.is_valid(runs["seed"]), False)
        self.finished = self._spread(pc.is_null(runs["error"]), False)
        self.wins = {who: self.equal("winner", who) for who in (*plan.sides, DRAW)}
        self.casualties: dict[str, NDArray[np.float64]] = {
            side: self._spread(runs[f"{side}_casualties"], 0).astype(np.float64)
            for side in plan.sides
        }

    @cached_property
    def offsets(self) -> dict[int, int]:
        """Each seed's column."""
        return {seed: offset for offset, seed in enumerate(self.seeds)}

    @cached_property
    def named(self) -> Sequence[Asked]:
        """The user's outcomes, and those of his measures that give numbers or flags."""
        return (*self.plan.outcomes, *self._measured())

    @cached_property
    def outcomes(self) -> dict[str, Asked]:
        """Those that are `named`. With no outcome, also the margin and the hour of decision."""
        columns = {*self._runs.column_names} - {*self._measures}
        usual = [asked for asked in _BY_DEFAULT if asked.name in columns and not self.plan.outcomes]
        return {asked.name: asked for asked in (*usual, *self.named)}

    def _measured(self) -> Iterator[Asked]:
        for name in self._measures:
            kind = self._runs.schema.field(name).type
            if pa.types.is_boolean(kind):
                yield Asked(name, "chance")
            elif pa.types.is_integer(kind) or pa.types.is_floating(kind):
                yield Asked(name, "number")

    def equal(self, column: str, value: object) -> NDArray[np.bool_]:
        """Where `column` holds `value`."""
        if (column, value) not in self._flags:
            cells = self._runs[column]
            found = pc.is_null(cells) if value is None else pc.equal(cells, value)
            self._flags[column, value] = self._spread(found, False)
        return self._flags[column, value]

    def values(self, asked: Asked) -> NDArray[np.float64]:
        """An outcome as numbers, or NaN where it has none.

        A time counts from the baseline's start, and one that never came is the arm's `end`.
        """
        if asked not in self._values:
            self._values[asked] = np.where(self.finished, self._numbers(asked), np.nan)
        return self._values[asked]

    def _numbers(self, asked: Asked) -> NDArray[np.float64]:
        if asked.is_win:
            return self.wins[asked.name].astype(np.float64)
        if asked.name == MARGIN and asked not in self.named:
            return self.equal(MARGIN, "rout").astype(np.float64)
        numbers = self._spread(pc.cast(self._runs[asked.name], pa.float64(), safe=False), np.nan)
        if asked.kind != "time":
            return np.where(np.isfinite(numbers), numbers, np.nan)
        starts, ends = np.array([arm.hours for arm in self.plan.arms], float).T[:, :, None]
        timed: NDArray[np.float64] = np.fmin(starts + numbers, ends)
        return timed

    def paired(self, arms: Sequence[int]) -> tuple[NDArray[np.intp], ...]:
        """An index that picks these arms, and the seeds that all of them finished."""
        rows = np.array(arms, np.intp)
        return np.ix_(rows, np.flatnonzero(self.finished[rows].all(axis=0)))

    def pair(self, arm: int, other: int) -> "Pairing":
        """The battles whose difference is the effect of `arm`. Under `given`, they are not its own
        and the baseline's, but its trial."""
        both = self.finished[arm] & self.finished[other]
        if self.trials and arm:
            return Pairing([(each, arm) for each in self.trials], both)
        return Pairing([(self, arm), (self, other)], both)

    @cached_property
    def trials(self) -> Sequence["Tally"]:
        """Under `given`: each changed arm with fresh dice, and its control."""
        if not self.plan.given:
            return ()
        plan = replace(self.plan, given=())
        baseline = plan.arms[0]
        controls = tuple(replace(arm, men=baseline.men, hours=baseline.hours) for arm in plan.arms)
        return self._of(FRESH, plan), self._of(CONTROL, replace(plan, arms=controls))

    def _of(self, prefix: str, plan: Plan) -> "Tally":
        names = [*verdict_fields(plan), *self._measures]
        columns = {name: self._runs[name] for name in ("arm", "seed", "error")}
        columns |= {name: self._runs[prefix + name] for name in names}
        return Tally(plan, pa.table(columns), self.seeds, self._measures)

    def _spread(self, column: pa.ChunkedArray, blank: Any) -> NDArray[Any]:
        grid = np.full(self._shape, blank)
        grid[self._cells] = pc.fill_null(column, blank).to_numpy()[self._wanted]
        return grid


class Pairing(NamedTuple):
    """Two sets of battles, each a tally's row. Methods give two rows, over the seeds of `both`."""

    rows: Sequence[tuple[Tally, int]]
    both: NDArray[np.bool_]

    def wins(self, who: str) -> NDArray[np.bool_]:
        return np.array([tally.wins[who][row, self.both] for tally, row in self.rows])

    def casualties(self, side: str) -> NDArray[np.float64]:
        return np.array([tally.casualties[side][row, self.both] for tally, row in self.rows])

    def values(self, asked: Asked) -> NDArray[np.float64]:
        return np.array([tally.values(asked)[row, self.both] for tally, row in self.rows])

    def happened(self, asked: Asked) -> NDArray[np.bool_]:
        """Where a time came at all."""
        return ~np.array(
            [tally.equal(asked.name, None)[row, self.both] for tally, row in self.rows]
        )
