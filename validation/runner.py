"""Fighting batches of battles on a pool of processes. No figure depends on the number of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar, get_type_hints

import battlesim
from battlesim.battle import altered, fight
from battlesim.core.result import Result
from battlesim.core.setup import Setup
from validation.field import Sketch
from validation.store import Store

T = TypeVar("T")
Reader = Callable[[Result, Setup], T]
"""Takes from a battle the little that is sent back from the worker."""

_SEEDS_A_JOB = 12
_MARKS = {True: "pass", False: "FAIL", None: "    "}


class Finding(NamedTuple):
    """A measure against its target. `met` is None where there is no target."""

    met: bool | None
    title: str
    figures: str = ""


def print_findings(heading: str, findings: Iterable[Finding]) -> None:
    """Each as soon as it is known."""
    print(heading, flush=True)
    for met, title, figures in findings:
        print(f"{_MARKS[met]} {title}" + (f"\n       {figures}" if figures else ""), flush=True)
    print()


@dataclass(frozen=True)
class Runner:
    """The rules under test, and where battles are fought. `rules` of None is each one's own."""

    folder: Path
    pool: Executor | None = None
    rules: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    first_seed: int = 0
    store: Store | None = None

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
        name = (
            path.relative_to(self.folder).parts if self.folder in path.parents else path.parts[-2:]
        )
        shape, begun = get_type_hints(read)["return"] if self.store else None, []
        for i in range(0, len(seeds), _SEEDS_A_JOB):
            job = _Job(path, self.rules, self.changes, seeds[i : i + _SEEDS_A_JOB], read, records)
            begun.append(self.begin(partial(_run, job), (name, job.seeds, read.__name__), shape))
        return chain.from_iterable(begun)

    def begin(self, work: Callable[[], list[T]], key: object, shape: Any) -> Iterator[T]:
        """The readings that `work` gives. A store keeps them by `key`; `shape` is their type."""
        key = key, sorted(self.changes.items())
        if self.store and (kept := self.store.get(key, shape)) is not None:
            return iter(kept)
        result = self.pool.submit(work).result if self.pool else work

        def readings() -> Iterator[T]:
            found = result()
            if self.store:
                self.store.put(key, shape, found)
            yield from found

        return readings()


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
