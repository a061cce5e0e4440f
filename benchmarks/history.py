"""The shipped battles and the couriers against the record, as Markdown tables.

Run `python -m benchmarks.history`. A battle is measured if its folder has a `record.yaml`, which
`benchmarks/record.py` describes. Run i has seed i, and no figure depends on the number of workers.
"""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from math import inf
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track

import battlesim
from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.measures import HOUR, MINUTE, clock, span
from battlesim.core.setup import Setup
from battlesim.scenario import library
from battlesim.studies.stats.intervals import rate
from benchmarks.dispatches import Dispatch, dispatches, rides
from benchmarks.record import RECORD_FILE, History, Outcome, Receipt, outcome_of, read_record

LEAST_WINS = 0.4
LOSS_FACTOR = 2
ARRIVAL_SLACK = HOUR

Mapper = Callable[..., Iterable[Any]]


class Case(NamedTuple):
    """A battle under a rulebook; under its own, if `rules` is None."""

    folder: Path
    rules: str | None


class Trial(NamedTuple):
    """A case, and how its runs came out."""

    battle: str
    rules: str
    setup: Setup
    history: History
    outcomes: Sequence[Outcome]


@lru_cache(maxsize=2)
def _loaded(case: Case) -> tuple[battlesim.Scenario, History]:
    scenario = battlesim.load(case.folder)
    if case.rules is not None:
        scenario = scenario.with_rules(case.rules)
    return scenario, read_record(case.folder / RECORD_FILE, scenario.setup)


def _fight(case: Case, seed: int) -> Outcome:
    scenario, history = _loaded(case)
    result = battlesim.run(scenario, seed, records=bool(history.arrivals))
    return outcome_of(result, history, scenario.setup)


def trials(cases: Sequence[Case], n: int, mapper: Mapper = map) -> list[Trial]:
    """Fight each case `n` times. Bad input is found before the first battle."""
    loaded = [_loaded(case) for case in cases]
    fought = mapper(_fight, [case for case in cases for _ in range(n)], [*range(n)] * len(cases))
    outcomes = list(_shown(fought, n * len(cases), "Battles"))
    return [
        Trial(case.folder.name, one.rulebook.name, one.setup, history, outcomes[i * n :][:n])
        for i, (case, (one, history)) in enumerate(zip(cases, loaded, strict=True))
    ]


def _shown(work: Iterable[Any], total: int, what: str) -> Iterable[Any]:
    console = Console(stderr=True)
    return track(work, what, total, console=console, disable=not console.is_terminal)


def _table(title: str, headings: str, rows: Iterable[Sequence[object]]) -> str:
    names = headings.split(" | ")
    body = [" | ".join(str(cell).replace("|", r"\|") for cell in row) for row in rows]
    lines = [f"| {headings} |", "|---" * len(names) + "|", *(f"| {row} |" for row in body)]
    return "\n".join([f"### {title}", "", *lines]) if body else ""


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def winners(found: Sequence[Trial]) -> str:
    """How often the real winner wins, and how many of those wins broke the enemy."""
    rows = []
    for trial in found:
        won = np.array([outcome.winner == trial.history.winner for outcome in trial.outcomes])
        broke = sum(o.by_a_break for o, has_won in zip(trial.outcomes, won, strict=True) if has_won)
        drawn = sum(outcome.winner == "draw" for outcome in trial.outcomes)
        share = rate(won)
        wins = f"{won.mean():.0%} ({share.low:.0%} to {share.high:.0%})"
        counts = len(won), wins, broke, drawn, _verdict(won.mean() >= LEAST_WINS)
        rows.append([trial.battle, trial.rules, trial.history.winner, *counts])
    headings = "Battle | Rules | Winner | Runs | Wins (95% interval) | By a break | Draws"
    return _table("Winners", f"{headings} | At least {LEAST_WINS:.0%}", rows)


def losses(found: Sequence[Trial]) -> str:
    """Each side's median loss against the record; and the same in the runs that went as it did."""
    rows = []
    for trial in found:
        alike = [outcome for outcome in trial.outcomes if outcome.winner == trial.history.winner]
        for side, loss in trial.history.losses.items():
            lost = median(outcome.losses[side] for outcome in trial.outcomes)
            ratio = lost / loss.men
            verdict = _verdict(1 / LOSS_FACTOR <= ratio <= LOSS_FACTOR)
            figures = f"{loss.men:,}", f"{lost:,.0f}", f"{ratio:.2f}"
            if_won = f"{median(o.losses[side] for o in alike) / loss.men:.2f}" if alike else ""
            rows.append([trial.battle, trial.rules, side, *figures, verdict, if_won])
    headings = f"Battle | Rules | Side | Record | Median | Ratio | Within a factor of {LOSS_FACTOR}"
    return _table("Losses", f"{headings} | Ratio when the real winner wins", rows)


