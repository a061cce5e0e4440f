"""Fighting batches of battles on a pool of processes. No figure depends on the number of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import battlesim
from battlesim.battle import altered, fight
from battlesim.core.result import Result
from battlesim.core.setup import Setup
from validation.field import Sketch

T = TypeVar("T")
Reader = Callable[[Result, Setup], T]
"""Takes from a battle the little that is sent back from the worker."""

_SEEDS_A_JOB = 12


class Finding(NamedTuple):
    """A measure against its target. `met` is None where there is no target."""

    met: bool | None
    title: str
    figures: str = ""


@dataclass(frozen=True)
class Runner:
    """The rules under test, and where battles are fought. `rules` of None is each one's own."""

    folder: Path
    pool: Executor | None = None
    rules: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    first_seed: int = 0

    def seeds(self, n: int, after: int = 0) -> range:
        """`n` seeds, with the first `after` passed over."""
        return range(self.first_seed + after, self.first_seed + after + n)

    def saved(self, sketch: Sketch, *names: str) -> Path:
        """The folder to which it has been written."""
        return sketch.save(self.folder.joinpath(*(name.replace(":", "") for name in names)))

    def load(self, path: Path) -> battlesim.Scenario:
        """A scenario under these rules."""
        return _loaded(path, self.rules, self.changes)

    def fight(
        self, path: Path, seeds: range, read: Reader[T], records: bool = False
    ) -> Iterator[T]:
        """A reading of each battle. The pool starts at once, so ask for all before reading any."""
        jobs = [
            _Job(path, self.rules, self.changes, seeds[i : i + _SEEDS_A_JOB], read, records)
            for i in range(0, len(seeds), _SEEDS_A_JOB)
        ]
        return chain.from_iterable(self.pool.map(_run, jobs) if self.pool else map(_run, jobs))


@contextmanager
def running(workers: int = 1, keep_in: Path | None = None) -> Iterator[Runner]:
    """A runner with its pool. Scenarios that are made in code are kept only in `keep_in`."""
    pool = ProcessPoolExecutor(workers) if workers > 1 else None
    with TemporaryDirectory() as scratch:
        try:
            yield Runner(keep_in or Path(scratch), pool)
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)


class _Job(NamedTuple):
    path: Path
    rules: str | None
    changes: Mapping[str, Any]
    seeds: Sequence[int]
    read: Reader[Any]
    records: bool


def _loaded(path: Path, rules: str | None, changes: Mapping[str, Any]) -> battlesim.Scenario:
    return altered(battlesim.load(path), rules, changes=changes)


def _run(job: _Job) -> list[Any]:
    scenario = _loaded(job.path, job.rules, job.changes)
    return [
        job.read(fight(scenario, seed, None, job.records), scenario.setup) for seed in job.seeds
    ]
