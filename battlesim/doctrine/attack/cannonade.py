"""Leaving a doubtful attack to the guns, under rules in which they kill fast. All of it is ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import atan2, cos, dist, fsum, radians, remainder, sin, tau

from battlesim.core.measures import HOUR, MINUTE, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Subordinate
from battlesim.core.words import ATTACKING
from battlesim.doctrine.attack.courses import weigh
from battlesim.doctrine.desk import Desk
from battlesim.doctrine.fronts import Front
from battlesim.doctrine.layout.lines import along, centre_of, is_dry, is_sapper, middle, onward
from battlesim.doctrine.situation import Enemy, Situation, about

_WORTH_AN_HOUR = 0.15  # Of his own strength: what his guns must destroy in that time.
_AMPLE = 0.95  # A chance for which the guns need do no more.
_WORTH_HALTING_FOR = 0.25  # Of his own men.
_SUPPORTS_METRES = 3500.0  # A general in support lends his guns against an enemy this near.
_LONG_RANGE, _SHORT_RANGE, _OUT_OF_RANGE = 0.9, 0.6, 1.4  # Of the guns' reach.
_SAFE = 1.15  # The same: a battery has some front.
_FARTHEST_POST_METRES = 2500.0  # From where a battery stands.
_BEARINGS_APART = 20  # Degrees round the enemy, at which he looks for a post.
_A_LEG = 40  # The same, between the waypoints that lead there.


def may_cannonade(situation: Situation) -> bool:
    """Whether he is sent to attack, with batteries that are worth waiting for, and time to wait.

    A written attack is made at its hour. One who has lost his guns still waits, since his
    neighbours do: all go in together when it is late.
    """
    picture, mission = situation.picture, situation.picture.mission
    if mission is None or mission.do not in ATTACKING or picture.hold != "free":
        return False
    if not situation.bodies:
        return False
    guns = sum(body.guns for body in situation.forces if body.branch == "guns")
    is_deadly = picture.forecast.cannonade * guns > _WORTH_AN_HOUR * fsum(
        b.full_worth for b in situation.forces
    )
    has_time = situation.deadline - situation.now > situation.temper.last_minutes * MINUTE + HOUR
    return is_deadly and has_time and not any(body.is_command for body in situation.bodies)


def cannonade(situation: Situation, desk: Desk, front: Front) -> None:
    """Keep his troops out of range while the guns work, until the attack is sure or it is late.

    A general in support, or one who has taken his place, sets his guns to work, and moves only
    those troops who could not answer the enemy's.
    """
    if not may_cannonade(situation):
        return
    his = [body for body in front.bodies if body.hold == "free" and desk.may_override(body)]
    goal = next((goal for goal in front.goals if goal.is_ordered and not goal.is_held), None)
    course = goal and weigh(situation, desk, front, goal, 0.0)
    if course and course.chance < _AMPLE:
        enemies, instead = course.defenders, f"attack {course}"
        troops = [body for body in his if body.branch != "guns" and not is_sapper(body)]
    elif front.role == "waiting" or goal is None:
        enemies, instead = situation.near(centre_of(front.bodies), _SUPPORTS_METRES), "wait"
        troops = [body for body in his if _is_helpless(situation, body)]
        if front.role != "waiting":
            # Guns that chased an enemy along the far bank would leave his place to theirs.
            his = [body for body in his if not _beyond_water(situation, body, enemies)]
    else:
        return
    if all(enemy.branch == "guns" for enemy in enemies):
        return  # A duel with bare guns gains him nothing.
    guns = [body for body in his if body.branch == "guns"]
    posts = [(body, task) for body in guns if (task := _battery(situation, body, enemies))]
    if guns and not posts:
        return
    reason = f"to let the guns wear down {about(enemies)}; rather than {instead}"
    news = max(enemy.seen for enemy in enemies)
    troops.sort(key=situation.nearest_enemy)
    refuges = [(body, Task("hold", Place(_refuge(situation, body, enemies)))) for body in troops]
    for body, task in (*posts, *refuges):
        if body.task == task and not situation.is_unanswered(body):
            desk.keep([body])
        else:
            desk.give(body, task, reason, news)


def _is_helpless(situation: Situation, body: Subordinate) -> bool:
    """Whether these are troops before guns that water keeps them from charging."""
    near = situation.near(body.at, _OUT_OF_RANGE * situation.picture.weapons.gun_metres)
    guns = [enemy for enemy in near if enemy.branch == "guns"]
    return body.branch != "guns" and _beyond_water(situation, body, guns)


def _beyond_water(situation: Situation, body: Subordinate, enemies: Sequence[Enemy]) -> bool:
    return not all(is_dry(situation.picture.ground, body.at, enemy.at) for enemy in enemies)


def warily(task: Task, bodies: Sequence[Subordinate]) -> Task:
    """An advance that halts out of range, should it find an enemy who is worth a cannonade."""
    if task.do != "advance" or task.halts_for is not None:
        return task
    return replace(task, halts_for=round(_WORTH_HALTING_FOR * sum(body.men for body in bodies)))


def _held(body: Subordinate) -> list[Point]:
    """The post that it has been told to hold, if any."""
    task = body.task
    return [task.target.at] if task and task.do == "hold" and isinstance(task.target, Place) else []


def _refuge(situation: Situation, body: Subordinate, enemies: Sequence[Enemy]) -> Point:
    """A place out of gunshot. One that it has already will do."""
    reach = situation.picture.weapons.gun_metres
    for post in _held(body):
        if all(dist(enemy.at, post) > reach for enemy in enemies):
            return post
    nearest = min(enemies, key=lambda enemy: dist(enemy.at, body.at))
    return onward(nearest.at, direction(nearest.at, body.at, (0.0, 1.0)), _OUT_OF_RANGE * reach)


def _battery(situation: Situation, guns: Subordinate, enemies: Sequence[Enemy]) -> Task | None:
    """A post from which the enemy shows and is in range, and that fewest of his guns can reach.
    Of those, the nearest; by a way that keeps out of their range."""
    ground, reach = situation.picture.ground, situation.picture.weapons.gun_metres
    centre = middle((enemy.at, 1.0) for enemy in enemies)

    def will_do(post: Point) -> bool:
        in_range = [enemy.at for enemy in enemies if dist(enemy.at, post) <= reach]
        return (
            dist(guns.at, post) < _FARTHEST_POST_METRES
            and all(dist(at, post) > reach / 2 for at in in_range)
            and any(ground.in_sight(*post, *at) for at in in_range)
            and ground.terrain(*post) == "open"
            and is_dry(ground, guns.at, post)
        )

    def answered_by(post: Point) -> int:
        return sum(enemy.guns for enemy in situation.near(post, _SAFE * reach))

    posts = _held(guns)
    for turn in map(radians, range(0, 360, _BEARINGS_APART)):
        way = cos(turn), sin(turn)
        target = max(enemies, key=lambda enemy: along(enemy.at, centre, way))
        posts += [onward(target.at, way, share * reach) for share in (_LONG_RANGE, _SHORT_RANGE)]
    here = next(iter(_held(guns)), guns.at)
    posts.sort(key=lambda post: (answered_by(post), dist(post, here)))
    post = next(filter(will_do, posts), None)
    if post is None:
        return None
    if post in _held(guns):
        return guns.task
    radius = max(dist(enemy.at, centre) for enemy in enemies) + _SAFE * reach
    return Task("hold", Place(post), _round_about(guns.at, post, centre, radius))


def _round_about(start: Point, end: Point, centre: Point, radius: float) -> tuple[Point, ...]:
    """Waypoints on a circle, from one bearing to another by the shorter way."""
    first, last = (atan2(y - centre[1], x - centre[0]) for x, y in (start, end))
    arc = remainder(last - first, tau)
    steps = int(abs(arc) / radians(_A_LEG))
    turns = (first + arc * (step + 1) / (steps + 1) for step in range(steps))
    return tuple(onward(centre, (cos(turn), sin(turn)), radius) for turn in turns)
