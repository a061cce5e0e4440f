"""An army's spirit: troops lose heart on a field where their side is having the worst of it."""

from collections.abc import Iterable
from math import dist

from battlesim.core.measures import Point
from battlesim.core.words import OBEYING
from battlesim.rules.combat.cohesion.state import State, States


def dishearten(states: States, field_metres: float) -> None:
    """Set each unit's `gloom`: by how much more of its side has broken there than of the enemy."""
    troops = [state for state in states.tracked.values() if state.unit.branch != "guns"]
    fields: list[Point] = []
    for state in troops:
        state.gloom = 0.0
        if state.broke_at and all(dist(state.broke_at, at) > field_metres for at in fields):
            fields.append(state.broke_at)
    for at in fields:
        there = [state for state in troops if dist(_where(state), at) <= field_metres]
        sides = {state.unit.side for state in there}
        broken = {side: _broken(s for s in there if s.unit.side == side) for side in sides}
        least = min(broken.values(), default=0.0)
        for state in there:
            state.gloom = max(state.gloom, broken[state.unit.side] - least)


def _where(state: State) -> Point:
    """Those who have run count where they broke."""
    unit = state.unit
    return unit.at if unit.status in OBEYING or state.broke_at is None else state.broke_at


def _broken(states: Iterable[State]) -> float:
    units = [state.unit for state in states]
    men = sum(unit.start_men for unit in units)
    return sum(unit.start_men for unit in units if unit.status not in OBEYING) / men
