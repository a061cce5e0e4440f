"""The parts of the system behind the engine's protocol, with its rallies and its tactics."""

from collections.abc import Iterator, Sequence
from math import fsum
from typing import ClassVar

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Become, Outcome, Retreat
from battlesim.core.protocols.systems import Activation, Numbers
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.disorder_points.close_combat import CloseCombats
from battlesim.rules.combat.disorder_points.fire import Firing
from battlesim.rules.combat.disorder_points.forecast import forecast
from battlesim.rules.combat.disorder_points.numbers import DisorderNumbers
from battlesim.rules.combat.disorder_points.odds import Odds
from battlesim.rules.combat.disorder_points.roster import Roster
from battlesim.rules.combat.waiting import is_to_attack


class DisorderPoints:
    """A `CombatSystem` whose currency is disorder points."""

    name: ClassVar[str] = "disorder-points"
    schema: ClassVar[type[Numbers]] = DisorderNumbers
    forms_square = True

    def __init__(self, numbers: DisorderNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._dice = dice
        self._roster = roster = Roster(numbers, field, dice)
        self._odds = Odds(roster)
        self._firing = Firing(roster)
        self._close_combats = CloseCombats(roster, self._odds)
        self.contact = roster.contact
        self.forecast = forecast(numbers)

    def reach(self, unit: Unit) -> float:
        """The farthest that a unit's skirmishers or guns carry. Horse do not fire."""
        sheet = self._roster[unit]
        return max(sheet.musket_reach, sheet.gun_reach)

    def fighting_range(self, unit: Unit) -> float:
        """Foot and guns stand just within their range, and horse out of musket shot."""
        return self._roster[unit].stands_at

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether the odds, a long wait or empty pouches call for going in."""
        rule = self._numbers.tactics
        if unit.branch == "guns" or unit.status not in OBEYING:
            return False
        if unit.branch == "foot" and unit.cartridges <= 0:
            return True
        if unit.branch == "foot" and (enemy.branch == "horse" or unit.formation == "square"):
            return False
        needed = rule.impatient if self._roster.waits[unit] >= rule.patience else rule.chance
        support = rule.support * self._horse_at_hand(unit, enemy) if unit.branch == "horse" else 0
        return self._odds.chance(unit, enemy, support) >= needed

    def _horse_at_hand(self, unit: Unit, enemy: Unit) -> float:
        """The size of the other horse who could charge the same enemy in this turn."""
        charge = self._field.full_move(unit, "line")
        return fsum(
            self._roster.size(friend)
            for friend in self._field.around(unit.side, enemy.x, enemy.y, charge + enemy.berth)
            if friend.threat is enemy
            and friend is not unit
            and friend.branch == "horse"
            and is_to_attack(friend)
            and is_within(friend, enemy, charge + SLACK)
        )

    def needs_rally(self, unit: Unit) -> bool:
        """Whether a unit has points, has not fought this turn, and is well clear of the enemy."""
        field = self._field
        if not self._roster[unit].points or unit.status not in OBEYING:
            return False
        # The field stretches every range by its slack; exactly the distance is clear.
        clear = self._numbers.rally.clear * self._numbers.scale - 2 * SLACK
        fought = field.turn in (unit.fired_in, unit.melee_in)
        threat = unit.threat
        pressed = threat is not None and threat.status in OBEYING and is_within(unit, threat, clear)
        return not (fought or pressed or field.enemies_near(unit, clear))

    def fight(self, activation: Activation) -> list[Outcome]:
        """The fire of the activated units."""
        return self._firing.exchange(activation)

    def melee(self, activation: Activation) -> list[Outcome]:
        """The close combats of the activated units."""
        return self._close_combats.resolve(activation)

    def morale(self) -> tuple[()]:
        """There are no tests: disorder points are all the morale that the game has."""
        return ()

    def rally(self, units: Sequence[Unit]) -> list[Outcome]:
        """Each unit that may rally rolls a die to remove points."""
        return [gain for unit in units if self.needs_rally(unit) for gain in self._rally(unit)]

    def end_turn(self, rallies: bool) -> list[Outcome]:
        """Attackers count their wait. With `rallies`, each army's general rallies one unit."""
        self._roster.waits.count_turn()
        outcomes = list(self._ride_off())
        return outcomes + self.rally(self._generals_choices()) if rallies else outcomes

    def _rally(self, unit: Unit) -> Iterator[Outcome]:
        roster, sheet = self._roster, self._roster[unit]
        roll = self._dice.die(unit.name, "rally")
        earned = self._numbers.rally.removes[roll - 1] * roster.size(unit)
        removed = min(self._dice.whole(unit.name, "rally points", earned), sheet.points)
        sheet.points -= removed
        if self._field.listening:
            text = f"rolls {roll}, removes {removed}, and has {sheet.points} left"
            self._field.note(unit.name, "rally", text)
        if unit.status == "shaken" and not roster.is_shaken(unit):
            yield Become(unit, "steady", "rallied")

    def _generals_choices(self) -> list[Unit]:
        """For each army whose general is free, the most disordered unit that he could rally."""
        roster = self._roster
        worn = [unit for unit in self._field.units() if unit in roster and roster[unit].points]
        chosen: dict[Headquarters, Unit] = {}
        for unit in sorted(worn, key=roster.rating, reverse=True):
            top = unit.command
            while top.parent is not None:
                top = top.parent
            free = not top.fallen and top.leading in (None, unit)
            if free and top not in chosen and self.needs_rally(unit):
                chosen[top] = unit
        return list(chosen.values())

    def _ride_off(self) -> Iterator[Outcome]:
        """Attacking horse that dare not charge ride out of the enemy's musketry."""
        turn = self._field.turn
        for unit in self._field.units():
            if (
                unit.branch == "horse"
                and unit.moved_in < turn == unit.under_fire_in
                and unit.intent.do in ATTACKING
                and (enemy := unit.threat) is not None
                and is_within(unit, enemy, self._roster[enemy].musket_reach + SLACK)
                and not self.should_close(unit, enemy)
            ):
                yield Retreat(unit, enemy.nearest_to(unit.x, unit.y), self._roster.horse_wait)
