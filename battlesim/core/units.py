"""Units and headquarters as they stand in a battle. Only the engine changes them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf, sqrt

from battlesim.core.measures import Point
from battlesim.core.words import (
    Arm,
    Aspect,
    Branch,
    Do,
    Formation,
    Leader,
    Quality,
    Status,
    Trait,
)

# Metres of front for each man. A file is 0.56 m and three deep (sourced); the rest is ours:
# a brigade in line stands in two lines with intervals, and horsemen take twice the room.
_FRONT_PER_MAN: dict[Formation, float] = {
    "line": 0.12,
    "column": 0.06,
    "march_column": 0.01,
    "square": 0.06,
    "open_order": 0.2,
}
_NARROW = frozenset({"column", "square"})
_MOVEMENTS = frozenset({"march", "advance", "withdraw"})
_FRONT_PER_GUN = 15.0  # Sourced: 11-18 m.
_MEN_A_GUN = 100  # Ours.
_NARROWEST = 20.0
A_HANDFUL = 300
"""Ours: fewer men than this do not trouble ten times their number."""
_MOST_LINES = 8
WIDEST = 1200.0
"""A unit too large for this front forms more lines."""
FORMS_UP = 1000.0
"""Ours: an attack deploys this far from the enemy, beyond the worst of his guns."""


@dataclass(slots=True, eq=False)
class Intent:
    """What a unit is trying to do now: one step of its order."""

    do: Do
    goal: Point | None = None
    """Where it is to go, or to shoot. None: it stays where it is, or goes where `follow` goes."""
    via: tuple[Point, ...] = ()
    """The waypoints still ahead."""
    follow: "Unit | None" = None
    """The friend that it supports, or marches after."""
    quarry: "Unit | None" = None
    """The enemy that the order names. `goal` is where it was last seen."""
    formation: Formation | None = None
    """The formation that the scenario gave it, kept until danger calls for another."""
    done: bool = False
    """It has got there. `goal` is now the post that it took up, and returns to if driven off."""
    is_last: bool = True
    """No step of the order follows."""
    across: bool = False
    """It keeps off the roads."""
    facing: Point | None = None
    """The way that it is told to face at its post."""
    short_of: Point | None = None
    """An enemy before whom it forms up, `FORMS_UP` metres off, until its neighbours are level."""
    expects: Point | None = None
    """Where an attack has been told that the enemy is, though it may not see him."""
    gone_in: bool = False
    """It has waited for its neighbours, and now attacks."""

    @property
    def is_under_way(self) -> bool:
        """Whether it has somewhere yet to go. Troops who have had no order have nowhere."""
        return not self.done and (self.goal is not None or self.follow is not None)

    @property
    def doing(self) -> Do:
        """As `do`, but troops who have come to the end of a movement hold their ground."""
        return "hold" if self.done and self.do in _MOVEMENTS else self.do

    @property
    def of_the_leader(self) -> "Intent":
        """The intent of whomever it supports, at any remove, or else its own."""
        intent = self
        for _ in range(_MOST_LINES):  # Two may be told to support each other.
            if intent.do != "support" or intent.follow is None:
                break
            intent = intent.follow.intent
        return intent

    @property
    def attacks(self) -> bool:
        """Whether it is advancing, or supports one who is."""
        return self.of_the_leader.doing == "advance"


@dataclass(slots=True, eq=False)
class Headquarters:
    """A commander and his staff."""

    name: str
    side: str
    leader: Leader
    x: float
    y: float
    parent: "Headquarters | None" = field(default=None, repr=False)
    subordinates: "tuple[Headquarters, ...]" = field(default=(), repr=False)
    units: "tuple[Unit, ...]" = field(default=(), repr=False)
    """Its own units that are on the field, without those of its subordinates."""
    present: bool = True
    fallen: bool = False
    """The commander is hit or taken, and nobody has taken over yet."""
    leading: "Unit | None" = field(default=None, repr=False)
    """The unit that he is with in person."""


@dataclass(slots=True, eq=False)
class Unit:
    """A brigade or a battery: a front of `frontage` metres, centred on (x, y)."""

    name: str
    side: str
    arm: Arm
    branch: Branch
    command: Headquarters = field(repr=False)
    start_men: int
    men: int
    """With the colours now. Always `start_men` less `casualties` and `stragglers`."""
    x: float
    y: float
    guns: int = 0
    horse: int = 0
    """The mounted part of a mixed unit, at the start."""
    traits: frozenset[Trait] = frozenset()
    quality: Quality = "average"
    """As it fights now: exhaustion and hunger lower it, so rules must read it afresh."""
    leader: Leader = "average"
    casualties: int = 0
    """All whom the fighting has taken from the ranks, `strays` among them."""
    prisoners: int = 0
    """Those of its `casualties` who were taken."""
    stragglers: int = 0
    fx: float = 0.0
    fy: float = 1.0
    """(fx, fy) is the unit vector that it faces along."""
    came_facing: Point = 0.0, 1.0
    """The same, as it came on the field."""
    formation: Formation = "line"
    frontage: float = 0.0
    status: Status = "steady"

    intent: Intent = field(default_factory=lambda: Intent("hold"))
    """Governs this turn's whole steps: a test, a rung, a square. See `spells`."""
    spells: tuple[tuple[Intent, float], ...] = ()
    """Empty, unless the intent changed within this turn: then each one and its share of the turn.

    `intent` is then one of them, diced by share.
    """
    threat: "Unit | None" = field(default=None, repr=False)
    """The nearest enemy that it saw at the last sighting, not counting those who run."""
    cavalry_threat: "Unit | None" = field(default=None, repr=False)
    """The same among cavalry, if any was within 700 m."""
    assaulting: "Unit | None" = field(default=None, repr=False)
    """The enemy that it has closed with of its own will, until that melee is fought."""
    general: Headquarters | None = field(default=None, repr=False)
    """The commander who is with it in person."""
    moved: float = 0.0
    """The share of a normal turn's movement spent this turn, since it last could fire."""
    pace: float = 1.0
    """What darkness, weather and fatigue leave of its movement."""
    cartridges: float = inf
    """Turns of small-arms fire left."""
    shot: float = inf
    """Turns of gunfire left."""
    supplied: bool = True
    encircled: bool = False
    """It is the enemy who keeps it from being `supplied`, and not only a broken bridge."""
    effectiveness: float = 1.0
    """What its men are worth in combat, beyond their `quality`."""
    fatigue: float = 0.0
    """0 when fresh, and 1 or more when exhausted."""
    retreating: bool = False
    """Its command or its army has given way, and it heeds no orders meanwhile."""
    strays: int = 0
    """Those of its `casualties` who are unhurt, and whom no result counts."""

    # Each is the number of a turn: the last in which it was so.
    halted_in: int = -9
    moved_in: int = -9
    fired_in: int = -9
    under_fire_in: int = -9
    melee_in: int = -9
    urged_in: int = -9
    """Its commander's ADC is with it, urging it on."""

    at: Point = field(init=False)
    """(x, y), the centre of its front."""
    stood_at: Point = field(init=False)
    """The last ground that it took up, before any rout, repulse or retreat."""
    berth: float = field(init=False)
    """Half the front that it keeps clear of friends."""

    def __post_init__(self) -> None:
        self.dress()
        self.stood_at = self.at

    def dress(self) -> None:
        """Work out what follows from its position, strength and formation."""
        self.at = self.x, self.y
        self.frontage = front = self.frontage_in(self.formation)
        deploying = self.formation in _NARROW or (
            self.intent.done and self.formation == "march_column"
        )
        self.berth = (self.frontage_in("line") if deploying else front) / 2

    @property
    def muster(self) -> int:
        """Its men, had there been no fighting. Combat systems take its size from this."""
        return self.start_men - self.stragglers

    def frontage_in(self, formation: Formation) -> float:
        """The front that it would take up in `formation`."""
        if self.branch == "guns":
            front = 0.0 if formation == "march_column" else self.guns * _FRONT_PER_GUN
        else:
            front = self.men * _FRONT_PER_MAN[formation] * (2 if self.branch == "horse" else 1)
        return _NARROWEST if front < _NARROWEST else WIDEST if front > WIDEST else front

    def berth_in(self, formation: Formation) -> float:
        """Half the front that it would keep clear: a column or a square leaves room to deploy."""
        return self.frontage_in("line" if formation in _NARROW else formation) / 2

    def nearest_to(self, x: float, y: float) -> Point:
        """The point of its front that is nearest to (x, y)."""
        half = self.frontage / 2
        along = (x - self.x) * self.fy - (y - self.y) * self.fx
        along = half if along > half else -half if along < -half else along
        return self.x + along * self.fy, self.y - along * self.fx


