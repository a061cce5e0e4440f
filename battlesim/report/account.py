"""A battle in plain sentences, made from its records."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from math import dist
from typing import NamedTuple

from battlesim.core import records as r
from battlesim.core.measures import Point, bearing, span

MAJOR, NOTABLE, MINOR = 0, 1, 2

_NEAR_METRES = 700.0
_NO_LANDMARKS = frozenset({"road", "track", "river", "stream"})
_COMPASS = (
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
)
_STANDING = " has orders to "
_VERBS = {
    "advance": ("advance", "on"),
    "support": ("support", ""),
    "hold": ("hold", ""),
    "reserve": ("wait in reserve", "at"),
    "march": ("march", "to"),
    "withdraw": ("withdraw", "to"),
    "screen": ("screen", ""),
    "bombard": ("bombard", ""),
    "bridge": ("build a bridge", "at"),
}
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


def account(records: Iterable[r.Record]) -> list[Line]:
    """Everything worth a sentence, in the order that it happened."""
    chronicler = _Chronicler()
    told = ((record.t, chronicler.tell(record)) for record in records)
    lines = [Line(t, f"{sentence[0]}.", sentence[1]) for t, sentence in told if sentence]
    # The engine hands out the opening orders in a diced order, which would only puzzle a reader.
    opening = sum(1 for _ in takewhile(lambda line: _STANDING in line.text, lines))
    return sorted(lines[:opening]) + lines[opening:]


def abridged(lines: Sequence[Line], most: int) -> list[Line]:
    """At most `most` lines: those that matter most, and of the next rank an even scatter."""
    kept: list[int] = []
    for rank in (MAJOR, NOTABLE, MINOR):
        of_rank = [index for index, line in enumerate(lines) if line.rank == rank]
        room = min(most - len(kept), len(of_rank))
        kept += [of_rank[(step + 1) * len(of_rank) // room - 1] for step in range(room)]
    return [lines[index] for index in sorted(kept)]


class _Chronicler:
    """Remembers what earlier records said, so as to word the later ones."""

    def __init__(self) -> None:
        self._places: dict[str, Point] = {}
        self._lines: set[str] = set()
        self._forces: dict[str, r.ForceListed] = {}
        self._at: dict[str, Point] = {}
        self._lost: Counter[str] = Counter()
        self._orders: dict[str, r.OrderWritten] = {}
        self._reasons: dict[str, r.Decided] = {}
        self._has_fired: set[str] = set()

    def tell(self, record: r.Record) -> tuple[str, int] | None:
        match record:
            case r.PlaceListed():
                self._places[record.place] = record.x, record.y
            case r.FeatureMapped(name=str(name)) if record.feature in _NO_LANDMARKS:
                self._lines.add(name)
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
        name = (
            f'"{order.order}"' if order.origin == "written" else f"the order to {self._task(order)}"
        )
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
        task = self._task(order)
        if order.origin == "standing":
            return f"{order.to}{_STANDING}{task}", MINOR
        text = f"{order.sender} orders {order.to} to {task}"
        if order.sender == order.to:
            text = f"{order.sender} resolves to {task}"
        if order.origin == "written":
            return f'{text} ("{order.order}")', MAJOR
        decision = self._reasons.get(order.order)
        if decision is None or not decision.reason:
            return text, MINOR
        age = f" (news {span(decision.news_age)} old)" if decision.news_age >= 300 else ""
        in_chief = self._forces[order.sender].parent is None or order.sender == order.to
        return f"{text}: {decision.reason}{age}", NOTABLE if in_chief else MINOR

    def _task(self, order: r.OrderWritten) -> str:
        verb, preposition = _VERBS[order.do]
        target = order.target
        if target is None and order.x is not None and order.y is not None:
            target = self._whereabouts((order.x, order.y))
        return " ".join(word for word in (verb, preposition, target) if word) if target else verb

    def _landmark(self, at: Point) -> str | None:
        names = (name for name in self._places if name not in self._lines)
        return min(names, key=lambda name: dist(self._places[name], at), default=None)

    def _near(self, at: Point) -> str | None:
        name = self._landmark(at)
        return name if name and dist(self._places[name], at) <= _NEAR_METRES else None

    def _whereabouts(self, at: Point) -> str:
        name = self._landmark(at)
        if name is None:
            return f"({at[0]:.0f}, {at[1]:.0f})"
        (x, y), metres = self._places[name], dist(self._places[name], at)
        if metres <= _NEAR_METRES:
            return f"a position near {name}"
        quarter = _COMPASS[round(bearing(at[0] - x, at[1] - y) / 45) % 8]
        return f"a position {metres / 1000:.1f} km {quarter} of {name}"

    def _of_fighting(self, record: r.Record) -> tuple[str, int] | None:
        match record:
            case r.Fired() if record.unit not in self._has_fired:
                rank = MINOR if self._has_fired else MAJOR
                self._has_fired.add(record.unit)
                return f"{record.unit} opens fire on {record.target} at {record.metres:,} m", rank
            case r.MeleeFought():
                near = self._near(self._at[record.defenders[0]])
                one = len(record.attackers) == 1
                result = {
                    "attackers": "wins" if one else "win",
                    "defenders": "is beaten off" if one else "are beaten off",
                    "neither": "neither gives way",
                }[record.winner]
                fight = f"{_and(record.attackers)} {'closes' if one else 'close'} with"
                where = f" near {near}" if near else ""
                return f"{fight} {_and(record.defenders)}{where}, and {result}", NOTABLE
            case r.StatusChanged():
                words, rank = _STATUSES[record.status]
                lost, men = self._lost[record.unit], self._forces[record.unit].men
                if record.status in ("shaken", "spent", "routing") and lost:
                    words += f", having lost {lost:,} of {men:,} men"
                return f"{record.unit} {words}", rank
            case r.LeaderFell():
                return f"The commander of {record.headquarters} falls ({record.cause})", NOTABLE
            case r.LeaderReplaced():
                return f"A successor takes over at {record.headquarters}", MINOR
        return None

    def _of_the_field(self, record: r.Record) -> tuple[str, int] | None:
        match record:
            case r.ForceArrived() if record.t > 0:
                near = self._near((record.x, record.y))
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
                return f"{who} breaks, with {record.share:.0%} of its men lost or running", MAJOR
        return None


def _and(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
