"""The numbers of a doctrine. models/doctrines/balanced.yaml says what each one means."""

from pydantic import NonNegativeFloat, PositiveFloat

from battlesim.core.protocols.systems import Numbers, Share
from battlesim.core.words import Leader


class Temper(Numbers):
    """Odds are ratios of believed strengths."""

    reserve_share: Share
    reserve_metres: NonNegativeFloat
    commit_odds: PositiveFloat
    relief_share: Share
    worn_share: Share
    flank_metres: NonNegativeFloat
    pursuit_metres: NonNegativeFloat

    forming_up_metres: PositiveFloat
    least_odds: NonNegativeFloat
    skirmish_minutes: NonNegativeFloat
    skirmish_share: Share
    assault_odds: PositiveFloat
    call_off_odds: NonNegativeFloat
    last_minutes: NonNegativeFloat

    beaten_share: Share
    beaten_odds: NonNegativeFloat
    retreat_metres: PositiveFloat

    bold_leaders: frozenset[Leader]
    guns_minutes: NonNegativeFloat

    override_odds: PositiveFloat
    override_guns_minutes: NonNegativeFloat | None

    horseman_worth: PositiveFloat
    gun_worth: NonNegativeFloat
    shaken_worth: Share
    cover_worth: PositiveFloat
    skirmisher_risk: PositiveFloat
    skirmish_metres: NonNegativeFloat
    close_metres: PositiveFloat
    sector_metres: PositiveFloat
    march_metres: PositiveFloat
    stale_minutes: PositiveFloat
    patience_minutes: PositiveFloat
