"""Carrying a study out, from what is asked to what is found."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from battlesim.battle import ForkTime
from battlesim.core.errors import InputError
from battlesim.scenario import Scenario
from battlesim.studies.plan import precision
from battlesim.studies.plan.design import Choices, Size, design, resized
from battlesim.studies.progress import Watcher, watching
from battlesim.studies.results import Study
from battlesim.studies.stats.summary import summarise, widest_interval
from battlesim.studies.store import resuming
from battlesim.studies.store.files import is_stored_study
from battlesim.studies.store.folder import Store
from battlesim.studies.store.manifest import Manifest
from battlesim.studies.store.runs import Columns, Tally, joined
from battlesim.studies.workers.cluster import Cluster
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import Job, Kit, Measure
from battlesim.studies.workers.pool import Crew, check_workers, crew_of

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
    stored study's folder, which is finished or extended there, or else fought afresh in `out`.

    With `fork_at`, every battle continues that of `seed` from that time, with the dice of the
    seeds from `fork_seed` (`seed` plus one). No change may then alter the past. As in `run`, text
    is a clock time and a number is seconds from the start.

    Each of `measures` is a function of a battle's `Result`, and becomes a column of the runs.
    The battles are fought in this process, unless `workers` asks for several, or `scheduler`
    gives the address of a Dask cluster. With `out`, the runs are kept in that folder as they
    finish, and the same call later fights only what is missing.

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
        "fork_at": ("fork_at", fork_at),
        "fork_seed": ("fork_seed", fork_seed),
        "precision": ("precision", precision),
    }
    out = folder_of(scenario, out)
    return conduct(scenario, choices, measures or {}, workers, scheduler, out, progress)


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
    """Fight what is asked for and `out` does not hold yet."""
    _check(measures, workers, scheduler)
    manifest = _manifest(source, choices, measures, command)
    kit = Kit(manifest.inputs, dict(measures), manifest.forks)
    with ExitStack() as stack:
        watcher = stack.enter_context(watching(progress))
        crew = stack.enter_context(closing(_crew(kit, workers, scheduler, watcher)))
        campaign = _Campaign(manifest, Dispatcher(crew), watcher)
        if out is not None:
            store = Store(out)
            stack.enter_context(store.writing())
            campaign.resume(store, kit)
        n = manifest.replications
        if manifest.precision:
            n = precision.replications(manifest.precision, n, campaign.half_width_after)
        found = campaign.finish(n)
        if found.failures and not progress:
            watcher.notify(f"{len(found.failures)} of the battles failed; see Study.failures")
    return found


def _manifest(
    source: Source, choices: Choices, measures: Iterable[str], command: Sequence[str]
) -> Manifest:
    if not isinstance(source, Scenario) and is_stored_study(source):
        old = Study.open(source).manifest
        size = Size(old.replications, old.precision, old.cap)
        return old.renewed(resized(size, len(old.plan.arms), choices), measures)
    return replace(Manifest.new(design(source, choices), measures), command=(*command,))


class _Campaign:
    """The runs so far, and the means to add to them."""

    def __init__(self, manifest: Manifest, dispatcher: Dispatcher, watcher: Watcher) -> None:
        self._manifest = manifest
        self._columns = Columns(manifest.plan, manifest.measures)
        self._parts = [self._columns.table([])]
        self._dispatcher = dispatcher
        self._watcher = watcher
        self._store: Store | None = None
        self._stored = 0
        """How many replications had been begun before."""
        self._foreign: Study | None = None
        """Stored runs of another build, until this one has been seen to give them too."""

    def resume(self, store: Store, kit: Kit) -> None:
        """Keep the runs in `store`, and take up those that it has, if they are of this study."""
        self._store = store
        if (old := Manifest.of(store)) is None:
            return
        resuming.check_inputs(old, self._manifest, store.folder)
        if parts := store.parts():
            stored = Study.of(old, parts)
            if old.is_of_this_build:
                resuming.check_some_rows(stored, kit, store.folder)
            else:
                self._foreign = stored
            self._columns.keep_to(parts[0])
            self._parts = parts
            self._stored = int(joined(parts)["seed"].to_numpy().max()) - old.seed + 1

    def finish(self, n: int) -> Study:
        """The study of the first `n` replications, with its summary stored."""
        self._fight(n)
        if self._foreign is not None:
            return Study.of(replace(self._foreign.manifest, replications=n), self._parts)
        found = Study.of(replace(self._manifest, replications=n), self._parts)
        # A smaller -n only looks at the first runs; the folder still describes them all.
        if self._store is not None and n >= self._stored:
            self._store.write_manifest(found.manifest.as_json())
            self._store.write_summary(found.summary.to_pylist())
        return found

    def _fight(self, n: int) -> None:
        """Complete the first `n` replications of every arm."""
        missing = ~self._tally(n).fought
        count = int(missing.sum())
        if not count:
            return
        if self._store is not None and (old := self._foreign) is not None:
            resuming.check_all_rows(old, self._dispatcher, self._watcher, self._store.folder)
            ours = replace(self._manifest, replications=old.manifest.replications)
            self._store.write_manifest(ours.as_json())
            self._foreign = None
        if self._store is not None and n >= self._stored:
            self._store.write_manifest(replace(self._manifest, replications=n).as_json())
        self._watcher.expect(missing.size - count, missing.size)

        def jobs() -> Iterator[Job]:
            for first in range(0, n, _BLOCK):
                for arm, offset in np.argwhere(missing[:, first : first + _BLOCK]).tolist():
                    yield Job(arm, self._manifest.seed + first + offset)

        for rows in self._dispatcher.fight(jobs(), count):
            self._parts.append(self._columns.table(rows))
            if self._store is not None:
                self._store.add(self._parts[-1])
            self._watcher.advance(len(rows))

    def half_width_after(self, n: int) -> float:
        self._fight(n)
        summaries = summarise(self._tally(n))
        # More seeds cannot tighten an arm in which every battle fails.
        return widest_interval(summaries) if all(s.n for s in summaries) else 0.0

    def _tally(self, n: int) -> Tally:
        return Tally(self._manifest.plan, joined(self._parts), self._manifest.seed, n)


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


def _crew(kit: Kit, workers: int | None, scheduler: str | None, watcher: Watcher) -> Crew:
    if scheduler is not None:
        return Cluster(kit.parcel(), scheduler, watcher.notify)
    return crew_of(kit, workers or 1, watcher.notify)
