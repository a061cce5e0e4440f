"""The battlefield as a rule sees it: to be read, never changed."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Ground, Way
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import Formation, Weapon

WIDEST_CONTACT = 200.0
"""Metres."""


class Aim(NamedTuple):
    """Whom a unit shoots at, from how far, and for what share of its fire."""

    target: Unit
    metres: float
    share: float


class Tactics(Protocol):
    """What a combat system tells the other systems, so that they play to its strengths."""

    @property
    def contact(self) -> float:
        """Enemies this near, by `gap`, fight hand to hand. At most 200 m."""

    @property
    def forms_square(self) -> bool:
        """Whether infantry gain anything by forming square against cavalry."""

    def reach(self, unit: Unit) -> float:
        """The farthest that the unit can shoot with anything; 0 if it cannot."""

    def fighting_range(self, unit: Unit) -> float:
        """How near an attacker comes before it stands and shoots. No less than `contact`."""

    def should_close(self, unit: Unit, enemy: Unit) -> bool:
        """Whether an attacker, having the choice, would now go in hand to hand.

        It is asked at any range, perhaps several times a turn, and must not roll dice.
        """

    def needs_rally(self, unit: Unit) -> bool:
        """Whether a rally could do the unit any good, and is allowed where it stands."""


class Field(Protocol):
    """Every sequence here is in an order that was diced at the start, so it may break ties."""

    @property
    def turn(self) -> int:
        """The turn being played; the first is 1."""

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the two sides."""

    @property
    def ground(self) -> Ground:
        """The map, with its bridges as they are now."""

    @property
    def tactics(self) -> Tactics:
        """The combat system's advice."""

    @property
    def first_shot_in(self) -> int | None:
        """The turn in which anybody first fired or fought."""

    @property
    def dark(self) -> bool:
        """Whether it is night. Twilight is still light."""

    @property
    def listening(self) -> bool:
        """Whether records are kept. If not, spare the work of wording a `note`."""

    def units(self, side: str | None = None) -> Sequence[Unit]:
        """The units on the field, of one side or both."""

    def headquarters(self, side: str | None = None) -> Sequence[Headquarters]:
        """The headquarters on the field, of one side or both."""

    def enemies_near(self, unit: Unit, metres: float) -> list[tuple[float, Unit]]:
        """The enemies within a range, seen or not, each after its `gap`, nearest first."""

    def friends_near(self, unit: Unit, metres: float) -> list[tuple[float, Unit]]:
        """The other units of its side within a range, each after its `gap`, nearest first."""

    def around(self, side: str, x: float, y: float, metres: float) -> Sequence[Unit]:
        """All of a side's units whose front is within a range of a point, and some that are not."""

    def in_contact(self, unit: Unit) -> list[Unit]:
        """The enemies that it can fight hand to hand, nearest first. A river parts them."""

    def can_meet(self, one: Point, other: Point) -> bool:
        """Whether no water lies between two points."""

    def sees(self, unit: Unit, other: Unit) -> bool:
        """Whether ground, light and weather let one unit see another."""

    def aims(
        self, unit: Unit, weapon: Weapon, reach: float, troops_first: bool = False
    ) -> Sequence[Aim]:
        """Whom the unit would shoot at: the target ordered, else the nearest that it can.

        It needs ammunition and a target in sight, before its front, and not masked by friends.
        There is one aim, or none; or two, when an order that changed within the turn divides its
        fire. Multiply the activation's share of fire by the aim's. With `troops_first`, it passes
        over a battery for foot or horse that it can reach.
        """

    def full_move(self, unit: Unit, formation: Formation) -> float:
        """Metres of open ground that the unit covers in a normal turn in `formation`."""

    def attack_range(self, unit: Unit) -> float | None:
        """How far an attacker is from the enemy or the position that it is going for."""

    def admit(self, unit: Unit, way: Way, allowance: float) -> Way:
        """As much of `way` as columns on the road and queues at gates let the unit cover now.

        `allowance` is the effort that it can spend. A march's `way` should run on past that, so
        that a column ahead is found. Asking books the unit's place at each gate that it reaches.
        """

    def line_of_retreat(self, unit: Unit, away_from: Point, metres: float) -> Way | None:
        """Where a `Retreat` would take the unit; None if enemies and ground leave it no way."""

    def home(self, unit: Unit) -> Point:
        """The way back: its side's nearest supply place, or else far behind where it came on."""

    def note(self, actor: str, rule: str, text: str) -> None:
        """Record a ruling, such as a test with its modifiers, for the reader of the log."""
