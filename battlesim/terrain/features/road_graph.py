"""The roads as a networkx graph. `battlesim.terrain.road_graph` lists its attributes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, dist
from typing import TypeAlias

import networkx as nx
import numpy as np
import shapely
from shapely.geometry import LineString

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.terrain.features.crossings import Span, Waters
from battlesim.terrain.features.roads import NEARLY_MEET, WIGGLE, end_counts
from battlesim.terrain.features.shapes import lines_of, points_of

NODE_SPACING = 100.0
"""A road has a node at least this often, so that it can be joined anywhere."""
_TOUCHING = 0.01
"""Metres that the rounding of nodes may put between two things that meet."""

RoadGraph: TypeAlias = "nx.Graph[Point]"
Edge = tuple[Point, Point]


def build_road_graph(
    features: Sequence[Feature], lines: Sequence[LineString], spans: Sequence[Span], waters: Waters
) -> RoadGraph:
    """The graph of a map's straightened `road_lines`."""
    graph: RoadGraph = nx.Graph()
    if not lines:
        return graph
    # Where two are drawn along one line, a road counts before a track, and then one with a name.
    roads = sorted(
        (f for f in features if f.kind in ("road", "track")),
        key=lambda f: (f.kind, f.name is None, f.name),
    )
    edges, probes = zip(*_edges(lines, _changes(roads), waters), strict=True)
    for (a, b), road in zip(edges, _nearest(roads, probes), strict=True):
        graph.add_edge(
            a, b, length=dist(a, b), kind=road.kind, name=road.name, bridge=None, crossings=()
        )
    _mark_crossings(graph, edges, spans)
    return graph


def _changes(roads: Sequence[Feature]) -> list[Point]:
    """The points at which a road of one kind and name ends, and another may carry on."""
    ends = Counter(
        (points_of(line)[end], road.kind, road.name)
        for road in roads
        for line in lines_of(road.geometry)
        for end in (0, -1)
    )
    return [point for (point, _, _), count in ends.items() if count == 1]


def _edges(
    lines: Sequence[LineString], changes: Sequence[Point], waters: Waters
) -> Iterator[tuple[Edge, Point]]:
    """Each edge, with a point on the road that it belongs to."""
    loose_ends = [end for end, count in end_counts(lines).items() if count == 1]
    all_joins, all_changes = (
        _beside(lines, loose_ends, NEARLY_MEET),
        _beside(lines, changes, WIGGLE),
    )
    for line, joins, changed in zip(lines, all_joins, all_changes, strict=True):
        nodes = _nodes(line, [metres for metres, _ in joins], [metres for metres, _ in changed])
        for a, b in pairwise(nodes.values()):
            if a != b:
                yield (a, b), ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)
        for metres, end in joins:
            if nodes[metres] != _rounded(end) and waters.is_dry(nodes[metres], end):
                yield (nodes[metres], _rounded(end)), end


def _beside(
    lines: Sequence[LineString], points: Sequence[Point], within: float
) -> list[list[tuple[float, Point]]]:
    """For each line, the points within a range of it, each after its metres along the line."""
    found: list[list[tuple[float, Point]]] = [[] for _ in lines]
    spots = np.asarray(shapely.points(np.reshape(points, (-1, 2))))
    for point, line in sorted(shapely.STRtree(lines).query(spots, "dwithin", within).T.tolist()):
        found[line].append((lines[line].project(spots[point]), points[point]))
    return found


def _nodes(line: LineString, joins: list[float], changes: list[float]) -> dict[float, Point]:
    """A line's nodes in order, by their metres along it."""
    corners = shapely.get_coordinates(line)
    along = np.concatenate([[0.0], np.hypot(*np.diff(corners, axis=0).T).cumsum()])
    stops = {*joins, along[-1]}
    for a, b in pairwise(along.tolist()):
        stops.update(np.linspace(a, b, ceil((b - a) / NODE_SPACING), endpoint=False).tolist())
    stops.update([at for at in changes if all(abs(at - stop) > WIGGLE for stop in stops)])
    ordered = sorted(stops)
    xs, ys = (np.interp(ordered, along, axis).tolist() for axis in corners.T)
    return dict(zip(ordered, map(_rounded, zip(xs, ys, strict=True)), strict=True))


def _rounded(point: Point) -> Point:
    return round(point[0], 3), round(point[1], 3)


def _nearest(roads: Sequence[Feature], points: Sequence[Point]) -> list[Feature]:
    """The road that is nearest to each point; of several as near, the first."""
    # Segment by segment, since the distance to a whole road takes time in its number of corners.
    segments = [
        (segment, number)
        for number, road in enumerate(roads)
        for line in lines_of(road.geometry)
        for segment in pairwise(points_of(line))
    ]
    ends, owners = map(np.array, zip(*segments, strict=True))
    index, spots = shapely.STRtree(np.asarray(shapely.linestrings(ends))), shapely.points(points)
    _, metres = index.query_nearest(spots, return_distance=True, all_matches=False)
    asked, found = index.query(spots, "dwithin", metres + _TOUCHING)
    first = np.full(len(points), len(roads))
    np.minimum.at(first, asked, owners[found])
    return [roads[number] for number in first.tolist()]


def _mark_crossings(graph: RoadGraph, edges: Sequence[Edge], spans: Sequence[Span]) -> None:
    """Write the name of each bridge and ford on the edges that pass over it."""
    index = shapely.STRtree(np.asarray(shapely.linestrings(edges)))
    for span in spans:
        name, kind, _ = span.crossing
        along = shapely.multilinestrings(span.lines).buffer(_TOUCHING)
        near = np.sort(index.query(along))
        shared = shapely.length(shapely.intersection(index.geometries[near], along))
        for number in near[shared > 10 * _TOUCHING].tolist():
            edge = graph.edges[edges[number]]
            if name not in edge["crossings"]:
                edge["crossings"] += (name,)
            if kind == "bridge" and edge["bridge"] is None:
                edge["bridge"] = name
