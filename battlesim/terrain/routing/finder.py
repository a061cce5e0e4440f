"""The quickest ways for one kind of troops: a search of the mesh, pulled straight."""

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way
from battlesim.terrain.arrays import Doors
from battlesim.terrain.features.tracing import pull, try_doors
from battlesim.terrain.routing.mesh import MOST_DOORS
from battlesim.terrain.routing.network import NO_THREAT, Network, Stretches
from battlesim.terrain.routing.pace import Pace
from battlesim.terrain.routing.searching import NOWHERE, around, best_region

BREADTHS = (2, 48, MOST_DOORS)
"""A point looks to the nearest node and its neighbours; failing those, to so many nodes."""


class Finder:
    """Ways between points on which the troops can stand."""

    def __init__(self, stretches: Stretches, pace: Pace) -> None:
        self.mesh, self.pace = stretches.mesh, pace
        self.costs = stretches.costs(pace.rates)
        self.network = Network(self.mesh, self.costs, pace.least)

    def way(self, start: Point, goal: Point, effort: float, to_beat: float) -> Way | None:
        """The first `effort` of the quickest way by the mesh, if it costs less than `to_beat`."""
        starts, goals = self.doors(start, goal)
        count = starts and self.network.path(start, starts, goal, goals, NO_THREAT)
        if not count:
            return None
        pace, path = self.pace, self.mesh.desk.room[-1]
        cost, count = pull.run(pace.table, pace.rates, pace.least, pace.paved, path, count)
        return pace.along(path.points, count, effort) if cost < to_beat else None

    def doors(self, start: Point, goal: Point) -> tuple[int, int]:
        """Lay on the desk the doors of two points to one region, and count them; 0 if none."""
        _, _, entries, exits, _ = self.mesh.desk.room
        for breadth in BREADTHS:
            starts, here = self._look(start, breadth, entries)
            goals, there = self._look(goal, breadth, exits)
            if here == there != NOWHERE:
                return starts, goals
        return 0, 0

    def region(self, at: Point, thorough: bool = False) -> int | None:
        """The largest region in view from a point; None in a pocket too small to hold a node."""
        doors = self.mesh.desk.room[2]
        for breadth in BREADTHS:
            _, region = self._look(at, breadth, doors)
            if region == 0 or (region != NOWHERE and not thorough):
                break
        return None if region == NOWHERE else region

    def _look(self, at: Point, breadth: int, doors: Doors) -> tuple[int, int]:
        """Write a point's doors, and give their count and their region."""
        (x, y), mesh, pace = at, self.mesh, self.pace
        count = around.run(mesh.graph, x, y, breadth, doors.nodes)
        try_doors.run(pace.table, pace.rates, x, y, doors, count, mesh.points)
        return count, best_region.run(self.network.regions, doors, count)
