"""Fitting a rulebook's calibration to a table of battles, and checking it on rows held out."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from ruamel.yaml import YAML

from battlesim.core.errors import InputError, Problem
from battlesim.core.protocols.systems import Calibration
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import Files
from battlesim.scenario import library
from battlesim.scenario.rulebooks import KINDS, RulesDraft
from battlesim.studies.absolute_paths import without_folders
from battlesim.studies.backtest.battle_table import BattleTable, Outcome, PastBattle, Situation
from battlesim.studies.backtest.conduct import HINDSIGHT, MOST_RUNS, check_seed, check_whole
from battlesim.studies.backtest.fitting import (
    FOUGHT,
    best_point,
    calibration_at,
    countings,
    figures_of,
)
from battlesim.studies.backtest.scores import Facts, Fights, scores, scores_as_json
from battlesim.studies.backtest.trial_store import TrialStore
from battlesim.studies.backtest.trials import UNCOUNTED, PlainScenario, Run, Trial, even_seeds
from battlesim.studies.plan.sampling import unit_points
from battlesim.studies.progress import watching
from battlesim.studies.store.files import RECORD, RULEBOOK, write_whole
from battlesim.studies.workers.pool import check_workers


@dataclass(frozen=True)
class FitEffort:
    """How much is fought. `runs` is for each battle at each setting of the sample."""

    settings: int = 128
    runs: int = 10
    folds: int = 5
    check_runs: int = 40
    seed: int = 0

    def check(self) -> None:
        """Refuse a size or a seed that is out of range."""
        check_whole("the number of settings", self.settings, 8, 4096)
        if self.settings & (self.settings - 1):
            raise InputError(f"a Sobol sample's size is a power of two, not {self.settings}")
        check_whole("the number of runs", self.runs, 1, MOST_RUNS)
        check_whole("the number of runs of the check", self.check_runs, 1, MOST_RUNS)
        check_whole("the number of folds", self.folds, 2, 100)
        check_seed(self.seed)


class BaseRules(NamedTuple):
    """The rulebook whose calibration is fitted. `keys` give a rulebook file the same systems."""

    name: str
    keys: dict[str, Any]

    @classmethod
    def read(cls, name: str) -> "BaseRules":
        """A user's file is copied in, not named, so that the fitted rulebook can be handed on."""
        if name in library.rulebooks():
            return cls(name, {"extends": name})
        sections = RulesDraft.read(name, Origin("--rules"), Files()).sections
        return cls(name, json.loads(json.dumps({kind: sections[kind] for kind in KINDS})))


@dataclass(frozen=True)
class Calibrated:
    """`numbers` are fitted to every row. Each score is of rows fought with their fold's numbers,
    which were fitted without them; `judged` is None if the table has no ratings."""

    table: BattleTable
    rules: str
    effort: FitEffort
    numbers: Calibration
    folds: Sequence[Calibration]
    scores: Mapping[str, Any]
    judged: Mapping[str, Any] | None

    def as_json(self) -> dict[str, Any]:
        """What `battlesim calibrate --json` prints, and the folder keeps."""
        notes = (HINDSIGHT if self.judged else "", self.table.credit)
        return {
            "table": without_folders(self.table.source),
            "rules": without_folders(self.rules),
            **vars(self.effort),
            "calibration": self.numbers.model_dump(),
            "by_fold": [numbers.model_dump() for numbers in self.folds],
            "scores": scores_as_json(self.scores),
            "judged_scores": scores_as_json(self.judged or {}),
            "notes": [note for note in notes if note],
        }


