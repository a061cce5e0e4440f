"""The ledger, and the log's records of messages. No other module writes either."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from itertools import count
from math import dist

from battlesim.core import records as r
from battlesim.core.measures import Point
from battlesim.core.orders import Order, Place
from battlesim.core.result import Fate, LedgerEntry
from battlesim.engine.command.messages import Message
from battlesim.engine.knowledge.beliefs import BEFORE_ALL, Directive, Origin
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

_SAME_PLACE_METRES = 1000.0


class Ledger:
    """Its methods are in the order in which a message meets them."""

    def __init__(self, field: Battlefield, armies: Armies) -> None:
        self._field = field
        self._armies = armies
        self._serial = count(1)
        self._delays: dict[str, int] = {}
        self.entries: list[LedgerEntry] = []
        self.arrivals: dict[str, int | None] = {}
        """When each of the scenario's orders that goes by courier arrived."""
        self.receipts: dict[str, int] = {}
        """The same for all that have come, by courier or not."""
        self.anticipated: list[str] = []
        """The scenario's orders whose recipient a commander had already sent there."""

    def list_written(self, order: Order) -> None:
        """The scenario has this order, whether or not it is ever sent."""
        if order.carried:
            self._delays[order.name] = order.delay
            self.arrivals[order.name] = None

    def draft(self, order: Order, origin: Origin, share_of: Directive | None = None) -> Directive:
        """Date and number an order, as its sender resolves on it."""
        field = self._field
        now = BEFORE_ALL if origin == "standing" else field.now
        serves, authored = order.name if origin in ("standing", "written") else None, now
        if share_of is not None:
            serves, authored = share_of.serves, share_of.authored
        if field.listening:
            to = order.task.target
            name, at = (to.name, to.at) if isinstance(to, Place) else (to, (None, None))
            heading = field.now, order.name, order.sender, order.to, order.task.do
            field.record(r.OrderWritten(*heading, name, at[0], at[1], origin, serves))
        return Directive(order, origin, (now, next(self._serial)), serves, authored)

    def open(self, name: str, sender: str, to: str, is_order: bool) -> LedgerEntry:
        """Begin the line of a message that a rider is to carry."""
        side, now = self._armies.forces[sender].side, self._field.now
        entry = LedgerEntry(name, "order" if is_order else "report", side, sender, to, now)
        self.entries.append(entry)
        return entry

    def written(self, entry: LedgerEntry) -> None:
        """It leaves the sender's desk."""
        entry.writing = self._field.now - entry.begun

    def sent(self, message: Message, copy: int) -> None:
        """A rider leaves with a copy."""
        field, entry = self._field, message.entry
        if field.listening:
            heading = field.now, entry.name, entry.sender, entry.to
            is_order = entry.kind == "order"
            field.record(
                r.OrderSent(*heading, copy) if is_order else r.ReportSent(*heading, message.about)
            )

    def ridden(self, entry: LedgerEntry, stages: Sequence[int]) -> None:
        """Where one rider's time has gone, unless another copy has come.

        `stages` are when each began, so far: the delay, the wait for an ADC, the ride, the search.
        """
        if entry.arrived is None:
            now = self._field.now
            sent, ready, left, reached, *_ = *stages, now, now, now
            entry.delayed, entry.waiting = ready - sent, left - ready
            entry.riding, entry.searching = reached - left, now - reached

    def lost(self, message: Message, copy: int, by: str | None) -> None:
        """A copy will never arrive. `by` is the unit that took its rider, if one did."""
        field, entry = self._field, message.entry
        if entry.arrived is None and not message.riders:
            entry.fate = "lost" if by is None else "captured"
        heading = field.now, entry.name, entry.sender, entry.to
        is_order = entry.kind == "order"
        field.record(r.OrderLost(*heading, copy, by) if is_order else r.ReportLost(*heading, by))

    def never_given(self, order: Order) -> None:
        """The scenario has lost an order that no courier carries."""
        field = self._field
        field.record(r.OrderLost(field.now, order.name, order.sender, order.to, 1, None))

    def delivered(self, entry: LedgerEntry) -> None:
        """The first copy is handed over. A report is read at once."""
        field = self._field
        entry.arrived = field.now
        if entry.kind == "report":
            entry.fate = "read"
        if field.listening:
            record = r.OrderReceived if entry.kind == "order" else r.ReportReceived
            field.record(record(field.now, entry.name, entry.sender, entry.to))

    def received(self, order: Order, in_force: Directive | None) -> None:
        """One of the scenario's orders has reached a force, which was under `in_force`."""
        for name in order.names:
            self.receipts.setdefault(name, self._field.now)
        if order.name in self.arrivals:
            self.arrivals[order.name] = self._field.now
        if in_force is not None and in_force.origin == "initiative":
            ordered, begun = self._aim_of(order), self._aim_of(in_force.order)
            if ordered and begun and dist(ordered, begun) <= _SAME_PLACE_METRES:
                self.anticipated.append(order.name)

    def _aim_of(self, order: Order) -> Point | None:
        target = order.task.target
        if isinstance(target, str):
            return self._armies.at(target)
        return None if target is None else target.at

    def settle(self, directive: Directive, entry: LedgerEntry | None, fate: Fate) -> None:
        """An order is obeyed, superseded or unheeded. One that no rider carried has no `entry`."""
        field, order = self._field, directive.order
        if entry is not None:
            entry.fate = fate
            if fate == "obeyed" and entry.arrived is not None:
                entry.reacting = field.now - entry.arrived
        if field.listening:
            field.record(r.OrderSettled(field.now, order.name, order.to, fate))

    def moved_off(self, entry: LedgerEntry, seconds: int) -> None:
        """The troops stood so long after they took the order up."""
        entry.reacting += seconds

    def close(self) -> None:
        """At the end: time the messages that are still on a desk, and record every line."""
        field = self._field
        for entry in self.entries:
            if entry.arrived is None and entry.fate == "under way":
                since_written = entry.delayed + entry.waiting + entry.riding + entry.searching
                entry.writing = field.now - entry.begun - since_written
        if field.listening:
            field.records += (
                replace(r.Ledgered(field.now, *astuple(e)), own_delay=self._delays.get(e.name, 0))
                for e in self.entries
            )
