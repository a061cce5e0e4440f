"""Which of his troops a chief keeps for the crisis. All of it is ours."""

from collections.abc import Sequence
from math import dist, fsum
from statistics import median_low

from battlesim.core.measures import Point
from battlesim.core.protocols.picture import Subordinate
from battlesim.doctrine.fronts import FIELD_METRES, Front
from battlesim.doctrine.situation import Situation, worth

_WORN = 1 / 3  # Of its worth.
_PICKED = 1.15  # Times the worth of an ordinary man of his.
_FEWEST_TO_DETACH = 3
_FEWEST_BODIES = 4  # A smaller army keeps none.


def last_reserve(
    situation: Situation, front: Front, idle: Sequence[Subordinate]
) -> list[Subordinate]:
    """Of the `idle` foot: the best, any that an order may yet call for, and the farthest back."""
    troops = [body for body in _on_the_field(front, front.bodies) if body.branch != "guns"]
    plans = situation.picture.leader in situation.temper.planning_leaders
    if not (situation.picture.is_top and plans) or len(troops) < _FEWEST_BODIES:
        return []

    def claim(body: Subordinate) -> tuple[float, float]:
        quality = round(body.full_worth / body.start_men, 1) + bool(body.awaited)
        return quality, situation.nearest_enemy(body)

    room, kept = situation.temper.reserve_share * worth(troops), []
    for body in sorted((b for b in idle if b.branch == "foot"), key=claim, reverse=True):
        if body.worth / 2 <= room:
            kept.append(body)
            room -= body.worth
    return kept


def picked_troops(
    situation: Situation, front: Front, idle: Sequence[Subordinate]
) -> list[Subordinate]:
    """Those of his last reserve who are plainly better than the rest of his foot: a guard."""
    foot = [body for body in front.bodies if body.branch == "foot"]
    ordinary = median_low([body.full_worth / body.start_men for body in foot] or [0.0])
    kept = last_reserve(situation, front, idle)
    return [body for body in kept if body.full_worth > _PICKED * ordinary * body.start_men]


def is_worn(situation: Situation, front: Front) -> bool:
    """Whether so much of his army is gone that it would give way before a greater crisis came."""
    forces = _on_the_field(front, situation.forces)
    return worth(forces) < (1 - _WORN) * fsum(body.full_worth for body in forces)


def _on_the_field(front: Front, bodies: Sequence[Subordinate]) -> list[Subordinate]:
    places = [goal.at for goal in front.goals]
    return [b for b in bodies if not places or any(dist(b.at, at) <= FIELD_METRES for at in places)]


def detachment(bodies: Sequence[Subordinate], at: Point) -> Sequence[Subordinate]:
    """Who should go to an empty place: one brigade that a command can spare, horse first."""
    parts = [part for body in bodies for part in body.below if part.status == "steady"]
    units = [part for part in parts if part.branch != "guns" and not part.is_command]
    if len(bodies) != 1 or len(units) < _FEWEST_TO_DETACH:
        return bodies
    return [min(units, key=lambda unit: (unit.branch != "horse", dist(unit.at, at)))]
