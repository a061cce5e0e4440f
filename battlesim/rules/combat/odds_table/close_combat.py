"""Close combat: who fights whom, one roll on the table for each combat, and the steps lost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import fsum, inf

from battlesim.core.measures import SLACK
from battlesim.core.protocols.outcomes import Fire, LeaderHit, Melee, Outcome
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit, gap
from battlesim.core.words import OBEYING
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.odds_table.odds import Odds, Party
from battlesim.rules.combat.odds_table.roster import Roster
from battlesim.rules.combat.odds_table.table import Effect, Result
from battlesim.rules.combat.odds_table.tactics import Judgement
from battlesim.rules.combat.waiting import is_to_attack
from battlesim.rules.combat.wording import worded


@dataclass(slots=True)
class Verdict:
    """What a combat has done to one unit, to be acted on once its losses are taken."""

    unit: Unit
    foe: Unit
    effect: Effect
    attacked: bool
    won: bool
    charged: bool
    """Horse charged it."""
    alone: bool
    """Its side had nothing there but guns."""
    repulsed: bool
    """It had the better of a garrison, which stood all the same."""


class CloseCombat:
    """The combats of one battle."""

    def __init__(self, roster: Roster, odds: Odds, judgement: Judgement) -> None:
        self._roster = roster
        self._odds = odds
        self._judgement = judgement
        self._numbers = roster.numbers
        self._field = roster.field
        self._dice = roster.dice
        self._fought: set[tuple[Unit, Unit]] = set()
        self.verdicts: list[Verdict] = []

    def end_turn(self) -> None:
        """Forget who has fought whom, so that they may fight again."""
        self._fought.clear()

    def resolve(self, activation: Activation) -> list[Outcome]:
        """Fight every combat that an activated unit is in, and cut up the broken who are caught."""
        outcomes: list[Outcome] = []
        foes: dict[Unit, Unit] = {}
        caught: dict[Unit, list[Unit]] = {}
        touching: list[Unit] = []
        near = self._numbers.contact + SLACK
        for unit in activation.units:
            foe = unit.assaulting or unit.threat
            if foe is None or unit.status not in OBEYING or not is_within(unit, foe, near):
                continue
            touching.append(unit)
            if foe is unit.assaulting and foe.status == "routing":
                caught.setdefault(foe, []).append(unit)
            elif foe is unit.assaulting and self._may_fight(unit, foe):
                foes[unit] = foe
        if not touching:
            return outcomes
        for quarry, hunters in caught.items():
            outcomes += self._cut_up(quarry, hunters)
        if not activation.pursuit:
            self._draw_in(touching, foes)
        for units in _combats(foes):
            outcomes += self._fight(units, foes)
        return outcomes

    def _may_fight(self, unit: Unit, foe: Unit) -> bool:
        return foe.status in OBEYING and (unit, foe) not in self._fought

    def _draw_in(self, touching: list[Unit], foes: dict[Unit, Unit]) -> None:
        """Give a foe to everyone else in contact: each of an attacker's neighbours must be fought.

        Those who are already attacked are left out, so that a long line is many combats.
        """
        engaged = {*foes, *foes.values()}
        joining: dict[Unit, Unit] = {}
        for unit in touching:
            for enemy in self._field.in_contact(unit):
                if self._may_fight(unit, enemy):
                    for one, other in ((unit, enemy), (enemy, unit)):
                        known = joining.get(one)
                        nearer = known is None or gap(one, other) < gap(one, known)
                        if nearer and one not in engaged:
                            joining[one] = other
        foes.update(joining)

    def _fight(self, units: list[Unit], foes: dict[Unit, Unit]) -> Iterator[Outcome]:
        roster, turn = self._roster, self._field.turn
        units.sort(key=roster.strength, reverse=True)
        facing = {foes[unit]: unit for unit in reversed(units) if unit in foes}
        facing.update((unit, foes[unit]) for unit in units if unit in foes)
        side = self._attacking_side(units)
        attackers = [unit for unit in units if unit.side == side]
        defenders = [unit for unit in units if unit.side != side]
        pressing = {unit for unit in units if unit.side == side or unit.assaulting is not None}
        ratings = {
            unit: self._odds.rate(
                unit,
                facing[unit],
                unit in pressing,
                facing[unit] in pressing,
                has_run=unit.assaulting is not None and unit.moved_in == turn,
            )
            for unit in units
        }
        attack, defence = self._odds.parties(
            [ratings[unit] for unit in attackers], [ratings[unit] for unit in defenders]
        )
        if pressing.isdisjoint(defenders) and (
            retreats := self._judgement.draw_back(attackers, self._odds.position(attack, defence))
        ):
            self._field.note(attackers[0].name, "combat", f"draws back from {defenders[0].name}")
            yield from retreats
            return
        result = self._roll(attackers, defenders, attack, defence)
        stands = all(ratings[unit].room < inf for unit in attackers) and self._stands(
            defenders[0], result.defender
        )
        if stands:
            result = result._replace(defender=result.defender._replace(retreats=False))
            yield Melee(attackers, defenders, "defenders")
        elif result.defender.retreats:
            yield Melee(attackers, defenders, "attackers")
        else:
            yield Melee(
                attackers, defenders, "defenders" if result.attacker.retreats else "neither"
            )

        # A result is for standard units; the smaller side sets how much fighting there is.
        engaged = min(fsum(map(roster.size, party)) for party in (attackers, defenders))
        for party, own, other in (
            (attackers, result.attacker, result.defender),
            (defenders, result.defender, result.attacker),
        ):
            whole, alone = fsum(map(roster.size, party)), _all_guns(party)
            for unit in party:
                foe, part = facing[unit], engaged * roster.size(unit) / whole
                self._fought.update(((unit, foe), (foe, unit)))
                roster.waits.end(unit)
                yield from _volleys(unit, foe, other.steps * part)
                yield from self._losses(unit, own.steps * part)
                charged = foe.branch == "horse" and "charge" in ratings[foe].shifts
                attacked, repulsed = unit in pressing, stands and party is attackers
                self.verdicts.append(
                    Verdict(unit, foe, own, attacked, other.retreats, charged, alone, repulsed)
                )

    def _stands(self, garrison: Unit, effect: Effect) -> bool:
        """Whether a steady garrison, told to retreat, passes a check and stays."""
        may = effect.retreats and not effect.breaks and garrison.status == "steady"
        return may and self._roster.passes(garrison, "garrison", {})

    def _attacking_side(self, units: list[Unit]) -> str:
        """The side that closed, or else has orders to attack. Dice settle a tie."""
        claimants = (
            [unit for unit in units if unit.assaulting is not None]
            or [unit for unit in units if unit.branch != "guns" and is_to_attack(unit)]
            or [unit for unit in units if unit.branch != "guns"]
            or units
        )
        strongest = {unit.side: unit for unit in reversed(claimants)}
        if len(strongest) == 1:
            return claimants[0].side
        return min(strongest, key=lambda side: self._dice.uniform(strongest[side].name, "onset"))

    def _roll(
        self, attackers: list[Unit], defenders: list[Unit], attack: Party, defence: Party
    ) -> Result:
        table, target = self._odds.table, defenders[0].name
        position = table.within(self._odds.position(attack, defence))
        column = self._dice.whole(target, "odds", position)
        roll = self._dice.die(target, "combat")
        result = table.result(column, roll)
        if self._field.listening:
            text = (
                f"{attack.strength:.3g}{worded(attack.shifts)} against {target}, "
                f"{defence.strength:.3g}{worded(defence.shifts)}: "
                f"column {table.headings[column]}, roll {roll}, result {result.text}"
            )
            self._field.note(attackers[0].name, "combat", text)
        return result

    def _losses(self, unit: Unit, steps: float) -> Iterator[Outcome]:
        if not steps:
            return
        yield self._roster.loss(unit, steps, "melee")
        general, risk = unit.general, self._numbers.morale.general_falls
        if general is not None and self._dice.chance(general.name, "general's risk", risk):
            yield LeaderHit(general, "melee")

    def _cut_up(self, quarry: Unit, hunters: list[Unit]) -> Iterator[Outcome]:
        """The losses of a broken unit that is caught. It does not fight back."""
        roster = self._roster
        engaged = min(roster.size(quarry), fsum(map(roster.size, hunters)))
        roster[quarry].foe = hunters[0].at
        yield Melee(hunters, [quarry], "attackers")
        yield roster.loss(quarry, self._numbers.morale.pursuit * engaged, "pursuit")


def _combats(foes: dict[Unit, Unit]) -> list[list[Unit]]:
    """Gather each unit with its foe, and with all who share either."""
    combat_of: dict[Unit, list[Unit]] = {}
    for unit, foe in foes.items():
        ours, theirs = combat_of.setdefault(unit, [unit]), combat_of.setdefault(foe, [foe])
        if ours is not theirs:
            theirs += ours
            combat_of.update(dict.fromkeys(ours, theirs))
    return [units for unit, units in combat_of.items() if unit is units[0]]


def _volleys(unit: Unit, foe: Unit, steps: float) -> Iterator[Fire]:
    """A unit's fire in a combat: a turn's ammunition, with the steps under its chief weapon."""
    if unit.branch == "foot" and unit.cartridges > 0:
        yield Fire(unit, foe, "small_arms", 1.0, round(steps, 2))
        steps = 0.0
    if unit.guns and unit.shot > 0 and unit.formation != "march_column":
        yield Fire(unit, foe, "guns", 1.0, round(steps, 2))


def _all_guns(units: Sequence[Unit]) -> bool:
    return all(unit.branch == "guns" for unit in units)
