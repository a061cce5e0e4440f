"""A battle in plain sentences, made from its records."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from battlesim.core import records as r
from battlesim.core.measures import Point, span
from battlesim.core.wording import listed
from battlesim.report.battle.landmarks import Landmarks

MAJOR, NOTABLE, MINOR = 0, 1, 2

_STANDING = " has orders to "
_STATUSES = {
    "steady": ("is steady again", MINOR),
    "shaken": ("is shaken", NOTABLE),
    "spent": ("is spent, and retires", NOTABLE),
    "routing": ("breaks and runs", NOTABLE),
    "rallying": ("rallies", MINOR),
    "fled": ("has fled the field", MINOR),
    "destroyed": ("is destroyed", NOTABLE),
}
_LOGISTICS = {
    "cut off": ("is cut off from supply", NOTABLE),
    "restored": ("is in supply again", MINOR),
    "out of ammunition": ("has run out of ammunition", NOTABLE),
    "train taken": ("has lost its ammunition train to the enemy", MINOR),
    "hungry": ("has eaten its last rations", MINOR),
    "exhausted": ("is exhausted", MINOR),
}
_EVENTS = {
    "destroy": "{} is destroyed",
    "repair": "{} is repaired",
    "pontoon": "{} is open",
    "weather": "The weather turns: {}",
}


class Line(NamedTuple):
    """A sentence about the moment `t`. The lower its `rank`, the more it matters."""

    t: int
    text: str
    rank: int


def account(records: Sequence[r.Record]) -> list[Line]:
    """Everything worth a sentence, in the order that it happened."""
    maker = _SentenceMaker(Landmarks(records))
    told = ((record.t, maker.tell(record)) for record in records)
    lines = [Line(t, f"{sentence[0]}.", sentence[1]) for t, sentence in told if sentence]
    # The engine hands out the opening orders in a diced order, which would only puzzle a reader.
    first = next((i for i, line in enumerate(lines) if _STANDING in line.text), 0)
    last = first + sum(1 for _ in takewhile(lambda line: _STANDING in line.text, lines[first:]))
    return lines[:first] + sorted(lines[first:last]) + lines[last:]


def abridged(lines: Sequence[Line], most: int) -> list[Line]:
    """At most `most` lines: those that matter most, and of the next rank an even scatter."""
    kept: list[int] = []
    for rank in (MAJOR, NOTABLE, MINOR):
        of_rank = [index for index, line in enumerate(lines) if line.rank == rank]
        room = min(most - len(kept), len(of_rank))
        kept += [of_rank[(step + 1) * len(of_rank) // room - 1] for step in range(room)]
    return [lines[index] for index in sorted(kept)]


class _SentenceMaker:
    """Remembers what earlier records said, so as to word the later ones."""

    def __init__(self, landmarks: Landmarks) -> None:
        self._landmarks = landmarks
        self._forces: dict[str, r.ForceListed] = {}
        self._at: dict[str, Point] = {}
        self._lost: Counter[str] = Counter()
        self._orders: dict[str, r.OrderWritten] = {}
        self._reasons: dict[str, r.Decided] = {}
        self._has_fired: set[str] = set()

    def tell(self, record: r.Record) -> tuple[str, int] | None:
        match record:
            case r.ForceListed():
                self._forces[record.force] = record
            case r.UnitMoved():
                self._at[record.unit] = record.x, record.y
            case r.MenLost():
                self._lost[record.unit] += record.men
            case r.Decided():
                self._reasons[record.order] = record
            case r.OrderWritten() | r.OrderReceived() | r.OrderLost() | r.OrderSettled():
                return self._of_order(record)
            case _:
                return self._of_fighting(record) or self._of_the_field(record)
        return None

    def _of_order(
        self, record: r.OrderWritten | r.OrderReceived | r.OrderLost | r.OrderSettled
    ) -> tuple[str, int] | None:
        if isinstance(record, r.OrderWritten):
            self._orders[record.order] = record
            return self._written(record)
        order = self._orders[record.order]
        rank = MAJOR if order.origin == "written" else MINOR
        name = f'"{order.order}"'
        if order.origin != "written":
            name = f"the order to {self._landmarks.task(order)}"
        if isinstance(record, r.OrderReceived):
            took = record.t - order.t
            return (f"{record.to} receives {name}, after {span(took)}", rank) if took else None
        if isinstance(record, r.OrderLost):
            if order.origin == "standing" or order.sender == order.to:
                return f'{record.to} never has the order "{order.order}"', MAJOR
            fate = "goes astray" if record.by is None else f"is taken by {record.by}"
            return f"A rider to {record.to}, with {name}, {fate}", min(rank, NOTABLE)
        if record.fate == "obeyed" or order.origin != "written":
            return None
        why = (
            "a later order has overtaken it"
            if record.fate == "superseded"
            else "it is past obeying"
        )
        return f"{record.to} does not act on {name}: {why}", rank

    def _written(self, order: r.OrderWritten) -> tuple[str, int]:
        if order.origin == "standing":
            return f"{order.to}{_STANDING}{self._landmarks.task(order)}", MINOR
        text = self._landmarks.ordering(order)
        if order.origin == "written":
            return f'{text} ("{order.order}")', MAJOR
        decision = self._reasons.get(order.order)
        if decision is None or not decision.reason:
            return text, MINOR
        age = f" (news {span(decision.news_age)} old)" if decision.news_age >= 300 else ""
        in_chief = self._forces[order.sender].parent is None or order.sender == order.to
        if decision.reason != f"to {self._landmarks.task(order)}":
            text += f": {decision.reason}"
        return text + age, NOTABLE if in_chief else MINOR

    def _of_fighting(self, record: r.Record) -> tuple[str, int] | None:
        match record:
            case r.Fired() if record.unit not in self._has_fired:
                rank = MINOR if self._has_fired else MAJOR
                self._has_fired.add(record.unit)
                return f"{record.unit} opens fire on {record.target} at {record.metres:,} m", rank
            case r.MeleeFought():
                near = self._landmarks.near(self._at[record.defenders[0]])
                one = len(record.attackers) == 1
                result = {
                    "attackers": "wins" if one else "win",
                    "defenders": "is beaten off" if one else "are beaten off",
                    "neither": "neither gives way",
                }[record.winner]
                fight = f"{listed(record.attackers)} {'closes' if one else 'close'} with"
                where = f" near {near}" if near else ""
                return f"{fight} {listed(record.defenders)}{where}, and {result}", NOTABLE
            case r.StatusChanged():
                words, rank = _STATUSES[record.status]
                lost, men = self._lost[record.unit], self._forces[record.unit].men
                if record.status in ("shaken", "spent", "routing") and lost:
                    words += f", having lost {lost:,} of {men:,} men"
                return f"{record.unit} {words}", rank
            case r.LeaderFell():
                return f"{record.headquarters}: the commander falls ({record.cause})", NOTABLE
            case r.LeaderReplaced():
                return f"{record.headquarters}: a successor takes over", MINOR
        return None

    def _of_the_field(self, record: r.Record) -> tuple[str, int] | None:
        match record:
            case r.Ruling(rule="form of the day"):
                return f"The {record.actor} side {record.text}", MAJOR
            case r.ForceArrived() if record.t > 0:
                near = self._landmarks.near((record.x, record.y))
                rank = NOTABLE if self._forces[record.force].arm != "hq" else MINOR
                return f"{record.force} arrives" + (f" near {near}" if near else ""), rank
            case r.ObjectiveHeld() if record.unit is not None:
                return f"{record.unit} takes {record.objective}", MAJOR
            case r.SupplyChanged() if record.state in _LOGISTICS:
                words, rank = _LOGISTICS[record.state]
                return f"{record.unit} {words}", rank
            case r.Happened(effect="light"):
                return "Night falls" if record.subject == "night" else "Day breaks", MAJOR
            case r.Happened():
                return _EVENTS[record.effect].format(record.subject), MAJOR
            case r.Broke():
                who = f"The {record.side} side" if record.force == record.side else record.force
                return f"{who} breaks, with {record.share:.0%} of the men lost or running", MAJOR
        return None
