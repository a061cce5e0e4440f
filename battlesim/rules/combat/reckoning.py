"""The sums that the tabletop systems' forecasts share. All of them are ours.

Fire goes by the square of numbers (Lanchester's law), so troops who hit twice as hard, or bear
twice as much, are worth only the square root of two in men.
"""

from math import sqrt

from battlesim.core.measures import HOUR, TURN

TURNS_AN_HOUR = HOUR / TURN
_MOST = 10.0  # No one advantage counts for more.
_LOGISTIC = 1.7  # The logistic curve that is nearest to the normal one has this slope.


def times(one: float, other: float) -> float:
    """A ratio that stays within bounds, since a rulebook may make either figure nothing."""
    if one <= 0 or other <= 0:
        return _MOST if one > 0 else 1 / _MOST if other > 0 else 1.0
    return min(max(one / other, 1 / _MOST), _MOST)


def chance_of(score: int, sides: int = 6) -> float:
    """That a die shows so much or more."""
    return min(max(sides + 1 - score, 0), sides) / sides


def by_fire_and_steel(fire: float, melee: float) -> float:
    """What troops are worth whose fire tells `fire` times as much as their enemy's, and who
    count for `melee` times their number hand to hand. Each is half the fight."""
    return sqrt(sqrt(fire) * melee)


def stamina(bears: float) -> float:
    """How much of an enemy's fire troops outlast, if they give way with this share lost."""
    return 1 - (1 - bears) ** 2


def even_odds(opening: float, bears: float, edge: float = 1.0) -> float:
    """The attackers to each defender at which both would give way together.

    Each defender first fells `opening` attackers. After that an attacker's fire tells `edge` times
    as much as his. Both give way when they have lost the share that they can bear.
    """
    lasts = stamina(bears)
    return (opening + sqrt(opening**2 * (1 - lasts) + lasts**2 / edge)) / lasts


def steepness(blows: float) -> float:
    """How surely numbers tell in a fight that is decided by so many chance blows on a side."""
    luck = sqrt(2 / blows)  # The deviation of the logarithm of the ratio of two such counts.
    return 2 * _LOGISTIC / luck
