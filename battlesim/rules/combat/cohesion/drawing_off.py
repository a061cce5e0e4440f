"""Troops who have had enough for now: they stop, or go back, and form again."""

from collections.abc import Iterator
from math import dist

from battlesim.core.protocols.field import Field
from battlesim.core.protocols.outcomes import Halt, Outcome, Retreat
from battlesim.core.units import Unit, gap
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.rules.combat.cohesion.captures import formed_enemies
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import States

_A_STEP_METRES = 100.0  # Nobody falls back for less.


class DrawingOff:
    """That of one battle."""

    def __init__(self, numbers: CohesionNumbers, field: Field, states: States) -> None:
        self._rule = numbers.nerve
        self._assault = numbers.assault
        self._field = field
        self._states = states

    def must_reform(self, unit: Unit) -> bool:
        """Whether an attacker who has lately fought, or been shaken, rests before he takes on a
        fresher enemy."""
        states, enemy, turn = self._states, unit.threat, self._field.turn
        state = states[unit]
        if enemy is None or enemy.status != "steady" or state.volleyed_in >= turn - 1:
            return False
        if max(unit.melee_in, state.shaken_in) < turn - self._rule.reform_turns:
            return False
        wanted = self._rule.reforms * states.ceiling(state)
        return state.cohesion < min(wanted, states[enemy].cohesion)

    def draws_off(self, unit: Unit) -> Iterator[Outcome]:
        """An attack that is shaken or disordered stops to form again, out of musket shot. One that
        has won its ground forms there."""
        rule, enemy = self._rule, unit.threat
        if enemy is None or enemy.status not in OBEYING or enemy.retreating:
            if unit.status == "shaken" and self._is_barred(unit):
                yield Halt(unit, 1)
            return
        if unit.branch == "horse":
            yield from self._rallies_back(unit, enemy)
            return
        if unit.status == "steady" and not self.must_reform(unit):
            return
        metres = gap(unit, enemy)
        if metres > rule.toil_metres or seconds_a_defence(unit):
            return
        stays = enemy.branch == "horse" or self._states[unit].worst[1] == "disorder"
        stays = stays or self._has_won_shelter(unit, enemy)
        if not stays and (short := rule.stands_off - metres) > _A_STEP_METRES:
            yield Retreat(unit, enemy.nearest_to(*unit.at), min(short, self._assault.recoil_metres))
        yield Halt(unit, 1)

    def _has_won_shelter(self, unit: Unit, enemy: Unit) -> bool:
        """Whether it is in cover. Shaken troops do not stay in houses that the enemy shares."""
        cover = self._field.ground.cover
        own = cover(unit.at, enemy.at)
        if own == "none" or unit.status != "shaken":
            return own != "none"
        between = (unit.x + enemy.x) / 2, (unit.y + enemy.y) / 2
        return not own == cover(enemy.at, unit.at) == cover(between, unit.at)

    def _is_barred(self, unit: Unit) -> bool:
        """Whether formed enemies stand between foot and their goal. A crest or the smoke hides them
        from an attack that has fallen back, but it knows that they are there."""
        intent, field = unit.intent, self._field
        if intent.do == "support" and intent.follow and not seconds_a_defence(unit):
            intent = intent.follow.intent
        if intent.goal is None or unit.branch != "foot":
            return False
        return any(
            dist(enemy.at, bound_for) < dist(unit.at, bound_for)
            and field.can_meet(unit.at, enemy.at)
            for _, enemy in formed_enemies(field, unit, self._rule.toil_metres)
            for bound_for in (*intent.via[:1], intent.goal)
        )

    def _rallies_back(self, unit: Unit, enemy: Unit) -> Iterator[Outcome]:
        """Blown horse ride out of the fire, and breathe before they charge again."""
        rule, state = self._rule, self._states[unit]
        # Worn horse can never be steady again, and are as rested as they will be short of that.
        rested = min(rule.steady, rule.reforms * self._states.ceiling(state))
        is_blown = state.cohesion < rested or self.must_reform(unit)
        if is_blown and unit.intent.do == "advance" and gap(unit, enemy) <= rule.toil_metres:
            if unit.under_fire_in == self._field.turn or gap(unit, enemy) < rule.recovery_metres:
                yield Retreat(unit, enemy.nearest_to(*unit.at), 2 * self._assault.recoil_metres)
            yield Halt(unit, 1)

    def lie_low(self) -> Iterator[Outcome]:
        """Troops who have drawn back from a cannonade stay back, unless they are sent elsewhere."""
        for state in self._states.values():
            if state.lies_low is not None:
                unit, (intent, until) = state.unit, state.lies_low
                is_leaving = intent is not unit.intent or intent.doing in ("march", "withdraw")
                if is_leaving or until <= self._field.turn or unit.status not in OBEYING:
                    state.lies_low = None
                else:
                    yield Halt(unit, 1)


def seconds_a_defence(unit: Unit) -> bool:
    """Whether it supports a friend who stands on his ground, and so is in no hurry to charge."""
    leader = unit.intent.follow if unit.intent.do == "support" else None
    return leader is not None and (leader.intent.done or leader.intent.do not in ATTACKING)
