"""Movement on a grid: a square for an action.

A unit takes the real way to its goal, and the grid says how far along that it gets. It stops in
the middle of its passage through the last square that it can pay for, or at the goal itself.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from math import cos, radians, sin
from typing import ClassVar, NamedTuple, get_args

from pydantic import Field as Bounds
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK, Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.ground import Surface, Way
from battlesim.core.protocols.outcomes import Move
from battlesim.core.protocols.systems import Activation, Numbers, Share
from battlesim.core.units import Unit, gap
from battlesim.core.words import OBEYING, Arm, Branch, Formation
from battlesim.rules.movement.crowd import Leg
from battlesim.rules.movement.drill import Drill
from battlesim.rules.movement.geometry import front_of, short_of
from battlesim.rules.movement.goings import Goings
from battlesim.rules.movement.grid import Grid, Passage, Square, prices
from battlesim.rules.movement.halts import Halts
from battlesim.rules.movement.marching import Marcher
from battlesim.rules.movement.plans import CLEAR, DrillNumbers, MovePlan
from battlesim.rules.movement.retreats import Retreats
from battlesim.rules.movement.stacking import ELBOW_ROOM, StackingNumbers, Stacks

# Where a forced move may end, best first: degrees off its line, and squares farther on.
_WAYS_BACK = (
    *((0, 0.0), (0, 0.25), (45, 0.0), (-45, 0.0), (0, 0.5), (90, 0.0), (-90, 0.0)),
    *((0, 1.0), (45, 1.0), (-45, 1.0), (0, 2.0), (0, 3.0)),
)


class Costs(Numbers):
    """In actions. A step across an edge costs 1."""

    first_diagonal: PositiveInt
    later_diagonal: PositiveInt
    woods: NonNegativeInt
    assault: NonNegativeInt


class SquaresNumbers(Numbers):
    """`square` is the side of a square in metres, and `actions` are those of a normal turn."""

    square: float = Bounds(ge=4 * ELBOW_ROOM)
    actions: PositiveFloat
    extra_actions: dict[Arm, NonNegativeInt]
    costs: Costs
    saves_actions: bool
    stacking: StackingNumbers
    formations: dict[Formation, PositiveFloat]
    """What a formation multiplies a unit's actions by, where that is not 1."""
    speeds: dict[Branch, dict[Surface, Share]]
    drill: DrillNumbers


class _Count(NamedTuple):
    """The squares along a way, and the actions that it takes to reach each."""

    passages: list[Passage]
    prices: list[int]


class _Budget(NamedTuple):
    """The actions that a unit has for its leg, and those that the leg takes as it was laid."""

    actions: int
    price: int
    way: Way


