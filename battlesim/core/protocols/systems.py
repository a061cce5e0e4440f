"""The three kinds of rule system, and the rulebook that puts one of each together.

A system is a class. One instance serves one battle, and keeps the system's own currency.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Protocol, get_args, runtime_checkable

from pydantic import AfterValidator, BaseModel, ConfigDict
from pydantic import Field as Bounds

from battlesim.core.dice import Dice
from battlesim.core.measures import Point
from battlesim.core.protocols.field import Field, Tactics
from battlesim.core.protocols.ground import Going
from battlesim.core.protocols.outcomes import Move, Outcome
from battlesim.core.units import Headquarters, Unit
from battlesim.core.words import Formation

Kind = Literal["command", "movement", "combat"]


class Numbers(BaseModel):
    """The base of a system's section of a rulebook: a pydantic model of all its numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def every(words: Any) -> AfterValidator:
    """For `Annotated[dict[Words, ...], every(Words)]`: refuse a table that leaves a word out."""

    def check(table: dict[str, Any]) -> dict[str, Any]:
        if missing := [word for word in get_args(words) if word not in table]:
            raise ValueError(f"needs an entry for {', '.join(missing)}")
        return table

    return AfterValidator(check)


Share = Annotated[float, Bounds(ge=0, le=1)]


@dataclass(slots=True)
class Activation:
    """Some units act: they move, then fight, then both sides' morale is tested.

    Shares are of a normal turn; each system converts them to its own actions or volleys.
    """

    units: Sequence[Unit] = ()
    move: float = 0.0
    """Their share of movement. With none, they may still `reform`."""
    fire: float = 0.0
    """Their share of fire. The combat system says what movement (`Unit.moved`) takes from it."""
    reform: bool = False
    """They may turn and change formation, even with no share of movement."""
    reaction: bool = False
    """They may `reform` even in contact, and it takes nothing from their fire."""
    close: bool = False
    """They may move into contact."""
    melee: bool = False
    """Those in contact fight hand to hand."""
    pursuit: bool = False
    """The engine's own activation of units that have caught their quarry in a `FollowUp`."""
    in_supply: bool = False
    """None of them may move out of supply."""
    rally: Sequence[Unit] = ()
    """These units may rally, after the fighting."""
    generals: Sequence[tuple[Headquarters, Unit | None]] = ()
    """First, each commander joins this unit, or leaves his. He stays until he is moved again."""
    urge: Sequence[Unit] = ()
    """The commander of each sends an ADC to urge it on, if he sees it and can spare one."""


class System(Protocol):
    """What all three kinds have."""

    name: ClassVar[str]
    """What a rulebook's `system` key calls it."""
    schema: ClassVar[type[Numbers]]

    def __init__(self, numbers: Any, field: Field, dice: Dice) -> None:
        """`numbers` is an instance of `schema`. No unit is on the field yet."""


@runtime_checkable
class CommandSystem(System, Protocol):
    """Who acts, in what order, and how much."""

    @property
    def grants_rallies(self) -> bool:
        """Whether its activations say who rallies. If not, the combat system does."""

    def activations(self) -> Iterator[Activation]:
        """One turn's activations. Each is played before the next is asked for.

        A choice between units goes by what they know (`Unit.threat`), not by the true field.
        """


@runtime_checkable
class MovementSystem(System, Protocol):
    """Where units end up. It owns stacking, and can close to any combat system's contact."""

    def moves(self, activation: Activation) -> Iterable[Move]:
        """The moves of the activated units, all worked out from the field as it stands."""

    def retreat(self, unit: Unit, away_from: Point, metres: float) -> Move | None:
        """A forced move; None if enemies and ground leave no way."""

    def follow_up(self, unit: Unit, to: Point | Unit, metres: float) -> Move | None:
        """A move to won ground, or into contact with a beaten enemy; None if there is none."""

    def full_move(self, unit: Unit, formation: Formation) -> float:
        """Metres of open ground that the unit covers in a normal turn in `formation`."""

    def attack_range(self, unit: Unit) -> float | None:
        """How far an attacker is from the enemy or the position that it is going for."""

    def going(self, unit: Unit) -> Going:
        """The ground as the unit finds it."""


@runtime_checkable
class CombatSystem(System, Tactics, Protocol):
    """What fighting does. The outcomes of each call are applied together, after it returns.

    It may also have any of these:

    - `forecast`, a `Forecast`, by which generals judge a fight.
    - `fights_on = True`: the battle goes on after an army gives way, until the armies have parted.
    - `worth(unit)`: a unit's fighting value as it now is, by which a rescue is then judged.
    - `reads_effectiveness = True`: it applies `Unit.effectiveness` itself. Otherwise the engine
      weights its losses.
    """

    def fight(self, activation: Activation) -> Iterable[Outcome]:
        """The fire of the activated units."""

    def melee(self, activation: Activation) -> Iterable[Outcome]:
        """The close combats of the activated units, once the fire and its tests are settled."""

    def morale(self) -> Iterable[Outcome]:
        """The tests that the fire or the close combat just applied has called for."""

    def rally(self, units: Sequence[Unit]) -> Iterable[Outcome]:
        """A rally that the command system has granted."""

    def end_turn(self, rallies: bool) -> Iterable[Outcome]:
        """Move those who run or retire. With `rallies`, also rally whoever this system would."""


@dataclass(frozen=True)
class Section:
    """A system's class, with the numbers that a rulebook gives it."""

    system: type[Any]
    numbers: Numbers


class Calibration(Numbers):
    """What turns any combat system's fight into a day of battle. The defaults change nothing."""

    pace: float = Bounds(default=1.0, gt=0, le=1)
    """The share of its fire that a unit gives in a turn, and the chance that an attack is ready."""
    casualties: Share = 1.0
    """The share of the men lost who are killed, wounded or taken. The rest are strays."""
    pursuit: float = Bounds(default=0.0, ge=0, lt=1)
    """The share of a broken army's strays, routers and overtaken men who are taken."""
    nerve: float = Bounds(default=1.0, gt=0, le=100)
    """Multiplies the odds of every break point: at 0.5, a half becomes a third."""
    form: float = Bounds(default=0.0, ge=0, le=2)
    """The standard deviation of the log of each army's form of the day."""
    form_in_combat: float = Bounds(default=1.0, ge=0, le=2)
    """The power to which form counts in the men lost. It counts in full in break points."""


TABLETOP = Calibration()


@dataclass(frozen=True)
class Rulebook:
    """One system of each kind."""

    name: str
    command: Section
    movement: Section
    combat: Section
    title: str = ""
    author: str = ""
    calibration: Calibration = TABLETOP
