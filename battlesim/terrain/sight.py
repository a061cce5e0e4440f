"""Sight lines, and cover. All these figures are ours."""

from collections.abc import Sequence
from itertools import compress, count
from math import ceil, dist, floor, hypot
from operator import lt

from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.measures import Point
from battlesim.core.words import Cover
from battlesim.terrain.areas import Areas
from battlesim.terrain.relief import Relief
from battlesim.terrain.shapes import EARTHWORK, VILLAGE, WALL, WOODS, covered
from battlesim.terrain.skyline import POSTS, ROW, SCALE, SPAN, STEP, TOPS, Skyline, reader

EYE = 2.5
"""The height of a mounted officer's eye, and of what he looks for."""
DEPTHS = {0: 0.0, WOODS: 125.0, VILLAGE: 250.0}
"""How far troops see through the woods or the village in which they stand."""
BEHIND = 100.0
"""How far behind a wall or an earthwork troops have its cover."""
LINES_KEPT = 1 << 19

_WHOLE = 1.5 * 2**52
"""Adding this and taking it away rounds a float as `round` does, in a third of the time."""
_EYE = EYE * SCALE + 0.00137  # so that no line grazes a post exactly
_APART = 4194319.0
"""More steps than any map is tall, so that a point packs into one number."""
_HALF = SPAN // 2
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
        screens = {WOODS: woods, VILLAGE: villages}
        self._screens = Areas(screens)
        self._window = Skyline(screens, relief).window
        works = {WALL: covered(features, "wall"), EARTHWORK: covered(features, "earthwork")}
        self._works = None if all(w.is_empty for w in works.values()) else Areas(works)
        self._known: dict[complex, bool] = {}

    def in_sight(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        """See `Ground.in_sight`. It is reckoned between the nearest points of a grid of steps."""
        i, j = x0 / STEP + _WHOLE - _WHOLE, y0 / STEP + _WHOLE - _WHOLE
        k, m = x1 / STEP + _WHOLE - _WHOLE, y1 / STEP + _WHOLE - _WHOLE
        one, other = i * _APART + j, k * _APART + m
        key = one + other * 1j if one < other else other + one * 1j  # the same both ways
        known = self._known
        seen = known.get(key)
        if seen is None:
            if len(known) >= LINES_KEPT:
                known.clear()
            seen = known[key] = self._look(floor(i), floor(j), floor(k), floor(m))
        return seen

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
        """The skyline settles most lines; one that passes close by a screen is followed exactly."""
        along, across = k - i, m - j
        steep = across * across > along * along
        if steep:
            i, j, along, across = j, i, across, along
        if along < 0:
            i, j, along, across = i + along, j + across, -along, -across
        if not 0 < along <= SPAN:
            return not along or self._look_far(*_ends(steep, i, j, along, across))

        u, v = i + _HALF, j + _HALF
        window, codes = self._window(steep, u // SPAN, v // SPAN)
        first = u % SPAN * ROW + 2 * (v % SPAN + SPAN)
        ceilings = reader(along, across)(window, 2 * first)
        here, top, _ = POSTS[codes[first]]
        if not top and ceilings.count(ceilings[0]) > along:
            return True
        eye = ceilings[0] - top + _EYE
        there, top, _ = POSTS[codes[first + along * ROW + 2 * across]]
        slope = (ceilings[-1] - top + _EYE - eye) / along

        # Screens count from `near` steps along the line to `far`.
        near, far = 0.0, float(along)
        if here or there:
            stride = STEP * hypot(along, across) / along
            near, far = DEPTHS[here] / stride, along - DEPTHS[there] / stride
            if here == there and near >= far:
                near, far = self._depths(*_ends(steep, i, j, along, across), along)
        doubts = []
        for step in compress(count(), map(lt, count(eye, slope), ceilings)):
            _, top, solid = POSTS[codes[first + step * ROW + round(2 * across * step / along)]]
            room = eye + slope * step - ceilings[step] + top
            if room < 0 or (room < solid and near < step < far):
                return False
            doubts.append(step)
        if not doubts:
            return True
        near, far = max(near, doubts[0] - 0.5), min(far, doubts[-1] + 0.5)
        return near >= far or not self._screened(
            *_ends(steep, i, j, along, across),
            near / along,
            far / along,
            eye / SCALE,
            slope * along / SCALE,
        )

    def _look_far(self, start: Point, end: Point) -> bool:
        """`_look` for a line too long for a window."""
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        height = self._relief.height
        eye = height(x, y) + EYE
        rise, steps = height(*end) + EYE - eye, ceil(hypot(dx, dy) / STEP)
        shares = (step / steps for step in range(1, steps))
        if any(height(x + dx * share, y + dy * share) > eye + rise * share for share in shares):
            return False
        return not self._screened(start, end, *self._depths(start, end, 1.0), eye, rise)

    def _depths(self, start: Point, end: Point, whole: float) -> tuple[float, float]:
        """Where screens begin and cease to count, along a line whose length is taken as `whole`."""
        scale = whole / dist(start, end)
        kinds = [mask & VILLAGE or mask for _, _, mask in self._screens.stretches(start, end)]
        if len(set(kinds)) == 1:
            scale /= 2  # two units in one wood have only one depth between them
        return DEPTHS[kinds[0]] * scale, whole - DEPTHS[kinds[-1]] * scale

    def _screened(
        self, start: Point, end: Point, near: float, far: float, eye: float, rise: float
    ) -> bool:
        """Whether trees or roofs stand above a line between two shares of its length."""
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        x0, y0 = x + dx * near, y + dy * near
        mask, begins, height = self._screens.at(x0, y0), near, self._relief.height
        for part, bit in (*self._screens.cuts(x0, y0, x + dx * far, y + dy * far), (1.0, 0)):
            ends = near + (far - near) * part
            if mask:
                top = TOPS[mask & VILLAGE or mask]
                for share in (begins, ends):
                    if height(x + dx * share, y + dy * share) + top > eye + rise * share:
                        return True
            mask, begins = mask ^ bit, ends
        return False


def _ends(steep: bool, i: int, j: int, along: int, across: int) -> tuple[Point, Point]:
    """The ends, in metres, of a line as a window holds it."""
    if steep:
        return (j * STEP, i * STEP), ((j + across) * STEP, (i + along) * STEP)
    return (i * STEP, j * STEP), ((i + along) * STEP, (j + across) * STEP)
