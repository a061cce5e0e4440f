"""Setting riders going: with a message, or to urge on a brigade that has stalled."""

from battlesim.core.measures import TURN
from battlesim.core.protocols.ground import Way
from battlesim.core.records import Rode
from battlesim.core.units import Unit
from battlesim.engine import constants
from battlesim.engine.command.aides import Errand
from battlesim.engine.command.courier import Courier, effort_a_second
from battlesim.engine.command.ledger import Ledger
from battlesim.engine.command.messages import Captor, Message, Party
from battlesim.engine.command.ways import Ways
from battlesim.engine.knowledge.beliefs import Directive
from battlesim.engine.schedule import Life
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield


class Post:
    """Sends messages, each copy as a SimPy process."""

    def __init__(self, field: Battlefield, armies: Armies, ledger: Ledger) -> None:
        self._field = field
        self._armies = armies
        self._ledger = ledger
        self._ways = Ways(field)
        self.captors: dict[str, Captor] = {}
        """Each unit's officers, by its name."""
        self._out: dict[Courier, None] = {}
        """The riders who still have their messages."""
        self._urging: set[Unit] = set()

    def send(self, message: Message) -> None:
        """Start every copy of a finished message."""
        if message.sender.force.staff.instant_messages:
            self._courier(message, 1).hand_over_at_once()
            return
        message.riders = 1 if message.directive is None else message.directive.order.copies
        for copy in range(1, message.riders + 1):
            courier = self._courier(message, copy)
            self._out[courier] = None
            self._field.env.process(courier.life())

    def _courier(self, message: Message, copy: int) -> Courier:
        shared = self._field, self._armies, self._ledger, self._ways, self.captors, self._out
        return Courier(message, copy, *shared)

    def give(self, directive: Directive, sender: Party, recipient: Party, delay: int) -> None:
        """Put into force an order that no courier carries: a standing one, or one to oneself."""
        if sender.force.staff.instant_messages or not (directive.order.lost or delay):
            recipient.receive_order(directive, None)
        elif directive.order.lost:
            self._ledger.never_given(directive.order)
        else:
            self._field.env.process(self._give_later(directive, recipient, delay))

    def _give_later(self, directive: Directive, recipient: Party, delay: int) -> Life:
        yield self._field.env.timeout(delay)
        recipient.receive_order(directive, None)

    def close(self) -> None:
        """At the end, have the ledger time each message that is still on the road."""
        for courier in reversed(self._out):  # The first copy has the last word.
            courier.account()

    def urge(self, sender: Party, unit: Unit) -> None:
        """Send an ADC to a stalled brigade. A commander keeps his last one for orders."""
        staff, aides = sender.force.staff, sender.aides
        if staff.instant_messages:
            unit.urged_in = self._field.turn + 1
            return
        spare = aides is not None and aides.count + 1 < aides.capacity
        if (
            spare
            and unit not in self._urging
            and (way := self._ways.between(sender.name, unit.name, sender.at, unit.at))
        ):
            self._urging.add(unit)
            self._field.env.process(self._urge(sender, unit, way))

    def _urge(self, sender: Party, unit: Unit, way: Way) -> Life:
        field = self._field
        assert sender.aides is not None
        ride = round(way.efforts[-1] / effort_a_second(field, sender))
        if comes := sender.aides.take(Errand.OTHER):
            yield comes
        began = field.now
        yield field.env.timeout(ride)
        if field.listening:
            name = f"{sender.name}: ADC to {unit.name}"
            field.record(Rode(field.now, name, unit.side, "urging", began, tuple(way.points)))
        unit.urged_in = -(-field.now // TURN) + constants.URGING_TURNS - 1
        self._urging.remove(unit)
        yield field.env.timeout(constants.URGING_TURNS * TURN + ride)
        sender.aides.give_back()
