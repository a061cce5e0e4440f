"""Between fights: routers run or rally, spent units retire, and shaken ones steady."""

from battlesim.core.protocols.outcomes import Become, Outcome, Reform, Retreat
from battlesim.core.units import Unit
from battlesim.core.words import Formation
from battlesim.rules.combat.contact import is_within
from battlesim.rules.combat.volley_groups.morale import Morale
from battlesim.rules.combat.volley_groups.roster import Roster, Sheet
from battlesim.rules.combat.wording import itemised


class Recovery:
    """What becomes of the units of one battle that are not steady."""

    def __init__(self, roster: Roster, morale: Morale) -> None:
        self._roster = roster
        self._morale = morale
        self._rule = roster.numbers.morale
        self._field = roster.field

    def needs_rally(self, unit: Unit) -> bool:
        """Whether a unit is a router that could pass a test, or is shaken but not worn down."""
        if unit.status == "routing":
            sheet = self._roster[unit]
            return sheet.fell_back_in != self._field.turn and self._rally_factor(sheet)[0] > 0
        return (
            unit.status == "shaken"
            and self._roster[unit].upset_in != self._field.turn
            and not self._morale.is_worn(unit)
        )

    def rally(self, unit: Unit) -> list[Outcome]:
        """A granted rally: one more test for a router, and the end of a passing shake."""
        if not self.needs_rally(unit):
            return []
        if unit.status == "shaken":
            return [Become(unit, "steady", "rallied")]
        return self._attempt(self._roster[unit])

    def end_turn(self, unit: Unit, rallies: bool) -> list[Outcome]:
        """The end of the turn for a unit that is not steady."""
        sheet, turn = self._roster[unit], self._field.turn
        if unit.status == "shaken":
            quiet = turn - max(sheet.upset_in, sheet.loss_in) >= self._rule.steady_turns
            return self.rally(unit) if rallies and quiet else []
        if sheet.fell_back_in == turn:
            return []
        if unit.status == "routing":
            return self._attempt(sheet) or self._run_on(sheet)
        if unit.status == "spent":
            return self._retire(unit)
        if turn < sheet.formed_in:
            return []
        sheet.upset_in = turn
        status = Become(unit, "spent" if self._morale.is_past_half(unit) else "shaken", "rallied")
        return [status, Reform(unit, "line")]

    def _rally_factor(self, sheet: Sheet) -> tuple[int, dict[str, int]]:
        modifiers = self._morale.modifiers(sheet)
        modifiers["leader"] = self._rule.leader[sheet.unit.leader]
        return sheet.grades[sheet.unit.quality].morale + sum(modifiers.values()), modifiers

    def _attempt(self, sheet: Sheet) -> list[Outcome]:
        """Test to rally from rout. Nothing comes of a failure here."""
        unit = sheet.unit
        factor, modifiers = self._rally_factor(sheet)
        if factor < 1:
            return []
        roll = self._roster.dice.die(unit.name, "rally")
        if self._field.listening:
            working = itemised(sheet.grades[unit.quality].morale, modifiers)
            verdict = "halts" if roll <= factor else "runs on"
            text = f"routing: rolls {roll} on factor {working} and {verdict}"
            self._field.note(unit.name, "rally", text)
        if roll > factor:
            return []
        sheet.formed_in = self._field.turn + self._rule.rally_turns
        return [Become(unit, "rallying", "passed its test")]

    def _run_on(self, sheet: Sheet) -> list[Outcome]:
        sheet.failures += 1
        if sheet.failures >= self._rule.rally_attempts or self._rally_factor(sheet)[0] < 1:
            return [Become(sheet.unit, "fled", "could not be rallied")]
        return [Retreat(sheet.unit, sheet.foe, self._field.full_move(sheet.unit, "open_order"))]

    def _retire(self, unit: Unit) -> list[Outcome]:
        """Give ground in good order, a full move a turn, until well clear of any enemy in sight."""
        clear = self._rule.clear * self._roster.numbers.scale
        enemy = unit.threat
        if enemy is None or not is_within(unit, enemy, clear):
            return []
        formation: Formation = "march_column" if unit.branch == "guns" else "column"
        away = enemy.nearest_to(unit.x, unit.y)
        outcomes: list[Outcome] = [] if unit.formation == formation else [Reform(unit, formation)]
        return [*outcomes, Retreat(unit, away, self._field.full_move(unit, formation))]
