"""A battle in plain sentences, made from its records."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from battlesim.core import records as r
from battlesim.core.measures import Point, span
from battlesim.core.wording import count, listed
from battlesim.report.battle.landmarks import Landmarks
from battlesim.report.battle.reverses import reverses

MAJOR, NOTABLE, MINOR = 0, 1, 2

_STANDING = " has orders to "
_STATUSES = {
    "steady": ("is steady again", MINOR),
    "shaken": ("is shaken", MINOR),
    "spent": ("is spent, and retires", NOTABLE),
    "routing": ("breaks and runs", NOTABLE),
    "rallying": ("rallies", MINOR),
    "fled": ("has fled the field", MINOR),
    "destroyed": ("is destroyed", NOTABLE),
}
_STRAINS = {
    "round shot": "under round shot",
    "canister": "under canister",
    "volley": "under musketry",
    "skirmishing": "under the fire of skirmishers",
    "assault": "under an assault",
    "repulse": "as its attack fails",
    "disorder": "in the disorder of its own advance",
    "outflanked": "with the enemy on its flank",
    "change of front": "in changing front",
    "panic": "as its neighbours run",
    "general fallen": "as its general falls",
    "surprise": "on coming blind upon the enemy",
    "retreat": "in the retreat",
}
_FATES = {
    "ridden down": "is ridden down by horse",
    "guns taken": "is overrun, and its guns are taken",
    "scattered": "has scattered",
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
    for reverse in reverses(records):
        lines.append(Line(reverse.t, f"{reverse.text}.", NOTABLE if reverse.is_slight else MAJOR))
    lines.sort(key=lambda line: line.t)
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
        self._last_loss: dict[str, int] = {}
        self._running: set[str] = set()
        self._orders: dict[str, r.OrderWritten] = {}
        self._reasons: dict[str, r.Decided] = {}
        self._has_fired: set[str] = set()
        self._checked: set[str] = set()

    def tell(self, record: r.Record) -> tuple[str, int] | None:
        match record:
            case r.ForceListed():
                self._forces[record.force] = record
            case r.UnitMoved():
                self._at[record.unit] = record.x, record.y
            case r.MenLost():
                self._lost[record.unit] += record.men
                self._last_loss[record.unit] = record.men
                if record.taken and record.cause == "left behind":
                    return f"{record.unit} leaves {count(record.men, 'prisoner')} behind", MINOR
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
        return self._landmarks.deciding(order, decision) + age, NOTABLE if in_chief else MINOR

    def _of_fighting(self, record: r.Record) -> tuple[str, int] | None:
        match record:
            case r.Fired() if record.unit not in self._has_fired:
                rank = MINOR if self._has_fired else MAJOR
                self._has_fired.add(record.unit)
                return f"{record.unit} opens fire on {record.target} at {record.metres:,} m", rank
            case r.MeleeFought():
                return self._melee(record)
            case r.StatusChanged():
                return self._status(record)
            case r.Halted():
                return self._halt(record)
            case r.LeaderFell():
                return f"{record.headquarters}: the commander falls ({record.cause})", NOTABLE
            case r.LeaderReplaced():
                return f"{record.headquarters}: a successor takes over", MINOR
        return None

    def _melee(self, melee: r.MeleeFought) -> tuple[str, int]:
        near = self._landmarks.near(self._at[melee.defenders[0]])
        one, where = len(melee.attackers) == 1, f" near {near}" if near else ""
        who, whom = listed(melee.attackers), listed(melee.defenders)
        if melee.winner == "attackers" and self._running.issuperset(melee.defenders):
            return (
                f"{who} {'overtakes' if one else 'overtake'} the fugitives of {whom}{where}",
                MINOR,
            )
        result = {
            "attackers": "wins" if one else "win",
            "defenders": "is beaten off" if one else "are beaten off",
            "neither": "neither gives way",
        }[melee.winner]
        return f"{who} {'closes' if one else 'close'} with {whom}{where}, and {result}", NOTABLE

    def _halt(self, halt: r.Halted) -> tuple[str, int]:
        """Only a unit's first check by the enemy is notable."""
        text = f"{halt.unit} stands {halt.metres:,} m short of its goal: {halt.reason}"
        if halt.by is None:
            return text, MINOR
        by_the_enemy = self._forces[halt.by].side != self._forces[halt.unit].side
        rank = NOTABLE if by_the_enemy and halt.unit not in self._checked else MINOR
        if by_the_enemy:
            self._checked.add(halt.unit)
        return f"{text} ({halt.by})", rank

    def _status(self, change: r.StatusChanged) -> tuple[str, int]:
        unit, status, cause = change.unit, change.status, change.cause
        (self._running.add if status == "routing" else self._running.discard)(unit)
        if (status, cause) == ("destroyed", "surrender"):
            return f"{unit} surrenders, {self._last_loss[unit]:,} strong", NOTABLE
        words, rank = _STATUSES[status]
        if (status, cause) == ("shaken", "rallied"):
            return f"{unit} obeys orders again, though shaken", MINOR
        if cause in _STRAINS and status in ("shaken", "routing"):
            words += f" {_STRAINS[cause]}"
        elif cause in _FATES and status in ("routing", "fled", "destroyed"):
            words, rank = _FATES[cause], NOTABLE if cause == "guns taken" else rank
        lost, men = self._lost[unit], self._forces[unit].men
        if status in ("shaken", "spent", "routing") and lost:
            words += f", having lost {lost:,} of {men:,} men"
        return f"{unit} {words}", rank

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
            case r.Happened(effect="pontoon"):
                near = self._landmarks.district((record.x or 0.0, record.y or 0.0))
                return "A pontoon bridge is open" + (f" near {near}" if near else ""), MAJOR
            case r.Happened():
                return _EVENTS[record.effect].format(record.subject), MAJOR
        return None
