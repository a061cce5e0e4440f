"""The odds table's parts, joined to the engine's protocol."""

from collections.abc import Sequence
from typing import ClassVar

from battlesim.core.dice import Dice
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Outcome
from battlesim.core.protocols.systems import Activation, Numbers
from battlesim.core.units import Unit
from battlesim.rules.combat.odds_table.close_combat import CloseCombat
from battlesim.rules.combat.odds_table.fire import Firing
from battlesim.rules.combat.odds_table.forecast import forecast
from battlesim.rules.combat.odds_table.morale import Morale
from battlesim.rules.combat.odds_table.numbers import OddsNumbers
from battlesim.rules.combat.odds_table.odds import Odds
from battlesim.rules.combat.odds_table.roster import Roster
from battlesim.rules.combat.odds_table.tactics import Judgement


class OddsTable:
    """A `CombatSystem` whose currency is steps."""

    name: ClassVar[str] = "odds-table"
    schema: ClassVar[type[Numbers]] = OddsNumbers
    forms_square = True

    def __init__(self, numbers: OddsNumbers, field: Field, dice: Dice) -> None:
        self._field = field
        self._roster = roster = Roster(numbers, field, dice)
        odds = Odds(roster)
        self._firing = Firing(roster)
        self._judgement = Judgement(roster, odds)
        self._combats = CloseCombat(roster, odds, self._judgement)
        self._morale = Morale(roster)
        self.contact = numbers.contact
        self.forecast = forecast(numbers)

    def reach(self, unit: Unit) -> float:
        """The farthest that a unit's skirmishers or guns carry."""
        sheet = self._roster[unit]
        return max(sheet.musket, sheet.gun_reach)

    def fighting_range(self, unit: Unit) -> float:
        """Foot wait for better odds where their skirmishers reach, and horse out of shot."""
        return self._roster[unit].stands_at

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether the odds are good enough, for the time that the unit has waited."""
        return self._judgement.should_close(unit, enemy)

    def needs_rally(self, unit: Unit) -> bool:
        """Whether a unit is shaken or broken, and may try to rally where it stands."""
        return self._morale.needs_rally(unit)

    def fight(self, activation: Activation) -> list[Outcome]:
        """The bombardment and skirmishing of the activated units."""
        return self._firing.exchange(activation)

    def melee(self, activation: Activation) -> list[Outcome]:
        """The close combats of the activated units, on the odds table."""
        return self._combats.resolve(activation)

    def morale(self) -> list[Outcome]:
        """The checks, retreats and advances that follow from the fire or combat just applied."""
        struck, verdicts = self._firing.struck, self._combats.verdicts
        if not struck and not verdicts:
            return []
        outcomes = [*self._morale.after_fire(struck), *self._morale.after_combat(verdicts)]
        struck.clear()
        verdicts.clear()
        return outcomes

    def rally(self, units: Sequence[Unit]) -> list[Outcome]:
        """One attempt to rally for each unit."""
        return [outcome for unit in units for outcome in self._morale.rally(unit)]

    def end_turn(self, rallies: bool) -> list[Outcome]:
        """Broken units run. With `rallies`, every unit that may first tries to rally."""
        self._combats.end_turn()
        outcomes: list[Outcome] = []
        for unit in self._field.units():
            if unit.status != "steady":
                rallied = self._morale.rally(unit) if rallies else []
                broken = unit.status == "routing" and not rallied
                outcomes += self._morale.run_on(unit) if broken else rallied
        self._judgement.end_turn()
        return outcomes
