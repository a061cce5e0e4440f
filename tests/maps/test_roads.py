"""`Scenario.roads`."""

import networkx as nx
import pytest

WEST, EAST = (-2000, 0), (1000, 0)


def test_the_graph_answers_questions_about_the_roads(mill):
    roads = mill.roads
    assert nx.shortest_path_length(roads, WEST, EAST, "length") == pytest.approx(3000)
    assert {kind for *_, kind in roads.edges(data="kind")} == {"road"}
    roads.remove_edges_from(
        [(a, b) for a, b, on in roads.edges(data="bridge") if on == "Old Bridge"]
    )
    assert not nx.has_path(roads, WEST, EAST)
    assert nx.has_path(mill.roads, WEST, EAST)


def test_an_open_plain_has_no_roads(mill):
    plain = mill.with_changes({"map": None, "places.Mill": [0, 0]})
    assert plain.roads.number_of_nodes() == 0
