"""Action dice: a d3 for each commander, laid out highest first and won in roll-offs."""

from collections.abc import Iterator, Mapping, Sequence
from math import hypot
from typing import Annotated, ClassVar

from pydantic import Field as Bounds
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from battlesim.core.dice import Dice
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.systems import Activation, Numbers, every
from battlesim.core.units import Headquarters, Unit, gap
from battlesim.core.words import ATTACKING, OBEYING, Leader
from battlesim.rules.command.generals import join_the_fight

Sides = Annotated[int, Bounds(ge=2, le=100)]


class ActionDiceNumbers(Numbers):
    """Dice are given by their sides, and distances in metres."""

    action_die: int = Bounds(ge=1, le=100)
    actions: PositiveFloat
    """The actions of a normal turn."""
    leader: Annotated[dict[Leader, Sides], every(Leader)]
    fallen: Sides
    rally: PositiveInt
    same_square: NonNegativeFloat
    general_metres: NonNegativeFloat


class ActionDice:
    """A `CommandSystem` in which commanders roll off for dice that give them actions."""

    name: ClassVar[str] = "action-dice"
    schema: ClassVar[type[Numbers]] = ActionDiceNumbers
    grants_rallies = True

    def __init__(self, numbers: ActionDiceNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._dice = dice

    def activations(self) -> Iterator[Activation]:
        field, numbers = self._field, self._numbers
        if generals := join_the_fight(field, numbers.general_metres):
            yield Activation(generals=generals)
        waiting = [[hq for hq in field.headquarters(side) if hq.units] for side in field.sides]
        line = [
            self._dice.die(commander.name, "action die", numbers.action_die)
            for commanders in waiting
            for commander in commanders
        ]
        for commanders in waiting:
            if len(commanders) > 1:
                commanders.sort(key=self._claim)
        for actions in sorted(line, reverse=True):
            commander = self._roll_off(*waiting).pop()
            if field.listening:
                field.note(commander.name, "action die", f"takes a {actions}")
            yield from self._act(commander, actions)

    def _die(self, commander: Headquarters) -> int:
        return self._numbers.fallen if commander.fallen else self._numbers.leader[commander.leader]

    def _claim(self, commander: Headquarters) -> tuple[int, int, int]:
        """A sort key for a side's next commander: the greatest need, then the best die."""
        most = busy = 0
        for unit in commander.units:
            if need := self._need(unit):
                most, busy = max(most, need), busy + unit.men
        return most, self._die(commander), busy

    def _need(self, unit: Unit) -> int:
        """2 for a unit in the fight, 1 for one with something else to do, and 0 for an idle one."""
        tactics, threat = self._field.tactics, unit.threat
        if unit.status in OBEYING:
            going = _is_under_way(unit)
            if threat is not None and (
                going or gap(unit, threat) <= max(tactics.reach(unit), tactics.contact)
            ):
                return 2
            if going:
                return 1
        return int(tactics.needs_rally(unit))

    def _roll_off(self, one: list[Headquarters], other: list[Headquarters]) -> list[Headquarters]:
        """The side, of two that each put up the last of their list, that takes the next die."""
        if not one or not other:
            return one or other
        first, second = one[-1], other[-1]
        while True:
            mine = self._dice.die(first.name, "roll-off", self._die(first))
            theirs = self._dice.die(second.name, "roll-off", self._die(second))
            if mine != theirs:
                break
        if self._field.listening:
            winner, loser = (first, second) if mine > theirs else (second, first)
            text = (
                f"{max(mine, theirs)} on a d{self._die(winner)} beats "
                f"{loser.name}'s {min(mine, theirs)} on a d{self._die(loser)}"
            )
            self._field.note(winner.name, "roll-off", text)
        return one if mine > theirs else other

    def _act(self, commander: Headquarters, actions: int) -> Iterator[Activation]:
        """Spend a commander's actions. Units that rally do so first, and use whatever is left."""
        numbers, units = self._numbers, commander.units
        rallying = [u for u in units if self._rallies(u)] if actions >= numbers.rally else ()
        if not rallying:
            yield from self._fight(units, actions / numbers.actions, {})
            return
        yield Activation(rally=rallying, generals=self._lends_a_hand(commander, rallying))
        used = dict.fromkeys(rallying, numbers.rally / numbers.actions)
        yield from self._fight([u for u in units if u not in used], actions / numbers.actions, used)
        yield from self._fight(rallying, (actions - numbers.rally) / numbers.actions, {})

    def _rallies(self, unit: Unit) -> bool:
        """Whether a unit rallies: if steady, only when idle; if shaken, unless getting away."""
        if not self._field.tactics.needs_rally(unit):
            return False
        if unit.status == "steady":
            return self._need(unit) < 2 and not _is_under_way(unit)
        if unit.status == "shaken":
            return unit.intent.do in ATTACKING or not _is_under_way(unit)
        return True

    def _lends_a_hand(
        self, commander: Headquarters, rallying: Sequence[Unit]
    ) -> list[tuple[Headquarters, Unit | None]]:
        """The commander, with the worst hurt rallying unit that is near enough to join; or none."""
        within = self._numbers.general_metres
        near = [u for u in rallying if hypot(u.x - commander.x, u.y - commander.y) <= within]
        if commander.fallen or not near:
            return []
        return [(commander, min(near, key=lambda unit: unit.men / unit.start_men))]

    def _fight(
        self, units: Sequence[Unit], share: float, rallied: Mapping[Unit, float]
    ) -> Iterator[Activation]:
        """A division's activations: the guns go first, unless they would hold the brigades up."""
        if share <= 0:
            return
        clear: list[Unit] = []
        sharing: dict[Unit, list[Unit]] = {}
        brigades: list[Unit] = []
        for unit in units:
            if unit.status not in OBEYING:
                continue
            if unit.branch != "guns" or unit.threat is None or self._field.in_contact(unit):
                brigades.append(unit)
            elif mates := self._in_its_square(unit):
                sharing[unit] = mates
            else:
                clear.append(unit)
        if clear:
            yield Activation(clear, move=share, fire=share, reform=True)
        if sharing:
            yield Activation([*brigades, *sharing], move=share, reform=True, close=True)
            yield from _with_what_is_left(sharing, share, rallied)
            yield Activation(brigades, fire=share, melee=True)
        elif any(unit.threat is not None or _has_a_place(unit) for unit in brigades):
            yield Activation(brigades, share, share, reform=True, close=True, melee=True)
        elif brigades:
            yield Activation(brigades, reform=True)

    def _in_its_square(self, battery: Unit) -> list[Unit]:
        """The brigades of its own division that share a battery's square."""
        return [
            friend
            for _, friend in self._field.friends_near(battery, self._numbers.same_square)
            if friend.command is battery.command and friend.branch != "guns"
        ]


def _with_what_is_left(
    sharing: dict[Unit, list[Unit]], share: float, rallied: Mapping[Unit, float]
) -> Iterator[Activation]:
    """The fire of batteries in their brigades' square, with the actions that those have left."""
    batteries: dict[float, list[Unit]] = {}
    for battery, mates in sharing.items():
        used = max(mate.moved + rallied.get(mate, 0.0) for mate in mates)
        # What it spent in moving along with them, the combat system takes off.
        left = share - max(0.0, used - battery.moved)
        if left > 0:
            batteries.setdefault(left, []).append(battery)
    for left, firing in batteries.items():
        yield Activation(firing, fire=left)


def _has_a_place(unit: Unit) -> bool:
    """Whether any order of this turn gives a unit somewhere to be."""
    return unit.intent.goal is not None or unit.intent.follow is not None or bool(unit.spells)


def _is_under_way(unit: Unit) -> bool:
    """Whether a unit has yet to get where its order sends it. Guns in action have got there."""
    intent = unit.intent
    if intent.do == "bombard" and unit.formation != "march_column":
        return False
    return intent.is_under_way
