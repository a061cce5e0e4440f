"""What a rule hands back. The engine applies it and records it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way
from battlesim.core.units import Headquarters, Intent, Unit
from battlesim.core.words import Formation, Status, Weapon


@dataclass(slots=True)
class Move:
    """A unit's change of place, facing or formation. Movement systems return these."""

    unit: Unit
    way: Way | None
    """None: it stays where it is."""
    facing: Point
    formation: Formation
    spent: float = 0.0
    """The share of a normal turn's movement that this took."""
    assault: Unit | None = None
    """The enemy that it means to fight hand to hand, if they are in contact when all have moved."""
    intent: Intent | None = None
    """The intent that it moved under. None for a forced move."""
    waypoints: int = 0
    """How many of that intent's waypoints it passed."""
    arrived: bool = False
    """Whether it has got where its order sends it, or as near as friends and ground allow."""


@dataclass(slots=True)
class Fire:
    """A unit fired `share` of a normal turn's ammunition. `hits` is in the system's own terms."""

    unit: Unit
    target: Unit
    weapon: Weapon
    share: float
    hits: float


@dataclass(slots=True)
class Melee:
    """A close combat was fought."""

    attackers: Sequence[Unit]
    defenders: Sequence[Unit]
    winner: Literal["attackers", "defenders", "neither"]


@dataclass(slots=True)
class Loss:
    """Men lost for good. The engine takes no more than there are, and none left is destroyed."""

    unit: Unit
    men: int
    cause: str
    taken: bool = False
    """They are prisoners, and none of them gets away as a stray."""


@dataclass(slots=True)
class Become:
    """A new status. `destroyed` loses all who are left."""

    unit: Unit
    status: Status
    cause: str
    taken: bool = False
    """With `destroyed`: they have surrendered, and are prisoners."""


@dataclass(slots=True)
class Halt:
    """The unit may not advance for the rest of this turn and for `turns` more."""

    unit: Unit
    turns: int = 1


@dataclass(slots=True)
class Retreat:
    """A forced move away from a point: facing it, or with backs turned if the unit is routing."""

    unit: Unit
    away_from: Point
    metres: float


@dataclass(slots=True)
class FollowUp:
    """The unit takes the ground `to`, at most `metres` off, once all retreats have been made.

    Where `to` is an enemy, it pursues; all who reach their quarry then fight at once, in an
    activation marked `pursuit`.
    """

    unit: Unit
    to: Point | Unit
    metres: float


@dataclass(slots=True)
class Reform:
    """A change of formation that the fighting forces or allows."""

    unit: Unit
    formation: Formation


@dataclass(slots=True)
class LeaderHit:
    """The commander of a headquarters falls."""

    headquarters: Headquarters
    cause: str


@dataclass(slots=True)
class GiveWay:
    """A whole command falls back, until it is left in peace. Its system must have `fights_on`."""

    headquarters: Headquarters
    cause: str


Outcome = Fire | Melee | Loss | Become | Halt | Retreat | FollowUp | Reform | LeaderHit | GiveWay
