"""What a commander is fighting for, and which of his troops are on each field. All ours."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import dist, fsum
from operator import itemgetter
from typing import Literal

from battlesim.core.measures import Point
from battlesim.core.orders import Place
from battlesim.core.protocols.picture import Holding, Subordinate
from battlesim.doctrine.layout.lines import centre_of
from battlesim.doctrine.situation import (
    AT_HAND,
    Enemy,
    Situation,
    apart,
    middle_of,
    worth,
)

FIELD_METRES = 6000.0
"""Troops farther off than this are on another field."""
ROAD_HOME = "the road home, which is cut"
_ONE_DAYS_FIGHT = 8000.0  # Objectives farther apart than this are on different fields.


@dataclass(slots=True, eq=False)
class Goal:
    """A place to keep or to take."""

    name: str
    place: Place
    points: float
    is_held: bool
    is_enemys: bool = False
    seen: int | None = None
    is_ordered: bool = False
    """He has been told to take it, whatever the odds."""
    is_a_force: bool = False
    """It is an enemy whom his order names, and who may move."""
    is_vital: bool = False
    """It is no luxury, however many points he has."""
    at: Point = field(init=False)

    def __post_init__(self) -> None:
        self.at = self.place.at


@dataclass(slots=True)
class Front:
    """One field of battle."""

    goals: list[Goal]
    bodies: list[Subordinate] = field(default_factory=list)
    role: Literal["chief", "mission", "idle", "waiting"] = "chief"
    """A `chief` asks whether each place is worth a fight, and one with a `mission` does not. An
    `idle` general defends himself, and one who is `waiting` under orders only keeps his line."""

    @property
    def is_won(self) -> bool:
        """Whether he has a mission, and holds all that it asks."""
        return self.role == "mission" and bool(self.goals) and all(g.is_held for g in self.goals)


def chiefs_fronts(situation: Situation) -> list[Front]:
    """The objectives, field by field. With none, the nearest enemy is the goal."""
    picture = situation.picture
    goals = [goal_of(situation, objective) for objective in picture.objectives]
    goals += [*_road_home(situation, goals), *_ally_in_need(situation, goals)]
    if not picture.objectives:
        goals += _nearest_enemy(situation)
    fronts: list[Front] = []
    for goal in goals:
        beside = [f for f in fronts if any(dist(g.at, goal.at) <= _ONE_DAYS_FIGHT for g in f.goals)]
        fronts = [front for front in fronts if all(front is not each for each in beside)]
        fronts.append(Front([*(each for front in beside for each in front.goals), goal]))
    if len(fronts) < 2:
        return [Front(fronts[0].goals if fronts else [], list(situation.bodies))]
    for body in situation.bodies:
        aim = situation.aim(body)
        min(fronts, key=lambda front: min(dist(g.at, aim) for g in front.goals)).bodies.append(body)
    return fronts


def lead_in_points(situation: Situation) -> float:
    """How far he believes that his side is ahead."""
    picture = situation.picture
    held = [each for each in picture.objectives if each.holder is not None]
    ours = [each for each in held if each.holder == picture.side]
    if picture.needs_all:
        return 1.0 if held and len(ours) == len(picture.objectives) else -1.0
    return fsum(each.points if each in ours else -each.points for each in held)


def is_ahead(situation: Situation, front: Front) -> bool:
    """Whether he is a chief, and believes that he leads on points."""
    return front.role == "chief" and lead_in_points(situation) > 0


def plans(situation: Situation, front: Front) -> bool:
    """Whether he is a chief, and able enough to do more than go straight at each place."""
    return front.role == "chief" and situation.picture.leader in situation.temper.planning_leaders


def has_one_objective(situation: Situation, front: Front) -> bool:
    """If a chief has, the whole enemy will be there, though he is yet to be seen."""
    return front.role == "chief" and len(situation.picture.objectives) == 1


def goal_of(situation: Situation, objective: Holding) -> Goal:
    """An objective, as he believes it to stand."""
    name, at, points, holder, seen = objective
    is_held = holder == situation.picture.side
    return Goal(name, Place(at, name), points, is_held, holder is not None and not is_held, seen)


def _nearest_enemy(situation: Situation) -> list[Goal]:
    def metres(enemy: Enemy) -> float:
        return min(apart(body, enemy.at) for body in situation.bodies)

    enemy = min(situation.enemies, key=metres, default=None)
    if enemy is None:
        return []
    return [Goal(f"the enemy at {enemy.name}", Place(enemy.at), 1.0, False, True, enemy.seen)]


def _ally_in_need(situation: Situation, goals: Sequence[Goal]) -> list[Goal]:
    """The greatest body of the enemy that is at grips with an ally, before a place of his."""
    found: list[tuple[float, Goal]] = []
    for goal in goals if situation.picture.allies else ():
        enemies = situation.near(goal.at, AT_HAND) if goal.is_held else ()
        allies = worth(ally for ally in situation.allies if dist(ally.at, goal.at) <= AT_HAND)
        if 0 < allies < 2 * worth(enemies) and any(enemy.is_engaged for enemy in enemies):
            name, place = f"the enemy before {goal.name}", Place(middle_of(enemies))
            seen = max(enemy.seen for enemy in enemies)
            relief = Goal(name, place, goal.points, False, True, seen, is_vital=True)
            found.append((worth(enemies), relief))
    return [max(found, key=itemgetter(0))[1]] if found else []


def is_cut_off(situation: Situation) -> bool:
    """Whether most of his men have no road home."""
    bodies = situation.bodies
    return 2 * sum(body.men for body in bodies if body.cut_off) > sum(body.men for body in bodies)


def _road_home(situation: Situation, goals: Sequence[Goal]) -> list[Goal]:
    """With most of the army cut off, the enemy on its road is worth as much as any objective."""
    bodies, home = situation.bodies, situation.picture.home
    if not is_cut_off(situation):
        return []
    centre = centre_of(bodies)
    astride = [
        enemy
        for enemy in situation.enemies
        if dist(enemy.at, home) < dist(centre, home)
        and dist(centre, enemy.at) + dist(enemy.at, home) <= dist(centre, home) + AT_HAND
    ]
    if not astride:
        return []
    enemy = min(astride, key=lambda enemy: dist(enemy.at, centre))
    points = max((goal.points for goal in goals), default=1.0)
    return [Goal(ROAD_HOME, Place(enemy.at), points, False, True, enemy.seen, is_vital=True)]
