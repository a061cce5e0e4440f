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
    middle_of,
    nearest_part,
    worth,
)

MINDS_METRES = 4000.0  # From his line.
_FRESH = 40 * MINUTE
_FACED = 0.5  # The cosine of 60 degrees.
_WORTH_FACING = 0.15  # Of his own worth.
_IN_COLUMN = 0.3  # Of the front that all his foot need.
_WORTH_WHEELING = 0.5  # Of his own worth.
_UNITED = 0.75  # Of the enemy's worth.
_MAIN_BODY_METRES = 5500.0  # From the middle of his line.
_POSTS = frozenset({"hold", "reserve", "screen"})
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

    def _flank_march(self) -> list[Enemy]:
        """The greatest body of enemies on the move whom the nearest of his foot do not face."""
        situation, unfaced = self._situation, []
        for enemy in situation.enemies if self._line else ():
            if enemy.is_moving and not enemy.is_engaged and enemy.seen >= situation.now - _FRESH:
                metres, at, facing = self._nearest_to(enemy.at)
                way = direction(at, enemy.at, facing)
                if AT_HAND < metres <= MINDS_METRES and not _faces(facing, way):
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

    def form_front(self) -> None:
        """Foot who stand together, and show the enemy's main body a flank or the head of a column,
        form a line toward it."""
        situation, line = self._situation, self._line
        if not (line and self._may_choose() and all(body.settled for body in line)):
            return
        centre = centre_of(line)
        enemies = situation.near(centre, _MAIN_BODY_METRES)
        if not enemies or worth(enemies) < _WORTH_WHEELING * worth(line):
            return
        way = direction(centre, middle_of(enemies), (0.0, 1.0))
        ahead = [e for e in enemies if along(e.at, centre, way) >= _FACED * dist(e.at, centre)]
        others = (e for e in enemies if e not in ahead and dist(e.at, centre) <= NEARS_METRES)
        if worth(ahead) < _UNITED * worth(enemies) or worth(others) >= _WORTH_FACING * worth(line):
            return  # Whichever way he faced, he would be pinned from another.
        facing = middle((body.facing, body.men) for body in line)
        is_turned = not _faces(facing, way)
        is_due = any(g.is_held for g in self._front.goals) or any(e.is_moving for e in ahead)
        if is_turned and is_due and situation.picture.has_main_body:
            self._draw_up(ahead, f"{about(ahead)} are round his flank; rather than be rolled up")
        elif self._is_in_column(centre, way):
            self._draw_up(ahead, f"{about(ahead)} are near; rather than stay in column")

    def _may_choose(self) -> bool:
        """Whether it is for him to say how his troops stand."""
        picture = self._situation.picture
        last = picture.mission.last if picture.mission else None
        if picture.hold == "binding" or (picture.hold == "free" and not picture.is_top):
            return False
        return last is None or last.do in ("hold", "march", "withdraw", "advance")

    def _is_in_column(self, centre: Point, way: Point) -> bool:
        """Whether his foot stand one behind another at the end of a march. Where a battle has
        begun they may be its reserve, and he leaves that to his chief."""
        line, picture = self._line, self._situation.picture
        is_alone = picture.has_main_body or picture.gunfire is None
        if self._front.role != "idle" or picture.mission is None or not is_alone or len(line) < 2:
            return False
        offsets = [along(body.at, centre, right_of(way)) for body in line]
        return max(offsets) - min(offsets) < _IN_COLUMN * fsum(body.frontage for body in line)

    def _draw_up(self, enemies: Sequence[Enemy], reason: str) -> None:
        """A new line, on the place that he holds, if there is time."""
        situation, line, mission = self._situation, self._line, self._situation.picture.mission
        centre, enemy = centre_of(line), middle_of(enemies)
        if any(apart(body, centre) > AT_HAND or situation.is_attacking(body) for body in line):
            return
        if self._awaits_a_post(centre) or not is_dry(situation.picture.ground, centre, enemy):
            return
        held = [goal.place for goal in self._front.goals if goal.is_held]
        near = (place for place in held if dist(place.at, centre) <= AT_HAND / 2)
        pivot = min(near, key=lambda place: dist(place.at, centre), default=Place(centre))
        bodies = [b for b in self._front.bodies if self._may_wheel(b, pivot, held, enemy)]
        if 2 * worth(body for body in bodies if body.branch == "foot") <= worth(line):
            return
        takes = max(
            situation.lag(body) + situation.march(body, body.frontage / 2 * body.is_command)
            for body in bodies
        )
        if takes + situation.desk_time * (len(bodies) - 1) / 2 > self._time_left(enemies, pivot.at):
            return
        formation = mission.last.formation if mission and mission.last.do == "hold" else None
        way = direction(pivot.at, enemy, (0.0, 1.0))
        task = Task("hold", pivot, formation=formation, facing=way)
        named = {body.name: body for body in bodies}
        for name, share in share_out(situation.picture, task, bodies).items():
            self._desk.give(named[name], share, reason, _last_seen(enemies))

    def _awaits_a_post(self, at: Point) -> bool:
        """Whether a written order is yet to say how his troops are to stand about a place."""
        awaited = [*self._situation.picture.awaited]
        awaited += (order for body in self._line for order in body.awaited)
        return any(
            step.do in _POSTS
            and (not isinstance(step.target, Place) or dist(step.target.at, at) <= AT_HAND)
            for order in awaited
            for step in order.task.steps()
        )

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
        situation, desk = self._situation, self._desk
        # A lesser general cannot tell whom his neighbours face.
        may_guard = situation.picture.has_main_body and any(map(desk.is_spare, self._line))
        column = self._flank_march() if may_guard else []
        if not column:
            return
        enemy, ground = middle_of(column), situation.picture.ground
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
                and self._is_behind_the_line(body)
                and desk.may_send(body, post, to_a_threat=True)
            ):
                guard.append(body)
        post = onward(post, facing, -fsum(body.frontage for body in guard) / 2)
        reason = f"to guard the flank against {about(column)}; rather than stay in reserve"
        for body, at in line_up(ground, guard, post, way):
            desk.give(body, Task("hold", Place(at), facing=way), reason, _last_seen(column))

    def _is_behind_the_line(self, body: Subordinate) -> bool:
        ahead = (along(other.at, body.at, body.facing) for other in self._line)
        return max(ahead) > ON_IT_METRES and not self._threats.is_in_line(body)

    def _time_left(self, enemies: Sequence[Enemy], at: Point) -> float:
        """The seconds until the first of them could be within range of a place."""
        situation = self._situation
        metres = min(dist(enemy.at, at) for enemy in enemies) - _OUT_OF_RANGE_METRES
        age = situation.now - _last_seen(enemies)
        return metres / max(situation.picture.pace, 1.0) * TURN - age


def _faces(facing: Point, way: Point) -> bool:
    """Whether troops with this mean facing look along a way. Those who face all ways do."""
    agreed = hypot(*facing)
    return agreed < 0.5 or along(way, (0.0, 0.0), facing) >= _FACED * agreed


def _last_seen(enemies: Sequence[Enemy]) -> int:
    return max(enemy.seen for enemy in enemies)
