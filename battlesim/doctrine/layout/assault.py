"""The order of an attack: a first line that goes in abreast, a second that follows it, horse behind
the wings, and guns. All of it is ours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import dist

from battlesim.core.measures import Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Picture, Sighting, Subordinate
from battlesim.core.words import OBEYING
from battlesim.doctrine.layout.lines import (
    along,
    is_dry,
    is_sapper,
    line_up,
    middle,
    onward,
    right_of,
    two_lines,
)

_DEFENDS_METRES = 1500.0  # A brigade that has reached its place turns on an enemy this near.
_MET_METRES = 250.0  # One who is this near, it will have met already.
_A_SECOND_LINE_METRES = 300.0  # It does not go after those who stand so far beyond the place.
_DEPLOYS_METRES = 1300.0  # Short of its place.
_FROM_AFAR_METRES = 3000.0
_ROUND_THE_FLANK_METRES = 1000.0
_SWINGS_METRES, _PAST_METRES, _BESIDE_METRES = 1300.0, 300.0, 600.0  # Of a converging wing.
_DRAWN_IN = 0.625  # Of its front: a thinking general's line, as it closes on an objective.
_AT_A_BRIDGE = 0.2  # The same, of a line of commands.
_WIDE = 1.2  # The same, on a height.
_OPENED_OUT = 5 / 3  # The same, in open order.
_DEAD_GROUND_METRES, _A_CREST_METRES = 1000.0, 10.0  # So far beyond a place, and so much lower.
_ALL_ABREAST = 4  # A thinking general puts so few commands in one line: each has its own second.
_ONE_FRONT_METRES = 4000.0  # Closed up.
_SAPPERS_METRES = 1500.0  # Short of the place.
_IN_REACH_METRES = 2500.0  # Guns are sent against an enemy this near them.


@dataclass(frozen=True, slots=True)
class Manner:
    """What a thinking commander adds to a plain attack."""

    bombards: bool = False
    """The guns open on the enemy as soon as they can, instead of following the foot."""
    zero_hour: int | None = None
    """The foot wait until then, while the guns do their work."""
    flank: int = 0
    """A wing goes round by his own right (1) or left (-1)."""
    converges: bool = False
    """The wings come in on the place from either side."""
    beside: tuple[str, ...] = ()
    """Forces that are already in this attack."""
    at_once: bool = False
    """There is no time to deploy."""


def assault(
    picture: Picture,
    task: Task,
    bodies: Sequence[Subordinate],
    origin: Point,
    aim: Point | None,
    manner: Manner,
) -> dict[str, Task]:
    """Each body's share of an `advance` from `origin`, the most urgent first.

    `aim` is None if the order names an enemy, and then all go for him.
    """
    quarry = picture.quarries.get(task.target) if isinstance(task.target, str) else None
    first, second = two_lines(bodies, aim or quarry or origin)
    is_few = len(first) + len(second) <= _ALL_ABREAST and all(body.is_command for body in second)
    pursues = is_a_pursuit(picture, task)
    if pursues:
        first, second = [b for b in bodies if b.branch != "guns" and not is_sapper(b)], []
    elif (
        manner.converges
        or (manner.flank and picture.forecast.menace)
        or (manner.bombards and is_few)
    ):
        first, second = _one_front([*first, *second], len(first))
    way = direction(task.via[-1] if task.via else origin, aim or origin, (0.0, 1.0))
    defenders = defenders_of(picture, aim) if aim else []
    led = replace(task, start=manner.zero_hour or task.start)
    if any(each.at == aim and each.holder != picture.side for each in picture.objectives):
        led = replace(led, objective=aim)
    if not (manner.at_once or pursues):
        company = *task.abreast, *manner.beside, *(body.name for body in first)
        led = replace(led, abreast=tuple(dict.fromkeys(company)) if len(company) > 1 else ())
    shares = {body.name: led for body in first}
    if aim is not None:
        posts = line_up(picture.ground, first, aim, way, _front_of(defenders, aim, way))
        if manner.bombards and picture.forecast.is_sudden:
            posts = [(body, _spaced(picture, body, post, aim, way)) for body, post in posts]
        shares = {body.name: _share(picture, led, body, post, way) for body, post in posts}
        if manner.converges and len(first) > 1:
            shares |= _converge(picture, led, posts, aim, way)
        if manner.flank and defenders and (len(first) > 1 or manner.beside):
            shares = _turn_the_flank(led, posts, defenders, way, manner.flank) | _but(
                shares, posts, way, manner.flank
            )
    guns = {
        body.name: _guns(task, body, first, defenders if manner.bombards else [])
        for body in bodies
        if body.branch == "guns"
    }
    shares = guns | shares if manner.zero_hour else shares
    shares |= _supports(task, first, second)
    horse = [body for body in bodies if body.branch == "horse" and body.name not in shares]
    shares |= _supports(task, _wings(first, origin, way), horse) | guns
    rear = Place(onward(aim, way, -_SAPPERS_METRES)) if aim else None
    waiting = Task("reserve", rear, task.via, first[0].name if first else None, task.start)
    return shares | {body.name: waiting for body in bodies if is_sapper(body)}


def _one_front(
    bodies: list[Subordinate], least: int
) -> tuple[list[Subordinate], list[Subordinate]]:
    """All abreast, but for those whom that would put out of the fight. They make a second line."""
    fronts = accumulate(body.frontage for body in bodies)
    count = max(least, sum(metres <= _ONE_FRONT_METRES for metres in fronts))
    return bodies[:count], bodies[count:]


def is_a_pursuit(picture: Picture, task: Task) -> bool:
    """Whether an order names a unit that is running: then nobody deploys, or waits for another."""
    return any(e.name == task.target and e.status not in OBEYING for e in picture.enemies)


def defenders_of(picture: Picture, aim: Point) -> list[Sighting]:
    """The formed enemies whom he believes to stand about a place."""
    return [
        enemy
        for enemy in picture.enemies
        if enemy.status in OBEYING
        and not enemy.retreating
        and dist(enemy.at, aim) <= _DEFENDS_METRES
    ]


def _front_of(defenders: Sequence[Sighting], aim: Point, way: Point) -> float:
    """The width of the enemy's line, as it is seen along a way."""
    offsets = [along(enemy.at, aim, right_of(way)) for enemy in defenders if enemy.branch == "foot"]
    return max(offsets) - min(offsets) + 2 * _MET_METRES if offsets else 0.0


