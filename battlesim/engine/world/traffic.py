"""Columns take up road, and bridges and defiles pass only so many men an hour."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import dist, sqrt

from battlesim.core.measures import HOUR, TURN, Point
from battlesim.core.protocols.ground import Way
from battlesim.core.setup import Passage
from battlesim.core.units import Intent, Unit
from battlesim.core.words import OBEYING
from battlesim.engine import constants

_SAME_ROAD_METRES = 60.0
_LEFT_THE_QUEUE_METRES = 1500.0  # From where it last asked for its turn.


def road_space(unit: Unit) -> float:
    """The length of a unit's column on the march."""
    foot, horse = _foot_and_horse(unit)
    return (
        foot * constants.ROAD_METRES_A_MAN
        + horse * constants.ROAD_METRES_A_HORSEMAN
        + unit.guns * constants.ROAD_METRES_A_GUN
    )


def _foot_and_horse(unit: Unit) -> tuple[float, float]:
    if unit.branch == "guns":
        return 0, 0
    horse = unit.men if unit.branch == "horse" else unit.horse * unit.men / unit.start_men
    return unit.men - horse, horse


@dataclass(slots=True)
class _Booking:
    """A unit's turn at a gate, in seconds from the start."""

    intent: Intent
    asked: int
    asked_at: Point
    begins: float
    ends: float

    def put_off(self, seconds: float) -> None:
        self.begins, self.ends = self.begins + seconds, self.ends + seconds


