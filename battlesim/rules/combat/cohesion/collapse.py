"""Collapse from below: a command gives way when it has nothing fresh, and is broken or turned."""

from collections.abc import Iterable, Iterator, Sequence
from math import dist, fsum

from battlesim.core.measures import Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import GiveWay
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import ALL_ROUND, OBEYING, ON_FIELD
from battlesim.rules.combat.cohesion.nerve import Nerve
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import States, has_got_round

_LEVEL_METRES = 150.0  # An enemy no farther than this before a command's middle has turned it.


class Collapse:
    """Watches the commands of one battle."""

    def __init__(
        self, numbers: CohesionNumbers, field: Field, states: States, nerve: Nerve
    ) -> None:
        self._rule = numbers.collapse
        self._field = field
        self._states = states
        self._nerve = nerve
        self._commands: dict[Headquarters, list[Unit]] = {}
        self._mustered = 0

    def check(self) -> Iterator[GiveWay]:
        """The commands that give way in this turn."""
        tracked = self._states
        pressed = _by_command(
            unit
            for unit in tracked
            if unit.status != "steady"
            and unit.status in ON_FIELD
            and unit.threat is not None
            and not unit.retreating
        )
        if pressed and self._mustered < len(tracked):
            self._commands, self._mustered = _by_command(tracked), len(tracked)
        for headquarters, worn in pressed.items():
            if cause := self._cause(self._commands[headquarters], worn):
                yield GiveWay(headquarters, cause)

    def _cause(self, troops: Sequence[Unit], worn: Sequence[Unit]) -> str | None:
        """Why troops give way, if they do. Those far from the `worn` ones count for nothing."""
        rule, places = self._rule, [unit.at for unit in worn]
        there, standing, men, left = [], [], 0, 0
        for unit in troops:
            if unit.status != "steady" or _is_near_any(unit.at, places, rule.field_metres):
                there.append(unit)
                men += unit.start_men
                if unit.status in OBEYING and not unit.retreating:
                    standing.append(unit)
                    left += unit.men + unit.stragglers
        broken = 1 - left / men
        if not standing or broken < min(rule.broken, rule.broken_if_outflanked):
            return None
        if self._share_fresh(there) >= rule.fresh:
            return None
        middle = _middle(standing)
        spread = max(dist(unit.at, middle) for unit in standing)
        if spread > rule.field_metres:
            return None  # It is on several fields, and its parts are judged one by one.
        reach = max(rule.flank_metres, spread + rule.covered_metres)  # An army looks farther.
        side = standing[0].side
        if self._is_covered(side, middle, men) or self._is_a_match(side, middle, reach):
            return None
        if broken >= rule.broken:
            return "nothing fresh"
        if 2 * sum(unit.men for unit in standing if unit.encircled) > men * (1 - broken):
            return None if self._is_besieged(standing) else "road cut"
        return "outflanked" if self._is_turned(standing[0], middle, reach, men) else None

    def _is_besieged(self, troops: Sequence[Unit]) -> bool:
        """Whether most of them are in houses or works, where they do better to await relief."""
        cover = self._field.ground.cover
        housed = sum(unit.men for unit in troops if cover(unit.at, unit.at) in ALL_ROUND)
        return 2 * housed > sum(unit.men for unit in troops)

    def _share_fresh(self, troops: Sequence[Unit]) -> float:
        """By their worth, so that an army does not give way while its guard is in hand."""
        fresh = whole = 0.0
        for unit in troops:
            skill = self._states.skill(unit)
            whole += skill * unit.start_men
            fresh += skill * unit.men if self._nerve.is_fresh(unit) else 0.0
        return fresh / whole

    def _is_covered(self, side: str, middle: Point, men: int) -> bool:
        """Whether a fresh line of other troops stands by."""
        metres = self._rule.covered_metres
        fresh = sum(
            unit.men
            for unit in self._field.around(side, *middle, metres)
            if unit.branch != "guns"
            and dist(unit.at, middle) <= metres
            and self._nerve.is_fresh(unit)
        )
        return fresh >= self._rule.covered_share * men

    def _is_a_match(self, side: str, middle: Point, metres: float) -> bool:
        """Whether the enemy about it is no better off: then both stay, exhausted."""
        worth = dict.fromkeys(self._field.sides, 0.0)
        for each in worth:
            worth[each] = fsum(
                self._states.worth(unit)
                for unit in self._field.around(each, *middle, metres)
                if unit.status in OBEYING
                and not unit.retreating
                and dist(unit.at, middle) <= metres
            )
        return worth.pop(side) * self._rule.outmatched >= fsum(worth.values())

    def _is_turned(self, unit: Unit, middle: Point, metres: float, men: int) -> bool:
        """Whether enough steady enemies are level with a command's middle, or nearer its home."""
        rule, field = self._rule, self._field
        homeward = direction(middle, field.home(unit), (0.0, 0.0))
        front, (x, y) = self._states[unit].first_front, middle
        (enemy_side,) = (side for side in field.sides if side != unit.side)
        behind = fsum(
            self._states.ranks(enemy)
            for enemy in field.around(enemy_side, *middle, metres)
            if enemy.status == "steady"
            and enemy.branch != "guns"
            and dist(enemy.at, middle) <= metres
            and has_got_round((enemy.x - x, enemy.y - y), front, homeward, _LEVEL_METRES)
        )
        return behind >= rule.flank_share * men


def _by_command(units: Iterable[Unit]) -> dict[Headquarters, list[Unit]]:
    """The foot and horse among them, under each of their generals."""
    commands: dict[Headquarters, list[Unit]] = {}
    for unit in units:
        above = None if unit.branch == "guns" else unit.command
        while above is not None:
            commands.setdefault(above, []).append(unit)
            above = above.parent
    return commands


def _is_near_any(at: Point, places: Iterable[Point], metres: float) -> bool:
    for place in places:  # noqa: SIM110 - the first mostly is.
        if dist(place, at) <= metres:
            return True
    return False


def _middle(units: Sequence[Unit]) -> Point:
    men = sum(unit.men for unit in units)
    return fsum(u.x * u.men for u in units) / men, fsum(u.y * u.men for u in units) / men
