"""The `combat` section of a disorder-points rulebook. Distances are in table centimetres."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from battlesim.core.protocols.systems import Numbers, Share, every
from battlesim.core.words import Branch, Formation, Quality
from battlesim.rules.combat.contact import check_contact

Range = Literal["muskets", "rifles", "horse_guns", "field_guns", "heavy_guns"]
FireModifier = Literal["skirmishers", "ancien_regime", "deployed_guns", "open_order", "engineers"]
Advantage = Literal[
    "terrain",
    "fewer_points",
    "general",
    "infantry_defending",
    "heavy_against_light",
    "flank_or_rear",
    "against_open_order",
    "against_march_column",
]

Score = Annotated[int, Field(ge=1, le=7)]
"""The least that a d6 must show; 7 never happens."""


class Standard(Numbers):
    """The units that play exactly as the article says: men of foot and of horse, and guns."""

    foot: PositiveFloat
    horse: PositiveFloat
    guns: PositiveFloat


class Troops(Numbers):
    """The points that a grade counts beyond its own, and what is added to rolls to disorder it."""

    points: float
    roll: int = 0


class FireNumbers(Numbers):
    """Skirmishing and gunfire."""

    dice: PositiveInt
    hit_on: Score
    modifiers: Annotated[dict[FireModifier, int], every(FireModifier)]
    save_on: Score
    disorder_on: tuple[Score, ...]
    """The score that causes a disorder point after one hit, two hits, and so on."""
    ranges: Annotated[dict[Range, PositiveFloat], every(Range)]
    moved: Share
    formations: Annotated[dict[Formation, Share], every(Formation)]

    @model_validator(mode="after")
    def _covers_every_hit(self) -> Self:
        if len(self.disorder_on) < self.dice:
            raise ValueError(f"disorder_on needs a score for each of 1 to {self.dice} hits")
        return self


class CloseCombatNumbers(Numbers):
    """Close combat."""

    contact: PositiveFloat
    dice: PositiveInt
    hit_on: Score
    advantages: Annotated[dict[Advantage, NonNegativeInt], every(Advantage)]
    dice_less_points: bool = False
    loser_points: NonNegativeInt
    through_friends: NonNegativeInt
    fall_back: Annotated[dict[Branch, PositiveFloat], every(Branch)]
    draw_off: PositiveFloat
    slope: PositiveFloat
    slope_over: PositiveFloat


class RallyNumbers(Numbers):
    """How far from the enemy a unit must be, and the points that each face of the die removes."""

    clear: NonNegativeFloat
    removes: tuple[NonNegativeInt, ...] = Field(min_length=6, max_length=6)


class TacticsNumbers(Numbers):
    """Where attackers stand, and at what chance of winning they go in."""

    stand_at: Annotated[float, Field(gt=0, le=1)]
    horse_wait: PositiveFloat
    chance: Share
    patience: NonNegativeInt
    impatient: Share
    support: Share


class DisorderNumbers(Numbers):
    """The whole `combat` section."""

    scale: PositiveFloat
    by_size: bool = True
    standard: Standard
    removed_at: PositiveInt
    shaken_at: PositiveFloat
    troops: Annotated[dict[Quality, Troops], every(Quality)]
    fire: FireNumbers
    close_combat: CloseCombatNumbers
    rally: RallyNumbers
    tactics: TacticsNumbers

    @model_validator(mode="after")
    def _playable(self) -> Self:
        check_contact("close_combat.contact", self.close_combat.contact * self.scale)
        for quality, troops in self.troops.items():
            if troops.points >= self.removed_at:
                raise ValueError(f"troops.{quality}.points must be less than removed_at")
        return self
