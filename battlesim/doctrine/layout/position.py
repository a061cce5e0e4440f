"""The order of a halt, of a march, and of work that only some can do. All of it is ours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist, fsum

from battlesim.core.measures import Point, direction, leads_home, nearest
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.ground import Ground
from battlesim.core.protocols.picture import Picture, Subordinate
from battlesim.core.units import A_HANDFUL
from battlesim.core.words import Do
from battlesim.doctrine.layout.ground import best_ground
from battlesim.doctrine.layout.lines import (
    along,
    is_over_the_water,
    line_up,
    middle,
    on_this_bank,
    onward,
    right_of,
    two_lines,
)

_ENEMY_MATTERS = 4000.0  # A position faces the nearest enemy who is this near it.
_SECOND_LINE_METRES = 400.0
_IN_THE_FIRST_LINE = 0.75  # Of the men, where a turned flank unnerves troops.
_STRETCHED = 1.8  # Times the front that they need.
_ON_IT_METRES = 50.0
_GUNS_BEHIND = 60.0
_ALONG_THE_ROAD = 120.0  # Between the bodies of a column that has halted.
_ONE_COLUMN_METRES = 2000.0  # Bodies that stand so near each other keep one order of march.
_ONE_ROAD_METRES = 4000.0  # So do these, if they have far enough to go to meet on the way.


def position(
    picture: Picture,
    task: Task,
    bodies: Sequence[Subordinate],
    origin: Point,
    aim: Point,
    supports: bool,
) -> dict[str, Task]:
    """A line on the place, with guns on its wings and the rest behind.

    If the second line `supports`, it goes in by itself, for want of a commander who would send it.
    One who would also picks the ground for his line.
    """
    ground = picture.ground
    way = task.facing or _front(picture, task, origin, aim)
    if task.do == "hold" and not supports and picture.forecast.menace:
        # A short line is soon outflanked.
        first, _ = two_lines(bodies, aim, _IN_THE_FIRST_LINE)
        front = _STRETCHED * fsum(body.frontage for body in first)
    else:
        first, front = two_lines(bodies, aim)[0], 0.0
    posts = _leaving_in_place(line_up(ground, first, aim, way, front), aim)
    if task.do == "hold" and not supports:
        is_fixed = any(each.at == aim for each in picture.objectives)
        posts = [
            (body, post if is_fixed and post == aim else best_ground(picture, post, way))
            for body, post in posts
        ]
    shares = {body.name: at_post(task, post) for body, post in posts}
    guns = [body for body in bodies if body.branch == "guns"]
    for body, post in _between(posts, guns, aim, way):
        back = _SECOND_LINE_METRES if task.do == "screen" else _GUNS_BEHIND if posts else 0.0
        post = on_this_bank(ground, onward(post, way, -back), aim, way)
        shares[body.name] = at_post(task, post, "hold" if task.do == "screen" else task.do)
    rest = [body for body in bodies if body.name not in shares]
    rear = on_this_bank(ground, onward(aim, way, -_SECOND_LINE_METRES), aim, way)
    for body, post in line_up(ground, rest, rear, way):
        share = at_post(task, post, "reserve" if task.do in ("hold", "screen") else task.do)
        if supports and task.do == "hold" and posts and body.branch == "foot":
            leader, _ = min(posts, key=lambda other: dist(other[1], post))
            share = replace(share, until=None, then=Task("support", leader.name, until=task.until))
        shares[body.name] = share
    return shares


def _leaving_in_place(
    posts: list[tuple[Subordinate, Point]], aim: Point
) -> list[tuple[Subordinate, Point]]:
    """A unit that is on the middle post keeps it. It would be in the way of any other."""
    for number, (body, post) in enumerate(posts):
        if number and not body.is_command and dist(body.at, aim) <= _ON_IT_METRES:
            posts[0], posts[number] = (body, posts[0][1]), (posts[0][0], post)
            break
    return posts


def _front(picture: Picture, task: Task, origin: Point, aim: Point) -> Point:
    """The way that a position faces: toward an enemy who is near; or else as the troops have come,
    unless they have left the enemy behind them."""
    way = direction(task.via[-1] if task.via else origin, aim, (0.0, 1.0))
    near = [enemy.at for enemy in picture.enemies if dist(enemy.at, aim) < _ENEMY_MATTERS]
    if near:
        return direction(aim, nearest(near, aim), way)
    if known := [(enemy.at, enemy.men) for enemy in picture.enemies if enemy.men >= A_HANDFUL]:
        main_body = middle(known)
        return direction(aim, main_body, way) if along(main_body, aim, way) < 0 else way
    has_gone_back = task.do == "withdraw" or leads_home(aim, way, picture.home)
    return (-way[0], -way[1]) if has_gone_back else way


def _between(
    posts: Sequence[tuple[Subordinate, Point]], guns: Sequence[Subordinate], aim: Point, way: Point
) -> list[tuple[Subordinate, Point]]:
    """Each battery at the outer end of a body of the line, from the middle out."""
    right, placed = right_of(way), []
    for number, battery in enumerate(guns):
        side = 1 if along(battery.at, aim, right) >= 0 else -1
        if not posts:
            placed.append((battery, onward(aim, right, side * number * battery.frontage)))
            continue
        body, post = posts[number % len(posts)]
        side = side if post == aim else 1 if along(post, aim, right) > 0 else -1
        placed.append((battery, onward(post, right, side * (body.frontage + battery.frontage) / 2)))
    return placed


def column(
    ground: Ground, task: Task, bodies: Sequence[Subordinate], origin: Point, aim: Point
) -> dict[str, Task]:
    """The head of the column gets its order first, and halts on the place. The rest close up."""
    via = task.via
    while via and dist(via[-1], aim) < _ALONG_THE_ROAD:
        via = via[:-1]  # Or those behind would go there and back.
    last = via[-1] if via else origin
    way = direction(last, aim, (0.0, 1.0))
    # By a river they halt on the road itself: a place beside it may draw them to another bridge.
    by_water = is_over_the_water(ground, last, aim)
    road = ground.going({}).route(last, aim, keep_to_roads=True) if by_water else None
    shares, back = {}, 0.0
    for body in in_order_of_march(bodies, via[0] if via else aim):
        post = onward(aim, way, -back)
        if road and 0 < back < road.efforts[-1]:
            post = road.until(road.efforts[-1] - back).points[-1]
        shares[body.name] = at_post(replace(task, via=via), post)
        back += _ALONG_THE_ROAD * (1 + body.is_command)
    return shares


def in_order_of_march(bodies: Sequence[Subordinate], aim: Point) -> list[Subordinate]:
    """The nearest first, and guns last."""
    return sorted(bodies, key=lambda body: (body.branch == "guns", dist(body.at, aim)))


def keep_order_of_march(shares: dict[str, Task], bodies: Sequence[Subordinate], aim: Point) -> None:
    """Have each body that finds its own way follow the one before it."""
    going = [b for b in bodies if shares[b.name].do != "support" and b.status != "absent"]
    before: Subordinate | None = None
    for body in in_order_of_march(going, aim):
        near = min(max(_ONE_COLUMN_METRES, dist(body.at, aim) / 2), _ONE_ROAD_METRES)
        if before is not None and dist(before.at, body.at) <= near:
            shares[body.name] = replace(shares[body.name], after=before.name)
        before = body


def specialists(
    picture: Picture, task: Task, bodies: Sequence[Subordinate], origin: Point, aim: Point
) -> dict[str, Task]:
    """Those who can do the work do it; the rest stay put, or wait behind the bridge site."""
    if task.do == "bombard":
        idle = replace(task, do="hold", target=None, via=())
        return {body.name: task if body.guns else idle for body in bodies}
    way = direction(task.via[-1] if task.via else origin, aim, (0.0, 1.0))
    others = [body for body in bodies if not body.has_engineers]
    posts = line_up(picture.ground, others, onward(aim, way, -_SECOND_LINE_METRES), way)
    waiting = {body.name: at_post(task, post, "reserve") for body, post in posts}
    return {body.name: task for body in bodies if body.has_engineers} | waiting


def at_post(task: Task, post: Point, do: Do | None = None) -> Task:
    """A task, moved to a post. The place keeps its name if that is the post."""
    is_named = isinstance(task.target, Place) and dist(task.target.at, post) < 1
    return replace(task, do=do or task.do, target=task.target if is_named else Place(post))
