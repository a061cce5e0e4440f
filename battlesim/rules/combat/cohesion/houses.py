"""How much of a brigade a village has room for. Ours."""

from battlesim.core.protocols.field import Field
from battlesim.core.units import WIDEST, Unit
from battlesim.core.words import ALL_ROUND, Cover

_STRIDE_METRES = 25.0


class Houses:
    """The villages of one battle."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._spans: dict[tuple[float, float, float, float], float] = {}

    def share(self, unit: Unit, cover: Cover) -> float:
        """Of a unit that has this cover, the part that is in it. A village takes as many as would
        stand in line across it, and the rest are in the gardens and fields."""
        if cover != "village":
            return 1.0
        stand = unit.x, unit.y, unit.fx, unit.fy
        if stand not in self._spans:
            self._spans[stand] = self._measure(*stand)
        return min(1.0, self._spans[stand] / unit.frontage_in("line"))

    def _measure(self, x: float, y: float, fx: float, fy: float) -> float:
        """The metres of houses through a point, along a facing or across it, whichever is more."""
        depth = self._reach(x, y, fx, fy) + self._reach(x, y, -fx, -fy)
        return max(depth, self._reach(x, y, fy, -fx) + self._reach(x, y, -fy, fx))

    def _reach(self, x: float, y: float, dx: float, dy: float) -> float:
        cover, metres = self._field.ground.cover, _STRIDE_METRES
        while metres < WIDEST and cover(at := (x + dx * metres, y + dy * metres), at) in ALL_ROUND:
            metres += _STRIDE_METRES
        return metres - _STRIDE_METRES / 2
