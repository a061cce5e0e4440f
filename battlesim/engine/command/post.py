"""Setting riders going: with a message, or to urge on a brigade that has stalled."""

from collections.abc import Iterable

from battlesim.core.measures import TURN
from battlesim.core.protocols.ground import Way
from battlesim.core.records import Rode
from battlesim.core.result import LedgerEntry
from battlesim.core.units import Unit
from battlesim.engine import constants
from battlesim.engine.command.correspondent import Correspondent, Message
from battlesim.engine.command.courier import THEN_REPORTS, Courier, effort_a_second, quickest
from battlesim.engine.schedule import Life
from battlesim.engine.world.battlefield import Battlefield


class Post:
    """Sends messages, each copy as a SimPy process."""

    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self.abroad: dict[Courier, None] = {}
        """The riders who still have their message."""
        self._urging: set[Unit] = set()

    def send(self, message: Message) -> None:
        """Start every copy of a finished message."""
        directive = message.directive
        if message.sender.force.staff.instant_messages:
            Courier(self._field, message, 1).hand_over_at_once()
            return
        message.riders = 1 if directive is None else directive.order.copies
        for copy in range(1, message.riders + 1):
            courier = Courier(self._field, message, copy)
            self.abroad[courier] = None
            self._field.env.process(courier.life())

    def close(self, ledger: Iterable[LedgerEntry]) -> None:
        """At the end, write down the time of each message that is on a desk or on the road."""
        for courier in reversed(self.abroad):  # The first copy has the last word.
            courier.account()
        for entry in ledger:
            if entry.arrived is None and entry.fate == "under way":
                since_written = entry.delayed + entry.waiting + entry.riding + entry.searching
                entry.writing = self._field.now - entry.begun - since_written

    def urge(self, sender: Correspondent, unit: Unit) -> None:
        """Send an ADC to a stalled brigade. A commander keeps his last one for orders."""
        staff, aides = sender.force.staff, sender.aides
        if staff.instant_messages:
            unit.urged_in = self._field.turn + 1
            return
        spare = aides is not None and aides.count + 1 < aides.capacity
        if (
            spare
            and unit not in self._urging
            and (way := quickest(self._field, sender.at, unit.at))
        ):
            self._urging.add(unit)
            self._field.env.process(self._urge(sender, unit, way))

    def _urge(self, sender: Correspondent, unit: Unit, way: Way) -> Life:
        field = self._field
        assert sender.aides is not None
        ride = round(way.efforts[-1] / effort_a_second(field, sender))
        with sender.aides.request(THEN_REPORTS) as aide:
            yield aide
            began = field.now
            yield field.env.timeout(ride)
            if field.listening:
                name = f"{sender.name}: ADC to {unit.name}"
                field.record(Rode(field.now, name, unit.side, "urging", began, tuple(way.points)))
            unit.urged_in = -(-field.now // TURN) + constants.URGING_TURNS - 1
            self._urging.remove(unit)
            yield field.env.timeout(constants.URGING_TURNS * TURN + ride)