def gap(a: Unit, b: Unit) -> float:
    """The range between two units: from the centre of either to the other's front, if shorter."""
    dx, dy = b.x - a.x, b.y - a.y
    fx, fy = b.fx, b.fy
    one, past = dx * fx + dy * fy, abs(dx * fy - dy * fx) - b.frontage * 0.5
    one = one * one + past * past if past > 0.0 else one * one
    fx, fy = a.fx, a.fy
    other, past = dx * fx + dy * fy, abs(dx * fy - dy * fx) - a.frontage * 0.5
    other = other * other + past * past if past > 0.0 else other * other
    return sqrt(one if one < other else other)


def aspect(attacker: Unit, target: Unit) -> Aspect:
    """Which face of `target` the attacker's centre is before. A square is all front.

    Front and rear spread outward at 45 degrees from the ends of the target's line.
    """
    if target.formation == "square":
        return "front"
    dx, dy = attacker.x - target.x, attacker.y - target.y
    ahead = dx * target.fx + dy * target.fy
    past = abs(dx * target.fy - dy * target.fx) - target.frontage / 2
    if past > abs(ahead):
        return "flank"
    return "front" if ahead >= 0 else "rear"


def is_a_handful(units: Iterable[Unit], against: int) -> bool:
    """Whether they are too few to trouble so many men."""
    men = 0
    for unit in units:
        men += unit.men + unit.guns * _MEN_A_GUN
    return men < A_HANDFUL and 10 * men < against
