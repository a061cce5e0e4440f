"""Each side's chance through one battle's day, from many continuations of each moment."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np

from battlesim.battle import Fork, first_seed
from battlesim.core.errors import InputError
from battlesim.core.measures import TURN, clock
from battlesim.core.result import DRAW, Result
from battlesim.scenario import Scenario
from battlesim.studies.errors import StudyError
from battlesim.studies.progress import Watcher, watching
from battlesim.studies.stats.intervals import Estimate, Flags, rate, rate_difference
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import BattleRunner, Job
from battlesim.studies.workers.inputs import Inputs
from battlesim.studies.workers.pool import local_executor

RUNS = 100
MOST_RUNS = 100_000
MOST_STEPS = 18
"""A longer battle is looked at every few turns, and more closely only where it turns."""
MOST_TURNING_POINTS = 5
LEAST_SWING = 0.1
FOREGONE = 0.75
"""The end is no turning point if the winner already had this chance."""
FALSE_ALARM = 0.05
"""The most that the chance may be of calling any noise, in the whole day, a turning point."""

Wins = Mapping[str, Flags]
"""For each side and for a draw, which continuations of one moment ended so."""


@dataclass(frozen=True)
class TurningPoint:
    """After `since` and by `t`, the chance of `side` changed by more than noise explains."""

    since: int
    t: int
    side: str
    change: Estimate
    adjusted: Estimate
    """The same, allowing for all the `comparisons` of the day that it was chosen among."""


@dataclass(frozen=True)
class Odds:
    """`chances` is by time. The battle's end is not among them: its result is known."""

    start: int
    runs: int
    first_seed: int
    chances: Mapping[int, Mapping[str, Estimate]]
    turning_points: Sequence[TurningPoint]
    comparisons: int

    def as_json(self) -> dict[str, Any]:
        return {
            "runs": self.runs,
            "first_seed": self.first_seed,
            "comparisons": self.comparisons,
            "points": [
                {"t": t, "time": clock(self.start, t)}
                | {"wins": {who: chance.as_json("rate") for who, chance in wins.items()}}
                for t, wins in self.chances.items()
            ],
            "turning_points": [
                {"since": point.since, "t": point.t, "time": clock(self.start, point.t)}
                | {"side": point.side, **point.change.as_json("difference")}
                | {"adjusted": point.adjusted.as_json("difference")}
                for point in self.turning_points
            ],
        }


