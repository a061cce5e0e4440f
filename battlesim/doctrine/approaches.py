"""Where to come at an enemy from: the spots within musket shot of him, what would be given and
taken at each, and the way there that keeps clear of his friends. All of it is ours."""

from collections.abc import Iterator, Sequence
from math import atan2, ceil, cos, dist, pi, sin
from typing import NamedTuple

from battlesim.core.measures import Point, direction, heading
from battlesim.core.picture import Sighting, Subordinate
from battlesim.doctrine.appreciation import Appreciation, doing, middle, nearest, toward

_SIDES = [heading(degrees) for degrees in range(0, 360, 30)]
_MOST_FOES = 6
_ELBOW_ROOM = 0.7  # Of a musket shot, between two bodies in a firing line.


class Approach(NamedTuple):
    """A spot from which one enemy is the nearest."""

    foe: Sighting
    at: Point
    others: Sequence[Sighting]
    """His friends whose muskets also reach it."""


def approaches(view: Appreciation, foes: Sequence[Sighting], origin: Point) -> Iterator[Approach]:
    """The spots round those of `foes` who are nearest to `origin`."""
    ground, shot = view.picture.ground, view.temper.musket_metres
    for foe in sorted(foes, key=lambda foe: dist(foe.at, origin))[:_MOST_FOES]:
        about = [e for e in view.enemies_near(foe.at, shot + view.reach) if e is not foe]
        for side in _SIDES:
            at = toward(foe.at, side, shot)
            others = [other for other in about if dist(other.at, at) <= view.reach]
            if all(dist(other.at, at) > shot for other in others) and (
                ground.terrain(*at) != "water" and ground.in_sight(*at, *foe.at)
            ):
                yield Approach(foe, at, others)


def approach_of(view: Appreciation, body: Subordinate) -> Approach | None:
    """The spot that a skirmishing body fires from, or has been sent to."""
    task = body.task
    if near := view.facing(body):
        at = body.at
    elif task is not None and task.via and (near := view.enemies_near(task.via[-1], view.reach)):
        at = task.via[-1]
    else:
        return None
    foe = nearest(near, at)
    return Approach(foe, at, [other for other in near if other is not foe])


def shelter(view: Appreciation, at: Point, against: Point) -> float:
    """What a man at a spot counts for, on account of his cover."""
    cover = view.picture.ground.cover(at, against)
    worth = view.temper.cover_worth
    return 1.0 if cover == "none" else (1 + worth) / 2 if cover == "woods" else worth


class FiringLine:
    """The bodies that are exchanging fire with the enemy, or on their way to."""

    def __init__(self, view: Appreciation) -> None:
        self._view = view
        self.posts: dict[str, Approach] = {}
        for body in view.troops:
            firing = body.engaged or doing(body) == "screen"
            if firing and doing(body) != "withdraw" and (post := approach_of(view, body)):
                self.posts[body.name] = post

    def gain(self, body: Subordinate, post: Approach) -> float:
        """The fire that a body would give at a spot, less what it would take, in muskets."""
        view, foe = self._view, post.foe
        given = body.men / shelter(view, foe.at, post.at) ** 3 / (1 if foe.branch == "foot" else 3)
        taken = 0.0
        for enemy in (foe, *post.others):
            # An enemy fires at one body, so each more that he faces takes less.
            sharing = sum(p.foe is enemy for name, p in self.posts.items() if name != body.name)
            muskets = enemy.men if enemy.branch == "foot" else view.strength(enemy) / 2
            taken += muskets / (1 + 2 * sharing)
        return given - taken * view.temper.skirmisher_risk / shelter(view, post.at, foe.at) ** 3

    def best(
        self, bodies: Sequence[Subordinate], foes: Sequence[Sighting]
    ) -> tuple[Subordinate, Approach] | None:
        """Which of `bodies` would do most against `foes`, and where; None if none would gain."""
        view, room = self._view, self._view.temper.musket_metres * _ELBOW_ROOM
        best, most = None, 0.0
        for post in approaches(view, foes, middle(bodies)):
            crowding = [name for name, p in self.posts.items() if dist(p.at, post.at) < room]
            for body in bodies:
                if not crowding and (gain := self.gain(body, post)) > most:
                    way = way_round(view, body.at, post)
                    gain /= 1 + length(body.at, way) / view.temper.sector_metres
                    if gain > most:
                        best, most = (body, post), gain
        return best


def way_round(view: Appreciation, start: Point, post: Approach) -> tuple[Point, ...]:
    """Waypoints from `start` to just short of a spot, out of the enemy's musket shot."""
    out = direction(post.foe.at, post.at, (0.0, 1.0))
    end = toward(post.foe.at, out, (view.reach + view.temper.musket_metres) / 2 + 20)
    gate = toward(post.foe.at, out, view.reach * 1.3)
    about = view.enemies_near(post.foe.at, view.temper.sector_metres)
    shot = view.temper.musket_metres
    for way in ((end,), (gate, end)):
        if all(
            off_line(enemy.at, start, way[0]) >= min(shot, dist(enemy.at, start) - 1)
            for enemy in about
        ):
            return way
    crowd = view.enemies_near(post.foe.at, 2 * shot)
    x, y = centre = middle(crowd)
    radius = max(dist(enemy.at, centre) for enemy in crowd) + view.reach * 1.2
    first = atan2(start[1] - y, start[0] - x)
    sweep = (atan2(gate[1] - y, gate[0] - x) - first + pi) % (2 * pi) - pi
    steps = ceil(abs(sweep) / (pi / 4))
    angles = (first + sweep * step / steps for step in range(1, steps))
    return (*((x + radius * cos(a), y + radius * sin(a)) for a in angles), gate, end)


def length(start: Point, way: Sequence[Point]) -> float:
    """The metres of a march through waypoints."""
    return sum(map(dist, (start, *way), way))


def off_line(at: Point, start: Point, end: Point) -> float:
    """How far a point is from the straight way between two others."""
    along = direction(start, end, (0.0, 0.0))
    ahead = (at[0] - start[0]) * along[0] + (at[1] - start[1]) * along[1]
    return dist(at, toward(start, along, max(0.0, min(ahead, dist(start, end)))))
