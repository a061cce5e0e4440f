"""A commander's reading of his picture: who is free, how strong the enemy is, and where."""

from collections.abc import Iterable, Sequence
from math import dist, fsum, inf
from typing import TypeVar

from battlesim.core.measures import MINUTE, TURN, Point, direction
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.picture import Decision, Holding, Picture, Sighting, Subordinate
from battlesim.core.words import OBEYING, Do
from battlesim.doctrine.memory import Memory, Track
from battlesim.doctrine.spots import Spots
from battlesim.doctrine.temper import Temper

SAME_SPOT = 200.0
"""Metres within which he does not tell two positions apart."""
POSITION_OF = "the position of "
THE_GUNS = "the sound of the guns"
_STIRRED = 60.0
_ORDERS_FOR_AN_ATTACK = 4
_RIDE = 2.5  # Metres a second that he expects of a rider across country.
_ENDS = frozenset({"reserve", "advance", "march", "withdraw", "bridge"})

_POSTS = frozenset({None, "hold", "reserve", "screen"})

Force = Sighting | Subordinate
_Force = TypeVar("_Force", bound=Force)


class Appreciation:
    """What follows from one picture, and from the orders that he decides on while he has it."""

    def __init__(self, picture: Picture, temper: Temper, memory: Memory) -> None:
        self.picture = picture
        self.temper = temper
        self.memory = memory
        self.now = picture.now
        self.bodies = [body for body in picture.subordinates if body.men]
        self.troops = [body for body in self.bodies if body.branch != "guns"]
        muskets = picture.weapons.musket_metres
        self.by_fire = temper.skirmish_minutes > 0 and muskets > temper.skirmish_metres
        """Whether his foot fight in open order. If not, they stay formed and go in."""
        self.shot = muskets if self.by_fire else max(muskets, temper.close_metres)
        """The distance at which infantry begin to fight."""
        self.reach = max(self.shot, temper.close_metres) * 1.2
        """Between the centres of two units that exchange musketry."""
        self.patience = round(temper.patience_minutes * MINUTE)
        self.ordered: set[str] = set()
        """Those to whom he has decided to write."""
        self.in_hand = [body for body in self.bodies if self.may_order(body)]
        """Those whom he was free to order when he began to think."""
        self.standing_by = [
            body
            for body in self.troops
            if body.hold != "binding"
            and (body.settled or body.is_command)
            and doing(body) in _POSTS
        ]
        """Those who are at a post, and whom he could call on in the last resort."""
        # Worked out when they are first asked for.
        self._facing: dict[str, list[Sighting]] = {}
        self._enemies: Spots[Sighting] | None = None
        self._ours: Spots[Subordinate] | None = None
        self._widest = 0.0
        self._upper_hand: dict[Point, bool] = {}
        self._strongest_before = memory.strongest
        self._line: tuple[int, int] | None = None
        """His foot, and those of them in open order."""
        self._spare: list[Subordinate] | None = None
        self._garrisons: dict[str, Holding] | None = None

    # The enemy

    @property
    def enemies(self) -> list[Sighting]:
        """Those who were fit to fight, and seen lately enough to reckon with."""
        return (self._enemies or self._plot_enemies()).things

    def _plot_enemies(self) -> Spots[Sighting]:
        fresh = self.now - self.temper.stale_minutes * MINUTE
        enemies = [e for e in self.picture.enemies if e.seen >= fresh and e.status in OBEYING]
        self._enemies = Spots(enemies, [(enemy.x, enemy.y) for enemy in enemies])
        return self._enemies

    def enemies_near(self, at: Point, metres: float) -> list[Sighting]:
        """The enemies believed to be within a distance of a point."""
        return (self._enemies or self._plot_enemies()).near(at, metres)

    def is_fighting(self) -> bool:
        """Whether any of his troops are in action, or within musket shot of an enemy."""
        return any(body.engaged for body in self.bodies) or any(map(self.facing, self.bodies))

    def facing(self, body: Subordinate) -> list[Sighting]:
        """The enemies who are within musket shot of some part of a body."""
        near = self._facing.get(body.name)
        if near is None:
            reach = self.reach + body.frontage / 2 * body.is_command
            near = self._facing[body.name] = self.enemies_near(body.at, reach)
        return near

    def track(self, force: Force) -> Track:
        """When a force last moved and last lost men, as far as he has noticed."""
        track = self.memory.tracks.get(force.name)
        if track is None:
            track = self.memory.tracks[force.name] = Track(force.at, force.men, -TURN, -TURN)
        if dist(track.at, force.at) > _STIRRED:
            track.at, track.moved = force.at, force.seen
        if force.men < track.men:
            track.men, track.hurt = force.men, force.seen
        return track

    def is_moving(self, force: Force) -> bool:
        """Whether it had just moved when it was last seen."""
        return self.track(force).moved == force.seen

    # Strength

    def strength(self, force: Force) -> float:
        """What a force is worth, in steady infantrymen."""
        temper, branch = self.temper, force.branch
        men = 0 if branch == "guns" else force.men
        worth = men * (temper.horseman_worth if branch == "horse" else 1)
        worth += force.guns * temper.gun_worth
        return worth if force.status == "steady" else worth * temper.shaken_worth

    def total(self, forces: Iterable[Force]) -> float:
        """The strength of several forces."""
        return fsum(map(self.strength, forces))

    def ours_at(self, at: Point) -> float:
        """Our strength that is fighting at a spot, or has been sent to."""
        total = 0.0
        for body in self.bodies_about(at):
            reach = self.reach + body.frontage / 2 * body.is_command
            if doing(body) in ("reserve", "withdraw") and not body.engaged:
                continue
            if dist(body.at, at) <= reach or (
                not body.settled and dist(bound_for(body), at) <= reach
            ):
                total += self.strength(body)
        return total

    # His own troops

    def bodies_about(self, at: Point) -> Sequence[Subordinate]:
        """Those who may be within musket shot of a point, or bound there; and perhaps others."""
        if len(self.bodies) <= Spots.FEW:
            return self.bodies
        if self._ours is None:
            spots = [body.at for body in self.bodies] + [bound_for(body) for body in self.bodies]
            self._ours = Spots(self.bodies * 2, spots)
            self._widest = max(body.frontage for body in self.bodies)
        near = self._ours.near(at, self.reach + self._widest)
        return list({body.name: body for body in near}.values())

    def may_order(self, body: Subordinate) -> bool:
        """Written orders tie his hands until they are carried out, or end in `reserve`."""
        if body.hold == "binding" or body.earmarked or body.name in self.ordered:
            return False
        if body.hold == "free" or body.task is None or body.task.do == "reserve":
            return True
        last = last_step(body.task)
        if last.do == "bombard" and isinstance(last.target, Place):
            side, at = self.picture.side, last.target.at
            return any(o.at == at and o.holder == side for o in self.picture.objectives)
        return body.settled and last.do in _ENDS

    def way_to(self, start: Point, goal: Point) -> float:
        """Roughly how far troops have to go: by a crossing, if there is water in between."""
        ground = self.picture.ground
        if not ground.crossings and ground.bridge_site(goal) is None:
            return dist(start, goal)
        if ground.going({}).straight(start, goal) is not None:
            return dist(start, goal)
        ways = (dist(start, c.at) + dist(c.at, goal) for c in ground.crossings)
        return min(ways, default=inf) + self.temper.sector_metres

    def is_within(self, body: Subordinate, at: Point, metres: float) -> bool:
        """Whether a body can get to a point in a march of so far."""
        return dist(body.at, at) <= metres and self.way_to(body.at, at) <= metres

    def way_back(self, at: Point, danger: Point) -> Point:
        """The direction in which to retire: home, or from the enemy if home is at hand."""
        away = direction(danger, at, (0.0, 1.0))
        home = direction(at, self.picture.home, away)
        far = dist(at, self.picture.home) > self.temper.sector_metres
        return home if far or home[0] * away[0] + home[1] * away[1] > 0 else away

    def is_fit(self, body: Subordinate) -> bool:
        """Whether it can be asked to fight."""
        return share_lost(body) < self.temper.worn_share and not body.short_of_ammunition

    def is_busy(self, body: Subordinate) -> bool:
        """Whether it has a fight or an errand in hand."""
        do = doing(body)
        if body.engaged or (do not in (None, "reserve", "hold") and not self.is_done(body)):
            return True
        if self.now < self.memory.resting.get(body.name, 0):
            return True
        return do != "reserve" and (self.is_coming_up(body) or bool(self.facing(body)))

    def is_helping(self, body: Subordinate) -> bool:
        """Whether its last order sent it to stand by a friend."""
        return body.task is not None and self.memory.helping.get(body.name) is body.task

    def is_coming_up(self, body: Subordinate) -> bool:
        """Whether it is on its way to stand by a friend."""
        return self.is_helping(body) and not self.is_done(body)

    def has_the_upper_hand(self, at: Point) -> bool:
        """Whether he has assault odds over all the enemy before a point. He does not trust them
        if dead ground may hide more, or if his losses tell another story."""
        if at not in self._upper_hand:
            temper, memory = self.temper, self.memory
            enemies = self.enemies_near(at, 2 * temper.sector_metres)
            strongest = max(self._strongest_before, self.total(enemies))
            memory.strongest = max(memory.strongest, strongest)
            self._upper_hand[at] = (
                self.total(self.troops) >= strongest * temper.assault_odds
                and fsum(map(share_lost, self.troops)) < temper.relief_share / 2 * len(self.troops)
                and not (enemies and self._hides_more(nearest(enemies, at).at))
            )
        return self._upper_hand[at]

    def _hides_more(self, foe: Point) -> bool:
        eye = self.picture.at
        behind = toward(foe, direction(eye, foe, (0.0, 1.0)), self.temper.reserve_metres)
        return not self.picture.ground.in_sight(*eye, *behind)

    def may_extend(self, body: Subordinate, also: int = 0) -> bool:
        """Whether a brigade can go into open order, with `also` more men, and leave enough formed.
        One always can, and all can unless he has the upper hand."""
        if not self.has_the_upper_hand(body.at):
            return True
        if self._line is None:
            foot = [other for other in self.troops if other.branch == "foot"]
            extended = sum(other.men for other in foot if doing(other) == "screen")
            self._line = sum(other.men for other in foot), extended
        men, extended = self._line
        extended += also - body.men * (doing(body) == "screen")
        return not extended or extended + body.men / 2 <= self.temper.skirmish_share * men

    def is_done(self, body: Subordinate) -> bool:
        """A command's own reserve never reports an order done, so he goes by where it stands."""
        if body.settled or not body.is_command or not body.acknowledged:
            return body.settled
        if doing(body) == "bridge":
            return False
        there = dist(body.at, bound_for(body)) <= self.temper.reserve_metres + body.frontage / 2
        return there and not self.enemies_near(body.at, self.temper.sector_metres)

    def spare(self) -> list[Subordinate]:
        """The foot and horse that he can throw in."""
        if self._spare is None:
            self._spare = [
                body
                for body in self.in_hand
                if body.branch != "guns"
                and self.is_fit(body)
                and not self.is_busy(body)
                and body.name not in self.garrisons
            ]
        return [body for body in self._spare if body.name not in self.ordered]

    @property
    def garrisons(self) -> dict[str, Holding]:
        """For each objective of ours that an enemy is near, the body that stands nearest on it,
        and any command that covers it."""
        if self._garrisons is None:
            self._garrisons = {}
            for objective in self.picture.objectives:
                if objective.holder == self.picture.side:
                    body = self.standing_on(objective.at)
                    if body and self.enemies_near(objective.at, self.temper.sector_metres):
                        self.memory.garrisoned.add(objective.name)
                        self._garrisons[body.name] = objective
                        for other in self.troops:
                            if other.is_command and _covers(other, objective.at):
                                self._garrisons[other.name] = objective
            for name, left in self.memory.called_away.items():
                if name in self._garrisons and self._garrisons[name].name == left:
                    del self._garrisons[name]
        return self._garrisons

    def standing_on(self, at: Point) -> Subordinate | None:
        """The body that is nearest to a point, if it covers it and is not leaving."""
        best, least = None, inf
        for body in self.troops:
            metres = metres_from(body, at)
            if metres < least and (body.settled or doing(body) != "withdraw"):
                best, least = body, metres
        return best if best and _covers(best, at) else None

    # Time

    def last_chance(self) -> int:
        """When he must begin to write the orders for the last attack."""
        picture = self.picture
        writing = min(len(self.troops), _ORDERS_FOR_AN_ATTACK) * picture.staff_time
        fighting = round(self.temper.last_minutes * MINUTE)
        return picture.ends - fighting - picture.order_delay - writing

    def time_is_short(self) -> bool:
        """Whether it is now or never."""
        return self.now >= self.last_chance()

    def march_time(self, metres: float) -> int:
        """Seconds that he expects troops to take over a distance."""
        return round(metres / self.temper.march_metres * TURN)

    def delivery(self, body: Subordinate, ahead: int = 0) -> int:
        """When a body would have an order, if `ahead` more were to be written first."""
        picture = self.picture
        writing = (len(self.ordered) + ahead + 1) * picture.staff_time
        return self.now + writing + picture.order_delay + round(dist(picture.at, body.at) / _RIDE)

    def has_had_time(self, body: Subordinate) -> bool:
        """Whether its last order has been given long enough to show what it will do."""
        return self.now >= self.memory.due.get(body.name, 0) + self.patience

    def note(self, decisions: Iterable[Decision]) -> None:
        """Reckon from here on with these orders as sent."""
        bodies = {body.name: body for body in self.picture.subordinates}
        self._ours = self._line = None
        for decision in decisions:
            if body := bodies.get(decision.to):
                task = decision.task
                self.memory.due[body.name] = max(self.delivery(body), task.start or 0)
                body.task, body.ordered, body.hold = task, self.now, "free"
                body.acknowledged = body.settled = False
            self.ordered.add(decision.to)


