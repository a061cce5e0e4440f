"""The backtest on CDB90, against its targets."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from battlesim.core.wording import count
from battlesim.scenario.format.schema import DEFAULT_RULES
from battlesim.studies.backtest.battle_table import PastBattle, Situation, read_battles
from battlesim.studies.backtest.calibrating import dealt
from battlesim.studies.backtest.edges import Edge, drawn_edges
from battlesim.studies.backtest.scores import Facts, Prediction, scores
from battlesim.studies.backtest.trials import PlainScenario, Run, Trial, even_seeds, run_of
from validation.runner import Finding, Runner

TABLE = "cdb90"
WAYS = {
    "drawn": "With the unknowns drawn",
    "judged": "With the judged ratings, which are hindsight",
    "undrawn": "With nothing drawn",
}
_FURTHEST = 3
_SCORES = {
    "brier": ("Brier score", ".3f"),
    "loss_error": ("loss error", ".2f"),
    "winner_loss": ("winner's median loss", ".1%"),
    "loser_loss": ("loser's median loss", ".1%"),
    "hours": ("median hours", ".1f"),
}
_TARGETS: Mapping[str, Mapping[str, tuple[float, float]]] = {
    "drawn": {
        "brier": (0, 0.27),
        "loss_error": (0, 0.55),
        "winner_loss": (0.07, 0.13),
        "loser_loss": (0.19, 0.28),
        "hours": (5, 8),
    },
    "judged": {"brier": (0, 0.13)},
    "undrawn": {},
}


def battles(way: str, rows: int | None = None) -> Sequence[PastBattle]:
    """The table's rows, as one of the `WAYS` reads them; or so many, spread evenly by size."""
    table = read_battles(TABLE, judged=way == "judged")
    by_size = dealt(table, 1)
    rows = min(rows or len(by_size), len(by_size))
    chosen = (by_size[(2 * part + 1) * len(by_size) // (2 * rows)] for part in range(rows))
    return [table.battles[row] for row in sorted(chosen)]


def fight(
    runner: Runner, situation: Situation, seeds: Sequence[int], edges: Sequence[Edge]
) -> Iterator[Run]:
    """A row's plain battle, once for each seed."""
    rules = runner.rules or DEFAULT_RULES
    work = partial(_runs, situation, rules, runner.changes, seeds, edges)
    return runner.begin(work, (situation, situation.rated, seeds, edges), Run)


def backtest(
    runners: Sequence[Runner], way: str, table: Sequence[PastBattle], n: int
) -> Iterator[list[Run]]:
    """The runs that `battlesim backtest` would give. Each row has its own runner."""
    seeds = even_seeds(runners[0].first_seed, n)
    edges = [] if way == "undrawn" else drawn_edges(n)
    rows = zip(runners, table, strict=True)
    return map(list, [fight(runner, battle.situation, seeds, edges) for runner, battle in rows])


def findings(
    runner: Runner, ways: Sequence[str], n: int, rows: int | None = None
) -> Iterator[Finding]:
    """The scores of each way. The targets are for the whole table, so some `rows` meet none."""
    tables = {way: battles(way, rows) for way in ways}
    begun = {way: backtest([runner] * len(table), way, table, n) for way, table in tables.items()}
    for way, table in tables.items():
        runs, is_whole = list(begun[way]), len(table) == len(battles(way))
        for finding in scored(way, table, runs):
            yield finding if is_whole else finding._replace(met=None)
        yield _furthest(way, table, runs)
    record = scores(table, runs)["actual"]
    medians = "; ".join(_told(name, record) for name in record)
    yield Finding(None, f"The record of these {count(len(table), 'battle')}", medians)


def scored(
    way: str, table: Sequence[PastBattle], runs: Sequence[Sequence[Run]]
) -> Iterator[Finding]:
    """A finding for each target of a way, and one for its other scores."""
    found = scores(table, runs)
    for name, (low, high) in _TARGETS[way].items():
        style = _SCORES[name][1]
        target = f"{low:{style}} to {high:{style}}" if low else f"{high:{style}} at most"
        met = name in found and low <= found[name].value <= high
        yield Finding(met, f"{WAYS[way]}: {_told(name, found)} (target: {target})")
    others = [_told(name, found) for name in _SCORES if name not in _TARGETS[way]]
    wins = sum(run.winner == "attacker" for some in runs for run in some) / sum(map(len, runs))
    yield Finding(None, f"{WAYS[way]}: the attacker wins {wins:.0%} of the runs", "; ".join(others))


def _furthest(way: str, table: Sequence[PastBattle], runs: Sequence[Sequence[Run]]) -> Finding:
    """The rows whose losses are furthest from the record."""
    found = list(map(Prediction.of, table, runs))
    facts = Facts.of(table)
    lost = np.array([(one.attacker_casualties, one.defender_casualties) for one in found])
    errors = np.nan_to_num(facts.loss_error(lost)).sum(axis=1)
    told = [
        f"{table[row].name}: {lost[row, 0]:,} and {lost[row, 1]:,}, "
        f"really {facts.lost[row, 0]:,.0f} and {facts.lost[row, 1]:,.0f}"
        for row in np.argsort(-errors, kind="stable")[:_FURTHEST]
    ]
    title = f"{WAYS[way]}: the attacker's and defender's losses that are furthest out"
    return Finding(None, title, "; ".join(told))


def _told(name: str, found: Mapping[str, Any]) -> str:
    label, style = _SCORES[name]
    if name not in found:
        return f"no {label}"
    score = found[name]
    return f"{label} {score.value:{style}} ({score.low:{style}} to {score.high:{style}})"


def _runs(
    situation: Situation,
    rules: str,
    changes: Mapping[str, Any],
    seeds: Sequence[int],
    edges: Sequence[Edge],
) -> list[Run]:
    trial = Trial(PlainScenario.of(situation, rules, changes), seeds, edges=edges)
    return [run_of(trial, seed) for seed in seeds]
