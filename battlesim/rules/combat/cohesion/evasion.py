"""Those who do not wait for the bayonet: skirmishers give ground, and gunners limber up."""

from collections.abc import Iterator, Sequence

from battlesim.core.dice import Dice
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Outcome, Retreat
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.rules.combat.cohesion.fire import Firing
from battlesim.rules.combat.cohesion.numbers import AssaultNumbers
from battlesim.rules.combat.cohesion.state import States, face_shown

_CEASES_EARLY = 0.5  # Ours: of the fire that meets an assault.


class Evasion:
    """Of one battle. Nobody gets away from horse."""

    def __init__(
        self, rule: AssaultNumbers, field: Field, dice: Dice, states: States, firing: Firing
    ) -> None:
        self._rule = rule
        self._field = field
        self._dice = dice
        self._states = states
        self._firing = firing

    def is_open_to(self, target: Unit, going_in: Sequence[Unit]) -> bool:
        """Whether these are guns or a screen, with only foot coming at them, and a way back."""
        is_a_screen = target.intent.do == "screen" and target.formation == "open_order"
        return (
            (is_a_screen or target.branch == "guns")
            and target.status in OBEYING
            and all(unit.branch == "foot" for unit in going_in)
            and bool(self._field.line_of_retreat(target, going_in[0].at, self._rule.recoil_metres))
        )

    def limbers(self, guns: Unit, going_in: Sequence[Unit]) -> bool:
        """Whether a battery is in time. It never is, with the enemy on its flank."""
        is_faced = all(face_shown(self._states[guns], unit) == "front" for unit in going_in)
        return is_faced and self._dice.chance(guns.name, "limber", self._rule.limbers)

    def slip_away(self, target: Unit, going_in: Sequence[Unit]) -> Iterator[Outcome]:
        """They fire as the enemy comes on, and are gone before he arrives."""
        for unit in going_in:
            for shot in self._firing.at_the_charge(target, unit, _CEASES_EARLY / len(going_in)):
                yield from self._firing.land(shot)
        yield Retreat(target, going_in[0].at, self._rule.recoil_metres)
