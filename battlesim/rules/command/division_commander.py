"""Division Commander's turn: advance tests, then supports, then combat."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar, Self

from pydantic import Field as Bounds
from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.systems import Activation, Numbers, every
from battlesim.core.units import Intent, Unit
from battlesim.core.words import ATTACKING, OBEYING, Leader, Quality
from battlesim.rules.command.generals import join_the_fight
from battlesim.rules.movement.ladder import ON_THE_RUNG

Step = Annotated[int, Bounds(ge=1, le=6)]


class DivisionCommanderNumbers(Numbers):
    """Distances are in the table's units. Shifts are added to a test's roll, and low is good."""

    scale: PositiveFloat
    foot: PositiveFloat
    steps: dict[Step, PositiveFloat] = Bounds(min_length=1)
    """The distance of each step. The die is a d6, rolled again until it shows one of them."""
    leader: Annotated[dict[Leader, float], every(Leader)]
    quality: Annotated[dict[Quality, float], every(Quality)]
    under_fire: float
    adc: float
    general_metres: NonNegativeFloat

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if sorted(self.steps, key=self.steps.__getitem__) != sorted(self.steps):
            raise ValueError("a higher step must be farther from the enemy")
        return self


@dataclass(slots=True)
class _Climb:
    """One brigade's way up the ladder under one order."""

    intent: Intent
    untested_to: int
    """The step that its first roll carries it to."""
    lowest: int
    """The lowest step that it has been let into."""


class DivisionCommander:
    """A `CommandSystem` in which an attacking brigade tests for each step of its advance."""

    name: ClassVar[str] = "division-commander"
    schema: ClassVar[type[Numbers]] = DivisionCommanderNumbers
    grants_rallies = False

    def __init__(self, numbers: DivisionCommanderNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._dice = dice
        self._foot = numbers.foot * numbers.scale + SLACK
        self._steps = [
            (step, distance * numbers.scale * ON_THE_RUNG)
            for step, distance in sorted(numbers.steps.items(), reverse=True)
        ]
        self._climbs: dict[Unit, _Climb] = {}

    def activations(self) -> Iterator[Activation]:
        field = self._field
        leading: list[Unit] = []
        supporting: list[Unit] = []
        stalled: list[Unit] = []
        for unit in field.units():
            if unit.status in OBEYING:
                (supporting if unit.intent.do == "support" else leading).append(unit)
        generals = join_the_fight(field, self._numbers.general_metres)
        yield Activation(self._passing(leading, stalled), move=1, close=True, generals=generals)
        if supporting:
            yield Activation(self._passing(supporting, stalled), move=1, close=True)
        if stalled:
            yield Activation(stalled, reform=True, urge=stalled)
        yield Activation(field.units(), fire=1, melee=True)

    def _passing(self, units: list[Unit], stalled: list[Unit]) -> list[Unit]:
        passing: list[Unit] = []
        for unit in units:
            moves = unit.intent.do not in ATTACKING or unit.pace == 0 or self._advances(unit)
            (passing if moves else stalled).append(unit)
        return passing

    def _advances(self, unit: Unit) -> bool:
        metres = self._field.attack_range(unit)
        if metres is None or metres > self._foot:
            return True
        step = self._step_at(metres)
        if step is None:
            return True  # It is off the top of the ladder, and in combat.
        first = self._steps[0][0]
        climb = self._climbs.get(unit)
        if climb is None or climb.intent is not unit.intent:
            roll = self._roll(unit, "first roll")
            climb = self._climbs[unit] = _Climb(unit.intent, roll, first)
            if self._field.listening:
                self._field.note(unit.name, "first roll", f"reaches step {roll} without a test")
        if step > climb.lowest:
            climb.untested_to = first  # Thrown back: its first roll is used up.
        passed = step == first or step >= climb.untested_to or self._test(unit, step)
        if passed:
            climb.lowest = step
        return passed

    def _step_at(self, metres: float) -> int | None:
        for step, distance in self._steps:
            if distance < metres:
                return step
        return None

    def _ladder_die(self, unit: Unit, purpose: str) -> int:
        while True:
            # One long roll, so that rerolls do not shift the dice of later tests.
            for pips in self._dice.roll(unit.name, purpose, 8):
                if pips in self._numbers.steps:
                    return pips

    def _test(self, unit: Unit, step: int) -> bool:
        roll = self._roll(unit, "advance test")
        if self._field.listening:
            verdict = "passes" if roll <= step else "stalls"
            self._field.note(unit.name, "advance test", f"{roll} for step {step}: {verdict}")
        return roll <= step

    def _roll(self, unit: Unit, purpose: str) -> int:
        """The ladder's die, shifted. Its best face is never spoilt, so nobody stalls for ever."""
        numbers, dice, turn = self._numbers, self._dice, self._field.turn
        roll = self._ladder_die(unit, purpose)
        shift = numbers.leader[unit.leader] + numbers.quality[unit.quality]
        shift += 0 if unit.command.fallen else numbers.leader[unit.command.leader]
        shift += numbers.under_fire if unit.under_fire_in >= turn - 1 else 0
        shift += numbers.adc if unit.urged_in >= turn else 0
        best, worst = self._steps[-1][0], self._steps[0][0]
        if roll == best or shift == 0:
            return roll
        pips = dice.whole(unit.name, "advance shift", abs(shift))
        return max(best, min(worst, roll + (pips if shift > 0 else -pips)))
