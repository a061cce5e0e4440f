"""A calibration's folder, which keeps every fight so that none is fought twice."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from battlesim.core import plugins
from battlesim.core.errors import InputError, Problem
from battlesim.core.protocols.systems import TABLETOP
from battlesim.scenario.values import fingerprint
from battlesim.studies.backtest.trials import PlainScenario, Run, Trial, fight_trials
from battlesim.studies.build import this_build
from battlesim.studies.errors import StudyError
from battlesim.studies.progress import Watcher
from battlesim.studies.store.files import FIGHTS, LOCK
from battlesim.studies.workers.inputs import named_by

_DECIDING = ("trials.py", "plain_battle.py", "edges.py", "battle_table.py")


@cache
def _code() -> tuple[str, ...]:
    """The code that decides a trial's runs. Scoring and fitting are no part of it."""
    files = map(Path(__file__).with_name, _DECIDING)
    return this_build().code, *(file.read_text(encoding="utf-8") for file in files)


def _plain_key(plain: PlainScenario) -> str:
    """A hash of all that a trial's runs depend on, but for its calibration and seeds."""
    systems = replace(plain.scenario.rulebook, name="", calibration=TABLETOP)
    sources = [plugin.source for plugin in plugins.behind(named_by(plain.scenario))]
    parts = _code(), sources, fingerprint(plain.scenario.setup, systems), plain.clock
    return sha256(repr(parts).encode()).hexdigest()


class TrialStore:
    """A line for each trial, under a hash of all that its runs depend on."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[str, list[Run]] = {}
        self._plain_key = cache(_plain_key)  # A battle has a trial for each of many settings.

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Hold the folder against other writers, and read what it has."""
        folder = self._folder
        lock = FileLock(folder / LOCK, timeout=0)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
            (folder / FIGHTS).touch()
        except Timeout:
            cause = "another calibration is writing here; wait for it to end"
            raise InputError(Problem(cause, str(folder))) from None
        except OSError as error:
            cause = f"cannot be a calibration's folder: {error.strerror}"
            raise InputError(Problem(cause, str(folder))) from None
        try:
            self._read()
            yield
        finally:
            lock.release()

    def _read(self) -> None:
        for line in (self._folder / FIGHTS).read_bytes().splitlines():
            try:
                entry = json.loads(line)
                self._kept[entry["key"]] = [Run(*run) for run in entry["runs"]]
            except (ValueError, KeyError, TypeError):
                continue  # Cut short by a kill; that trial is fought again.

    def runs(self, trials: Sequence[Trial], workers: int, watcher: Watcher) -> list[list[Run]]:
        """Each trial's runs. Only the trials that are not in the file are fought."""
        keys = list(map(self._key, trials))
        distinct = dict(zip(keys, trials, strict=True))
        wanted = [key for key in distinct if key not in self._kept]
        if wanted:
            total = sum(len(trial.seeds) for trial in distinct.values())
            watcher.expect(total - sum(len(distinct[key].seeds) for key in wanted), total)
            for index, runs in fight_trials([distinct[key] for key in wanted], workers, watcher):
                self._kept[wanted[index]] = runs
                self._append(json.dumps({"key": wanted[index], "runs": runs}))
        return [self._kept[key] for key in keys]

    def _append(self, line: str) -> None:
        """The line end comes first, so that a line cut short spoils no other."""
        path = self._folder / FIGHTS
        try:
            with path.open("a", encoding="utf-8") as file:
                file.write(f"\n{line}")
        except OSError as error:
            raise StudyError(f"cannot write {path}: {error.strerror or error}") from None

    def _key(self, trial: Trial) -> str:
        key = self._plain_key(trial.plain), trial.calibration, list(trial.seeds)
        return sha256(repr(key).encode()).hexdigest()[:24]
