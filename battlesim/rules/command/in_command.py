"""Simplicity in Practice's alternate turns: a die says how many units are in command."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from math import dist
from typing import Annotated, ClassVar, get_args

from pydantic import Field as Bounds
from pydantic import NonNegativeFloat, NonNegativeInt

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.systems import Activation, Numbers, Share, every
from battlesim.core.units import Headquarters, Intent, Unit, gap
from battlesim.core.words import ATTACKING, OBEYING, Leader

Percent = Annotated[int, Bounds(ge=0, le=100)]

_RANK = {leader: rank for rank, leader in enumerate(get_args(Leader))}
_ROUTED = frozenset({"routing", "fled", "destroyed"})


class OutOfCommand(Numbers):
    """The shares of a normal turn that are left to a unit out of command."""

    move: Share
    fire: Share


class InCommandNumbers(Numbers):
    """The `command` section. The shipped rulebook explains each number."""

    table: Annotated[dict[Leader, tuple[Percent, Percent, Percent]], every(Leader)]
    """The per cent in command on a roll of 1-2, 3-4 and 5-6."""
    out_of_command: OutOfCommand
    general_commands: NonNegativeInt
    all_until_first_shot: bool = False
    at_post_metres: NonNegativeFloat


class Need(IntEnum):
    """What a unit would do with its place in command, from the least pressing to the most."""

    NOTHING = 0
    CANNONADE = 1
    MOVE = 2
    FIREFIGHT = 3
    ASSAULT = 4


@dataclass(slots=True, eq=False)
class _Army:
    """All the troops under one top headquarters, and their one general."""

    headquarters: Headquarters
    rating: Leader
    """The army's column of the table. It stays when the general is lost."""
    has_general: bool = True
    led: Unit | None = None


