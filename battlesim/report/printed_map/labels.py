"""Names on a map, each put where it hides nothing that matters more."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from battlesim.core.measures import Point

LONGEST_NAME = 32

_MOST_TRIED = 500
_GAP = 3
"""Pixels between a name and what it names."""
_LEADER = 30
"""The same where there is no room so near, and a line joins them."""
_SIDES = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))


def shortened(name: str, longest: int = LONGEST_NAME) -> str:
    """`name`, cut to `longest` characters with an ellipsis."""
    return name if len(name) <= longest else f"{name[: longest - 1]}…"


class Labels:
    """Names are written in order of importance. One with no room is left out."""

    def __init__(self, axes: Axes) -> None:
        self._axes = axes
        self._taken = np.empty((0, 4))
        self._tried = 0

    def box(self, points: ArrayLike, pixels: float = 0.0) -> Bbox:
        """The pixels that some points on the map cover."""
        spots = self._axes.transData.transform(np.reshape(points, (-1, 2)))
        return Bbox([spots.min(axis=0) - pixels, spots.max(axis=0) + pixels])

    def keep_clear(self, box: Bbox) -> Bbox:
        """Keep later names off `box`, and give it back."""
        self._taken = np.vstack([self._taken, box.extents])
        return box

    def write(self, name: str, of: Bbox, toward: Point = (0, -1), **font: Any) -> bool:
        """Write `name` beside a box, on the side `toward` if it can. False if there is no room."""
        self._tried += 1
        if self._tried > _MOST_TRIED:
            return False
        halo = [withStroke(linewidth=2.2, foreground="#fffdf6e0")]
        text = self._axes.text(0, 0, name, ha="center", va="center", zorder=9, **font)
        half = np.array(text.get_window_extent().size) / 2 + 1
        middle, frame = of.get_points().mean(axis=0), self._axes.bbox
        # A corner is farther from a slanting block than a side is.
        sides = sorted(_SIDES, key=lambda side: (0 not in side, -np.dot(side, toward)))
        to_map = self._axes.transData.inverted().transform
        for gap, side in product((_GAP, _LEADER, 2 * _LEADER), sides):
            at = middle + np.multiply(
                side, np.array(of.size) / 2 + half + gap - _GAP * (0 not in side)
            )
            low, high = at - half, at + half
            covers = (self._taken[:, :2] < high) & (self._taken[:, 2:] > low)
            if frame.contains(*low) and frame.contains(*high) and not covers.all(axis=1).any():
                text.set(position=to_map(at), path_effects=halo)
                if gap > _GAP:
                    leader = to_map([middle, middle.clip(low, high)])
                    self._axes.plot(*leader.T, color=text.get_color(), lw=0.5, zorder=5)
                self.keep_clear(Bbox([low, high]))
                return True
        text.remove()
        return False
