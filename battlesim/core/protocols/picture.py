"""What a commander believes, and the protocol by which a doctrine turns that into orders.

A picture is made of dated copies. Nothing in it leads back to the true state of the battle.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import dist
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from battlesim.core.measures import Point
from battlesim.core.orders import Condition, Task
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.ground import Crossing, Ground
from battlesim.core.setup import Sector
from battlesim.core.words import OBEYING, Branch, Do, Leader, Status


class Sighting(NamedTuple):
    """An enemy's unit or an ally's, as somebody saw it at time `seen`."""

    name: str
    branch: Branch
    men: int
    guns: int
    x: float
    y: float
    status: Status
    seen: int
    retreating: bool = False
    moving: bool = False
    engaged: bool = False
    """It was in a melee, or exchanging fire at close range."""

    @property
    def at(self) -> Point:
        """Where it was."""
        return self.x, self.y


def foot_about(enemies: Iterable[Sighting], at: Point) -> int:
    """The formed infantrymen who are believed to stand within a kilometre of a place."""
    return sum(
        enemy.men
        for enemy in enemies
        if enemy.branch == "foot" and enemy.status in OBEYING and dist(enemy.at, at) <= 1000
    )


class Holding(NamedTuple):
    """An objective, and who held it at time `seen`."""

    name: str
    at: Point
    points: float
    holder: str | None
    seen: int


class Gunfire(NamedTuple):
    """Roughly where the nearest firing was last heard, and since when firing has gone on."""

    at: Point
    since: int
    heard: int


class Intercept(NamedTuple):
    """An enemy order that was taken from its rider."""

    to: str
    do: Do
    at: Point
    taken: int


class Weapons(NamedTuple):
    """What his own army's arms can do under the rules in use. He credits the enemy with as much."""

    musket_metres: float
    """How far most of its foot shoot; 0 if they fight only at close quarters, or it has none."""
    gun_metres: float
    """How far most of its batteries carry; 0 if it has none."""
    squares: bool
    """Whether cavalry make infantry form square."""


class Awaited(NamedTuple):
    """One of the scenario's orders that is not known to have arrived: it may be yet to be sent,
    on the road, or lost."""

    task: Task
    due: int | None
    """The hour that it was meant for. None if it waits for news."""
    when: Condition | None = None
    """That news."""


Author = Literal["nobody", "scenario", "superior", "himself", "subordinate"]
"""Who gave a force its order, as its commander sees it."""

Hold = Literal["free", "written", "binding"]
"""How far a scenario's order ties a commander's hands. The engine drops any order to a force
that is `binding`; `written` is for the doctrine to respect."""


@dataclass(slots=True)
class Subordinate:
    """A unit directly under the commander, or a whole command summed up, as he last knew it."""

    name: str
    is_command: bool
    branch: Branch
    """Of a command: that of most of its men."""
    start_men: int
    men: int
    """Those who will still obey."""
    rallying: int
    """Those who are routing or rallying, and may yet come back."""
    guns: int
    has_engineers: bool
    frontage: float
    """The front that it needs in line."""
    at: Point
    parts: Sequence[Point]
    """Of a command: where each of its units stands that still obeys."""
    status: Status
    engaged: bool
    short_of_ammunition: bool
    seen: int
    task: Task | None
    """The last order that he knows it to have been sent, arrived or not."""
    ordered: int
    """When that was."""
    acknowledged: bool
    """It is known to have received that order."""
    settled: bool
    """It is known to have carried that order out, or has none."""
    hold: Hold
    earmarked: bool
    """The scenario has an order for it that is yet to be sent. Of a command, also: it has no
    order itself, and most of its men are in units that have written ones."""
    worth: float = 0.0
    """By the `Forecast`, as it now is."""
    full_worth: float = 0.0
    """The same at the start, of those who have come on the field."""
    by: Author = "nobody"
    """Who gave it its `task`."""
    awaited: Sequence[Awaited] = ()
    retreating: bool = False
    """It has given way, and heeds no orders meanwhile. Of a command: most of its men have."""
    cut_off: bool = False
    """The enemy is on its road to its supply. Of a command: on that of most of its men."""
    sector: Sector | None = None
    facing: Point = 0.0, 0.0
    """A unit vector. Of a command: the mean of its men's, which is shorter if they differ."""
    below: Sequence["Subordinate"] = ()
    """The parts of a command, to which a top commander may write over its head. They are given
    only while it has no order, has ended a `march` or `reserve`, or is in reserve or out of action
    under an order of his own."""


