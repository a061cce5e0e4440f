"""The `combat` section of a volley-groups rulebook. Distances are in table centimetres."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from battlesim.core.protocols.systems import Numbers, Share, every
from battlesim.core.words import Arm, Formation, Leader, Quality, Shelter
from battlesim.rules.combat.contact import check_contact

SmallArm = Literal["musket", "rifle", "carbine"]
Calibre = Literal["light", "field", "heavy"]
Stance = Literal["advancing", "halted", "retiring"]
Failure = Literal["halt", "fall_back", "rout"]

_AnyFire = Literal["weak_group", "smoke", "dispersed_target", "mounted_target", "crossing_target"]
MusketryModifier = Literal[_AnyFire, "first_volley", "short_range", "disordered"]
ArtilleryModifier = Literal[_AnyFire, "column", "enfilade", "square", "bounce_through"]
MeleeModifier = Literal[
    "impetus",
    "flanking",
    "outflanked",
    "disordered",
    "uphill",
    "horse_against_square",
    "horse_against_cover",
]

Percent = Annotated[int, Field(ge=1, le=100)]
Pips = Annotated[int, Field(ge=1, le=6)]


ByShelter = Annotated[dict[Shelter, int], every(Shelter)]
ByFormation = Annotated[dict[Formation, Share], every(Formation)]


class Battalion(Numbers):
    """The standard unit."""

    figures: PositiveInt
    men: PositiveInt


class Troops(Numbers):
    """One grade of troops: figures to a volley group, and morale factor."""

    group: PositiveFloat
    morale: int


class FireNumbers(Numbers):
    """What musketry and artillery share."""

    moved: Share
    weak_group: Annotated[float, Field(gt=0, le=1)]
    hit_group: PositiveInt
    general_sixes: PositiveInt
    smoke_clears: NonNegativeFloat


class Ranges(Numbers):
    """Where a small arm's short and long ranges end."""

    short: PositiveFloat
    long: PositiveFloat

    @model_validator(mode="after")
    def _in_order(self) -> "Ranges":
        if self.short > self.long:
            raise ValueError("short range must not be longer than long range")
        return self


class Musketry(Numbers):
    """Small-arms fire."""

    die_range: Pips
    ranges: Annotated[dict[SmallArm, Ranges], every(SmallArm)]
    mounted_group: PositiveFloat
    modifiers: Annotated[dict[MusketryModifier, int], every(MusketryModifier)]
    cover: ByShelter
    front: ByFormation
    skirmishers: Share
    hurried: Share


class Piece(Numbers):
    """A model gun: the real guns that it stands for, and its crew in figures."""

    guns: PositiveFloat
    crew: PositiveInt


class Band(Numbers):
    """A row of an artillery table: what a piece rolls at any range up to `to`."""

    to: PositiveFloat
    die_range: Pips
    dice: PositiveInt = 1


class Bounce(Numbers):
    """How near behind a line the next unit suffers, and its share of each score."""

    within: NonNegativeFloat
    share: Share


class Artillery(Numbers):
    """Gunfire."""

    piece: Piece
    tables: Annotated[dict[Calibre, tuple[Band, ...]], every(Calibre)]
    modifiers: Annotated[dict[ArtilleryModifier, int], every(ArtilleryModifier)]
    cover: ByShelter
    bounce: Bounce

    @field_validator("tables")
    @classmethod
    def _in_order(cls, tables: dict[Calibre, tuple[Band, ...]]) -> dict[Calibre, tuple[Band, ...]]:
        for calibre, bands in tables.items():
            if not bands or any(near.to >= far.to for near, far in pairwise(bands)):
                raise ValueError(f"the {calibre} table needs its ranges from shortest to longest")
        return tables


class Slope(Numbers):
    """An attack is uphill if it rises this many metres over its last centimetres."""

    rise: PositiveFloat
    over: PositiveFloat


class MeleeNumbers(Numbers):
    """Close combat."""

    contact: PositiveFloat
    die_range: Pips
    groups_per_die: PositiveFloat
    bloodshed: Share
    weight: Annotated[dict[Arm, PositiveFloat], every(Arm)]
    front: ByFormation
    modifiers: Annotated[dict[MeleeModifier, int], every(MeleeModifier)]
    cover: ByShelter
    slope: Slope
    disorder_turns: NonNegativeInt


class FallBack(Numbers):
    """The share of a move that a unit falls back from fire, and from a melee."""

    fire: Share
    melee: Share


class MoraleNumbers(Numbers):
    """When units test, on what, and what follows."""

    test_at: Percent
    retire_at: Percent
    first_step: Percent
    step: Percent
    cover: ByShelter
    general: int
    results: Annotated[
        dict[Stance, Annotated[tuple[Failure, ...], Field(min_length=1)]], every(Stance)
    ]
    halt_short: PositiveFloat
    fall_back: FallBack
    rally_turns: PositiveInt
    beaten: int
    outscored: int
    overrun: int
    leader: Annotated[dict[Leader, int], every(Leader)]
    rally_attempts: PositiveInt
    steady_turns: PositiveInt
    clear: PositiveFloat


class TacticsNumbers(Numbers):
    """When attackers go in, and when defenders open fire."""

    hold_fire: bool = False
    too_far: PositiveFloat
    upper_hand: NonNegativeFloat
    patience: NonNegativeInt
    impatient: NonNegativeFloat
    counter_attack: NonNegativeFloat
    horse_odds: NonNegativeFloat
    horse_odds_on_foot: NonNegativeFloat
    horse_wait: PositiveFloat
    horse_watch: NonNegativeInt


class VolleyNumbers(Numbers):
    """The whole `combat` section."""

    scale: PositiveFloat
    battalion: Battalion
    troops: Annotated[dict[Quality, Troops], every(Quality)]
    levy_grades: NonNegativeInt
    fire: FireNumbers
    musketry: Musketry
    artillery: Artillery
    melee: MeleeNumbers
    morale: MoraleNumbers
    tactics: TacticsNumbers

    @model_validator(mode="after")
    def _contact_is_close(self) -> "VolleyNumbers":
        check_contact("melee.contact", self.melee.contact * self.scale)
        if self.melee.contact >= self.morale.halt_short:
            raise ValueError("morale.halt_short must be more than melee.contact")
        return self


def modifier_table(part: Musketry | Artillery | MeleeNumbers) -> dict[str, int]:
    """All of one kind of combat's die-range modifiers by name, with those for cover."""
    return dict([*part.modifiers.items(), *part.cover.items()])
