"""The cry that the line is turned: it runs through an army that is in action, far past those who
can see the danger. Ours, after Jomini and Clausewitz."""

from collections.abc import Sequence
from math import dist, fsum, hypot

from battlesim.core.measures import Point
from battlesim.core.protocols.field import Field
from battlesim.core.units import Unit
from battlesim.core.words import ALL_ROUND, OBEYING
from battlesim.rules.combat.cohesion.numbers import CohesionNumbers
from battlesim.rules.combat.cohesion.state import State, States

_LATELY_TURNS = 3
_ONE_FRONT = 0.4  # The length of the mean facing, below which troops face all ways.
_LEVEL_METRES = 150.0
_HEAD_ON = -0.5  # The cosine of 120 degrees: one who faces the line so squarely is in front of it.


class Alarm:
    """That of one battle."""

    def __init__(self, numbers: CohesionNumbers, field: Field, states: States) -> None:
        self._rule = numbers.nerve
        self._field_metres = numbers.collapse.field_metres
        self._field = field
        self._states = states

    def spread(self) -> None:
        """Add to the `gloom` of each line that is under fire, while an attack comes on its flank
        or its rear. Garrisons and squares have neither."""
        rule, states, ground = self._rule, self._states, self._field.ground
        alarms: dict[State, float] = {}
        for line in self._lines() if rule.alarm else ():
            side, middle = line[0].unit.side, _mean(line, [state.unit.at for state in line])
            flankers = self._flankers(side, middle, _mean(line, [s.first_front for s in line]))
            troops = self._troops(side, middle, rule.alarm_metres) if flankers else []
            if troops:
                odds = fsum(map(states.worth, flankers)) / fsum(map(states.ranks, troops))
                for state in map(states.track, troops):
                    alarms[state] = max(alarms.get(state, 0.0), rule.alarm * min(1.0, odds))
        for state, alarm in alarms.items():
            unit = state.unit
            if unit.formation != "square" and ground.cover(unit.at, unit.at) not in ALL_ROUND:
                state.gloom = min(1.0, state.gloom + alarm)

    def _lines(self) -> list[list[State]]:
        """The foot who are under fire, by side and by field."""
        lately = max(1, self._field.turn - _LATELY_TURNS)
        lines: list[list[State]] = []
        for unit, state in self._states.items():
            is_in_action = unit.under_fire_in >= lately and unit.branch == "foot"
            if is_in_action and unit.status in OBEYING and not unit.retreating:
                for line in lines:
                    first = line[0].unit
                    if first.side == unit.side and dist(first.at, unit.at) <= self._field_metres:
                        line.append(state)
                        break
                else:
                    lines.append([state])
        return lines

    def _troops(self, side: str, at: Point, metres: float) -> list[Unit]:
        near = self._field.around(side, *at, metres)
        troops = (unit for unit in near if unit.branch != "guns" and unit.status in OBEYING)
        return [unit for unit in troops if dist(unit.at, at) <= metres]

    def _flankers(self, side: str, middle: Point, front: Point) -> list[Unit]:
        """Steady enemies who attack a line from level with it or behind, and have it in sight."""
        field, rule, (x, y) = self._field, self._rule, middle
        if (length := hypot(*front)) < _ONE_FRONT:
            return []
        fx, fy = front[0] / length, front[1] / length
        (enemy_side,) = (each for each in field.sides if each != side)
        return [
            enemy
            for enemy in self._troops(enemy_side, middle, rule.alarm_metres + rule.menace_metres)
            if (enemy.x - x) * fx + (enemy.y - y) * fy < _LEVEL_METRES
            and enemy.fx * fx + enemy.fy * fy > _HEAD_ON
            and enemy.status == "steady"
            and enemy.intent.attacks
            and enemy.threat is not None
            and dist(enemy.at, enemy.threat.at) <= rule.toil_metres
            and field.can_meet(enemy.at, enemy.threat.at)
        ]


def _mean(line: Sequence[State], points: Sequence[Point]) -> Point:
    """Of a point for each unit, by its men."""
    men = [state.unit.men for state in line]
    x, y = (fsum(p[i] * n for p, n in zip(points, men, strict=True)) / sum(men) for i in (0, 1))
    return x, y
