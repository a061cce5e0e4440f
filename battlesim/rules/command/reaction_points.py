"""Wally Simon's turn: two half-bounds of seven phases, with points to act out of sequence."""

from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Self

from pydantic import Field as Bounds
from pydantic import (
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from battlesim.core.dice import Dice
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.systems import Activation, Numbers, Share, every
from battlesim.core.units import Headquarters, Unit, aspect
from battlesim.core.words import OBEYING, Leader
from battlesim.rules.command.generals import join_the_fight

Faces = Annotated[tuple[PositiveInt, ...], Bounds(min_length=1)]
"""What a die may give; each is as likely."""


class NormalTurn(Numbers):
    """The actions and volleys that make a share of 1."""

    actions: PositiveFloat
    cavalry_actions: PositiveFloat
    volleys: PositiveFloat


class Points(Numbers):
    """A brigade commander's first and most points, and what a division commander dices for."""

    start: NonNegativeInt
    most: NonNegativeInt
    gain: tuple[NonNegativeInt, ...] = Bounds(min_length=1)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start > self.most:
            raise ValueError("start must not be more than most")
        return self


class ReactionPointsNumbers(Numbers):
    """The `command` section. The shipped rulebook explains each number."""

    actions: Faces
    cost: Faces
    defensive_volleys: NonNegativeInt
    cavalry_actions: NonNegativeInt
    reaction_volleys: PositiveInt
    arrives: Share
    logistics: Share
    normal_turn: NormalTurn
    points: Annotated[dict[Leader, Points], every(Leader)]
    reserve: NonNegativeInt
    general_metres: NonNegativeFloat


class ReactionPoints:
    """A `CommandSystem` in which the sides take turns, and pay points to react.

    A unit's own headquarters is the article's brigade commander. The one above is his division
    commander; with nobody above him, he is both.
    """

    name: ClassVar[str] = "reaction-points"
    schema: ClassVar[type[Numbers]] = ReactionPointsNumbers
    grants_rallies = True

    def __init__(self, numbers: ReactionPointsNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._dice = dice
        self._order: list[str] = []
        self._cost = 0
        self._most = max(points.most for points in numbers.points.values())
        self._points: dict[Headquarters, int] = {}
        self._kitties: dict[Headquarters, int] = {}

    def activations(self) -> Iterator[Activation]:
        field = self._field
        if not self._order:
            self._order = sorted(field.sides, key=lambda s: self._dice.uniform(s, "first active"))
        if generals := join_the_fight(field, self._numbers.general_metres):
            yield Activation(generals=generals)
        first, second = self._order
        yield from self._half_bound(first, second)
        yield from self._half_bound(second, first)

    def _half_bound(self, active: str, idle: str) -> Iterator[Activation]:
        numbers, field, normal = self._numbers, self._field, self._numbers.normal_turn
        # 1. The cost of a reaction.
        self._cost = self._throw(active, "reaction cost", numbers.cost)
        # 2. The active side's actions.
        actions = self._throw(active, "actions", numbers.actions)
        if field.listening:
            text = f"active with {actions} actions; a reaction costs {self._cost} points"
            field.note(active, "half-bound", text)
        volleys = actions / normal.volleys
        yield from self._advance(self._riders(active), actions / normal.cavalry_actions, volleys)
        walkers = [u for u in field.units(active) if u.branch != "horse" and u.status in OBEYING]
        yield from self._advance(walkers, actions / normal.actions, volleys)
        # 3. Defensive fire.
        before = {unit: (unit.x, unit.y, unit.men) for unit in self._watchful(active)}
        if defenders := self._watchful(idle):
            yield Activation(defenders, fire=numbers.defensive_volleys / normal.volleys)
        # 4. The idle side's cavalry.
        riders = self._riders(idle) if numbers.cavalry_actions else []
        yield from self._advance(riders, numbers.cavalry_actions / normal.cavalry_actions, 0.0)
        # 5. The active side's reactions.
        if firing := self._react_with_fire(before, riders):
            yield Activation(firing, fire=numbers.reaction_volleys / normal.volleys)
        # 6. Close assault.
        if near := self._watchful(None):
            yield Activation(near, melee=True)
        # 7. Logistics.
        held = self._dice.chance(active, "logistics", numbers.logistics)
        field.note(active, "logistics", "takes place" if held else "does not take place")
        if held:
            self._replenish()
            needs_rally = field.tactics.needs_rally
            if marked := [unit for unit in field.units() if needs_rally(unit)]:
                yield Activation(rally=marked)

    def _throw(self, actor: str, purpose: str, faces: Sequence[int]) -> int:
        return faces[self._dice.die(actor, purpose, len(faces)) - 1]

    def _riders(self, side: str) -> list[Unit]:
        return [u for u in self._field.units(side) if u.branch == "horse" and u.status in OBEYING]

    def _watchful(self, side: str | None) -> list[Unit]:
        return [u for u in self._field.units(side) if u.threat is not None and u.status in OBEYING]

    # Reactions

    def _advance(self, units: list[Unit], move: float, fire: float) -> Iterator[Activation]:
        """Activate some units. Enemies whom they charge may then react, and form to meet them."""
        if not units:
            return
        yield Activation(units, move=move, fire=fire, close=True)
        charges = ((unit, unit.assaulting) for unit in units)
        unready = {
            enemy: None for unit, enemy in charges if enemy and self._is_unready(enemy, unit)
        }
        if forming := [unit for unit in unready if self._send(unit, "meet a charge")]:
            yield Activation(forming, reform=True, reaction=True)

    def _is_unready(self, unit: Unit, charger: Unit) -> bool:
        if unit.status not in OBEYING:
            return False
        if unit.formation == "march_column":
            return True
        if unit.threat is charger and aspect(charger, unit) != "front":
            return True
        return (
            charger.branch == "horse"
            and unit.branch == "foot"
            and unit.formation != "square"
            and unit.cavalry_threat is not None
            and self._field.tactics.forms_square
            and self._field.ground.terrain(unit.x, unit.y) in ("open", "stream")
        )

    def _react_with_fire(
        self, before: dict[Unit, tuple[float, float, int]], riders: list[Unit]
    ) -> list[Unit]:
        """Who fires out of sequence: the most pressing first, while points last."""
        driven_back = {u: None for u, (x, y, _) in before.items() if u.x != x or u.y != y}
        charged = {rider.assaulting for rider in riders}
        covering = {unit.command for unit in driven_back}
        calls = []
        for unit, (_, _, men) in before.items():
            if unit in charged:
                urgency, purpose, keep = 0, "fire on a charge", 0
            elif unit.command in covering and unit not in driven_back:
                urgency, purpose, keep = 1, "cover a retreat", 0
            elif unit.men < men and unit not in driven_back:
                urgency, purpose, keep = 2, "return fire", self._numbers.reserve
            else:
                continue
            if self._can_pay(unit.command, keep) and (rank := self._best_shot(unit)) is not None:
                calls.append(((urgency, rank), unit, purpose, keep))
        calls.sort(key=lambda call: call[0])
        return [unit for _, unit, purpose, keep in calls if self._send(unit, purpose, keep)]

    def _best_shot(self, unit: Unit) -> float | None:
        """The range to a unit's target, as a share of its reach; None if it has no target."""
        field, reach = self._field, self._field.tactics.reach(unit)
        limbered = unit.guns and unit.formation == "march_column"
        if not reach or limbered or unit.status not in OBEYING:
            return None
        aims = field.aims(unit, "guns" if unit.guns else "small_arms", reach)
        return aims[0].metres / reach if aims else None

    def _points_of(self, commander: Headquarters) -> int:
        points = self._points.get(commander)
        return self._numbers.points[commander.leader].start if points is None else points

    def _can_pay(self, commander: Headquarters, keep: int) -> bool:
        return not commander.fallen and self._points_of(commander) >= self._cost + keep

    def _send(self, unit: Unit, purpose: str, keep: int = 0) -> bool:
        """Pay for an order to react, if `keep` points would be left. True if it arrives."""
        commander = unit.command
        if not self._can_pay(commander, keep):
            return False
        left = self._points[commander] = self._points_of(commander) - self._cost
        arrives = self._dice.chance(unit.name, "reaction", self._numbers.arrives)
        if self._field.listening:
            fate = "arrives" if arrives else "does not arrive"
            text = f"{commander.name} spends {self._cost} points, leaving {left}"
            self._field.note(unit.name, "reaction", f"{text}: the order to {purpose} {fate}")
        return arrives

    # Logistics

    def _replenish(self) -> None:
        """Division commanders hand out their kitties, and then dice for more.

        Only brigade commanders who face an enemy count, in the sharing and in the dicing.
        """
        divisions: dict[Headquarters, list[Headquarters]] = {}
        for commander in self._field.headquarters():
            if any(unit.threat is not None for unit in commander.units):
                divisions.setdefault(commander.parent or commander, []).append(commander)
        table = self._numbers.points
        for chief, commanders in divisions.items():
            if chief.fallen:
                continue
            kitty = self._kitties.get(chief, 0)
            left = self._share_out(kitty, commanders) if kitty else 0
            faces = table[chief.leader].gain
            gain = sum([self._throw(each.name, "reaction points", faces) for each in commanders])
            self._kitties[chief] = min(left + gain, table[chief.leader].most * len(commanders))
            if self._field.listening:
                text = f"hands out {kitty - left}, dices for {gain}, holds {self._kitties[chief]}"
                self._field.note(chief.name, "reaction points", text)

    def _share_out(self, kitty: int, commanders: list[Headquarters]) -> int:
        """Deal points one at a time, the poorest first. Returns those that nobody has room for."""
        table, points = self._numbers.points, self._points
        points.update({each: self._points_of(each) for each in commanders})
        level = min([points[each] for each in commanders])
        while kitty and level < self._most:
            for each in commanders:
                if kitty and points[each] == level < table[each.leader].most:
                    points[each] += 1
                    kitty -= 1
            level += 1
        return kitty