def odds_of(
    scenario: Scenario,
    seed: int,
    fork: Fork | None,
    result: Result,
    n: int | None = None,
    workers: int = 1,
    progress: bool = False,
) -> Odds:
    """The odds through the battle that `seed` and `fork` gave as `result`, from any fork on.

    Every moment is continued with the same seeds, so that a change between two is paired.
    """
    runs = RUNS if n is None else n
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"the odds take from 1 to {MOST_RUNS:,} runs a moment, not {runs:,}")
    first, end = fork.t if fork else 0, result.turns * TURN
    times = [first, *range(first // TURN * TURN + TURN, end + 1, TURN)]
    inputs = Inputs()
    inputs.add(scenario)
    setup = scenario.drawn(first_seed(seed, fork)).setup
    runner = _ForkRunner(inputs, {}, tuple(Fork.of(t, setup, seed, fork) for t in times))
    with (
        watching(progress) as watcher,
        closing(local_executor(runner, workers, watcher.notify)) as executor,
    ):
        seeds = range(seed + 1, seed + 1 + runs)
        moments = _Moments(
            result, scenario.setup.start, times, seeds, Dispatcher(executor), watcher
        )
        points = moments.turning_points()
    wins = moments.wins
    chances = {
        times[moment]: {who: rate(won) for who, won in wins[moment].items()}
        for moment in sorted(wins)[:-1]
    }
    return Odds(scenario.setup.start, runs, seed + 1, chances, points, moments.comparisons)


class _Moments:
    """Who wins the continuations of a battle's moments. A moment is an index into `times`."""

    def __init__(
        self,
        result: Result,
        start: int,
        times: Sequence[int],
        seeds: range,
        dispatcher: Dispatcher,
        watcher: Watcher,
    ) -> None:
        self._winner, self._outcomes = result.winner, (*result.sides, DRAW)
        self._start, self._times, self._seeds = start, times, seeds
        self._dispatcher, self._watcher = dispatcher, watcher
        self._last = last = len(times) - 1
        self._first_steps = range(0, last, ceil(last / MOST_STEPS) or 1)
        # Halving may come to test this many stretches, for each of the two sides.
        self.comparisons = 2 * (2 * last - len(self._first_steps))
        known = {who: np.full(len(seeds), who == result.winner) for who in self._outcomes}
        self.wins: dict[int, Wins] = {last: known}

    def turning_points(self) -> list[TurningPoint]:
        """Continue evenly spaced moments, then halve each stretch in which the battle turns."""
        self._continue(self._first_steps)
        points = self._largest(pairwise(sorted(self.wins)))
        while middles := [(a + b) // 2 for a, b in points if (a + b) // 2 not in self.wins]:
            self._continue(middles)
            narrowed = []
            for a, b in points:
                halves = [(a, (a + b) // 2), ((a + b) // 2, b)] if b - a > 1 else []
                narrowed += [half for half in halves if self._turn_in(*half)] or [(a, b)]
            points = self._largest(narrowed)
        return list(points.values())

    def _continue(self, moments: Sequence[int]) -> None:
        """Fight on from each of these moments with every seed."""
        jobs = [Job(moment, seed) for moment in moments for seed in self._seeds]
        done = (len(self.wins) - 1) * len(self._seeds)
        self._watcher.expect(done, done + len(jobs))
        winners = {}
        for rows in self._dispatcher.fight(iter(jobs), len(jobs)):
            for job, cells in rows:
                if "error" in cells:
                    when = clock(self._start, self._times[job.arm])
                    battle = f"the fork at {when} with the dice of seed {job.seed}"
                    raise StudyError(f"{battle} failed: {cells['error']}")
                winners[job] = cells["winner"]
            self._watcher.advance(len(rows))
        grid = np.array([winners[job] for job in jobs]).reshape(len(moments), len(self._seeds))
        for moment, row in zip(moments, grid, strict=True):
            self.wins[moment] = {who: row == who for who in self._outcomes}

    def _turn_in(self, since: int, until: int) -> TurningPoint | None:
        if until == self._last and self.wins[since][self._winner].mean() >= FOREGONE:
            return None
        swing = turning(self.wins[since], self.wins[until], self.comparisons)
        return swing and TurningPoint(self._times[since], self._times[until], *swing)

    def _largest(self, stretches: Iterable[tuple[int, int]]) -> dict[tuple[int, int], TurningPoint]:
        """The stretches with the largest turning points, in order of time."""
        found = [(stretch, point) for stretch in stretches if (point := self._turn_in(*stretch))]
        found.sort(key=lambda item: -abs(item[1].change.value or 0))
        return dict(sorted(found[:MOST_TURNING_POINTS], key=lambda item: item[0]))


def turning(before: Wins, after: Wins, tests: int) -> tuple[str, Estimate, Estimate] | None:
    """The side whose chance has changed most, if McNemar's exact test says that it has changed.

    The risk of a false alarm is shared among `tests`. Of equal changes, the gain is named.
    """
    from scipy.special import bdtr

    swings = []
    for side in (who for who in before if who != DRAW):
        gained = int((after[side] & ~before[side]).sum())
        lost = int((before[side] & ~after[side]).sum())
        large = abs(gained - lost) >= LEAST_SWING * len(before[side])
        if large and 2 * bdtr(min(gained, lost), gained + lost, 0.5) * tests <= FALSE_ALARM:
            swings.append((abs(gained - lost), gained > lost, side))
    if not swings:
        return None
    side = max(swings, key=lambda swing: swing[:2])[2]
    now, then = after[side], before[side]
    return side, rate_difference(now, then), rate_difference(now, then, tests)


class _ForkRunner(BattleRunner):
    """Fights one scenario. A job's `arm` picks the moment at which it is forked."""

    def scenario(self, arm: int) -> Scenario:
        return super().scenario(0)
