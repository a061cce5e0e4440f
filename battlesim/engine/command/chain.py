"""The chain of command: a `Commander` for each headquarters, and a `Brigade` for each unit."""

from collections.abc import Mapping, Sequence

from battlesim.core.protocols.picture import Doctrine, Holding
from battlesim.core.units import Unit
from battlesim.engine.command.brigade import Brigade
from battlesim.engine.command.commander import Commander
from battlesim.engine.command.correspondent import Correspondent
from battlesim.engine.command.ledger import Ledger
from battlesim.engine.command.post import Post
from battlesim.engine.knowledge.beliefs import Beliefs
from battlesim.engine.knowledge.foresight import Foresight
from battlesim.engine.knowledge.picture import lore_of
from battlesim.engine.knowledge.sight import Eyes
from battlesim.engine.world.armies import Armies
from battlesim.engine.world.battlefield import Battlefield


class Chain:
    """Starts their SimPy processes, links them, and finds each by its name."""

    def __init__(
        self,
        field: Battlefield,
        armies: Armies,
        foresight: Foresight,
        ledger: Ledger,
        post: Post,
        eyes: Eyes,
        doctrines: Mapping[str, Doctrine],
        holdings: Sequence[Holding],
    ) -> None:
        """`doctrines` has one for each headquarters; `holdings` are the objectives at the start."""
        self.commanders: dict[str, Commander] = {}
        self.brigades: dict[str, Brigade] = {}
        shared = field, armies, foresight, ledger, post
        lore = {side: lore_of(side, armies, field) for side in field.sides}
        for name, doctrine in doctrines.items():
            force = armies.forces[name]
            parent, beliefs = self.commanders.get(force.parent or ""), Beliefs(force.side, holdings)
            self.commanders[name] = Commander(
                force, parent, *shared, beliefs, doctrine, lore[force.side]
            )
        self._chiefs = [each for each in self.commanders.values() if each.parent is None]
        for name, unit in armies.units.items():
            commander = self.commanders[unit.command.name]
            brigade = Brigade(armies.forces[name], commander, *shared, eyes)
            self.brigades[name] = post.captors[name] = brigade
        for name in armies.forces:
            for superior in armies.superiors(name):
                self.commanders[superior].below[name] = self[name]
        for name, commander in self.commanders.items():
            commander.allies = [self.commanders[ally] for ally in armies.allies(name)]
        for order in field.setup.orders:
            sender = self[order.sender]
            if order.when is not None and sender.beliefs is None:
                sender.beliefs = Beliefs(sender.side, holdings)

    def __getitem__(self, name: str) -> Correspondent:
        return self.brigades.get(name) or self.commanders[name]

    def is_leaving(self, unit: Unit) -> bool:
        """Whether a unit's chief has resolved, of his own accord, to quit the field."""
        return _means_to_leave(self._chief_of(unit))

    def is_withdrawing(self, unit: Unit) -> bool:
        """Whether its chief is under any order to withdraw, his own or the scenario's."""
        mission = self._chief_of(unit).directive
        return mission is not None and mission.order.task.do == "withdraw"

    def _chief_of(self, unit: Unit) -> Commander:
        chief = self.brigades[unit.name].parent
        while chief.parent is not None:
            chief = chief.parent
        return chief

    def is_any_leaving(self, side: str) -> bool:
        """Whether any chief of a side has."""
        return any(each.side == side and _means_to_leave(each) for each in self._chiefs)

    def brief(self) -> None:
        """At the start every commander knows where his own troops are."""
        for commander in self.commanders.values():
            brigades = (force for force in commander.below.values() if force.aides is None)
            for force in (*commander.commands(), *brigades):
                commander.beliefs.friends[force.name] = force.state()


def _means_to_leave(chief: Commander) -> bool:
    mission = chief.directive
    is_his_own = mission is not None and mission.origin == "initiative"
    return is_his_own and mission is not None and mission.order.task.do == "withdraw"
