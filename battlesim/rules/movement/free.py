"""Free movement on an ungridded table, at a rate for each arm and formation."""

from collections.abc import Iterable
from math import dist
from typing import ClassVar, Literal, Self, get_args

from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from battlesim.core.dice import Dice
from battlesim.core.field import Field
from battlesim.core.ground import Going, Ground, Surface
from battlesim.core.measures import SLACK
from battlesim.core.outcomes import Move
from battlesim.core.systems import Activation, Numbers, Share
from battlesim.core.units import Intent, Unit, gap
from battlesim.core.words import OBEYING, Branch, Formation
from battlesim.rules.movement.drill import Drill, DrillNumbers
from battlesim.rules.movement.marching import Leg, Marcher

Row = Literal["foot", "light_cavalry", "heavy_cavalry", "foot_artillery", "horse_artillery"]


class FreeNumbers(Numbers):
    """The movement table, in the table's units; `scale` is metres to the unit."""

    scale: PositiveFloat
    rates: dict[Row, dict[Formation, NonNegativeFloat]]
    """A formation that is not listed moves as a line."""
    speeds: dict[Branch, dict[Surface, Share]]
    drill: DrillNumbers

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for row in get_args(Row):
            if "line" not in self.rates.get(row, {}):
                raise ValueError(f"rates.{row}.line is missing")
        return self


class Free:
    """Follows `core.systems.MovementSystem`."""

    name: ClassVar[str] = "free"
    schema: ClassVar[type[Numbers]] = FreeNumbers

    def __init__(self, numbers: FreeNumbers, field: Field, dice: Dice) -> None:
        self._table = numbers
        self._field = field
        self._dice = dice
        self._drill = Drill(numbers.drill, field)
        self._marcher = Marcher(field, self.going)
        self._goings: dict[Branch, tuple[Ground, Going]] = {}
        self.retreat = self._marcher.retreat
        self.follow_up = self._marcher.follow_up
        self.attack_range = self._drill.attack_range

    def going(self, unit: Unit) -> Going:
        known = self._goings.get(unit.branch)
        ground = self._field.ground
        if known is None or known[0] is not ground:
            going = ground.going(self._table.speeds.get(unit.branch, {}))
            known = self._goings[unit.branch] = ground, going
        return known[1]

    def full_move(self, unit: Unit, formation: Formation) -> float:
        rates = self._table.rates["foot" if unit.branch == "foot" else unit.arm]  # type: ignore[index]
        return (rates.get(formation) or rates["line"]) * self._table.scale

    def moves(self, activation: Activation) -> Iterable[Move]:
        moves: list[Move] = []
        legs: list[Leg] = []
        for unit in activation.units:
            if unit.status not in OBEYING:
                continue
            intent = unit.intent
            idle = intent.goal is None and intent.follow is None and intent.do != "screen"
            if activation.move * unit.pace > 0 and (unit.spells or not idle):
                leg = self._leg(unit, activation.move * unit.pace, activation.close)
                if leg is not None:
                    legs.append(leg)
                    continue
            if move := self._drill.stand(unit, intent):
                moves.append(move)
        for leg in self._marcher.settle(legs):
            if move := self._finish(leg):
                moves.append(move)
        return moves

    def _leg(self, unit: Unit, share: float, may_close: bool) -> Leg | None:
        """The unit's move: under each of the turn's intents for that intent's share of it."""
        leg = None
        for intent, part in unit.spells or ((unit.intent, 1.0),):
            leg = self._spell(unit, intent, share * part, may_close, leg) or leg
        return leg

    def _spell(
        self, unit: Unit, intent: Intent, share: float, may_close: bool, after: Leg | None
    ) -> Leg | None:
        plan = self._drill.plan(unit, intent, may_close)
        if plan is None:
            return None
        if plan.enemy is not None and gap(unit, plan.enemy) <= plan.stop + SLACK:
            if not plan.close:
                return None
            plan.formation = unit.formation
            return self._marcher.lay(unit, plan, 0.0)
        if plan.formation != (unit.formation if after is None else after.plan.formation):
            # In proportion, so that a late order costs no more and no less than its lateness.
            share *= 1 - self._table.drill.reform
        return self._marcher.lay(unit, plan, share * self.full_move(unit, plan.formation), after)

    def _finish(self, leg: Leg) -> Move | None:
        """Make a move of a settled leg. A unit with time to spare forms and faces at its end."""
        unit, plan, way = leg.unit, leg.plan, leg.way
        effort, reform = way.efforts[-1], self._table.drill.reform
        passed = sum(mark <= effort for mark in leg.waypoints)
        if effort < SLACK and not (plan.close or leg.arrived or passed):
            if plan.formation == "square" != unit.formation:
                return Move(unit, None, (unit.fx, unit.fy), "square", reform)
            return self._drill.stand(unit, plan.intent)
        formation, facing = plan.formation, leg.facing
        rate = self.full_move(unit, formation)
        spent = effort / rate + (reform if formation != unit.formation else 0.0)
        if not plan.close and leg.allowance - effort >= rate * reform:
            end, threat = way.points[-1], plan.enemy or unit.threat
            if threat is not None and (leg.arrived or not plan.by_road):
                formation = self._drill.halted_formation(
                    unit, plan.intent, dist(end, threat.at), formation
                )
                spent += reform if formation != plan.formation else 0.0
                if plan.enemy is None:
                    facing = self._drill.halted_facing(unit, plan.intent, end, facing)
        assault = plan.enemy if plan.close else None
        return Move(unit, way, facing, formation, spent, assault, plan.intent, passed, leg.arrived)
