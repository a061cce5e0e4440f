"""Roads and tracks as one noded graph."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil

import networkx as nx
import numpy as np
import shapely
from shapely.geometry import LineString

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.terrain.features.shapes import lines_of, points_of

NEARLY_MEET = 25.0
"""A road that ends this near to another joins it."""
NODE_SPACING = 100.0
"""A road has a node at least this often, so that it can be joined anywhere."""
WIGGLE = 2.0
"""Bends smaller than this are straightened."""


def road_lines(features: Iterable[Feature]) -> list[LineString]:
    """Each stretch of road or track from one junction or end to the next, once."""
    drawn = [line for f in features if f.kind in ("road", "track") for line in lines_of(f.geometry)]
    return lines_of(shapely.line_merge(shapely.union_all(drawn))) if drawn else []


def straightened(lines: Iterable[LineString]) -> list[LineString]:
    """The lines without their smallest bends."""
    return [simpler for line in lines for simpler in lines_of(line.simplify(WIGGLE))]


def end_counts(lines: Iterable[LineString]) -> Counter[Point]:
    """How many of the lines end at each point."""
    return Counter(points[end] for points in map(points_of, lines) for end in (0, -1))


def road_graph(lines: Sequence[LineString]) -> "nx.Graph[Point]":
    """The graph of `road_lines`. Its nodes are points, and its edges are straight."""
    loose_ends = [end for end, count in end_counts(lines).items() if count == 1]
    joins: dict[int, list[tuple[float, Point]]] = {}
    if loose_ends:
        spots = shapely.points(loose_ends)
        pairs = shapely.STRtree(lines).query(spots, "dwithin", NEARLY_MEET)
        for end, index in sorted(pairs.T.tolist()):
            joins.setdefault(index, []).append((lines[index].project(spots[end]), loose_ends[end]))

    graph: nx.Graph[Point] = nx.Graph()
    for index, line in enumerate(lines):
        corners = shapely.get_coordinates(line)
        along = np.concatenate([[0.0], np.hypot(*np.diff(corners, axis=0).T).cumsum()])
        stops = {metres for metres, _ in joins.get(index, ())} | {along[-1]}
        for a, b in pairwise(along.tolist()):
            stops.update(np.linspace(a, b, ceil((b - a) / NODE_SPACING), endpoint=False).tolist())
        ordered = sorted(stops)
        xs, ys = (np.interp(ordered, along, axis).tolist() for axis in corners.T)
        nodes = dict(zip(ordered, map(_node, zip(xs, ys, strict=True)), strict=True))
        graph.add_edges_from(pairwise(nodes.values()))
        graph.add_edges_from((nodes[metres], _node(end)) for metres, end in joins.get(index, ()))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return graph


def _node(point: Point) -> Point:
    return round(point[0], 3), round(point[1], 3)
