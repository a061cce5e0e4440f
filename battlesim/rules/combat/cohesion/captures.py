"""Prisoners: troops who are hemmed in lay down their arms, and a rout leaves men behind it."""

from collections.abc import Iterator
from itertools import pairwise
from math import dist, fsum
from typing import NamedTuple

from battlesim.core.dice import Dice
from battlesim.core.measures import Point, bearing
from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Outcome
from battlesim.core.units import Unit
from battlesim.core.words import ALL_ROUND, OBEYING
from battlesim.rules.combat.cohesion.numbers import FlightNumbers
from battlesim.rules.combat.cohesion.state import State, States
from battlesim.rules.combat.shelter import shelter

_CLOSES = 3  # A ring tells in full once its widest gap is a third less than the most allowed.
_RELIEF_METRES = 600.0
_EVEN_IF_BROKEN = 0.5  # The least that a man counts for: a crowd does not yield to a few.


class _Dropped(NamedTuple):
    """Men who fell out when their unit broke."""

    unit: Unit
    at: Point
    men: float
    turn: int


class Captures:
    """Those of one battle."""

    def __init__(self, rule: FlightNumbers, field: Field, dice: Dice, states: States) -> None:
        self._rule = rule
        self._field = field
        self._dice = dice
        self._states = states
        self._dropped: list[_Dropped] = []

    def gives_up(self, unit: Unit, is_broken: bool) -> bool:
        """They may, if ringed by enemies who face them, and far outmatch them and their friends.
        A garrison holds out until it breaks, or has no cartridges. Horse cut their way out."""
        if unit.branch == "horse" and not is_broken:
            return False
        rule, worth = self._rule, self._states.worth
        near = formed_enemies(self._field, unit, rule.ring_metres)
        ring = [e for _, e in near if (unit.x - e.x) * e.fx + (unit.y - e.y) * e.fy > 0]
        if len(ring) > 1:
            ring = [enemy for enemy in ring if not self._is_taken_in_rear(enemy, unit)]
        if len(ring) < 2:
            return False
        is_housed = shelter(self._field.ground, unit, ring[0]) in ALL_ROUND
        if is_housed and unit.cartridges > 0 and not is_broken:
            return False
        ways = sorted(bearing(enemy.x - unit.x, enemy.y - unit.y) for enemy in ring)
        widest = max(b - a for a, b in pairwise([*ways, ways[0] + 360]))
        if widest > rule.ring_degrees:
            return False
        friends = [friend for _, friend in self._field.friends_near(unit, rule.ring_metres)]
        ours = fsum(worth(each) for each in (unit, *friends) if each.status in OBEYING)
        ours = max(ours, self._states.ranks(unit) * _EVEN_IF_BROKEN)
        if fsum(map(worth, ring)) < rule.ring_odds * ours:
            return False
        chance = rule.surrender_broken if is_broken else rule.surrender
        chance *= min(1.0, _CLOSES * (1 - widest / rule.ring_degrees))
        return self._dice.befalls(unit.name, "surrender", chance)

    def _is_taken_in_rear(self, captor: Unit, unit: Unit) -> bool:
        """Whether steady friends of a unit are close behind a captor, and are a match for him."""
        field, worth = self._field, self._states.worth
        relief = fsum(
            worth(friend)
            for _, friend in formed_enemies(field, captor, _RELIEF_METRES)
            if friend.status == "steady"
            and (friend.x - captor.x) * (unit.x - captor.x)
            + (friend.y - captor.y) * (unit.y - captor.y)
            < 0
            and field.can_meet(friend.at, captor.at)
        )
        return relief >= worth(captor)

    def drop_stragglers(self, state: State) -> None:
        """A unit has broken, and some of its men hide or lag where it stood."""
        unit = state.unit
        at = state.at if unit.melee_in == self._field.turn else unit.at  # It has been thrown back.
        share = self._rule.left_behind / (2 if unit.branch == "horse" else 1)
        share = min(1.0, share * (self._rule.cut_off if unit.encircled else 1))
        self._dropped.append(_Dropped(unit, at, unit.men * share, self._field.turn))

    def take_stragglers(self, unit: Unit) -> Iterator[Outcome]:
        """Horse who have scattered a unit gather up all that it left behind."""
        men = fsum(each.men for each in self._dropped if each.unit is unit)
        self._dropped = [each for each in self._dropped if each.unit is not unit]
        yield from self._states.hurt(unit, men, "left behind", taken=True)

    def round_up(self) -> Iterator[Outcome]:
        """They are taken if the enemy comes over that ground before they have slipped away."""
        rule, field = self._rule, self._field
        dropped, self._dropped = self._dropped, []
        for each in dropped:
            if self._is_overrun(each):
                yield from self._states.hurt(each.unit, each.men, "left behind", taken=True)
            elif field.turn < each.turn + rule.slips_away_turns:
                self._dropped.append(each)

    def _is_overrun(self, dropped: _Dropped) -> bool:
        """Whether the enemy has advanced to the place, and is nearer to it than any friend."""
        field, metres = self._field, self._rule.overtaken_metres
        near = [
            unit
            for side in field.sides
            for unit in field.around(side, *dropped.at, metres)
            if unit.status in OBEYING and unit.branch != "guns" and not unit.retreating
        ]
        gaps = {unit: dist(unit.nearest_to(*dropped.at), dropped.at) for unit in near}
        nearest = min(near, key=gaps.__getitem__, default=None)
        if nearest is None or nearest.side == dropped.unit.side:
            return False
        return gaps[nearest] <= metres and nearest.moved_in >= dropped.turn


def formed_enemies(field: Field, unit: Unit, metres: float) -> list[tuple[float, Unit]]:
    """The foot and horse near a unit who could take it, each after its range, nearest first."""
    return [
        (between, enemy)
        for between, enemy in field.enemies_near(unit, metres)
        if enemy.status in OBEYING and enemy.branch != "guns" and not enemy.retreating
    ]
