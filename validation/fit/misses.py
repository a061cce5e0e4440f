"""How far the laws, the actions and CDB90 are expected to miss at a point.

Each class sends its battles to the pool when it is made, and reads them when first asked for a
miss. A miss of 1 is worth one law. All the weights are ours.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from battlesim.scenario import library
from battlesim.studies.backtest.edges import drawn_edges
from battlesim.studies.backtest.scores import Facts, Fights, of_known
from battlesim.studies.backtest.trials import Run
from battlesim.studies.stats.intervals import Numbers
from validation import actions, cdb90, judge
from validation.fit.surrogate import Plane, slopes
from validation.laws import LAWS, Figures
from validation.runner import Runner

_LAW_BLUR = 0.04  # A law with this much room counts as a quarter broken.
_AIMED_WINS, _WINS = 0.8, 0.1  # The second is the shortfall that misses by about 1.
_MEAN_RATIO = log(actions.MEAN_RATIOS[1])
_EACH_RATIO = log(actions.FACTOR) / 2**0.5
_BRIER, _LOSS_ERROR, _LOG_OF_A_MEDIAN = 0.02, 0.05, 0.2

STRIDE = 4  # A plain battle is dear, so each pair fights only every fourth row.
_LEAST_SHARE = 1e-3


class Design(NamedTuple):
    """The points that are fought. `runners[i]` fight at `points[i]`, and at its mirror image."""

    points: Numbers
    runners: Sequence[tuple[Runner, Runner]]

    def each(self) -> Iterator[tuple[int, Runner]]:
        """Every runner, with the number of its pair."""
        return ((i, runner) for i, pair in enumerate(self.runners) for runner in pair)

    def plane(self, readings: Iterable[Sequence[float]]) -> Plane:
        """From a reading for `each` runner."""
        pairs = np.array(list(readings), float).reshape(len(self.points), 2, -1)
        return Plane.through(self.points, pairs)


class Laws:
    """About the number of laws that are broken."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._begun = []
        for name, law in LAWS.items():
            fields, room = law.build()
            arms = {}
            for arm, field in fields.items():
                rungs = judge.rungs(design.runners[0][0], name, arm, field)
                # A stride that is prime to the ladder spreads even a few pairs over it.
                arms[arm] = [
                    runner.fight(rungs[7 * (i + 1) % len(rungs)], runner.seeds(1, i), judge.figures)
                    for i, runner in design.each()
                ]
            self._begun.append((arms, room))

    @cached_property
    def _planes(self) -> list[dict[str, Plane]]:
        return [
            {arm: self._design.plane(chain(*begun)) for arm, begun in arms.items()}
            for arms, _ in self._begun
        ]

    def miss(self, point: Numbers) -> float:
        """A law that is far out of reach does not drag the numbers."""
        rooms = [
            room({arm: Figures(*plane.at(point).clip(0, 1)) for arm, plane in planes.items()})
            for planes, (_, room) in zip(self._planes, self._begun, strict=True)
        ]
        return float(expit(-np.array(rooms) / _LAW_BLUR).sum())


class Actions:
    """The real winner's share, and each side's loss over its record."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._begun = {
            name: [actions.begin(runner, name, runner.seeds(1, i)) for i, runner in design.each()]
            for name in library.actions()
        }

    @cached_property
    def _planes(self) -> list[Plane]:
        planes = []
        for name, begun in self._begun.items():
            history = actions.history_of(self._design.runners[0][0], name)
            fought = (actions.Action(name, history, [run]) for run in chain(*begun))
            planes.append(self._design.plane((a.wins, *map(a.ratio, a.sides)) for a in fought))
        return planes

    def miss(self, point: Numbers) -> float:
        """Winners' and losers' losses count both as means and one by one."""
        found = np.array([plane.at(point) for plane in self._planes])
        contested = [name not in actions.UNCONTESTED for name in self._begun]
        shortfall = max(0, _AIMED_WINS - found[contested, 0].clip(0, 1).mean())
        logs = np.log(found[:, 1:].clip(_LEAST_SHARE))
        means, each = _cost(logs.mean(axis=0) / _MEAN_RATIO), _cost(logs / _EACH_RATIO)
        return float(_cost(shortfall / _WINS) + means.sum() + each.mean())


class Table:
    """CDB90, with the unknowns drawn. Each row has its own level, and all share their slopes."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._battles = cdb90.battles("drawn")
        self._facts = Facts.of(self._battles)
        self._pairs = [
            range(row % STRIDE, len(design.points), STRIDE) for row in range(len(self._battles))
        ]
        self._begun = []
        for battle, pairs in zip(self._battles, self._pairs, strict=True):
            self._begun.append(
                [
                    cdb90.fight(runner, battle.situation, runner.seeds(1, i), [edge])
                    for i, edge in zip(pairs, drawn_edges(len(pairs)), strict=True)
                    for runner in design.runners[i]
                ]
            )

    @cached_property
    def _plane(self) -> Plane:
        found = _measures([list(chain(*begun)) for begun in self._begun])
        levels = [
            [row[:, 0].mean(), *(of_known(logs, np.median) for logs in row.T[1:])] for row in found
        ]
        points = self._design.points[list(chain(*self._pairs))]
        return Plane(np.array(levels), slopes(points, found.reshape(len(points), 2, -1)))

    def miss(self, point: Numbers, rows: Sequence[int]) -> float:
        """Only the outcomes of `rows` are read."""
        chance, attacker, defender, *logs = self._plane.at(point).T
        facts, chosen = self._facts, list(rows)
        brier = of_known(facts.brier(chance.clip(0, 1))[chosen], np.mean)
        lost = np.exp([attacker, defender]).T * facts.men
        miss = brier / _BRIER + of_known(facts.loss_error(lost)[chosen], np.mean) / _LOSS_ERROR
        for fought, real in zip(
            logs, (facts.loss_of(1), facts.loss_of(0), facts.hours), strict=True
        ):
            off = of_known(fought[chosen], np.median) - log(of_known(real[chosen], np.median))
            miss += float(_cost(off / _LOG_OF_A_MEDIAN))
        return miss


def _cost(off: Numbers | float) -> Numbers:
    """The square while it is small, and then a straight line: no one figure outweighs the rest."""
    return np.asarray(2 * (np.hypot(1, off) - 1))


def _measures(runs: Sequence[Sequence[Run]]) -> Numbers:
    """By row and run: the verdict; and the logs of the attacker's, the defender's, the winner's and
    the loser's loss, and of the hours."""
    fights = Fights.of(runs)
    sizes = np.dstack([fights.shares, fights.loss_of(1), fights.loss_of(0), fights.hours])
    return np.dstack([fights.verdict, np.log(sizes.clip(_LEAST_SHARE))])
