"""A study's runs so far: fighting those that are missing, and keeping them in its folder."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from battlesim.core.errors import InputError
from battlesim.studies import resuming
from battlesim.studies.plan import given
from battlesim.studies.progress import Watcher
from battlesim.studies.results import Study
from battlesim.studies.store.folder import Store
from battlesim.studies.store.manifest import Manifest
from battlesim.studies.store.runs import Columns, joined, without_failures
from battlesim.studies.workers.cluster import Cluster
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import BattleRunner, Job, Measure, Row
from battlesim.studies.workers.pool import Executor, check_workers, local_executor

_BLOCK = 50
"""Every arm fights this many seeds before any goes on, so that a stopped study has pairs."""


class Machines(NamedTuple):
    """Where battles are fought: in so many processes, on a Dask cluster, or else in this one."""

    workers: int | None = None
    scheduler: str | None = None

    def check(self) -> None:
        """Refuse what cannot be meant."""
        workers, scheduler = self
        if workers is not None and scheduler is not None:
            raise InputError("give workers or a scheduler, not both: a cluster has its own workers")
        if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
            cause = f"a scheduler is an address such as tcp://HOST:8786, not {scheduler!r}"
            raise InputError(cause)
        if workers is not None:
            check_workers(workers)

    def executor(self, runner: BattleRunner, watcher: Watcher) -> Executor:
        if self.scheduler is not None:
            return Cluster(runner.pickled(), self.scheduler, watcher.notify)
        return local_executor(runner, self.workers or 1, watcher.notify)


@contextmanager
def collecting(
    manifest: Manifest,
    measures: Mapping[str, Measure],
    machines: Machines,
    store: Store | None,
    watcher: Watcher,
) -> Iterator["RunCollector"]:
    """A collector with its workers, which holds the store and has taken up its runs."""
    runner = manifest.runner(measures)
    with ExitStack() as stack:
        executor = stack.enter_context(closing(machines.executor(runner, watcher)))
        collector = RunCollector(manifest, Dispatcher(executor), watcher)
        if store is not None:
            stack.enter_context(store.writing())
            collector.resume(store, runner)
        yield collector


class RunCollector:
    """Wherever it takes `counts`, they are how many replications each arm is to have."""

    def __init__(self, manifest: Manifest, dispatcher: Dispatcher, watcher: Watcher) -> None:
        self._manifest = manifest
        self._columns = Columns(manifest.plan, manifest.measures)
        self._parts = [self._columns.table([])]
        self._dispatcher = dispatcher
        self._watcher = watcher
        self._store: Store | None = None
        self._stored = 0
        """How many replications had been begun before."""
        self._of_other_build: Study | None = None
        """Stored runs of another build, until this one has been seen to give them too."""
        self._to_retry: dict[Job, str] = {}
        """The stored battles that failed and have not been tried again, with their errors."""

    def resume(self, store: Store, runner: BattleRunner) -> None:
        """Keep the runs in `store`, and take up those that it has, if they are of this study."""
        self._store = store
        if (old := Manifest.of(store)) is None:
            return
        resuming.check_inputs(old, self._manifest, store.folder)
        if parts := store.parts():
            self._manifest = replace(self._manifest, kept=old.kept, tried=old.tried)
            stored = Study.of(replace(old, counts=()), parts)
            if old.is_of_this_build:
                resuming.check_some_rows(stored, runner, store.folder)
            else:
                self._of_other_build = stored
            self._columns.keep_to(parts[0])
            self._parts = parts
            last_seed = joined(parts)["seed"].to_numpy().max(initial=old.seed - 1)
            self._stored = len(old.kept) or int(last_seed) - old.seed + 1
            number = stored.tally.number
            self._to_retry = {Job(number[f.arm], f.seed): f.error for f in stored.failures}

    def after(self, counts: Sequence[int]) -> Study:
        """Complete these replications, and give the study that they make."""
        self._find_seeds(counts)
        self._fight(self._manifest.sized(counts))
        return Study.of(self._manifest.sized(counts), self._parts)

    def finish(self, counts: Sequence[int]) -> Study:
        """The same, with its summary stored."""
        found = self.after(counts)
        if self._of_other_build is not None:
            return Study.of(self._of_other_build.manifest.sized(counts), self._parts)
        # A smaller -n only looks at the first runs; the folder still describes them all.
        if self._store is not None and max(counts) >= self._stored:
            self._store.write_manifest(found.manifest.as_json())
            self._store.write_summary(found.summary.to_pylist())
        return found

    def _find_seeds(self, counts: Sequence[int]) -> None:
        """Under `given`, try the baseline on more seeds until enough match. No other is stored."""
        conditions, wanted, failed = self._manifest.plan.given, max(counts), None
        while conditions and len(self._manifest.kept) < wanted:
            self._check_other_build()
            kept, tried = list(self._manifest.kept), self._manifest.tried
            size, first = given.next_round(wanted, len(kept), tried), self._manifest.seed + tried
            self._watcher.expect(tried, tried + size, "seeds tried")
            fought: dict[Job, Row] = {}
            jobs = [Job(0, seed) for seed in range(first, first + size)]
            for rows in self._dispatcher.fight(iter(jobs), size):
                fought |= {row.job: row for row in rows}
                self._watcher.advance(len(rows))
            matching: list[Row] = []
            for row in map(fought.__getitem__, jobs):
                if len(kept) + len(matching) < wanted:
                    matching += [row] * given.matches(conditions, row.cells)
                    tried, failed = tried + 1, row.cells.get("error", failed)
                    given.check_rarity(conditions, len(kept) + len(matching), tried, failed)
            kept += [row.job.seed for row in matching]
            self._manifest = replace(self._manifest, kept=tuple(kept), tried=tried)
            # The seeds go first: a stop in between then leaves battles to fight, not doubles.
            if self._store is not None:
                self._store.write_manifest(self._manifest.sized(counts).as_json())
            self._keep(matching)
        if failed:
            self._watcher.notify(f"a seed is not kept if its battle fails, as some did: {failed}")

    def _fight(self, manifest: Manifest) -> None:
        tally = Study.of(manifest, self._parts).tally
        wanted = manifest.wanted
        missing = wanted & ~tally.fought
        for arm, seed in self._to_retry:
            if (offset := tally.offsets.get(seed)) is not None:
                missing[arm, offset] = wanted[arm, offset]
        if not (left := int(missing.sum())):
            return
        self._check_other_build()
        if self._store is not None and manifest.replications >= self._stored:
            self._store.write_manifest(manifest.as_json())
        self._watcher.expect(int(wanted.sum()) - left, int(wanted.sum()))

        def jobs() -> Iterator[Job]:
            for first in range(0, manifest.replications, _BLOCK):
                for arm, offset in np.argwhere(missing[:, first : first + _BLOCK]).tolist():
                    yield Job(arm, tally.seeds[first + offset])

        for rows in self._dispatcher.fight(jobs(), left):
            self._keep(rows)
            self._watcher.advance(len(rows))

    def _check_other_build(self) -> None:
        """Before anything is added to another build's runs."""
        if self._store is not None and (old := self._of_other_build) is not None:
            resuming.check_all_rows(old, self._dispatcher, self._watcher, self._store.folder)
            ours = replace(self._manifest, replications=old.manifest.replications)
            self._store.write_manifest(ours.as_json())
            self._of_other_build = None

    def _keep(self, rows: Sequence[Row]) -> None:
        """Add rows. One that was tried again takes its failure's place, unless it is the same."""
        old = {row.job: self._to_retry.pop(row.job) for row in rows if row.job in self._to_retry}
        rows = [row for row in rows if row.job not in old or row.cells.get("error") != old[row.job]]
        if not rows:
            return
        table, arms = self._columns.table(rows), self._manifest.plan.arms
        # The old rows go first: a stop in between then leaves battles to fight, not doubles.
        if replaced := {(arms[job.arm].name, job.seed) for job, _ in rows if job in old}:
            self._parts = [without_failures(part, replaced) for part in self._parts]
            if self._store is not None:
                self._store.remove_failures(replaced)
        self._parts.append(table)
        if self._store is not None:
            self._store.add(table)
