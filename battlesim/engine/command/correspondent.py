"""What brigades and commanders have in common: they send and receive orders and reports.

An order goes one way: `issue`, `write`, the post, `receive`, and `take_up`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace

from battlesim.core.measures import Point
from battlesim.core.orders import Order
from battlesim.core.records import Told
from battlesim.core.result import LedgerEntry
from battlesim.core.setup import Force
from battlesim.engine import constants
from battlesim.engine.command.aides import Aides
from battlesim.engine.command.ledger import Ledger
from battlesim.engine.command.messages import Message, Party
from battlesim.engine.command.post import Post
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, News, Origin, Return
from battlesim.engine.knowledge.foresight import Foresight, Ties
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield

ROUTINE = "enemy still in sight"
"""The least of causes for a report."""


class Correspondent(ABC):
    """One force, as a party to the command network."""

    # Without slots, Python is slow to read an object that has more than thirty attributes.
    __slots__ = (
        "_armies", "_field", "_foresight", "_ledger", "_post", "_reports", "_ties", "aides",
        "beliefs", "cause_to_report", "directive", "force", "last_report", "name", "parent", "quit",
        "receipts", "side", "takes_initiative", "unwritten",
    )  # fmt: skip

    def __init__(
        self,
        force: Force,
        parent: "Correspondent | None",
        field: Battlefield,
        armies: Armies,
        foresight: Foresight,
        ledger: Ledger,
        post: Post,
    ) -> None:
        self.force = force
        self.name = force.name
        self.side = force.side
        self.parent = parent
        self.aides: Aides | None = None
        """None for a unit, whose reports go by its own riders."""
        self.takes_initiative = False
        self._field = field
        self._armies = armies
        self._foresight = foresight
        self._ledger = ledger
        self._post = post
        self._ties = Ties(foresight)
        self.beliefs: Beliefs | None = None
        """A unit keeps beliefs only if it has conditional orders of its own to send."""
        self.directive: Directive | None = None
        """The order in force."""
        self.receipts: frozenset[str] = frozenset()
        """The scenario's orders that have reached it."""
        self.unwritten: list[tuple[Order, Party]] = []
        """Its conditional orders that wait for news, each with its recipient."""
        self.quit = False
        self.cause_to_report: str | None = None
        self.last_report = -constants.REPORT_INTERVAL
        self._reports = 0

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
    def write(self, message: Message) -> None:
        """Spend staff time on an order, and hand it to the post."""

    @abstractmethod
    def take_up(self, directive: Directive, entry: LedgerEntry | None) -> None:
        """Start on an order that has become the one in force."""

    def superiors(self) -> Iterator["Correspondent"]:
        """Its commander, and his, up to the top."""
        superior = self.parent
        while superior is not None:
            yield superior
            superior = superior.parent

    # Sending orders

    def issue(
        self,
        order: Order,
        to: Party,
        origin: Origin,
        share_of: Directive | None = None,
        repeats: Directive | None = None,
    ) -> Message | None:
        """Resolve on an order. It is written out as a message, unless it is to himself. One that
        `repeats` another bears its date, so that nobody carries out both."""
        if origin == "written":
            self._foresight.note_written(order, self._field.now)
        directive = self._ledger.draft(order, origin, share_of)
        if repeats is not None:
            directive = replace(directive, rank=repeats.rank)
        if to is self:
            self._post.give(directive, self, to, order.delay)
            return None
        entry = self._ledger.open(order.name, self.name, to.name, is_order=True)
        message = Message(entry, self, to, News(), directive)
        self.write(message)
        return message

    def reconsider(self) -> None:
        """Issue those of its conditional orders whose condition it now believes."""
        beliefs, units_of, now = self.beliefs, self._armies.units_of, self._field.now
        for waiting in list(self.unwritten):
            order, to = waiting
            assert beliefs is not None and order.when is not None
            if waiting in self.unwritten and beliefs.holds_true(order.when, units_of, now):
                self.unwritten.remove(waiting)
                self.issue(order, to, "written")

    # Receiving

    def receive(self, message: Message) -> None:
        """Take a message from a rider."""
        self.learn(message.news)
        if message.directive is not None:
            self.receive_order(message.directive, message.entry)

    def learn(self, news: News) -> None:
        """Add news to its beliefs, and send any order that was waiting for it."""
        if self.beliefs is not None:
            fresh: list[tuple[str, int]] | None = [] if self._field.listening else None
            self.beliefs.learn(news, fresh)
            if fresh:
                self._field.record(Told(self._field.now, self.name, tuple(fresh)))
            if self.unwritten:
                self.reconsider()

    def receive_order(self, directive: Directive, entry: LedgerEntry | None) -> None:
        """Obey an order, unless a later one has come first, or it is bound or past obeying."""
        order = directive.order
        if directive.origin in ("standing", "written"):
            self.receipts |= order.names
            self._ledger.received(order, self.directive)
            if self.beliefs is not None:
                self.beliefs.receipts |= order.names
        self._ties.note(self.name, directive)
        bound = directive.serves is None and self._ties.binding_on(self.name)
        if self.quit or not self.can_obey or bound:
            self._ledger.settle(directive, entry, "unheeded")
        elif self.directive is not None and self.directive.overrides(directive):
            self._ledger.settle(directive, entry, "superseded")
        else:
            self.directive = directive
            self.take_up(directive, entry)

    def awaited(self) -> list[Order]:
        """The binding orders that have yet to reach it."""
        binding = self._ties.binding_on(self.name)
        return binding and [order for order in binding if order.name not in self.receipts]

    # Reporting

    def has_news(self, about: str) -> None:
        """Have word sent upward, when a report is next due."""
        if self.cause_to_report in (None, ROUTINE):
            self.cause_to_report = about

    def report(self, to: Party, about: str, awaited_by: Party | None = None) -> Message:
        """Send what it knows, by a rider."""
        self._reports += 1
        self.last_report = self._field.now
        name = f"{self.name}: report {self._reports}"
        entry = self._ledger.open(name, self.name, to.name, is_order=False)
        message = Message(entry, self, to, self.news(), about=about, awaited_by=awaited_by)
        self._post.send(message)
        return message

    def tell(self, waiting: Party, about: str) -> None:
        """Get news to somebody whose order waits for it: up the chain if he is in it."""
        in_chain = any(superior is waiting for superior in self.superiors())
        self.report(self.parent if in_chain and self.parent else waiting, about, waiting)
