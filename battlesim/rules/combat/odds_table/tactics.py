"""The choices that a player would make: where an attacker stands, and when it goes in."""

from math import inf

from battlesim.core.measures import SLACK
from battlesim.core.protocols.outcomes import Retreat
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.odds_table.odds import Odds, Rating
from battlesim.rules.combat.odds_table.roster import Roster
from battlesim.rules.combat.waiting import is_to_attack

_RAGGED = 50.0  # Metres by which a brigade may lag behind its place, and still have come up.


class Judgement:
    """The tactical choices of one battle. None of them rolls a die."""

    def __init__(self, roster: Roster, odds: Odds) -> None:
        self._roster = roster
        self._odds = odds
        self._field = roster.field
        self._contact = roster.numbers.contact
        self._rule = rule = roster.numbers.tactics
        # Less a hair, so that rounding does not keep equals apart.
        self._wanted = odds.table.position(rule.odds) - 1e-9
        self._least = min(odds.table.position(rule.impatient) - 1e-9, self._wanted)

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether the column is good enough, alone or with the friends who attack that enemy.

        Those who have come up judge the same column by the same clock, and so go in together.
        """
        if unit.branch == "guns" or unit.status not in OBEYING:
            return False
        if enemy.status not in OBEYING:
            return True
        attackers = [unit, *self._comrades(unit, enemy)]
        needed = self._needed(attackers, enemy)
        if needed == -inf:
            return True
        odds = self._odds
        defender = odds.rate(enemy, unit, presses=False, pressed=True, has_run=False)
        if odds.alone(self._rate(unit, enemy), defender) >= needed:
            return True
        if len(attackers) == 1:
            return False
        ratings = [self._rate(one, enemy) for one in attackers if self._is_up(one, enemy)]
        return bool(ratings) and odds.position(*odds.parties(ratings, [defender])) >= needed

    def draw_back(self, attackers: list[Unit], position: float) -> list[Retreat]:
        """How attackers leave a contact whose column is hopeless; nothing, if they fight.

        Wings brush as lines wheel, and friends fail to come. Only the fresh who meant it go on.
        """
        if position >= self._least:
            return []
        retreats = []
        for unit in attackers:
            meant_it = unit.assaulting is not None and self._is_fresh(unit)
            if meant_it or not is_to_attack(unit) or not (foes := self._field.in_contact(unit)):
                return []
            away_from = foes[0].nearest_to(unit.x, unit.y)
            if self._field.line_of_retreat(unit, away_from, self._contact) is None:
                return []
            retreats.append(Retreat(unit, away_from, self._contact))
        return retreats

    def _comrades(self, unit: Unit, enemy: Unit) -> list[Unit]:
        """The friends of a unit's branch who attack the same enemy, if all are near him."""
        near = self._rule.near + SLACK
        if not is_within(unit, enemy, near):
            return []
        return [
            friend
            for friend in self._field.around(unit.side, enemy.x, enemy.y, near + enemy.berth)
            if friend.threat is enemy
            and friend is not unit
            and friend.branch == unit.branch
            and friend.status in OBEYING
            and is_to_attack(friend)
            and is_within(friend, enemy, near)
        ]

    def _needed(self, attackers: list[Unit], enemy: Unit) -> float:
        """The worst column at which attackers go in, by the wait of the last of them to come."""
        patience, on_horse = self._rule.patience, attackers[0].branch == "horse"
        waited = min([self._roster.waits[unit] for unit in attackers])
        tries = waited >= 2 * patience and all(map(self._is_fresh, attackers))
        if tries and not (on_horse and self._roster.is_garrison(enemy, attackers[0])):
            return -inf  # An order is tried once, however hopeless.
        eager = waited >= patience
        if on_horse and enemy.formation == "square":
            eager = False
        elif on_horse and enemy.branch == "foot":
            eager = True  # Foot who are out of square will not stay so.
        return self._least if eager else self._wanted

    def _is_fresh(self, unit: Unit) -> bool:
        return unit.status == "steady" and unit not in self._roster.thrown_back

    def _is_up(self, unit: Unit, enemy: Unit) -> bool:
        """Whether a unit can reach the enemy this turn: from its place, or over open ground."""
        field, metres = self._field, self._roster[unit].stands_at + _RAGGED
        if field.ground.terrain(*unit.at) == field.ground.terrain(*enemy.at) == "open":
            metres = max(metres, self._contact + field.full_move(unit, unit.formation) * unit.pace)
        return (
            unit.halted_in < field.turn
            and is_within(unit, enemy, metres)
            and field.can_meet(unit.at, enemy.at)
        )

    def _rate(self, unit: Unit, enemy: Unit) -> Rating:
        has_run = not is_within(unit, enemy, self._contact + SLACK)
        return self._odds.rate(unit, enemy, presses=True, pressed=False, has_run=has_run)

    def end_turn(self) -> None:
        """Count the waits. Troops whose attack is over begin the next one afresh."""
        self._roster.waits.count_turn()
        self._roster.thrown_back = set(filter(is_to_attack, self._roster.thrown_back))
