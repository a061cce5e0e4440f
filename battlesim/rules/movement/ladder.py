"""Division Commander's advance ladder: near its goal, an attack moves from rung to rung.

A rung is a distance from the enemy or the ordered position, not a length of move. All other
movement, and an attack until it reaches the ladder, goes at the rates of the movement table.
"""

from bisect import bisect_left
from itertools import pairwise
from math import inf
from typing import ClassVar, Self

from pydantic import Field as Bounds
from pydantic import PositiveFloat, model_validator

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.systems import Numbers
from battlesim.core.units import Unit
from battlesim.rules.movement.crowd import Leg
from battlesim.rules.movement.drill import attacks
from battlesim.rules.movement.free import Free, FreeNumbers
from battlesim.rules.movement.plans import MovePlan

ON_THE_RUNG = 1.1
"""A brigade that a neighbour has pushed this little off a rung still counts as on it."""


class LadderNumbers(FreeNumbers):
    """`foot` is where the ladder starts, and `rungs` are its steps, in the table's units."""

    foot: PositiveFloat
    rungs: list[PositiveFloat] = Bounds(min_length=1)

    @model_validator(mode="after")
    def _descending(self) -> Self:
        if any(far <= near for far, near in pairwise([self.foot, *self.rungs])):
            raise ValueError("each rung must be nearer than the last, and than the foot")
        return self


class Ladder(Free):
    """A `MovementSystem` like `Free`, but for the last steps of an attack."""

    name: ClassVar[str] = "ladder"
    schema: ClassVar[type[Numbers]] = LadderNumbers

    def __init__(self, numbers: LadderNumbers, field: Field, dice: Dice) -> None:
        super().__init__(numbers, field, dice)
        self._foot = numbers.foot * numbers.scale
        self._rungs = sorted(rung * numbers.scale for rung in numbers.rungs)
        self._thresholds = [rung * ON_THE_RUNG for rung in self._rungs]
        self._stride = max(far - near for near, far in pairwise([0.0, *self._rungs, self._foot]))
        self._deploying: dict[Unit, int] = {}
        """The turn that each brigade loses at the foot of the ladder, for coming late to it."""

    def _leg(self, unit: Unit, share: float, may_close: bool) -> Leg | None:
        if attacks(unit, unit.intent):
            plan = self._drill.plan(unit, unit.intent)
            if plan is not None and _climbing_range(plan) <= self._foot + SLACK:
                steps = 1 if share == 1 else self._dice.whole(unit.name, "rung", share)
                waits = steps == 0 or self._deploying.get(unit) == self._field.turn
                return None if waits else self._climb(unit, plan, steps, may_close)
        return super()._leg(unit, share, may_close)

    def _spell(
        self, unit: Unit, plan: MovePlan, share: float, may_close: bool, after: Leg | None
    ) -> Leg | None:
        metres = _climbing_range(plan) - self._foot if attacks(unit, plan.intent) else inf
        if metres <= SLACK:
            return None  # A rung is a whole step, and the dice gave this turn to another order.
        spare = 0.0 if metres == inf else share - metres / self.full_move(unit, plan.formation)
        if spare > 0 and plan.stop < self._foot:
            # What is left of its turn is its chance of starting up the ladder in the next.
            plan.stop, plan.completes, plan.may_assault = self._foot, False, False
            if not self._dice.chance(unit.name, "setting off", spare):
                self._deploying[unit] = self._field.turn + 1
        return super()._spell(unit, plan, share, may_close, after)

    def _climb(self, unit: Unit, plan: MovePlan, steps: int, may_close: bool) -> Leg | None:
        metres = plan.metres or 0.0
        ahead = bisect_left(self._thresholds, metres)
        rung = self._rungs[ahead - steps] if steps <= ahead else 0.0
        if may_close and rung < plan.stop:
            self._drill.press_home(unit, plan)
            if plan.metres is None:
                return super()._spell(unit, plan, 1.0, False, None)  # It is drawing off.
        if rung and rung >= plan.stop:
            plan.stop, plan.close, plan.completes = rung, False, False
        if metres <= plan.stop + SLACK and not (plan.close or plan.completes):
            return None
        if metres <= self._field.tactics.contact + SLACK and plan.enemy is not None:
            plan.formation = unit.formation
        elif plan.intent.formation in (None, "march_column", "square"):
            deployed = plan.enemy is not None and plan.stop <= self._table.drill.line + SLACK
            plan.formation = "line" if deployed or unit.branch == "horse" else "column"
        plan.by_road = False
        leg = self._marcher.lay(unit, plan, steps * self._stride)
        leg.whole_turn = True
        return leg


def _climbing_range(plan: MovePlan) -> float:
    """How far an attack is from what the rungs are measured from; infinite if it cannot climb."""
    return inf if plan.metres is None or plan.formation == "square" else plan.metres
