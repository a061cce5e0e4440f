"""A scenario with every name resolved and every default filled: what a battle starts from.

It is immutable and shared by all the battles of a study. Every tuple of named things is sorted by
name, so that the order of rows in a file cannot matter.
"""

import datetime
from dataclasses import dataclass, field
from typing import Literal

from battlesim.core.maps import Map
from battlesim.core.measures import TURN, Point
from battlesim.core.named_outcomes import NamedOutcome
from battlesim.core.orders import Order, Place
from battlesim.core.play import Play
from battlesim.core.words import Arm, Fatigue, Formation, Leader, Quality, Trait, Weather


@dataclass(frozen=True, slots=True)
class Staff:
    """How a force sends messages and decides, after inheritance. Durations are seconds."""

    doctrine: str = "balanced"
    aides: int = 3
    staff_time: int | None = None
    """None: by the sender's `leader`."""
    order_delay: int = 0
    report_delay: int = 0
    reaction_time: int = 0
    """Between reading an order and acting on it."""
    courier_speed: float = 12.0
    """In km/h, on a road by day."""
    courier_spread: float = 0.25
    courier_loss: float = 0.02
    instant_messages: bool = False


@dataclass(frozen=True, slots=True)
class Side:
    """One of the two armies. With no `supply` places it is always in supply."""

    name: str
    break_point: float = 0.5
    supply: tuple[Place, ...] = ()
    form: float = 0.0
    """Standard deviations, added to the roll for its form of the day."""


@dataclass(frozen=True, slots=True)
class Arrival:
    """From `t` on, the force arrives with this chance each turn."""

    t: int
    chance: float = 1.0


@dataclass(frozen=True, slots=True)
class Sector:
    """The ground beyond which no doctrine sends a command's troops."""

    at: Point
    within: float


@dataclass(frozen=True, slots=True)
class Force:
    """A headquarters or a unit. `name` is unique: `Parent/Name` where a name repeats."""

    name: str
    side: str
    parent: str | None
    arm: Arm | Literal["hq"]
    at: Point
    staff: Staff = Staff()
    men: int = 0
    guns: int = 0
    horse: int = 0
    traits: frozenset[Trait] = frozenset()
    quality: Quality = "average"
    leader: Leader = "average"
    facing: float | None = None
    """A compass bearing. None: toward the enemy."""
    formation: Formation | None = None
    """None: what its order calls for."""
    arrives: Arrival | None = None
    """A force also waits for the arrival of every headquarters above it."""
    break_point: float | None = None
    decisive: bool = False
    stays_until: int | None = None
    """Before this time a headquarters does not follow its troops."""
    effectiveness: float = 1.0
    fatigue: Fatigue = "fresh"
    sector: Sector | None = None
    contingent: str | None = None
    """The ally, within its side, whose name and shade it is shown in."""


@dataclass(frozen=True, slots=True)
class Objective:
    """A place that is worth points."""

    name: str
    at: Point
    points: float = 1
    held_by: str | None = None


@dataclass(frozen=True, slots=True)
class Passage:
    """Settings of a named map feature that troops pass through: a bridge, a ford, a defile."""

    name: str
    capacity: float | None = None
    """Men an hour."""
    opens: int | None = None
    """Nobody crosses it before this time."""


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happens at time `t`. `subject` is a bridge, the weather or a commander."""

    name: str
    t: int
    effect: Literal["destroy", "repair", "weather", "fall"]
    subject: str
    chance: float = 1.0


@dataclass(frozen=True, slots=True)
class Victory:
    """How a battle that nobody has broken in is judged."""

    needs_all: bool = False
    loss_points: float = 0.0
    """Points for each 1,000 of the enemy lost."""


@dataclass(frozen=True, slots=True)
class Annotation:
    """The `source` and the `note` that the scenario gives for the entry `name`."""

    about: Literal["force", "order", "event", "objective", "outcome", "dispute"]
    name: str
    source: str | None = None
    note: str | None = None


@dataclass(frozen=True, slots=True)
class Setup:
    """Everything that a battle needs but its rulebook and its seed."""

    name: str
    start: int
    """Seconds after midnight."""
    duration: int
    sides: tuple[Side, Side]
    forces: tuple[Force, ...]
    orders: tuple[Order, ...] = ()
    objectives: tuple[Objective, ...] = ()
    events: tuple[Event, ...] = ()
    victory: Victory = Victory()
    map: Map = field(default_factory=Map)
    places: tuple[Place, ...] = ()
    """Every named position: the map's and the scenario's."""
    passages: tuple[Passage, ...] = ()
    date: datetime.date | None = None
    weather: Weather = "clear"
    daylight: tuple[int, int] | None = None
    """Sunrise and sunset in seconds after midnight. None: always day."""
    annotations: tuple[Annotation, ...] = field(default=(), compare=False)
    """For readers alone: two setups that differ only in these are the same battle."""
    outcomes: tuple[NamedOutcome, ...] = ()
    """In the order of the file. They have no effect on the battle."""
    projection: str | None = field(default=None, compare=False)
    """Where on the earth its metres lie, as a PROJ string. None on a local map."""
    play: Play | None = None
    """Of a saved game."""

    @property
    def turns(self) -> int:
        """How many are played if nobody breaks: every whole one, and at least one."""
        return max(1, self.duration // TURN)

    def under(self, *names: str) -> set[str]:
        """Those forces, and all that are below them."""
        found = set(names)
        while more := {force.name for force in self.forces if force.parent in found} - found:
            found |= more
        return found

    @property
    def men(self) -> dict[str, int]:
        """Each side's, whether they have arrived or not."""
        return {s.name: sum(f.men for f in self.forces if f.side == s.name) for s in self.sides}
