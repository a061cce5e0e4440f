"""What brigades and commanders have in common: they send and receive orders and reports."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from simpy import PriorityResource

from battlesim.core.measures import Point
from battlesim.core.records import OrderSettled, Told
from battlesim.core.result import Fate, LedgerEntry
from battlesim.core.setup import Force
from battlesim.engine import constants
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, News, Return

if TYPE_CHECKING:
    from battlesim.engine.armies import Armies
    from battlesim.engine.command.commander import Commander


@dataclass(slots=True, eq=False)
class Message:
    """An order or a report, with its line in the ledger."""

    entry: LedgerEntry
    sender: "Correspondent"
    recipient: "Correspondent"
    news: News
    directive: Directive | None = None
    replaces: Directive | None = None
    """The last order that its sender knows the recipient to have been sent."""
    about: str = ""
    """What prompted a report."""
    awaited_by: "Correspondent | None" = None
    """Whose conditional order waits for this report, so that it is passed on at once."""
    riders: int = 0
    """Copies still on their way."""


class Correspondent(ABC):
    """One force, as a party to the command network."""

    aides: PriorityResource | None = None
    """None for a unit, whose reports go by its own riders."""

    def __init__(self, armies: "Armies", force: Force, parent: "Commander | None") -> None:
        self.armies = armies
        self.field = armies.field
        self.force = force
        self.name = force.name
        self.side = force.side
        self.parent = parent
        self.beliefs: Beliefs | None = None
        """A unit keeps beliefs only if it has conditional orders of its own to send."""
        self.directive: Directive | None = None
        """The order in force."""
        self.receipts: frozenset[str] = frozenset()
        self.bound = False
        """A binding order is, or will be, addressed to it."""
        self.quit = False
        self.sent_reports = 0
        self.last_report = -constants.REPORT_INTERVAL

    @property
    @abstractmethod
    def at(self) -> Point:
        """Where it really is."""

    @property
    @abstractmethod
    def present(self) -> bool:
        """Whether it is on the field."""

    @property
    @abstractmethod
    def can_obey(self) -> bool:
        """Whether an order could ever mean anything to it."""

    @abstractmethod
    def state(self) -> Return:
        """How it stands now."""

    @abstractmethod
    def news(self) -> News:
        """What it would put in a report."""

    @abstractmethod
    def take_up(self, directive: Directive, entry: LedgerEntry | None) -> None:
        """Start on an order that has become the one in force."""

    @abstractmethod
    def write(self, message: Message) -> None:
        """Spend staff time on an order, and send it."""

    def superiors(self) -> Iterator["Commander"]:
        """Its commander, and his, up to the top."""
        superior = self.parent
        while superior is not None:
            yield superior
            superior = superior.parent

    def receive(self, message: Message) -> None:
        """Take a message from a rider."""
        self.learn(message.news)
        if message.directive is None:
            message.entry.fate = "read"
        else:
            self.receive_order(message.directive, message.entry)

    def learn(self, news: News) -> None:
        """Add news to its beliefs, and send any order that was waiting for it."""
        if self.beliefs is not None:
            fresh: list[tuple[str, int]] | None = [] if self.field.listening else None
            self.beliefs.learn(news, fresh)
            if fresh:
                self.field.record(Told(self.field.now, self.name, tuple(fresh)))
            self.armies.script.reconsider(self)

    def receive_order(self, directive: Directive, entry: LedgerEntry | None) -> None:
        """Obey an order, unless a later one has come first or it is past obeying."""
        if directive.origin in ("standing", "written"):
            self.receipts |= {directive.order.name}
            self.armies.script.note_receipt(self, directive)
        if self.quit or not self.can_obey or (self.bound and directive.serves is None):
            self.settle(directive, entry, "unheeded")
        elif self.directive is not None and self.directive.overrides(directive):
            self.settle(directive, entry, "superseded")
        else:
            self.directive = directive
            self.take_up(directive, entry)

    def settle(self, directive: Directive, entry: LedgerEntry | None, fate: Fate) -> None:
        """Close an order's line in the ledger."""
        now = self.field.now
        if entry is not None:
            entry.fate = fate
            if fate == "obeyed" and entry.arrived is not None:
                entry.reacting = now - entry.arrived
        if self.field.listening:
            self.field.record(OrderSettled(now, directive.order.name, self.name, fate))

    def report(
        self, to: "Correspondent", about: str, awaited_by: "Correspondent | None" = None
    ) -> Message:
        """Send what it knows, by a rider."""
        self.sent_reports += 1
        self.last_report = now = self.field.now
        name = f"{self.name}: report {self.sent_reports}"
        entry = LedgerEntry(name, "report", self.side, self.name, to.name, now)
        message = Message(entry, self, to, self.news(), about=about, awaited_by=awaited_by)
        self.armies.ledger.append(entry)
        self.armies.post.send(message)
        return message

    def tell(self, waiting: "Correspondent", about: str) -> None:
        """Get news to somebody whose order waits for it: up the chain if he is in it."""
        in_chain = any(superior is waiting for superior in self.superiors())
        self.report(self.parent if in_chain and self.parent else waiting, about, waiting)
