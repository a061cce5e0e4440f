"""Which of the scenario's orders one commander still waits to hear of."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

from battlesim.core.measures import HOUR
from battlesim.core.orders import Order
from battlesim.core.protocols.picture import Awaited
from battlesim.engine.knowledge.beliefs import BEFORE_ALL, Beliefs, Directive
from battlesim.engine.knowledge.foresight import Foresight

ON_THE_ROAD = 3 * HOUR
"""Ours: for so long he expects another's order to arrive."""
_order = attrgetter("order")


class AwaitedOrders:
    """An order is awaited until he knows that it, or a later one, has reached its recipient."""

    def __init__(
        self, foresight: Foresight, beliefs: Beliefs, units_of: Mapping[str, Iterable[str]]
    ) -> None:
        self._foresight = foresight
        self._beliefs = beliefs
        self._units_of = units_of
        self._arrived: set[str] = set()

    def by(self, force: str) -> Sequence[Awaited]:
        """Those to a force below him."""
        if not (orders := self._open(force)):
            return ()
        returns = map(self._beliefs.friends.__getitem__, (force, *self._units_of[force]))
        return self._left(orders, map(_order, returns))

    def by_chiefs(
        self, chiefs: Sequence[str], mission: Directive | None, now: int
    ) -> list[Awaited]:
        """Those to himself, who is first of the `chiefs`, and to his superiors.

        A superior's order may bring him no share of it, so he does not wait for that for ever.
        """
        awaited = []
        for chief in chiefs:
            if chief in self._foresight.not_in_hand and (orders := self._open(chief)):
                for order in self._left(orders, [mission]):
                    if chief == chiefs[0] or order.due is None or now <= order.due + ON_THE_ROAD:
                        awaited.append(order)
        return awaited

    def _open(self, force: str) -> list[Order]:
        orders = self._foresight.not_in_hand.get(force)
        return [order for order in orders if order.name not in self._arrived] if orders else []

    def _left(self, orders: Sequence[Order], obeyed: Iterable[Directive | None]) -> list[Awaited]:
        served, latest = set(), BEFORE_ALL
        for directive in obeyed:
            if directive is not None and directive.serves:
                served.add(directive.serves)
                if directive.authored > latest:
                    latest = directive.authored
        left = []
        for order in orders:
            is_overtaken = order.when is None and order.sent is not None and latest > order.sent
            if is_overtaken or order.name in served or order.name in self._beliefs.receipts:
                self._arrived.add(order.name)
            else:
                left.append(Awaited(order.task, _hour(order), order.when))
        return left


def _hour(order: Order) -> int | None:
    return None if order.when is not None else max(order.sent or 0, order.task.start or 0)
