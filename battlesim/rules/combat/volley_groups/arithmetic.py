"""The sums of The Corsican Ogre, apart from any field."""

from collections.abc import Iterable, Sequence
from typing import Literal

from battlesim.rules.combat.volley_groups.numbers import Failure, MoraleNumbers

Result = Failure | Literal["pass"]

# For each die range, what each face scores.
_SCORES = [bytes(pips if pips <= top else 0 for pips in range(256)) for top in range(7)]


def volley_groups(figures: float, group: float, weakest: float) -> tuple[int, int]:
    """The full volley groups among `figures`, and the weak one (0 or 1) that may still fire."""
    full, rest = divmod(figures, group)
    return int(full), int(rest >= group * weakest)


def scores(dice: Sequence[int], die_range: int) -> bytes:
    """What each die scores: its pips if it is at or under the die range, else nothing."""
    return bytes(dice).translate(_SCORES[6 if die_range > 6 else die_range if die_range > 0 else 0])


def mean_score(die_range: int) -> float:
    """The hits that one die averages."""
    return sum(scores(range(1, 7), die_range)) / 6


def bounced(scored: Iterable[int], share: float) -> int:
    """The hits that carry through to the next unit back, rounded down gun by gun."""
    return sum(int(score * share) for score in scored)


def casualties(dice: Sequence[int], group: int) -> int:
    """The figures lost to a roll of one die a hit: the different faces in each group."""
    if len(dice) <= group:
        return len(set(dice))
    return sum([len(set(dice[at : at + group])) for at in range(0, len(dice), group)])


def most_sixes(dice: Sequence[int], group: int) -> int:
    """The most sixes in any one group of casualty dice."""
    return max(dice[at : at + group].count(6) for at in range(0, len(dice), group))


def loss_steps(lost: int, figures: int, numbers: MoraleNumbers) -> int:
    """What losing `lost` of an original `figures` takes off the morale factor."""
    beyond = 100 * lost - numbers.first_step * figures
    return 0 if beyond < 0 else 1 + beyond // (numbers.step * figures)


def result(roll: int, factor: int, failures: Sequence[Failure]) -> Result:
    """Read a test off one row of the result table."""
    return "pass" if roll <= factor else failures[min(roll - factor, len(failures)) - 1]
