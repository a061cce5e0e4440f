"""A map that has been read, with its projection and its names."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from battlesim.core.maps import Map
from battlesim.core.measures import Point
from battlesim.core.words import FeatureKind
from battlesim.scenario.maps.projections import Projection

Bounds = tuple[float, float, float, float]
"""West, south, east and north."""


@dataclass(frozen=True, eq=False)
class LoadedMap:
    """A `Map` with what a scenario needs to place things on it. By default an open plain."""

    map: Map = field(default_factory=Map)
    projection: Projection = field(default_factory=Projection)
    places: Mapping[str, Point] = field(default_factory=dict)
    """A point on or in each named feature."""
    kinds: Mapping[str, frozenset[FeatureKind]] = field(default_factory=dict)
    """The kinds of feature that bear each name."""
    bounds: Bounds | None = None
    """The rectangle round its features and its elevation."""
    warnings: tuple[str, ...] = ()
    namesakes: Mapping[str, float] = field(default_factory=dict)
    """For a name that distinct places share: metres from the one that has it to the farthest."""
    is_unread: bool = False
    """It stands in for a map with errors, so that the rest of the scenario can be checked."""
