"""A rulebook's `calibration`: what turns a tabletop fight into a day of battle.

It works on what any combat system is given and hands back, and knows nothing of its currency.
All of it is ours.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import exp
from typing import Any

from battlesim.core.dice import Dice
from battlesim.core.protocols.outcomes import Loss, Outcome
from battlesim.core.protocols.systems import Activation, Calibration, CombatSystem
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING
from battlesim.engine.world.battlefield import Battlefield


def form_roll(dice: Dice, side: str) -> float:
    """An army's luck, in standard deviations."""
    return dice.normal(side, "form of the day")


class Day:
    """One battle's calibration, with each army's form diced."""

    def __init__(self, numbers: Calibration, field: Battlefield) -> None:
        self.numbers = numbers
        self.form = dict.fromkeys(field.sides, 1.0)
        """By side; 1 is an army's usual form."""
        for side in field.setup.sides if numbers.form else ():
            deviations = side.form + form_roll(field.dice, side.name)
            self.form[side.name] = form = exp(numbers.form * deviations)
            field.note(side.name, "form of the day", f"fights at {form:.2f} of its usual form")

    def break_point(self, side: str, written: float) -> float:
        """Nerve and form multiply the odds of a share, so that it stays a share, and 1 stays 1."""
        nerve = self.numbers.nerve * self.form[side]
        return written if nerve == 1 else written * nerve / (1 - written + written * nerve)


class Paced:
    """A `CombatSystem` that is another, slowed to the day's pace and weighted by form."""

    def __init__(self, combat: CombatSystem, day: Day, field: Battlefield) -> None:
        self._combat = combat
        self._field = field
        self._pace = day.numbers.pace
        self._harm = {
            side: (day.form[field.opponent[side]] / form) ** day.numbers.form_in_combat
            for side, form in day.form.items()
        }
        self._ready: dict[Unit, bool] = {}
        """Who may be closed with in this turn, of those who have been asked about."""
        self._owed: dict[Unit, float] = {}
        """The fraction of a man that each unit has yet to lose."""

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
        if enemy.status in OBEYING:
            ready = self._ready.get(enemy)
            if ready is None:
                ready = self._ready[enemy] = self._field.dice.chance(enemy.name, "pace", self._pace)
            if not ready:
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
        self._ready.clear()
        return self._weighted(self._combat.end_turn(rallies))

    def _weighted(self, outcomes: Iterable[Outcome]) -> list[Outcome]:
        return [self._loss(one) if type(one) is Loss else one for one in outcomes]

    def _loss(self, loss: Loss) -> Loss:
        unit = loss.unit
        exact = loss.men * self._harm[unit.side] + self._owed.get(unit, 0.5)
        men = int(exact)
        self._owed[unit] = exact - men
        return Loss(unit, men, loss.cause)
