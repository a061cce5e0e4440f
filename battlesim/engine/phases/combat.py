"""The combat phase: the combat system rolls for fire or close combat, and the umpire applies it."""

from battlesim.core.protocols.systems import Activation, CombatSystem
from battlesim.engine.phases.umpire import Umpire


class Combat:
    """The fighting of one battle."""

    def __init__(self, system: CombatSystem, umpire: Umpire) -> None:
        self._system = system
        self._umpire = umpire

    def fire(self, activation: Activation) -> None:
        """The activated units shoot."""
        self._umpire.apply(self._system.fight(activation))

    def melee(self, activation: Activation) -> None:
        """Those of them who are in contact fight hand to hand."""
        self._umpire.apply(self._system.melee(activation))
