"""What a printed map shows, whether that comes from a scenario or from a battle's records."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Ground
from battlesim.core.setup import Objective, Setup
from battlesim.core.words import Branch
from battlesim.scenario.maps.loaded_map import LoadedMap


@dataclass(frozen=True)
class Piece:
    """A unit or a headquarters. `ahead` is the unit vector that it faces along."""

    label: str
    side: str
    contingent: str | None
    branch: Branch | Literal["hq"]
    at: Point
    is_chief: bool = False
    is_pale: bool = False
    men: int = 0
    ahead: Point = (0, 1)
    formation: str = "line"
    frontage: float = 0.0
    is_broken: bool = False


class Arrow(NamedTuple):
    """The way that a unit has come. It did not choose a `forced` one."""

    unit: Piece
    path: Sequence[Point]
    forced: bool


@dataclass(frozen=True)
class Scene:
    """`objectives` have their present holders, and `pale` says what a pale piece means."""

    setup: Setup
    loaded_map: LoadedMap
    ground: Ground
    subtitle: str
    pieces: Sequence[Piece]
    objectives: Sequence[Objective]
    pale: str
    also_shown: Sequence[Point] = ()
    arrows: Sequence[Arrow] = ()
    caption: str = ""
    surroundings: float = 0.5
    """How far the map may reach beyond the action, as a share of the action's width."""
    focus: Sequence[Point] = ()
    """Where a close-up is wanted. By default, on the largest crowd."""

    @property
    def units(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.branch != "hq"]
