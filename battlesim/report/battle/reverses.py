"""How commands and armies gave way, what their retreat cost, and who stood again; in sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from battlesim.core import records as r
from battlesim.core.measures import clock
from battlesim.core.result import DRAW
from battlesim.core.wording import capital, listed

_MOST_NAMES = 3
_GIVING_WAY = {
    "nothing fresh": "gives way, with no fresh troops left",
    "outflanked": "gives way, with the flank turned",
    "road cut": "gives way, with the road home cut",
    "collapse": "gives way, with its line broken and no reserve left",
    "decisive command": "gives way, as a decisive command has",
    "dissolved": "has dissolved",
    "ordered": "breaks off the battle by order",
}


class Reverse(NamedTuple):
    """A sentence about a command, or about a whole side if `force` is None."""

    t: int
    text: str
    force: str | None = None
    is_slight: bool = False


def reverses(records: Sequence[r.Record], name_of: Callable[[str], str] = str) -> Iterator[Reverse]:
    """In the order that they happened. `name_of` gives the name that a unit is told of by."""
    forces = {one.force: one for one in records if isinstance(one, r.ForceListed)}
    retreats: dict[str, list[r.MenLost]] = {}  # What each beaten side has lost since it gave way.
    for t, group in groupby(records, key=lambda record: record.t):
        moment = list(group)
        beaten = {one.side for one in moment if isinstance(one, r.Broke) and one.force == one.side}
        for record in moment:
            match record:
                case r.Broke() if record.force == record.side:
                    retreats[record.side] = []
                    yield Reverse(t, _giving_way(f"The {record.side} side", record))
                case r.Broke() if forces[record.force].parent or record.side not in beaten:
                    yield Reverse(t, _giving_way(record.force, record), record.force)
                case r.MenLost() if forces[record.unit].side in retreats:
                    retreats[forces[record.unit].side].append(record)
                case r.Stood() if record.force == record.side:
                    yield from _cost(t, record.side, retreats.pop(record.side, []))
                    yield Reverse(t, _rescue(record, [*map(name_of, record.by)]))
                case r.Stood():
                    yield Reverse(t, f"{record.force} has formed again", record.force, True)
        for side in sorted(beaten):
            covering = [name_of(unit) for unit in _rearguard(moment) if forces[unit].side == side]
            yield from _cover(t, side, covering)
    for side, losses in retreats.items():
        yield from _cost(records[-1].t, side, losses)


def verdict(end: r.BattleEnded, start: int) -> str:
    """How a battle was won or drawn, as words to follow the winner's name."""
    if end.winner == DRAW:
        return "when time runs out" if end.end_reason == "time" else "as both sides break"
    if end.end_reason == "time":
        return "on points, when time runs out"
    if end.decided is None or (end.decided == end.t and end.margin == "rout"):
        return f"as {'a decisive command' if end.end_reason == 'decisive' else 'the enemy'} breaks"
    fate = "has dissolved in rout" if end.margin == "rout" else "has retreated in order"
    return f"as the enemy, who gave way at {clock(start, end.decided)}, {fate}"


def _giving_way(who: str, broke: r.Broke) -> str:
    if broke.cause not in _GIVING_WAY:
        return f"{who} breaks, with {broke.share:.0%} of the men lost or running"
    return f"{who} {_GIVING_WAY[broke.cause]} ({broke.share:.0%} of the men lost or running)"


def _rearguard(moment: Iterable[r.Record]) -> list[str]:
    return [one.actor for one in moment if isinstance(one, r.Ruling) and one.rule == "rearguard"]


def _cover(t: int, side: str, rearguard: Sequence[str]) -> Iterator[Reverse]:
    if rearguard:
        yield Reverse(t, f"The {side} retreat is covered by troops of {_some(rearguard)}")


def _rescue(stood: r.Stood, rescuers: Sequence[str]) -> str:
    text = f"the {stood.side} side turns and stands again"
    return f"Fresh troops of {_some(rescuers)} come up, and {text}" if rescuers else capital(text)


def _cost(t: int, side: str, losses: Sequence[r.MenLost]) -> Iterator[Reverse]:
    men, taken = sum(one.men for one in losses), sum(one.men for one in losses if one.taken)
    if men and men == taken:
        yield Reverse(t, f"The pursuit has taken {men:,} {side} prisoners")
    elif men:
        text = f"The retreat has cost the {side} side {men:,} men"
        yield Reverse(t, text + f", {taken:,} of them prisoners" * bool(taken))


def _some(names: Sequence[str]) -> str:
    """The names that come most often."""
    ranked = sorted(dict.fromkeys(names), key=lambda name: -names.count(name))
    return listed([*ranked[:_MOST_NAMES], "others"] if ranked[_MOST_NAMES:] else ranked)
