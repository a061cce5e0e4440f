"""The command phase: the turn is shared between old and new orders, and units are activated."""

from collections.abc import Iterator
from math import dist

from battlesim.core.protocols.systems import Activation, CommandSystem
from battlesim.core.records import Happened
from battlesim.core.units import Unit
from battlesim.engine.command.brigade import Brigade
from battlesim.engine.command.chain import Chain
from battlesim.engine.command.post import Post
from battlesim.engine.phases.endurance import Endurance
from battlesim.engine.phases.umpire import Umpire
from battlesim.engine.world.battlefield import Battlefield


class Command:
    """Opens and closes each turn of one battle."""

    def __init__(
        self,
        system: CommandSystem,
        field: Battlefield,
        chain: Chain,
        post: Post,
        umpire: Umpire,
        endurance: Endurance,
    ) -> None:
        self.system = system
        self._field = field
        self._chain = chain
        self._post = post
        self._umpire = umpire
        self._endurance = endurance
        self._dark = field.sky.is_dark(0)
        self._reordered: list[Brigade] = []

    def activations(self) -> Iterator[Activation]:
        """Open the turn, and give the command system's activations, one at a time."""
        field = self._field
        if field.sky.is_dark(field.now) != self._dark:
            self._dark = not self._dark
            field.record(Happened(field.now, "light", "night" if self._dark else "day"))
        field.traffic.drop_leavers(field.now)
        self._reordered = [b for b in self._chain.brigades.values() if b.changes]
        for brigade in self._reordered:
            brigade.divide_turn()
        self._endurance.set_pace()
        for activation in self.system.activations():
            for headquarters, unit in activation.generals:
                self._umpire.attach(headquarters, unit)
            for unit in activation.urge:
                self._urge(unit)
            yield activation

    def close_turn(self) -> None:
        """All have acted. From now on only each unit's latest order counts."""
        for brigade in self._reordered:
            brigade.close_turn()
        self._umpire.close_turn()

    def _urge(self, unit: Unit) -> None:
        """Have an ADC sent to a stalled unit, if its commander can see that it has stalled."""
        field, commander = self._field, self._chain.commanders[unit.command.name]
        if unit.urged_in > field.turn or unit.command.fallen:
            return
        near = dist(commander.at, unit.at) <= field.sight
        if near and field.ground.in_sight(*commander.at, *unit.at):
            self._post.urge(commander, unit)
