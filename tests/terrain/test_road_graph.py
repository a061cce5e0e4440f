"""The road graph, the questions that it answers, and the router that is compiled from it."""

import random
from collections import Counter
from math import dist

import networkx as nx
import pytest
from shapely import box

from battlesim.core.maps import Feature, Map
from battlesim.terrain import compile_map, road_graph
from battlesim.terrain.road_questions import Part, Roads
from tests.terrain.maps import RIDER, gate_names, length, line, spot

RIVER = line("river", (0, -9000), (0, 9000))
HIGH_ROAD = line("road", (-3050, 0), (1050, 0), name="High road")
OLD_BRIDGE = spot("bridge", 0, 0, "Old bridge")
LOOP = line("track", (-1050, 0), (-1050, 2000), (550, 2000), (550, 0))
PLACES = {"West": (-3050, 100), "East": (1050, 0), "Moor": (5000, 5000)}


def graph_of(*features):
    return road_graph(Map(features))


def metres_by(graph, attribute):
    metres = Counter()
    for _, _, edge in graph.edges(data=True):
        metres[edge[attribute]] += edge["length"]
    return pytest.approx(dict(metres), abs=0.01)


def test_edges_have_their_lengths_kinds_and_names():
    graph = graph_of(
        line("track", (-500, 0), (500, 0), name="Drawn twice"),
        HIGH_ROAD,
        line("track", (1050, 0), (2280, 0), name="Lane"),
        line("track", (333, 20), (333, 900)),
    )
    assert metres_by(graph, "kind") == {"road": 4100, "track": 1230 + 900}
    assert metres_by(graph, "name") == {"High road": 4100, "Lane": 1230, None: 900}


def test_edges_name_their_bridges_and_fords():
    graph = graph_of(
        RIVER,
        line("river", (40, -9000), (40, 1000)),
        HIGH_ROAD,
        OLD_BRIDGE,
        LOOP,
        spot("ford", 0, 2000, "Ford"),
        spot("bridge", 0, -4000, "Footbridge"),
        spot("bridge", -2020, 0, "Viaduct"),
    )
    found = {(e["bridge"], e["crossings"]) for _, _, e in graph.edges(data=True) if e["crossings"]}
    assert found == {
        ("Old bridge", ("Old bridge", "bridge at 40, 0")),
        ("Viaduct", ("Viaduct",)),
        (None, ("Ford",)),
    }


def test_a_map_without_roads_has_an_empty_graph():
    assert len(graph_of()) == len(graph_of(RIVER)) == 0
    assert Roads(graph_of(), PLACES).networks() == []


@pytest.mark.parametrize(("gap", "networks"), [(-400, 1), (0, 1), (20, 1), (40, 2)])
def test_roads_join_where_they_cross_or_nearly_meet(gap, networks):
    graph = graph_of(HIGH_ROAD, line("track", (333, gap), (333, 900)))
    assert nx.number_connected_components(graph) == networks


def test_roads_that_end_on_opposite_banks_do_not_join():
    banks = line("road", (-900, 0), (-8, 0)), line("road", (8, 0), (900, 0))
    assert nx.is_connected(graph_of(*banks))
    assert not nx.is_connected(graph_of(RIVER, *banks))


def test_altering_the_graph_alters_no_battle():
    map = Map((RIVER, HIGH_ROAD, OLD_BRIDGE), digest="altered by its reader")
    mine = road_graph(map)
    for _, _, edge in mine.edges(data=True):
        edge["length"] = 0
    mine.remove_nodes_from([node for node in mine if abs(node[0]) < 500])
    assert metres_by(road_graph(map), "kind") == {"road": 4100}
    way = compile_map(map).going(RIDER).connected((-3050, 0), (1050, 0), [])
    assert (length(way), gate_names(way)) == (4100, ["Old bridge"])


def test_what_is_connected_and_the_shortest_road():
    roads = Roads(graph_of(HIGH_ROAD, LOOP, line("road", (5000, 5000), (5000, 5700))), PLACES)
    assert roads.networks() == [Part(4100 + 5600, ["East", "West"]), Part(700, ["Moor"])]
    assert roads.shortest("West", "East") == 4100
    assert roads.shortest("West", "Moor") is None
    assert Roads(graph_of(HIGH_ROAD), PLACES).shortest("West", "Moor") is None


def test_a_lost_bridge_cuts_off_the_far_bank_unless_a_road_leads_round():
    features = RIVER, HIGH_ROAD, OLD_BRIDGE
    assert Roads(graph_of(*features), PLACES).cut_off() == {"Old bridge": Part(1050, ["East"])}
    assert Roads(graph_of(*features, LOOP), PLACES).cut_off() == {}
    one_name = *features, LOOP, spot("bridge", 0, 2000, "Old bridge")
    assert Roads(graph_of(*one_name), PLACES).cut_off()["Old bridge"].places == ["East"]


def test_a_long_bridge_is_all_its_edges_and_its_own_roadway_is_not_cut_off():
    features = Feature("river", box(-200, -9000, 200, 9000)), HIGH_ROAD, OLD_BRIDGE
    assert metres_by(graph_of(*features), "bridge") == {"Old bridge": 500, None: 3600}
    assert Roads(graph_of(*features, LOOP), PLACES).cut_off() == {}


@pytest.mark.parametrize("seed", range(4))
def test_the_router_finds_networkx_s_shortest_roads_whichever_bridge_is_lost(seed):
    dice = random.Random(seed)
    towns = {
        (i, j): (i * 1500 - 2250 + dice.randint(-400, 400), j * 1500 + dice.randint(-400, 400))
        for i, j in nx.grid_2d_graph(4, 4)
    }
    roads = [
        line("road", towns[a], towns[b])
        for a, b in nx.grid_2d_graph(4, 4).edges
        if dice.random() < 0.75
    ]
    # Only the roads lead through the marsh.
    map = Map((RIVER, Feature("marsh", box(-9000, -9000, 9000, 9000)), *roads))
    ground, graph = compile_map(map), road_graph(map)
    for lost in [None, *(crossing.name for crossing in ground.crossings[:2])]:
        going = ground.altered(frozenset({lost} - {None})).going({"marsh": 0})
        left = graph.copy()
        left.remove_edges_from([e[:2] for e in graph.edges(data="crossings") if lost in e[2]])
        for _ in range(10):
            start, goal = dice.sample([town for town in towns.values() if town in graph], 2)
            way = going.route(start, goal)
            assert (way is not None) == nx.has_path(left, start, goal)
            if way:
                path = nx.shortest_path(left, start, goal, weight="length")
                # A road is 30 m wide, so each corner may be cut by up to its two sides.
                corners = sum(node in towns.values() for node in path)
                metres = nx.path_weight(left, path, "length")
                assert max(metres - 60 * corners, dist(start, goal)) - 1 < length(way) < metres + 1
