"""A map as read from its files, in metres. `battlesim.terrain` compiles it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from battlesim.core.words import FeatureKind

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from shapely.geometry.base import BaseGeometry


@dataclass(frozen=True, slots=True)
class Feature:
    """One valid two-dimensional Point, LineString or Polygon. Several may share a name."""

    kind: FeatureKind
    geometry: "BaseGeometry"
    name: str | None = None
    height: float = 0.0
    """Of a hill: metres above the plain."""
    may_be_cut: bool = False
    """Of a river: it comes from an export of a wider map, so its ends need not be real ones."""


@dataclass(frozen=True, slots=True, eq=False)
class Elevation:
    """Heights on a regular grid: `metres[row, column]` is at (west + column, south + row) cells."""

    west: float
    south: float
    cell: float
    metres: "NDArray[np.float32]"


@dataclass(frozen=True, slots=True)
class Map:
    """With no features, an open plain. The order of `features` never depends on the files'."""

    features: tuple[Feature, ...] = ()
    elevation: Elevation | None = None
    digest: str = ""
    """A hash of the content. Compiled ground is cached under it."""
