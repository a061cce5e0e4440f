"""The choices that a player would make: where to stand, when to go in, and whom to follow up."""

from collections.abc import Iterator, Mapping
from math import hypot, inf

from battlesim.core.protocols.outcomes import FollowUp, Halt, Outcome
from battlesim.core.units import Unit, aspect, gap
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.combat.shelter import shelter
from battlesim.rules.combat.volley_groups.arithmetic import Result
from battlesim.rules.combat.volley_groups.melee import Bout, CloseCombat
from battlesim.rules.combat.volley_groups.morale import Morale
from battlesim.rules.combat.volley_groups.roster import Roster


class Judgement:
    """The tactical choices of one battle. None of them rolls a die."""

    def __init__(self, roster: Roster, melees: CloseCombat, morale: Morale) -> None:
        self._roster = roster
        self._melees = melees
        self._morale = morale
        self._numbers = roster.numbers
        self._rule = roster.numbers.tactics
        self._field = roster.field
        self._too_far = self._rule.too_far * roster.numbers.scale

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether an attacker would now go in hand to hand."""
        if unit.branch == "guns" or unit.status not in OBEYING:
            return False
        if enemy.status not in OBEYING:
            return True
        if hypot(enemy.x - unit.x, enemy.y - unit.y) > self._too_far:
            return False
        waited = self._roster.waits[unit]
        if unit.branch == "horse":
            needed = self._odds_for_horse(unit, enemy, waited)
        else:
            needed = self._odds_for_foot(unit, enemy, waited)
        return needed == 0 or (needed < inf and self._melees.odds(unit, enemy) >= needed)

    def _odds_for_foot(self, unit: Unit, enemy: Unit, waited: int) -> float:
        rule = self._rule
        if unit.cartridges <= 0 or waited >= 2 * rule.patience:
            return 0.0
        if enemy.branch == "horse":
            return inf
        if waited >= rule.patience or self._is_proof(unit, enemy):
            return min(rule.impatient, rule.upper_hand)
        return rule.upper_hand

    def _odds_for_horse(self, unit: Unit, enemy: Unit, waited: int) -> float:
        rule = self._rule
        needed = rule.horse_odds
        if enemy.branch == "foot" and enemy.status == "steady":
            if enemy.formation == "square":
                return rule.horse_odds_on_foot
            if waited < rule.horse_watch and not self._can_surprise(unit, enemy):
                return inf  # They might meet the charge in square: see first whether they form it.
            if aspect(unit, enemy) == "front":
                needed = rule.horse_odds_on_foot
        return min(rule.impatient, needed) if waited >= rule.patience else needed

    def _can_surprise(self, unit: Unit, enemy: Unit) -> bool:
        """Whether horse can reach foot who have had no warning of any."""
        if enemy.cavalry_threat is not None:
            return False
        return gap(unit, enemy) <= self._field.full_move(unit, "line") + self._roster.contact

    def _is_proof(self, unit: Unit, enemy: Unit) -> bool:
        """Whether the enemy's cover is of the best kind, against which a firefight is hopeless."""
        cover = shelter(self._field.ground, enemy, unit)
        table = self._numbers.musketry.cover
        return cover != "none" and table[cover] == min(table.values()) < 0

    def follow_ups(self, bout: Bout, results: Mapping[Unit, Result]) -> Iterator[Outcome]:
        """Winners who attacked take the ground; horse ride after routers, once, and are blown."""
        for unit in bout.winners:
            if not self._is_in_hand(unit, results):
                continue
            self._roster.waits.end(unit)
            if bout.pursuit:
                yield Halt(unit)
                continue
            foes = bout.opponents[unit]
            routers = [foe for foe in foes if foe.branch != "guns" and results.get(foe) == "rout"]
            eager = unit in bout.chargers or unit.intent.do in ATTACKING
            if routers and eager and unit.branch == "horse":
                yield FollowUp(unit, routers[0], self._field.full_move(unit, "open_order"))
            elif unit in bout.chargers:
                yield FollowUp(unit, foes[0].at, self._field.full_move(unit, unit.formation))

    def counter_attacks(self, results: Mapping[Unit, Result]) -> Iterator[Outcome]:
        """A line in the open, whose volley has stopped a charge of foot, goes in at good odds."""
        for unit, verdict in results.items():
            line = self._roster.charging(unit) if verdict == "halt" else None
            if line is None or not unit.branch == line.branch == "foot":
                continue
            if (
                line.formation == "line"
                and self._is_in_hand(line, results)
                and shelter(self._field.ground, line, unit) == "none"
                and self._field.in_contact(line) == [unit]
                and self._melees.odds(line, unit) >= self._rule.counter_attack
            ):
                yield FollowUp(line, unit, self._field.full_move(line, "line"))

    def _is_in_hand(self, unit: Unit, results: Mapping[Unit, Result]) -> bool:
        return (
            unit.status in OBEYING
            and results.get(unit, "pass") == "pass"
            and not self._morale.is_past_half(unit)
        )
