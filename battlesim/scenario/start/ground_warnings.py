"""Likely mistakes that only the compiled ground shows. `check` and studies ask for them."""

from collections.abc import Iterator, Sequence
from math import dist

import shapely

from battlesim.core.measures import Point, heading
from battlesim.core.orders import Place
from battlesim.core.protocols.ground import Way
from battlesim.core.units import Unit
from battlesim.engine.constants import STANDS_ON_METRES
from battlesim.scenario.resolve.warnings import KeyedWarning, few, steps
from battlesim.scenario.scenario import Scenario
from battlesim.scenario.start.position import StartingPosition, starting_position
from battlesim.terrain.features.shapes import covered

_SLOWING = frozenset({"river", "lake", "stream", "marsh", "woods", "village", "hill"})
_GOING_THERE = frozenset({"advance", "march"})
_MOST_TRIED = 24
"""Of a side's units, for one goal: a search that fails is slow."""


def ground_warnings(scenario: Scenario) -> list[str]:
    """`ground_problems`, each with the file and line where it is written."""
    entries = scenario._draft.entries
    return [str(entries.problem(keys, cause)) for keys, cause in ground_problems(scenario)]


def ground_problems(scenario: Scenario) -> list[KeyedWarning]:
    """Forces that stand where they cannot, and goals that they cannot get to."""
    if not _has_obstacles(scenario):
        return []
    start = starting_position(scenario)
    reach = _Reach(start)
    objectives: list[KeyedWarning] = [
        (["objectives", objective], f"{side} cannot reach it{why}")
        for side, objective, why in _objectives(start, reach)
    ]
    return [
        *few(list(_stranded(start)), "on ground that they cannot cross"),
        *few(objectives, "out of reach"),
        *few(list(_targets(start, reach)), "with targets out of reach"),
    ]


def unreachable_objectives(scenario: Scenario) -> set[tuple[str, str]]:
    """Each side, with an objective that it does not hold and cannot get to."""
    if not _has_obstacles(scenario):
        return set()
    start = starting_position(scenario)
    return {(side, objective) for side, objective, _ in _objectives(start, _Reach(start))}


def _has_obstacles(scenario: Scenario) -> bool:
    map = scenario.setup.map
    return map.elevation is not None or any(feature.kind in _SLOWING for feature in map.features)


def _stranded(start: StartingPosition) -> Iterator[KeyedWarning]:
    lakes = shapely.STRtree([covered(start.setup.map.features, "lake")])
    for force in start.setup.forces:
        unit = start.units.get(force.name)
        going = start.going(unit) if unit else start.ground.going({})
        if not going.passable(*force.at):
            terrain = start.ground.terrain(*force.at)
            where = f"{terrain}, where {force.arm} cannot move"
            if terrain == "water":
                is_lake = len(lakes.query(shapely.Point(force.at), "intersects"))
                where = "a lake" if is_lake else "a river"
            elif unit and not start.ground.going({}, unit.branch).passable(*force.at):
                where = f"a place that is too steep for {force.arm}"
            yield ["forces", force.name, "at"], f"it stands in {where}; give it another position"


def _objectives(start: StartingPosition, reach: "_Reach") -> Iterator[tuple[str, str, str]]:
    for objective in start.setup.objectives:
        for side in start.setup.sides:
            units = [unit for unit in start.units.values() if unit.side == side.name]
            if side.name != objective.held_by and (why := reach.hindrance(units, objective.at)):
                yield side.name, objective.name, why


def _targets(start: StartingPosition, reach: "_Reach") -> Iterator[KeyedWarning]:
    commands: dict[str, list[Unit]] = {name: [unit] for name, unit in start.units.items()}
    parents = {force.name: force.parent for force in start.setup.forces}
    for name, unit in start.units.items():
        while above := parents[name]:
            commands.setdefault(name := above, []).append(unit)
    for order in start.setup.orders:
        for keys, task in steps(order):
            if task.do in _GOING_THERE and isinstance(task.target, Place):
                why = reach.hindrance(commands.get(order.to, []), task.target.at)
                if why:
                    yield [*keys, "target"], f"{order.to!r} cannot reach it{why}"


class _Reach:
    """Which goals the units can get to from their starting positions."""

    def __init__(self, start: StartingPosition) -> None:
        self._start = start
        setup = start.setup
        sides = {force.name: force.side for force in setup.forces}
        self._bridging = {
            sides[order.to] for order in setup.orders for _, t in steps(order) if t.do == "bridge"
        }

    def hindrance(self, units: Sequence[Unit], goal: Point) -> str | None:
        """What keeps all these units from a goal, unless their side means to bridge it."""
        if not units or units[0].side in self._bridging:
            return None
        by_distance = sorted(units, key=lambda unit: dist(unit.at, goal))
        if any(self._way(unit, goal) for unit in by_distance[:: 1 + len(units) // _MOST_TRIED]):
            return None
        if self._start.ground.terrain(*goal) == "water":
            return ": it lies in the water"
        return (
            ": water with no bridge or ford, or other ground that cannot be crossed, bars the way"
        )

    def _way(self, unit: Unit, goal: Point) -> Way | None:
        """A route to the goal; or, if nobody could stand there, to near enough to hold it."""
        going = self._start.going(unit)
        spots = [goal]
        if not going.passable(*goal):
            ring = [heading(bearing) for bearing in range(0, 360, 30)]
            spots = [
                (goal[0] + x * STANDS_ON_METRES, goal[1] + y * STANDS_ON_METRES) for x, y in ring
            ]
        for spot in sorted(spots, key=lambda spot: dist(spot, unit.at)):
            if way := going.straight(unit.at, spot) or going.route(unit.at, spot):
                return way
        return None
