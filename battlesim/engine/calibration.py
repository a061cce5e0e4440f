"""A rulebook's `calibration`: what turns a tabletop fight into a day of battle.

It works on what any combat system is given and hands back, and knows nothing of its currency.
All of it is ours.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import exp
from statistics import fmean
from typing import Any, cast

from battlesim.core.dice import Dice
from battlesim.core.protocols.outcomes import Fire, Loss, Melee, Outcome
from battlesim.core.protocols.systems import Activation, Calibration, CombatSystem
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.world.battlefield import Battlefield


def form_roll(dice: Dice, side: str) -> float:
    """An army's luck, in standard deviations."""
    return dice.normal(side, "form of the day")


class Day:
    """One battle's calibration, with each army's form diced."""

    def __init__(self, numbers: Calibration, field: Battlefield) -> None:
        self.numbers = numbers
        self._field = field
        self._in_units = False
        self.form = dict.fromkeys(field.sides, 1.0)
        """By side; 1 is an army's usual form."""
        for side in field.setup.sides:
            if numbers.form:
                form = exp(numbers.form * (side.form + form_roll(field.dice, side.name)))
            elif side.form:
                form = exp(constants.FORM_DEVIATION * side.form)
            else:
                continue
            self.form[side.name] = form
            field.note(side.name, "form of the day", f"fights at {form:.2f} of its usual form")

    def calibrated(self, combat: CombatSystem) -> CombatSystem:
        """The combat system, slowed and weighted as far as it does not see to that itself."""
        self._in_units = getattr(combat, "reads_effectiveness", False)
        uneven = any(form != 1 for form in self.form.values()) or any(
            force.effectiveness != 1 for force in self._field.setup.forces
        )
        weighted = uneven and not self._in_units
        if weighted or self.numbers.pace < 1:
            return cast("CombatSystem", Paced(combat, self, self._field, weighted))
        return combat

    def give_form(self, units: Iterable[Unit]) -> None:
        """Under a system that reads effectiveness, an army's form is a part of that."""
        for unit in units if self._in_units else ():
            unit.effectiveness *= self.form[unit.side] ** self.numbers.form_in_combat

    def break_point(self, side: str, written: float) -> float:
        """Nerve and form multiply the odds of a share, so that it stays a share, and 1 stays 1."""
        nerve = self.numbers.nerve * self.form[side]
        return written if nerve == 1 else written * nerve / (1 - written + written * nerve)


class Paced:
    """A `CombatSystem` that is another, slowed to the day's pace.

    If it `weighs`, its losses go by the form and the effectiveness of both parties.
    """

    def __init__(self, combat: CombatSystem, day: Day, field: Battlefield, weighs: bool) -> None:
        self._combat = combat
        self._weighs = weighs
        self._opposed_by: dict[Unit, float] = {}
        """The effectiveness of those who last fought each unit."""
        self._field = field
        self._pace = day.numbers.pace
        self._harm = {
            side: (day.form[field.opponent[side]] / form) ** day.numbers.form_in_combat
            for side, form in day.form.items()
        }
        self._owed: dict[Unit, float] = {}
        """The fraction of a man that each unit has yet to lose."""
        if (forecast := getattr(combat, "forecast", None)) is not None:
            cannonade, hours = forecast.cannonade * self._pace, forecast.hours / self._pace
            self.forecast = replace(forecast, cannonade=cannonade, hours=hours)

    def __getattr__(self, name: str) -> Any:
        """The rest of the system's advice stands as it is."""
        found = getattr(self._combat, name)
        if callable(found) or name in ("contact", "forms_square"):
            setattr(self, name, found)
        return found

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """An attack on troops who still stand takes time to mount.

        The roll is the defender's, so that all who go for him go in together.
        """
        # Dice of its own, keyed by the turn, so that asking changes nothing.
        dice, turn = Dice(self._field.dice.seed), self._field.turn
        if enemy.status in OBEYING and not dice.chance(enemy.name, f"pace {turn}", self._pace):
            return False
        return self._combat.should_close(unit, enemy)

    def fight(self, activation: Activation) -> list[Outcome]:
        slowed = replace(activation, fire=activation.fire * self._pace)
        return self._weighted(self._combat.fight(slowed))

    def melee(self, activation: Activation) -> list[Outcome]:
        return self._weighted(self._combat.melee(activation))

    def morale(self) -> list[Outcome]:
        return self._weighted(self._combat.morale())

    def rally(self, units: Sequence[Unit]) -> list[Outcome]:
        return self._weighted(self._combat.rally(units))

    def end_turn(self, rallies: bool) -> list[Outcome]:
        return self._weighted(self._combat.end_turn(rallies))

    def _weighted(self, outcomes: Iterable[Outcome]) -> list[Outcome]:
        found = list(outcomes)
        if not self._weighs:
            return found
        for outcome in found:
            if isinstance(outcome, Fire):
                self._opposed_by[outcome.target] = outcome.unit.effectiveness
            elif isinstance(outcome, Melee):
                parties = outcome.attackers, outcome.defenders
                for ours, theirs in (parties, parties[::-1]):
                    mean = fmean([u.effectiveness for u in theirs])
                    self._opposed_by |= dict.fromkeys(ours, mean)
        return [self._loss(one) if type(one) is Loss else one for one in found]

    def _loss(self, loss: Loss) -> Loss:
        unit = loss.unit
        harm = self._harm[unit.side] * self._opposed_by.get(unit, 1.0) / unit.effectiveness
        exact = loss.men * harm + self._owed.get(unit, 0.5)
        men = int(exact)
        self._owed[unit] = exact - men
        return replace(loss, men=men)
