"""The choices that a player would make: where an attacker stands, and when it goes in."""

from battlesim.core.measures import SLACK
from battlesim.core.units import Unit
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.odds_table.counters import Counters
from battlesim.rules.combat.odds_table.odds import Odds, Rating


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

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether the column is good enough, alone or with the friends who attack that enemy."""
        if unit.branch == "guns" or unit.status not in OBEYING:
            return False
        if enemy.status not in OBEYING:
            return True
        rule, waited = self._rule, self._counters[unit].waited
        if waited >= 2 * rule.patience:
            return True
        eager = waited >= rule.patience
        if unit.branch == "horse" and enemy.formation == "square":
            eager = False
        elif unit.branch == "horse" and enemy.branch == "foot":
            eager = True  # Foot who are out of square will not stay so.
        needed = self._least if eager else self._wanted
        odds, attacker = self._odds, self._rate(unit, enemy)
        defender = odds.rate(enemy, unit, presses=False, pressed=True, has_run=False)
        if odds.alone(attacker, defender) >= needed:
            return True
        if not is_within(unit, enemy, rule.near):
            return False
        friends = [
            self._rate(friend, enemy)
            for friend in self._field.around(unit.side, enemy.x, enemy.y, rule.near)
            if friend.threat is enemy and friend is not unit and self._joins(friend, unit, enemy)
        ]
        return bool(friends) and (
            odds.position(*odds.parties([attacker, *friends], [defender])) >= needed
        )

    def _joins(self, friend: Unit, unit: Unit, enemy: Unit) -> bool:
        return (
            friend.branch == unit.branch
            and friend.intent.do in ATTACKING
            and friend.status in OBEYING
            and friend.halted_in < self._field.turn
            and is_within(friend, enemy, self._rule.near + SLACK)
        )

    def _rate(self, unit: Unit, enemy: Unit) -> Rating:
        has_run = not is_within(unit, enemy, self._contact + SLACK)
        return self._odds.rate(unit, enemy, presses=True, pressed=False, has_run=has_run)

    def count_wait(self, unit: Unit) -> None:
        """As a turn ends, count it for an attacker who has spent it before the enemy."""
        counter, threat = self._counters[unit], unit.threat
        waiting = threat is not None and is_within(
            unit, threat, max(self._rule.near, counter.stands_at) + SLACK
        )
        counter.waited = counter.waited + 1 if waiting else 0
