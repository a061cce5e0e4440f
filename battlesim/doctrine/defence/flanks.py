"""Forming a front to an enemy whom his troops do not face, given time. All of it is ours."""

from collections.abc import Sequence
from math import dist, fsum, hypot

from battlesim.core.measures import MINUTE, TURN, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.defence.threats import MOST_ORDERS, NEARS_METRES, ON_IT_METRES, Threats
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import Front
from battlesim.doctrine.layout.lines import (
    along,
    centre_of,
    is_dry,
    is_sapper,
    line_up,
    middle,
    onward,
    right_of,
)
from battlesim.doctrine.layout.shares import share_out
from battlesim.doctrine.situation import (
    AT_HAND,
    Enemy,
    Situation,
    about,
    apart,
    nearest_part,
    worth,
)

MINDS_METRES = 4000.0  # From his line.
_FRESH = 40 * MINUTE
_FACED = 0.5  # The cosine of 60 degrees.
_WORTH_FACING = 0.15  # Of his own worth.
_IN_COLUMN = 0.3  # Of the front that all his foot need.
_PINS = 1 / 3  # Of the worth of those who march round him.
_OUT_OF_RANGE_METRES = 500.0  # His troops must be at their posts before the enemy is so near.
_BEYOND_THE_END_METRES = 400.0
_HOLDS_OUT = 30 * MINUTE  # The end of the line can wait so long for its guard.


