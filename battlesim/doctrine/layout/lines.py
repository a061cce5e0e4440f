"""The geometry of drawing troops up. A `way` is a unit vector. All of it is ours."""

from collections.abc import Iterable, Sequence
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Ground
from battlesim.core.protocols.picture import Picture, Subordinate

_LEAST_ROOM, _MOST_ROOM = 1.3, 2.0  # Times the front that a body needs.
_FIRST_LINE = 0.6  # Of the men.
_ON_A_BRIDGE_METRES = 60.0
_NEXT_RANK_METRES = 200.0


def onward(at: Point, way: Point, metres: float) -> Point:
    """The point so far along a way; behind, if `metres` is negative."""
    return at[0] + way[0] * metres, at[1] + way[1] * metres


def right_of(way: Point) -> Point:
    """The way to the right hand."""
    return way[1], -way[0]


def along(at: Point, origin: Point, way: Point) -> float:
    """How far a point lies along a way from `origin`."""
    return (at[0] - origin[0]) * way[0] + (at[1] - origin[1]) * way[1]


def middle(weighted: Iterable[tuple[Point, float]]) -> Point:
    """The centre of some points, each with a weight."""
    xs, ys, weights = [], [], []
    for (x, y), weight in weighted:
        weights.append(weight := weight or 1.0)
        xs.append(x * weight)
        ys.append(y * weight)
    total = fsum(weights)
    return fsum(xs) / total, fsum(ys) / total


def centre_of(bodies: Iterable[Subordinate]) -> Point:
    """The middle of their men."""
    return middle((body.at, body.men) for body in bodies)


def is_sapper(body: Subordinate) -> bool:
    """Whether it is a unit of engineers, which stands in no line of battle."""
    return body.has_engineers and not body.is_command


def two_lines(
    bodies: Sequence[Subordinate], aim: Point, share: float = _FIRST_LINE
) -> tuple[list[Subordinate], list[Subordinate]]:
    """The first line, of the steadiest and nearest, and the second. They are of foot, unless the
    horse are far the more. Fewer than three make one line."""
    foot = [body for body in bodies if body.branch == "foot" and not is_sapper(body)]
    horse = [body for body in bodies if body.branch == "horse"]
    are_escort = 2 * sum(b.start_men for b in foot) < sum(b.start_men for b in horse)
    troops = foot + horse if are_escort else foot
    troops.sort(key=lambda body: (body.status != "steady", dist(body.at, aim)))
    wanted, men = share * sum(body.start_men for body in troops), 0
    for count, body in enumerate(troops):
        if count >= 2 and men + body.start_men / 2 > wanted:
            return troops[:count], troops[count:]
        men += body.start_men
    return troops, []


def line_up(
    ground: Ground, bodies: Sequence[Subordinate], centre: Point, way: Point, front: float = 0.0
) -> list[tuple[Subordinate, Point]]:
    """Side by side across a way, as they now stand from left to right; listed from the middle out.

    The middle one is on `centre` itself. Any whom water would part from it stand in rear instead.
    They open their intervals, as far as is safe, to cover a `front` of so many metres.
    """
    right = right_of(way)
    row = sorted(bodies, key=lambda body: along(body.at, centre, right))
    offsets, edge = [], 0.0
    closed_up = fsum(body.frontage for body in row) or 1.0
    room = min(max(front / closed_up, _LEAST_ROOM), _MOST_ROOM)
    for body in row:
        offsets.append(edge + body.frontage * room / 2)
        edge += body.frontage * room
    pivot = min(offsets, key=lambda offset: abs(offset - edge / 2), default=0.0)
    posts = [
        (body, on_this_bank(ground, onward(centre, right, offset - pivot), centre, way))
        for body, offset in zip(row, offsets, strict=True)
    ]
    return sorted(posts, key=lambda post: dist(post[1], centre))


def on_this_bank(ground: Ground, post: Point, centre: Point, way: Point) -> Point:
    """A post, or a place near `centre` if there is water between them."""
    if post != centre and any(
        dist(each.at, centre) <= _ON_A_BRIDGE_METRES for each in ground.crossings
    ):
        centre = onward(centre, way, -2 * _ON_A_BRIDGE_METRES)  # A bridge touches both banks.
    if is_dry(ground, centre, post):
        return post
    nearer = middle([(post, 1.0), (centre, 1.0)])
    back = _NEXT_RANK_METRES + dist(post, centre) / 4
    choices = onward(post, way, -back), onward(nearer, way, -back), onward(centre, way, -back)
    return next((at for at in (*choices, nearer) if is_dry(ground, centre, at)), centre)


def known_ground(picture: Picture) -> Ground:
    """The map, without the bridges that he knows to be down; and then with any pontoons."""
    ground, broken = picture.ground, picture.broken
    closed = frozenset(each.name for each in broken)
    return ground.altered(closed, frozenset(picture.pontoons)) if broken else ground


def is_dry(ground: Ground, one: Point, other: Point) -> bool:
    """Whether troops could go straight from one point to the other."""
    return one == other or ground.going({}).is_open(one, other)


def is_over_the_water(ground: Ground, one: Point, other: Point) -> bool:
    """Whether water lies between two points, bridged or not."""
    way = None if one == other else ground.going({}).straight(one, other)
    return one != other and (way is None or bool(way.gates))
