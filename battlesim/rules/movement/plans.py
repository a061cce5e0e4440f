"""What a unit means to do in a move, and the distances by which it decides."""

from dataclasses import dataclass

from pydantic import Field as Bounds
from pydantic import NonNegativeFloat

from battlesim.core.measures import Point
from battlesim.core.protocols.systems import Numbers
from battlesim.core.units import Intent, Unit
from battlesim.core.words import Formation

CLEAR = 1.25
"""Times the distance of contact, which nobody comes into unless he means to."""
AT_POST = 100.0
"""A unit this near its post does not shuffle back to it."""


class DrillNumbers(Numbers):
    """Metres, unless said. The shipped rulebooks explain each."""

    reform: float = Bounds(ge=0, lt=1)
    by_road: NonNegativeFloat
    deploy: NonNegativeFloat
    road_column: NonNegativeFloat
    line: NonNegativeFloat
    square: float = Bounds(ge=0, le=700)
    wheel: NonNegativeFloat
    engage: NonNegativeFloat
    defends: NonNegativeFloat
    keep_off: NonNegativeFloat
    march_off: NonNegativeFloat
    screen: NonNegativeFloat
    follow: NonNegativeFloat
    bombard: float = Bounds(gt=0, le=1)


@dataclass(slots=True)
class MovePlan:
    """Where a unit wants to go, before any system says how far it gets."""

    intent: Intent
    goal: Point
    keep: float
    """It comes no nearer than this to any enemy but `enemy`."""
    stop: float = 0.0
    """It halts this far short of `enemy`, or else of `goal`."""
    via: tuple[Point, ...] = ()
    enemy: Unit | None = None
    """Whom it is attacking. `goal` is then the nearest point of that unit's front."""
    close: bool = False
    """It means to fight `enemy` hand to hand."""
    may_assault: bool = False
    """It could choose to: it is not merely keeping its place behind a leader."""
    metres: float | None = None
    """How far an attack is from its enemy or its position; None while waypoints remain."""
    completes: bool = False
    """Getting there is what the order asks."""
    formation: Formation = "column"
    by_road: bool = False

    def leads_away(self, unit: Unit, enemy: Unit) -> bool:
        """Whether an enemy stands behind the unit, as it looks to where it is going next."""
        x, y = self.via[0] if self.via else self.goal
        return (x - unit.x) * (enemy.x - unit.x) + (y - unit.y) * (enemy.y - unit.y) < 0
