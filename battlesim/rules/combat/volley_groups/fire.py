"""Musketry and gunfire: who rolls how many dice, at what die range."""

from collections.abc import Sequence
from math import hypot

from battlesim.core.measures import SLACK, Point
from battlesim.core.protocols.field import Aim
from battlesim.core.protocols.outcomes import Fire, Outcome
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit, aspect
from battlesim.core.words import ATTACKING, OBEYING, ON_FIELD, Weapon
from battlesim.rules.combat.shelter import shelter
from battlesim.rules.combat.volley_groups.arithmetic import bounced, scores, volley_groups
from battlesim.rules.combat.volley_groups.lines_of_fire import crossing_aim, next_back
from battlesim.rules.combat.volley_groups.numbers import modifier_table
from battlesim.rules.combat.volley_groups.roster import NEVER, HitPool, Roster, Sheet
from battlesim.rules.combat.wording import CAUSES, itemised


class Firing:
    """The fire of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._numbers = roster.numbers
        self._field = roster.field
        self._dice = roster.dice
        self._tables = {
            "small_arms": modifier_table(roster.numbers.musketry),
            "guns": modifier_table(roster.numbers.artillery),
        }
        self._stood: dict[Unit, Point] = {}
        self._pool = HitPool()
        self._outcomes: list[Outcome] = []

    def mark_positions(self) -> None:
        """Remember where everybody stands as a turn ends, to tell who then crosses a front."""
        self._stood = {unit: (unit.x, unit.y) for unit in self._field.units()}

    def exchange(self, activation: Activation) -> list[Outcome]:
        """All the fire of an activation, adjudicated at once."""
        roster, turn, share = self._roster, self._field.turn, activation.fire
        allowed = max(activation.move or 1.0, share)
        farthest = self._numbers.fire.moved * allowed + 1e-6
        charged: dict[Unit, None] = {}
        for unit in activation.units:
            if unit.assaulting is not None and (enemy := roster.charging(unit)) is not None:
                charged[enemy] = None
                if unit.branch == "horse":
                    continue
            if unit.threat is not None and unit.moved <= farthest and unit.status in OBEYING:
                sheet = roster[unit]
                if sheet.answered_in != turn and sheet.fell_back_in != turn:
                    self._shoot(sheet, share)
        if charged:
            self._answer(charged, activation.units)
        outcomes, self._outcomes = self._outcomes, []
        if self._pool:
            outcomes += self._pool.settle(roster)
            self._pool.clear()
        return outcomes

    def _answer(self, charged: dict[Unit, None], active: Sequence[Unit]) -> None:
        """Have troops charged outside their activation spend this turn's fire on the charge."""
        turn = self._field.turn
        for unit in charged:
            if unit.status in OBEYING and unit.fired_in != turn and unit not in active:
                before = len(self._outcomes)
                self._shoot(self._roster[unit], 1.0)
                if len(self._outcomes) > before:
                    self._roster[unit].answered_in = turn

    def _shoot(self, sheet: Sheet, share: float) -> None:
        unit = sheet.unit
        if sheet.long and unit.cartridges > 0:
            aims, modifiers = self._aims(sheet, "small_arms", sheet.long)
            if self._holds_fire(sheet, aims):
                self._field.note(unit.name, "hold fire", "keeps its first volley for short range")
                aims = ()
            for aim in aims:
                self._volley(sheet, aim, share * aim.share, [*modifiers])
        if sheet.gun_reach and unit.shot > 0 and unit.formation != "march_column":
            aims, modifiers = self._aims(sheet, "guns", sheet.gun_reach)
            for aim in aims:
                self._salvo(sheet, aim, share * aim.share, [*modifiers])

    def _holds_fire(self, sheet: Sheet, aims: Sequence[Aim]) -> bool:
        """Whether foot who have yet to fire will wait for attackers who are still coming on."""
        if not (aims and sheet.opened_in == NEVER and self._numbers.tactics.hold_fire):
            return False
        return sheet.unit.branch == "foot" and all(
            aim.metres > sheet.short + SLACK
            and aim.target.intent.do in ATTACKING
            and aim.target.moved_in == self._field.turn
            for aim in aims
        )

    def _aims(
        self, sheet: Sheet, weapon: Weapon, reach: float
    ) -> tuple[Sequence[Aim], Sequence[str]]:
        """A unit's aims and their modifiers; failing any, an enemy who has crossed its front."""
        field, unit = self._field, sheet.unit
        aims = field.aims(unit, weapon, reach)
        if aims or field.turn in (unit.moved_in, unit.fired_in):
            return aims, ()
        for enemy in (unit.threat, sheet.target):
            if enemy is None or enemy.moved_in != field.turn or enemy.status not in ON_FIELD:
                continue
            start = self._stood.get(enemy)
            if start is not None and (aim := crossing_aim(field, unit, enemy, start, reach)):
                return (aim,), ("crossing_target",)
        return (), ()

    def _volley(self, sheet: Sheet, aim: Aim, share: float, modifiers: list[str]) -> None:
        unit, rule, turn = sheet.unit, self._numbers.musketry, self._field.turn
        on_foot = unit.branch == "foot"
        if aim.metres <= sheet.short + SLACK:
            modifiers.append("short_range")
            if on_foot and sheet.opened_in in (NEVER, turn):
                modifiers.append("first_volley")
        if on_foot and self._roster.is_disordered(unit):
            modifiers.append("disordered")
        groups = self._volley_groups(sheet, aim.target)
        scored = self._roll(
            sheet, "small_arms", aim, share, groups, share, rule.die_range, modifiers
        )
        if scored is not None and sheet.opened_in == NEVER:
            sheet.opened_in = turn

    def _volley_groups(self, sheet: Sheet, target: Unit) -> tuple[int, int]:
        """The full and weak volley groups among the figures that can fire."""
        unit, rule = sheet.unit, self._numbers.musketry
        front = rule.front[unit.formation]
        if unit.formation == "column" and (
            unit.arm == "light_infantry" or "skirmishers" in unit.traits
        ):
            front = min(front + rule.skirmishers, 1.0)
        if target.branch == "horse" and target.assaulting is not None:
            front = min(front, rule.hurried)
        figures, lost = self._roster.strength(unit)
        firing = (figures - lost) * front
        group = sheet.grades[unit.quality].group
        if unit.branch == "horse":
            group = rule.mounted_group
        elif sheet.mounted:
            firing *= 1 - sheet.mounted + sheet.mounted * group / rule.mounted_group
        return volley_groups(int(firing + 0.5), group, self._numbers.fire.weak_group)

    def _salvo(self, sheet: Sheet, aim: Aim, share: float, modifiers: list[str]) -> None:
        unit, target, numbers = sheet.unit, aim.target, self._numbers
        rule = numbers.artillery
        centimetres = (aim.metres - SLACK) / numbers.scale
        band = next((band for band in sheet.bands if centimetres <= band.to), sheet.bands[-1])
        behind = self._depth(unit, target, modifiers)

        # The guns are the nearest whole number of models, whose dice are scaled to make it exact.
        models = unit.guns / rule.piece.guns
        pieces = int(models + 0.5) or 1
        figures, lost = self._roster.strength(unit)
        crew = int(pieces * rule.piece.crew * (figures - lost) / figures + 0.5)
        groups = volley_groups(crew, rule.piece.crew, numbers.fire.weak_group)
        each = share * band.dice * models / pieces
        scored = self._roll(sheet, "guns", aim, share, groups, each, band.die_range, modifiers)
        if scored and behind is not None:
            self._pool.add(behind, bounced(scored, rule.bounce.share), unit, CAUSES["guns"])

    def _depth(self, gun: Unit, target: Unit, modifiers: list[str]) -> Unit | None:
        """Add what the target's depth gives to round shot, and say whom that bounces on to."""
        behind = None
        if target.formation == "line":
            if aspect(gun, target) == "flank":
                modifiers.append("enfilade")
            within = self._numbers.artillery.bounce.within * self._numbers.scale
            behind = next_back(self._field, gun, target, within)
        elif target.formation == "square":
            modifiers.append("square")
        elif target.formation != "open_order":
            modifiers.append("column")
            if self._roster.is_brigade_column(target):
                behind = target
        if behind is not None:
            modifiers.append("bounce_through")
        return behind

    def _roll(
        self,
        sheet: Sheet,
        weapon: Weapon,
        aim: Aim,
        share: float,
        groups: tuple[int, int],
        dice_each: float,
        base: int,
        modifiers: list[str],
    ) -> bytes | None:
        """Fire, and return each die's score; None if the unit cannot hit, and so holds its fire."""
        unit, target, field = sheet.unit, aim.target, self._field
        since = self._firing_since(sheet, weapon)
        if since < field.turn:
            modifiers.append("smoke")
        self._add_protection(unit, target, modifiers)
        table = self._tables[weapon]
        die_range = base + sum([table[name] for name in modifiers])
        full, weak = groups
        if die_range < 1 or not (full or weak):
            return None

        purpose = "volley" if weapon == "small_arms" else "gunfire"
        if dice_each != 1:
            full = self._dice.whole(unit.name, f"{purpose} dice", full * dice_each)
            weak = self._dice.whole(unit.name, f"weak {purpose} dice", weak * dice_each)
        dice = self._dice.roll(unit.name, purpose, full + weak) if full or weak else b""
        scored = scores(dice[:full], die_range)
        if weak:
            scored += scores(dice[full:], die_range + table["weak_group"])
        hits = sum(scored)

        sheet.smoke[weapon] = (since, field.turn, unit.x, unit.y)
        sheet.target = target
        self._pool.add(target, hits, unit, CAUSES[weapon])
        self._outcomes.append(Fire(unit, target, weapon, share, hits))
        if field.listening:
            text = (
                f"at {target.name}, {aim.metres:.0f} m: dice {full + weak}, "
                f"die range {itemised(base, {name: table[name] for name in modifiers})}"
            )
            if weak:
                text += f", {weak} of them weak {table['weak_group']:+d}"
            field.note(unit.name, purpose, f"{text}, hits {hits}")
        return scored

    def _firing_since(self, sheet: Sheet, weapon: Weapon) -> int:
        """The turn since which a unit has fired this weapon from this spot without a break."""
        turn, unit, numbers = self._field.turn, sheet.unit, self._numbers
        if (smoke := sheet.smoke.get(weapon)) is not None:
            first, last, x, y = smoke
            clears = numbers.fire.smoke_clears * numbers.scale
            if last >= turn - 1 and hypot(unit.x - x, unit.y - y) < clears:
                return first
        return turn

    def _add_protection(self, unit: Unit, target: Unit, modifiers: list[str]) -> None:
        cover = shelter(self._field.ground, target, unit)
        if cover != "none":
            modifiers.append(cover)
        if (
            target.formation == "open_order"
            or (target.branch == "guns" and target.formation != "march_column")
            or (target.intent.do == "bridge" and target.moved_in != self._field.turn)
        ):
            modifiers.append("dispersed_target")
        if target.branch == "horse" or 2 * target.horse > target.start_men:
            modifiers.append("mounted_target")
