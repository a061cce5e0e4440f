"""The ground and the roads, compiled once into tables."""

from battlesim.core.ground import Ground
from battlesim.core.maps import Map
from battlesim.terrain.plain import Plain

__all__ = ["compile_map", "road_km"]


def compile_map(map: Map) -> Ground:
    """The ground of a map. Features are not compiled yet: every map is an open plain."""
    return Plain()


def road_km(map: Map) -> float:
    """The length of the map's roads and tracks."""
    return sum(f.geometry.length for f in map.features if f.kind in ("road", "track")) / 1000
