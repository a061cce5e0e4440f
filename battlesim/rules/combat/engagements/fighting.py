"""An assault from its skirmish to the sharing out of its hits."""

from itertools import count
from math import fsum

from battlesim.core.protocols.outcomes import Fire, Melee, Outcome
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit, gap
from battlesim.rules.combat.engagements.aftermath import withdrawal
from battlesim.rules.combat.engagements.roster import Roster, hits_in, stepped
from battlesim.rules.combat.engagements.square import (
    Engagement,
    Party,
    brigade_dice,
    engagements,
    presence,
)


class Fights:
    """The engagements of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._numbers = roster.numbers
        self._field = roster.field
        self._serial = count(1)
        self.fought: list[Engagement] = []
        """The engagements that are waiting for their morale checks."""

    def resolve(self, activation: Activation) -> list[Outcome]:
        """Fight in every square that an activated unit shares with the enemy."""
        outcomes: list[Outcome] = []
        for engagement in list(engagements(self._roster, activation)):
            if self._is_repelled(engagement, outcomes):
                attackers, defenders = engagement.first, engagement.second
                outcomes += [
                    withdrawal(self._roster, unit, attackers, defenders)
                    for unit in attackers.units
                    if unit.branch != "guns"
                ]
            else:
                self._engage(engagement, outcomes)
                self.fought.append(engagement)
        return outcomes

    def _is_repelled(self, engagement: Engagement, outcomes: list[Outcome]) -> bool:
        """Whether skirmishers throw an assault back. Only fresh foot can, and only foot."""
        roster, attackers, defenders = self._roster, engagement.first, engagement.second
        if engagement.going_on or engagement.pursuit or defenders.assaulters:
            return False
        going_in = [unit for unit in attackers.assaulters if unit.branch == "foot"]
        screen = [unit for unit in defenders.units if unit.branch == "foot" and unit.cartridges > 0]
        if not going_in or not screen:
            return False
        harried = [self._is_harried(*parties) for parties in engagement.both_ways]
        if all(harried):
            return False
        # Where all are small, the stronger side counts as one standard brigade.
        brigade = min(1.0, max(fsum(roster[u].size for u in units) for units in (going_in, screen)))
        attack = self._skirmish(going_in, defenders, harried[0], brigade, outcomes)
        defence = self._skirmish(screen, attackers, harried[1], brigade, outcomes)
        if self._field.listening:
            verdict = "is thrown back" if defence > attack else "goes in"
            text = f"best die {attack} against {defence}: the assault {verdict}"
            self._field.note(going_in[0].name, "skirmish", text)
        return defence > attack

    def _is_harried(self, own: Party, enemy: Party) -> bool:
        """Whether there is enough enemy cavalry to drive a party's skirmishers in."""
        roster = self._roster
        foot = own.size(roster, "infantry") + own.size(roster, "mixed")
        felt = presence(enemy.size(roster, "cavalry"), foot)
        return roster.dice.chance(own.units[0].name, "skirmishers harried", felt)

    def _skirmish(
        self, units: list[Unit], enemy: Party, harried: bool, brigade: float, out: list[Outcome]
    ) -> int:
        """The best die of one side's skirmishers; 0 if they have none."""
        rule, best = self._numbers.skirmish, 0
        for unit in units:
            sheet = self._roster[unit]
            steps = [sheet.standard.skirmish, *(rule.traits.get(t, 0) for t in unit.traits)]
            sides = self._numbers.troops[unit.quality].skirmish
            sides = min(stepped(sides, max(0, *steps) + min(0, *steps)), rule.best)
            if harried:
                sides = min(sides, rule.against_cavalry)
            if unit.cartridges > 0:
                dice = self._roster.roll(unit, "skirmish", sheet.size / brigade, sides)
                best = max(best, max(dice, default=0))
                out.append(Fire(unit, _nearest(unit, enemy), "small_arms", rule.cartridges, 0))
        return best

    def _engage(self, engagement: Engagement, outcomes: list[Outcome]) -> None:
        roster, serial, first = self._roster, next(self._serial), engagement.first
        engaged = []
        for own, enemy in engagement.both_ways:
            units = [u for u in own.units if u.branch != "guns" or self._joins(u, own, engagement)]
            enemy.suffered = sum(self._strike(u, own, enemy, engagement, outcomes) for u in units)
            engaged.append(units or own.units)
        lead = engagement.second.suffered - first.suffered
        ours, theirs = engaged
        outcomes.append(
            Melee(ours, theirs, "attackers" if lead > 0 else "defenders" if lead else "neither")
        )
        cause = "pursuit" if engagement.pursuit else "engagement"
        for units, (party, _) in zip(engaged, engagement.both_ways, strict=True):
            for unit, hits in self._shared(party.suffered, units).items():
                outcomes += roster.strike(unit, hits, cause)
            for unit in party.units:
                sheet = roster[unit]
                roster.waits.end(unit)
                sheet.engagement, sheet.attacker = serial, party.attacking
                sheet.fought_in, sheet.fought_at = self._field.turn, unit.at

    def _may_serve(self, unit: Unit, own: Party, engagement: Engagement) -> bool:
        """Whether a unit's guns fire. Foot guns do not in an assault's first round, or pursuit."""
        if not unit.guns or unit.shot <= 0:
            return False
        arriving = unit in own.assaulters or (bool(own.assaulters) and not engagement.going_on)
        return self._roster[unit].mounted_guns or not (arriving or engagement.pursuit)

    def _joins(self, battery: Unit, own: Party, engagement: Engagement) -> bool:
        """Whether a battery fights. It stays out if one hit would end it and others can fight."""
        alone = all(unit.branch == "guns" for unit in own.units)
        spent = self._roster[battery].hits and self._roster.left(battery) == 1
        return self._may_serve(battery, own, engagement) and (alone or not spent)

    def _strike(
        self, unit: Unit, own: Party, enemy: Party, engagement: Engagement, out: list[Outcome]
    ) -> int:
        """Roll a unit's dice, and those of its guns, and return the hits."""
        roster, rule, sheet = self._roster, self._numbers.engagement, self._roster[unit]
        foe, total = _nearest(unit, enemy), 0
        if unit.branch != "guns":
            dice, reasons = brigade_dice(roster, unit, own, enemy, engagement.pursuit)
            sides = self._numbers.troops[unit.quality].combat
            total = self._roll(unit, "engagement", dice * sheet.size, sides, reasons)
            if unit.branch == "foot" and unit.cartridges > 0:
                out.append(Fire(unit, foe, "small_arms", rule.cartridges, total))
        if self._may_serve(unit, own, engagement):
            hits = self._roll(unit, "canister", sheet.guns, rule.guns, [])
            out.append(Fire(unit, foe, "guns", 1 / self._numbers.actions, hits))
            total += hits
        return total

    def _roll(self, unit: Unit, purpose: str, number: float, sides: int, why: list[str]) -> int:
        needs = self._numbers.engagement.needs
        dice = self._roster.roll(unit, purpose, number, sides)
        hits = hits_in(dice, needs)
        if self._field.listening:
            reasons = f" ({', '.join(why)})" if why else ""
            text = f"{len(dice)}d{sides}{reasons} need {needs}, hits {hits}"
            self._field.note(unit.name, purpose, text)
        return hits

    def _shared(self, hits: int, units: list[Unit]) -> dict[Unit, int]:
        """Share hits among units by size, and the odd ones to those who can best bear them."""
        roster = self._roster
        taken = dict.fromkeys(units, 0)
        for _ in range(hits):
            if standing := [unit for unit in units if taken[unit] < roster.left(unit)]:
                unit = min(
                    standing,
                    key=lambda u: ((taken[u] + 0.5) / roster[u].size, taken[u] - roster.left(u)),
                )
                taken[unit] += 1
        return {unit: number for unit, number in taken.items() if number}


def _nearest(unit: Unit, enemy: Party) -> Unit:
    return min(enemy.units, key=lambda foe: gap(unit, foe))
