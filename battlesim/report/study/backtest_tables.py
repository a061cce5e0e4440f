"""Backtests and calibrations as tables that fit 80 columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unicodedata import category

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from battlesim.core.wording import count, listed
from battlesim.report import layout
from battlesim.studies.backtest.calibrating import Calibrated
from battlesim.studies.backtest.conduct import DRAWN, HINDSIGHT, Backtest
from battlesim.studies.backtest.fitting import RANGES

Line = tuple[str, Mapping[str, Any]]
"""A label, and its scores."""

_REFERENCES = {
    "base_rate": "base rate",
    "constant_share": "constant share",
    "lanchester": "Lanchester square",
}
_ERRORS = {
    "brier": ("winner", ".3f"),
    "loss_error": ("losses", ".2f"),
    "hours_error": ("hours", ".2f"),
}
_MEDIANS = {
    "winner_loss": ("winner's loss", ".1%"),
    "loser_loss": ("loser's loss", ".1%"),
    "hours": ("hours", ".1f"),
}
_METHOD = (
    "The winner's error is the Brier score; the others are median absolute log errors. Intervals "
    "are 95%, over the table's battles. Each reference is fitted without the row that it predicts."
)
_UNSCORED = "The table has no `winner`, casualties or `duration_hours`, so there are no scores."


def backtest_report(backtests: Sequence[Backtest]) -> RenderableType:
    """Each battle, if there is one rulebook or nothing to score; and then the scores."""
    first = backtests[0]
    table = first.table
    battles, times = count(len(table.battles), "battle"), count(len(first.seeds), "time")
    title = f"{table.source}: {battles}, each fought {times}"
    shown = backtests if len(backtests) == 1 or not first.scores else ()
    return layout.spaced(
        Text(title, style="bold"),
        *map(_battles, shown),
        *_scores([(backtest.rules, backtest.scores) for backtest in backtests]),
        *([Text(HINDSIGHT, style="bold")] if table.judged else []),
        *_notes(_drawn(backtests), _METHOD if first.scores else _UNSCORED, table.credit),
    )


def calibration_report(found: Calibrated) -> RenderableType:
    """The fitted numbers, and their scores on the rows that were held out."""
    effort = found.effort
    title = (
        f"{found.rules} fitted to {found.table.source}: {effort.settings} settings at "
        f"{effort.runs} runs; {effort.folds} folds, checked at {effort.check_runs} runs"
    )
    numbers = layout.table("Calibration", ["", "fitted", "in the folds", "looked for in"])
    for name, span in RANGES.items():
        folds = [getattr(fold, name) for fold in found.folds]
        cells = (
            name,
            f"{getattr(found.numbers, name):.3f}",
            f"{min(folds):.2f} to {max(folds):.2f}",
            f"{span.low:.2f} to {span.high:.2f}",
        )
        numbers.add_row(*map(Text, cells))
    lines = [
        ("held out", found.scores),
        *([("held out, judged", found.judged)] if found.judged else []),
    ]
    return layout.spaced(
        Text(title, style="bold"),
        numbers,
        *_scores(lines),
        *_notes(_METHOD, HINDSIGHT if found.judged else "", found.table.credit),
    )


def _drawn(backtests: Sequence[Backtest]) -> str:
    undrawn = [backtest.rules for backtest in backtests if not backtest.edges]
    if len(undrawn) == len(backtests):
        return ""
    return DRAWN + (f" Under {listed(undrawn)}, form is diced instead." if undrawn else "")


def _battles(backtest: Backtest) -> Table:
    headings = ["", "attacker\nwins, %", "attacker\nloses", "defender\nloses", "hours"]
    title = f"Under {backtest.rules}: medians of the runs"
    table = layout.table(title + ", and (the record)" * bool(backtest.scores), headings)
    for (name, _, real), found in zip(backtest.table.battles, backtest.predictions, strict=True):
        verdict = {"attacker": "won", "defender": "lost", "draw": "drew"}.get(real.winner or "")
        cells = (
            "".join(letter for letter in name if category(letter) != "Cc"),
            f"{found.attacker_wins * 100:.0f}" + _record(verdict, ""),
            f"{found.attacker_casualties:,}" + _record(real.attacker_casualties, ","),
            f"{found.defender_casualties:,}" + _record(real.defender_casualties, ","),
            f"{found.hours:.1f}" + _record(real.hours, ".1f"),
        )
        table.add_row(*map(Text, cells))
    return table


def _record(value: object, style: str) -> str:
    return "" if value is None else f" ({value:{style}})"


def _scores(lines: Sequence[Line]) -> Iterator[Table]:
    if scores := lines[0][1]:
        references = [(_REFERENCES[name], its) for name, its in scores["references"].items()]
        yield _table("Errors: lower is better", _ERRORS, [*lines, *references])
        actual = [("the record", scores["actual"])] if scores["actual"] else []
        yield _table("Medians", _MEDIANS, [*lines, *actual])


def _table(title: str, columns: Mapping[str, tuple[str, str]], lines: Sequence[Line]) -> Table:
    shown = {key: one for key, one in columns.items() if any(key in its for _, its in lines)}
    table = layout.table(title, ["", *(heading for heading, _ in shown.values())])
    for label, scores in lines:
        cells = (_estimate(scores.get(key), style) for key, (_, style) in shown.items())
        table.add_row(*map(Text, (label, *cells)))
    return table


def _estimate(score: Any, style: str) -> str:
    if score is None:
        return "-"
    low, high = (format(end, style).rstrip("%") for end in (score.low, score.high))
    return f"{score.value:{style}} ({low}-{high})"


def _notes(*notes: str) -> Iterator[Text]:
    return (Text(note, style="dim") for note in notes if note)
