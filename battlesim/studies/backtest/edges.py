"""One army's edge over the other in all but numbers: read from a row's ratings, or else drawn.

A table gives men, guns and ground. It leaves out troops, leaders, surprise and plans, which the
judged ratings rate. So a row without them is fought with ratings that are drawn.
"""

from collections.abc import Iterable, Sequence
from math import ceil, floor, fsum
from statistics import NormalDist
from typing import Any, NamedTuple, get_args

from battlesim.core.words import Leader, Quality
from battlesim.studies.backtest.battle_table import RATINGS

# Measured on the ratings of CDB90, and on none of its outcomes.
MEAN, SPREAD = 1.3, 3.2
"""The mean and the standard deviation of the sum of a row's ratings. Generals mostly attack when
they have an edge."""
LEADERSHIP_SHARE = 0.22
"""The slope of the rating of leadership on that sum, through the origin."""

# Ours, and chosen with the scores in view. An edge is given as effectiveness, which decides who
# gives way and hardly who bleeds: in the table, winners lose men nearly as fast as losers do.
_EFFECTIVENESS_A_POINT = 1.17
_MOST_POINTS = 5
# Ours: where form is diced, it stands for the same things, so an edge is quality and form instead.
_GRADES_A_POINT = 0.5
_FORM_A_POINT = 0.25  # Standard deviations, to the one side and from the other.
_MOST_FORM = 1.5

_QUALITIES: tuple[Quality, ...] = get_args(Quality)
_LEADERS: tuple[Leader, ...] = get_args(Leader)


class Edge(NamedTuple):
    """An army's lead, in points of rating: in all, and in leadership alone."""

    points: float = 0.0
    leadership: float = 0.0

    @classmethod
    def rated(cls, ratings: Sequence[float]) -> "Edge":
        """The attacker's, by a row's ratings."""
        return cls(fsum(ratings), ratings[RATINGS.index("leadership")])

    @classmethod
    def drawn(cls, quantile: float) -> "Edge":
        """The attacker's, if this share of all battles would give him less."""
        points = NormalDist(MEAN, SPREAD).inv_cdf(quantile)
        return cls(points, points * LEADERSHIP_SHARE)

    def of(self, side: str) -> "Edge":
        """The attacker's edge as one side has it."""
        return self if side == "attacker" else Edge(-self.points, -self.leadership)

    def for_side(self, dices_form: bool) -> dict[str, float]:
        """The settings of the side that has this edge."""
        if not self.points:
            return {}
        if dices_form:
            return {"form": _within(self.points * _FORM_A_POINT, _MOST_FORM)}
        worth = _EFFECTIVENESS_A_POINT ** _within(self.points, _MOST_POINTS)
        return {"effectiveness": round(worth, 3)}

    def for_force(self, arm: str, dices_form: bool = False) -> dict[str, str]:
        """The grades of one of its forces, where they are not average."""
        grades = {"leader": _graded(_LEADERS, self.leadership)}
        if arm != "hq" and dices_form:
            grades["quality"] = _graded(_QUALITIES, self.points * _GRADES_A_POINT)
        return {key: grade for key, grade in grades.items() if grade != "average"}

    def as_changes(self, forces: Iterable[tuple[str, str, str]]) -> dict[str, Any]:
        """The overrides that give it to an unrated battle. A force is its name, side and arm."""
        changes: dict[str, Any] = {}
        for name, side, arm in forces:
            own = self.of(side)
            changes |= {f"sides.{side}.{k}": v for k, v in own.for_side(False).items()}
            changes |= {f"forces.{name}.{k}": v for k, v in own.for_force(arm).items()}
        return changes


def drawn_edges(runs: int) -> list[Edge]:
    """An edge for each run: the middle of each equal part of the whole spread, so that a few runs
    stand for all of it."""
    return [Edge.drawn((run + 0.5) / runs) for run in range(runs)]


def _graded(grades: tuple[str, ...], lead: float) -> str:
    """A lead of one grade lifts the better side; a second lowers the other; and so on."""
    index = grades.index("average") + ceil(floor(lead + 0.5) / 2)
    return grades[max(0, min(len(grades) - 1, index))]


def _within(value: float, most: float) -> float:
    return max(-most, min(most, value))
