"""The morale tests of fire and melee, and what their results make a unit do."""

from collections.abc import Collection

from battlesim.core.protocols.outcomes import Become, Halt, Outcome, Retreat
from battlesim.core.units import Unit, aspect, gap
from battlesim.core.words import OBEYING, ON_FIELD, Status
from battlesim.rules.combat.volley_groups.arithmetic import Result, loss_steps, result
from battlesim.rules.combat.volley_groups.melee import Bout
from battlesim.rules.combat.volley_groups.numbers import Stance
from battlesim.rules.combat.volley_groups.roster import Roster, Sheet
from battlesim.rules.combat.wording import itemised

_WORDS: dict[Result, str] = {
    "pass": "passes",
    "halt": "halts",
    "fall_back": "falls back",
    "rout": "routs",
}


class Morale:
    """The morale tests of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rule = roster.numbers.morale
        self._field = roster.field
        self._apart = self._rule.halt_short * roster.numbers.scale

    def tests(self, bouts: Collection[Bout], outcomes: list[Outcome]) -> dict[Unit, Result]:
        """Test all who have cause to, add what follows to `outcomes`, and say how each fared."""
        roster = self._roster
        hurt, roster.hurt = roster.hurt, {}
        beaten: dict[Unit, Bout] = {}
        parted: set[Unit] = set()
        attackers: set[Unit] = set()
        for bout in bouts:
            attackers.update(bout.chargers)
            beaten.update(dict.fromkeys(bout.losers, bout))
            if not bout.losers:
                parted.update(bout.chargers or bout.opponents)
            for unit, foes in bout.opponents.items():
                hurt[unit] = roster[unit]
                hurt[unit].foe = foes[0].nearest_to(unit.x, unit.y)

        results: dict[Unit, Result] = {}
        for unit, sheet in hurt.items():
            if unit.status not in ON_FIELD:
                continue
            if unit in beaten:
                results[unit] = self._after_defeat(sheet, beaten[unit], outcomes)
            elif unit.status != "routing":
                results[unit] = self._after_loss(sheet, unit in attackers, unit in parted, outcomes)
        return results

    def modifiers(self, sheet: Sheet) -> dict[str, int]:
        """What every test adds to the unit's morale factor."""
        unit, rule = sheet.unit, self._rule
        figures, lost = self._roster.strength(unit)
        modifiers = {"losses": -loss_steps(lost, figures, rule)}
        cover = self._field.ground.cover(unit.at, sheet.foe)
        if cover != "none" and not self._roster.is_brigade_column(unit):
            modifiers[cover] = rule.cover[cover]
        if unit.general is not None:
            modifiers["general"] = rule.general
        return modifiers

    def is_past_half(self, unit: Unit) -> bool:
        """Whether a unit has lost too many men ever to fight again."""
        figures, lost = self._roster.strength(unit)
        return 100 * lost > self._rule.retire_at * figures

    def is_worn(self, unit: Unit) -> bool:
        """Whether losses have lowered a unit's morale factor."""
        figures, lost = self._roster.strength(unit)
        return loss_steps(lost, figures, self._rule) > 0

    def _run(self, sheet: Sheet) -> Outcome:
        """A router's full move; with nowhere to run, it lays down its arms."""
        unit = sheet.unit
        metres = self._field.full_move(unit, "open_order")
        if self._field.line_of_retreat(unit, sheet.foe, metres) is None:
            return Become(unit, "destroyed", "surrendered", taken=True)
        return Retreat(unit, sheet.foe, metres)

    def _after_loss(
        self, sheet: Sheet, attacked: bool, parted: bool, outcomes: list[Outcome]
    ) -> Result:
        unit = sheet.unit
        charged = self._roster.charging(unit)
        occasion = self._occasion(sheet)
        verdict: Result = "pass"
        if occasion is not None:
            stance = "advancing" if attacked or charged else self._stance(sheet)
            verdict = self._test(sheet, occasion, stance, self.modifiers(sheet))
        if verdict == "rout":
            self._rout(sheet, occasion or "losses", outcomes)
            return verdict
        self._mark(sheet, verdict != "pass", occasion or "losses", outcomes)
        if verdict == "fall_back":
            self._fall_back(sheet, self._rule.fall_back.fire, outcomes)
        elif parted:
            outcomes += [Halt(unit), Retreat(unit, sheet.foe, self._apart)]
        elif verdict == "halt" or (charged and self.is_past_half(unit)):
            outcomes.append(Halt(unit))
            if charged is not None and not attacked:
                short = self._apart - gap(unit, charged)
                outcomes.append(Retreat(unit, charged.nearest_to(unit.x, unit.y), short))
        return verdict

    def _after_defeat(self, sheet: Sheet, bout: Bout, outcomes: list[Outcome]) -> Result:
        """Test a melee's loser. It is pushed back whatever it rolls, so counts as retiring."""
        unit = sheet.unit
        if unit.branch == "guns":
            outcomes.append(Become(unit, "destroyed", "overrun"))
            return "rout"
        if unit.status == "routing":
            outcomes.append(self._run(sheet))
            return "rout"
        self._occasion(sheet)  # This one test also stands for any that its losses call for.
        modifiers = self.modifiers(sheet)
        modifiers["beaten"] = self._rule.beaten
        if bout.one_sided:
            modifiers["outscored"] = self._rule.outscored
        foes = bout.opponents[unit]
        on_foot = unit.branch == "foot" and unit.formation != "square"
        if any(aspect(foe, unit) != "front" or (on_foot and foe.branch == "horse") for foe in foes):
            modifiers["overrun"] = self._rule.overrun
        if self._test(sheet, "lost a melee", "retiring", modifiers) == "rout":
            self._rout(sheet, "lost a melee", outcomes)
            return "rout"
        if self._field.line_of_retreat(unit, sheet.foe, self._apart) is None:
            outcomes.append(Become(unit, "destroyed", "surrendered", taken=True))
            return "rout"
        self._mark(sheet, True, "lost a melee", outcomes)
        self._fall_back(sheet, self._rule.fall_back.melee, outcomes)
        return "fall_back"

    def _occasion(self, sheet: Sheet) -> str | None:
        """Why a unit's losses call for a test, if they do. Each reason is given only once."""
        unit, rule, turn = sheet.unit, self._rule, self._field.turn
        figures, lost = self._roster.strength(unit)
        occasion = None
        if sheet.loss_in == turn and sheet.tested_in != turn:
            exposed: float = figures
            if self._roster.is_brigade_column(unit):
                # Its leading battalion bears the loss; a column wider than that has several.
                numbers = self._roster.numbers
                exposed = max(numbers.battalion.figures, figures * numbers.musketry.front["column"])
            if 100 * sheet.loss >= rule.test_at * exposed:
                sheet.tested_in = turn
                occasion = "heavy losses"
        if not sheet.halved and 100 * lost >= rule.retire_at * figures:
            sheet.halved = True
            occasion = "half losses"
        return occasion

    def _stance(self, sheet: Sheet) -> Stance:
        """A unit's row of the result table. Troops who stopped to fire count as halted."""
        unit, turn = sheet.unit, self._field.turn
        if unit.status == "spent" or sheet.fell_back_in == turn:
            return "retiring"
        if unit.moved_in != turn or unit.status not in OBEYING:
            return "halted"
        if unit.intent.do == "withdraw":
            return "retiring"
        return "halted" if unit.fired_in == turn else "advancing"

    def _test(
        self, sheet: Sheet, occasion: str, stance: Stance, modifiers: dict[str, int]
    ) -> Result:
        unit = sheet.unit
        base = sheet.grades[unit.quality].morale
        roll = self._roster.dice.die(unit.name, "morale")
        verdict = result(roll, base + sum(modifiers.values()), self._rule.results[stance])
        if self._field.listening:
            text = f"{occasion}, {stance}: rolls {roll} on factor {itemised(base, modifiers)}"
            self._field.note(unit.name, "morale", f"{text} and {_WORDS[verdict]}")
        return verdict

    def _mark(self, sheet: Sheet, failed: bool, cause: str, outcomes: list[Outcome]) -> None:
        """Give a unit that has not broken the status that its state calls for."""
        unit = sheet.unit
        if failed:
            sheet.upset_in = self._field.turn
        if unit.status not in OBEYING:
            return
        status: Status = unit.status
        if self.is_past_half(unit):
            status, cause = "spent", "half losses"
        elif status == "steady" and (failed or self.is_worn(unit)):
            status = "shaken"
        if status != unit.status:
            outcomes.append(Become(unit, status, cause))

    def _fall_back(self, sheet: Sheet, share: float, outcomes: list[Outcome]) -> None:
        unit = sheet.unit
        sheet.fell_back_in = self._field.turn
        self._roster.waits.end(unit)
        metres = max(share * self._field.full_move(unit, unit.formation), self._apart)
        outcomes += [Halt(unit), Retreat(unit, sheet.foe, metres)]

    def _rout(self, sheet: Sheet, cause: str, outcomes: list[Outcome]) -> None:
        unit = sheet.unit
        sheet.fell_back_in = self._field.turn
        sheet.failures = 0
        self._roster.waits.end(unit)
        flight = self._run(sheet)
        if isinstance(flight, Retreat):
            outcomes.append(Become(unit, "routing", cause))
        outcomes.append(flight)
