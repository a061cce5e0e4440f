"""The ground and the roads, compiled once into tables."""

from math import fsum

from battlesim.core.maps import Map
from battlesim.core.protocols.ground import Ground
from battlesim.terrain.plain import Plain

__all__ = ["compile_map", "road_km"]

MAPS_KEPT = 4

_PLAIN = Plain()
_compiled: dict[str, Ground] = {}


def compile_map(map: Map) -> Ground:
    """The ground of a map. The last few maps that have a digest are kept under it."""
    if not map.features and map.elevation is None:
        return _PLAIN
    from battlesim.terrain.ground import unaltered

    if not map.digest:
        return unaltered(map)
    ground = _compiled.pop(map.digest) if map.digest in _compiled else unaltered(map)
    _compiled[map.digest] = ground
    if len(_compiled) > MAPS_KEPT:
        del _compiled[next(iter(_compiled))]
    return ground


def road_km(map: Map) -> float:
    """The length of the map's roads and tracks. A stretch that is drawn twice counts once."""
    from battlesim.terrain.features.roads import road_lines

    return fsum(line.length for line in road_lines(map.features)) / 1000
