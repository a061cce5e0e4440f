"""What `battlesim run` prints: the account, the order ledger and the result."""

import datetime
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from battlesim.core.commands import Commands
from battlesim.core.measures import DAY, MINUTE, TURN, clock
from battlesim.core.named_outcomes import NamedOutcome
from battlesim.core.records import BattleBegun, BattleEnded
from battlesim.core.result import DRAW, STAGES, LedgerEntry, Result
from battlesim.core.wording import count
from battlesim.report.battle.account import abridged, account
from battlesim.report.battle.outline import is_large, outline
from battlesim.report.battle.reverses import verdict
from battlesim.report.layout import STAGE_HEADINGS, timeline

_MOST_LINES = 40
_MOST_ORDERS = 8
_MOST_COMMANDS = 4


def battle_text(result: Result, full: bool = False, outcomes: Sequence[NamedOutcome] = ()) -> Group:
    """The whole print-out. Unless `full`, a long account and a long ledger are cut short."""
    begun = next(record for record in result.records if isinstance(record, BattleBegun))
    title = Text(f"{result.scenario} (rules: {result.rules}, seed {result.seed})", style="bold")
    parts = (
        *_account(result, begun, full),
        *_ledger(result, begun.start, full),
        *_outcome(result, begun.start),
        *(Text(_answer(each, result, begun.start)) for each in outcomes),
    )
    return Group(title, *parts)


def _answer(outcome: NamedOutcome, result: Result, start: int) -> str:
    value = result.outcomes[outcome.name]
    if value is None:
        told = "never"
    elif outcome.kind == "chance":
        told = "yes" if value else "no"
    else:
        told = clock(start, value) if outcome.kind == "time" else f"{value:,}"
    return f"{outcome.name}: {told}"


def _account(result: Result, begun: BattleBegun, full: bool) -> Iterator[RenderableType]:
    lines = shown = account(result.records)
    note = ""
    if not full and is_large(result.records, lines):
        shown = outline(result.records)
        note = f"(Losses are the attacker's first. --full tells all {len(lines):,} events.)"
    elif not full and len(lines) > _MOST_LINES:
        shown = abridged(lines, _MOST_LINES)
        note = f"({len(lines) - len(shown)} lesser events are left out; --full shows them.)"
    by_day = [
        (day, list(some))
        for day, some in groupby(shown, key=lambda line: _day(begun.start, line.t))
    ]
    for day, some in by_day:
        is_headed = day or len(by_day) > 1
        if is_headed:
            yield ""
        yield timeline(_heading(begun, day) if is_headed else "", begun.start - day * DAY, some)
    if note:
        yield Text(note)


def _day(start: int, t: int) -> int:
    """The day of a moment, from 0. The time is rounded to the minute, as the clock shows it."""
    return round((start + t) / MINUTE) * MINUTE // DAY


def _heading(begun: BattleBegun, day: int) -> str:
    if begun.date is None:
        return f"Day {day + 1}"
    date = datetime.date.fromisoformat(begun.date) + datetime.timedelta(day)
    return f"Day {day + 1}, {date.day} {date:%B} {date.year}"


def _ledger(result: Result, start: int, full: bool) -> Iterator[RenderableType]:
    orders = [entry for entry in result.ledger if entry.kind == "order"]
    end = result.turns * TURN

    def interest(entry: LedgerEntry) -> tuple[bool, int]:
        """A sort key: the scenario's own orders come first, and of those the slowest."""
        took = (end if entry.arrived is None else entry.arrived) - entry.begun
        return entry.name not in result.arrivals, -took

    chosen = sorted(orders, key=interest)[:_MOST_ORDERS]
    shown = result.ledger if full else [entry for entry in orders if entry in chosen]
    if shown:
        title = "Order ledger, in minutes" + ": the slowest" * (len(shown) < len(orders))
        yield from ("", Text(title, style="bold"), _ledger_table(shown, start, result.arrivals))
    if full:
        return
    summaries = [("order", orders)] if len(shown) < len(orders) else []
    summaries.append(("report", [entry for entry in result.ledger if entry.kind == "report"]))
    for kind, entries in summaries:
        for side in result.sides:
            if own := [entry for entry in entries if entry.side == side]:
                yield Text(f"{side}: {_summary(own, kind)}")


def _ledger_table(entries: Sequence[LedgerEntry], start: int, written: Container[str]) -> Table:
    """The ledger as a table. Days are headings, to leave room for names; `+1` is the next."""
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    table.add_column("Message", overflow="fold")
    table.add_column("Begun", no_wrap=True)
    for heading in STAGE_HEADINGS:
        table.add_column(heading.title(), justify="right", no_wrap=True)
    table.add_column("Came", no_wrap=True)
    table.add_column("Fate", no_wrap=True)
    is_headed = any(_day(start, entry.begun) for entry in entries)
    for day, some in groupby(entries, key=lambda entry: _day(start, entry.begun)):
        if is_headed:
            table.add_row(Text(f"Day {day + 1}", style="italic"))
        for entry in some:
            minutes = (round(getattr(entry, stage) / MINUTE) for stage in STAGES)
            is_named = entry.name in written or entry.kind == "report"
            came = "-"
            if entry.arrived is not None:
                later = _day(start, entry.arrived) - day
                came = clock(start - (day + later) * DAY, entry.arrived)
                came += f"+{later}" * bool(later)
            table.add_row(
                Text(entry.name if is_named else f"to {entry.to}"),
                clock(start - day * DAY, entry.begun),
                *(str(spent or "-") for spent in minutes),
                came,
                entry.fate,
            )
    return table


def _summary(entries: Sequence[LedgerEntry], kind: str) -> str:
    fates = Counter(entry.fate for entry in entries).most_common()
    text = count(len(entries), kind)
    text += f" ({', '.join(f'{some} {fate}' for fate, some in fates)})"
    if times := [entry.arrived - entry.begun for entry in entries if entry.arrived is not None]:
        text += f", {sum(times) / len(times) / MINUTE:.0f} min on average"
    return text


def _outcome(result: Result, start: int) -> Iterator[RenderableType]:
    end = next(one for one in reversed(result.records) if isinstance(one, BattleEnded))
    who = "A draw" if result.winner == DRAW else f"Winner: {result.winner}"
    when = f"{clock(start, result.turns * TURN)}, turn {result.turns}"
    yield from ("", Text(f"{who}, {verdict(end, start)} ({when}).", style="bold"))
    commands = Commands(result.records)
    for name, side in result.sides.items():
        held = [objective for objective, holder in result.objectives.items() if holder == name]
        text = f"{name}: lost {side.casualties:,} of {side.men:,} men"
        text += f" ({side.casualties / side.men:.0%})" if side.men else ""
        text += f", {side.prisoners:,} of them prisoners" if side.prisoners else ""
        text += f"; holds {', '.join(held)}" if held else ""
        yield Text(f"{text}; {round(side.points, 2):g} point{'s' * (side.points != 1)}")
        lost: Counter[str] = Counter()
        for unit, fared in result.units.items():
            if fared.side == name and fared.casualties:
                lost[commands.of[unit]] += fared.casualties
        if len(lost) > _MOST_COMMANDS:
            heaviest = (f"{who} {men:,}" for who, men in lost.most_common(_MOST_COMMANDS))
            yield Text(f"  most of all: {', '.join(heaviest)}")
