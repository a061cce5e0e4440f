"""Fire at a distance: bombardment, and the skirmishers of foot."""

from math import fsum
from operator import attrgetter

from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Aim
from battlesim.core.protocols.outcomes import Fire, Outcome
from battlesim.core.protocols.systems import Activation
from battlesim.core.units import Unit, aspect
from battlesim.core.words import OBEYING, Weapon
from battlesim.rules.combat.odds_table.roster import Roster
from battlesim.rules.combat.shelter import shelter
from battlesim.rules.combat.wording import CAUSES, worded

_PURPOSES: dict[Weapon, str] = {"guns": "bombardment", "small_arms": "skirmishing"}


class Firing:
    """The fire of one battle."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rule = roster.numbers.fire
        self._field = roster.field
        self._dice = roster.dice
        self.struck: dict[Unit, float] = {}
        """The steps that each target has just lost, until its morale is looked at."""

    def exchange(self, activation: Activation) -> list[Outcome]:
        """The fire of the activated units. Each loses as much of it as it spent of its move."""
        allowed = max(activation.move or 1.0, activation.fire)
        fires: list[Fire] = []
        for unit in activation.units:
            if unit.threat is None or unit.status not in OBEYING or unit.assaulting is not None:
                continue
            share = activation.fire * (1 - unit.moved / allowed)
            if share > 1e-6 and unit.formation != "march_column":
                self._shoot(unit, share, fires)
        tolls: dict[tuple[Unit, Weapon], float] = {}
        for fire in sorted([fire for fire in fires if fire.hits], key=attrgetter("hits")):
            target, key = fire.target, (fire.target, fire.weapon)
            tolls[key] = tolls.get(key, 0.0) + fire.hits
            self.struck[target] = self.struck.get(target, 0.0) + fire.hits
            self._roster[target].foe = fire.unit.at
        losses = [
            self._roster.loss(target, steps, CAUSES[weapon])
            for (target, weapon), steps in tolls.items()
        ]
        return [*fires, *losses]

    def _shoot(self, unit: Unit, share: float, fires: list[Fire]) -> None:
        sheet, rule = self._roster[unit], self._rule
        if sheet.gun_reach:
            for aim in self._field.aims(unit, "guns", sheet.gun_reach):
                dice = unit.guns * unit.men / unit.muster / rule.guns.per_die
                needed = sheet.hits_on(aim.metres)
                part = share * aim.share
                steps = self._roll(unit, aim, "guns", dice * part, needed)
                fires.append(Fire(unit, aim.target, "guns", part, steps))
        if sheet.musket:
            for aim in self._field.aims(unit, "small_arms", sheet.musket):
                if aim.metres <= self._roster.numbers.contact + SLACK:
                    continue  # Volleys at this range are part of the combat.
                part, needed = share * aim.share, rule.skirmishers.hits_on
                steps = self._roll(unit, aim, "small_arms", self._skirmishers(unit) * part, needed)
                spent = part * rule.skirmishers.cartridges
                fires.append(Fire(unit, aim.target, "small_arms", spent, steps))

    def _skirmishers(self, unit: Unit) -> float:
        rule, strength = self._rule.skirmishers, self._roster.numbers.strength
        dice = rule.ancien_regime if "ancien_regime" in unit.traits else rule.dice
        if (
            unit.arm == "light_infantry"
            or unit.formation == "open_order"
            or "skirmishers" in unit.traits
        ):
            dice = rule.light
        on_foot = unit.men * (1 - self._roster[unit].mounted)
        return dice * on_foot / strength.men[unit.arm] / strength.standard

    def _roll(self, unit: Unit, aim: Aim, weapon: Weapon, dice: float, needed: float) -> float:
        """The steps that one unit's fire takes. A 6 always hits, and a 1 never."""
        purpose = _PURPOSES[weapon]
        count = self._dice.whole(unit.name, f"{purpose} dice", dice)
        if not count:
            return 0.0
        modifiers = self._modifiers(unit, aim.target)
        needed = min(max(needed - fsum(modifiers.values()), 2), 6)
        needed = self._dice.whole(unit.name, f"{purpose} aim", needed)
        hits = len([pips for pips in self._dice.roll(unit.name, purpose, count) if pips >= needed])
        if self._field.listening:
            text = f"at {aim.target.name}: dice {count}, need {needed}{worded(modifiers)}"
            self._field.note(unit.name, purpose, f"{text}, hits {hits}")
        return hits * self._rule.hit

    def _modifiers(self, unit: Unit, target: Unit) -> dict[str, float]:
        rule = self._rule
        modifiers: dict[str, float] = {
            unit.quality: self._roster.numbers.shifts.quality[unit.quality],
            target.formation: rule.target[target.formation],
        }
        cover = shelter(self._field.ground, target, unit)
        if cover != "none":
            modifiers[cover] = rule.cover[cover]
        if target.formation == "line" and aspect(unit, target) == "flank":
            modifiers["enfilade"] = rule.situation["enfilade"]
        if target.branch == "guns" and target.formation != "march_column":
            modifiers["battery"] = rule.situation["battery"]
        if unit.status == "shaken":
            modifiers["shaken"] = rule.situation["shaken"]
        return modifiers