def metres_from(body: Subordinate, at: Point) -> float:
    """How far a unit, or the nearest unit of a command, is from a point."""
    return min([dist(part, at) for part in body.parts]) if body.parts else dist(body.at, at)


def reaches(body: Subordinate, at: Point, metres: float) -> bool:
    """Whether the front of a unit, or of some unit of a command, comes so near to a point."""
    return metres_from(body, at) <= metres + body.frontage / 2 / max(len(body.parts), 1)


def _covers(body: Subordinate, at: Point) -> bool:
    return reaches(body, at, SAME_SPOT)


def doing(body: Subordinate) -> Do | None:
    """What its order has it do now: the first step, or the last once it has got that far."""
    task = body.task
    if task is None:
        return None
    if task.then is None:
        return task.do
    if body.settled:
        return last_step(task).do
    # Skirmishers who are drawn off keep their open order.
    return "withdraw" if task.do == "screen" and task.then.do == "reserve" else task.do


def last_step(task: Task) -> Task:
    """The end of a chain of orders."""
    return task if task.then is None else last_step(task.then)


def bound_for(body: Subordinate) -> Point:
    """Where its order takes it first; or where it is, if that names no place."""
    target = None if body.task is None else body.task.target
    return target.at if isinstance(target, Place) else body.at


def share_lost(body: Subordinate) -> float:
    """The share of its men who are lost or out of action."""
    return 1 - body.men / body.start_men


def position_of(enemy: Sighting) -> Place:
    """Where he believes an enemy to be, under a name that reads well in an account."""
    return Place(enemy.at, POSITION_OF + enemy.name)


def nearest(forces: Iterable[_Force], at: Point) -> _Force:
    """The nearest of some enemies, or of some of his own."""
    return min(forces, key=lambda force: dist(force.at, at))


def newest(sightings: Iterable[Sighting]) -> int | None:
    """When the latest of some sightings was made."""
    return max((sighting.seen for sighting in sightings), default=None)


def middle(forces: Sequence[Force]) -> Point:
    """The middle of some forces."""
    return (
        fsum(force.at[0] for force in forces) / len(forces),
        fsum(force.at[1] for force in forces) / len(forces),
    )


def toward(start: Point, along: Point, metres: float) -> Point:
    """The point so far from `start` along a unit vector."""
    return start[0] + along[0] * metres, start[1] + along[1] * metres
