"""Why a unit stands short of where it was sent. It only keeps the record, and changes nothing."""

from collections.abc import Iterable
from math import dist

from battlesim.core.records import Halted
from battlesim.core.units import Unit, gap
from battlesim.core.words import ATTACKING, OBEYING
from battlesim.engine.world.battlefield import Battlefield

_SHORT_METRES = 150.0
_BARS_METRES = 700.0
_CROWD_METRES = 300.0
_A_COLUMN_METRES = 3000.0
_TURNS = 2  # A shorter halt is not worth telling.

_Why = tuple[str, Unit | None]


class Stoppages:
    """Those of one battle."""

    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self._free_in: dict[Unit, int] = {}
        """The last turn in which the command system let each unit move."""
        self._standing: dict[Unit, tuple[int, str | None]] = {}
        """For how many turns each has stood short, and the reason last recorded."""

    def note_free_to_move(self, units: Iterable[Unit]) -> None:
        """These have been activated to move."""
        self._free_in |= dict.fromkeys(units, self._field.turn)

    def record(self) -> None:
        """At the end of a turn's movement."""
        field, before = self._field, self._standing
        self._standing = {}
        for unit in field.units():
            metres = self._short_by(unit)
            if metres < _SHORT_METRES:
                continue
            turns, told = before.get(unit, (0, None))
            if turns + 1 >= _TURNS:
                reason, by = self._why(unit)
                if reason != told:
                    field.record(
                        Halted(field.now, unit.name, round(metres), reason, by.name if by else None)
                    )
                told = reason
            self._standing[unit] = turns + 1, told

    def _short_by(self, unit: Unit) -> float:
        """0 for one that moved or need not: guns bombard from afar."""
        intent = unit.intent
        if intent.goal is None or intent.done or intent.do == "bombard":
            return 0.0
        if unit.status not in OBEYING or unit.moved_in == self._field.turn:
            return 0.0
        return dist(unit.at, intent.goal)

    def _why(self, unit: Unit) -> _Why:
        turn = self._field.turn
        if not unit.pace:
            return "halted for the night, or to rest", None
        if self._free_in.get(unit) != turn:
            return "not activated by the command rules", None
        if unit.halted_in >= turn:
            return "forming again after a fight or a cannonade", unit.threat
        if unit.formation == "square":
            return "in square against horse", unit.cavalry_threat
        if unit.intent.short_of is not None:
            return "waiting for its neighbours to come level", None
        return self._enemy(unit) or self._friend_or_ground(unit)

    def _enemy(self, unit: Unit) -> _Why | None:
        threat = unit.threat
        if threat is None or gap(unit, threat) > _BARS_METRES:
            return None
        if unit.intent.do not in ATTACKING:
            return "the enemy is in the way, and its order is not to attack", threat
        if unit.status != "steady":
            return "too shaken to go on", threat
        if unit.fired_in == self._field.turn:
            return "exchanging fire with the enemy", threat
        return "waiting for a better chance to attack", threat

    def _friend_or_ground(self, unit: Unit) -> _Why:
        field, intent = self._field, unit.intent
        assert intent.goal is not None
        if intent.follow is not None:
            return "keeping its place in the order of march", intent.follow
        ahead = intent.via[0] if intent.via else intent.goal
        for _, friend in field.friends_near(unit, _CROWD_METRES + unit.berth):
            if dist(friend.at, ahead) < dist(unit.at, ahead):
                return "friends are in the way", friend
        if not field.can_meet(unit.at, ahead):
            return "water is in the way, or a queue at the crossing", None
        for _, friend in field.friends_near(unit, _A_COLUMN_METRES):
            is_before = dist(friend.at, ahead) < dist(unit.at, ahead)
            if is_before and friend.formation == unit.formation == "march_column":
                return "waiting for room on the road", friend
        return "it can find no way on", None
