"""What `battlesim run` prints: the account, the order ledger and the result."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from battlesim.core.measures import MINUTE, TURN, clock
from battlesim.core.records import BattleBegun
from battlesim.core.result import DRAW, LedgerEntry, Result
from battlesim.report.account import abridged, account
from battlesim.report.layout import timeline

_MOST_LINES = 40
_MOST_ORDERS = 12
_STAGES = ("writing", "delayed", "waiting", "riding", "searching", "reacting")
_HEADINGS = ("Write", "Delay", "Wait", "Ride", "Seek", "React")


def battle_text(result: Result, full: bool = False) -> Group:
    """The whole print-out. Unless `full`, a long account and a long ledger are cut short."""
    start = next(record.start for record in result.records if isinstance(record, BattleBegun))
    title = Text(f"{result.scenario} (rules: {result.rules}, seed {result.seed})", style="bold")
    parts = (
        *_account(result, start, full),
        *_ledger(result, start, full),
        *_outcome(result, start),
    )
    return Group(title, *parts)


def _account(result: Result, start: int, full: bool) -> Iterator[RenderableType]:
    lines = account(result.records)
    shown = lines if full else abridged(lines, _MOST_LINES)
    if shown:
        yield timeline("", start, shown)
    if len(shown) < len(lines):
        yield Text(f"({len(lines) - len(shown)} lesser events are left out; --full shows them.)")


def _ledger(result: Result, start: int, full: bool) -> Iterator[RenderableType]:
    orders = [entry for entry in result.ledger if entry.kind == "order"]
    chosen = sorted(orders, key=lambda entry: entry.name not in result.arrivals)[:_MOST_ORDERS]
    shown = result.ledger if full else sorted(chosen, key=lambda entry: entry.begun)
    if shown:
        yield from (
            "",
            Text("Order ledger, in minutes", style="bold"),
            _ledger_table(shown, start, result.arrivals),
        )
    if full:
        return
    summaries = [("order", orders)] if len(shown) < len(orders) else []
    summaries.append(("report", [entry for entry in result.ledger if entry.kind == "report"]))
    for kind, entries in summaries:
        for side in result.sides:
            if own := [entry for entry in entries if entry.side == side]:
                yield Text(f"{side}: {_summary(own, kind)}")


def _ledger_table(entries: Sequence[LedgerEntry], start: int, written: Container[str]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    table.add_column("Message", overflow="fold")
    table.add_column("Begun", no_wrap=True)
    for heading in _HEADINGS:
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Came", no_wrap=True)
    table.add_column("Fate", no_wrap=True)
    for entry in entries:
        minutes = (round(getattr(entry, stage) / MINUTE) for stage in _STAGES)
        table.add_row(
            Text(
                entry.name if entry.name in written or entry.kind == "report" else f"to {entry.to}"
            ),
            clock(start, entry.begun),
            *(str(spent or "-") for spent in minutes),
            "-" if entry.arrived is None else clock(start, entry.arrived),
            entry.fate,
        )
    return table


def _summary(entries: Sequence[LedgerEntry], kind: str) -> str:
    fates = Counter(entry.fate for entry in entries).most_common()
    text = f"{len(entries)} {kind}{'s' * (len(entries) != 1)}"
    text += f" ({', '.join(f'{count} {fate}' for fate, count in fates)})"
    if times := [entry.arrived - entry.begun for entry in entries if entry.arrived is not None]:
        text += f", {sum(times) / len(times) / MINUTE:.0f} min on average"
    return text


def _outcome(result: Result, start: int) -> Iterator[RenderableType]:
    why = {
        "time": "when time runs out",
        "broken": "as both sides break" if result.winner == DRAW else "as the enemy breaks",
        "decisive": "as a decisive command breaks",
    }[result.end_reason]
    verdict = "A draw" if result.winner == DRAW else f"Winner: {result.winner}"
    when = f"{clock(start, result.turns * TURN)}, turn {result.turns}"
    yield from ("", Text(f"{verdict}, {why} ({when}).", style="bold"))
    for name, side in result.sides.items():
        held = [objective for objective, holder in result.objectives.items() if holder == name]
        text = f"{name}: lost {side.casualties:,} of {side.men:,} men"
        text += f" ({side.casualties / side.men:.0%})" if side.men else ""
        text += f"; holds {', '.join(held)}" if held else ""
        yield Text(f"{text}; {side.points:g} point{'s' * (side.points != 1)}")
