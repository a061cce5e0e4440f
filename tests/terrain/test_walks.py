"""Walks across country."""

import random
from functools import cache
from itertools import combinations
from math import dist, hypot

import networkx as nx
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import LineString, Point, affinity

from battlesim.core.maps import Feature
from battlesim.terrain.routing.going import GOOD_ENOUGH
from tests.terrain.maps import (
    FOOT,
    GUNS,
    RIDER,
    VALLEY,
    block,
    ground_of,
    length,
    line,
    march,
    spot,
)


@cache
def valley():
    return ground_of(*VALLEY)


def journeys(count):
    dice = random.Random(1)
    ends = [(dice.uniform(-4000, 4000), dice.uniform(-3500, 3500)) for _ in range(2 * count)]
    return list(zip(ends[::2], ends[1::2], strict=True))


@pytest.mark.parametrize("features", [(), (spot("woods", 0, 900),)])
def test_over_open_ground_a_walk_is_straight(features):
    going = ground_of(*features).going(FOOT)
    whole = going.straight((0, 0), (300, 400))
    for effort in (-1, 0, 250, 500, 900):
        way, expected = going.walk((0, 0), (300, 400), effort), whole.until(effort)
        assert (list(way.points), way.arrives) == (list(expected.points), expected.arrives)
        assert list(way.efforts) == list(expected.efforts)
    assert going.walk((5, 5), (5, 5), 0).arrives


def test_an_even_line_takes_the_effort_of_the_straight_one_and_keeps_its_gates():
    going = ground_of(*VALLEY, block("hill", -3000, -1500, -1000, 1500, height=60)).going(RIDER)
    kinds = set()
    for start, goal in journeys(300):
        even, straight = going.evenly(start, goal), going.straight(start, goal)
        if straight is None or straight.gates:
            assert even == straight
        else:
            assert even.points == (start, goal)
            assert even.efforts[-1] == pytest.approx(straight.efforts[-1], rel=0.01)
        kinds.add(straight and bool(straight.gates))
    assert kinds == {None, False, True}


def test_troops_go_through_a_thin_belt_of_woods_and_round_a_deep_one():
    thin = ground_of(block("woods", -50, -2000, 50, 2000)).going(FOOT)
    way = thin.walk((-900, 0), (900, 0), 9000)
    assert (length(way), way.efforts[-1]) == pytest.approx((1800, 1900), abs=0.1)
    deep = ground_of(block("woods", -500, -100, 500, 300)).going(FOOT)
    way = deep.walk((-900, 0), (900, 0), 9000)
    assert len(way.points) == 4 and way.efforts[-1] == pytest.approx(1828, abs=5)


def test_a_road_carries_guns_through_woods_at_their_open_pace():
    features = block("woods", -500, -5000, 500, 5000), line("track", (-900, 0), (0, 300), (900, 0))
    way = ground_of(*features).going(GUNS | {"track": 2}).walk((-900, 0), (900, 0), 9000)
    assert way.efforts[-1] == pytest.approx(length(way))
    assert length(way) == pytest.approx(2 * hypot(900, 300), abs=15)


def test_guns_beside_a_road_make_for_its_bridge_over_a_stream():
    features = line("road", (-900, 0), (900, 0)), line("stream", (0, -900), (0, 900))
    going = ground_of(*features).going(GUNS)
    for y in range(16, 32, 3):
        ways = march(going, (-45, y), (900, 0), 8)
        assert sum(way.efforts[-1] for way in ways) < 945 + GOOD_ENOUGH + 15


def test_guns_in_woods_leave_by_the_shortest_way():
    going = ground_of(block("woods", -500, -500, 500, 500)).going(GUNS)
    assert not going.passable(400, 0)
    for way in (going.walk((400, 0), (-900, 0), 9000), going.route((400, 0), (-900, 0))):
        assert way.points[1] == pytest.approx((500, 0), abs=1)
        assert way.points[-1] == (-900, 0)


def test_guns_sent_into_woods_stop_at_the_nearest_edge_and_stay_there():
    going = ground_of(block("woods", -500, -500, 500, 500)).going(GUNS)
    end = march(going, (-900, 0), (0, 400), 300)[-1].points[-1]
    assert end == pytest.approx((0, 500), abs=1)
    assert length(going.walk(end, (0, 400), 300)) == 0


