"""The ways of couriers, columns and wagons."""

import random
from collections import Counter
from math import hypot, inf

import networkx as nx
import pytest
import shapely
from shapely import LineString, Point

from battlesim.core.protocols.ground import AVOID_METRES
from battlesim.terrain.routing import network
from tests.terrain.maps import RIDER, VALLEY, block, gate_names, ground_of, length, line, spot

WEST, EAST = (-3000, 0), (3000, 0)
ROAD = line("road", WEST, EAST)
LOOP = line("road", (-2000, 0), (-2000, 1500), (2000, 1500), (2000, 0))
RIVER = line("river", (0, -20000), (0, 20000))


def clearance(way, enemy):
    return LineString(way.points).distance(Point(enemy))


def test_six_km_of_road_are_six_km_whatever_they_cross():
    ground = ground_of(
        line("road", (-4000, 0), (4000, 0)),
        RIVER,
        line("stream", (900, -900), (1000, 900)),
        line("track", (-500, -900), (-500, 900)),
        block("woods", 1500, -300, 2500, 300),
    )
    for keep_to_roads in (False, True):
        way = ground.going(RIDER).route((-2950, 0), (3050, 0), keep_to_roads=keep_to_roads)
        assert (length(way), way.efforts[-1]) == (6000, 6000 / 1.25)
        assert gate_names(way) == ["bridge at 0, 0"]


def test_with_the_bridge_moved_the_rider_takes_the_detour():
    way = ground_of(RIVER, line("road", WEST, (0, 4000), EAST)).going(RIDER).route(WEST, EAST)
    assert way.efforts[-1] == pytest.approx(10_000 / 1.25, rel=0.005)


def test_a_rider_joins_and_leaves_the_road_at_the_best_points():
    way = ground_of(ROAD).going(RIDER).route((-3000, 600), (3000, -600))
    # The best slant has a sine of 1 / 1.25: 1,000 m across country gain 800 m of road.
    assert way.efforts[-1] == pytest.approx(2 * 1000 + 4400 / 1.25, rel=0.01)


def test_a_rider_cuts_a_corner_that_a_column_goes_round():
    going = ground_of(line("road", WEST, (0, 3000), EAST)).going(RIDER)
    assert length(going.route(WEST, EAST)) == pytest.approx(6000, abs=30)
    way = going.route(WEST, EAST, keep_to_roads=True)
    assert way.efforts[-1] == pytest.approx(2 * hypot(3000, 3000) / 1.25, rel=0.005)


def test_a_column_off_the_road_spends_its_true_effort():
    way = ground_of(ROAD).going(RIDER).route((0, 2000), (0, 3000), keep_to_roads=True)
    assert way.efforts[-1] == 1000


@pytest.mark.parametrize("features", [(), (ROAD,)])
def test_a_rider_swings_round_the_enemy(features):
    going = ground_of(*features).going(RIDER)
    enemies = [(0, 100), (600, -300), (0, 4000)]
    way = going.route(WEST, EAST, enemies)
    assert way.points[-1] == EAST and length(way) < 6400
    assert min(clearance(way, enemy) for enemy in enemies) >= AVOID_METRES
    assert length(going.route(WEST, EAST, [(0, 600)])) == 6000


def test_a_rider_takes_another_bridge_when_the_enemy_holds_one():
    going = ground_of(RIVER, ROAD, spot("ford", 0, 3000, "Ford")).going(RIDER)
    assert gate_names(going.route(WEST, EAST, [(50, 0)])) == ["Ford"]


def test_a_rider_runs_the_gauntlet_when_there_is_no_way_round():
    ring = [(x, y) for x in (-1200, -400, 400, 1200) for y in (-1200, -400, 400, 1200)]
    ring = [(x, y) for x, y in ring if 1200 in (abs(x), abs(y))]
    assert ground_of().going(RIDER).route((0, 0), EAST, ring).points[-1] == EAST


def test_an_enemy_beside_either_end_does_not_bar_the_way():
    going = ground_of().going(RIDER)
    assert length(going.route(WEST, EAST, [(-3100, 50), (3000, 0)])) == 6000


def test_one_enemy_cuts_a_road_unless_there_is_another():
    one, two = (ground_of(*roads).going(RIDER) for roads in ((ROAD,), (ROAD, LOOP)))
    assert length(one.connected((-2950, 0), (2950, 0), [(0, 600)])) == pytest.approx(5900)
    assert one.connected(WEST, EAST, [(0, 400)]) is None
    assert length(two.connected(WEST, EAST, [(0, 400)])) == pytest.approx(9000)
    assert two.connected(WEST, EAST, [(0, 400), (0, 1500)]) is None


@pytest.mark.parametrize("features", [(), (ROAD, LOOP, block("woods", -600, -900, 300, -300))])
def test_many_lines_traced_at_once_agree_with_each_sought_alone(features):
    going, dice = ground_of(*features).going(RIDER), random.Random(0)
    found = Counter()
    for _ in range(20):
        spots = [(dice.uniform(-3000, 3000), dice.uniform(-2000, 2500)) for _ in range(13)]
        goals, enemies = spots[:10], spots[10:]
        for goal, at_once in zip(goals, going.connections([WEST], goals, enemies), strict=True):
            found[at_once, going.connected(WEST, goal, enemies) is not None] += 1
    assert min(found[True, True], found[False, False]) > 30
    # A way that is sought joins the road one node on, so a line that grazes danger may differ.
    assert found[True, False] + found[False, True] <= 2


