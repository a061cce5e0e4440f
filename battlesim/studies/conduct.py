"""Carrying a study out: planning it, reading or resuming its folder, and fighting its battles."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from battlesim.battle import ForkTime
from battlesim.core import plugins
from battlesim.core.errors import InputError
from battlesim.scenario import Scenario
from battlesim.studies import resuming
from battlesim.studies.plan import precision
from battlesim.studies.plan.design import Choices, Size, design, resized
from battlesim.studies.progress import Watcher, watching
from battlesim.studies.results import Study
from battlesim.studies.stats.summary import summarise, widest_interval
from battlesim.studies.store.files import is_stored_study
from battlesim.studies.store.folder import Store
from battlesim.studies.store.manifest import Manifest
from battlesim.studies.store.runs import Columns, joined, without_failures
from battlesim.studies.store.tally import Tally
from battlesim.studies.workers.cluster import Cluster
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import BattleRunner, Job, Measure, Row
from battlesim.studies.workers.pool import Executor, check_workers, local_executor

_BLOCK = 50
"""Every arm fights this many seeds before any goes on, so that a stopped study has pairs."""

Source = Scenario | str | os.PathLike[str]


def study(
    scenario: Source,
    n: int | None = None,
    *,
    seed: int | None = None,
    rules: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None,
    variants: str | Sequence[str] | None = None,
    changes: Mapping[str, Any] | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    sample: Mapping[str, Any] | None = None,
    outcomes: Mapping[str, Mapping[str, Any]] | None = None,
    disputed: Mapping[str, Any] | None = None,
    disputes: bool | None = None,
    fork_at: ForkTime | None = None,
    fork_seed: int | None = None,
    precision: float | None = None,
    measures: Mapping[str, Measure] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Study:
    """Fight every arm `n` times (200) with the seeds from `seed` (0), and compare them.

    `scenario` is a `Scenario`, or the name or path of a battle or of a study file. The arguments
    up to `precision` are the keys of a study file; `changes` is its `set`. It may also be a
    stored study's folder, which is read, finished or extended, or else fought afresh in `out`.

    With `fork_at`, every battle continues that of `seed` from that time, with the dice of the
    seeds from `fork_seed` (`seed` plus one). No change may then alter the past. As in `run`, text
    is a clock time and a number is seconds from the start.

    Each of `measures` is a function of a battle's `Result`, and becomes a column of the runs.
    One that gives numbers or flags is summarised as an outcome is.

    The battles are fought in this process, unless `workers` asks for several, or `scheduler`
    gives the address of a Dask cluster. With `out`, the runs are kept in that folder as they
    finish, and the same call later fights only what is missing or has failed.

    Bad input raises `InputError`. A battle that fails is listed in `Study.failures`.
    """
    choices = {
        "replications": ("n", n),
        "seed": ("seed", seed),
        "rules": ("rules", rules),
        "variants": ("variants", variants),
        "set": ("changes", changes),
        "vary": ("vary", vary),
        "sample": ("sample", sample),
        "outcomes": ("outcomes", outcomes),
        "disputed": ("disputed", disputed),
        "disputes": ("disputes", disputes),
        "fork_at": ("fork_at", fork_at),
        "fork_seed": ("fork_seed", fork_seed),
        "precision": ("precision", precision),
    }
    out = folder_of(scenario, out)
    found = conduct(scenario, choices, measures or {}, workers, scheduler, out, progress)
    for warning in found.manifest.plan.warnings:
        warnings.warn(warning, UserWarning, stacklevel=3)  # `battlesim.study` wraps this.
    return found


def folder_of(source: Source, out: str | os.PathLike[str] | None) -> Path | None:
    """Where a study's runs are kept, if anywhere."""
    if out is None and not isinstance(source, Scenario) and is_stored_study(source):
        out = source
    return None if out is None else Path(out)


def conduct(
    source: Source,
    choices: Choices,
    measures: Mapping[str, Measure],
    workers: int | None,
    scheduler: str | None,
    out: Path | None,
    progress: bool,
    command: Sequence[str] = (),
) -> Study:
    """Fight the battles that `source` and `choices` ask for, but for those that `out` holds."""
    _check(measures, workers, scheduler)
    with ExitStack() as stack:
        watcher = stack.enter_context(watching(progress))
        is_in_place = False
        if isinstance(source, Scenario) or not is_stored_study(source):
            manifest = Manifest.new(design(source, choices), measures, command)
            if out is not None and (old := Manifest.of(Store(out))):
                manifest = replace(manifest, plan=manifest.plan.named_as(old.plan))
        else:
            stored = Study.open(source)
            size = resized(stored.manifest.size, len(stored.manifest.plan.arms), choices)
            is_in_place = out is not None and os.path.realpath(out) == os.path.realpath(source)
            if is_in_place and not measures and (found := _read(stored, size, source, watcher)):
                return found
            manifest = stored.manifest.renewed(size, measures, keeps_arm_names=is_in_place)
        runner = manifest.runner(measures)
        executor = stack.enter_context(closing(_executor(runner, workers, scheduler, watcher)))
        collector = _RunCollector(manifest, Dispatcher(executor), watcher)
        store = None if out is None else Store(out)
        if store is not None:
            stack.enter_context(store.writing())
            collector.resume(store, runner)
        found = collector.finish(_replications(manifest.size, collector.tally_after))
        if found.failures and not progress:
            watcher.notify(f"{len(found.failures)} of the battles failed; see Study.failures")
    is_saved = store is not None and (store.has_changed or not is_in_place)
    return replace(found, saved_in=out) if is_saved else found


