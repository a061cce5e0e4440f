"""A map that has been read, with all that a scenario asks of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from battlesim.core.maps import Map
from battlesim.core.measures import Point
from battlesim.core.words import FeatureKind
from battlesim.scenario.projections import Projection


@dataclass(frozen=True)
class Chart:
    """By default an open plain, in metres."""

    map: Map = field(default_factory=Map)
    projection: Projection = field(default_factory=Projection)
    places: Mapping[str, Point] = field(default_factory=dict)
    """A point on or in each named feature."""
    kinds: Mapping[str, frozenset[FeatureKind]] = field(default_factory=dict)
    """The kinds of feature that bear each name."""
    bounds: tuple[float, float, float, float] | None = None
    """West, south, east and north."""
    warnings: tuple[str, ...] = ()