def _spaced(picture: Picture, body: Subordinate, post: Point, aim: Point, way: Point) -> Point:
    """A post, moved in or out from the middle of the line, under rules that settle a fight at once.

    Troops close on an objective, and most of all on a bridge: along the bank they would have no
    part in the fight. But a crest hides those who come round a flank, so on a height they spread.
    """
    ground, is_open = picture.ground, picture.forecast.open_order

    def spread(share: float) -> Point:
        return onward(aim, (post[0] - aim[0], post[1] - aim[1]), share)

    beyond = onward(aim, way, _DEAD_GROUND_METRES)
    if ground.height(*aim) - ground.height(*beyond) > _A_CREST_METRES:
        wide = spread(_OPENED_OUT if is_open else _WIDE)
        return wide if is_dry(ground, post, wide) else post
    if all(each.at != aim for each in picture.objectives):
        return post
    if body.is_command and any(dist(each.at, aim) <= _MET_METRES for each in ground.crossings):
        return spread(_AT_A_BRIDGE)
    # A command of skirmishers needs all its front.
    return post if body.is_command and is_open else spread(_DRAWN_IN)


def _share(picture: Picture, task: Task, body: Subordinate, post: Point, way: Point) -> Task:
    """Straight ahead to its post; then against whoever is left; then on to the objective."""
    assert isinstance(task.target, Place)
    aim, is_middle = task.target.at, dist(task.target.at, post) < 1
    share = task if is_middle else replace(task, target=Place(post))
    if body.is_command:
        return share
    is_wanted = any(each.at == aim and each.holder != picture.side for each in picture.objectives)
    plain = Task("advance", until=task.until, formation=task.formation)
    then = replace(plain, target=task.target) if is_wanted and not is_middle else None
    foot = [enemy.at for enemy in defenders_of(picture, aim) if enemy.branch != "horse"]
    in_line = (at for at in foot if along(at, aim, way) <= _A_SECOND_LINE_METRES)
    nearest = min(in_line, key=lambda at: dist(at, post), default=post)
    if (
        not is_middle
        and dist(nearest, post) > _MET_METRES
        and is_dry(picture.ground, post, nearest)
    ):
        then = replace(plain, target=Place(nearest), then=then)
    share = replace(share, then=then)
    ground, deploys = picture.ground, onward(post, way, -_DEPLOYS_METRES)
    is_far = dist(task.via[-1] if task.via else body.at, post) > _FROM_AFAR_METRES
    if foot and is_far and is_dry(ground, deploys, post):
        return replace(share, via=(*task.via, deploys))
    return share


