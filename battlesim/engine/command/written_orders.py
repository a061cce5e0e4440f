"""The scenario's written orders: each is set going when its hour comes and its condition is
believed, and whoever witnesses a condition sends word to the one who waits for it."""

from collections.abc import Iterator
from itertools import count
from math import dist
from typing import TYPE_CHECKING

from battlesim.core.measures import Point
from battlesim.core.orders import Condition, Order, Place
from battlesim.core.records import OrderLost, OrderWritten
from battlesim.core.result import LedgerEntry
from battlesim.core.words import ON_FIELD
from battlesim.engine import constants
from battlesim.engine.command.correspondent import Correspondent, Message
from battlesim.engine.knowledge.beliefs import Directive, News, Origin
from battlesim.engine.schedule import Life

if TYPE_CHECKING:
    from battlesim.engine.armies import Armies
    from battlesim.engine.command.brigade import Brigade

_BEFORE_ALL = -(10**9)
_SAME_PLACE_METRES = 1000.0


class Script:
    """The written orders of one battle, and the making of every order's message."""

    def __init__(self, armies: "Armies") -> None:
        self._armies = armies
        self._field = armies.field
        self._serial = count(1)
        self.waiting: dict[Correspondent, list[Order]] = {}
        """The conditional orders that each sender has yet to write."""
        self._told: dict[str, int] = {}
        self.arrivals: dict[str, int | None] = {
            order.name: None for order in armies.field.setup.orders if order.carried
        }
        self.anticipated: list[str] = []

    def begin(self) -> None:
        """Hand out the standing orders, and set the others' clocks."""
        field = self._field
        for order in sorted(field.setup.orders, key=lambda o: field.dice.uniform(o.name, "lot")):
            if not order.standing:
                field.env.process(self._await(order))
            else:
                rank = _BEFORE_ALL, next(self._serial)
                directive = Directive(order, "standing", rank, order.name, _BEFORE_ALL)
                self._note_written(directive)
                for superior in self._armies[order.to].superiors() if not order.lost else ():
                    superior.orders_known[order.to] = directive
                self._give(directive, order.delay and order.delay - field.now)

    def _give(self, directive: Directive, delay: int) -> None:
        """Put into force an order that no courier carries."""
        order, now = directive.order, self._field.now
        if self._armies[order.sender].force.staff.instant_messages or not (order.lost or delay):
            self._armies[order.to].receive_order(directive, None)
        elif order.lost:
            self._field.record(OrderLost(now, order.name, order.sender, order.to, 1, None))
        else:
            self._field.env.process(self._hand_over(directive, delay))

    def _await(self, order: Order) -> Life:
        sender = self._armies[order.sender]
        yield self._field.env.timeout((order.sent or 0) - self._field.now)
        if order.when is None:
            self.issue(sender, order, "written")
        else:
            self.waiting.setdefault(sender, []).append(order)
            self.reconsider(sender)

    def _hand_over(self, directive: Directive, delay: int) -> Life:
        yield self._field.env.timeout(delay)
        self._armies[directive.order.to].receive_order(directive, None)

    def reconsider(self, sender: Correspondent) -> None:
        """Write those of a sender's conditional orders whose condition he now believes."""
        beliefs = sender.beliefs
        if beliefs is None or sender not in self.waiting:
            return
        units_of, now = self._armies.units_of, self._field.now
        for order in list(self.waiting[sender]):
            pending = order in self.waiting.get(sender, ())
            if pending and order.when and beliefs.holds_true(order.when, units_of, now):
                self.waiting[sender].remove(order)
                if not self.waiting[sender]:
                    del self.waiting[sender]
                self.issue(sender, order, "written")

    def issue(
        self, sender: Correspondent, order: Order, origin: Origin, share_of: Directive | None = None
    ) -> None:
        """Put an order on its sender's desk; or straight into force, if it is to himself."""
        now, recipient = self._field.now, self._armies[order.to]
        serves, authored = order.name if origin == "written" else None, now
        if share_of is not None:
            serves, authored = share_of.serves, share_of.authored
        directive = Directive(order, origin, (now, next(self._serial)), serves, authored)
        self._note_written(directive)
        if recipient is not sender:
            entry = LedgerEntry(order.name, "order", sender.side, sender.name, order.to, now)
            self._armies.ledger.append(entry)
            sender.write(Message(entry, sender, recipient, News(), directive))
        else:
            self._give(directive, order.delay)

    def _note_written(self, directive: Directive) -> None:
        if not self._field.listening:
            return
        order, target = directive.order, directive.order.task.target
        name, at = (target.name, target.at) if isinstance(target, Place) else (target, (None, None))
        self._field.record(
            OrderWritten(
                self._field.now,
                order.name,
                order.sender,
                order.to,
                order.task.do,
                name,
                at[0],
                at[1],
                directive.origin,
                directive.serves,
            )
        )

    def note_receipt(self, recipient: Correspondent, directive: Directive) -> None:
        """A written order has reached its recipient."""
        name = directive.order.name
        if name in self.arrivals:
            self.arrivals[name] = self._field.now
        earlier = recipient.directive
        if earlier is not None and earlier.origin == "initiative":
            ordered, begun = self._aim_of(directive.order), self._aim_of(earlier.order)
            if ordered and begun and dist(ordered, begun) <= _SAME_PLACE_METRES:
                self.anticipated.append(name)
        if recipient.beliefs is not None:
            recipient.beliefs.receipts.add(name)

    def _aim_of(self, order: Order) -> Point | None:
        target = order.task.target
        if isinstance(target, str):
            return self._armies[target].at
        return None if target is None else target.at

    def send_word(self) -> None:
        """Have a witness report each condition that is true and that its sender does not know."""
        now = self._field.now
        for sender, orders in list(self.waiting.items()):
            for order in list(orders):
                if (
                    order.when is None
                    or self._told.get(order.name, _BEFORE_ALL) + constants.REPEAT_AFTER > now
                ):
                    continue
                witnesses = [w for w in self._witnesses(order.when, sender) if w is not sender]
                if order.when.kind in ("enemy_near", "holds", "lost") and witnesses:
                    witnesses = [min(witnesses, key=lambda witness: dist(witness.at, sender.at))]
                for witness in witnesses:
                    self._told[order.name] = now
                    witness.tell(sender, order.when.kind.replace("_", " "))

    def _witnesses(self, condition: Condition, sender: Correspondent) -> Iterator[Correspondent]:
        """The friends who know, at first hand, that a condition is true."""
        armies, subject, place = self._armies, condition.subject or "", condition.place
        if condition.kind == "received":
            for order in self._field.setup.orders:
                recipient = armies[order.to]
                if (
                    order.name == subject
                    and subject in recipient.receipts
                    and recipient.side == sender.side
                ):
                    yield recipient
        elif condition.kind in ("shaken", "arrived"):
            for name in armies.units_of[subject]:
                brigade = armies.brigades[name]
                if condition.kind == "shaken":
                    known = sender.beliefs is not None and sender.beliefs.thinks_shaken(name)
                    true = brigade.has_been_shaken and not known
                else:
                    true = brigade.unit.status in ON_FIELD and (
                        place is None or dist(brigade.at, place.at) <= constants.ARRIVED_METRES
                    )
                if true:
                    yield from (
                        [brigade] if brigade.side == sender.side else self._watching(brigade)[:1]
                    )
        elif condition.kind == "enemy_near" and place is not None:
            for enemy in self._field.foes[sender.side].around(*place.at, condition.within):
                if dist(enemy.at, place.at) <= condition.within:
                    yield from self._watching(armies.brigades[enemy.name])
        elif place is not None:
            holder = self._field.holders[place.name or ""]
            lost = holder not in (None, sender.side) and place.name in armies.changed_hands
            if lost if condition.kind == "lost" else holder == sender.side:
                yield from armies.eyes.who_knows_of(sender.side, place.at)

    def _watching(self, enemy: "Brigade") -> list[Correspondent]:
        return self._armies.eyes.who_sees(self._field.opponent[enemy.side], enemy.at)
