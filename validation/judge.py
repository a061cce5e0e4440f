"""Putting the laws to a rulebook. With 120 battles an arm, a difference is good to 10 points."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from battlesim.core.result import Result
from battlesim.core.setup import Setup
from validation.field import Field
from validation.laws import LAWS, Arms, Figures
from validation.runner import Finding, Runner

LEAST_KEPT = 18

_ODDS = [0.6 ** (step / 7) for step in range(7, -8, -1)]
_RUNGS = [(min(odds, 1), min(1 / odds, 1)) for odds in _ODDS]  # Shares of blue's and red's foot.
_ROUNDING = 1e-9


class Judgement(NamedTuple):
    """`room` is how far the figures lie on the right side of the law's nearest threshold."""

    name: str
    arms: Arms
    room: float

    @property
    def holds(self) -> bool:
        """A figure that lies on its threshold passes."""
        return self.room >= -_ROUNDING

    def __str__(self) -> str:
        return "; ".join(
            f"{name}: blue wins {arm.blue:.0%}, red loses {arm.red_lost:.0%} "
            f"({arm.red_taken:.0%} taken)"
            for name, arm in self.arms.items()
        )


def judge(runner: Runner, names: Sequence[str], n: int) -> Iterator[Judgement]:
    """Fight `n` battles in each arm; on a ladder, as many at each odds, and one at least."""
    begun = []
    for name in names:
        fields, room = LAWS[name].build()
        arms = {arm: _fight(runner, name, arm, field, n) for arm, field in fields.items()}
        begun.append((name, arms, room))
    for name, arms, room in begun:
        means = {arm: Figures(*map(fmean, zip(*rows, strict=True))) for arm, rows in arms.items()}
        yield Judgement(name, means, room(means))


def findings(runner: Runner, names: Sequence[str], n: int) -> Iterator[Finding]:
    """Each law, and their count."""
    failed = []
    for one in judge(runner, names, n):
        failed += [] if one.holds else [one.name]
        yield Finding(one.holds, f"{one.name}: {LAWS[one.name].text}", str(one))
    kept = len(names) - len(failed)
    title = f"{kept} of {len(names)} laws hold (target: {LEAST_KEPT} of {len(LAWS)})"
    met = kept >= LEAST_KEPT if len(names) == len(LAWS) else None
    yield Finding(met, title, f"not {', '.join(failed)}" if failed else "")


def rungs(runner: Runner, name: str, arm: str, field: Field) -> list[Path]:
    """The scenarios of one arm: one for each odds of a ladder, or else one alone."""
    odds = _RUNGS if LAWS[name].ladder else [(1.0, 1.0)]
    return [runner.saved(field.weakened(*r), name, f"{arm}-{i}") for i, r in enumerate(odds)]


def _fight(runner: Runner, name: str, arm: str, field: Field, n: int) -> Iterator[Figures]:
    folders = rungs(runner, name, arm, field)
    each = max(1, n // len(folders))
    return chain.from_iterable(
        [runner.fight(at, runner.seeds(each, i * each), figures) for i, at in enumerate(folders)]
    )


def figures(result: Result, _: Setup) -> Figures:
    """What the laws read of one battle."""
    red, winner = result.sides["red"], result.winner
    lost, taken = red.casualties / red.men, red.prisoners / red.men
    return Figures(float(winner == "blue"), float(winner == "red"), lost, taken)