def flank_of(defenders: Sequence[Sighting], way: Point, side: int) -> tuple[Point, Point]:
    """The end of the enemy's line on one side, and the point from which it would be attacked."""
    outward = onward((0.0, 0.0), right_of(way), side)
    centre = middle((enemy.at, enemy.men) for enemy in defenders)
    end = max((enemy.at for enemy in defenders), key=lambda at: along(at, centre, outward))
    return end, onward(end, outward, _ROUND_THE_FLANK_METRES)


def _wing(posts: Sequence[tuple[Subordinate, Point]], way: Point, side: int) -> list[Subordinate]:
    """The outer third of a line, outermost first."""
    row = sorted(posts, key=lambda post: -side * along(post[1], (0.0, 0.0), right_of(way)))
    return [body for body, _ in row[: max(1, round(len(row) / 3))]]


def _but(
    shares: dict[str, Task], posts: Sequence[tuple[Subordinate, Point]], way: Point, side: int
) -> dict[str, Task]:
    wing = {body.name for body in _wing(posts, way, side)}
    return {name: share for name, share in shares.items() if name not in wing}


def _turn_the_flank(
    task: Task,
    posts: Sequence[tuple[Subordinate, Point]],
    defenders: Sequence[Sighting],
    way: Point,
    side: int,
) -> dict[str, Task]:
    """A wing marches past the end of the enemy's line, and then rolls it up."""
    end, start = flank_of(defenders, way, side)
    shares, depth = {}, 0.0
    for body in _wing(posts, way, side):
        then = None if body.is_command else Task("advance", task.target, until=task.until)
        via = *task.via, onward(start, way, depth)
        shares[body.name] = replace(task, target=Place(end), via=via, then=then)
        depth -= body.frontage
    return shares


def _converge(
    picture: Picture, task: Task, posts: Sequence[tuple[Subordinate, Point]], aim: Point, way: Point
) -> dict[str, Task]:
    """Each wing marches past the place, and turns in to a post beside it."""
    ground, shares = picture.ground, {}
    for side in (1, -1):
        outward = onward((0.0, 0.0), right_of(way), side)
        start = onward(onward(aim, outward, _SWINGS_METRES), way, _PAST_METRES)
        post = onward(aim, outward, _BESIDE_METRES)
        for body in _wing(posts, way, side):
            if is_dry(ground, body.at, start) and is_dry(ground, start, aim):
                via = *task.via, start
                shares[body.name] = replace(task, target=Place(post), via=via)
    return shares


def _wings(first: Sequence[Subordinate], origin: Point, way: Point) -> list[Subordinate]:
    row = sorted(first, key=lambda body: along(body.at, origin, right_of(way)))
    return row if len(row) < 3 else [row[0], row[-1]]


def _supports(
    task: Task, leaders: Sequence[Subordinate], bodies: Sequence[Subordinate]
) -> dict[str, Task]:
    """Each follows the nearest leader who has the fewest followers. With no leader, it leads."""
    followers = {leader.name: 0 for leader in leaders}
    shares = {}
    for body in bodies:
        leader = min(
            leaders, key=lambda each: (followers[each.name], dist(each.at, body.at)), default=None
        )
        if leader is not None:
            followers[leader.name] += 1
        shares[body.name] = _support(task, leader)
    return shares


def _support(task: Task, leader: Subordinate | None) -> Task:
    if leader is None:
        return task
    return replace(task, do="support", target=leader.name, after=None, abreast=())


def _guns(
    task: Task, guns: Subordinate, first: Sequence[Subordinate], targets: Sequence[Sighting]
) -> Task:
    """Limbered guns outpace a line, and must not lead it from afar."""
    foot = [enemy for enemy in targets if enemy.branch == "foot"]
    if foot and isinstance(task.target, Place) and not task.via:
        aim = task.target.at
        enemy = min(foot, key=lambda enemy: 2 * dist(enemy.at, aim) + dist(enemy.at, guns.at))
        if dist(enemy.at, guns.at) <= _IN_REACH_METRES:
            return Task("bombard", enemy.name, start=task.start, until=task.until)
    return _support(task, min(first, key=lambda body: dist(body.at, guns.at), default=None))
