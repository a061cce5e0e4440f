"""A backtest: each row of a table fought many times, and scored."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from battlesim.battle import ARGUMENTS, FLAGS, Sources
from battlesim.core.errors import InputError
from battlesim.scenario.format.schema import DEFAULT_RULES
from battlesim.studies.backtest.battle_table import BattleTable, read_battles
from battlesim.studies.backtest.edges import Edge, drawn_edges
from battlesim.studies.backtest.scores import Prediction, scores, scores_as_json
from battlesim.studies.backtest.trials import PlainScenario, Run, Trial, even_seeds, fight_trials
from battlesim.studies.progress import watching
from battlesim.studies.workers.pool import check_workers

DEFAULT_RUNS = 40
MOST_RUNS = 100_000
HINDSIGHT = (
    "The judged ratings were given with hindsight, by historians who knew who had won. "
    "These are not predictions."
)
DRAWN = (
    "What a row leaves unknown, such as troops and leaders, is drawn afresh for each run; "
    "--no-draws makes the armies alike in it."
)


@dataclass(frozen=True)
class Backtest:
    """What one rulebook made of a table. `runs` has each row's, in the table's order.

    `edges` has what was drawn for each seed, in the rows that have no ratings; or nothing.
    """

    table: BattleTable
    rules: str
    seeds: Sequence[int]
    runs: Sequence[Sequence[Run]]
    edges: Sequence[Edge] = ()

    @cached_property
    def predictions(self) -> list[Prediction]:
        """A prediction for each row, in the table's order."""
        return list(map(Prediction.of, self.table.battles, self.runs))

    @cached_property
    def scores(self) -> dict[str, Any]:
        """The scores by name; none if the table has no outcomes."""
        return scores(self.table.battles, self.runs)

    def as_json(self) -> dict[str, Any]:
        """What `battlesim backtest --json` prints."""
        named = zip(self.table.battles, self.predictions, strict=True)
        notes = HINDSIGHT * self.table.judged, DRAWN * bool(self.edges), self.table.credit
        return {
            "rules": self.rules,
            "n": len(self.seeds),
            "seeds": list(self.seeds),
            "edges": [round(edge.points, 2) for edge in self.edges],
            "judged": self.table.judged,
            "battles": [{"name": battle.name, **found._asdict()} for battle, found in named],
            "scores": scores_as_json(self.scores),
            "notes": [note for note in notes if note],
        }


def backtest(
    table: str | os.PathLike[str],
    rules: str | os.PathLike[str] = DEFAULT_RULES,
    n: int = DEFAULT_RUNS,
    *,
    judged: bool = False,
    draws: bool = True,
    seed: int = 0,
    changes: Mapping[str, Any] | None = None,
    workers: int = 1,
    progress: bool = False,
) -> Backtest:
    """Fight a plain battle `n` times for each row of a table, or of the shipped table `cdb90`.

    With `judged`, the `judged_*` ratings are read too; they were given with hindsight. A row
    without them has them drawn for each run, unless `draws` is false or the rules dice form.
    `changes` are overrides for every battle. Bad input raises `InputError`.
    """
    read = read_battles(table, judged)
    for warning in read.warnings:
        warnings.warn(warning, UserWarning, stacklevel=2)
    books = [os.fspath(rules)]
    return backtests(read, books, n, seed, changes or {}, workers, progress, draws, ARGUMENTS)[0]


def backtests(
    table: BattleTable,
    rulebooks: Sequence[str],
    n: int,
    seed: int,
    changes: Mapping[str, Any],
    workers: int,
    progress: bool,
    draws: bool = True,
    sources: Sources = FLAGS,
) -> list[Backtest]:
    """A backtest for each rulebook. All rows share their seeds and draws, so that they compare."""
    check_whole("the number of runs", n, 1, MOST_RUNS)
    check_seed(seed)
    check_workers(workers)
    seeds, edges = even_seeds(seed, n), drawn_edges(n) if draws else []
    situations = list(dict.fromkeys(battle.situation for battle in table.battles))
    keys = [(rules, situation) for rules in rulebooks for situation in situations]
    trials = [
        Trial(PlainScenario.of(situation, rules, changes, sources), seeds, edges=edges)
        for rules, situation in keys
    ]
    with watching(progress) as watcher:
        watcher.expect(0, len(trials) * n)
        runs = {keys[index]: some for index, some in fight_trials(trials, workers, watcher)}
    found = []
    for first, rules in zip(range(0, len(trials), len(situations)), rulebooks, strict=True):
        plains = [trial.plain for trial in trials[first : first + len(situations)]]
        by_row = [runs[rules, battle.situation] for battle in table.battles]
        drawn = edges if any(plain.is_open for plain in plains) else ()
        found.append(Backtest(table, plains[0].scenario.rulebook.name, seeds, by_row, drawn))
    return found


def check_seed(seed: object) -> None:
    """Refuse a seed that is not a whole number."""
    if isinstance(seed, bool) or not isinstance(seed, int):
        raise InputError(f"a seed is a whole number, but got {seed!r}")


def check_whole(what: str, number: object, least: int, most: int) -> None:
    """Refuse what is not a whole number in a range."""
    if isinstance(number, bool) or not isinstance(number, int) or not least <= number <= most:
        raise InputError(
            f"{what} must be a whole number from {least:,} to {most:,}, not {number!r}"
        )
