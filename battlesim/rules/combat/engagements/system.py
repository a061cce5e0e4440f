"""The parts of the system behind the engine's protocol, and the choice of when to assault."""

from collections.abc import Sequence
from typing import ClassVar

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Outcome
from battlesim.core.protocols.systems import Activation, Numbers
from battlesim.core.units import Unit, gap
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.engagements.aftermath import Aftermath
from battlesim.rules.combat.engagements.bombardment import Gunnery
from battlesim.rules.combat.engagements.fighting import Fights
from battlesim.rules.combat.engagements.forecast import forecast
from battlesim.rules.combat.engagements.numbers import EngagementNumbers
from battlesim.rules.combat.engagements.rally import Rallies
from battlesim.rules.combat.engagements.roster import Roster
from battlesim.rules.combat.engagements.square import Party, beside, brigade_dice
from battlesim.rules.combat.waiting import is_to_attack

_STRIKING_MOVES = 1.5  # An enemy more full moves off than this cannot be assaulted yet.


class Engagements:
    """A `CombatSystem` whose currency is hits."""

    name: ClassVar[str] = "engagements"
    schema: ClassVar[type[Numbers]] = EngagementNumbers
    forms_square = False
    """A brigade's squares are in its dice: it and the cavalry that it faces roll one each."""

    def __init__(self, numbers: EngagementNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._roster = roster = Roster(numbers, field, dice)
        self._gunnery = Gunnery(roster)
        self._fights = Fights(roster)
        self._rallies = Rallies(roster)
        self.contact = numbers.contact
        self.forecast = forecast(numbers)

    def reach(self, unit: Unit) -> float:
        """The range of a unit's guns. Nothing else shoots beyond its own square."""
        return self._gunnery.reach if unit.guns else 0.0

    def fighting_range(self, unit: Unit) -> float:
        """The next square: guns are at their best there, and brigades wait there to go in."""
        return self._numbers.square * (1.25 if unit.branch == "guns" else 1)

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """A brigade goes in at fair odds; at any, rather than wait long or wait under gunfire."""
        if unit.branch == "guns":
            return False
        rule, roster, metres = self._numbers.tactics, self._roster, gap(unit, enemy)
        if roster.waits[unit] >= rule.patience or roster[unit].bombarded_in >= self._field.turn - 1:
            return True
        if metres <= self.contact + SLACK:
            return True
        if metres > _STRIKING_MOVES * self._field.full_move(unit, "column"):
            return False
        attackers = [unit] + [
            friend
            for friend in self._field.around(
                unit.side, unit.x, unit.y, metres + self.contact + unit.berth
            )
            if friend.threat is enemy
            and friend is not unit
            and friend.branch != "guns"
            and is_to_attack(friend)
            and is_within(unit, friend, metres + self.contact + SLACK)
        ]
        seen = [foe for foe in beside(self._roster, enemy) if self._field.sees(unit, foe)]
        ours, theirs = Party(attackers, attackers, attacking=True), Party([enemy, *seen])
        return self._worth(ours, theirs) >= rule.odds * self._worth(theirs, ours)

    def _worth(self, own: Party, enemy: Party) -> float:
        """The hits that a party can expect to give in a round, times those that it can stand."""
        roster, rule = self._roster, self._numbers.engagement
        given = endurance = 0.0
        for unit in own.units:
            sheet = roster[unit]
            if unit.branch == "guns":
                dice, sides = sheet.guns, rule.guns
            else:
                dice = brigade_dice(roster, unit, own, enemy, False)[0] * sheet.size
                sides = self._numbers.troops[unit.quality].combat
            given += dice * max(0, sides + 1 - rule.needs) / sides
            endurance += sheet.endurance
        return given * endurance

    def needs_rally(self, unit: Unit) -> bool:
        """Whether a unit has a hit to remove, and is clear of the enemy."""
        return self._rallies.may_rally(unit)

    def fight(self, activation: Activation) -> list[Outcome]:
        """Bombardment."""
        return self._gunnery.bombard(activation)

    def melee(self, activation: Activation) -> list[Outcome]:
        """Skirmishes and engagements."""
        return self._fights.resolve(activation)

    def morale(self) -> list[Outcome]:
        """The checks after each engagement, and what comes of them. Bombardment calls for none."""
        outcomes: list[Outcome] = []
        for engagement in self._fights.fought:
            outcomes += Aftermath(self._roster, engagement).outcomes()
        self._fights.fought.clear()
        return outcomes

    def rally(self, units: Sequence[Unit]) -> list[Outcome]:
        """A die for each unit, to remove a hit."""
        return self._rallies.rally(units)

    def end_turn(self, rallies: bool) -> list[Outcome]:
        """Count the waits. With `rallies`, those who have done nothing else this turn rally."""
        self._roster.waits.count_turn()
        turn, units = self._field.turn, self._field.units() if rallies else ()
        resting = [u for u in units if u.casualties and max(u.moved_in, u.fired_in) < turn]
        return self._rallies.rally(resting)
