"""The quickest ways for one kind of troops: a search of the mesh, pulled straight."""

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way
from battlesim.terrain.arrays import EntryNodes
from battlesim.terrain.routing.mesh import MOST_ENTRIES
from battlesim.terrain.routing.network import NO_THREAT, EdgeMasks, Network
from battlesim.terrain.routing.pace import Pace
from battlesim.terrain.routing.pulling import pull, write_entries
from battlesim.terrain.routing.searching import NOWHERE

BREADTHS = (2, 48, MOST_ENTRIES)
"""How many nodes round a point are tried as its entries: the nearest and its neighbours first."""


class Finder:
    """Ways between points on which the troops can stand."""

    def __init__(self, edge_masks: EdgeMasks, pace: Pace) -> None:
        self.mesh, self.pace = edge_masks.mesh, pace
        self.costs = edge_masks.costs(pace.rates, pace.slopes)
        self.network = Network(self.mesh, self.costs, pace.least)

    def way(self, start: Point, goal: Point, effort: float, to_beat: float) -> Way | None:
        """The first `effort` of the quickest way by the mesh, if it costs less than `to_beat`."""
        starts, goals = self.entry_nodes(start, goal)
        count = starts and self.network.path(start, starts, goal, goals, NO_THREAT)
        if not count:
            return None
        pace, path = self.pace, self.mesh.workspace.path
        cost, count = pull.run(
            pace.table, pace.rates, pace.slopes, pace.least, pace.paved, path, count
        )
        return pace.along(path.points, count, effort) if cost < to_beat else None

    def entry_nodes(self, start: Point, goal: Point) -> tuple[int, int]:
        """Write to the workspace the mesh nodes that `start` and `goal` can each reach in a
        straight line. Returns how many each has; none if no route joins them."""
        work = self.mesh.workspace
        for breadth in BREADTHS:
            starts, here = self._write_entries(start, breadth, work.starts)
            goals, there = self._write_entries(goal, breadth, work.goals)
            if here == there != NOWHERE:
                return starts, goals
        return 0, 0

    def region(self, at: Point, thorough: bool = False) -> int | None:
        """The largest region that a point reaches in a straight line; None if there is none."""
        entries = self.mesh.workspace.starts
        for breadth in BREADTHS:
            _, region = self._write_entries(at, breadth, entries)
            if region == 0 or (region != NOWHERE and not thorough):
                break
        return None if region == NOWHERE else region

    def _write_entries(self, at: Point, breadth: int, entries: EntryNodes) -> tuple[int, int]:
        (x, y), pace, graph, regions = at, self.pace, self.mesh.graph, self.network.regions
        return write_entries.run(
            pace.table, pace.rates, pace.slopes, graph, regions, x, y, breadth, entries
        )