class Traffic:
    """The queues of one battle. A unit waits at a gate's near end until its last man is through."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._capacity = {p.name: p.capacity for p in passages if p.capacity is not None}
        self.opens = {p.name: p.opens for p in passages if p.opens is not None}
        self._free_at: dict[tuple[str, str], float] = {}
        self._booked: dict[Unit, dict[str, _Booking]] = {}
        self._columns: dict[Unit, tuple[float, float]] = {}
        """Of each unit whose last move was in column on a road: that stride, and its length."""
        self._held_by: dict[Unit, tuple[Unit, int]] = {}
        """The column whose tail each has to wait for, and the turn in which it last had to."""
        self._down_since: dict[str, int] = {}
        self._strung_out: dict[Unit, float] = {}
        """The seconds by which a column's head leads its last man, since it passed a gate. It has
        waited for him once, and so streams through the next gate without waiting again."""

    def through_gates(self, unit: Unit, way: Way, allowance: float, now: int) -> Way:
        """As much of `way` as the unit covers in the turn that ends `now`, queuing as it must."""
        began, limit, waited = now - TURN, way.efforts[-1], 0.0
        for effort, gate in way.gates:
            if effort > limit:
                break
            reached = began + TURN * effort / allowance + waited
            waited += max(0.0, self._through_at(unit, gate, reached, now) - reached)
            limit = min(limit, max(effort, allowance * (1 - waited / TURN)))
            if limit <= effort:
                break
        return way.until(limit)

    def up_to_shut_gate(self, way: Way, now: int) -> Way:
        """As much of `way` as lies before the first gate that has yet to open."""
        for effort, gate in way.gates:
            if self.opens.get(gate, now) > now:
                return way.until(effort)
        return way

    def behind_columns(
        self, unit: Unit, way: Way, friends: Sequence[Unit], turn: int, limit: float
    ) -> Way:
        """As much of `way`, up to `limit`, as stays behind the tails of the columns ahead on it."""
        whole = way.efforts[-1]
        columns, at, last_turn = self._columns, unit.at, turn - 1
        self._held_by.pop(unit, None)
        for other in friends:
            # A column that halts, or queues, closes up and leaves the road.
            if other.moved_in < last_turn or other not in columns or other in self._booked:
                continue
            stride, trailing = columns[other]
            if other.moved_in < turn:
                trailing = trailing - stride if trailing > stride else 0.0
            apart = dist(other.at, at)
            if other is unit or apart > whole or apart - _SAME_ROAD_METRES - trailing >= limit:
                continue
            ahead = _ahead_on(way, other, limit + trailing)
            if ahead is None or ahead - trailing >= limit or self._waits_for(other, unit, turn):
                continue
            limit, self._held_by[unit] = ahead - trailing, (other, turn)
        return way.until(limit)

    def _holder(self, column: Unit, turn: int) -> Unit | None:
        """Whom a column is waiting for. One that has stopped asking for the road waits for none."""
        holder, when = self._held_by.get(column, (None, turn))
        return holder if when >= turn - 1 else None

    def _waits_for(self, column: Unit | None, unit: Unit, turn: int) -> bool:
        """Whether `unit` holds up a column, through any others; it must not then wait for it."""
        while column is not None and column is not unit:
            column = self._holder(column, turn)
        return column is unit

    def note_move(self, unit: Unit, way: Way, marching: bool) -> None:
        """Keep account of a move that has been made."""
        if marching:
            self._columns[unit] = way.efforts[-1], road_space(unit)
        else:
            self._columns.pop(unit, None)
        if way.gates and (booked := self._booked.get(unit)):
            for _, gate in way.gates:
                if booking := booked.pop(gate, None):
                    passing = booking.ends - booking.begins
                    self._strung_out[unit] = max(passing, self._strung_out.get(unit, 0.0))
            if not booked:
                del self._booked[unit]

    def _through_at(self, unit: Unit, gate: str, reached: float, now: int) -> float:
        booked = self._booked.setdefault(unit, {})
        if gate not in booked:
            foot, horse = _foot_and_horse(unit)
            if gate in self._capacity:
                # The scenario's figure is in men, of whatever arm.
                hours = unit.men / self._capacity[gate]
            else:
                load = foot + horse * constants.HORSEMAN_AS_MEN + unit.guns * constants.GUN_AS_MEN
                hours = load / constants.CROSSING_MEN_AN_HOUR
            queue = gate, unit.side
            came = reached - min(self._strung_out.get(unit, 0.0), hours * HOUR)
            begins = max(came, self._free_at.get(queue, came), self.opens.get(gate, came))
            booked[gate] = _Booking(unit.intent, now, unit.at, begins, begins + hours * HOUR)
            self._free_at[queue] = booked[gate].ends
        booking = booked[gate]
        booking.intent, booking.asked, booking.asked_at = unit.intent, now, unit.at
        return booking.ends

    def set_bridge(self, gate: str, usable: bool, now: int) -> None:
        """A queue stands still for as long as its bridge is down."""
        if not usable:
            self._down_since.setdefault(gate, now)
        elif (fell := self._down_since.pop(gate, None)) is not None:
            self._strung_out.clear()  # Nobody's head has gone on over a broken bridge.
            for queue, free_at in self._free_at.items():
                if queue[0] == gate and free_at > fell:
                    self._free_at[queue] += now - fell
            for booked in self._booked.values():
                if (booking := booked.get(gate)) is not None and booking.ends > fell:
                    booking.put_off(now - fell)

    def drop_leavers(self, now: int) -> None:
        """As a turn opens: those who have run, or gone elsewhere, lose their places. A column
        that has halted closes up."""
        for unit in list(self._strung_out):
            if unit.moved_in < now // TURN - 1 and unit not in self._booked:
                self._strung_out[unit] -= TURN
            if self._strung_out[unit] <= 0 or unit.formation != "march_column":
                del self._strung_out[unit]
        for unit, booked in list(self._booked.items()):
            for gate, booking in list(booked.items()):
                gone_elsewhere = booking.asked < now - TURN and (
                    booking.intent is not unit.intent
                    or dist(unit.at, booking.asked_at) > _LEFT_THE_QUEUE_METRES
                )
                if gone_elsewhere or unit.status not in OBEYING:
                    del booked[gate]
                    self._close_up(gate, unit.side, booking, self._down_since.get(gate, now - TURN))
            if not booked:
                del self._booked[unit]

    def _close_up(self, gate: str, side: str, left: _Booking, now: int) -> None:
        spared = left.ends - max(left.begins, now)
        if spared > 0:
            self._free_at[gate, side] -= spared
            for unit, booked in self._booked.items():
                behind = booked.get(gate)
                if behind is not None and unit.side == side and behind.begins >= left.ends:
                    behind.put_off(-spared)


def _ahead_on(way: Way, other: Unit, most: float) -> float | None:
    """The effort at which `way` meets a column that is going the same way; None if it does not.

    Legs that begin past the `most` effort are not looked at.
    """
    points, efforts, _, _ = way
    (x, y), (x0, y0) = other.at, points[0]
    for index in range(1, len(points)):
        x1, y1 = points[index]
        dx, dy, ox, oy = x1 - x0, y1 - y0, x - x0, y - y0
        along = ox * dx + oy * dy
        if 0.0 < along <= (square := dx * dx + dy * dy):
            length = sqrt(square)
            is_on_it = abs(ox * dy - oy * dx) <= _SAME_ROAD_METRES * length
            if is_on_it and dx * other.fx + dy * other.fy > -0.3 * length:
                return efforts[index - 1] + (efforts[index] - efforts[index - 1]) * along / square
        if efforts[index] >= most:
            break
        x0, y0 = x1, y1
    return None
