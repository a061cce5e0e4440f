"""The numbers of a doctrine. models/doctrines/balanced.yaml says what each one means."""

from typing import Annotated

from pydantic import NonNegativeFloat, PositiveFloat

from battlesim.core.protocols.systems import Numbers, Share, every
from battlesim.core.words import Leader


class Temper(Numbers):
    """Chances are those of the rules' own `Forecast`."""

    attacks_at: Share
    sure_at: Share
    calls_off_at: Share
    last_minutes: NonNegativeFloat
    preparation_minutes: NonNegativeFloat
    reserve_share: Share

    reinforces_at: Share
    overrides_at: Share
    charges_at: Share
    pursuit_metres: NonNegativeFloat

    withdraws_at: Share
    beaten_share: Share

    patience_minutes: Annotated[dict[Leader, PositiveFloat], every(Leader)]
    planning_leaders: frozenset[Leader]
    turning_leaders: frozenset[Leader] = frozenset()
    bold_leaders: frozenset[Leader]
    guns_minutes: NonNegativeFloat
    override_guns_minutes: NonNegativeFloat | None
