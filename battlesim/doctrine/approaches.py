"""Where to come at an enemy from: the spots within musket shot of him, what would be given and
taken at each, and the way there that keeps clear of his friends. All of it is ours."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import atan2, ceil, cos, dist, fsum, hypot, pi, sin
from typing import NamedTuple

from battlesim.core.measures import TURN, Point, direction, heading
from battlesim.core.protocols.picture import Sighting, Subordinate
from battlesim.doctrine.appreciation import Appreciation, doing, middle, nearest, toward
from battlesim.doctrine.timing import length

_SIDES = [heading(point * 360 / 16) for point in range(16)]
_MOST_FOES = 6
_MOST_BODIES = 8
_STRAIGHT_IN = 0.95  # The cosine of the angle within which a body needs no way round.
_WELL_WITHIN = 0.92  # Of a musket shot, at which a body stands to fire.
_ELBOW_ROOM = 0.68  # Of a musket shot, between two bodies in a firing line.


class Approach(NamedTuple):
    """A spot from which one enemy is the nearest."""

    foe: Sighting
    at: Point
    others: Sequence[Sighting]
    """His friends whose muskets also reach it."""


def approaches(view: Appreciation, foes: Sequence[Sighting], origin: Point) -> Iterator[Approach]:
    """The spots round those of `foes` who are nearest to `origin`."""
    ground, shot = view.picture.ground, view.shot * _WELL_WITHIN
    for foe in sorted(foes, key=lambda foe: dist(foe.at, origin))[:_MOST_FOES]:
        x, y = centre = foe.at
        about = [(e.at, e) for e in view.enemies_near(centre, shot + view.reach) if e is not foe]
        for dx, dy in _SIDES:
            at, others = (x + dx * shot, y + dy * shot), []
            for spot, other in about:
                metres = dist(spot, at)
                if metres <= shot:
                    break
                if metres <= view.reach:
                    others.append(other)
            else:
                if ground.terrain(*at) != "water" and ground.in_sight(*at, x, y):
                    yield Approach(foe, at, others)


def approach_of(view: Appreciation, body: Subordinate) -> Approach | None:
    """The spot that a body fires from, or has been sent to."""
    sent = view.memory.posts.get(body.name)
    at = body.at if sent is None or body.engaged or body.settled else sent
    if not (near := view.enemies_near(at, view.reach)):
        return None
    foe = nearest(near, at)
    return Approach(foe, at, [other for other in near if other is not foe])


def is_stuck(view: Appreciation, body: Subordinate) -> bool:
    """Whether a body that was sent to skirmish stands still, and does no harm that he can see."""
    since = max(view.track(body).moved, view.memory.due.get(body.name, 0))
    if body.engaged or not body.acknowledged:
        return False
    if body.seen - since < (TURN if body.settled else view.patience):
        return False
    near = view.enemies_near(body.at, view.reach * _WELL_WITHIN)
    return not near or view.now - view.track(nearest(near, body.at)).hurt > view.patience


def shelter(view: Appreciation, at: Point, against: Point) -> float:
    """What a man at a spot counts for, on account of his cover."""
    cover = view.picture.ground.cover(at, against)
    worth = view.temper.cover_worth
    return 1.0 if cover == "none" else (1 + worth) / 2 if cover == "woods" else worth


def opposition(view: Appreciation, post: Approach) -> float:
    """The strength that an assault from a spot would meet."""
    foe = post.foe
    own = view.strength(foe) * shelter(view, foe.at, post.at)
    own *= 3 if foe.branch == "horse" else 1  # It holds foot in square under its friends' fire.
    firing = fsum(view.strength(other) * (1 - _help(view, other, foe)) for other in post.others)
    return max(own + firing + supports(view, foe), 1.0)


def supports(view: Appreciation, foe: Sighting) -> float:
    """What an enemy's neighbours add to him, from whatever side he is attacked."""
    near = view.enemies_near(foe.at, 2 * view.reach)
    return fsum(
        view.strength(other) * _help(view, other, foe) for other in near if other is not foe
    )


def _help(view: Appreciation, other: Sighting, foe: Sighting) -> float:
    metres = dist(other.at, foe.at) / view.reach
    return 0.5 if metres <= 0.5 else 0.2 if metres <= 2 else 0.0


