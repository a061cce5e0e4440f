"""The `combat` section of an odds-table rulebook. The shipped one explains each number."""

from typing import Annotated, Literal, Self

from pydantic import Field as Bounds
from pydantic import (
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from battlesim.core.protocols.field import WIDEST_CONTACT
from battlesim.core.protocols.systems import Numbers, Share, every
from battlesim.core.words import Arm, Formation, Leader, Quality, Shelter
from battlesim.rules.combat.odds_table.table import read_odds, read_result

Situation = Literal[
    "flank",
    "rear",
    "charge",
    "horse_against_square",
    "horse_against_cover",
    "foot_against_square",
    "engineers_against_works",
    "uphill",
    "bad_footing",
    "general",
    "levy",
    "shaken",
    "out_of_supply",
    "out_of_ammunition",
]
FireSituation = Literal["enfilade", "battery", "shaken"]

Pips = Annotated[int, Bounds(ge=1, le=6)]
ByFormation = Annotated[dict[Formation, float], every(Formation)]
ByShelter = Annotated[dict[Shelter, float], every(Shelter)]


class Strength(Numbers):
    """The steps of the standard unit, and the men and the guns that make one."""

    standard: PositiveFloat
    men: Annotated[dict[Arm, PositiveFloat], every(Arm)]
    guns: PositiveFloat


class Shifts(Numbers):
    """Columns in a unit's favour."""

    quality: Annotated[dict[Quality, float], every(Quality)]
    attacking_in: ByFormation
    defending_in: ByFormation
    cover: ByShelter
    situation: Annotated[dict[Situation, float], every(Situation)]
    strongpoints: dict[Shelter, PositiveFloat]
    obstacle: NonNegativeFloat
    uphill: PositiveFloat
    blown_turns: NonNegativeInt


class Guns(Numbers):
    """Bombardment."""

    per_die: PositiveFloat
    hits_on: dict[PositiveInt, Pips] = Bounds(min_length=1)
    heavy: PositiveFloat
    horse: PositiveFloat


class Skirmishers(Numbers):
    """The fire of foot, short of close combat."""

    dice: NonNegativeFloat
    light: NonNegativeFloat
    ancien_regime: NonNegativeFloat
    hits_on: Pips
    metres: PositiveFloat
    rifle_metres: PositiveFloat
    cartridges: Share


class FireNumbers(Numbers):
    """All fire at a distance."""

    hit: NonNegativeFloat
    guns: Guns
    skirmishers: Skirmishers
    target: ByFormation
    cover: ByShelter
    situation: Annotated[dict[FireSituation, float], every(FireSituation)]


class MoraleNumbers(Numbers):
    """What follows from losses and defeat."""

    rating: Annotated[dict[Quality, int], every(Quality)]
    general: int
    charged: int
    shaken_at: Share
    breaks_at: Share
    retreat: PositiveFloat
    halt_turns: NonNegativeInt
    cornered: NonNegativeFloat
    pursuit: NonNegativeFloat
    general_falls: Share

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.shaken_at > self.breaks_at:
            raise ValueError("shaken_at must not be more than breaks_at")
        return self


class RallyNumbers(Numbers):
    """Running, and being rallied."""

    clear: NonNegativeFloat
    safe: NonNegativeFloat
    broken: int
    leader: Annotated[dict[Leader, int], every(Leader)]
    turns: PositiveInt


class TacticsNumbers(Numbers):
    """When attackers go in."""

    odds: PositiveFloat
    patience: NonNegativeInt
    impatient: PositiveFloat
    near: PositiveFloat
    horse_wait: PositiveFloat
    gun_range: Share


class OddsNumbers(Numbers):
    """The whole `combat` section. Distances are metres."""

    contact: float = Bounds(gt=0, le=WIDEST_CONTACT)
    strength: Strength
    table: dict[str, list[str]] = Bounds(min_length=2)
    shifts: Shifts
    fire: FireNumbers
    morale: MoraleNumbers
    rally: RallyNumbers
    tactics: TacticsNumbers

    @field_validator("table")
    @classmethod
    def _readable(cls, table: dict[str, list[str]]) -> dict[str, list[str]]:
        headings: dict[float, str] = {}
        for odds, cells in table.items():
            if (twin := headings.setdefault(read_odds(odds), odds)) != odds:
                raise ValueError(f"{twin} and {odds} are the same odds")
            if len(cells) != 6:
                raise ValueError(f"column {odds} needs 6 results, but has {len(cells)}")
            for cell in cells:
                read_result(cell)
        return table
