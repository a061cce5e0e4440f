"""The cry that the line is turned: it runs through an army that is in action, far past those who
can see the danger. Ours, after Jomini and Clausewitz."""

from collections.abc import Sequence
from math import dist, fsum

from battlesim.core.measures import Point, direction
from battlesim.core.protocols.field import Field
from battlesim.core.units import Unit
from battlesim.core.words import ALL_ROUND, OBEYING
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import States, is_retiring

_LATELY_TURNS = 3
_LATE = 0.06  # Of a line's men. Until it has lost so many, it feels that much less of an alarm.
_TOWARD = 0.5  # The cosine of 60 degrees.
_A_LINE = 3  # Brigades. Fewer see the danger for themselves, and are menaced by it.
_A_PICKET = 0.1  # Of those who come on it: it only counts against their number.
_COVERS_METRES = 1000.0
_LINGERS = 0.6  # Of an alarm, a turn after its cause has gone.
_FORGOTTEN = 0.02


class Alarm:
    """That of one battle."""

    def __init__(self, numbers: CohesionNumbers, field: Field, states: States) -> None:
        self._rule = numbers.nerve
        self._field = field
        self._states = states
        self._felt: dict[Unit, float] = {}

    def spread(self) -> None:
        """Add to the `gloom` of troops who are near a turned flank, by the odds of those who come
        on it, and more late in a fight than early. Garrisons and squares have no flank."""
        odds: dict[Unit, float] = {}
        for flanker in self._field.units() if self._rule.alarm else ():
            if flanker.threat is None or not self._comes_on(flanker):
                continue
            target = self._target_of(flanker)
            if target is None or not self._is_round(flanker, target, [target]):
                continue
            line = self._line_about(target)
            if share := self._odds(flanker, target, line):
                for unit in line:
                    odds[unit] = odds.get(unit, 0.0) + share
        felt = {unit: was * _LINGERS for unit, was in self._felt.items() if was > _FORGOTTEN}
        for unit, share in odds.items():
            felt[unit] = max(felt.get(unit, 0.0), min(1.0, share))
        self._felt = felt
        for unit, share in felt.items():
            if self._has_flanks(unit):
                state = self._states.track(unit)
                state.gloom = min(1.0, state.gloom + self._rule.alarm * share)

    def _comes_on(self, unit: Unit) -> bool:
        is_fit = unit.status == "steady" and unit.branch != "guns" and unit.formation != "square"
        return is_fit and unit.intent.attacks

    def _has_flanks(self, unit: Unit) -> bool:
        cover = self._field.ground.cover(unit.at, unit.at)
        return unit.formation != "square" and cover not in ALL_ROUND

    def _target_of(self, flanker: Unit) -> Unit | None:
        """The nearest body of foot that he can get at, if it stands, and in the open."""
        field, least = self._field, _A_PICKET * flanker.men
        for _, enemy in field.enemies_near(flanker, self._rule.toil_metres):
            is_a_body = enemy.branch == "foot" and enemy.status in OBEYING and enemy.men >= least
            if is_a_body and field.can_meet(flanker.at, enemy.at):
                return enemy if not is_retiring(enemy) and self._has_flanks(enemy) else None
        return None

    def _is_round(self, flanker: Unit, target: Unit, foot: Sequence[Unit]) -> bool:
        """Whether he makes for a target, and not from the way that these troops faced before they
        were threatened."""
        dx, dy = direction(flanker.at, target.at, (0.0, 0.0))
        if flanker.fx * dx + flanker.fy * dy <= _TOWARD:
            return False
        fx, fy = self._front_of(foot)
        return min(dx * fx + dy * fy, flanker.fx * fx + flanker.fy * fy) >= -_TOWARD

    def _front_of(self, foot: Sequence[Unit]) -> Point:
        fronts = [(self._states[unit].first_front, unit.men) for unit in foot]
        total = fsum(x * men for (x, _), men in fronts), fsum(y * men for (_, y), men in fronts)
        return direction((0.0, 0.0), total, (0.0, 0.0))

    def _line_about(self, target: Unit) -> list[Unit]:
        field, metres = self._field, self._rule.alarm_metres
        return [
            unit
            for unit in field.around(target.side, *target.at, metres)
            if unit.branch != "guns"
            and unit.status in OBEYING
            and dist(unit.at, target.at) <= metres
            and field.can_meet(unit.at, target.at)
        ]

    def _odds(self, flanker: Unit, target: Unit, line: Sequence[Unit]) -> float:
        """His, less those who cover the flank, against a line that fights on another front."""
        states, lately = self._states, max(1, self._field.turn - _LATELY_TURNS)
        foot = [unit for unit in line if unit.branch == "foot" and not is_retiring(unit)]
        if not any(unit.under_fire_in >= lately for unit in foot):
            return 0.0
        if not self._is_round(flanker, target, foot):
            return 0.0
        cover = fsum(states.worth(unit) for unit in line if _covers(unit, target, flanker))
        men = max(fsum(map(states.ranks, line)), _A_LINE * self._rule.brigade_men)
        lost = sum(unit.casualties for unit in line) / sum(unit.start_men for unit in line)
        return max(0.0, states.worth(flanker) - cover) / men * min(1.0, lost / _LATE)


def _covers(unit: Unit, target: Unit, flanker: Unit) -> bool:
    """Whether it is near a flanker, and well out from his target on that side."""
    dx, dy = direction(target.at, flanker.at, (0.0, 0.0))
    out = (unit.x - target.x) * dx + (unit.y - target.y) * dy
    return out > target.berth and dist(unit.at, flanker.at) <= _COVERS_METRES
