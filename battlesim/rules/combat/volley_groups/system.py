"""The parts of the system, put together behind the engine's protocol."""

from collections.abc import Sequence
from typing import ClassVar

from battlesim.core.dice import Dice
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Outcome
from battlesim.core.protocols.systems import Activation, Numbers
from battlesim.core.units import Unit
from battlesim.rules.combat.volley_groups.fire import Firing
from battlesim.rules.combat.volley_groups.forecast import forecast
from battlesim.rules.combat.volley_groups.melee import CloseCombat
from battlesim.rules.combat.volley_groups.morale import Morale
from battlesim.rules.combat.volley_groups.numbers import VolleyNumbers
from battlesim.rules.combat.volley_groups.recovery import Recovery
from battlesim.rules.combat.volley_groups.roster import Roster
from battlesim.rules.combat.volley_groups.tactics import Judgement


class VolleyGroups:
    """A `CombatSystem` whose currency is figures."""

    name: ClassVar[str] = "volley-groups"
    schema: ClassVar[type[Numbers]] = VolleyNumbers
    forms_square = True

    def __init__(self, numbers: VolleyNumbers, field: Field, dice: Dice) -> None:
        self._field = field
        self._roster = roster = Roster(numbers, field, dice)
        self._firing = Firing(roster)
        self._melees = CloseCombat(roster)
        self._morale = Morale(roster)
        self._recovery = Recovery(roster, self._morale)
        self._judgement = Judgement(roster, self._melees, self._morale)
        self.contact = roster.contact
        self.forecast = forecast(numbers)

    def reach(self, unit: Unit) -> float:
        """The farthest that a unit's small arms or guns carry."""
        return self._roster[unit].reach

    def fighting_range(self, unit: Unit) -> float:
        """Foot stand at short range, guns in their second band, and horse out of musket shot."""
        return self._roster[unit].stands_at

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether the odds, a long wait or empty pouches call for cold steel."""
        return self._judgement.should_close(unit, enemy)

    def needs_rally(self, unit: Unit) -> bool:
        """Whether a granted rally could stop a unit's rout, or steady it."""
        return self._recovery.needs_rally(unit)

    def fight(self, activation: Activation) -> list[Outcome]:
        """The fire of the activated units, and the closing fire of those whom they charge."""
        return self._firing.exchange(activation)

    def melee(self, activation: Activation) -> list[Outcome]:
        """The close combats of the activated units."""
        return self._melees.resolve(activation)

    def morale(self) -> list[Outcome]:
        """The tests that are due, then the pursuits and counter-attacks that they allow."""
        outcomes: list[Outcome] = []
        bouts = self._melees.bouts
        if bouts or self._roster.hurt:
            results = self._morale.tests(bouts, outcomes)
            for bout in bouts:
                outcomes += self._judgement.follow_ups(bout, results)
            if not bouts:
                outcomes += self._judgement.counter_attacks(results)
            bouts.clear()
        return outcomes

    def rally(self, units: Sequence[Unit]) -> list[Outcome]:
        """One more test for each router; a unit shaken only by a failed test steadies."""
        return [outcome for unit in units for outcome in self._recovery.rally(unit)]

    def end_turn(self, rallies: bool) -> list[Outcome]:
        """Routers test and run, and spent units retire. With `rallies`, shakes wear off."""
        self._firing.mark_positions()
        self._roster.waits.count_turn()
        outcomes: list[Outcome] = []
        for unit in self._field.units():
            if unit.status != "steady":
                outcomes += self._recovery.end_turn(unit, rallies)
        return outcomes