class Flanks:
    """One commander's, on one front, at one moment."""

    def __init__(self, situation: Situation, desk: Desk, front: Front, threats: Threats) -> None:
        self._situation = situation
        self._desk = desk
        self._front = front
        self._threats = threats
        self._line = [b for b in front.bodies if b.branch == "foot" and not is_sapper(b)]
        # A lesser general cannot tell whom his neighbours face.
        self._column = self._flank_march() if situation.picture.has_main_body else []
        """The enemies whom he has yet to face."""

    def _flank_march(self) -> list[Enemy]:
        """The greatest body of enemies on the move whom the nearest of his foot do not face."""
        situation, unfaced = self._situation, []
        for enemy in situation.enemies if self._line else ():
            if enemy.is_moving and not enemy.is_engaged and enemy.seen >= situation.now - _FRESH:
                metres, at, facing = self._nearest_to(enemy.at)
                agreed = hypot(*facing)  # A command that faces all ways has no flank.
                is_faced = agreed < 0.5 or along(enemy.at, at, facing) >= _FACED * metres * agreed
                if AT_HAND < metres <= MINDS_METRES and not is_faced:
                    unfaced.append(enemy)
        bodies = ([e for e in unfaced if dist(e.at, one.at) <= AT_HAND] for one in unfaced)
        column = max(bodies, key=worth, default=[])
        return column if column and worth(column) >= _WORTH_FACING * worth(self._line) else []

    def _nearest_to(self, enemy: Point) -> tuple[float, Point, Point]:
        """How near to an enemy his foot stand, or are going to; where; and facing which way."""
        stands = (
            (self._situation.aim(body), body.task.facing)
            if body.task is not None and body.task.facing is not None and not body.settled
            else (nearest_part(body, enemy), body.facing)
            for body in self._line
        )
        return min((dist(at, enemy), at, facing) for at, facing in stands)

    def change_front(self) -> None:
        """If nobody pins his troops, he turns them to face a flank march."""
        picture, column = self._situation.picture, self._column
        is_his_to_choose = picture.is_top or picture.hold != "free"
        if column and is_his_to_choose and not self._is_pinned():
            reason = f"{about(column)} are marching round his flank; rather than be rolled up"
            if self._draw_up(column, reason):
                self._column = []

    def deploy(self) -> None:
        """Foot who have ended a march stand one behind another, until he hears of the enemy.
        Where a battle has begun, he may be its reserve, and leaves that to his chief."""
        situation, line, picture = self._situation, self._line, self._situation.picture
        is_alone = picture.has_main_body or picture.gunfire is None
        if self._front.role != "idle" or picture.mission is None or not is_alone or len(line) < 2:
            return
        centre = centre_of(line)
        enemies = situation.near(centre, MINDS_METRES)
        if worth(enemies) >= _WORTH_FACING * worth(line) and enemies:
            right = right_of(direction(centre, _middle_of(enemies), (0.0, 1.0)))
            offsets = [along(body.at, centre, right) for body in line]
            if max(offsets) - min(offsets) < _IN_COLUMN * fsum(body.frontage for body in line):
                self._draw_up(enemies, f"{about(enemies)} are near; rather than stay in column")

    def _draw_up(self, enemies: Sequence[Enemy], reason: str) -> bool:
        """A new line, on the place that he holds. False unless his troops stand together, and have
        the time."""
        situation, line = self._situation, self._line
        centre, enemy = centre_of(line), _middle_of(enemies)
        if not all(
            body.settled and apart(body, centre) <= AT_HAND and not situation.is_attacking(body)
            for body in line
        ):
            return False
        held = [goal.place for goal in self._front.goals if goal.is_held]
        near = (place for place in held if dist(place.at, centre) <= AT_HAND / 2)
        pivot = min(near, key=lambda place: dist(place.at, centre), default=Place(centre))
        bodies = [b for b in self._front.bodies if self._may_wheel(b, pivot, held, enemy)]
        if 2 * worth(body for body in bodies if body.branch == "foot") <= worth(line):
            return False
        takes = max(
            situation.lag(body) + situation.march(body, body.frontage / 2 * body.is_command)
            for body in bodies
        )
        if takes + situation.desk_time * (len(bodies) - 1) / 2 > self._time_left(enemies, pivot.at):
            return False
        task = Task("hold", pivot, facing=direction(pivot.at, enemy, (0.0, 1.0)))
        named = {body.name: body for body in bodies}
        for name, share in share_out(situation.picture, task, bodies).items():
            self._desk.give(named[name], share, reason, _last_seen(enemies))
        return True

    def _is_pinned(self) -> bool:
        others = [
            enemy
            for enemy in self._situation.enemies
            if enemy not in self._column and self._nearest_to(enemy.at)[0] <= NEARS_METRES
        ]
        return worth(others) >= _PINS * worth(self._column)

    def _may_wheel(
        self, body: Subordinate, pivot: Place, held: Sequence[Place], enemy: Point
    ) -> bool:
        """Nobody leaves cover for it, or another place that he holds."""
        situation, desk = self._situation, self._desk
        away = [at for at in body.parts or (body.at,) if dist(at, pivot.at) > ON_IT_METRES]
        return (
            apart(body, pivot.at) <= AT_HAND
            and desk.is_spare(body)
            and desk.may_send(body, pivot.at, to_a_threat=True)
            and all(situation.shelter(at, enemy) <= 1 for at in away)
            and all(dist(at, place.at) > ON_IT_METRES for at in away for place in held)
        )

    def refuse(self) -> None:
        """Spare foot form at an angle to the end of the line, and behind it."""
        situation, desk, column = self._situation, self._desk, self._column
        if not column:
            return
        enemy, ground = _middle_of(column), situation.picture.ground
        _, end, facing = self._nearest_to(enemy)
        way = direction(end, enemy, (0.0, 1.0))
        post = onward(end, way, _BEYOND_THE_END_METRES)
        if not is_dry(ground, end, enemy):
            return  # A river guards that flank.
        left = self._time_left(column, post) + _HOLDS_OUT
        guard: list[Subordinate] = []
        for body in sorted(self._line, key=lambda body: situation.time_to(body, post)):
            if len(guard) == MOST_ORDERS or situation.chance(worth(column), worth(guard)) < 0.5:
                break
            if (
                desk.is_spare(body)
                and situation.time_to(body, post) <= left
                and not self._threats.is_in_line(body)
                and desk.may_send(body, post, to_a_threat=True)
            ):
                guard.append(body)
        post = onward(post, facing, -fsum(body.frontage for body in guard) / 2)
        reason = f"to guard the flank against {about(column)}; rather than stay in reserve"
        for body, at in line_up(ground, guard, post, way):
            desk.give(body, Task("hold", Place(at), facing=way), reason, _last_seen(column))

    def _time_left(self, enemies: Sequence[Enemy], at: Point) -> float:
        """The seconds until they could be within range of a place."""
        situation = self._situation
        metres = dist(_middle_of(enemies), at) - _OUT_OF_RANGE_METRES
        age = situation.now - _last_seen(enemies)
        return metres / max(situation.picture.pace, 1.0) * TURN - age


def _last_seen(enemies: Sequence[Enemy]) -> int:
    return max(enemy.seen for enemy in enemies)


def _middle_of(enemies: Sequence[Enemy]) -> Point:
    return middle((enemy.at, enemy.worth) for enemy in enemies)
