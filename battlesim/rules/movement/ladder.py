"""Division Commander's advance ladder: near its goal, an attack moves from rung to rung.

A rung is a distance from the enemy or the ordered position, not a length of move. All other
movement, and an attack until it reaches the ladder, goes at the rates of the movement table.
"""

from itertools import pairwise
from math import dist
from typing import ClassVar, Self

from pydantic import Field as Bounds
from pydantic import PositiveFloat, model_validator

from battlesim.core.dice import Dice
from battlesim.core.field import Field
from battlesim.core.measures import SLACK
from battlesim.core.outcomes import Move
from battlesim.core.systems import Numbers
from battlesim.core.units import Intent, Unit
from battlesim.core.words import ATTACKING
from battlesim.rules.movement.drill import Plan, range_of
from battlesim.rules.movement.free import Free, FreeNumbers
from battlesim.rules.movement.marching import Leg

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
    """Follows `core.systems.MovementSystem`."""

    name: ClassVar[str] = "ladder"
    schema: ClassVar[type[Numbers]] = LadderNumbers

    def __init__(self, numbers: LadderNumbers, field: Field, dice: Dice) -> None:
        super().__init__(numbers, field, dice)
        self._foot = numbers.foot * numbers.scale
        self._rungs = [rung * numbers.scale for rung in numbers.rungs]
        self._stride = max(far - near for far, near in pairwise([self._foot, *self._rungs, 0.0]))
        self._climbing: set[Unit] = set()

    def _leg(self, unit: Unit, share: float, may_close: bool) -> Leg | None:
        plan = self._attack(unit, unit.intent, may_close)
        metres = None if plan is None else range_of(unit, plan)
        if plan is not None and metres is not None and metres <= self._foot + SLACK:
            return self._climb(unit, plan, metres, self._dice.whole(unit.name, "rung", share))
        return super()._leg(unit, share, may_close)

    def _spell(
        self, unit: Unit, intent: Intent, share: float, may_close: bool, after: Leg | None
    ) -> Leg | None:
        plan = self._attack(unit, intent, may_close)
        metres = None if plan is None else range_of(unit, plan)
        if plan is None or metres is None:
            return super()._spell(unit, intent, share, may_close, after)
        if metres <= self._foot + SLACK:
            return None  # A rung is a whole step, and the dice gave this turn to another order.
        rate = self.full_move(unit, plan.formation)
        spare = share - (metres - self._foot) / rate
        if spare <= 0:
            return super()._spell(unit, intent, share, may_close, after)
        # It reaches the foot of the ladder, and what is left of its turn is a chance of a rung.
        takes_rung = self._dice.chance(unit.name, "first rung", spare)
        plan.stop, plan.completes = (
            max(plan.stop, self._rungs[0] if takes_rung else self._foot),
            False,
        )
        plan.by_road = False
        allowance = min(share * rate, metres - self._foot) + (self._stride if takes_rung else 0.0)
        return self._marcher.lay(unit, plan, min(allowance, max(share * rate, self._stride)), after)

    def _attack(self, unit: Unit, intent: Intent, may_close: bool) -> Plan | None:
        if intent.do not in ATTACKING or unit.branch == "guns":
            return None
        plan = self._drill.plan(unit, intent, may_close)
        return None if plan is None or plan.formation == "square" else plan

    def _climb(self, unit: Unit, plan: Plan, metres: float, steps: int) -> Leg | None:
        ahead = [rung for rung in self._rungs if rung * ON_THE_RUNG < metres]
        if 0 < steps <= len(ahead):
            rung = ahead[steps - 1]
            if rung >= plan.stop:
                plan.stop, plan.close, plan.completes = rung, False, False
        if steps == 0 or (metres <= plan.stop + SLACK and not (plan.close or plan.completes)):
            return None
        if plan.intent.formation is None and metres > self._field.tactics.contact + SLACK:
            deployed = plan.enemy is not None and plan.stop <= self._table.drill.line + SLACK
            plan.formation = "line" if deployed or unit.branch == "horse" else "column"
        plan.by_road = False
        self._climbing.add(unit)
        return self._marcher.lay(unit, plan, steps * self._stride)

    def _finish(self, leg: Leg) -> Move | None:
        move = super()._finish(leg)
        if leg.unit in self._climbing:
            self._climbing.remove(leg.unit)
            if move and move.way and dist(move.way.points[-1], leg.unit.at) > SLACK:
                move.spent = 1.0  # A rung is a whole turn's move, however short.
        return move
