"""The ground and the roads, compiled once into tables.

shapely and networkx are imported only for a map that has features.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from math import fsum
from typing import TYPE_CHECKING

from battlesim.core.maps import Map
from battlesim.core.protocols.ground import Ground
from battlesim.terrain.plain import Plain

if TYPE_CHECKING:
    from battlesim.terrain.features.road_graph import RoadGraph
    from battlesim.terrain.ground import MapTables

__all__ = ["compile_map", "road_graph", "road_km"]

MAPS_KEPT = 4

_PLAIN = Plain()


def compile_map(map: Map) -> Ground:
    """The ground of a map. The last few maps that have a digest are kept under it."""
    if not map.features and map.elevation is None:
        return _PLAIN
    return _tables(map).unaltered()


def road_graph(map: Map) -> "RoadGraph":
    """A copy of a map's road graph, which the caller is free to alter.

    A node is a point, `(x, y)` in metres. An edge is straight, and has a `length` in metres, a
    `kind` ("road" or "track"), its road's `name` and its `bridge`'s name (each may be None), and
    `crossings`: the names of all the bridges and fords that it passes over.
    """
    return _tables(map).roads.copy()


def road_km(map: Map) -> float:
    """The length of the map's roads and tracks. A stretch that is drawn twice counts once."""
    from battlesim.terrain.features.roads import road_lines

    return fsum(line.length for line in road_lines(map.features)) / 1000


@dataclass(frozen=True)
class _MapKey:
    """A map that is compared by its digest alone."""

    digest: str
    map: Map = field(compare=False)


def _tables(map: Map) -> "MapTables":
    return (_cached_tables if map.digest else _new_tables)(_MapKey(map.digest, map))


def _new_tables(key: _MapKey) -> "MapTables":
    from battlesim.terrain.ground import MapTables

    return MapTables(key.map)


_cached_tables = lru_cache(MAPS_KEPT)(_new_tables)