def test_nobody_reaches_an_island_or_leaves_it():
    going, island = valley().going(FOOT), (3050, -500)
    assert going.route((4500, 0), island) is None
    assert march(going, (4500, 0), island, 500)[-1].points[-1][0] == pytest.approx(3690, abs=15)
    assert march(going, island, (4500, -500), 500)[-1].points[-1][0] == pytest.approx(3200, abs=2)


def test_troops_find_a_bridge_8_km_aside_on_the_way_to_a_goal_20_km_off():
    ground = ground_of(line("river", (0, -150_000), (0, 150_000)), spot("bridge", 0, 8000))
    ways = march(ground.going(FOOT), (-10_000, 0), (10_000, 0), 600)
    assert sum(map(length, ways)) == pytest.approx(2 * hypot(10_000, 8000), rel=0.01)


def test_troops_go_round_a_rivers_end_when_that_is_nearer_than_the_bridge():
    river = line("river", (0, -1000), (0, 9000))
    ground = ground_of(river, spot("bridge", 0, 8000), spot("village", 0, -4000))
    way = ground.going(FOOT).walk((-1000, 0), (1000, 0), 9000)
    assert length(way) == pytest.approx(2 * hypot(1000, 1000), rel=0.01)


def test_ways_round_lakes_are_nearly_as_short_as_a_visibility_graph_gives():
    lakes = [
        block("lake", -2500, -1500, -2000, 1800),
        block("lake", -1200, -300, 1400, 200),
        block("lake", 500, 900, 900, 3000),
        block("lake", 2000, -2500, 2300, 600),
    ]
    going = ground_of(*lakes).going(FOOT)
    water = shapely.union_all([lake.geometry for lake in lakes])
    corners = [tuple(xy) for xy in shapely.get_coordinates(water).tolist()]
    inside = water.buffer(-0.01)
    for start, goal in journeys(25):
        if going.passable(*start) and going.passable(*goal):
            graph = nx.Graph()
            for a, b in combinations({start, goal, *corners}, 2):
                if not LineString([a, b]).intersects(inside):
                    graph.add_edge(a, b, weight=dist(a, b))
            shortest = nx.dijkstra_path_length(graph, start, goal)
            # A mesh with a dozen edges to a node misjudges a distance by less than a tenth.
            assert shortest - 0.01 <= length(going.walk(start, goal, 1e9)) < 1.1 * shortest


places = st.tuples(st.floats(-4000, 4000), st.floats(-3500, 3500))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(places, places, st.sampled_from([FOOT, GUNS]), st.sampled_from([30, 200, 900]))
def test_repeated_walks_reach_the_goal_without_wandering(start, goal, speeds, effort):
    going = valley().going(speeds)
    ways = march(going, start, goal, effort)
    planned = going.walk(start, goal, 1e9)
    assert sum(way.efforts[-1] for way in ways) <= 1.1 * planned.efforts[-1] + 150
    assert all(length(way) <= way.efforts[-1] + 1e-6 <= effort + 2e-6 for way in ways)
    off_the_island = all(Point(end).distance(Point(3000, -500)) > 200 for end in (start, goal))
    if going.passable(*goal) and off_the_island:
        assert ways[-1].points[-1] == goal


def test_answers_do_not_depend_on_what_was_asked_before():
    def answers(asked):
        going = ground_of(*VALLEY).going(RIDER)
        return {ends: (going.walk(*ends, 2000), going.route(*ends)) for ends in asked}

    asked = [((x + dx, y), goal) for (x, y), goal in journeys(15) for dx in (0, 20)]
    assert answers(asked) == answers(asked[::-1])


def test_mirrored_ground_gives_mirrored_walks():
    mirrored = [Feature(f.kind, affinity.scale(f.geometry, -1, origin=(0, 0))) for f in VALLEY]
    going, mirror = valley().going(FOOT), ground_of(*mirrored).going(FOOT)
    for (x0, y0), (x1, y1) in journeys(30):
        effort = going.walk((x0, y0), (x1, y1), 1e9).efforts[-1]
        assert mirror.walk((-x0, y0), (-x1, y1), 1e9).efforts[-1] == pytest.approx(effort, rel=0.01)
