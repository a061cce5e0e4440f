"""Rallying hits away, out of the enemy's reach."""

from collections.abc import Iterator, Sequence
from math import dist

from battlesim.core.protocols.outcomes import Become, Outcome
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import OBEYING
from battlesim.rules.combat.engagements.roster import Roster, Sheet, hits_in


class Rallies:
    """The rallies of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._field = roster.field
        self._rule = roster.numbers.rally
        self._clear = roster.metres(self._rule.clear)
        self._helped_in: dict[Headquarters, int] = {}

    def may_rally(self, unit: Unit) -> bool:
        """Whether a unit has a hit that may be removed, and no enemy in an adjacent square."""
        sheet = self._roster.get(unit)
        return (
            sheet is not None
            and sheet.hits > _standard_units(sheet)
            and sheet.rallied_in != self._field.turn
            and unit.status in OBEYING
            and not self._field.enemies_near(unit, self._clear)
        )

    def rally(self, units: Sequence[Unit]) -> list[Outcome]:
        """Each unit rolls to remove a hit; then a commander's die may make good one failure."""
        roster, rule = self._roster, self._rule
        sheets = [roster[unit] for unit in units if self.may_rally(unit)]
        sheets.sort(key=lambda sheet: -sheet.hits / sheet.limit)
        outcomes: list[Outcome] = []
        for sheet in sheets:
            unit, sheet.rallied_in = sheet.unit, self._field.turn
            sides = roster.numbers.troops[unit.quality].combat
            needs = rule.needs - rule.leader[unit.leader]
            dice = roster.roll(unit, "rally", sheet.size, sides)
            removed = hits_in(dice, needs) or int(self._is_helped(unit))
            removed = min(removed, sheet.hits - _standard_units(sheet))
            sheet.hits -= removed
            if self._field.listening:
                text = f"{len(dice)}d{sides} need {needs}: removes {removed}, keeps {sheet.hits}"
                self._field.note(unit.name, "rally", text)
            if unit.status == "shaken" and not roster.is_shaken(sheet):
                outcomes.append(Become(unit, "steady", "rallied"))
        return outcomes

    def _is_helped(self, unit: Unit) -> bool:
        """Whether a commander in the unit's square rallies it. He rolls one die a turn."""
        roster, rule, turn = self._roster, self._rule, self._field.turn
        for commander in _above(unit):
            at = commander.leading.at if commander.leading else (commander.x, commander.y)
            if commander.fallen or self._helped_in.get(commander) == turn:
                continue
            if dist(unit.nearest_to(*at), at) <= roster.numbers.same_square:
                self._helped_in[commander] = turn
                sides = rule.commander[commander.leader]
                if roster.dice.die(commander.name, "rally", sides) >= rule.needs:
                    return True
        return False


def _standard_units(sheet: Sheet) -> int:
    """The standard units that a unit counts as, each of which keeps its last hit for good."""
    return max(1, round(sheet.size))


def _above(unit: Unit) -> Iterator[Headquarters]:
    commander: Headquarters | None = unit.command
    while commander is not None:
        yield commander
        commander = commander.parent
