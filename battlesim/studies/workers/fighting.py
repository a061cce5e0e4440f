"""A worker's part of a study: seeds in, rows out."""

import numbers
import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from battlesim.battle import Fork, fight, first_seed
from battlesim.core import plugins
from battlesim.core.errors import InputError
from battlesim.core.result import Result
from battlesim.core.setup import Setup
from battlesim.inputs.entries import as_text
from battlesim.scenario import Scenario
from battlesim.scenario.disputes import Dispute
from battlesim.scenario.ranges import Value, as_written, value_of
from battlesim.studies.absolute_paths import without_folders
from battlesim.studies.build import Build, this_build
from battlesim.studies.workers.inputs import Inputs

Measure = Callable[[Result], object]
"""A user's function of a battle's result. It gives a number, a flag, a text or None."""

UNSENT = "unsent"
"""The fate of an order whose condition was never met."""


class Job(NamedTuple):
    """One battle. `arm` counts from 0 in the plan's order."""

    arm: int
    seed: int


class Row(NamedTuple):
    """What a battle adds to the table of runs, by column. A column that is left out is null."""

    job: Job
    cells: Mapping[str, Any]


class ChunkResult(NamedTuple):
    """A chunk's rows, and how long they took."""

    rows: list[Row]
    seconds: float


def failure(job: Job, error: str) -> Row:
    """The row of a battle that could not be finished. Nobody won it, and nobody lost."""
    return Row(job, {"error": without_folders(error)})


@dataclass(frozen=True)
class BattleRunner:
    """Fights any battle of a study, from the arms' scenarios, their forks and the measures."""

    inputs: Inputs
    measures: Mapping[str, Measure]
    forks: Sequence[Fork] = ()
    """For each arm, if a job's seed gives the dice only from a fork on."""
    disputes: Sequence[Dispute] = ()
    """Those that are columns of the runs."""
    records: ClassVar[bool] = False
    """Whether battles keep their records even without measures."""

    def fight(self, jobs: Sequence[Job]) -> ChunkResult:
        """A battle that raises an error gives a row that says so. Only bad input is raised."""
        begun = time.perf_counter()
        return ChunkResult([self._row(job) for job in jobs], time.perf_counter() - begun)

    def pickled(self) -> "PickledRunner":
        """This runner as bytes for another process, which may never have seen the user's code."""
        import cloudpickle

        try:
            return PickledRunner(
                this_build(), pickle.dumps(plugins.loaded()), cloudpickle.dumps(self)
            )
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"a measure cannot be sent to a worker: {error}") from None

    def scenario(self, arm: int) -> Scenario:
        """The scenario of the arm with this number."""
        scenario = self.inputs.scenario(arm)
        if scenario.fingerprint != self.inputs.fingerprints[arm]:
            raise InputError(
                "the scenario reads differently where it is fought than where it was planned; "
                "every worker needs the same battlesim, with the same libraries"
            )
        return scenario

    def extra_cells(self, result: Result) -> dict[str, Any]:
        """The cells that a row has besides those of `cells_of`: here, the measures."""
        return {name: _cell(name, of(result)) for name, of in self.measures.items()}

    def cells(self, job: Job) -> dict[str, Any]:
        """Fight one battle, and give its row."""
        scenario, fork = self.scenario(job.arm), self.forks[job.arm] if self.forks else None
        drawn = scenario.drawn(seed := first_seed(job.seed, fork))
        result = fight(drawn, job.seed, fork, self.records or bool(self.measures))
        draws = drawn_cells(self.disputes, scenario, drawn, seed)
        return cells_of(result, drawn.setup) | draws | self.extra_cells(result)

    def _row(self, job: Job) -> Row:
        try:
            return Row(job, self.cells(job))
        except InputError:
            raise
        except Exception as error:
            return failure(job, f"{type(error).__name__}: {error}")


@dataclass(frozen=True)
class PickledRunner:
    """A runner and the user's plug-ins, pickled for a worker. It is never stored."""

    build: Build
    plugins: bytes
    runner: bytes

    def load(self) -> BattleRunner:
        """Load the user's plug-ins, and then the runner, which may refer to them."""
        if self.build != this_build():
            raise InputError(f"a worker has {this_build()}, and this is {self.build}")
        plugins.restore(pickle.loads(self.plugins))
        try:
            runner: BattleRunner = pickle.loads(self.runner)
        except (ImportError, AttributeError) as error:
            raise InputError(f"a worker cannot import what a measure needs: {error}") from None
        return runner


def verdict_cells(result: Result) -> dict[str, Any]:
    """How a battle came out: the verdict, the losses and the outcomes."""
    cells = {"winner": result.winner, "margin": result.margin, "decided": result.decided}
    for name, side in result.sides.items():
        cells[f"{name}_casualties"] = side.casualties
        cells[f"{name}_prisoners"] = side.prisoners
    return cells | dict(result.outcomes)


def cells_of(result: Result, setup: Setup) -> dict[str, Any]:
    """The cells that every row has: how the battle came out, and each carried order's fate."""
    cells = verdict_cells(result) | {"turns": result.turns, "end_reason": result.end_reason}
    fates = {entry.name: entry.fate for entry in result.ledger if entry.kind == "order"}
    for order in setup.orders:
        if order.carried:
            cells[f"{order.name}_arrived"] = result.arrivals.get(order.name)
            cells[f"{order.name}_fate"] = fates.get(order.name, UNSENT)
            cells[f"{order.name}_anticipated"] = order.name in result.anticipated
    return cells


def drawn_cells(
    disputes: Sequence[Dispute], scenario: Scenario, drawn: Scenario, seed: int
) -> dict[str, Value]:
    """The value that each disputed path has in `drawn`, whether by the draw or by a setting."""
    own, start = {dispute.path: dispute for dispute in scenario.disputes}, drawn.setup.start
    cells: dict[str, Value] = {}
    for dispute in disputes:
        path, kind = dispute.path, dispute.kind
        value = value_of(drawn, path, start)
        if kind == "text" and (path in own or value is not None):
            value = as_text(own[path].draw(seed) if path in own else value)
        cells[path] = as_written(kind, value, start)
    return cells


def _cell(name: str, value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    raise InputError(
        f"the measure {name!r} gave a {type(value).__name__}; "
        "it must give a number, a flag, a text or None"
    )
