"""The cry that the line is turned: it runs through an army that is in action, far past those who
can see the danger. Ours, after Jomini and Clausewitz."""

from math import dist, fsum

from battlesim.core.measures import direction
from battlesim.core.protocols.field import Field
from battlesim.core.units import Unit
from battlesim.core.words import ALL_ROUND, OBEYING
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import States

_LATELY_TURNS = 3
_LATE = 0.06  # Of a line's men. Until it has lost so many, it feels that much less of an alarm.
_TOWARD = 0.5  # The cosine of 60 degrees.


class Alarm:
    """That of one battle."""

    def __init__(self, numbers: CohesionNumbers, field: Field, states: States) -> None:
        self._rule = numbers.nerve
        self._field = field
        self._states = states

    def spread(self) -> None:
        """Add to the `gloom` of troops who are near a turned flank, by the odds of those who come
        on it, and more late in a fight than early. Garrisons and squares have no flank."""
        states, ground = self._states, self._field.ground
        odds: dict[Unit, float] = {}
        for flanker in self._field.units() if self._rule.alarm else ():
            target = flanker.threat
            if target is None or not self._comes_on_a_flank(flanker, target):
                continue
            if line := self._line_turned(flanker, target):
                share = states.worth(flanker) / fsum(map(states.ranks, line))
                share *= min(1.0, _share_lost(line) / _LATE)
                for unit in line:
                    odds[unit] = odds.get(unit, 0.0) + share
        for unit, share in odds.items():
            if unit.formation != "square" and ground.cover(unit.at, unit.at) not in ALL_ROUND:
                state = states.track(unit)
                state.gloom = min(1.0, state.gloom + self._rule.alarm * min(1.0, share))

    def _comes_on_a_flank(self, unit: Unit, target: Unit) -> bool:
        """Whether these are steady troops who attack foot, and not from the way that those faced
        before they were threatened."""
        if unit.status != "steady" or unit.branch == "guns" or target.branch != "foot":
            return False
        if not unit.intent.attacks or dist(unit.at, target.at) > self._rule.toil_metres:
            return False
        (dx, dy), (fx, fy) = (
            direction(unit.at, target.at, (0.0, 0.0)),
            self._states[target].first_front,
        )
        is_closing = unit.fx * dx + unit.fy * dy > _TOWARD
        is_in_front = min(dx * fx + dy * fy, unit.fx * fx + unit.fy * fy) < -_TOWARD
        return is_closing and not is_in_front and self._field.can_meet(unit.at, target.at)

    def _line_turned(self, flanker: Unit, target: Unit) -> list[Unit]:
        """The troops about his target, if they are in action and he comes from outside them all."""
        field, metres = self._field, self._rule.alarm_metres
        line = [
            unit
            for unit in field.around(target.side, *target.at, metres)
            if unit.branch != "guns"
            and unit.status in OBEYING
            and dist(unit.at, target.at) <= metres
            and field.can_meet(unit.at, target.at)
        ]
        lately = max(1, field.turn - _LATELY_TURNS)
        foot = [unit for unit in line if unit.branch == "foot"]
        if not any(unit.under_fire_in >= lately for unit in foot):
            return []
        dx, dy = direction(target.at, flanker.at, (0.0, 0.0))
        farthest = max((unit.x - target.x) * dx + (unit.y - target.y) * dy for unit in foot)
        return line if farthest < dist(target.at, flanker.at) else []


def _share_lost(line: list[Unit]) -> float:
    return sum(unit.casualties for unit in line) / sum(unit.start_men for unit in line)