def timings(found: Sequence[Trial]) -> str:
    """Arrivals and orders. A run in which one never came counts as later than any other."""
    rows = []
    for trial in found:
        for name, arrival in trial.history.arrivals.items():
            times = [outcome.arrivals[name] for outcome in trial.outcomes]
            rows.append(_timing(trial, name, arrival, times, arrival.key))
        for name, receipt in trial.history.orders.items():
            times = [outcome.orders[name] for outcome in trial.outcomes]
            rows.append(_timing(trial, f"Order `{name}` comes", receipt, times, False))
    headings = "Battle | Rules | Event | Record | Median | Minutes late | Runs it happened in"
    return _table("Arrivals", f"{headings} | Within an hour", rows)


def _timing(
    trial: Trial, label: str, real: Receipt, times: Sequence[int | None], is_key: bool
) -> list[object]:
    start, due = trial.setup.start, real.t(trial.setup)
    middle = median(inf if t is None else t for t in times)
    came = ["never", ""]
    if middle < inf:
        came = [clock(start, middle), f"{round((middle - due) / MINUTE):+d}"]
    verdict = _verdict(abs(middle - due) <= ARRIVAL_SLACK) if is_key else ""
    happened = f"{sum(t is not None for t in times)} of {len(times)}"
    return [trial.battle, trial.rules, label, clock(start, due), *came, happened, verdict]


def couriers(table: Sequence[Dispatch], ridden: Sequence[Sequence[int]]) -> str:
    """Each real dispatch against its simulated rides, and the sum of them."""
    rows, scores = [], []
    for real, times in zip(table, ridden, strict=True):
        if not times:
            raise InputError(f"no rider reached {real.recipient}: ask for more --rides")
        low, middle, high = np.quantile(times, [0.05, 0.5, 0.95])
        ratio = middle / real.seconds
        scores.append((real.is_sound, ratio, low <= real.seconds <= high))
        rows.append(
            [
                f"{real.sender} to {real.recipient}",
                f"{real.sent:%Y-%m-%d %H:%M}",
                f"{real.km:g}",
                span(real.seconds),
                f"{span(middle)} ({span(low)} to {span(high)})",
                f"{ratio:.2f}",
                "; ".join(filter(None, (real.sources, real.flag))),
            ]
        )
    headings = "Dispatch | Dated | km | Took | Simulated median (5% to 95%) | Ratio | Sources"
    sums = [
        [
            label,
            len(some),
            f"{median(ratio for _, ratio, _ in some):.2f}",
            sum(1 / 2 <= ratio <= 2 for _, ratio, _ in some),
            sum(inside for _, _, inside in some),
        ]
        for label, some in (
            ("All", scores),
            ("Neither disputed nor misaddressed", [score for score in scores if score[0]]),
        )
        if some
    ]
    summary = "Dispatches | Rows | Median ratio | Within a factor of 2 | Inside the simulated range"
    return f"{_table('Dispatches', headings, rows)}\n\n{_table('Dispatches in sum', summary, sums)}"


def recorded_battles() -> dict[str, Path]:
    """The folder of each shipped battle that has a record."""
    folders = {name: path.parent for name, path in library.battles().items()}
    return {name: folder for name, folder in folders.items() if (folder / RECORD_FILE).is_file()}


def _cases(battles: str, rules: str | None) -> list[Case]:
    shipped, folders = recorded_battles(), []
    for name in {"all": shipped, "none": ()}.get(battles, battles.split(",")):
        if name not in shipped and not Path(name, RECORD_FILE).is_file():
            raise InputError(Problem(unknown("battle with a record", name, shipped), "--battles"))
        folders.append(shipped.get(name, Path(name).resolve()))
    books: Sequence[str | None] = [None]
    if rules is not None:
        books = list(library.rulebooks()) if rules == "all" else rules.split(",")
    return [Case(folder, book) for folder in folders for book in books]


@contextmanager
def _pool(workers: int) -> Iterator[Mapper]:
    if workers == 1:
        yield map
        return
    pool = ProcessPoolExecutor(workers)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def main(arguments: Sequence[str] | None = None) -> int:
    """Print the tables. The exit status is 2 for bad input; a missed target is only reported."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.history", description=__doc__)
    parser.add_argument("--battles", default="all", help="names or folders with commas, or none")
    parser.add_argument("--rules", help="rulebooks with commas, or all; default: each battle's own")
    parser.add_argument("-n", type=int, default=40, help="runs of each battle under each rulebook")
    parser.add_argument("--rides", type=int, default=100, help="of each dispatch; 0 for none")
    parser.add_argument("--workers", type=int, default=os.cpu_count() or 1)
    asked = parser.parse_args(arguments)
    if asked.n < 1 or asked.workers < 1 or asked.rides < 0:
        parser.error("-n and --workers must be at least 1, and --rides at least 0")
    try:
        with _pool(asked.workers) as mapper:
            found = trials(_cases(asked.battles, asked.rules), asked.n, mapper)
            tables = [winners(found), losses(found), timings(found)]
            if asked.rides:
                table = dispatches()
                ridden = mapper(partial(rides, seeds=range(asked.rides)), table)
                tables.append(couriers(table, list(_shown(ridden, len(table), "Dispatches"))))
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    print("\n\n".join(filter(None, tables)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
