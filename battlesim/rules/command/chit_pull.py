"""The command of Radetzky's March, by Sergio Schiavi: chits are bought, and drawn from a cup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist, fsum
from operator import itemgetter
from typing import Annotated, ClassVar, Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from battlesim.core.dice import Dice
from battlesim.core.measures import SLACK
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.systems import Activation, Numbers, Share, every
from battlesim.core.units import Headquarters, Intent, Unit, gap
from battlesim.core.words import ATTACKING, OBEYING, Leader
from battlesim.rules.command.generals import join_the_fight

Rating = Literal[Leader, "fallen"]
Work = Literal["square", "attack", "fight", "rally", "march", "checked"]

_ENGAGED = frozenset({"square", "attack", "fight"})
_first = itemgetter(0)


class CommanderChit(Numbers):
    """The commander's chit joins up to `chits` attacks within `metres`, once in `every` turns."""

    chits: NonNegativeInt
    every: PositiveInt
    metres: NonNegativeFloat


class IndependentChit(Numbers):
    """The independent chit moves some `units`, and a `share` of the units that have work.

    `units` is looked up by the rating of the side's best overall commander.
    """

    units: Annotated[dict[Rating, NonNegativeInt], every(Rating)]
    share: Share


class ChitPullNumbers(Numbers):
    """The `command` section. The shipped rulebook explains each number."""

    points: Annotated[dict[Rating, NonNegativeFloat], every(Rating)]
    price: Annotated[dict[Rating, PositiveFloat], every(Rating)]
    commander: CommanderChit
    independent: IndependentChit
    rallies: NonNegativeInt
    needs: Annotated[dict[Work, PositiveFloat], every(Work)]
    post_metres: NonNegativeFloat
    general_metres: NonNegativeFloat


@dataclass(slots=True, eq=False)
class _Chit:
    """The chit of a formation that has work to do."""

    headquarters: Headquarters
    price: float
    need: float
    spearhead: Unit | None
    """One of its units that is about to attack, if any is."""


@dataclass(slots=True)
class _Draw:
    """What goes into the cup. A side's independent chit has no `chits`."""

    actor: str
    name: str
    chits: Sequence[_Chit] = ()


