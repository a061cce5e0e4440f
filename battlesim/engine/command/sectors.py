"""Keeping a doctrine's orders within the `sector` of the troops that they are for."""

from collections.abc import Sequence
from math import dist

from battlesim.core.orders import Place, Task
from battlesim.core.setup import Sector
from battlesim.engine.knowledge.beliefs import Beliefs


def keeps_within(task: Task, sectors: Sequence[Sector], beliefs: Beliefs) -> bool:
    """Whether each place that a task leads to is in all the sectors. A retreat may leave them."""
    for step in task.steps() if sectors else ():
        points, target = list(step.via), step.target
        if isinstance(target, Place):
            points.append(target.at)
        elif known := beliefs.enemies.get(target or "") or beliefs.friends.get(target or ""):
            points.append((known.x, known.y))
        strays = any(dist(at, sector.at) > sector.within for at in points for sector in sectors)
        if strays and step.do != "withdraw":
            return False
    return True
