"""What a commander makes of his picture: who is where, worth how much, and doing what. All ours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product, starmap
from math import dist, fsum, inf
from operator import attrgetter

from battlesim.core.measures import DAY, HOUR, MINUTE, TURN, Point, direction, nearest
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Picture, Sighting, Subordinate, foot_about
from battlesim.core.words import ATTACKING, OBEYING, Branch
from battlesim.doctrine.addressees import addressees
from battlesim.doctrine.layout.lines import is_dry, known_ground, middle, onward
from battlesim.doctrine.temper import Temper

AT_HAND = 1500.0
"""Metres within which troops take part in the fight for a place."""
IN_VIEW_METRES = 1200.0
"""Troops this near a place would know of an enemy there."""
_STALE = 2 * HOUR
_RIDES_METRES_A_SECOND = 3.0
_HORSE_PACE = 1.8  # Times that of foot.
_ROAD_PACE, _DEPLOYED_METRES = 1.5, 2500.0  # The same, on all but so much of a long march.
_DISPUTED_METRES = 700.0
_BESIDE_METRES = 1000.0
_STRAYS = 4  # Enemies who are so many times weaker than a command.
_worth = attrgetter("worth")
A_SHORT_NIGHT = 5 * HOUR  # A battle that ends sooner than this after dusk will not see the dawn.


@dataclass(slots=True, eq=False)
class Enemy:
    """One who is believed to be still formed, with his worth by the forecast."""

    name: str
    at: Point
    branch: Branch
    worth: float
    is_shaken: bool
    men: int
    guns: int
    seen: int
    is_moving: bool
    is_engaged: bool


class _Sorted:
    """Sightings of the enemy, by what a commander makes of them."""

    def __init__(self, enemies: Iterable[Sighting], stale: int) -> None:
        self.formed: list[Sighting] = []
        self.fugitives: list[Sighting] = []
        self.lost_to_view: list[Sighting] = []
        self.troops: list[Point] = []
        """Where the formed foot and horse are."""
        for enemy in enemies:
            if enemy.status not in OBEYING or enemy.retreating:
                if enemy.seen >= stale:
                    self.fugitives.append(enemy)
            elif enemy.seen < stale:
                self.lost_to_view.append(enemy)
            else:
                self.formed.append(enemy)
                if enemy.branch != "guns":
                    self.troops.append((enemy.x, enemy.y))


class Situation:
    """Of one moment."""

    def __init__(self, picture: Picture, temper: Temper) -> None:
        self.picture = picture
        self.temper = temper
        self.now = picture.now
        self.chance = picture.forecast.chance
        self.patience = round(temper.patience_minutes[picture.leader] * MINUTE)
        self.desk_time = picture.staff_time + picture.order_delay
        """The seconds from deciding on an order until its rider leaves."""
        self.forces = addressees(picture)
        """All that he writes to, whatever their state."""
        self.bodies: list[Subordinate] = []
        """Those of them that are on the field, and obey."""
        self._named: dict[str, Subordinate] = {}
        for body in self.forces:
            self._named[body.name] = body
            if body.men:
                self.bodies.append(body)
        self._sorted: _Sorted | None = None
        self._enemies: list[Enemy] | None = None
        self._allies: list[Enemy] | None = None
        self.deadline = picture.ends
        """When the fighting must be over; so much sooner as an attack takes more than an hour."""
        dusk = picture.nightfall
        if dusk is not None and not picture.dark and picture.ends - dusk < A_SHORT_NIGHT:
            self.deadline = min(dusk, picture.ends)
        self.deadline -= round((picture.forecast.hours - 1) * HOUR)
        self._nearest: dict[str, float] = {}
        self._near: dict[tuple[Point, float], list[Enemy]] = {}
        self._in_action: dict[tuple[Point, float], tuple[float, list[Subordinate]]] = {}
        self._aims: dict[str, Point] = {}
        self._attacking: dict[str, bool] = {}

    # Each of these is worked out when it is first wanted. `cached_property` would slow the reading
    # of every other attribute.

    @property
    def enemies(self) -> list[Enemy]:
        """Those who are still formed."""
        if self._enemies is None:
            self._enemies = self._weighed(self._sightings().formed)
        return self._enemies

    @property
    def allies(self) -> list[Enemy]:
        """The same, of allied armies."""
        if self._allies is None:
            self._allies = self._weighed(self.picture.allies)
        return self._allies

    @property
    def fugitives(self) -> list[Sighting]:
        """Enemies who were lately seen to run or retreat."""
        return self._sightings().fugitives

    @property
    def lost_to_view(self) -> list[Sighting]:
        """Enemies who were still formed when they were last seen, long ago."""
        return self._sightings().lost_to_view

    def _sightings(self) -> _Sorted:
        if self._sorted is None:
            # Troops bivouac where night finds them, so news grows no older in the dark.
            dusk = self.picture.nightfall if self.picture.dark else None
            light = dusk - DAY if dusk is not None and dusk > self.now else self.now
            self._sorted = _Sorted(self.picture.enemies, light - _STALE)
        return self._sorted

    def _weighed(self, units: Iterable[Sighting]) -> list[Enemy]:
        weigh = self.picture.forecast.worth
        return [
            Enemy(
                name, (x, y), branch, weigh(branch, men, guns, status), status == "shaken",
                men, guns, seen, moving, engaged,
            )
            for name, branch, men, guns, x, y, status, seen, retreating, moving, engaged in units
            if status in OBEYING and not retreating
        ]  # fmt: skip

    # The enemy

    def near(self, at: Point, metres: float) -> Sequence[Enemy]:
        """The formed enemies about a point."""
        near = self._near.get(key := (at, metres))
        if near is None:
            near = self._near[key] = []
            for enemy in self.enemies:
                if dist(enemy.at, at) <= metres:
                    near.append(enemy)
        return near

    def nearest_enemy(self, body: Subordinate) -> float:
        """The metres from a body to the nearest formed foot or horse."""
        metres = self._nearest.get(body.name)
        if metres is None:
            troops, parts = self._sightings().troops, body.parts or (body.at,)
            metres = min(starmap(dist, product(parts, troops))) if troops else inf
            self._nearest[body.name] = metres
        return metres

    def shelter(self, at: Point, against: Point) -> float:
        """What cover multiplies a defender's worth by."""
        return self.picture.forecast.cover.get(self.picture.ground.cover(at, against), 1.0)

    # His own troops

    def in_action_about(self, at: Point, metres: float) -> tuple[float, list[Subordinate]]:
        """The worth of the allies about a point, and his bodies there that fight or attack."""
        if (at, metres) not in self._in_action:
            allies = worth(ally for ally in self.allies if dist(ally.at, at) <= metres)
            near = (body for body in self.bodies if apart(body, at) <= metres)
            busy = [body for body in near if body.engaged or self.is_attacking(body)]
            self._in_action[at, metres] = allies, busy
        return self._in_action[at, metres]

    def aim(self, body: Subordinate) -> Point:
        """Where its order will leave it, or else where it is."""
        if body.name not in self._aims:
            self._aims[body.name] = self._aim(body)
        return self._aims[body.name]

    def _aim(self, body: Subordinate) -> Point:
        for step in reversed(list(body.task.steps())) if body.task else ():
            if isinstance(step.target, Place):
                return step.target.at
            if step.target is None:
                continue
            if (leader := self._leader(step)) and not self._leader_of(leader):
                return self.aim(leader)
            if found := [e.at for e in self.picture.enemies if e.name == step.target]:
                return found[0]
            if step.target in self.picture.quarries:
                return self.picture.quarries[step.target]
        return body.at

    def objective_of(self, body: Subordinate) -> Point | None:
        """That of the attack in which it has, or supports, a share."""
        task = body.task and body.task.last
        leader = self._leader(task) if task else None
        task = leader.task and leader.task.last if leader else task
        return task.objective if task else None

    def _leader(self, step: Task) -> Subordinate | None:
        target = step.target
        return self._named.get(target) if step.do == "support" and isinstance(target, str) else None

    def _leader_of(self, body: Subordinate) -> Subordinate | None:
        return self._leader(body.task) if body.task else None

    def is_attacking(self, body: Subordinate) -> bool:
        """Whether it has an attack in hand. A command has until it has cleared its ground."""
        if body.name not in self._attacking:
            self._attacking[body.name] = self._is_attacking(body)
        return self._attacking[body.name]

    def _is_attacking(self, body: Subordinate) -> bool:
        if body.task is None or body.retreating or self.is_unanswered(body):
            return False
        steps = list(body.task.steps())
        last = steps[-1]
        if body.by == "himself" and not body.engaged and self.is_checked(body.task):
            return False
        if body.settled:
            if not body.is_command or last.do not in ATTACKING:
                return False
            aim, leader = self.aim(body), self._leader(last)
            is_left_behind = leader is not None and leader.ordered > body.ordered
            if is_left_behind or (body.by == "himself" and not body.engaged):
                return False  # It has halted, and needs a new order.
            return not self._is_won(last, aim) and self.is_disputed(body, aim)
        if leader := self._leader(last):
            return not self._leader_of(leader) and (not leader.men or self.is_attacking(leader))
        if body.is_command and body.by == "himself" and last.do == "advance":
            return not (isinstance(last.target, Place) and self._is_won(last, last.target.at))
        return any(step.do == "advance" and (step.until or inf) > self.now for step in steps)

    def is_checked(self, task: Task) -> bool:
        """Whether an order was to feel the way to a place that proves to be held in strength."""
        if task.halts_for is None or not isinstance(task.target, Place):
            return False
        return foot_about(self._sightings().formed, task.target.at) >= task.halts_for

    def is_disputed(self, command: Subordinate, *places: Point) -> bool:
        """Whether enemies are about these places. A few strays do not detain a whole command."""
        enemies = {enemy for at in places for enemy in self.near(at, _DISPUTED_METRES)}
        return _STRAYS * worth(enemies) > command.worth

    def _is_won(self, step: Task, at: Point) -> bool:
        """Whether an attack's end is beside an objective that his side holds, and no nearer
        another; unless it is made for something that is no objective."""
        if step.objective and all(each.at != step.objective for each in self.picture.objectives):
            return False
        nearest = min(self.picture.objectives, key=lambda each: dist(each.at, at), default=None)
        if nearest is None or nearest.holder != self.picture.side:
            return False
        return dist(nearest.at, at) <= _BESIDE_METRES

    def is_unanswered(self, body: Subordinate) -> bool:
        """Whether his own last order to it seems to have gone astray."""
        is_awaited = body.by == "himself" and not body.acknowledged
        return is_awaited and self.now > body.ordered + 2 * self.lag(body) + HOUR

    def lag(self, body: Subordinate) -> float:
        """The seconds from deciding on an order until a body moves. A command must pass it on."""
        riding = dist(self.picture.at, body.at) / _RIDES_METRES_A_SECOND
        return riding + (2 * self.desk_time + TURN if body.is_command else self.desk_time)

    def time_to(self, body: Subordinate, at: Point) -> float:
        """The seconds from deciding on an order until a body is at a place. One that is on its way
        to a post goes on until the order reaches it."""
        lag, start, task = self.lag(body), body.at, body.task
        if task and task.do == "reserve" and body.acknowledged and not body.settled:
            aim = self.aim(body)
            metres = min(dist(start, aim), lag / TURN * self.picture.pace * _ROAD_PACE)
            start = onward(start, direction(start, aim, (0.0, 0.0)), metres)
        return lag + self.march(body, dist(start, at))

    def is_parted(self, body: Subordinate, at: Point) -> bool:
        """Whether the bridges that he knows to be down leave a body no way to a place."""
        if not self.picture.broken:
            return False
        ground = known_ground(self.picture)
        return not is_dry(ground, body.at, at) and ground.going({}).route(body.at, at) is None

    def march_by_land(self, body: Subordinate, at: Point) -> float:
        """The seconds that a body takes to a place, by a crossing if water is in the way."""
        ground = self.picture.ground
        if is_dry(ground, body.at, at):
            return self.march(body, dist(body.at, at))
        if self.is_parted(body, at):
            return inf
        crossings = (each.at for each in ground.crossings if each not in self.picture.broken)
        metres = min((dist(body.at, by) + dist(by, at) for by in crossings), default=inf)
        return self.march(body, metres)

    def march(self, body: Subordinate, metres: float) -> float:
        """The seconds that a body takes to go so far."""
        pace = self.picture.pace * (_HORSE_PACE if body.branch == "horse" else 1)
        in_column = max(0.0, metres - _DEPLOYED_METRES)
        return (metres - in_column + in_column / _ROAD_PACE) / max(pace, 1.0) * TURN