class InCommand:
    """A `CommandSystem` in which each side in turn dices for its units in command."""

    name: ClassVar[str] = "in-command"
    schema: ClassVar[type[Numbers]] = InCommandNumbers
    grants_rallies = True

    def __init__(self, numbers: InCommandNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._dice = dice
        self._sides: list[str] = []
        self._armies: dict[Headquarters, _Army] = {}
        self._left_out_in: dict[Unit, int] = {}

    def activations(self) -> Iterator[Activation]:
        if not self._sides:
            lot = self._dice.uniform
            self._sides = sorted(self._field.sides, key=lambda side: lot(side, "first move"))
        for side in self._sides:
            yield from self._own_turn(side)

    def _own_turn(self, side: str) -> Iterator[Activation]:
        """One side rolls for command, and then moves, fires, fights and rallies."""
        inside: list[Unit] = []
        outside: list[Unit] = []
        rallying: list[Unit] = []
        generals: list[tuple[Headquarters, Unit | None]] = []
        for army, units in self._units_by_army(side).items():
            joined = self._command(army, units, inside, outside, rallying)
            if joined is not army.headquarters.leading:
                generals.append((army.headquarters, joined))
        left = self._numbers.out_of_command
        if inside or generals:
            yield Activation(inside, move=1, close=True, generals=generals)
        if outside:
            yield Activation(outside, move=left.move, reform=True)
            yield Activation(outside, fire=left.fire)
        if inside:
            yield Activation(inside, fire=1, melee=True)
        if rallying:
            yield Activation(rallying, reform=True, rally=rallying)

    def _units_by_army(self, side: str) -> dict[_Army, list[Unit]]:
        armies: dict[_Army, list[Unit]] = {}
        for unit in self._field.units(side):
            top = unit.command
            while top.parent is not None:
                top = top.parent
            if top not in self._armies:
                self._armies[top] = _Army(top, top.leader)
            armies.setdefault(self._armies[top], []).append(unit)
        return armies

    def _command(
        self,
        army: _Army,
        units: list[Unit],
        inside: list[Unit],
        outside: list[Unit],
        rallying: list[Unit],
    ) -> Unit | None:
        """Share one army's units among the three lists, and say whom its general joins."""
        field, left_out = self._field, self._left_out_in
        needs = {unit: self._need(unit) for unit in units if unit.status in OBEYING}
        # Equal needs take turns, so that a line or a column keeps together.
        ranked = sorted(needs, key=lambda u: (-needs[u], -left_out.get(u, 0), -_RANK[u.leader]))
        places = self._places(army, len(ranked))
        joined = None
        if self._keeps_general(army):
            joined = army.led = self._to_lead(ranked, needs, places)
            if joined is None and (joined := self._to_rally(units, needs, places)):
                rallying.append(joined)
                ranked = [unit for unit in ranked if unit is not joined]
            if joined is None:
                places += self._numbers.general_commands
            if field.listening:
                role = "leads" if army.led else "rallies"
                text = f"{role} {joined.name}" if joined else "commands from his headquarters"
                field.note(army.headquarters.name, "general", text)
        inside += ranked[:places]
        for unit in ranked[places:]:
            outside.append(unit)
            if needs[unit]:
                left_out[unit] = field.turn
        if field.listening and ranked[places:]:
            names = ", ".join(unit.name for unit in ranked[places:])
            field.note(army.headquarters.name, "out of command", names)
        return joined

    def _places(self, army: _Army, units: int) -> int:
        """How many units the table puts in command."""
        field, name = self._field, army.headquarters.name
        if self._numbers.all_until_first_shot and field.first_shot_in in (None, field.turn):
            return units
        roll = self._dice.die(name, "command")
        percent = self._numbers.table[army.rating][(roll - 1) // 2]
        places = (percent * units + 50) // 100
        if field.listening:
            text = f"rolls {roll} on the {army.rating} column: {percent}% of {units} is {places}"
            field.note(name, "in command", text)
        return places

    def _need(self, unit: Unit) -> Need:
        field, tactics, threat = self._field, self._field.tactics, unit.threat
        free = unit.pace > 0 and unit.halted_in < field.turn
        if threat is not None and threat.men:
            between = gap(unit, threat) - SLACK
            attacking = free and unit.intent.do in ATTACKING and not unit.intent.done
            if between <= tactics.contact or (
                attacking and self._can_charge(unit, between) and tactics.should_close(unit, threat)
            ):
                return Need.ASSAULT
            standing = not attacking or between <= tactics.fighting_range(unit)
            if standing and between <= tactics.reach(unit):
                if unit.branch == "guns" and unit.formation != "march_column" and unit.shot > 0:
                    close = self._can_charge(threat, between)
                    return Need.FIREFIGHT if close else Need.CANNONADE
                if unit.branch != "guns" and unit.cartridges > 0 and self._is_shooting(unit):
                    return Need.FIREFIGHT
            if attacking and standing and not tactics.should_close(unit, threat):
                return Need.NOTHING  # Horse, waiting for their chance.
        if free and (unit.spells or self._has_far_to_go(unit, unit.intent)):
            return Need.MOVE
        return Need.NOTHING

    def _is_shooting(self, unit: Unit) -> bool:
        """Whether a unit is there to shoot, and not merely passing on its way elsewhere."""
        intent = unit.intent
        return intent.do in ATTACKING or not self._has_far_to_go(unit, intent)

    def _can_charge(self, unit: Unit, between: float) -> bool:
        field = self._field
        reach = field.full_move(unit, "line") + field.tactics.contact
        return unit.branch != "guns" and between <= reach

    def _has_far_to_go(self, unit: Unit, intent: Intent) -> bool:
        field, threat = self._field, unit.threat
        if intent.do == "support":
            if unit.branch != "guns":
                return bool(intent.via) or field.attack_range(unit) is not None
            return intent.follow is not None and intent.follow.moved_in >= field.turn - 1
        if intent.do == "screen" and threat and self._can_charge(threat, gap(unit, threat)):
            return True
        if intent.goal is None:
            return False
        if intent.do == "bombard":
            limbered = unit.formation == "march_column"
            return limbered or dist(unit.at, intent.goal) > field.tactics.reach(unit)
        return not intent.done or dist(unit.at, intent.goal) > self._numbers.at_post_metres

    def _keeps_general(self, army: _Army) -> bool:
        routed = army.led is not None and army.led.status in _ROUTED
        if army.has_general and (routed or army.headquarters.fallen):
            army.has_general = False
            self._field.note(army.headquarters.name, "general", "is lost, and cannot be replaced")
        return army.has_general

    def _to_lead(self, ranked: list[Unit], needs: dict[Unit, Need], places: int) -> Unit | None:
        """Whom the general leads: the largest unit that goes in, or the next to be charged.

        He leads only steady troops, whom one lost combat will not sweep away with him.
        """
        assaults = [unit for unit in ranked if needs[unit] is Need.ASSAULT]
        if len(assaults) > places:
            return None
        fit = [unit for unit in assaults if unit.status == "steady" and unit.branch != "guns"]
        if fit:
            return max(fit, key=lambda unit: unit.men)
        if _wanting(needs, Need.FIREFIGHT) > places:
            return None
        menaced = {
            unit: between
            for unit in ranked
            if (threat := unit.threat) is not None
            and unit.status == "steady"
            and unit.branch != "guns"
            and threat.status in OBEYING
            and self._can_charge(threat, between := gap(unit, threat))
        }
        # Troops who have only to move keep him at headquarters, unless the enemy is coming on.
        if _wanting(needs, Need.MOVE) > places:
            lately = self._field.turn - 1
            menaced = {u: m for u, m in menaced.items() if u.threat and u.threat.moved_in >= lately}
        return min(menaced, key=menaced.__getitem__, default=None)

    def _to_rally(self, units: list[Unit], needs: dict[Unit, Need], places: int) -> Unit | None:
        """The unit in the worst state that can be spared from the fighting for a turn."""
        if _wanting(needs, Need.FIREFIGHT) > places:
            return None
        at_leisure = _wanting(needs, Need.CANNONADE) <= places
        spared = [
            unit
            for unit in units
            if (need := needs.get(unit, Need.NOTHING)) <= Need.MOVE
            and (unit.status != "steady" or (at_leisure and need is Need.NOTHING))
            and self._field.tactics.needs_rally(unit)
        ]
        return max(spared, key=lambda unit: (unit.status != "steady", unit.men), default=None)


def _wanting(needs: dict[Unit, Need], least: Need) -> int:
    return sum([need >= least for need in needs.values()])
