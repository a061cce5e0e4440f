"""The odds through the day, and the events at their turning points."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from battlesim.core import records as r
from battlesim.core.measures import TURN, clock
from battlesim.core.result import DRAW, Result
from battlesim.core.wording import listed
from battlesim.report.battle.account import MAJOR, Line, abridged, account
from battlesim.report.layout import spaced, table, timeline
from battlesim.studies.explain.odds import Odds, TurningPoint
from battlesim.studies.stats import formatting
from battlesim.studies.stats.formatting import caveat

_MOST_LINES = 6
_MOST_NAMED = 4


def odds_report(odds: Odds, result: Result) -> RenderableType:
    """What `battlesim run --odds` prints after the account."""
    outcomes = (*result.sides, DRAW)
    chances = table("Chance to win as the battle stood, %", ["", *outcomes, ""])
    turning = {point.t for point in odds.turning_points}
    for t, wins in odds.chances.items():
        cells = (formatting.share(wins[who], odds.runs) for who in outcomes)
        chances.add_row(clock(odds.start, t), *map(Text, cells), "turns" * (t in turning))
    end = result.turns * TURN
    verdict = "drawn" if result.winner == DRAW else "won"
    cells = (verdict if who == result.winner else "-" for who in outcomes)
    chances.add_row(clock(odds.start, end), *cells, "turns" * (end in turning))
    points: list[RenderableType] = [
        timeline(_sentence(odds, point, result), odds.start, events(point, result))
        for point in odds.turning_points
    ]
    none = f"No swing is large enough to be told from noise with {odds.runs:,} runs a moment."
    note = f"Each moment was continued {odds.runs:,} times with fresh dice. {caveat()}"
    return spaced(chances, *(points or [Text(none)]), Text(note, style="dim"))


def as_json(odds: Odds, result: Result) -> dict[str, Any]:
    """The odds, with the events at each turning point."""
    facts = odds.as_json()
    for entry, point in zip(facts["turning_points"], odds.turning_points, strict=True):
        entry["events"] = [{"t": line.t, "text": line.text} for line in events(point, result)]
    return facts


def _sentence(odds: Odds, point: TurningPoint, result: Result) -> str:
    def chance(t: int) -> str:
        if t not in odds.chances:
            return "a win" if result.winner == point.side else "none"
        return f"{formatting.points(odds.chances[t][point.side], odds.runs)[0]}%"

    since, until = (clock(odds.start, t) for t in (point.since, point.t))
    change = formatting.change_in_points(point.adjusted, odds.runs, odds.comparisons)
    return (
        f"A turning point: from {since} to {until} the {point.side} chance goes from "
        f"{chance(point.since)} to {chance(point.t)}, a change of {change}. In that time:"
    )


def events(point: TurningPoint, result: Result) -> list[Line]:
    """What happened while the odds turned."""
    lines = [*account(result.records), *_riders(result)]
    during = sorted((a for a in lines if point.since < a.t <= point.t), key=lambda line: line.t)
    lost: Counter[str] = Counter()
    for record in result.records:
        if isinstance(record, r.MenLost) and point.since < record.t <= point.t:
            lost[record.unit] += record.men
    quiet = Line(point.t, "No one event stands out; --log has the marches and the rolls.", MAJOR)
    told = abridged(during, _MOST_LINES) or [quiet]
    if losses := [f"{unit} {men:,}" for unit, men in lost.most_common(_MOST_NAMED)]:
        which = "The heaviest losses" if len(lost) > _MOST_NAMED else "Men lost"
        told.append(Line(point.t, f"{which}: {listed(losses)}.", MAJOR))
    if halted := _halted(point, result):
        more = [f"{len(halted) - _MOST_NAMED} more"] if len(halted) > _MOST_NAMED else []
        names = listed([*halted[:_MOST_NAMED], *more])
        told.append(Line(point.t, f"No longer moving: {names}.", MAJOR))
    return told


def _halted(point: TurningPoint, result: Result) -> list[str]:
    """The units that moved in the turn before, and not since: a stall has no other sentence."""
    last = {
        move.unit: move.t
        for move in result.records
        if isinstance(move, r.UnitMoved) and move.path and move.t <= point.t
    }
    return sorted(unit for unit, t in last.items() if point.since - TURN < t <= point.since)


def _riders(result: Result) -> Iterator[Line]:
    """A line for each rider who goes astray, timed as he leaves, when his luck is rolled."""
    astray = {
        (record.order, record.copy)
        for record in result.records
        if isinstance(record, r.OrderLost) and record.by is None
    }
    for sent in result.records:
        if isinstance(sent, r.OrderSent) and (sent.order, sent.copy) in astray:
            yield Line(sent.t, f'A rider leaves with "{sent.order}", and will go astray.', MAJOR)
