"""How near predictions came, and how near three simple rules come without any simulation.

Intervals are 95%, from resampling the table's battles: they say how much the score owes to which
battles happen to be in it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from battlesim.studies.backtest.battle_table import PastBattle
from battlesim.studies.backtest.trials import Run
from battlesim.studies.stats.intervals import Estimate, Numbers

_RESAMPLES, _AT_ONCE = 2000, 50
_VERDICTS = {"attacker": 1.0, "draw": 0.5, "defender": 0.0}
_SHORTEST_HOURS = 1 / 60

Scores = dict[str, Estimate]


class Prediction(NamedTuple):
    """Shares of the runs, and medians in men and hours."""

    attacker_wins: float
    defender_wins: float
    attacker_casualties: int
    defender_casualties: int
    hours: float

    @classmethod
    def of(cls, battle: PastBattle, runs: Sequence[Run]) -> "Prediction":
        """The prediction that `runs` make. Of `battle` it reads only the two strengths."""
        situation = battle.situation
        return cls(
            sum(run.winner == "attacker" for run in runs) / len(runs),
            sum(run.winner == "defender" for run in runs) / len(runs),
            round(median(run.attacker_loss for run in runs) * situation.attacker.men),
            round(median(run.defender_loss for run in runs) * situation.defender.men),
            round(median(run.hours for run in runs), 2),
        )


@dataclass(frozen=True)
class Facts:
    """A row for each battle, and a column for each side. What is not recorded is NaN."""

    men: Numbers
    verdict: Numbers
    """1 if the attacker won, 0 if the defender did, and a half for a draw."""
    lost: Numbers
    hours: Numbers

    @classmethod
    def of(cls, battles: Sequence[PastBattle]) -> "Facts":
        """The recorded facts of `battles`, in their order."""
        situations, outcomes = [b.situation for b in battles], [b.outcome for b in battles]
        return cls(
            np.array([(s.attacker.men, s.defender.men) for s in situations], float),
            np.array([_VERDICTS.get(o.winner or "") for o in outcomes], float),
            np.array([(o.attacker_casualties, o.defender_casualties) for o in outcomes], float),
            np.array([o.hours for o in outcomes], float),
        )

    def loss_of(self, verdict: float) -> Numbers:
        """The share lost by the winners, with 1; or by the losers, with 0."""
        return _share_of(self.lost / self.men, self.verdict, verdict)

    def brier(self, chance: Numbers) -> Numbers:
        """Each battle's squared error, given the attacker's chance."""
        return (chance - self.verdict) ** 2

    def loss_error(self, lost: Numbers) -> Numbers:
        """Each army's absolute log error. No loss at all counts as one man."""
        return np.abs(np.log(np.maximum(lost, 1) / np.maximum(self.lost, 1)))

    def hours_error(self, hours: Numbers) -> Numbers:
        """Each battle's absolute log error."""
        return np.abs(np.log(np.maximum(hours, _SHORTEST_HOURS) / self.hours))


@dataclass(frozen=True)
class Fights:
    """A row for each battle, and a column for each of its runs."""

    verdict: Numbers
    shares: Numbers
    """The share of each army that was lost; the last axis is the two sides."""
    hours: Numbers

    @classmethod
    def of(cls, runs: Sequence[Sequence[Run]]) -> "Fights":
        """Each battle's runs as arrays. All must have the same number of runs."""
        return cls(
            np.array([[_VERDICTS[run.winner] for run in some] for some in runs]),
            np.array([[(run.attacker_loss, run.defender_loss) for run in some] for some in runs]),
            np.array([[run.hours for run in some] for some in runs]),
        )

    def only(self, rows: list[int]) -> "Fights":
        """The fights of the battles in `rows`."""
        return Fights(self.verdict[rows], self.shares[rows], self.hours[rows])

    def loss_of(self, verdict: float) -> Numbers:
        """The share lost by each run's winner, with 1; or by its loser, with 0."""
        return _share_of(self.shares, self.verdict, verdict)


def _share_of(shares: Numbers, verdicts: Numbers, wanted: float) -> Numbers:
    defender = np.where(verdicts == 1 - wanted, shares[..., 1], np.nan)
    return np.where(verdicts == wanted, shares[..., 0], defender)