def calibrate(
    table: BattleTable,
    judged: BattleTable | None,
    base: BaseRules,
    effort: FitEffort,
    out: Path,
    workers: int,
    progress: bool,
) -> Calibrated:
    """Fit to `table`. `judged` is the same table with its ratings, and serves only the check."""
    effort.check()
    check_workers(workers)
    rows = dealt(table, effort.folds)
    battles = [table.battles[row] for row in rows]
    grids = list(map(countings, unit_points("sobol", effort.settings, len(FOUGHT), effort.seed)))
    settings = [calibration_at(grid[0]).model_copy(update=UNCOUNTED) for grid in grids]
    tables = [table, *([judged] if judged else [])]
    plains = {
        b.situation: PlainScenario.of(b.situation, base.name, {}, dices_form=True)
        for t in tables
        for b in t.battles
    }

    trial_store = TrialStore(out)
    with trial_store.opened(), watching(progress) as watcher:
        trials = [
            Trial(plains[battle.situation], _seeds(battle.situation, index, effort), setting)
            for battle in battles
            for index, setting in enumerate(settings)
        ]
        fought = trial_store.runs(trials, workers, watcher)
        sample = [fought[index :: len(settings)] for index in range(len(settings))]
        everybody = range(len(battles))
        parts = [[n for n in everybody if n % effort.folds != fold] for fold in range(effort.folds)]
        numbers, *folds = _fitted(battles, [list(everybody), *parts], grids, sample)

        seeds, checks = even_seeds(effort.seed, effort.check_runs), []
        for some in ([one.battles[row] for row in rows] for one in tables):
            trials = [
                Trial(plains[battle.situation], seeds, folds[n % effort.folds])
                for n, battle in enumerate(some)
            ]
            checks.append(scores(some, trial_store.runs(trials, workers, watcher)))

        found = Calibrated(
            table, base.name, effort, numbers, folds, checks[0], checks[1] if judged else None
        )
        write_whole(out, RECORD, f"{json.dumps(found.as_json(), indent=1)}\n".encode())
        write_whole(out, RULEBOOK, _rulebook_file(base, numbers))
    return found


def _rulebook_file(base: BaseRules, numbers: Calibration) -> bytes:
    text, yaml = io.StringIO(), YAML()
    yaml.dump({"format": 1, **base.keys, "calibration": numbers.model_dump()}, text)
    return text.getvalue().encode()


def dealt(table: BattleTable, folds: int) -> list[int]:
    """The rows that have an outcome, by size: dealt out in turn, each fold gets every size."""

    def size(row: int) -> tuple[int, str]:
        _, situation, outcome = table.battles[row]
        return situation.attacker.men + situation.defender.men, repr((situation, outcome))

    rows = [row for row, battle in enumerate(table.battles) if battle.outcome != Outcome()]
    if len(rows) < 2 * folds:
        cause = (
            f"{folds} folds need at least {2 * folds} battles with a `winner`, casualties or "
            f"`duration_hours`, and this table has {len(rows)}"
        )
        raise InputError(Problem(cause, table.source))
    return sorted(rows, key=size)


def _seeds(situation: Situation, setting: int, effort: FitEffort) -> list[int]:
    """Other dice for every battle and setting, so that their luck cancels in the fit."""
    key = repr((effort.seed, setting, situation)).encode()
    return even_seeds(int.from_bytes(sha256(key).digest()[:5]), effort.runs)


def _fitted(
    battles: Sequence[PastBattle],
    parts: Sequence[list[int]],
    grids: Sequence[Sequence[Sequence[float]]],
    sample: Sequence[Sequence[Sequence[Run]]],
) -> list[Calibration]:
    """The fit to each part's rows. Each setting has a grid of points, and every battle's runs."""
    facts = [Facts.of([battles[row] for row in rows]) for rows in parts]
    figures: list[list[list[float]]] = [[] for _ in parts]
    for grid, fought in zip(grids, sample, strict=True):
        for at in map(calibration_at, grid):
            fights = Fights.of(
                [[run.counted(at.casualties, at.pursuit) for run in runs] for runs in fought]
            )
            for rows, known, found in zip(parts, facts, figures, strict=True):
                found.append(figures_of(known, fights.only(rows)))
    points = np.array([point for grid in grids for point in grid])
    return [calibration_at(best_point(points, np.array(found))) for found in figures]
