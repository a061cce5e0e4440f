"""The scenario's written orders: each is handed to its sender when its hour comes."""

from math import inf

from battlesim.core.orders import Order
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.ledger import Ledger
from battlesim.engine.command.post import Post
from battlesim.engine.knowledge.foresight import Foresight
from battlesim.engine.schedule import Life
from battlesim.engine.world.battlefield import Battlefield


class WrittenOrders:
    """Those of one battle, with any that are added as it is played."""

    def __init__(
        self, field: Battlefield, chain: Chain, foresight: Foresight, ledger: Ledger, post: Post
    ) -> None:
        self._field = field
        self._chain = chain
        self._foresight = foresight
        self._ledger = ledger
        self._post = post
        self.orders: dict[str, Order] = {}
        self._unforeseen: dict[int, list[Order]] = {}
        """By the time at which they are to be sent."""
        for order in field.setup.orders:
            self.add(order)

    def add(self, order: Order) -> None:
        """Take in an order. Only an unforeseen one can be added once the battle has begun."""
        self.orders[order.name] = order
        self._ledger.list_written(order)
        if order.unforeseen:
            self._unforeseen.setdefault(order.sent or 0, []).append(order)

    def begin(self) -> None:
        """Hand out the standing orders, and set the clocks of the others that are foreseen."""
        field, chain = self._field, self._chain
        for order in self._by_lot([o for o in self.orders.values() if not o.unforeseen]):
            if not order.standing:
                field.env.process(self._await(order))
                continue
            directive = self._ledger.draft(order, "standing")
            for superior in () if order.lost else chain[order.to].superiors():
                chain.commanders[superior.name].orders_known[order.to] = directive
            delay = order.delay and order.delay - field.now
            self._post.give(directive, chain[order.sender], chain[order.to], delay)

    def next_unforeseen(self) -> float:
        """When the next unforeseen order is to be sent; infinity if none is."""
        return min(self._unforeseen, default=inf)

    def send_unforeseen(self) -> None:
        """Hand their senders the unforeseen orders of this moment."""
        for order in self._by_lot(self._unforeseen.pop(self._field.now, [])):
            self._hand_to_sender(order)

    def _by_lot(self, orders: list[Order]) -> list[Order]:
        orders.sort(key=lambda order: order.name)  # So that the log lists the rolls alike.
        return sorted(orders, key=lambda order: self._field.dice.uniform(order.name, "lot"))

    def _await(self, order: Order) -> Life:
        yield self._field.env.timeout((order.sent or 0) - self._field.now)
        self._hand_to_sender(order)

    def _hand_to_sender(self, order: Order) -> None:
        if order.name in self._foresight.withheld:
            return
        sender, recipient = self._chain[order.sender], self._chain[order.to]
        if order.when is None:
            sender.issue(order, recipient, "written")
        else:
            sender.unwritten.append((order, recipient))
            sender.reconsider()
