"""Written orders: what is to be done, and how and when it is sent."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from battlesim.core.measures import Point, bearing
from battlesim.core.words import Do, Formation


@dataclass(frozen=True, slots=True)
class Place:
    """A position in metres, and its name if it has one."""

    at: Point
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Task:
    """What an order asks for. Times are seconds from the scenario's start."""

    do: Do
    target: Place | str | None = None
    """A position, or the name of a force of either side."""
    via: tuple[Point, ...] = ()
    after: str | None = None
    """The force to follow in the order of march."""
    start: int | None = None
    until: int | None = None
    then: "Task | None" = None
    """What follows when this is done or expires."""
    formation: Formation | None = None
    """To go in. None: whatever the drill calls for."""
    abreast: tuple[str, ...] = ()
    """The forces that an `advance` goes in with. It deploys out of range, and waits for them."""
    halts_for: int | None = None
    """The order ends, out of range, if so many enemy foot stand about an `advance`'s goal."""
    across: bool = False
    """It goes across country, however far."""
    facing: Point | None = None
    """The way to face at its post, as a unit vector. None: to the enemy, or as its neighbours."""
    objective: Point | None = None
    """What the whole attack is for, of which this `advance` may be only a wing."""

    def steps(self) -> Iterator["Task"]:
        """This, and each that follows it."""
        step: Task | None = self
        while step is not None:
            yield step
            step = step.then

    @property
    def bearing(self) -> float | None:
        """Its `facing`, as it would be written."""
        return None if self.facing is None else round(bearing(*self.facing), 6) % 360

    @property
    def last(self) -> "Task":
        """The step that ends it."""
        return self if self.then is None else self.then.last


@dataclass(frozen=True, slots=True)
class Condition:
    """What the sender must believe before he writes an order."""

    kind: Literal["enemy_near", "holds", "lost", "shaken", "arrived", "received", "hears_guns"]
    subject: str | None = None
    """The force that is `shaken` or has `arrived`, or the order that was `received`."""
    place: Place | None = None
    """For `enemy_near`, `holds`, `lost` and `arrived`. Without it `arrived` means on the field."""
    within: float = 1000.0
    """Metres, for `enemy_near`."""


@dataclass(frozen=True, slots=True)
class Order:
    """An order from one force to another, both named as in `Setup.forces`."""

    name: str
    to: str
    sender: str
    task: Task
    sent: int | None = None
    """When writing starts; may be negative. With `when` too, the earliest time."""
    when: Condition | None = None
    delay: int = 0
    lost: bool = False
    copies: int = 1
    courier_via: tuple[Point, ...] = ()
    binding: bool = False
    unforeseen: bool = False
    """No commander knows of it before it is sent."""
    stands_for: str | None = None
    """The draft that a player has sent it for. Whoever waits on that waits on this."""

    @property
    def names(self) -> set[str]:
        """Those that its receipt answers for."""
        return {self.name, self.stands_for or self.name}

    @property
    def standing(self) -> bool:
        """Whether the recipient has it from the start."""
        return self.sent is None and self.when is None

    @property
    def carried(self) -> bool:
        """Whether it goes by courier."""
        return not self.standing and self.sender != self.to
