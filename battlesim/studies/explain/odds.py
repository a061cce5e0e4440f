"""Each side's chance through one battle's day, from many continuations of each moment."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np

from battlesim.battle import Fork
from battlesim.core.errors import InputError
from battlesim.core.measures import TURN, clock
from battlesim.core.result import DRAW, Result
from battlesim.scenario import Scenario
from battlesim.studies.errors import StudyError
from battlesim.studies.progress import watching
from battlesim.studies.stats.intervals import Estimate, Flags, rate, rate_difference
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import Job, Kit
from battlesim.studies.workers.inputs import Inputs
from battlesim.studies.workers.pool import crew_of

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


@dataclass(frozen=True)
class Odds:
    """`chances` is by time. The battle's end is not among them: its result is known."""

    start: int
    runs: int
    first_seed: int
    chances: Mapping[int, Mapping[str, Estimate]]
    turning_points: Sequence[TurningPoint]

    def as_json(self) -> dict[str, Any]:
        return {
            "runs": self.runs,
            "first_seed": self.first_seed,
            "points": [
                {"t": t, "time": clock(self.start, t)}
                | {"wins": {who: chance.as_json("rate") for who, chance in wins.items()}}
                for t, wins in self.chances.items()
            ],
            "turning_points": [
                {"since": point.since, "t": point.t, "time": clock(self.start, point.t)}
                | {"side": point.side, **point.change.as_json("difference")}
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
    """Of the battle that `seed` and `fork` gave as `result`; of a fork, from its time on.

    Every moment is continued with the same seeds, so that a change between two is paired.
    """
    runs = RUNS if n is None else n
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"the odds take from 1 to {MOST_RUNS:,} runs a moment, not {runs:,}")
    first, end = fork.t if fork else 0, result.turns * TURN
    times = [first, *range(first // TURN * TURN + TURN, end + 1, TURN)]
    inputs = Inputs()
    inputs.add(scenario)
    kit = _Forker(inputs, {}, tuple(Fork.of(t, scenario.setup, seed, fork) for t in times))
    outcomes = (*result.sides, DRAW)
    last = len(times) - 1
    wins: dict[int, Wins] = {last: {who: np.full(runs, who == result.winner) for who in outcomes}}
    with watching(progress) as watcher, closing(crew_of(kit, workers, watcher.notify)) as crew:
        dispatcher = Dispatcher(crew)

        def look_at(moments: Sequence[int]) -> None:
            jobs = [Job(moment, seed + 1 + run) for moment in moments for run in range(runs)]
            done = (len(wins) - 1) * runs
            watcher.expect(done, done + len(jobs))
            winners = {}
            for rows in dispatcher.fight(iter(jobs), len(jobs)):
                for job, cells in rows:
                    if "error" in cells:
                        when = clock(scenario.setup.start, times[job.arm])
                        battle = f"the fork at {when} with the dice of seed {job.seed}"
                        raise StudyError(f"{battle} failed: {cells['error']}")
                    winners[job] = cells["winner"]
                watcher.advance(len(rows))
            grid = np.array([winners[job] for job in jobs]).reshape(len(moments), runs)
            for moment, row in zip(moments, grid, strict=True):
                wins[moment] = {who: row == who for who in outcomes}

        look_at(range(0, last, ceil(last / MOST_STEPS) or 1))
        # Halving may come to test this many stretches, for each of the two sides.
        tests = 2 * (2 * last - (len(wins) - 1))

        def turns(stretch: tuple[int, int]) -> TurningPoint | None:
            if stretch[1] == last and wins[stretch[0]][result.winner].mean() >= FOREGONE:
                return None
            swing = turning(wins[stretch[0]], wins[stretch[1]], tests)
            return swing and TurningPoint(times[stretch[0]], times[stretch[1]], *swing)

        def largest(stretches: Sequence[tuple[int, int]]) -> dict[tuple[int, int], TurningPoint]:
            found = [(stretch, point) for stretch in stretches if (point := turns(stretch))]
            found.sort(key=lambda item: -abs(item[1].change.value or 0))
            return dict(sorted(found[:MOST_TURNING_POINTS], key=lambda item: item[0]))

        points = largest(list(pairwise(sorted(wins))))
        while middles := [(a + b) // 2 for a, b in points if (a + b) // 2 not in wins]:
            look_at(middles)
            narrowed = []
            for a, b in points:
                halves = [(a, (a + b) // 2), ((a + b) // 2, b)] if b - a > 1 else []
                narrowed += [half for half in halves if turns(half)] or [(a, b)]
            points = largest(narrowed)
    chances = {
        times[moment]: {who: rate(won) for who, won in wins[moment].items()}
        for moment in sorted(wins)[:-1]
    }
    return Odds(scenario.setup.start, runs, seed + 1, chances, list(points.values()))


def turning(before: Wins, after: Wins, tests: int) -> tuple[str, Estimate] | None:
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
    return side, rate_difference(after[side], before[side])


class _Forker(Kit):
    """Its arms are the moments of one scenario."""

    def scenario(self, arm: int) -> Scenario:
        return super().scenario(0)
