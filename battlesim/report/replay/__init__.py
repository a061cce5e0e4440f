"""The replay: a battle's records, and the scripts that draw them, in one page."""

import datetime
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from battlesim import battle
from battlesim.core import records as r
from battlesim.core.measures import HOUR, clock
from battlesim.core.result import DRAW, Result
from battlesim.report.battle.account import MAJOR, Line
from battlesim.report.battle.outline import outlined_account
from battlesim.report.battle.reverses import verdict
from battlesim.report.pages import render, write_page
from battlesim.report.pages.palette import side_colours, troop_colours

if TYPE_CHECKING:
    from battlesim.scenario.record import RecordedEvent
    from battlesim.studies.explain.explanation import Explanation
    from battlesim.studies.explain.odds import Odds

__all__ = ["Showing", "pair_of", "replay_page", "write_replay"]

_UNUSED = (r.OrderReceived, r.ReportReceived)  # The ledger tells the same.
_LONG_BATTLE = 18 * HOUR  # A longer one plays faster.

_Kind = TypeVar("_Kind", bound=r.Record)


class Showing(NamedTuple):
    """One battle of a replay. `caption` tells it from the other, when there are two."""

    result: Result
    caption: str = ""
    odds: "Odds | None" = None
    record: "Sequence[RecordedEvent]" = ()
    """What happened in the real battle."""

    @property
    def recorded(self) -> list[Line]:
        """Those of the record's events that fall within this battle."""
        return [
            Line(e.t, f"In the record: {e.name}{f' ({e.source})' if e.source else ''}.", MAJOR)
            for e in self.record
            if e.t <= self.verdict.t
        ]

    @property
    def annotations(self) -> list[r.Annotated]:
        """The scenario's sources and notes."""
        return [record for record in self.result.records if isinstance(record, r.Annotated)]

    @property
    def verdict(self) -> Line:
        """Who won, and how."""
        records = self.result.records
        begun, end = _only(r.BattleBegun, records), _only(r.BattleEnded, records)
        result = "It is a draw" if end.winner == DRAW else f"The {end.winner} side wins"
        return Line(end.t, f"{result}, {verdict(end, begun.start)}.", MAJOR)


def write_replay(path: Path, *showings: Showing) -> None:
    """Write the replay of one battle, or of two side by side on one clock."""
    write_page(replay_page(*showings), path)


def replay_page(*showings: Showing) -> str:
    """The text of the page."""
    openings = [_only(r.BattleBegun, showing.result.records) for showing in showings]
    parted = None
    if len(showings) == 2:
        from battlesim.report.replay.pair import parting_line  # One battle needs no study.

        parted = parting_line(*(showing.result for showing in showings))
    notes = [parted] if parted else []
    return render(
        __name__,
        title=openings[0].scenario,
        date=openings[0].date and datetime.date.fromisoformat(openings[0].date),
        speed=5 if openings[0].duration <= _LONG_BATTLE else 10,
        battles=list(zip(showings, openings, strict=True)),
        parted=parted,
        parted_at=parted and clock(openings[0].start, parted.t),
        recorded=[(line, clock(openings[0].start, line.t)) for line in showings[0].recorded],
        data=[_battle(showing, notes) for showing in showings],
    )


def pair_of(found: "Explanation") -> list[Showing]:
    """Both arms on the seed of the typical pair; if no battle flipped, on the study's first."""
    from battlesim.report.replay.pair import caption

    study = found.study
    seed = study.manifest.seeds[0] if found.typical is None else found.typical.seed
    return [
        Showing(
            battle.fight(study.scenario(arm), seed, study.manifest.fork, True),
            caption(study.manifest.plan, study.arms[arm].arm),
        )
        for arm in (found.against, found.arm)
    ]


def _only(kind: type[_Kind], records: Sequence[r.Record]) -> _Kind:
    for record in records:
        if isinstance(record, kind):
            return record
    raise ValueError("a replay needs a whole battle that was run with records")


def _battle(showing: Showing, notes: Sequence[Line]) -> dict[str, Any]:
    records = showing.result.records
    begun, end = _only(r.BattleBegun, records), _only(r.BattleEnded, records)
    sides = begun.sides
    odds = showing.odds and showing.odds.as_json()
    if odds:  # At the end the result is known.
        known = {s: dict.fromkeys(("rate", "low", "high"), int(s == end.winner)) for s in sides}
        odds["points"].append({"t": end.t, "wins": known})
    return {
        **table_of(list(_shown(records))),
        "account": sorted(
            [*notes, *showing.recorded, *outlined_account(records), showing.verdict],
            key=lambda line: line.t,
        ),
        "colours": list(side_colours(sides).values()),
        "contingents": contingents_of(sides, records),
        "odds": odds,
    }


def contingents_of(sides: Sequence[str], records: Sequence[r.Record]) -> list[dict[str, str]]:
    """Each contingent of the forces that are listed, with its colour."""
    troops = ((each.side, each.contingent) for each in records if isinstance(each, r.ForceListed))
    colours = troop_colours(sides, troops).items()
    return [
        {"side": side, "name": name, "colour": colour} for (side, name), colour in colours if name
    ]


def _shown(records: Sequence[r.Record]) -> Iterable[r.Record]:
    """The records, less those that the page never shows, such as the dice of messages."""
    forces = {record.force for record in records if isinstance(record, r.ForceListed)}
    for record in records:
        idle = isinstance(record, r.Rolled | r.Ruling) and (
            record.t <= 0 or record.actor not in forces
        )
        if not idle and not isinstance(record, _UNUSED):
            yield record


def table_of(records: Iterable[r.Record]) -> dict[str, Any]:
    """The lines of the log, with each kind's keys written only once."""
    keys: dict[str, list[str]] = {}
    rows = []
    for record in records:
        line = record.as_json()
        kind = line.pop("kind")
        keys.setdefault(kind, list(line))
        rows.append([kind, *(_rounded(key, value) for key, value in line.items())])
    return {"keys": keys, "rows": rows}


def _rounded(key: str, value: Any) -> Any:
    """A record's value, with positions rounded to the metre."""
    if key == "path":
        return [(round(x), round(y)) for x, y in value]
    return round(value) if key in ("x", "y") and value is not None else value
