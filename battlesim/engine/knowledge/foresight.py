"""What commanders know beforehand of the scenario's written orders, and whom those bind."""

from collections.abc import Iterable
from math import inf

from battlesim.core.orders import Order
from battlesim.core.protocols.picture import Hold
from battlesim.core.setup import Setup
from battlesim.engine.knowledge.beliefs import BEFORE_ALL, WRITTEN, Directive


class Foresight:
    """The same for every commander of one battle."""

    def __init__(self, setup: Setup) -> None:
        self._written_at: dict[str, int] = {}
        self.withheld: set[str] = set()
        """The orders that have become a player's drafts, and so are never sent."""
        self.expect(setup.orders, setup.duration)

    def expect(self, orders: Iterable[Order], ends: int) -> None:
        """Say which written orders they know of, and when they think that the battle ends."""
        self.ends = ends
        self.to_come: dict[str, list[Order]] = {}
        """By recipient, the orders that he does not have from the start."""
        self.not_in_hand: dict[str, list[Order]] = {}
        """The same, with the standing orders that are delayed or lost."""
        self.binding: dict[str, list[Order]] = {}
        """By recipient."""
        for order in orders:
            is_known = not order.unforeseen or order.name in self._written_at
            if is_known and order.name not in self.withheld:
                self._add(order)

    def withhold(self, order: Order) -> None:
        """Nobody is to expect this order any more."""
        self.withheld.add(order.name)
        for expected in (self.to_come, self.not_in_hand, self.binding):
            if left := [other for other in expected.pop(order.to, ()) if other.name != order.name]:
                expected[order.to] = left

    def note_written(self, order: Order, now: int) -> None:
        """A written order's sender has taken up his pen, so it is no longer unforeseen."""
        self._written_at[order.name] = now
        if order.unforeseen:
            self._add(order)

    def _add(self, order: Order) -> None:
        if order.binding:
            self.binding.setdefault(order.to, []).append(order)
        if not order.standing:
            self.to_come.setdefault(order.to, []).append(order)
        if not order.standing or order.delay or order.lost:
            self.not_in_hand.setdefault(order.to, []).append(order)

    def written_at(self, order: Order) -> float:
        """When an order was written; infinity if it is yet to be."""
        return BEFORE_ALL if order.standing else self._written_at.get(order.name, inf)


class Ties:
    """Who is under a binding order, for all that one commander or unit knows.

    A force is bound from the start, and until it is sent a written order, or a share of one, that
    is later than every binding order to it.
    """

    def __init__(self, foresight: Foresight) -> None:
        self._foresight = foresight
        self._latest: dict[str, int] = {}

    def note(self, force: str, directive: Directive | None) -> None:
        """Take in an order that a force has been sent."""
        if directive is None or directive.serves is None:
            return
        if directive.authored > self._latest.get(force, BEFORE_ALL):
            self._latest[force] = directive.authored

    def binding_on(self, force: str) -> list[Order]:
        """The binding orders to a force, arrived or not, that no later order has overtaken."""
        foresight = self._foresight
        if force not in foresight.binding:
            return []
        latest = self._latest.get(force, BEFORE_ALL)
        return [o for o in foresight.binding[force] if foresight.written_at(o) >= latest]

    def hold_on(
        self,
        force: str,
        known: Directive | None,
        mission: Directive | None,
        passing: Directive | None,
    ) -> Hold:
        """How far the scenario's orders tie the hands of a commander under a `mission`, over a
        force whose last order is `known`: as he decides, or as he is `passing` an order down."""
        if passing is not None and passing.serves is not None:
            # He is carrying out a written order, which gives way only to one written no earlier.
            is_later = known and known.origin in WRITTEN and known.rank[0] >= passing.rank[0]
            return "binding" if is_later else "free"
        hold: Hold = "free"
        if known is not None and known.serves is not None:
            self.note(force, known)
            # A share of a written order stands for as long as he is under that order himself.
            if known.origin in WRITTEN or (mission is not None and known.serves == mission.serves):
                hold = "written"
        return "binding" if force in self._foresight.binding and self.binding_on(force) else hold
