"""A commander's reading of his picture: who is free, how strong the enemy is, and where."""

from collections.abc import Iterable, Sequence
from math import dist

from pydantic import NonNegativeFloat, PositiveFloat

from battlesim.core.measures import MINUTE, Point
from battlesim.core.orders import Place, Task
from battlesim.core.picture import Picture, Sighting, Subordinate
from battlesim.core.systems import Numbers, Share
from battlesim.core.words import ATTACKING, OBEYING, Branch, Leader, Status

# How any commander reckons, whatever his doctrine. All ours.
_WORTH: dict[Branch, float] = {"foot": 1.0, "horse": 1.3, "guns": 0.0}
_WORTH_OF_A_GUN = 50.0
_WORTH_SHAKEN = 0.6
_STALE = 90 * MINUTE
FIGHT_METRES = 600.0
"""Troops this near a spot count in the fight for it."""


class Temper(Numbers):
    """The numbers of a doctrine. models/doctrines/balanced.yaml explains each."""

    reserve_share: Share
    reserve_metres: NonNegativeFloat
    commit_odds: PositiveFloat
    attack_odds: PositiveFloat
    least_odds: NonNegativeFloat
    last_minutes: NonNegativeFloat
    races: bool
    relieves: bool
    pursuit_metres: NonNegativeFloat
    beaten_share: Share
    beaten_odds: NonNegativeFloat
    bold_leaders: frozenset[Leader]
    guns_minutes: NonNegativeFloat
    override_odds: PositiveFloat
    override_guns_minutes: NonNegativeFloat | None


def strength(force: Sighting | Subordinate) -> float:
    """What a force is worth, in steady infantrymen."""
    status: Status = force.status
    if status not in OBEYING:
        return 0.0
    worth = force.men * _WORTH[force.branch] + force.guns * _WORTH_OF_A_GUN
    return worth if status == "steady" else worth * _WORTH_SHAKEN


def last_step(task: Task) -> Task:
    """The end of a chain of orders."""
    return task if task.then is None else last_step(task.then)


def bound_for(body: Subordinate) -> Point | None:
    """Where a subordinate's order takes it first."""
    target = None if body.task is None else body.task.target
    return target.at if isinstance(target, Place) else None


class Appreciation:
    """What follows from one picture."""

    def __init__(self, picture: Picture, temper: Temper) -> None:
        self.picture = picture
        self.temper = temper
        self.bodies = [body for body in picture.subordinates if body.men]
        fresh = picture.now - _STALE
        self.enemies = [e for e in picture.enemies if e.seen >= fresh and e.status in OBEYING]
        self.free = [body for body in self.bodies if self.may_order(body) and _is_idle(body)]
        """Those who have nothing in hand, guns included."""

    @staticmethod
    def may_order(body: Subordinate) -> bool:
        """A written order ties his hands until it is carried out, unless it is to wait in reserve."""
        if body.hold != "written" or body.task is None:
            return body.hold != "binding"
        final = last_step(body.task).do
        return body.task.do == "reserve" or (
            body.settled and final in ("reserve", "advance", "march", "withdraw", "bridge")
        )

    def fresh_troops(self) -> list[Subordinate]:
        """The free foot and horse that are fit to be thrown in, and hold no objective."""
        return [
            body
            for body in self.free
            if body.branch != "guns"
            and body.status == "steady"
            and not body.short_of_ammunition
            and not self.is_garrison(body)
        ]

    def is_garrison(self, body: Subordinate) -> bool:
        """Whether it is the one that stands nearest on an objective of ours."""
        for objective in self.picture.objectives:
            if objective.holder == self.picture.side:
                apart = dist(body.at, objective.at)
                troops = (other for other in self.bodies if other.branch != "guns")
                if apart <= 250 + body.frontage / 2 and all(
                    apart <= dist(other.at, objective.at) for other in troops
                ):
                    return bool(self.enemies_near(objective.at, 3000))
        return False

    def enemies_near(self, at: Point, metres: float) -> list[Sighting]:
        """The enemies believed to be within a distance of a point."""
        return [enemy for enemy in self.enemies if dist((enemy.x, enemy.y), at) <= metres]

    def ours_at(self, at: Point, metres: float = FIGHT_METRES) -> float:
        """Our strength that is at a spot, or has been sent to fight there."""
        total = 0.0
        for body in self.bodies:
            reach = metres + (body.frontage / 2 if body.is_command else 0)
            goal = bound_for(body)
            sent = goal is not None and not body.settled and dist(goal, at) <= reach
            in_reserve = body.task is not None and body.task.do == "reserve"
            if (dist(body.at, at) <= reach and (body.engaged or not in_reserve)) or (
                sent and body.task is not None and body.task.do in (*ATTACKING, "hold")
            ):
                total += strength(body)
        return total

    def time_is_short(self) -> bool:
        """Whether it is now or never."""
        return self.picture.ends - self.picture.now <= self.temper.last_minutes * MINUTE


def _is_idle(body: Subordinate) -> bool:
    in_reserve = body.task is not None and body.task.do == "reserve"
    return not body.engaged and (body.settled or in_reserve)


def total(forces: Iterable[Sighting | Subordinate]) -> float:
    """The strength of several forces."""
    return sum(map(strength, forces))


def newest(sightings: Sequence[Sighting]) -> int | None:
    """When the latest of some sightings was made."""
    return max((sighting.seen for sighting in sightings), default=None)


def middle(sightings: Sequence[Sighting]) -> Point:
    """The middle of some enemies."""
    return (
        sum(enemy.x for enemy in sightings) / len(sightings),
        sum(enemy.y for enemy in sightings) / len(sightings),
    )
