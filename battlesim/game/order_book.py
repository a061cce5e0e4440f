"""One commander's orders, letters and moves, and what he can know of each one's fate.

A rider who is lost or taken just never comes back.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import dist
from typing import Literal, NamedTuple

from battlesim.core import records as r
from battlesim.core.measures import MINUTE, TURN, Point
from battlesim.core.orders import Order
from battlesim.core.play import Letter, Ride
from battlesim.core.result import LedgerEntry
from battlesim.core.wording import capital
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.battle import Battle
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.courier import effort_a_second
from battlesim.engine.knowledge.returns import last_order
from battlesim.game.inbox import Sentence
from battlesim.game.words import Words

Deed = Order | Letter | Ride
Stage = Literal["waiting", "writing", "riding", "overdue", "received", "done", "replaced"]

_SINCE = {
    "received": ".",
    "done": ", and carried out.",
    "replaced": ". A later order has replaced it.",
}
_OVERDUE = 2 * TURN  # Ours: after his rider should have been back.
_MOST_OF_THEM = 2 / 3
_THERE_METRES = 50.0


class Line(NamedTuple):
    """`fate` is a sentence, and `due` when it should arrive, if he can tell."""

    name: str
    kind: Literal["order", "letter", "move"]
    to: str
    text: str
    sent: int
    stage: Stage
    fate: str
    can_cancel: bool
    due: int | None = None
    left: int | None = None
    route: Sequence[Point] = ()
    """The way that he expects its rider to take."""
    goal: Point | None = None
    """Of a move."""


class _Errand(NamedTuple):
    """A ride as he reckons it. With no `route`, he does not know how long it takes."""

    left: int
    seconds: int
    route: Sequence[Point]

    @property
    def due(self) -> int | None:
        return self.left + self.seconds if self.route else None


class OrderBook:
    """`look` brings it up to date."""

    def __init__(self, commander: Commander, battle: Battle, words: Words) -> None:
        self._commander, self._battle, self._words = commander, battle, words
        self._field = battle.field
        self._errands: dict[str, _Errand] = {}
        self._entries: dict[str, LedgerEntry] = {}
        self._entries_read = 0
        self._stages: dict[str, Stage] = {}

    def look(self, deeds: Sequence[Deed], records: Iterable[r.Record]) -> Iterator[Sentence]:
        """Note the riders who have left among the new `records`. Gives what his staff remark on."""
        name, messages = self._commander.name, self._battle.messages
        self._entries |= {e.name: e for e in messages[self._entries_read :] if e.sender == name}
        self._entries_read = len(messages)
        his = {deed.name: deed for deed in self._own(deeds) if not isinstance(deed, Ride)}
        for record in records:
            if isinstance(record, r.OrderSent | r.ReportSent):
                sent = record.order if isinstance(record, r.OrderSent) else record.report
                if sent in his and sent not in self._errands:
                    self._errands[sent] = self._errand(record.to, record.t)
        for deed in his.values():
            if deed.name in self._entries or (
                deed.to == name and (deed.sent or 0) < self._field.now
            ):
                yield from self._remark(deed)

    def lines(self, deeds: Sequence[Deed]) -> list[Line]:
        """His own among the players' `deeds`, which are in the order that they are due."""
        own, now = list(self._own(deeds)), self._field.now
        last_ride = max((d.sent for d in own if isinstance(d, Ride) and d.sent < now), default=0)
        errands = self._errands | dict(self._to_come(d for d in own if not isinstance(d, Ride)))
        return [
            self._move(deed, deed.sent < last_ride)
            if isinstance(deed, Ride)
            else self._message(deed, errands.get(deed.name))
            for deed in own
        ]

    def _to_come(self, deeds: Iterable[Order | Letter]) -> Iterator[tuple[str, _Errand]]:
        """The rides that he expects, as each message has its turn of the pen."""
        commander, staff, pen_free = self._commander, self._commander.force.staff, 0
        for deed in deeds:
            entry = self._entries.get(deed.name)
            if entry is not None and deed.name in self._errands:
                pen_free = max(pen_free, entry.begun + entry.writing)
            elif self._can_write and deed.to != deed.sender and not self._awaits_news(deed):
                begun = max(pen_free, entry.begun if entry else deed.sent or 0)
                pen_free = begun + commander.staff_time
                delay = staff.order_delay if isinstance(deed, Order) else staff.report_delay
                left = pen_free + (0 if staff.instant_messages else delay)
                yield deed.name, self._errand(deed.to, max(left, self._field.now))

    @property
    def _can_write(self) -> bool:
        return self._commander.present and not self._commander.headquarters.fallen

    def _own(self, deeds: Iterable[Deed]) -> Iterator[Deed]:
        name = self._commander.name
        return (d for d in deeds if (d.commander if isinstance(d, Ride) else d.sender) == name)

    def _awaits_news(self, deed: Order | Letter) -> bool:
        if not isinstance(deed, Order) or deed.when is None:
            return False
        is_handed = (deed.sent or 0) < self._field.now
        return not is_handed or any(o.name == deed.name for o, _ in self._commander.unwritten)

    def _errand(self, to: str, left: int) -> _Errand:
        """By the map in his pocket, to where he believes the man to be."""
        commander = self._commander
        known = commander.beliefs.friends.get(to)
        if commander.force.staff.instant_messages:
            return _Errand(left, 0, [commander.at])
        if known is None:
            return _Errand(left, 0, ())
        goal = known.reckoned_at(known.order, left)
        way = self._field.map.going(constants.RIDING).route(commander.at, goal)
        if way is None:
            return _Errand(left, 0, ())
        seconds = round(way.efforts[-1] / effort_a_second(self._field, commander))
        return _Errand(left, seconds, way.points)

    def _remark(self, deed: Order | Letter) -> Iterator[Sentence]:
        before = self._stages.get(deed.name)
        if before in ("done", "replaced"):
            return
        stage = self._stages[deed.name] = self._stage(deed)
        if stage == before:
            return
        if stage == "overdue":
            left = self._words.time(self._errands[deed.name].left)
            text = f"The rider who left for {deed.to} at {left} should have been back by now."
            yield Sentence(text, True)
        elif stage == "done" and isinstance(deed, Order) and self._is_news(deed):
            who = "Your command" if deed.to == deed.sender else deed.to
            yield Sentence(
                f"{who} has carried out your order to {self._words.task(deed.task)}.", True
            )

    def _is_news(self, order: Order) -> bool:
        """A unit that is directly under him says so itself."""
        force = self._battle.armies.forces[order.to]
        return force.arm == "hq" or force.parent != order.sender

    def _stage(self, deed: Order | Letter) -> Stage:
        """Of one whose hour has come."""
        beliefs, errand = self._commander.beliefs, self._errands.get(deed.name)
        if self._awaits_news(deed):
            return "waiting"
        units = self._battle.armies.units_of[deed.to]
        states = [beliefs.friends[name] for name in units if name in beliefs.friends]
        serving = [s for s in states if s.order is not None and s.order.serves == deed.name]
        if serving or deed.name in beliefs.receipts or self._receipt(deed.name) is not None:
            fit = sum(state.men for state in states if state.status in OBEYING)
            done = sum(state.men for state in serving if state.settled and state.status in OBEYING)
            if done and done >= _MOST_OF_THEM * fit:
                return "done"
            return "replaced" if isinstance(deed, Order) and self._is_replaced(deed) else "received"
        if errand is None:
            return "writing"
        is_late = errand.route and self._field.now > errand.left + 2 * errand.seconds + _OVERDUE
        return "overdue" if is_late else "riding"

    def _is_replaced(self, order: Order) -> bool:
        commander = self._commander
        last = last_order(commander.orders_known, commander.beliefs, order.to)
        last = commander.directive if order.to == commander.name else last
        begun = self._entries[order.name].begun if order.name in self._entries else order.sent
        return last is not None and last.serves != order.name and last.rank[0] > (begun or 0)

    def _receipt(self, name: str) -> int | None:
        """When a message was delivered, if its rider has come back to say so."""
        entry = self._entries.get(name)
        if entry is None or entry.arrived is None or entry.arrived + entry.riding > self._field.now:
            return None
        return entry.arrived

    def _message(self, deed: Order | Letter, errand: _Errand | None) -> Line:
        sent, stage = deed.sent or 0, self._stages.get(deed.name, "waiting")
        is_order = isinstance(deed, Order)
        return Line(
            deed.name,
            "order" if is_order else "letter",
            deed.to,
            f"{capital(self._words.task(deed.task))}." if isinstance(deed, Order) else deed.text,
            sent,
            stage,
            self._fate(deed, stage, errand).strip(),
            sent >= self._field.now and not self._battle.over,
            errand.due if errand else None,
            errand.left if errand else None,
            errand.route if errand else (),
        )

    def _fate(self, deed: Order | Letter, stage: Stage, errand: _Errand | None) -> str:
        words, sent = self._words, deed.sent or 0
        if stage in _SINCE:
            receipt = self._receipt(deed.name)
            at = "" if receipt is None else f" at {words.time(receipt)}"
            came = "Shared out by your staff" if deed.to == deed.sender else f"Received{at}"
            return came + _SINCE[stage]
        outlook = self._outlook(deed, errand)
        if errand is not None and stage in ("riding", "overdue"):
            left = f"The rider left at {words.time(errand.left)}"
            is_overdue = stage == "overdue"
            return (
                f"{left}, and should have been back by now." if is_overdue else f"{left}. {outlook}"
            )
        if stage == "writing":
            return f"Being written, or waiting for a rider. {outlook}"
        if isinstance(deed, Order) and deed.when:
            return f"To be written when {words.condition(deed.when)}."
        is_later = sent >= self._field.now + MINUTE
        return f"To be written at {words.time(sent)}. {outlook}" if is_later else outlook

    def _outlook(self, deed: Order | Letter, errand: _Errand | None) -> str:
        if errand is None:
            can_share = self._can_write and deed.to == deed.sender
            return "Your staff will share it out." if can_share else "Nothing can be written yet."
        if errand.due is None:
            return "You do not know how far he has to ride."
        if errand.due < self._field.now:
            return "No word yet."
        return f"It should arrive about {self._words.time(errand.due)}."

    def _move(self, ride: Ride, is_replaced: bool) -> Line:
        commander, now = self._commander, self._field.now
        text, due = "Follow the troops.", None
        stage: Stage = "waiting" if ride.sent >= now else "replaced" if is_replaced else "done"
        fate = (
            "You have ridden on since." if is_replaced else "Your headquarters keeps up with them."
        )
        if ride.to is not None:
            text = f"Ride to {self._words.place(ride.to)}."
        if ride.to is not None and not is_replaced:
            metres = dist(commander.at, ride.to.at)
            fate = "You are there."
            if metres > _THERE_METRES:
                a_turn = constants.HEADQUARTERS_METRES_A_TURN * self._field.sky.riding(now)
                due = (now // TURN + 1 + int(metres // a_turn)) * TURN
                stage = "riding" if stage == "done" else stage
                fate = f"You should be there about {self._words.time(due)}."
        can_cancel = ride.sent >= now and not self._battle.over
        goal = ride.to.at if ride.to else None
        return Line(
            ride.name,
            "move",
            commander.name,
            text,
            ride.sent,
            stage,
            fate,
            can_cancel,
            due,
            goal=goal,
        )
