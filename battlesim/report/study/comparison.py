"""Runs beside the record: what `battlesim compare` prints, and its chart."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from battlesim.core.measures import HOUR, MINUTE, clock
from battlesim.core.result import DRAW
from battlesim.core.wording import capital, count, listed
from battlesim.report import layout
from battlesim.report.pages.palette import side_colours
from battlesim.studies.comparing import Comparison, Spread
from battlesim.studies.stats.formatting import points
from battlesim.studies.stats.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARGINS = {"rout": "by a rout", "retreat": "by a retreat", "points": "on points"}
_SPREAD = "Brackets hold nine runs in ten."
_LINE = "A line holds nine runs in ten."
_NEVER = "An event that never came counts as later than any that did."


def comparison_report(found: Comparison) -> RenderableType:
    """The tables, the sources and the findings."""
    return layout.spaced(
        Text(found.study.heading, style="bold"),
        *_losses(found),
        *_events(found),
        *_sources(found),
        *(Text(finding, style="bold") for finding in findings(found)),
        Text(f"{_SPREAD} {_NEVER}" if found.events else _SPREAD, style="dim"),
    )


def findings(found: Comparison) -> list[str]:
    """On the winner, and on the events."""
    history = found.history
    value, low, high = points(found.winner, found.n)
    who = "It is a draw" if history.winner == DRAW else f"The {history.winner} side wins"
    told = f"{who}, as in the record, in {value}% of the runs (95% interval {low} to {high})"
    ways = [
        f"{points(share, found.n)[0]}% {_MARGINS[way]}"
        for way, share in found.margins.items()
        if share.value and way in _MARGINS
    ]
    told += f": {listed(ways)}." if ways else "."
    if history.margin in _MARGINS:
        told += f" It really won {_MARGINS[history.margin]}."
    if not found.events:
        return [told]
    late = [event.minutes_late for event in found.events]
    near = sum(minutes is not None and abs(minutes) <= HOUR / MINUTE for minutes in late)
    timing = f"The median is within an hour of the record in {near} of {count(len(late), 'event')}."
    if missed := [f"“{e.record.name}”" for e in found.events if e.minutes_late is None]:
        timing += f" Missing from half the runs or more: {listed(missed)}."
    return [told, timing]


def _losses(found: Comparison) -> Iterator[Table]:
    table = layout.table("Men lost", ["", "record", "runs", "ratio", "with the real winner"])
    for side, loss in found.losses.items():
        if_won = "-" if loss.if_won is None else f"{loss.if_won / loss.record.men:.2f}"
        cells = side, f"{loss.record.men:,}", _men(loss.runs), f"{loss.ratio:.2f}", if_won
        table.add_row(*map(Text, cells))
        if (taken := loss.record.prisoners) is not None:
            ratio = f"{(loss.prisoners.median or 0) / taken:.2f}" if taken else "-"
            table.add_row(*map(Text, ("  prisoners", f"{taken:,}", _men(loss.prisoners), ratio)))
    if found.losses:
        yield table


def _events(found: Comparison) -> Iterator[Table]:
    table = layout.table("Events", ["", "record", "runs", "min late", "happens"])
    start = found.study.manifest.plan.start
    for event in found.events:
        late = "-" if event.minutes_late is None else f"{event.minutes_late:+z.0f}"
        times = clock(start, event.record.t), _times(start, event.runs), late
        name = Text(event.record.name, style="bold" if event.record.key else "")
        table.add_row(name, *times, f"{event.happened:.0%}")
    if found.events:
        yield table


def _sources(found: Comparison) -> Iterator[Text]:
    told = [(f"{capital(side)} losses", loss.record.source) for side, loss in found.losses.items()]
    for event in found.history.events:
        told.append((event.name, ". ".join(filter(None, (event.source, event.note)))))
    if lines := [f"\n{name}: {source}" for name, source in told if source]:
        yield Text.assemble(("Sources", "bold"), *lines)


def _men(runs: Spread) -> str:
    return "{:,.0f} [{:,.0f}, {:,.0f}]".format(*runs)


def _times(start: int, runs: Spread) -> str:
    if runs.low is None:
        return "never"
    return "{} [{}, {}]".format(*("never" if t is None else clock(start, t) for t in runs))


def comparison_chart(found: Comparison) -> "Figure":
    """A timeline of the events. A record that has none gets its losses drawn."""
    from battlesim.report.study.page import drawing
    from battlesim.report.study.page.drawing import Axis, Row, Style

    plan, colours = found.study.manifest.plan, side_colours(found.study.manifest.plan.sides)
    won = f"the real result in {points(found.winner, found.n)[0]}% of {count(found.n, 'run')}"
    sides = {outcome.name: outcome.side for outcome in plan.outcomes}
    rows = []
    if found.events:
        axis = Axis(f"Time of day. {_LINE}", partial(clock, plan.start), True, plan.start)
        end = plan.arms[0].hours[1]
        for event in found.events:
            side = sides.get(event.record.outcome) or ""
            median, low, high = event.runs
            spread = Estimate(median, end if low is None else low, end if high is None else high)
            style = Style(side, colours.get(side, drawing.INK), "o")
            told = f"in {event.happened:.0%} of runs"
            rows.append(Row(event.record.name, spread, style, told, event.record.t))
    else:
        axis = Axis(f"Men lost. {_LINE}", "{:,.0f}".format)
        for side, loss in found.losses.items():
            spread = Estimate(loss.runs.median, loss.runs.low or 0, loss.runs.high or 0)
            style, told = Style(side, colours[side], "o"), f"{loss.ratio:.2f} of the record"
            rows.append(Row(side, spread, style, told, loss.record.men))
    return drawing.estimates(f"{plan.title} against the record: {won}", axis, rows)
