"""Questions about a road network, answered by networkx from `road_graph`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from math import fsum
from typing import NamedTuple

import networkx as nx
import shapely

from battlesim.core.measures import Point
from battlesim.terrain.features.road_graph import RoadGraph

SERVED_WITHIN = 500.0
"""Ours: a place is on the roads if a node of theirs is this near."""


class Part(NamedTuple):
    """Some roads that are all connected, and the names of the places on them."""

    metres: float
    places: list[str]


class Roads:
    """A road graph, with some named places beside it."""

    def __init__(self, graph: RoadGraph, places: Mapping[str, Point]) -> None:
        self._graph = graph
        nodes = list(graph)
        index = shapely.STRtree([shapely.Point(node) for node in nodes])
        self._nodes = {
            name: nodes[found.min()]
            for name, at in places.items()
            if len(found := index.query_nearest(shapely.Point(at), SERVED_WITHIN))
        }

    def networks(self) -> list[Part]:
        """The parts that no road joins to each other, longest first."""
        return sorted(map(self._part, nx.connected_components(self._sections)), reverse=True)

    def shortest(self, start: str, goal: str) -> float | None:
        """The metres of the shortest road between two places; None if no road joins them."""
        if start not in self._nodes or goal not in self._nodes:
            return None
        try:
            ends = self._nodes[start], self._nodes[goal]
            return float(nx.shortest_path_length(self._graph, *ends, weight="length"))
        except nx.NetworkXNoPath:
            return None

    def cut_off(self) -> dict[str, Part]:
        """For each bridge that no road leads round, what its loss parts from the longer rest."""
        bridges = {edge["bridge"] for _, _, edge in self._graph.edges(data=True)}
        spans: dict[str, list[tuple[int, int, int]]] = {}
        for one, other, key, edge in self._sections.edges(keys=True, data=True):
            for name in bridges.intersection(edge["crossings"]):
                spans.setdefault(name, []).append((one, other, key))
        lost = {name: list(self._parted_without(spans[name])) for name in sorted(spans)}
        return {name: self._part(sections) for name, sections in lost.items() if sections}

    def _parted_without(self, edges: list[tuple[int, int, int]]) -> Iterator[int]:
        """The sections that lose their road to the longest part of their network."""
        rest = nx.restricted_view(self._sections, [], edges)
        parted = {end for a, b, _ in edges if not nx.has_path(rest, a, b) for end in (a, b)}
        pieces = {frozenset(nx.node_connected_component(rest, end)) for end in parted}
        ashore = [piece for piece in pieces if any(rest.nodes[each]["dry"] for each in piece)]
        for piece in sorted(ashore, key=self._part)[:-1]:
            yield from piece

    def _part(self, sections: Iterable[int]) -> Part:
        parts = [self._sections.nodes[section] for section in sections]
        places = sorted(name for part in parts for name in part["places"])
        return Part(fsum(part["metres"] for part in parts), places)

    @cached_property
    def _sections(self) -> "nx.MultiGraph[int]":
        """A small graph: a node for each section of road between crossings, and an edge for each
        crossing, half of whose length counts on either side."""
        graph = self._graph
        crossings = [(a, b, e["crossings"]) for a, b, e in graph.edges(data=True) if e["crossings"]]
        dry = nx.restricted_view(graph, [], [(a, b) for a, b, _ in crossings])
        sections: nx.MultiGraph[int] = nx.MultiGraph()
        numbers: dict[Point, int] = {}
        for number, nodes in enumerate(nx.connected_components(dry)):
            numbers |= dict.fromkeys(nodes, number)
            metres = fsum(edge["length"] for node in nodes for edge in graph[node].values()) / 2
            sections.add_node(number, metres=metres, places=[], dry=len(nodes) > 1)
        for name, node in self._nodes.items():
            sections.nodes[numbers[node]]["places"].append(name)
        for a, b, names in crossings:
            sections.add_edge(numbers[a], numbers[b], crossings=names)
        return sections