def scores(battles: Sequence[PastBattle], runs: Sequence[Sequence[Run]]) -> dict[str, Any]:
    """The model's scores, with those of the `references` and the `actual` medians beside them.

    A score is left out where the table has no outcomes for it; with none at all, there is nothing.
    """
    # Sorted, so that the order of the rows cannot move an interval.
    order = sorted(range(len(battles)), key=lambda index: repr(battles[index][1:]))
    facts = Facts.of([battles[index] for index in order])
    fights = Fights.of([runs[index] for index in order])
    errors = _scored(
        facts,
        fights.verdict.mean(axis=1),
        np.median(fights.shares, axis=1) * facts.men,
        np.median(fights.hours, axis=1),
    )
    if not errors:
        return {}
    return {
        **errors,
        **_medians(fights.loss_of(1), fights.loss_of(0), np.median(fights.hours, axis=1)),
        "actual": _medians(facts.loss_of(1), facts.loss_of(0), facts.hours),
        "references": _references(facts),
    }


def _scored(
    facts: Facts, chance: Numbers | None, lost: Numbers | None, hours: Numbers | None
) -> Scores:
    found = {
        "brier": None if chance is None else _resampled(facts.brier(chance), np.nanmean),
        "loss_error": None if lost is None else _resampled(facts.loss_error(lost), np.nanmedian),
        "hours_error": None
        if hours is None
        else _resampled(facts.hours_error(hours), np.nanmedian),
    }
    return {name: score for name, score in found.items() if score is not None}


def _medians(winners: Numbers, losers: Numbers, hours: Numbers) -> Scores:
    given = {"winner_loss": winners, "loser_loss": losers, "hours": hours}
    found = {name: _resampled(values, np.nanmedian) for name, values in given.items()}
    return {name: score for name, score in found.items() if score is not None}


def _references(facts: Facts) -> dict[str, Scores]:
    """Whatever a reference learns from the table, it learns from the other rows."""
    share = _from_the_others(facts.lost / facts.men, np.median)
    hours = _from_the_others(facts.hours, np.median)
    squares = facts.men**2
    # The smaller army fights until it has lost what losers do; the square law gives the rest.
    broken = np.minimum(_from_the_others(facts.loss_of(0), np.median), 1)
    spent = squares.min(axis=1) * (1 - (1 - broken) ** 2)
    lost = facts.men - np.sqrt(np.maximum(squares - spent[:, None], 0))
    found = {
        "base_rate": _scored(facts, _from_the_others(facts.verdict, np.mean), None, None),
        "constant_share": _scored(facts, None, share[:, None] * facts.men, hours),
        "lanchester": _scored(facts, squares[:, 0] / squares.sum(axis=1), lost, None),
    }
    return {name: scored for name, scored in found.items() if scored}


def _from_the_others(values: Numbers, statistic: Callable[[Numbers], Any]) -> Numbers:
    others = (np.delete(values, index, axis=0) for index in range(len(values)))
    return np.array([of_known(some, statistic) for some in others])


def of_known(values: Numbers, statistic: Callable[[Numbers], Any]) -> float:
    """`statistic` of the values that are not NaN; NaN if there are none."""
    known = values[~np.isnan(values)]
    return float(statistic(known)) if known.size else float("nan")


def _resampled(values: Numbers, statistic: Callable[..., Any]) -> Estimate | None:
    """Whole battles are resampled, since a battle's two armies, and its runs, go together."""
    values = values.reshape(len(values), -1)
    values = values[~np.isnan(values).all(axis=1)]
    if not len(values):
        return None
    random = np.random.default_rng(0)
    picks = random.integers(len(values), size=(_RESAMPLES // _AT_ONCE, _AT_ONCE, len(values)))
    resampled = [statistic(values[some].reshape(_AT_ONCE, -1), axis=1) for some in picks]
    low, high = np.quantile(resampled, (0.025, 0.975))
    return Estimate(of_known(values, statistic), float(low), float(high))


def scores_as_json(found: Mapping[str, Any]) -> dict[str, Any]:
    """Each estimate as its `value`, `low` and `high`."""
    return {
        name: score.as_json("value") if isinstance(score, Estimate) else scores_as_json(score)
        for name, score in found.items()
    }
