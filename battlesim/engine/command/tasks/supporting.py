"""What becomes of a `support` as its leader's fortunes change. All of it is ours."""

from battlesim.core.measures import Point
from battlesim.core.units import Intent, Unit
from battlesim.core.words import ATTACKING, OBEYING


class Supporting:
    """One unit's support of one leader."""

    def __init__(self, leader: Unit) -> None:
        self._leader = leader
        self._ground: Point = leader.at
        """What the leader was last known to be fighting for."""
        self._has_led = False
        """He has been seen to attack or to march, and not merely to stand."""

    def watch(self) -> Intent | bool:
        """Whether the support is over; or else what it turns into, now that the leader is out."""
        leader, led = self._leader, self._leader.intent
        if leader.status == "absent":
            return False
        if leader.status not in OBEYING or leader.retreating:
            return Intent("advance", goal=self._ground)
        going = not led.done and (led.goal is not None or led.follow is not None)
        attacks = going and led.do in ATTACKING
        if attacks and led.goal is not None:
            self._ground = led.goal
        elif leader.status == "steady":
            self._ground = leader.at
        if going and led.do == "withdraw":
            return True
        was_leading, self._has_led = self._has_led, self._has_led or attacks or led.do == "march"
        return was_leading and led.is_last and not going
