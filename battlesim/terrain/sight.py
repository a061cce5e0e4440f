"""Sight lines, and cover. All these figures are ours."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, dist

from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.core.words import Cover
from battlesim.terrain.areas import Areas
from battlesim.terrain.relief import Relief
from battlesim.terrain.shapes import EARTHWORK, HILL, VILLAGE, WALL, WOODS, covered

GRAIN = 50.0
"""Sight is reckoned between the nearest points of a grid this fine."""
EYE = 2.5
"""The height of a mounted officer's eye, and of what he looks for."""
TOPS = {0: 0.0, WOODS: 15.0, VILLAGE: 10.0}
"""The height of trees and of roofs."""
DEPTHS = {0: 0.0, WOODS: 125.0, VILLAGE: 250.0}
"""How far troops see through the woods or the village in which they stand."""
BEHIND = 100.0
"""How far behind a wall or an earthwork troops have its cover."""

_WORKS: tuple[tuple[int, Cover], ...] = ((EARTHWORK, "earthwork"), (WALL, "wall"))


class Sight:
    """What hides troops, and what shelters them."""

    def __init__(
        self,
        features: Sequence[Feature],
        woods: BaseGeometry,
        villages: BaseGeometry,
        relief: Relief,
    ) -> None:
        self._relief = relief
        self._screens = Areas({WOODS: woods, VILLAGE: villages, HILL: relief.hills})
        works = {WALL: covered(features, "wall"), EARTHWORK: covered(features, "earthwork")}
        self._works = None if all(w.is_empty for w in works.values()) else Areas(works)
        self._clear = lru_cache(maxsize=1 << 17)(self._look)

    def in_sight(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        """See `Ground.in_sight`."""
        i, j, k, m = round(x0 / GRAIN), round(y0 / GRAIN), round(x1 / GRAIN), round(y1 / GRAIN)
        if i < k or (i == k and j < m):
            return self._clear(i, j, k, m)
        return self._clear(k, m, i, j)

    def cover(self, at: Point, against: Point) -> Cover:
        """See `Ground.cover`. Works between two enemies shelter the one who is nearer to them."""
        if self._works is not None:
            stretches = [s for s in self._works.stretches(at, against) if s[2]]
            for bit, cover in _WORKS:
                for begins, ends, mask in stretches:
                    if mask & bit and begins <= min(BEHIND, dist(at, against) - ends + 0.01):
                        return cover
        mask = self._screens.at(*at)
        return "village" if mask & VILLAGE else "woods" if mask & WOODS else "none"

    def _look(self, i: int, j: int, k: int, m: int) -> bool:
        start, end = (i * GRAIN, j * GRAIN), (k * GRAIN, m * GRAIN)
        length = dist(start, end)
        if not length:
            return True
        stretches = list(self._screens.stretches(start, end))
        screens = _screening(stretches, length)
        if not self._relief.surveyed and not any(mask & HILL for _, _, mask in stretches):
            return not screens

        height = self._relief.height
        x, y = start
        ux, uy = (end[0] - x) / length, (end[1] - y) / length
        eye = height(x, y) + EYE
        slope = (height(*end) + EYE - eye) / length
        for begins, ends, top in (*screens, (0.0, length, 0.0)):
            steps = ceil((ends - begins) / GRAIN) or 1
            for step in range(steps + 1):
                metres = begins + (ends - begins) * step / steps
                if height(x + ux * metres, y + uy * metres) + top > eye + slope * metres:
                    return False
        return True


def _screening(
    stretches: Sequence[tuple[float, float, int]], length: float
) -> list[tuple[float, float, float]]:
    """The parts of a line where trees or roofs may hide one end from the other, and how high."""
    kinds = [mask & VILLAGE or mask & WOODS for _, _, mask in stretches]
    near, far = DEPTHS[kinds[0]], DEPTHS[kinds[-1]]
    if all(kind == kinds[0] for kind in kinds):
        near = far = near / 2  # two units in one wood have only one depth between them
    screens = []
    for (begins, ends, _), kind in zip(stretches, kinds, strict=True):
        begins = max(begins, near if kind == kinds[0] else min(near, DEPTHS[kind]))
        ends = min(ends, length - (far if kind == kinds[-1] else min(far, DEPTHS[kind])))
        if kind and begins < ends:
            screens.append((begins, ends, TOPS[kind]))
    return screens
