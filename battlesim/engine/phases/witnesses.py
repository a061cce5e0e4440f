"""Whoever sees the condition of a written order come true sends word to the one who waits."""

from collections.abc import Iterator, Mapping
from math import dist

from battlesim.core.orders import Condition, Order, Place
from battlesim.core.units import Unit
from battlesim.core.words import ON_FIELD
from battlesim.engine import constants
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.correspondent import Correspondent
from battlesim.engine.knowledge.beliefs import BEFORE_ALL
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield


class Witnesses:
    """Those of one battle, whose written `orders` are given by name."""

    def __init__(
        self,
        field: Battlefield,
        armies: Armies,
        chain: Chain,
        eyes: Eyes,
        orders: Mapping[str, Order],
    ) -> None:
        self._field = field
        self._armies = armies
        self._chain = chain
        self._eyes = eyes
        self._orders = orders
        self._told: dict[str, int] = {}

    def send_word(self, sender: Correspondent) -> None:
        """Have a witness report each condition that is true, and that `sender` still waits for."""
        now = self._field.now
        for order, _ in list(sender.unwritten):
            when = order.when
            if (
                when is None
                or self._told.get(order.name, BEFORE_ALL) + constants.REPEAT_AFTER > now
            ):
                continue
            found = (self._chain[name] for name in self._who_knows(when, sender))
            witnesses = [witness for witness in found if witness is not sender]
            if when.kind in ("enemy_near", "holds", "lost") and witnesses:
                witnesses = [min(witnesses, key=lambda witness: dist(witness.at, sender.at))]
            for witness in witnesses:
                self._told[order.name] = now
                witness.tell(sender, when.kind.replace("_", " "))

    def _who_knows(self, condition: Condition, sender: Correspondent) -> Iterator[str]:
        """The friends who know, at first hand, that a condition is true."""
        side, place = sender.side, condition.place
        if condition.kind == "received":
            order = self._orders[condition.subject or ""]
            recipient = self._chain[order.to]
            if order.name in recipient.receipts and recipient.side == side:
                yield recipient.name
        elif condition.kind in ("shaken", "arrived"):
            for unit in self._units_meeting(condition, sender):
                seen_by = [unit] if unit.side == side else self._eyes.who_sees(side, unit.at)[:1]
                yield from (witness.name for witness in seen_by)
        elif condition.kind == "enemy_near" and place is not None:
            for enemy in self._field.foes[side].around(*place.at, condition.within):
                if dist(enemy.at, place.at) <= condition.within:
                    yield from (witness.name for witness in self._eyes.who_sees(side, enemy.at))
        elif place is not None and self._is_held_so(condition, place, side):
            yield from (witness.name for witness in self._eyes.who_knows_of(side, place.at))

    def _units_meeting(self, condition: Condition, sender: Correspondent) -> Iterator[Unit]:
        """The units of the force that it names which have been `shaken`, or have `arrived`."""
        place = condition.place
        for name in self._armies.units_of[condition.subject or ""]:
            brigade = self._chain.brigades[name]
            if condition.kind == "shaken":
                known = sender.beliefs is not None and sender.beliefs.thinks_shaken(name)
                if brigade.has_been_shaken and not known:
                    yield brigade.unit
            elif brigade.unit.status in ON_FIELD and (
                place is None or dist(brigade.at, place.at) <= constants.ARRIVED_METRES
            ):
                yield brigade.unit

    def _is_held_so(self, condition: Condition, place: Place, side: str) -> bool:
        holder = self._field.holders[place.name or ""]
        if condition.kind == "lost":
            return holder not in (None, side) and place.name in self._field.changed_hands
        return holder == side
