"""What becomes of a `support` as its leader's fortunes change. All of it is ours."""

from collections.abc import Sequence
from math import dist, inf

from battlesim.core.measures import Point, direction
from battlesim.core.units import Intent, Unit, gap
from battlesim.core.words import ATTACKING, OBEYING

_CLOSED_UP_METRES = 500.0
_STANDING = frozenset({"hold", "reserve", "support"})
_MARCHES = frozenset({"march", "withdraw"})
_ATTACKED_METRES = 800.0
_A_LINE_AHEAD_METRES = 200.0
_AT_HAND_METRES = 2000.0
_OUT_OF_SHOT_METRES = 1300.0


class Supporting:
    """One unit's support of one leader, who is one of the `command` that its order names."""

    def __init__(self, unit: Unit, leader: Unit, command: Sequence[Unit]) -> None:
        self._unit = unit
        self._command = command
        self._leader = leader
        led = leader.intent
        self._ground: Point = (led.goal if led.doing in ATTACKING else None) or leader.stood_at
        """What the leader was last known to be fighting for. He may have run before it was sent."""
        self._has_led = False
        """He has been seen to attack or to march, and not merely to stand."""
        self._has_taken_over = False
        self._has_attacked = led.attacks

    def first_line(self) -> Unit | None:
        """The unit to second instead, if its leader only stands behind one that is attacked."""
        leader = self._leader
        if len(self._command) < 2 or self._has_taken_over or not _defends(leader):
            return None
        within = min(_ATTACKED_METRES, _from_the_enemy(leader) - _A_LINE_AHEAD_METRES)
        ahead = (
            other
            for other in self._command
            if other.branch == leader.branch
            and dist(other.at, leader.at) <= _ATTACKED_METRES
            and _defends(other)
            and _from_the_enemy(other) <= within
        )
        return min(ahead, key=lambda other: dist(other.at, self._unit.at), default=None)

    def watch(self) -> Intent | bool:
        """Whether the support is over; or else what it turns into, now that the leader is out."""
        leader, led = self._leader, self._leader.intent
        if leader.status == "absent":
            return False
        if self._has_attacked and self._is_called_off():
            return self._draw_off()
        self._has_attacked |= led.attacks
        if self._has_taken_over:
            return False
        is_guns = self._unit.branch == "guns"
        if leader.status not in OBEYING or leader.retreating:
            self._has_taken_over = self._has_attacked = True
            return is_guns or Intent("advance", goal=self._ground)  # Guns lead no attack.
        going = led.is_under_way
        attacks = going and led.do in ATTACKING
        if attacks and led.goal is not None:
            self._ground = led.goal
        elif leader.status == "steady":
            self._ground = leader.at
        was_leading, self._has_led = self._has_led, self._has_led or attacks or led.do in _MARCHES
        if going or not was_leading or not led.is_last:
            return False
        if is_guns and led.do == "advance":
            return Intent("hold", goal=self._beside_the_leader())
        return dist(self._unit.at, leader.at) <= _CLOSED_UP_METRES

    def _is_called_off(self) -> bool:
        """Whether its leader is withdrawing by order; or, if he is out, those of his command who
        are at hand."""
        leader, at = self._leader, self._unit.at
        if _is_in_hand(leader) and not self._has_taken_over:
            return _withdraws(leader)
        near = [u for u in self._command if _is_in_hand(u) and dist(u.at, at) <= _AT_HAND_METRES]
        return any(map(_withdraws, near)) and not any(unit.intent.attacks for unit in near)

    def _draw_off(self) -> Intent | bool:
        """It is not left alone under the enemy's guns."""
        unit, enemy = self._unit, self._unit.threat
        short = _OUT_OF_SHOT_METRES - _from_the_enemy(unit)
        if enemy is None or short <= 0:
            return True
        dx, dy = direction(enemy.at, unit.at, (-unit.fx, -unit.fy))
        return Intent("withdraw", goal=(unit.x + dx * short, unit.y + dy * short))

    def _beside_the_leader(self) -> Point:
        """Guns take post at the nearer end of the line that has won its ground."""
        unit, leader = self._unit, self._leader
        side = 1 if (unit.x - leader.x) * leader.fy >= (unit.y - leader.y) * leader.fx else -1
        aside = side * (leader.frontage_in("line") + unit.frontage_in("line")) / 2
        return leader.x + leader.fy * aside, leader.y - leader.fx * aside


def _is_in_hand(unit: Unit) -> bool:
    return unit.status in OBEYING and not unit.retreating


def _withdraws(unit: Unit) -> bool:
    return unit.intent.do == "withdraw" and unit.intent.is_under_way


def _defends(unit: Unit) -> bool:
    intent = unit.intent
    return unit.status == "steady" and intent.doing in _STANDING and not intent.attacks


def _from_the_enemy(unit: Unit) -> float:
    return inf if unit.threat is None else gap(unit, unit.threat)
