"""The morale phase: tests after fighting, rallies, and the flight of those who run."""

from battlesim.core.protocols.systems import Activation, CombatSystem, CommandSystem
from battlesim.engine.phases.umpire import Umpire


class Morale:
    """The morale of one battle, which is the combat system's to reckon."""

    def __init__(self, system: CombatSystem, command: CommandSystem, umpire: Umpire) -> None:
        self._system = system
        self._command = command
        self._umpire = umpire

    def after_fire(self, activation: Activation) -> None:
        """The tests that the fire has called for. What the firers had moved is then paid for."""
        self._umpire.apply(self._system.morale())
        self._umpire.forget_moves(activation.units)

    def after_melee(self, activation: Activation) -> None:
        """The tests that the close combat has called for. The assaults are then over."""
        self._umpire.apply(self._system.morale())
        self._umpire.end_assaults(activation.units)

    def rally(self, activation: Activation) -> None:
        """The rallies that the command system has granted."""
        self._umpire.apply(self._system.rally(activation.rally))

    def end_turn(self) -> None:
        """Routers run. Unless the command system grants rallies, whoever may rallies now."""
        self._umpire.apply(self._system.end_turn(not self._command.grants_rallies))
