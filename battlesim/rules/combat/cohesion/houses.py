"""How much of a brigade a village has room for. Ours."""

from math import ceil, cos, radians, sin

from battlesim.core.protocols.field import Field
from battlesim.core.units import Unit
from battlesim.core.words import ALL_ROUND, Cover

_STRIDE_METRES = 25.0
_TURNS = [(cos(radians(angle)), sin(radians(angle))) for angle in range(90, 270, 15)]


class Houses:
    """The villages of one battle."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._spans: dict[tuple[float, float, float, float, int], int] = {}

    def share(self, unit: Unit, cover: Cover) -> float:
        """Of a unit that has this cover, the part that is in it. A village takes as many as would
        stand in line along it, and the rest are in the gardens and fields."""
        if cover != "village":
            return 1.0
        strides = unit.frontage_in("line") / _STRIDE_METRES
        stand = unit.x, unit.y, unit.fx, unit.fy, ceil(strides)
        if stand not in self._spans:
            self._spans[stand] = self._measure(*stand)
        return min(1.0, self._spans[stand] / strides)

    def lets_through(self, unit: Unit, cover: Cover, inside: float) -> float:
        """The share of fire that tells on a unit, if that is `inside` for men who are in cover."""
        return 1 - (1 - inside) * self.share(unit, cover)

    def _measure(self, x: float, y: float, fx: float, fy: float, enough: int) -> int:
        """The strides of the longest line of houses through a point, if fewer than `enough`."""
        longest = 0
        for along, across in _TURNS:
            dx, dy = fx * along - fy * across, fx * across + fy * along
            span = 1 + self._reach(x, y, dx, dy, enough)
            longest = max(longest, span + self._reach(x, y, -dx, -dy, enough - span))
            if longest >= enough:
                break
        return longest

    def _reach(self, x: float, y: float, dx: float, dy: float, most: int) -> int:
        for strides in range(most):
            metres = (strides + 1) * _STRIDE_METRES
            at = x + dx * metres, y + dy * metres
            if self._field.ground.cover(at, at) not in ALL_ROUND:
                return strides
        return max(0, most)
