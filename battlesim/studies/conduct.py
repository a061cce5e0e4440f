"""Carrying a study out, from what is asked to what is found."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from battlesim.core.errors import InputError, Problem
from battlesim.scenario import Scenario
from battlesim.studies import precision
from battlesim.studies.cluster import Cluster
from battlesim.studies.crews import Crew, check_workers, crew_of
from battlesim.studies.design import Design, design
from battlesim.studies.dispatch import Dispatcher
from battlesim.studies.fighting import Job, Kit, Measure
from battlesim.studies.manifest import Manifest
from battlesim.studies.planning import planned
from battlesim.studies.progress import Watcher, watching
from battlesim.studies.results import Study
from battlesim.studies.runs import Columns, Tally, joined
from battlesim.studies.store import Store
from battlesim.studies.summary import summarise, widest_interval

_BLOCK = 50
"""Every arm fights this many seeds before any goes on, so that a stopped study has pairs."""
_SPOT_CHECKS = 5


def study(
    scenario: Scenario | str | os.PathLike[str],
    n: int | None = None,
    *,
    seed: int | None = None,
    rules: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None,
    variants: str | Sequence[str] | None = None,
    changes: Mapping[str, Any] | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    sample: Mapping[str, Any] | None = None,
    fork_at: str | None = None,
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
    up to `precision` are the keys of a study file; `changes` is its `set`.

    With `fork_at`, every battle continues that of `seed` from that clock time, with the dice of
    the seeds from `fork_seed` (`seed` plus one). No change may then alter the past.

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
    return conduct(design(scenario, choices), measures or {}, workers, scheduler, out, progress)


def conduct(
    design: Design,
    measures: Mapping[str, Measure],
    workers: int | None,
    scheduler: str | None,
    out: str | os.PathLike[str] | None,
    progress: bool,
) -> Study:
    """Fight what `design` asks for and `out` does not hold yet."""
    _check(measures, workers, scheduler)
    manifest = Manifest.new(design, *planned(design), measures)
    kit = Kit(manifest.inputs, dict(measures), manifest.forks)
    store = None if out is None else Store(out)
    columns = Columns(manifest.plan, measures)
    with ExitStack() as stack:
        watcher = stack.enter_context(watching(progress))
        crew = stack.enter_context(closing(_crew(kit, workers, scheduler, watcher)))
        parts = [columns.table([])]
        if store is not None:
            stack.enter_context(store.writing())
            parts += _resumed(store, manifest, kit)
        campaign = _Campaign(manifest, columns, parts, store, Dispatcher(crew), watcher)
        n = manifest.replications
        if manifest.precision:
            n = precision.replications(manifest.precision, n, campaign.half_width_after)
        campaign.fight(n)
        found = Study.of(replace(manifest, replications=n), parts)
        # A smaller -n only looks at the first runs; the folder still describes them all.
        if store is not None and n >= campaign.stored:
            store.write_manifest(found.manifest.as_json())
            store.write_summary([summary.as_row() for summary in found.arms.values()])
        if found.failures and not progress:
            watcher.notify(f"{len(found.failures)} of the battles failed; see Study.failures")
    return found


class _Campaign:
    """The runs so far, and the means to add to them."""

    def __init__(
        self,
        manifest: Manifest,
        columns: Columns,
        parts: list[pa.Table],
        store: Store | None,
        dispatcher: Dispatcher,
        watcher: Watcher,
    ) -> None:
        self._manifest = manifest
        self._columns = columns
        self._parts = parts
        self._store = store
        self._dispatcher = dispatcher
        self._watcher = watcher
        seeds = joined(parts)["seed"].to_numpy()
        self.stored = int(seeds.max()) - manifest.seed + 1 if len(seeds) else 0
        """How many replications had been begun before."""

    def fight(self, n: int) -> None:
        """Complete the first `n` replications of every arm."""
        missing = ~self._tally(n).fought
        count = int(missing.sum())
        if not count:
            return
        if self._store is not None and n >= self.stored:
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
        self.fight(n)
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


def _resumed(store: Store, manifest: Manifest, kit: Kit) -> list[pa.Table]:
    """The stored runs, if they are of this same study."""
    old = Manifest.of(store)
    if old is None:
        return []
    changed = old.differences(manifest)
    parts = [] if changed else store.parts()
    if parts:
        changed = _changed_rows(Study.of(old, parts), kit)
    if changed:
        cause = f"holds a study with other inputs: {'; '.join(changed)}. Choose another folder"
        raise InputError(Problem(cause, str(store.folder)))
    return parts


def _changed_rows(old: Study, kit: Kit) -> list[str]:
    """Code cannot be compared, but what it gives for a few stored battles can."""
    finished = old.runs.filter(old.runs["error"].is_null())
    rows = finished.take(
        np.linspace(0, len(finished) - 1, min(len(finished), _SPOT_CHECKS), dtype=int)
    ).to_pylist()
    again = kit.fight([Job(old.tally.number[row["arm"]], row["seed"]) for row in rows]).rows

    def same(then: object, now: object) -> bool:
        return then == now or (then != then and now != now)  # NaN

    for row, (job, cells) in zip(rows, again, strict=True):
        usual = {column: cell for column, cell in cells.items() if column not in kit.measures}
        if "error" not in cells and (cause := old.mismatch(*job, usual)):
            return [f"fought again, {row['arm']!r} with seed {job.seed} {cause}"]
    return [
        f"the measure {name!r} gives other values"
        for name in kit.measures
        if not all(same(a[name], b.cells.get(name)) for a, b in zip(rows, again, strict=True))
    ]