class ChitPull:
    """A `CommandSystem` in which formations act as their chits are drawn."""

    name: ClassVar[str] = "chit-pull"
    schema: ClassVar[type[Numbers]] = ChitPullNumbers
    grants_rallies = True

    def __init__(self, numbers: ChitPullNumbers, field: Field, dice: Dice) -> None:
        self._numbers = numbers
        self._field = field
        self._dice = dice
        self._commander_in: dict[Headquarters, int] = {}
        """When each overall commander last played his chit."""
        self._waited: dict[Unit, int] = {}
        """Turns that a unit has had work since it last acted."""
        self._checked: dict[Unit, Intent] = {}
        """The intent under which a unit last acted without moving."""
        # This turn's:
        self._bought: set[Headquarters] = set()
        self._acted: set[Unit] = set()
        self._busy: dict[str, int] = {}

    def activations(self) -> Iterator[Activation]:
        field = self._field
        if generals := join_the_fight(field, self._numbers.general_metres):
            yield Activation(generals=generals)
        self._bought, self._acted = set(), set()
        self._busy = dict.fromkeys(field.sides, 0)
        cup = [_Draw(side, "independent chit") for side in field.sides if field.units(side)]
        for commander, chits in self._chits_with_work().items():
            cup += self._fill_cup(commander, self._buy(commander, chits))
        cup.sort(key=lambda draw: self._dice.uniform(draw.actor, draw.name))
        for draw in cup:
            yield from self._formations(draw) if draw.chits else self._independents(draw)

    # What there is to do

    def _work(self, unit: Unit) -> Work | None:
        """What the unit would do if it were activated now, going by what it knows."""
        field = self._field
        if unit.status not in OBEYING:
            return "rally" if self._may_rally(unit) else None
        moves = self._has_a_move(unit, unit.intent) or (
            bool(unit.spells) and any(self._has_a_move(unit, intent) for intent, _ in unit.spells)
        )
        if (threat := unit.threat) is not None:
            tactics, between = field.tactics, gap(unit, threat) - SLACK
            if (
                unit.cavalry_threat is not None
                and unit.branch == "foot"
                and unit.formation != "square"
                and unit.cavalry_threat.moved_in >= field.turn - 1
                and tactics.forms_square
            ):
                return "square"
            reach = max(tactics.reach(unit), tactics.contact)
            attacks = moves and unit.intent.do in ATTACKING
            if attacks and between <= reach + field.full_move(unit, unit.formation):
                return "attack"
            if threat.moved_in >= field.turn - 1:
                reach += field.full_move(threat, threat.formation)
            if between <= reach:
                return "fight"
        if moves:
            return "checked" if self._checked.get(unit) is unit.intent else "march"
        return "rally" if self._may_rally(unit) else None

    def _has_a_move(self, unit: Unit, intent: Intent) -> bool:
        if intent.goal is None and intent.follow is None:
            return intent.do == "screen" and unit.threat is not None and unit.pace > 0
        if unit.pace == 0 or (unit.halted_in >= self._field.turn and intent.do != "withdraw"):
            return False
        if intent.goal is None or not intent.done:
            return True
        return dist(unit.at, intent.goal) > self._numbers.post_metres

    def _may_rally(self, unit: Unit) -> bool:
        return (
            self._field.tactics.needs_rally(unit)
            and self._numbers.rallies > 0
            and not unit.command.fallen
        )

    def _need(self, unit: Unit, work: Work) -> float:
        """A unit's need to act. It grows with waiting, so that nobody is passed over for ever."""
        return self._numbers.needs[work] * self._waited.get(unit, 1)

    # Buying

    def _chits_with_work(self) -> dict[Headquarters, list[_Chit]]:
        """The chits that are worth buying, under each overall commander."""
        armies: dict[Headquarters, list[_Chit]] = {}
        waited = self._waited
        for headquarters in self._field.headquarters():
            need, spearhead = 0.0, None
            for unit in headquarters.units:
                if work := self._work(unit):
                    waited[unit] = waited.get(unit, 0) + 1
                    need += self._need(unit, work)
                    self._busy[unit.side] += 1
                    if work == "attack":
                        spearhead = spearhead or unit
            if need:
                chain = [headquarters]
                while (above := chain[-1].parent) is not None:
                    chain.append(above)
                # Every commander between it and the top has a hand in the price.
                prices = [self._numbers.price[_rating(link)] for link in chain[:-1] or chain]
                chit = _Chit(headquarters, fsum(prices) / len(prices), need, spearhead)
                armies.setdefault(chain[-1], []).append(chit)
        return armies

    def _buy(self, commander: Headquarters, chits: list[_Chit]) -> list[_Chit]:
        """The chits bought, most need for the price first. Odd points are a chance of one more."""
        points = left = self._numbers.points[_rating(commander)] * len(chits)
        bought = []
        for chit in sorted(chits, key=lambda chit: -chit.need / chit.price):
            afforded = round(left / chit.price, 9)
            if self._dice.chance(commander.name, "command points", afforded):
                bought.append(chit)
                self._bought.add(chit.headquarters)
            left -= chit.price
            if left <= 0:
                break
        if self._field.listening:
            names = ", ".join(chit.headquarters.name for chit in bought) or "none"
            text = f"{points:.3g} points buy {len(bought)} of {len(chits)} chits: {names}"
            self._field.note(commander.name, "command points", text)
        return bought

    def _fill_cup(self, commander: Headquarters, bought: list[_Chit]) -> list[_Draw]:
        """An army's draws. The commander's chit goes into the cup in place of those he joins."""
        joined = self._combined_attack(commander, bought)
        draws = [_Draw(c.headquarters.name, "chit", (c,)) for c in bought if c not in joined]
        if joined:
            self._commander_in[commander] = self._field.turn
            draws.append(_Draw(commander.name, "commander's chit", joined))
        return draws

    def _combined_attack(self, commander: Headquarters, bought: list[_Chit]) -> list[_Chit]:
        """The neediest attack that has neighbours, with the nearest of them; or none."""
        rule, last = self._numbers.commander, self._commander_in.get(commander)
        resting = last is not None and self._field.turn - last < rule.every
        if resting or commander.fallen or rule.chits < 2:
            return []
        attacks = {chit.spearhead: chit for chit in bought if chit.spearhead is not None}
        for spearhead, chit in attacks.items() if len(attacks) > 1 else ():
            friends = self._field.friends_near(spearhead, rule.metres)
            if neighbours := [attacks[friend] for _, friend in friends if friend in attacks]:
                return [chit, *neighbours[: rule.chits - 1]]
        return []

    # Drawing

    def _formations(self, draw: _Draw) -> Iterator[Activation]:
        """Play a drawn chit: each of its units that has not yet acted does so, or is rallied."""
        acting: list[Unit] = []
        rallying: list[Unit] = []
        for chit in draw.chits:
            fresh = [unit for unit in chit.headquarters.units if unit not in self._acted]
            chosen = self._to_rally(fresh)
            rallying += chosen
            acting += [unit for unit in fresh if unit.status in OBEYING and unit not in chosen]
        if self._field.listening:
            names = ", ".join(chit.headquarters.name for chit in draw.chits)
            self._field.note(draw.actor, draw.name, f"activates {names}")
        yield from self._act(acting, rallying)

    def _to_rally(self, units: list[Unit]) -> list[Unit]:
        """The units to rally, of those not in a fight: the broken, the shaken, then the largest."""
        wanting = [unit for unit in units if self._may_rally(unit) and self._can_be_spared(unit)]
        wanting.sort(key=lambda unit: (unit.status in OBEYING, unit.status == "steady", -unit.men))
        return wanting[: self._numbers.rallies]

    def _can_be_spared(self, unit: Unit) -> bool:
        work = self._work(unit)
        if work == "rally":
            return True
        return unit.status == "shaken" and work not in _ENGAGED and unit.intent.do != "withdraw"

    def _independents(self, draw: _Draw) -> Iterator[Activation]:
        """Play the independent chit: a few units with no chit act, and the rest may reform.

        Places to spare go to foot who cannot wait for their own chit to form square.
        """
        side, standing = draw.actor, []
        claims: list[tuple[tuple[bool, float, int], Unit]] = []
        for unit in self._field.units(side):
            if unit.status not in OBEYING or unit in self._acted:
                continue
            has_chit = unit.command in self._bought
            if not has_chit:
                standing.append(unit)
            elif unit.cavalry_threat is None:
                continue
            work = self._work(unit)
            if work is not None and (work == "square" if has_chit else work != "rally"):
                claims.append(((has_chit, -self._need(unit, work), -unit.men), unit))
        if claims:
            claims.sort(key=_first)
            chosen = [unit for _, unit in claims[: self._few(side)]]
            if chosen and self._field.listening:
                names = ", ".join(unit.name for unit in chosen)
                self._field.note(side, draw.name, f"activates {names}")
            yield from self._act(chosen, [])
            standing = [unit for unit in standing if unit not in self._acted]
        if standing:
            yield Activation(standing, reform=True)

    def _few(self, side: str) -> int:
        rule = self._numbers.independent
        commanders = [top for top in self._field.headquarters(side) if top.parent is None]
        best = max(rule.units[_rating(commander)] for commander in commanders)
        return best + int(rule.share * self._busy[side])

    def _act(self, units: list[Unit], rallying: list[Unit]) -> Iterator[Activation]:
        if not units and not rallying:
            return
        for unit in (*units, *rallying):
            self._acted.add(unit)
            self._waited.pop(unit, None)
        yield Activation(
            units, move=1, fire=1, close=True, melee=True, in_supply=True, rally=rallying
        )
        for unit in units:
            if unit.moved_in == self._field.turn:
                self._checked.pop(unit, None)
            else:
                self._checked[unit] = unit.intent


def _rating(headquarters: Headquarters) -> Rating:
    return "fallen" if headquarters.fallen else headquarters.leader
