"""Commanders who are played: when each is handed over, and their letters and rides."""

from collections.abc import Mapping
from math import inf

from battlesim.core.play import STAFF_DOCTRINE, Letter, Played, Ride
from battlesim.core.protocols.systems import Section
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.written_orders import WrittenOrders
from battlesim.engine.knowledge.foresight import Foresight
from battlesim.engine.schedule import Life
from battlesim.engine.world.battlefield import Battlefield


class Players:
    """Those of one battle. It must be made before any order's clock is set, so that a draft which
    is due at the very moment of a hand-over is withheld."""

    def __init__(
        self,
        field: Battlefield,
        chain: Chain,
        foresight: Foresight,
        orders: WrittenOrders,
        doctrines: Mapping[str, Section],
    ) -> None:
        self._field = field
        self._commanders = chain.commanders
        self._foresight = foresight
        self._orders = orders
        self._doctrines = doctrines
        self._due: dict[int, list[Letter | Ride]] = {}
        if (play := field.setup.play) is None:
            return
        for played in play.played:
            chain.commanders[played.commander].heard = []
            if played.since > 0:
                field.env.process(self._await(played))
            else:
                self._hand_over(played)
        deeds: tuple[Letter | Ride, ...] = (*play.letters, *play.rides)
        for deed in deeds:
            self.add(deed)

    def add(self, deed: Letter | Ride) -> None:
        """Take in a letter or a ride that is due now or later."""
        self._due.setdefault(deed.sent, []).append(deed)

    def next_due(self) -> float:
        """When the next letter or ride is due; infinity if none is."""
        return min(self._due, default=inf)

    def act(self) -> None:
        """Begin those of this moment."""
        for deed in sorted(self._due.pop(self._field.now, ()), key=lambda deed: deed.name):
            if isinstance(deed, Letter):
                self._commanders[deed.sender].write_letter(deed.name, self._commanders[deed.to])
            else:
                self._commanders[deed.commander].station = deed.to.at if deed.to else None

    def _await(self, played: Played) -> Life:
        yield self._field.env.timeout(played.since - self._field.now)
        self._hand_over(played)

    def _hand_over(self, played: Played) -> None:
        staff = self._doctrines[STAFF_DOCTRINE]
        self._commanders[played.commander].give_to_player(staff.system(staff.numbers))
        for order in (self._orders.orders[name] for name in played.drafts):
            is_past = order.when is None and (order.sent or 0) < played.since
            if not is_past and self._foresight.written_at(order) == inf:
                self._foresight.withhold(order)
                sender = self._commanders[order.sender]
                sender.unwritten = [each for each in sender.unwritten if each[0] is not order]