class Squares:
    """A `MovementSystem` in which a unit pays actions for the squares that it enters."""

    name: ClassVar[str] = "squares"
    schema: ClassVar[type[Numbers]] = SquaresNumbers

    def __init__(self, numbers: SquaresNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._dice = dice
        west, south = (numbers.square * dice.uniform("grid", edge) for edge in ("west", "south"))
        self.grid = Grid(numbers.square, west, south)
        self._drill = Drill(numbers.drill, field)
        self._halts = Halts(numbers.drill, field)
        woods: dict[Surface, float] = {"woods": 1 / (1 + numbers.costs.woods)}
        speeds = {branch: woods | numbers.speeds.get(branch, {}) for branch in get_args(Branch)}
        self.going = Goings(field, speeds).of
        self._retreats = Retreats(field, self.going)
        self._marcher = Marcher(field, self.going)
        self._saved: dict[Unit, int] = {}
        """The actions that each unit has kept for a step that it could not pay for."""
        self._extra_in: dict[Unit, int] = {}
        """The turn in which each unit last had its extra actions."""
        self.attack_range = self._drill.attack_range

    def full_move(self, unit: Unit, formation: Formation) -> float:
        numbers = self._numbers
        actions = numbers.actions + numbers.extra_actions.get(unit.arm, 0)
        return actions * numbers.formations.get(formation, 1.0) * numbers.square

    def moves(self, activation: Activation) -> Iterable[Move]:
        moves: list[Move | None] = []
        legs: list[Leg] = []
        self._halts.wheeled.clear()
        budgets: dict[Unit, _Budget] = {}
        assaults: Counter[tuple[str, Square]] = Counter()
        for unit in activation.units:
            if unit.status not in OBEYING:
                continue
            moving = activation.move * unit.pace > 0
            plan = self._drill.plan(unit, unit.intent) if moving else None
            if plan is not None and activation.close:
                self._drill.press_home(unit, plan)
            if plan is not None and (laid := self._lay(unit, plan, activation.move, assaults)):
                legs.append(laid[0])
                budgets[unit] = laid[1]
            else:
                moves.append(self._stand(unit, plan, activation.reaction))
        if legs:
            stacks = self._stacks()
            for leg in self._marcher.settle(legs):
                price = self._find_room(leg, budgets[leg.unit], stacks)
                moves.append(self._finish(leg, price, activation.move))
        return [move for move in moves if move is not None]

    def retreat(self, unit: Unit, away_from: Point, metres: float) -> Move | None:
        """A forced move to a square with room and no enemy. Only a short one ends in its own."""
        grid, stacks = self.grid, self._stacks()
        ax, ay = direction(unit.at, away_from, (unit.fx, unit.fy))
        left = grid.square_of(unit.at) if 2 * metres >= grid.side else None
        for degrees, farther in _WAYS_BACK:
            c, s = cos(radians(degrees)), sin(radians(degrees))
            behind = unit.x + ax * c - ay * s, unit.y + ax * s + ay * c
            move = self._retreats.retreat(unit, behind, metres + farther * grid.side)
            if move is None or move.way is None:
                continue
            end = move.way.points[-1]
            if unit.status == "routing":
                return move  # Fugitives take up no room.
            if grid.square_of(end) != left and stacks.is_open(unit, end):
                move.facing = direction(end, away_from, move.facing)
                return move
        return None

    def follow_up(self, unit: Unit, to: Point | Unit, metres: float) -> Move | None:
        """A move onto won ground or after an enemy. It costs no actions, but needs room."""
        move = self._marcher.follow_up(unit, to, metres)
        if move is None or move.way is None:
            return move
        return move if self._stacks().has_room(unit, move.way.points[-1]) else None

    def _stacks(self) -> Stacks:
        return Stacks(self._numbers.stacking, self.grid, self._field)

    def _stand(self, unit: Unit, plan: MovePlan | None, reacting: bool = False) -> Move | None:
        if plan is not None and plan.formation == "square" != unit.formation:
            return Move(unit, None, (unit.fx, unit.fy), "square", self._numbers.drill.reform)
        return self._halts.stand(unit, unit.intent, reacting)

    def _actions(self, unit: Unit, formation: Formation, share: float) -> int:
        """A unit's whole actions for one activation. Cavalry's extra one comes once a turn."""
        numbers, turn = self._numbers, self._field.turn
        actions = share * numbers.actions
        if unit.arm in numbers.extra_actions and self._extra_in.get(unit) != turn:
            self._extra_in[unit] = turn
            actions += numbers.extra_actions[unit.arm]
        actions *= unit.pace * numbers.formations.get(formation, 1.0)
        if formation != unit.formation:
            actions *= 1 - numbers.drill.reform
        return self._dice.whole(unit.name, "actions", actions)

    def _lay(
        self, unit: Unit, plan: MovePlan, share: float, assaults: Counter[tuple[str, Square]]
    ) -> tuple[Leg, _Budget] | None:
        """As much of the plan as the unit can pay for, with nobody else on the field.

        `assaults` counts the brigades of each side that are going in against each square.
        """
        saved = self._saved.pop(unit, 0)
        if plan.enemy is not None and gap(unit, plan.enemy) <= plan.stop + SLACK:
            if not plan.close:
                return None
            plan.formation = unit.formation
            leg = self._marcher.lay(unit, plan, 0.0)
            return leg, _Budget(0, 0, leg.way)
        actions = saved + self._actions(unit, plan.formation, share)
        return self._spend(unit, plan, actions, assaults) if actions else None

    def _spend(
        self, unit: Unit, plan: MovePlan, actions: int, assaults: Counter[tuple[str, Square]]
    ) -> tuple[Leg, _Budget] | None:
        """The leg that these actions buy; None if they do not buy one step."""
        side = self.grid.side
        horizon = 1.5 * (actions + 2) * side
        way, waypoints = self._marcher.course(unit, plan, unit.at, horizon)
        if plan.stop and not plan.close and not plan.via:
            way = _halting(way, plan)
        way = way.until(horizon)
        ends = way.efforts[-1] < horizon - SLACK
        passages, costs = self._count(way)
        last, paid_for = len(passages) - 1, False
        if plan.close:
            target = unit.side, passages[-1].square
            costs[-1] = max(costs[-1], 1) + self._numbers.costs.assault
            paid_for = ends and costs[-1] <= actions
            if paid_for and self._may_assault(plan, assaults[target]):
                assaults[target] += 1
            else:
                way = _halting(way, self._wait(unit, plan))
                passages, costs = self._count(way)
                last = len(passages) - 1 - (ends and passages[-1].square == target[1])
                ends = False
        last = next((index for index in range(last, 0, -1) if costs[index] <= actions), 0)
        if ends and last == len(passages) - 1:
            allowance = way.efforts[-1] + side / 2  # With some to spare, to step round a friend.
        elif last:
            allowance = passages[last].middle
        elif len(passages) == 1 and way.efforts[-1] >= horizon - SLACK:
            allowance = horizon  # Its way winds about within one square.
        else:
            if self._numbers.saves_actions and not paid_for:
                self._saved[unit] = actions
            return None
        leg = Leg(unit, plan, way, allowance, waypoints, unit.berth_in(plan.formation))
        if way.gates or plan.by_road:
            self._marcher.join_the_traffic(leg)
        else:
            leg.way = way.until(allowance)
        return leg, _Budget(actions, costs[last], leg.way)

    def _may_assault(self, plan: MovePlan, going_in: int) -> bool:
        """Whether those who are attacking the same square leave room for one more brigade."""
        there = self._field.in_contact(plan.enemy) if plan.enemy else ()
        brigades = going_in + sum(friend.branch != "guns" for friend in there)
        return brigades < self._numbers.stacking.brigades

    def _wait(self, unit: Unit, plan: MovePlan) -> MovePlan:
        """Turn an assault that cannot be made now into a move up to the next square."""
        tactics = self._field.tactics
        near = min(tactics.fighting_range(unit), self.grid.side / 2)
        plan.close, plan.stop = False, max(near, tactics.contact * CLEAR)
        return plan

    def _count(self, way: Way) -> _Count:
        """The squares along a way, and their prices.

        Slow ground adds the squares that could have been crossed in the time that it loses.
        """
        costs, side = self._numbers.costs, self.grid.side
        passages = self.grid.passages(way)
        extras = []
        for passage in passages:
            lost = passage.leaves - passage.enters - passage.metres
            extra = int(lost / side + 0.5)
            if lost > SLACK and extra < costs.woods and self._is_wooded(way, passage):
                extra = costs.woods
            extras.append(extra)
        squares = [passage.square for passage in passages]
        return _Count(passages, prices(squares, extras, costs.first_diagonal, costs.later_diagonal))

    def _is_wooded(self, way: Way, passage: Passage) -> bool:
        """Whether a unit that stopped in this square would stand among trees."""
        ground = self._field.ground
        at_goal = way.arrives and passage.leaves == way.efforts[-1]
        spot = (way if at_goal else way.until(passage.middle)).points[-1]
        return ground.terrain(*spot) == "woods" and not ground.on_road(*spot)

    def _find_room(self, leg: Leg, budget: _Budget, stacks: Stacks) -> int:
        """Cut a settled leg back to a square in which the unit may stop, and return its price."""
        unit, plan, way = leg.unit, leg.plan, leg.way
        if way.efforts[-1] < SLACK:
            return 0
        # Its own enemy's square, and that of its goal, are not closed to it.
        may_stop = stacks.is_open if plan.enemy is None and not leg.arrived else stacks.has_room
        fits = may_stop(unit, way.points[-1])
        price = budget.price
        if not fits or not (plan.close or way is budget.way):
            passages, costs = self._count(way)
            price = costs[-1]
            if not fits or price > budget.actions:
                leg.arrived = leg.arrived and not fits
                leg.way, price = way.until(0.0), 0
                for passage, cost in zip(passages[:0:-1], costs[:0:-1], strict=True):
                    short = way.until(passage.middle)
                    if cost <= budget.actions and stacks.is_open(unit, short.points[-1]):
                        leg.way, price = short, cost
                        break
        stacks.place(unit, leg.way.points[-1])
        return price

    def _finish(self, leg: Leg, price: int, share: float) -> Move | None:
        """Make a move of a leg. A unit that has gone as far as it means to forms and faces."""
        unit, plan, way = leg.unit, leg.plan, leg.way
        effort = way.efforts[-1]
        passed = bisect_right(leg.waypoints, effort)
        if effort < SLACK and not (plan.close or leg.arrived or passed):
            return self._stand(unit, plan)
        halts = not plan.close and leg.allowance > effort + SLACK
        formation, facing = self._halts.after(leg) if halts else (plan.formation, leg.facing)
        # A shift within its own square is not a step, and takes only its time.
        spent = min((price or effort / self.grid.side) / self._numbers.actions, share)
        assault = plan.enemy if plan.close else None
        return Move(unit, way, facing, formation, spent, assault, plan.intent, passed, leg.arrived)


def _halting(way: Way, plan: MovePlan) -> Way:
    """As much of a way as stays the plan's distance from its enemy, or else from its goal."""
    front = (*plan.goal, 0.0, 1.0, 0.0) if plan.enemy is None else front_of(plan.enemy)
    return short_of(way, front, plan.stop)