def worth(troops: Iterable[Subordinate | Enemy]) -> float:
    """Of all of them."""
    return fsum(map(_worth, troops))


def middle_of(enemies: Iterable[Enemy]) -> Point:
    """Their centre, by worth."""
    return middle((enemy.at, enemy.worth) for enemy in enemies)


def apart(body: Subordinate, at: Point) -> float:
    """The metres from a point to a body, or to the nearest part of a command."""
    if not body.parts:
        return dist(body.at, at)
    least = inf
    for part in body.parts:
        if (metres := dist(part, at)) < least:
            least = metres
    return least


def nearest_part(body: Subordinate, at: Point) -> Point:
    """Where a body is, or its part that is nearest to a point."""
    return nearest(body.parts, at) if body.parts else body.at


def about(troops: Sequence[Enemy]) -> str:
    """Their number, as a general would give it."""
    men = sum(enemy.men for enemy in troops)
    return f"about {max(100, round(men, -3 if men >= 5000 else -2)):,} men"


def is_among(body: Subordinate, bodies: Sequence[Subordinate]) -> bool:
    """Whether it is one of them. To compare all their fields would be slow."""
    return id(body) in map(id, bodies)


def without(bodies: Iterable[Subordinate], others: Iterable[Subordinate]) -> list[Subordinate]:
    """Those of them who are not among the `others`."""
    names = {body.name for body in others}
    return [body for body in bodies if body.name not in names]
