"""The `combat` section of an efficiency-boxes rulebook. Distances are in table inches."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from battlesim.core.protocols.systems import Numbers, Share, every
from battlesim.core.words import Arm, Formation, Leader, Quality, Shelter
from battlesim.rules.combat.contact import check_contact

Armament = Literal["musket", "rifle", "light", "field", "heavy"]
Target = Literal["dispersed", "square", "enfiladed"]
MeleeModifier = Literal[
    "second_rank",
    "march_column",
    "open_order",
    "flank",
    "shaken",
    "levy",
    "horse_against_foot",
    "horse_against_square",
    "horse_against_cover",
]

PERCENTAGE_DICE = 100


class Row(Numbers):
    """A row of a table, which holds for any value up to `to`."""

    to: PositiveFloat


def _ascending(rows: Sequence[Row]) -> Sequence[Row]:
    if not rows or any(low.to >= high.to for low, high in pairwise(rows)):
        raise ValueError("needs one row or more, from the lowest `to` to the highest")
    return rows


class Efficiency(Row):
    """The factor that a roll of the percentage dice gives."""

    factor: NonNegativeInt


class Band(Row):
    """The share of the points that tells at a range."""

    share: PositiveFloat


Bands = Annotated[tuple[Band, ...], AfterValidator(_ascending)]


class Regiment(Numbers):
    """The standard unit: its stands, and its men if on foot or on horseback."""

    stands: PositiveInt
    foot: PositiveInt
    horse: PositiveInt


class Battery(Numbers):
    """The standard battery: its stands in a melee, and its guns."""

    stands: PositiveInt
    guns: PositiveInt


class NormalTurn(Numbers):
    """The volleys in a share of fire of 1, and the actions in a share of movement of 1."""

    volleys: PositiveFloat
    actions: NonNegativeFloat


class FireNumbers(Numbers):
    """Musketry and gunfire."""

    normal_turn: NormalTurn
    efficiency: Annotated[tuple[Efficiency, ...], AfterValidator(_ascending)]
    front: Annotated[dict[Formation, NonNegativeFloat], every(Formation)]
    skirmishers: NonNegativeFloat
    battery: NonNegativeFloat
    ranges: Annotated[dict[Armament, Bands], every(Armament)]
    cover: Annotated[dict[Shelter, Share], every(Shelter)]
    target: Annotated[dict[Target, NonNegativeFloat], every(Target)]

    @model_validator(mode="after")
    def _covers_every_roll(self) -> Self:
        if self.efficiency[-1].to != PERCENTAGE_DICE:
            raise ValueError(f"the efficiency table must end at {PERCENTAGE_DICE}")
        return self


class Hold(Numbers):
    """The chance that holding on costs a marker and these points."""

    chance: Share
    points: NonNegativeInt


class MoraleNumbers(Numbers):
    """Grades and their modifiers are per cent."""

    grade: Annotated[dict[Quality, int], every(Quality)]
    marker: int = Field(le=0)
    leader: Annotated[dict[Leader, int], every(Leader)]
    levy: int
    general: int
    general_hit: Share
    hold: Hold
    fall_back: PositiveFloat
    shaken_at: PositiveInt
    logistics: Share


class Losses(Numbers):
    """The points that each of a pair of stands loses."""

    loser: PositiveInt
    winner: NonNegativeInt


class MeleeNumbers(Numbers):
    """Close assault."""

    sides: int = Field(ge=2, le=PERCENTAGE_DICE)
    contact: PositiveFloat
    losses: Losses
    modifiers: Annotated[dict[MeleeModifier, int], every(MeleeModifier)]
    arm: Annotated[dict[Arm, int], every(Arm)]
    quality: Annotated[dict[Quality, int], every(Quality)]
    cover: Annotated[dict[Shelter, int], every(Shelter)]
    fall_back: PositiveFloat
    halt_turns: NonNegativeInt
    trapped: NonNegativeInt


class TacticsNumbers(Numbers):
    """Where attackers stand, and when they go in."""

    stand_at: float = Field(gt=0, le=1)
    horse_wait: PositiveFloat
    foot_odds: NonNegativeFloat
    horse_odds: NonNegativeFloat
    pressed_odds: NonNegativeFloat


class BoxesNumbers(Numbers):
    """The whole `combat` section."""

    scale: PositiveFloat
    regiment: Regiment
    battery: Battery
    boxes: PositiveInt
    vulnerability: Annotated[dict[Quality, tuple[PositiveInt, ...]], every(Quality)]
    fire: FireNumbers
    morale: MoraleNumbers
    melee: MeleeNumbers
    tactics: TacticsNumbers

    @model_validator(mode="after")
    def _playable(self) -> Self:
        lengths = {len(row) for row in self.vulnerability.values()}
        if len(lengths) > 1 or 0 in lengths:
            raise ValueError("the rows of vulnerability must be equally long, and not empty")
        check_contact("melee.contact", self.melee.contact * self.scale)
        return self
