"""The arrays that the kernels for lines and those for the mesh hand to each other."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from battlesim.core.measures import Point

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int32]
Indices = NDArray[np.intp]


def as_array(points: Sequence[Point]) -> Floats:
    """A row for each point."""
    return np.fromiter(chain.from_iterable(points), float, 2 * len(points)).reshape(-1, 2)


class EntryNodes(NamedTuple):
    """The nodes by which a point may join the mesh, and what it costs to reach each."""

    nodes: Ints
    costs: Floats


class PathBuffer(NamedTuple):
    """The arrays into which a path over the mesh is written."""

    points: Floats
    bends: Indices
    """The points at which it turns, while it is being pulled straight."""
    legs: Floats
    """The cost of coming to each from the one before."""
