"""Whether new runs may join those that a folder holds. The rows of two models are never mixed."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from battlesim.core.errors import InputError, Problem
from battlesim.studies.progress import Watcher
from battlesim.studies.results import Study
from battlesim.studies.store.manifest import Manifest
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import BattleRunner, Job, Row

_SPOT_CHECKS = 5


def check_inputs(old: Manifest, new: Manifest, folder: Path) -> None:
    """Refuse a study that asks another question."""
    if changed := old.differences(new):
        refusal = _other_inputs("; ".join(changed), folder)
        if advice := old.advice_on_plugins(new.plugins):
            raise InputError(*refusal.problems, f"to add to this one instead: {advice}")
        raise refusal


def check_some_rows(old: Study, runner: BattleRunner, folder: Path) -> None:
    """Fight a few stored battles again, to catch a measure or a library that has changed."""
    jobs = _finished(old)
    spread = np.linspace(0, len(jobs) - 1, min(len(jobs), _SPOT_CHECKS), dtype=int)
    if cause := _first_change(old, runner.fight([jobs[index] for index in spread]).rows):
        raise _other_inputs(cause, folder)


def check_all_rows(old: Study, dispatcher: Dispatcher, watcher: Watcher, folder: Path) -> None:
    """Fight every stored battle again: another build may add to a study only if all agree."""
    jobs = _finished(old)
    watcher.notify(f"{old.manifest.build} fought the stored battles; checking all {len(jobs):,}")
    watcher.expect(0, len(jobs))
    for rows in dispatcher.fight(iter(jobs), len(jobs)):
        if cause := _first_change(old, rows):
            advice = (
                "Nothing is added, and the study can still be read. To fight it all afresh, "
                "name this folder as the study, and another as --out"
            )
            raise InputError(Problem(f"{cause}. {advice}", str(folder)))
        watcher.advance(len(rows))


def _finished(old: Study) -> Sequence[Job]:
    """The jobs of the finished battles, seed by seed, so that every arm is tried early."""
    found = np.argwhere(old.tally.finished.T).tolist()
    return [Job(arm, old.manifest.seeds[offset]) for offset, arm in found]


def _first_change(old: Study, rows: Iterable[Row]) -> str | None:
    for job, cells in rows:
        if cause := old.mismatch(*job, cells):
            name = old.manifest.plan.arms[job.arm].name
            return f"fought again, {name!r} with seed {job.seed} {cause}"
    return None


def _other_inputs(cause: str, folder: Path) -> InputError:
    told = f"holds a study with other inputs: {cause}. Choose another folder"
    return InputError(Problem(told, str(folder)))
