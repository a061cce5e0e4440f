"""What becomes of a `support` as its leader's fortunes change. All of it is ours."""

from math import dist

from battlesim.core.measures import Point
from battlesim.core.units import Intent, Unit
from battlesim.core.words import ATTACKING, OBEYING

_CLOSED_UP_METRES = 500.0


class Supporting:
    """One unit's support of one leader."""

    def __init__(self, unit: Unit, leader: Unit) -> None:
        self._unit = unit
        self._leader = leader
        led = leader.intent
        self._ground: Point = (led.goal if led.doing in ATTACKING else None) or leader.stood_at
        """What the leader was last known to be fighting for. He may have run before it was sent."""
        self._has_led = False
        """He has been seen to attack or to march, and not merely to stand."""

    def watch(self) -> Intent | bool:
        """Whether the support is over; or else what it turns into, now that the leader is out."""
        leader, led = self._leader, self._leader.intent
        if leader.status == "absent":
            return False
        is_guns = self._unit.branch == "guns"
        if leader.status not in OBEYING or leader.retreating:
            return is_guns or Intent("advance", goal=self._ground)  # Guns lead no attack.
        going = led.is_under_way
        attacks = going and led.do in ATTACKING
        if attacks and led.goal is not None:
            self._ground = led.goal
        elif leader.status == "steady":
            self._ground = leader.at
        if going and led.do == "withdraw":
            return True
        was_leading, self._has_led = self._has_led, self._has_led or attacks or led.do == "march"
        if going or not was_leading or not led.is_last:
            return False
        if is_guns and led.do == "advance":
            return Intent("hold", goal=self._beside_the_leader())
        return dist(self._unit.at, leader.at) <= _CLOSED_UP_METRES

    def _beside_the_leader(self) -> Point:
        """Guns take post at the nearer end of the line that has won its ground."""
        unit, leader = self._unit, self._leader
        side = 1 if (unit.x - leader.x) * leader.fy >= (unit.y - leader.y) * leader.fx else -1
        aside = side * (leader.frontage_in("line") + unit.frontage_in("line")) / 2
        return leader.x + leader.fy * aside, leader.y - leader.fx * aside
