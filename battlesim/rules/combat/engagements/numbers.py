"""The `combat` section of an engagements rulebook. A die is given by its sides."""

from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from battlesim.core.protocols.field import WIDEST_CONTACT
from battlesim.core.protocols.systems import Numbers, Share, every
from battlesim.core.words import Formation, Leader, Quality, Shelter, Trait

Sides = Annotated[int, Field(ge=2, le=100)]
BrigadeArm = Literal[
    "infantry", "light_infantry", "engineers", "mixed", "light_cavalry", "heavy_cavalry"
]


class Troops(Numbers):
    """The dice of one quality."""

    combat: Sides
    skirmish: Sides
    morale: Sides


class Brigade(Numbers):
    """The standard brigade of one arm."""

    men: PositiveFloat
    dice: NonNegativeFloat
    hits: PositiveInt
    assault: NonNegativeFloat = 0
    """More dice when it assaults."""
    skirmish: int = 0
    morale: int = 0
    """`skirmish` and `morale` add sides to its dice for those."""


class Battery(Numbers):
    """The standard battery."""

    guns: PositiveFloat
    hits: PositiveInt


class Bombardment(Numbers):
    """`needs` is the score that hits at one square, at two, and so on."""

    needs: list[PositiveInt] = Field(min_length=1)
    foot: Sides
    horse: Sides
    heavy: Sides
    exposed: dict[Formation, int]
    """Taken off the score that is needed against a target in this formation."""


class Skirmish(Numbers):
    """`traits` add sides to the die, which never grows past `best`."""

    against_cavalry: Sides
    traits: dict[Trait, int]
    best: Sides
    cartridges: NonNegativeFloat


class Fighting(Numbers):
    """But for `needs` and `guns`, each is the most dice that a standard brigade may roll."""

    needs: PositiveInt
    guns: Sides
    against_cover: NonNegativeFloat
    cover: dict[Shelter, Literal["assault", "always"]]
    infantry_against_cavalry: NonNegativeFloat
    cavalry_against_infantry: NonNegativeFloat
    infantry_pursued: NonNegativeFloat
    formations: dict[Formation, NonNegativeFloat]
    cartridges: NonNegativeFloat


class Rally(Numbers):
    """`clear` is in squares. `leader` is added to the roll of the unit that he leads."""

    needs: PositiveInt
    clear: NonNegativeInt
    commander: Annotated[dict[Leader, Sides], every(Leader)]
    leader: Annotated[dict[Leader, int], every(Leader)]


class TacticsNumbers(Numbers):
    """The players' choices. Distances are in squares."""

    odds: NonNegativeFloat
    patience: NonNegativeInt
    pursuit: NonNegativeFloat


class EngagementNumbers(Numbers):
    """`square`, `contact` and `same_square` are metres, and `actions` those of a normal turn."""

    square: PositiveFloat
    contact: float = Field(gt=0, le=WIDEST_CONTACT)
    same_square: NonNegativeFloat
    actions: PositiveFloat
    troops: Annotated[dict[Quality, Troops], every(Quality)]
    brigades: Annotated[dict[BrigadeArm, Brigade], every(BrigadeArm)]
    battery: Battery
    shaken: Share
    bombardment: Bombardment
    skirmish: Skirmish
    engagement: Fighting
    rally: Rally
    tactics: TacticsNumbers

    @model_validator(mode="after")
    def _parts_the_sides(self) -> Self:
        if 2 * self.contact > self.square:
            raise ValueError("contact may be half a square at most")
        return self
