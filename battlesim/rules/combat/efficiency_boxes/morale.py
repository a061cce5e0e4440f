"""Casualty markers: the test that a lost box brings, falling back or holding, and their removal."""

from collections.abc import Iterator

from battlesim.core.protocols.outcomes import Become, LeaderHit, Outcome, Retreat
from battlesim.core.units import Unit
from battlesim.core.words import ON_FIELD
from battlesim.rules.combat.efficiency_boxes.numbers import PERCENTAGE_DICE
from battlesim.rules.combat.efficiency_boxes.roster import Roster, Sheet
from battlesim.rules.combat.wording import itemised


class Morale:
    """The markers and tests of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rule = roster.numbers.morale
        self._field = roster.field
        self._dice = roster.dice
        self._fall_back = self._rule.fall_back * roster.numbers.scale

    def tests(self) -> list[Outcome]:
        """Each unit that has lost a box takes a marker and tests. Holding on may cost another."""
        roster = self._roster
        outcomes: list[Outcome] = []
        while roster.due:
            due, roster.due = roster.due, {}
            for sheet in due:
                if sheet.unit.status in ON_FIELD and not roster.is_destroyed(sheet):
                    outcomes += self._test(sheet)
        roster.beaten.clear()
        return outcomes

    def clear_markers(self, unit: Unit) -> list[Outcome]:
        """Take a unit's markers off. The boxes stay crossed."""
        sheet = self._roster[unit]
        if not sheet.markers:
            return []
        if self._field.listening:
            self._field.note(unit.name, "markers", f"{sheet.markers} removed")
        sheet.markers = 0
        return [] if self._is_shaken(sheet) else [Become(unit, "steady", "rallied")]

    def _is_shaken(self, sheet: Sheet) -> bool:
        return sheet.boxes_lost + sheet.markers >= self._rule.shaken_at

    def _test(self, sheet: Sheet) -> Iterator[Outcome]:
        unit, rule = sheet.unit, self._rule
        sheet.markers += 1
        if not self._passes(sheet):
            sheet.markers += 1
            if unit not in self._roster.beaten:
                yield from self._give_way_or_hold(sheet)
        if self._is_shaken(sheet):
            yield Become(unit, "shaken", "losses")
        if unit.general is not None and self._dice.chance(unit.name, "general", rule.general_hit):
            yield LeaderHit(unit.general, f"with {unit.name}")

    def _passes(self, sheet: Sheet) -> bool:
        unit, rule = sheet.unit, self._rule
        grade = rule.grade[unit.quality]
        modifiers = {
            "markers": sheet.markers * rule.marker,
            "leader": rule.leader[unit.leader],
            "levy": rule.levy if "levy" in unit.traits else 0,
            "general": 0 if unit.general is None else rule.general,
        }
        roll = self._dice.die(unit.name, "morale", PERCENTAGE_DICE)
        passed = roll <= grade + sum(modifiers.values())
        if self._field.listening:
            verdict = "passes" if passed else "fails"
            text = f"rolls {roll} on level {itemised(grade, modifiers)} and {verdict}"
            self._field.note(unit.name, "morale", text)
        return passed

    def _give_way_or_hold(self, sheet: Sheet) -> Iterator[Outcome]:
        unit, hold, note = sheet.unit, self._rule.hold, self._field.note
        if not self._would_hold(sheet):
            note(unit.name, "failed test", "falls back")
            yield Retreat(unit, sheet.foe, self._fall_back)
        elif self._dice.chance(unit.name, "holding", hold.chance):
            note(unit.name, "failed test", "holds, and takes another marker and more losses")
            sheet.markers += 1
            yield self._roster.mark(unit, hold.points * self._roster.size(unit), "holding on")
        else:
            note(unit.name, "failed test", "holds, at no further cost")

    def _would_hold(self, sheet: Sheet) -> bool:
        """Whether a unit holds: with no way back, or, until its last box, in square or cover."""
        unit, field = sheet.unit, self._field
        if sheet.boxes_lost + 1 < self._roster.numbers.boxes and (
            (unit.formation == "square" and unit.cavalry_threat is not None)
            or (unit.assaulting is None and field.ground.cover(unit.at, sheet.foe) != "none")
        ):
            return True
        return field.line_of_retreat(unit, sheet.foe, self._fall_back) is None
