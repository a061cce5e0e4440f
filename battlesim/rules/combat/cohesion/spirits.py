"""An army's spirit: troops lose heart on a field where their side is having the worst of it."""

from collections import defaultdict
from functools import partial
from math import dist

from battlesim.core.measures import Point
from battlesim.core.words import OBEYING
from battlesim.rules.combat.cohesion.state import State, States


def dishearten(states: States, field_metres: float) -> None:
    """Set each unit's `gloom`: by how much more of its side has broken there than of the enemy."""
    troops = [state for state in states.values() if state.unit.branch != "guns"]
    fields = list(dict.fromkeys(state.broke_on for state in troops if state.broke_on))
    for state in troops:
        state.gloom = 0.0
        if state.broke_at and state.broke_on is None:
            near = (at for at in fields if dist(at, state.broke_at) <= field_metres)
            state.broke_on = min(near, key=partial(dist, state.broke_at), default=state.broke_at)
            fields += [] if state.broke_on in fields else [state.broke_on]
    for at in fields:
        _weigh(troops, at, field_metres)


def _weigh(troops: list[State], at: Point, metres: float) -> None:
    """On one field. Those who have run count only on that where they broke: or the first rout on a
    new one would bring back all the morning's."""
    there: defaultdict[str, list[State]] = defaultdict(list)
    for state in troops:
        unit = state.unit
        has_run = state.broke_on is not None and unit.status not in OBEYING
        if state.broke_on == at if has_run else dist(unit.at, at) <= metres:
            there[unit.side].append(state)
    broken = [_broken(side) for side in there.values()]
    for side, share in zip(there.values(), broken, strict=True):
        gloom = share - min(broken)
        for state in side if gloom else ():
            if gloom > state.gloom:
                state.gloom = gloom


def _broken(side: list[State]) -> float:
    men = broken = 0
    for state in side:
        unit = state.unit
        men += unit.start_men
        if unit.status not in OBEYING:
            broken += unit.start_men
    return broken / men
