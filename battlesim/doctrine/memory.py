"""What a thinking commander remembers."""

from collections import deque
from dataclasses import dataclass, field

from battlesim.core.measures import Point
from battlesim.core.orders import Task


@dataclass(slots=True)
class Track:
    """What he has noticed of a force from one look to the next."""

    at: Point
    men: int
    moved: int
    """When it was last seen in a new place."""
    hurt: int
    """When it was last seen to have lost men."""


@dataclass(slots=True)
class Memory:
    """What a commander carries from one picture to the next."""

    tracks: dict[str, Track] = field(default_factory=dict)
    due: dict[str, int] = field(default_factory=dict)
    """When each subordinate should have his last order."""
    repeated: dict[str, Task] = field(default_factory=dict)
    posts: dict[str, Point] = field(default_factory=dict)
    """Where each order to skirmish was meant to put a body."""
    barren: deque[Point] = field(default_factory=lambda: deque(maxlen=3))
    """The last few such spots from which nothing was achieved."""
    guards: set[str] = field(default_factory=set)
    """Those whom he has sent to guard a flank."""
    once_ours: set[str] = field(default_factory=set)
    """The objectives that he has known to be ours."""
    garrisoned: set[str] = field(default_factory=set)
    """Those on which his own troops have stood against the enemy."""
    helping: dict[str, Task] = field(default_factory=dict)
    """The last order that sent each body to stand by another."""
    resting: dict[str, int] = field(default_factory=dict)
    """Until when horse that has charged, or been drawn out of fire, is left where it is."""
    strongest: float = 0.0
    """The most that he has known the enemy before him to be worth."""
    line: dict[str, Point] = field(default_factory=dict)
    """Where each body has stood at its post before the enemy."""
    called_away: dict[str, str] = field(default_factory=dict)
    """The objective that each garrison has been told to leave for a greater."""
    next_commitment: int = 0
    """Until then he waits to see what the last command that he sent in will do."""
    reached: tuple[Task, Task] | None = None
    """His mission, and the farthest step of it that he has seen his troops at."""
    carried_out: Task | None = None
    """His mission, once he has seen it done."""
