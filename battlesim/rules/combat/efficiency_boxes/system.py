"""The parts of the system behind the engine's protocol, and the choices of an attacker."""

from collections.abc import Sequence
from typing import ClassVar

from battlesim.core.dice import Dice
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Outcome
from battlesim.core.protocols.systems import Activation, Numbers
from battlesim.core.units import Unit
from battlesim.rules.combat.efficiency_boxes.fire import Firing
from battlesim.rules.combat.efficiency_boxes.forecast import forecast
from battlesim.rules.combat.efficiency_boxes.melee import CloseAssault
from battlesim.rules.combat.efficiency_boxes.morale import Morale
from battlesim.rules.combat.efficiency_boxes.numbers import BoxesNumbers
from battlesim.rules.combat.efficiency_boxes.roster import Roster
from battlesim.rules.combat.shelter import shelter


class EfficiencyBoxes:
    """A `CombatSystem` whose currency is points, boxes and markers."""

    name: ClassVar[str] = "efficiency-boxes"
    schema: ClassVar[type[Numbers]] = BoxesNumbers
    forms_square = True

    def __init__(self, numbers: BoxesNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._dice = dice
        self._roster = roster = Roster(numbers, field, dice)
        self._firing = Firing(roster)
        self._assaults = CloseAssault(roster)
        self._morale = Morale(roster)
        self.contact = roster.contact
        self.forecast = forecast(numbers)

    def reach(self, unit: Unit) -> float:
        """The farthest that a unit's muskets or guns carry. Horsemen do not fire."""
        return self._roster[unit].reach

    def fighting_range(self, unit: Unit) -> float:
        """Foot stand within their best range, guns within their second, and horse out of shot."""
        return max(self._roster[unit].stands_at, self.contact)

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether the odds are good, or are fair and standing off would be worse."""
        rule, field = self._numbers.tactics, self._field
        if unit.branch == "guns":
            return False
        if unit.branch == "horse":
            needed, pressed = rule.horse_odds, unit.under_fire_in >= field.turn - 1
            pressed &= enemy.formation != "square"
        elif unit.cartridges <= 0:
            needed, pressed = rule.foot_odds, True
        elif enemy.branch == "horse":
            return False
        else:
            needed, pressed = rule.foot_odds, shelter(field.ground, enemy, unit) != "none"
        return self._assaults.odds(unit, enemy) >= (rule.pressed_odds if pressed else needed)

    def needs_rally(self, unit: Unit) -> bool:
        """Whether a unit carries casualty markers."""
        return self._roster[unit].markers > 0

    def fight(self, activation: Activation) -> list[Outcome]:
        """The volleys that the activated units have left after moving."""
        return self._firing.exchange(activation)

    def melee(self, activation: Activation) -> list[Outcome]:
        """The close assaults of the activated units."""
        return self._assaults.resolve(activation)

    def morale(self) -> list[Outcome]:
        """The markers and tests of those who have just lost a box."""
        return self._morale.tests()

    def rally(self, units: Sequence[Unit]) -> list[Outcome]:
        """A logistics phase for these units: their markers come off."""
        return [outcome for unit in units for outcome in self._morale.clear_markers(unit)]

    def end_turn(self, rallies: bool) -> list[Outcome]:
        """With `rallies`, each side dices for a logistics phase of its own."""
        outcomes: list[Outcome] = []
        for side in self._field.sides if rallies else ():
            if self._dice.chance(side, "logistics", self._numbers.morale.logistics):
                outcomes += self.rally(self._field.units(side))
        return outcomes