def test_wagons_go_on_across_country_from_the_roads_end():
    going = ground_of(ROAD).going(RIDER)
    assert length(going.connected(WEST, (5000, 0), [])) == pytest.approx(8000)
    assert going.connected(WEST, (5000, 0), [(4000, 0)]) is None


@pytest.mark.parametrize("features", [(), (spot("woods", 0, 5000),)])
def test_with_no_roads_wagons_go_straight_and_one_enemy_cuts_them(features):
    going = ground_of(*features).going(RIDER)
    assert length(going.connected(WEST, EAST, [(0, 600)])) == 6000
    assert going.connected(WEST, EAST, [(0, 400)]) is None


@pytest.mark.parametrize("features", [(), (ROAD,)])
@pytest.mark.parametrize("enemy", [WEST, (-3300, 0), (-3000, 400)])
def test_an_enemy_at_the_supply_place_cuts_the_wagons_off(features, enemy):
    going = ground_of(*features).going(RIDER)
    assert going.connected(WEST, EAST, [enemy]) is None
    assert going.connected(EAST, WEST, [enemy]), "one beside the troops themselves does not"


def test_troops_who_are_nearer_to_their_supply_place_than_the_enemy_keep_it():
    going = ground_of(ROAD).going(RIDER)
    assert going.connected(WEST, (-2900, 0), [(-3000, 400)])
    assert going.connected(WEST, (-2600, 0), [(-3000, 100)]) is None


@pytest.mark.parametrize("features", [(), (ROAD, LOOP, block("woods", -600, -900, 300, -300))])
def test_a_rider_finds_a_way_round_whenever_shapely_does(features):
    going, dice, swings = ground_of(*features).going(RIDER), random.Random(0), 0
    ends = shapely.multipoints([WEST, EAST])
    for _ in range(60):
        enemies = [(dice.uniform(-3800, 3800), dice.uniform(-1800, 1800)) for _ in range(16)]
        way = going.route(WEST, EAST, enemies)
        assert (way.points[0], way.points[-1]) == (WEST, EAST)
        # Gaps narrower than the rings' corners may be missed.
        wide = shapely.multipoints(enemies).buffer(520).difference(ends.buffer(495))
        free = shapely.get_parts(shapely.box(-9000, -9000, 9000, 9000).difference(wide))
        if any(part.contains(ends) for part in free):
            reach = shapely.multipoints(enemies).buffer(499).difference(ends.buffer(502))
            assert not LineString(way.points).intersects(reach)
            swings += length(way) > 6001
    assert swings > 30


def test_a_long_ride_between_points_of_a_bent_road_keeps_to_it():
    going = ground_of(line("road", (-9000, 130), (170, 130), (9000, 2000))).going(RIDER)
    for x in range(-8000, -3000, 370):
        way = going.route((x, 130), (9000, 2000))
        assert way.efforts[-1] == pytest.approx((170 - x + hypot(8830, 1870)) / 1.25, rel=0.002)


@pytest.mark.parametrize(
    ("many_nodes", "very_many_nodes", "dearer"), [(inf, inf, 1), (0, inf, 1), (0, 0, network.GREED)]
)
def test_a_search_finds_what_networkx_does(monkeypatch, many_nodes, very_many_nodes, dearer):
    monkeypatch.setattr(network, "MANY_NODES", many_nodes)
    monkeypatch.setattr(network, "VERY_MANY_NODES", very_many_nodes)
    finder, dice = ground_of(*VALLEY).going(RIDER).finder("ride"), random.Random(0)
    mesh, graph = finder.mesh, nx.Graph()
    for (a, b), cost in zip(mesh.edges.tolist(), finder.costs.tolist(), strict=True):
        if cost < inf:
            graph.add_edge(a, b, weight=cost)
    work = mesh.workspace
    for _ in range(8):
        start, goal = (-4000, dice.uniform(-4000, 4000)), (4500, dice.uniform(-4000, 4000))
        starts, goals = finder.entry_nodes(start, goal)
        for end, entries, count in ((start, work.starts, starts), (goal, work.goals, goals)):
            nodes, costs = (column[:count].tolist() for column in entries)
            graph.add_weighted_edges_from(zip([end] * count, nodes, costs, strict=True))
        least = nx.dijkstra_path_length(graph, start, goal)
        graph.remove_nodes_from([start, goal])
        count = finder.network.path(start, starts, goal, goals, network.NO_THREAT)
        assert least - 0.01 < work.path.legs[1:count].sum() < dearer * least + 0.01


def test_a_column_in_the_middle_of_a_long_straight_road_goes_on_along_it():
    roads = line("road", (0, -600), (0, 20_000)), line("road", (0, -600), (600, 600))
    way = ground_of(*roads).going(RIDER).route((0, 0), (0, 19_000), keep_to_roads=True)
    assert length(way) == pytest.approx(19_000)
