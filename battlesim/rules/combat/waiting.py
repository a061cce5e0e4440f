"""Attackers who stand before the enemy, and how long they have done so. Ours."""

from collections.abc import Callable

from battlesim.core.protocols.field import Field
from battlesim.core.units import Unit
from battlesim.core.words import ATTACKING
from battlesim.rules.combat.contact import is_within


def is_to_attack(unit: Unit) -> bool:
    """Whether a unit is under orders to attack, which it has yet to carry out."""
    return unit.intent.do in ATTACKING and not unit.intent.done


class Waits:
    """The turns in a row that each attacker has ended within its `metres` of the enemy."""

    def __init__(self, field: Field, metres: Callable[[Unit], float]) -> None:
        self._field = field
        self._metres = metres
        self._turns: dict[Unit, int] = {}

    def __getitem__(self, unit: Unit) -> int:
        return self._turns.get(unit, 0)

    def end(self, unit: Unit) -> None:
        """End the wait of a unit that has fought."""
        self._turns.pop(unit, None)

    def count_turn(self) -> None:
        """Add a turn to the wait of each attacker who is near the enemy, and end all others."""
        self._turns = {
            unit: self[unit] + 1
            for unit in self._field.units()
            if unit.threat is not None
            and is_to_attack(unit)
            and is_within(unit, unit.threat, self._metres(unit))
        }
