"""Free movement on an ungridded table, at a rate for each arm and formation."""

from bisect import bisect_right
from collections.abc import Iterable
from math import inf
from typing import ClassVar, Literal, Self, get_args

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.plain_numbers import plain
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Surface
from battlesim.core.protocols.outcomes import Move
from battlesim.core.protocols.systems import Activation, Numbers, Share
from battlesim.core.units import Unit
from battlesim.core.words import OBEYING, Arm, Branch, Formation
from battlesim.rules.movement.crowd import Leg
from battlesim.rules.movement.drill import Drill
from battlesim.rules.movement.goings import Goings
from battlesim.rules.movement.halts import Halts
from battlesim.rules.movement.marching import Marcher
from battlesim.rules.movement.plans import DrillNumbers, MovePlan
from battlesim.rules.movement.retreats import Retreats

Row = Literal["foot", "light_cavalry", "heavy_cavalry", "foot_artillery", "horse_artillery"]
_ARMS, _FORMATIONS = get_args(Arm), get_args(Formation)


class FreeNumbers(Numbers):
    """The movement table, in the table's units; `scale` is metres to the unit."""

    scale: PositiveFloat
    rates: dict[Row, dict[Formation, NonNegativeFloat]]
    """A formation that is not listed moves as a line."""
    brigade_column_men: PositiveInt | None = None
    """Foot in column with this many men, before losses, move at the rate of a line."""
    speeds: dict[Branch, dict[Surface, Share]]
    drill: DrillNumbers

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for row in get_args(Row):
            rates = self.rates.get(row, {})
            if "line" not in rates:
                raise ValueError(f"rates.{row}.line is missing")
            if any(rate == 0 for formation, rate in rates.items() if formation != "square"):
                raise ValueError(f"rates.{row}: only a square may have a rate of 0")
        return self


class Free:
    """A `MovementSystem` in which a unit moves as far as its rate and the ground allow."""

    name: ClassVar[str] = "free"
    schema: ClassVar[type[Numbers]] = FreeNumbers

    def __init__(self, numbers: FreeNumbers, field: Field, dice: Dice) -> None:
        self._table = numbers
        self._field = field
        self._dice = dice
        drill = plain(numbers.drill)
        self._drill = Drill(drill, field)
        self._halts = Halts(drill, field)
        self.going = Goings(field, numbers.speeds).of
        self._marcher = Marcher(field, self.going)
        self._retreats = Retreats(field, self.going)
        self.retreat = self._retreats.retreat
        self.follow_up = self._marcher.follow_up
        self._rates = {
            arm: {form: rates.get(form, rates["line"]) * numbers.scale for form in _FORMATIONS}
            for arm in _ARMS
            for rates in [numbers.rates.get(arm) or numbers.rates["foot"]]
        }
        self._brigade_column = numbers.brigade_column_men or inf
        self._reform = numbers.drill.reform
        self._reforming: dict[Unit, float] = {}
        """The share of a turn that each unit still owes for its last change of formation."""
        self.attack_range = self._drill.attack_range

    def full_move(self, unit: Unit, formation: Formation) -> float:
        if formation == "column" and unit.branch == "foot" and unit.muster >= self._brigade_column:
            formation = "line"
        return self._rates[unit.arm][formation]

    def moves(self, activation: Activation) -> Iterable[Move]:
        moves: list[Move] = []
        legs: list[Leg] = []
        halted: list[Unit] = []
        self._halts.wheeled.clear()
        for unit in activation.units:
            if unit.status not in OBEYING:
                continue
            intent, share = unit.intent, activation.move * unit.pace
            busy = intent.goal is not None or intent.follow is not None or intent.do == "screen"
            if share > 0 and (busy or unit.spells):
                leg = self._leg(unit, share, activation.close)
                if leg is not None:
                    legs.append(leg)
                    continue
            halted.append(unit)
        charged = {leg.plan.enemy for leg in legs if leg.plan.close}
        for unit in halted:
            if move := self._halts.stand(unit, unit.intent, activation.reaction, unit in charged):
                moves.append(move)
        for leg in self._marcher.settle(legs):
            if move := self._finish(leg):
                moves.append(move)
        return moves

    def _leg(self, unit: Unit, share: float, may_close: bool) -> Leg | None:
        """The unit's move: under each of the turn's intents for that intent's share of it."""
        if not unit.spells:
            plan = self._drill.plan(unit, unit.intent)
            return None if plan is None else self._spell(unit, plan, share, may_close, None)
        leg = None
        for intent, part in unit.spells:
            if plan := self._drill.plan(unit, intent):
                leg = self._spell(unit, plan, share * part, may_close, leg) or leg
        return leg

    def _spell(
        self, unit: Unit, plan: MovePlan, share: float, may_close: bool, after: Leg | None
    ) -> Leg | None:
        """The leg that one plan gives in `share` of a turn, joined to the leg it comes `after`."""
        if may_close and plan.enemy is not None and plan.metres is not None:
            rate = max(self.full_move(unit, unit.formation), self.full_move(unit, plan.formation))
            if plan.metres - share * rate < plan.stop:
                self._drill.press_home(unit, plan)
        if plan.enemy is not None and plan.metres is not None and plan.metres <= plan.stop + SLACK:
            if not plan.close:
                return None
            plan.formation, share = unit.formation, 0.0
        owed = self._reforming.pop(unit, 0.0)
        if plan.formation != (unit.formation if after is None else after.plan.formation):
            owed = self._reform
        if owed > share > 0:
            # The rest is paid next turn, so that a late order costs its lateness and no more.
            self._reforming[unit] = owed - share
        share = share - owed if share > owed else 0.0
        return self._marcher.lay(unit, plan, share * self.full_move(unit, plan.formation), after)

    def _finish(self, leg: Leg) -> Move | None:
        """Make a move of a settled leg. A unit with time to spare forms and faces at its end."""
        unit, plan, way = leg.unit, leg.plan, leg.way
        effort, reform = way.efforts[-1], self._reform
        passed = bisect_right(leg.waypoints, effort)
        if effort < SLACK and not (plan.close or leg.arrived or passed):
            if plan.formation != unit.formation and (
                plan.formation == "square" or not leg.allowance
            ):
                return Move(unit, None, (unit.fx, unit.fy), plan.formation, reform)
            return self._halts.stand(unit, plan.intent)
        formation, facing = plan.formation, leg.facing
        rate = self.full_move(unit, formation)
        spent = (effort and effort / rate) + (reform if formation != unit.formation else 0.0)
        if not plan.close and leg.allowance - effort >= rate * reform:
            formation, facing = self._halts.after(leg)
            spent += reform if formation != plan.formation else 0.0
        if leg.whole_turn and effort >= SLACK:
            spent = 1.0
        assault = plan.enemy if plan.close else None
        return Move(unit, way, facing, formation, spent, assault, plan.intent, passed, leg.arrived)
