"""The wargamer's words, as the scenario files spell them.

They are literal strings, not enums: they key rulebook tables and fill records as they stand.
"""

from typing import Literal

Arm = Literal[
    "infantry",
    "light_infantry",
    "mixed",
    "light_cavalry",
    "heavy_cavalry",
    "foot_artillery",
    "horse_artillery",
    "engineers",
]
CAVALRY = frozenset({"light_cavalry", "heavy_cavalry"})
ARTILLERY = frozenset({"foot_artillery", "horse_artillery"})

Branch = Literal["foot", "horse", "guns"]
"""How an arm gets over the ground. Mixed brigades and engineers go as foot."""

Trait = Literal["rifles", "skirmishers", "ancien_regime", "levy", "heavy_guns"]
Quality = Literal["militia", "poor", "average", "good", "elite"]
Leader = Literal["poor", "average", "good", "excellent"]
Formation = Literal["line", "column", "march_column", "square", "open_order"]
Fatigue = Literal["fresh", "tired", "exhausted"]
Weapon = Literal["small_arms", "guns"]
Aspect = Literal["front", "flank", "rear"]

Status = Literal[
    "absent",  # has not arrived
    "steady",
    "shaken",  # near its limit, but still obeys and fights
    "spent",  # out of the fight for good, in good order; takes no more orders
    "routing",
    "rallying",  # has stopped running and is forming again
    "fled",  # ran off the field; its men count as routing, not as casualties
    "destroyed",  # has no men left
]
OBEYING = frozenset({"steady", "shaken"})
ON_FIELD = frozenset({"steady", "shaken", "spent", "routing", "rallying"})

Do = Literal[
    "advance", "support", "hold", "reserve", "march", "withdraw", "screen", "bombard", "bridge"
]
ATTACKING = frozenset({"advance", "support"})
NEED_TARGET = frozenset({"advance", "support", "march", "bombard", "bridge"})

FeatureKind = Literal[
    "road",
    "track",
    "river",
    "stream",
    "bridge",
    "ford",
    "woods",
    "village",
    "marsh",
    "lake",
    "hill",
    "wall",
    "earthwork",
    "place",
]
LONG_FEATURES = frozenset({"road", "track", "river", "stream"})
"""They run across the map, and so do not say where anything is."""
Shelter = Literal["woods", "village", "wall", "earthwork"]
Cover = Literal["none", Shelter]
ALL_ROUND = frozenset({"village", "earthwork"})
"""The cover whose garrison has no flank, and must be fought for at close quarters."""
Weather = Literal["clear", "rain", "mud", "fog", "snow"]


def branch_of(arm: Arm) -> Branch:
    """The branch that `arm` belongs to."""
    return "horse" if arm in CAVALRY else "guns" if arm in ARTILLERY else "foot"