@dataclass(slots=True)
class Picture:
    """All that one commander has to go on."""

    now: int
    name: str
    side: str
    leader: Leader
    at: Point
    is_top: bool
    home: Point
    """The way back: the side's nearest supply place, or else where he started."""
    ends: int
    """When the battle's time runs out."""
    dark: bool
    nightfall: int | None
    """When night next falls; None if it is always day."""
    staff_time: int
    """What it takes him to write one order."""
    order_delay: int
    """What he knows each order to lose, besides that and the ride."""
    ground: Ground
    """The map in his pocket: it shows no broken bridges."""
    broken: Sequence[Crossing]
    """The bridges that he knows to be down."""
    weapons: Weapons
    mission: Task | None
    """The order that he is under."""
    hold: Hold
    """Of his mission. Also `binding` while a superior awaits a binding order."""
    earmarked: bool
    """The scenario has an order for him, or for a superior, that is yet to be sent or may be on
    the road."""
    subordinates: Sequence[Subordinate]
    enemies: Sequence[Sighting]
    allies: Sequence[Sighting]
    """The units of allied armies that he has had word of."""
    objectives: Sequence[Holding]
    needs_all: bool
    """Whether it takes every objective to win."""
    gunfire: Gunfire | None
    intercepts: Sequence[Intercept]
    forecast: Forecast = field(default_factory=Forecast)
    """What he may expect of a fight, under the rules in use."""
    pace: float = 450.0
    """The metres that his foot cover in a turn, off the road and in this weather."""
    awaited: Sequence[Awaited] = ()
    """The scenario's orders to him, or to a superior."""
    sector: Sector | None = None
    quarries: Mapping[str, Point] = field(default_factory=dict)
    """Where he believes the nearest part to be of each enemy force that his mission names."""
    may_quit: bool = True
    """False if his side is never to leave the field."""
    has_main_body: bool = True
    """Whether he commands most of his army, and so has no great neighbour on a flank."""
    pontoons: Sequence[Crossing] = ()
    """Those that he knows to have been laid."""
    is_a_newcomer: bool = False
    """He heads troops who have come on since the start, and no written order is meant for them."""


class Decision(NamedTuple):
    """An order to any force below him; or to the commander himself, which replaces his mission."""

    to: str
    task: Task
    reason: str = ""
    news: int | None = None
    """When what prompted it was seen. None: now."""


class Rest(NamedTuple):
    """How long a commander is to be left in peace, and what is reason enough to disturb him."""

    until: int
    unless: Literal["done", "fighting", "sighting"]
    """Each includes those before it. `done`: a unit of his own has carried out an
    order, or an objective has changed hands. `fighting`: one has come into action or out of it,
    or its status has changed. `sighting`: he knows of more or fewer enemies, or hears firing
    begin after a lull."""
    within: float | None = None
    """With this, it is a `sighting` only if half as many enemies again are so many metres off."""


class Doctrine(Protocol):
    """How a commander decides. One instance serves one headquarters in one battle.

    It may keep an attribute `rest`, a `Rest` or None, which is read after each `decide`.
    """

    name: ClassVar[str]

    def __init__(self, numbers: Any) -> None:
        """`numbers` is an instance of the class's `schema`, if it has one."""

    def pass_down(self, picture: Picture, task: Task) -> Iterable[Decision]:
        """Turn a new mission into orders for his subordinates."""

    def decide(self, picture: Picture) -> Iterable[Decision]:
        """Act on his own. Asked each turn and at each report, unless he is writing or at rest."""