def _replications(size: Size, tally_after: Callable[[int], Tally]) -> int:
    """How many replications `size` comes to. A precision asks for tallies of more and more."""

    def half_width_after(n: int) -> float:
        summaries = summarise(tally_after(n))
        # More seeds cannot tighten an arm in which every battle fails.
        return widest_interval(summaries) if all(s.n for s in summaries) else 0.0

    if not size.precision:
        return size.replications
    return precision.replications(size.precision, size.replications, half_width_after)


def _read(
    stored: Study, size: Size, folder: str | os.PathLike[str], watcher: Watcher
) -> Study | None:
    """The stored runs that `size` asks for; or None, if battles are to be fought."""
    old = stored.manifest
    n = _replications(size, lambda n: _tally(old, stored.runs, n))
    found = Study.of(replace(old, **size._replace(replications=n)._asdict()), [stored.runs])
    if found.tally.finished.all():
        return found
    is_resized = size != old.size
    need = _need(old, folder)
    if need is None or (is_resized and not found.tally.fought.all()):
        return None
    found = found if is_resized else stored
    if not found.tally.finished.all():
        watcher.notify(f"the study is only read. Fighting its failed or missing battles {need}")
    return found


def _need(stored: Manifest, folder: str | os.PathLike[str]) -> str | None:
    """What it would take to go on with a stored study, if that is not at hand."""
    if stored.measures:
        return "needs its measures, from Python"
    if advice := stored.advice_on_plugins(plugins.loaded()):
        return f"needs its plug-ins: {advice}"
    if not os.access(folder, os.W_OK):
        return "needs leave to write in its folder"
    if not stored.is_of_this_build:
        return "with this build needs the command that began it, or a larger -n"
    return None


class _RunCollector:
    """Holds a study's runs so far, fights the missing ones, and keeps them in a store."""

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
            stored = Study.of(old, parts)
            if old.is_of_this_build:
                resuming.check_some_rows(stored, runner, store.folder)
            else:
                self._of_other_build = stored
            self._columns.keep_to(parts[0])
            self._parts = parts
            last_seed = joined(parts)["seed"].to_numpy().max(initial=old.seed - 1)
            self._stored = int(last_seed) - old.seed + 1
            number = stored.tally.number
            self._to_retry = {Job(number[f.arm], f.seed): f.error for f in stored.failures}

    def finish(self, n: int) -> Study:
        """The study of the first `n` replications, with its summary stored."""
        self._fight(n)
        if self._of_other_build is not None:
            return Study.of(replace(self._of_other_build.manifest, replications=n), self._parts)
        found = Study.of(replace(self._manifest, replications=n), self._parts)
        # A smaller -n only looks at the first runs; the folder still describes them all.
        if self._store is not None and n >= self._stored:
            self._store.write_manifest(found.manifest.as_json())
            self._store.write_summary(found.summary.to_pylist())
        return found

    def _fight(self, n: int) -> None:
        """Complete the first `n` replications of every arm."""
        missing = ~self._tally(n).fought
        for arm, seed in self._to_retry:
            if seed - self._manifest.seed < n:
                missing[arm, seed - self._manifest.seed] = True
        if not (left := int(missing.sum())):
            return
        if self._store is not None and (old := self._of_other_build) is not None:
            resuming.check_all_rows(old, self._dispatcher, self._watcher, self._store.folder)
            ours = replace(self._manifest, replications=old.manifest.replications)
            self._store.write_manifest(ours.as_json())
            self._of_other_build = None
        if self._store is not None and n >= self._stored:
            self._store.write_manifest(replace(self._manifest, replications=n).as_json())
        self._watcher.expect(missing.size - left, missing.size)

        def jobs() -> Iterator[Job]:
            for first in range(0, n, _BLOCK):
                for arm, offset in np.argwhere(missing[:, first : first + _BLOCK]).tolist():
                    yield Job(arm, self._manifest.seed + first + offset)

        for rows in self._dispatcher.fight(jobs(), left):
            self._keep(rows)
            self._watcher.advance(len(rows))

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

    def tally_after(self, n: int) -> Tally:
        """Complete the first `n` replications, and tally them."""
        self._fight(n)
        return self._tally(n)

    def _tally(self, n: int) -> Tally:
        return _tally(self._manifest, joined(self._parts), n)


def _tally(manifest: Manifest, runs: pa.Table, n: int) -> Tally:
    return Tally(manifest.plan, runs, replace(manifest, replications=n).seeds, manifest.measures)


def _check(measures: Mapping[str, Measure], workers: int | None, scheduler: str | None) -> None:
    if workers is not None and scheduler is not None:
        raise InputError("give workers or a scheduler, not both: a cluster has its own workers")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise InputError(f"a scheduler is an address such as tcp://HOST:8786, not {scheduler!r}")
    if workers is not None:
        check_workers(workers)
    if not isinstance(measures, Mapping) or not all(
        isinstance(name, str) and callable(measure) for name, measure in measures.items()
    ):
        raise InputError("measures must map each column's name to a function of a result")


def _executor(
    runner: BattleRunner, workers: int | None, scheduler: str | None, watcher: Watcher
) -> Executor:
    if scheduler is not None:
        return Cluster(runner.pickled(), scheduler, watcher.notify)
    return local_executor(runner, workers or 1, watcher.notify)
