"""Small maps for the tests, and slow, obvious answers to compare the ground's with."""

from itertools import pairwise
from math import dist

import shapely
from shapely import LineString, Point, box

from battlesim.core.maps import Feature, Map
from battlesim.terrain import compile_map

FOOT = {"woods": 0.5, "village": 0.75, "marsh": 0.3, "stream": 0.4, "ford": 0.3}
GUNS = {"woods": 0, "village": 0.5, "marsh": 0, "stream": 0.15, "ford": 0.2}
RIDER = {"road": 1.25, "track": 1.1, "woods": 0.4, "marsh": 0.2, "stream": 0.5, "ford": 0.5}


def line(kind, *points, name=None, height=0.0):
    return Feature(kind, LineString(points), name, height)


def spot(kind, x, y, name=None, height=0.0):
    return Feature(kind, Point(x, y), name, height)


def block(kind, west, south, east, north, name=None, height=0.0):
    return Feature(kind, box(west, south, east, north), name, height)


def ground_of(*features, elevation=None):
    return compile_map(Map(features, elevation))


def length(way):
    return sum(dist(a, b) for a, b in pairwise(way.points))


def gate_names(way):
    return [name for _, name in way.gates]


def march(going, start, goal, effort, turns=2000):
    """The walks, one a turn, that take troops to a goal."""
    ways = [going.walk(start, goal, effort)]
    while not ways[-1].arrives:
        assert len(ways) < turns, f"still at {ways[-1].points[-1]} on the way to {goal}"
        ways.append(going.walk(ways[-1].points[-1], goal, effort))
    return ways


def meetings(way, river):
    """The points at which a way meets a river's line."""
    parts = [LineString(pair).intersection(river) for pair in pairwise(way.points)]
    return shapely.get_coordinates(parts).tolist()


VILLAGE_AND_RIDGE = (
    block("village", -150, -150, 150, 150, "Village"),
    block("hill", 0, 500, 500, 1300, "Ridge", 25),
    block("woods", 50, 700, 450, 1250),
    line("road", (-4000, 0), (2000, 0), name="High road"),
    line("track", (-3000, -1500), (-3000, 1500)),
    line("stream", (-2400, -1500), (-2300, 0), (-2500, 1500)),
    spot("place", -3000, 0, "Crossroads"),
)

VALLEY = (
    line("river", (0, -9000), (300, -2000), (-400, -900), (350, 0), (-200, 1500), (100, 9000)),
    line("road", (-5000, 300), (-1500, 500), (1500, 700), (2500, 2000), (5000, 2100)),
    line("track", (-1500, 510), (-1700, -2500), (-300, -3000)),
    line("stream", (-3000, 3000), (-1200, 1800), (-190, 1600)),
    spot("ford", 260, -3040, "Ford"),
    spot("village", 1500, 700, "Hamlet"),
    Feature("woods", box(-3500, -1500, -2000, 1200).difference(box(-3000, -900, -1900, -200))),
    block("marsh", 600, -2200, 1800, -700),
    Feature(
        "lake", Point(3000, -500).buffer(700, quad_segs=4).difference(Point(3000, -500).buffer(200))
    ),
)