class FiringLine:
    """The bodies that are exchanging fire with the enemy, or on their way to."""

    def __init__(self, view: Appreciation) -> None:
        self._view = view
        self.posts: dict[str, Approach] = {}
        self._cover: dict[tuple[str, Point], tuple[float, float]] = {}
        self._firing_on: Counter[str] = Counter()
        for body in view.troops:
            firing = body.engaged or (doing(body) == "screen" and not is_stuck(view, body))
            if firing and doing(body) != "withdraw" and (post := approach_of(view, body)):
                self.place(body, post)

    def place(self, body: Subordinate, post: Approach) -> None:
        """Reckon with a body as firing from a spot."""
        if (before := self.posts.get(body.name)) is not None:
            self._firing_on[before.foe.name] -= 1
        self.posts[body.name] = post
        self._firing_on[post.foe.name] += 1

    def gain(self, body: Subordinate, post: Approach) -> float:
        """The fire that a body would give at a spot, less what it would take, in muskets."""
        view, foe = self._view, post.foe
        key = foe.name, post.at
        if key not in self._cover:
            self._cover[key] = shelter(view, foe.at, post.at), shelter(view, post.at, foe.at)
        theirs, ours = self._cover[key]
        given = body.men / theirs**3 / (2 if foe.branch == "horse" else 1)
        horse = [e for e in post.others if e.branch == "horse"]
        if horse or foe.branch == "horse":
            given, risk = given / 3, 1.0  # It would stand in square.
        else:
            risk = view.temper.skirmisher_risk
        taken = 0.0
        for enemy in (foe, *post.others):
            # An enemy fires at one body, so each more that he faces takes less.
            own = self.posts.get(body.name)
            sharing = self._firing_on[enemy.name] - (own is not None and own.foe is enemy)
            muskets = enemy.men if enemy.branch == "foot" else view.strength(enemy) / 2
            taken += muskets / (1 + 2 * sharing)
        return given - taken * risk / ours**3

    def best(
        self, bodies: Sequence[Subordinate], foes: Sequence[Sighting]
    ) -> tuple[Subordinate, Approach] | None:
        """Which of `bodies` would do most against `foes`, and where; None if none would gain."""
        view, room = self._view, self._view.shot * _ELBOW_ROOM
        sector = view.temper.sector_metres
        if len(bodies) > _MOST_BODIES:
            bodies = sorted(bodies, key=lambda body: dist(body.at, foes[0].at))[:_MOST_BODIES]
        options = []
        for post in approaches(view, foes, middle(bodies)):
            if any(dist(at, post.at) < room / 3 for at in view.memory.barren):
                continue
            crowding = [name for name, p in self.posts.items() if dist(p.at, post.at) < room]
            for body in bodies:
                if crowding in ([], [body.name]) and (gain := self.gain(body, post)) > 0:
                    options.append((gain / (1 + dist(body.at, post.at) / sector), gain, body, post))
        # The way round is dear to find, and is never shorter than the straight one.
        best, most = None, 0.0
        for at_best, gain, body, post in sorted(options, key=lambda option: -option[0]):
            if at_best <= most:
                break
            gain /= 1 + length(body.at, (*way_round(view, body.at, post), post.at)) / sector
            if gain > most:
                best, most = (body, post), gain
        return best


def way_round(view: Appreciation, start: Point, post: Approach) -> tuple[Point, ...]:
    """Waypoints from `start` to the ground before a spot, out of the enemy's musket shot."""
    shot, foe = view.shot, post.foe.at
    out, bearing = direction(foe, post.at, (0.0, 1.0)), direction(foe, start, (0.0, 0.0))
    about = view.enemies_near(foe, view.temper.sector_metres)

    def is_clear(end: Point, berth: float) -> bool:
        return all(off_line(e.at, start, end) >= min(berth, dist(e.at, start) - 1) for e in about)

    if out[0] * bearing[0] + out[1] * bearing[1] > _STRAIGHT_IN and is_clear(post.at, shot - 30):
        return ()
    gate = toward(foe, out, view.reach * 1.5)
    if is_clear(gate, view.reach * 1.2):
        return (gate,)
    crowd = view.enemies_near(post.foe.at, 2 * shot)
    x, y = centre = middle(crowd)
    radius = max(dist(enemy.at, centre) for enemy in crowd) + view.reach * 1.5
    first = atan2(start[1] - y, start[0] - x)
    sweep = (atan2(gate[1] - y, gate[0] - x) - first + pi) % (2 * pi) - pi
    steps = ceil(abs(sweep) / (pi / 4))
    angles = (
        first + sweep * step / steps
        for step in range(0 if dist(start, centre) < radius else 1, steps)
    )
    return (*((x + radius * cos(a), y + radius * sin(a)) for a in angles), gate)


def off_line(at: Point, start: Point, end: Point) -> float:
    """How far a point is from the straight way between two others."""
    dx, dy, ox, oy = end[0] - start[0], end[1] - start[1], at[0] - start[0], at[1] - start[1]
    part = (ox * dx + oy * dy) / (dx * dx + dy * dy or 1.0)
    part = 0.0 if part < 0 else 1.0 if part > 1 else part
    return hypot(ox - dx * part, oy - dy * part)
