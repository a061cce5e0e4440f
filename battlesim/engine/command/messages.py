"""An order or a report on its way, and what a courier needs of those at either end."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from battlesim.core.measures import Point
from battlesim.core.result import LedgerEntry
from battlesim.core.setup import Force
from battlesim.engine.command.aides import Aides
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, News, Return


class Party(Protocol):
    """The sender or the recipient of a message. `Correspondent` says what each member means."""

    force: Force
    name: str
    side: str
    receipts: frozenset[str]

    @property
    def aides(self) -> Aides | None: ...

    @property
    def beliefs(self) -> Beliefs | None: ...

    @property
    def at(self) -> Point: ...

    def state(self) -> Return: ...

    def learn(self, news: News) -> None: ...

    def receive(self, message: "Message") -> None: ...

    def receive_order(self, directive: Directive, entry: LedgerEntry | None) -> None: ...


class Captor(Protocol):
    """A unit that may take a rider."""

    def read_captured(self, papers: News) -> None:
        """Take in what the rider's papers tell."""


@dataclass(slots=True, eq=False)
class Message:
    """An order or a report, with its line in the ledger."""

    entry: LedgerEntry
    sender: Party
    recipient: Party
    news: News
    directive: Directive | None = None
    """None for a report."""
    replaces: Directive | None = None
    """The last order that its sender knows the recipient to have been sent."""
    about: str = ""
    """What prompted a report."""
    awaited_by: Party | None = None
    """Whose conditional order waits for this report, so that it is passed on at once."""
    riders: int = 0
    """Copies still on their way."""
    due_back: int | None = None
    """When its sender expects the rider to return, once he has seen him off."""
    is_answered: bool = False
    """A rider has come back with a receipt."""

    @property
    def is_written(self) -> bool:
        """Whether it is an order of the scenario's, or of a player's."""
        return self.directive is not None and self.directive.origin == "written"


class Heard(NamedTuple):
    """What has reached a commander. Only a rider's `message` has a line in the ledger."""

    t: int
    sender: str
    about: str
    news: News
    message: Message | None = None
