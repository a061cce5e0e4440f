"""A played commander's `Picture`.

The engine's commanders all expect an unforeseen order once its sender takes up his pen. A player
must not, or he would read another's order before any rider came.
"""

from collections.abc import Sequence
from copy import copy

from battlesim.core.orders import Order
from battlesim.core.protocols.picture import Picture
from battlesim.engine.battle import Battle
from battlesim.engine.command.commander import Commander
from battlesim.engine.knowledge.foresight import Ties
from battlesim.engine.knowledge.picture import PictureMaker, lore_of


class Outlook:
    """It is made before the battle begins. Drawing a picture changes nothing in the battle."""

    def __init__(self, commander: Commander, battle: Battle) -> None:
        self._commander = commander
        # The copy goes on learning what is written and withheld, but expects what it is told to.
        self._foresight = copy(battle.foresight)
        self._ties = Ties(self._foresight)
        field, armies = battle.field, battle.armies
        self._pictures = PictureMaker(
            commander.name, field, armies, self._foresight, self._ties,
            commander.beliefs, commander.orders_known, lore_of(commander.side, armies, field),
        )  # fmt: skip

    def look(self) -> None:
        """Note the order that he is under."""
        self._ties.note(self._commander.name, self._commander.directive)

    def picture(self, orders: Sequence[Order]) -> Picture:
        """What he believes. `orders` are all the scenario's and the players'."""
        commander = self._commander
        known = {
            order.name: order
            for order in orders
            if not order.unforeseen
            or order.sender == commander.name
            or order.name in commander.beliefs.receipts
        }
        self._foresight.expect(known.values(), self._foresight.ends)
        chiefs = (commander, *commander.superiors())
        is_waiting = any(order.name in known for chief in chiefs for order in chief.awaited())
        unwritten = [order for order, _ in commander.unwritten]
        return self._pictures.picture(
            commander.directive, unwritten, commander.staff_time, is_waiting
        )
