"""The choices that a player would make: where an attacker stands, and when it goes in."""

from battlesim.core.measures import SLACK
from battlesim.core.units import Unit, gap
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.combat.odds_table.counters import Counters
from battlesim.rules.combat.odds_table.odds import Odds


class Judgement:
    """The tactical choices of one battle. None of them rolls a die."""

    def __init__(self, counters: Counters, odds: Odds) -> None:
        self._counters = counters
        self._odds = odds
        self._field = counters.field
        self._contact = counters.numbers.contact
        self._rule = rule = counters.numbers.tactics
        # Less a hair, so that rounding does not keep equals apart.
        self._wanted = odds.table.position(rule.odds) - 1e-9
        self._least = min(odds.table.position(rule.impatient) - 1e-9, self._wanted)

    def fighting_range(self, unit: Unit) -> float:
        """Foot stand where their skirmishers reach, and horse out of musket shot."""
        counter = self._counters[unit]
        if unit.branch == "guns":
            return max(counter.gun_reach * self._rule.gun_range, self._contact)
        return max(counter.musket or self._rule.horse_wait, self._contact)

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether the column is good enough, alone or with the friends who attack that enemy."""
        if unit.branch == "guns" or unit.status not in OBEYING:
            return False
        if enemy.status not in OBEYING:
            return True
        rule, waited = self._rule, self._counters[unit].waited
        if waited >= 2 * rule.patience:
            return True
        hopeless = unit.branch == "horse" and enemy.formation == "square"
        needed = self._least if waited >= rule.patience and not hopeless else self._wanted
        if self._column([unit], enemy) >= needed:
            return True
        if gap(unit, enemy) > rule.near:
            return False
        friends = [
            friend
            for _, friend in self._field.enemies_near(enemy, rule.near)
            if friend is not unit and friend.branch == unit.branch and self._goes_for(friend, enemy)
        ]
        return bool(friends) and self._column([unit, *friends], enemy) >= needed

    def _goes_for(self, unit: Unit, enemy: Unit) -> bool:
        return (
            unit.threat is enemy
            and unit.intent.do in ATTACKING
            and unit.status in OBEYING
            and unit.halted_in < self._field.turn
        )

    def _column(self, units: list[Unit], enemy: Unit) -> float:
        odds, touching = self._odds, self._contact + SLACK
        attackers = [
            odds.rate(unit, enemy, presses=True, pressed=False, has_run=gap(unit, enemy) > touching)
            for unit in units
        ]
        defender = odds.rate(enemy, units[0], presses=False, pressed=True, has_run=False)
        return odds.position(*odds.parties(attackers, [defender]))

    def count_wait(self, unit: Unit) -> None:
        """As a turn ends, count it for an attacker who has spent it before the enemy."""
        counter, threat = self._counters[unit], unit.threat
        near = max(self._rule.near, self.fighting_range(unit)) + SLACK
        waiting = threat is not None and gap(unit, threat) <= near
        counter.waited = counter.waited + 1 if waiting else 0
