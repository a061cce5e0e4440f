"""Bombardment: a die for each action of each battery."""

from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Aim
from battlesim.core.protocols.outcomes import Fire, Halt, Outcome
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.rules.combat.engagements.roster import Roster, hits_in


class Gunnery:
    """The guns of one battle, whether in batteries or with brigades."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._field = roster.field
        self._rule = rule = roster.numbers.bombardment
        self._bands = [(roster.metres(n) + SLACK, needs) for n, needs in enumerate(rule.needs, 1)]
        self.reach = roster.metres(len(rule.needs))

    def bombard(self, activation: Activation) -> list[Outcome]:
        """The fire of the activated units' guns."""
        field, roster = self._field, self._roster
        outcomes: list[Outcome] = []
        struck: dict[Unit, int] = {}
        for unit in activation.units:
            if not unit.guns or unit.threat is None or unit.status not in OBEYING:
                continue
            share, mounted = activation.fire - unit.moved, roster[unit].mounted_guns
            if share <= 0 or unit.formation == "march_column":
                continue
            if not mounted and unit.moved_in == field.turn:
                continue
            for aim in field.aims(unit, "guns", self.reach):
                if field.in_contact(unit) or field.in_contact(aim.target):
                    continue  # An engagement is settled by those who are in it.
                hits = self._shoot(unit, aim, share * aim.share)
                outcomes.append(Fire(unit, aim.target, "guns", share * aim.share, hits))
                roster[aim.target].bombarded_in = field.turn
                if hits:
                    struck[aim.target] = struck.get(aim.target, 0) + hits
                if unit.arm == "foot_artillery":
                    outcomes.append(Halt(unit, 0))
        for target, hits in struck.items():
            outcomes += roster.strike(target, hits, "bombardment")
        return outcomes

    def _shoot(self, unit: Unit, aim: Aim, share: float) -> int:
        roster, rule, sheet = self._roster, self._rule, self._roster[unit]
        heavy = "heavy_guns" in unit.traits
        sides = rule.heavy if heavy else rule.horse if sheet.mounted_guns else rule.foot
        needs = next((needs for to, needs in self._bands if aim.metres <= to), rule.needs[-1])
        needs = min(needs - rule.exposed.get(aim.target.formation, 0), max(needs, sides))
        dice = roster.roll(unit, "bombardment", share * roster.numbers.actions * sheet.guns, sides)
        hits = hits_in(dice, needs)
        if self._field.listening:
            text = f"at {aim.target.name}: {len(dice)}d{sides} need {needs}, hits {hits}"
            self._field.note(unit.name, "bombardment", text)
        return hits
