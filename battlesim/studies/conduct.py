"""Carrying a study out: planning it, reading or resuming its folder, and fighting its battles."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from battlesim.battle import ForkTime
from battlesim.core import plugins
from battlesim.core.errors import InputError
from battlesim.scenario import Scenario
from battlesim.studies.collecting import Machines, collecting
from battlesim.studies.plan import precision
from battlesim.studies.plan.design import Choices, Size, design, resized
from battlesim.studies.progress import Watcher, watching
from battlesim.studies.results import Study
from battlesim.studies.stats.summary import half_widths
from battlesim.studies.store.files import is_stored_study
from battlesim.studies.store.folder import Store
from battlesim.studies.store.manifest import Manifest
from battlesim.studies.workers.fighting import Measure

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
    given: str | Sequence[str] | None = None,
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

    With `given`, only the seeds in which the baseline has those outcomes are kept, and each change
    is measured against a control.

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
        "given": ("given", given),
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
    machines = Machines(workers, scheduler)
    machines.check()
    _check(measures)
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
        store = None if out is None else Store(out)
        collector = stack.enter_context(collecting(manifest, measures, machines, store, watcher))
        found = collector.finish(_counts(manifest, manifest.size, collector.after))
        if found.failures and not progress:
            watcher.notify(f"{len(found.failures)} of the battles failed; see Study.failures")
    is_saved = store is not None and (store.has_changed or not is_in_place)
    return replace(found, saved_in=out) if is_saved else found


def _counts(
    manifest: Manifest, size: Size, after: Callable[[Sequence[int]], Study]
) -> Sequence[int]:
    """How many replications `size` comes to in each arm. A precision asks for more and more."""
    if not size.precision:
        return [size.replications] * len(manifest.plan.arms)

    def widths_after(counts: Sequence[int]) -> Mapping[int, float]:
        return half_widths(list(after(counts).arms.values()))

    return precision.counts(manifest.plan, size.precision, size.replications, widths_after)


def _read(
    stored: Study, size: Size, folder: str | os.PathLike[str], watcher: Watcher
) -> Study | None:
    """The stored runs that `size` asks for; or None, if battles are to be fought."""
    old = stored.manifest
    counts = old.counts if size == old.size else ()  # A search leaves its arms uneven.
    if size.precision or not counts:
        counts = tuple(_counts(old, size, lambda some: Study.of(old.sized(some), [stored.runs])))
    found = Study.of(replace(old, **size._asdict()).sized(counts), [stored.runs])
    if not found.missing and not found.failures:
        return found
    is_resized = size != old.size
    need = _need(old, folder)
    if need is None or (is_resized and found.missing):
        return None
    found = found if is_resized else stored
    if found.missing or found.failures:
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


def _check(measures: Mapping[str, Measure]) -> None:
    if not isinstance(measures, Mapping) or not all(
        isinstance(name, str) and callable(measure) for name, measure in measures.items()
    ):
        raise InputError("measures must map each column's name to a function of a result")
