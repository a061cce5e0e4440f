"""The Corsican Ogre's command: everybody moves at once, and then everybody fights at once."""

from collections.abc import Iterator
from typing import ClassVar

from pydantic import NonNegativeFloat

from battlesim.core.dice import Dice
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.systems import Activation, Numbers
from battlesim.rules.command.generals import join_the_fight


class SimultaneousNumbers(Numbers):
    """A commander within `general_metres` may join a unit in action."""

    general_metres: NonNegativeFloat


class Simultaneous:
    """A `CommandSystem` with one activation a turn, of every unit."""

    name: ClassVar[str] = "simultaneous"
    schema: ClassVar[type[Numbers]] = SimultaneousNumbers
    grants_rallies = False

    def __init__(self, numbers: SimultaneousNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field

    def activations(self) -> Iterator[Activation]:
        generals = join_the_fight(self._field, self._numbers.general_metres)
        yield Activation(
            self._field.units(), move=1, fire=1, close=True, melee=True, generals=generals
        )
