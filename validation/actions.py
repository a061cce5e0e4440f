"""The seven small real actions in `models/actions`, against their records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean, geometric_mean, median
from typing import NamedTuple

from battlesim.core.measures import HOUR, TURN
from battlesim.core.result import Result, SideResult
from battlesim.core.setup import Setup
from battlesim.scenario import library
from battlesim.scenario.record import RECORD_FILE, History, read_record
from validation.runner import Finding, Runner

UNCONTESTED = ("hollabrunn-1805",)
"""The defender's own orders give up the ground, so only the losses count."""

LEAST_WINS = 0.7
MEAN_RATIOS = 0.75, 1.35
FACTOR, LEAST_WITHIN = 2, 10


class Run(NamedTuple):
    """`hours` is to the decision, or else to the end."""

    winner: str
    sides: Mapping[str, SideResult]
    hours: float


class Action(NamedTuple):
    """A record, and the runs of its scenario."""

    name: str
    history: History
    runs: Sequence[Run]

    @property
    def wins(self) -> float:
        """The real winner's share of the runs."""
        return fmean(run.winner == self.history.winner for run in self.runs)

    @property
    def sides(self) -> list[str]:
        """The real winner, and the real loser."""
        return sorted(self.history.losses, key=lambda side: side != self.history.winner)

    def ratio(self, side: str) -> float:
        """Its mean loss over the record. No loss at all counts as one man, to have a logarithm."""
        lost = fmean(run.sides[side].casualties for run in self.runs)
        return max(lost, 1) / self.history.losses[side].men


def begin(runner: Runner, name: str, seeds: range) -> Iterator[Run]:
    """One action's runs."""
    return runner.fight(library.actions()[name], seeds, _run)


def history_of(runner: Runner, name: str) -> History:
    """One action's record."""
    path = library.actions()[name]
    return read_record(path.with_name(RECORD_FILE), runner.load(path))


def fight(runner: Runner, names: Sequence[str], n: int) -> Iterator[Action]:
    """Each action `n` times."""
    begun = {name: begin(runner, name, runner.seeds(n)) for name in names}
    for name, runs in begun.items():
        yield Action(name, history_of(runner, name), list(runs))


def findings(runner: Runner, names: Sequence[str], n: int) -> Iterator[Finding]:
    """Each action, and their sum. The targets are for all seven together."""
    actions = []
    for action in fight(runner, names, n):
        actions.append(action)
        yield _told(action)
    for finding in summed(actions):
        yield finding if len(names) == len(library.actions()) else finding._replace(met=None)


def summed(actions: Sequence[Action]) -> Iterable[Finding]:
    """The actions together, against the targets."""
    if contested := [action.wins for action in actions if action.name not in UNCONTESTED]:
        wins = fmean(contested)
        title = f"The real winner wins {wins:.0%} of {len(contested)} contested actions' runs"
        yield Finding(wins >= LEAST_WINS, f"{title} (target: {LEAST_WINS:.0%})")
    low, high = MEAN_RATIOS
    for i, who in enumerate(("Winners", "Losers")):
        mean = geometric_mean(action.ratio(action.sides[i]) for action in actions)
        title = f"{who} lose {mean:.2f} of their record, as a geometric mean"
        yield Finding(low <= mean <= high, f"{title} (target: {low} to {high})")
    ratios = [action.ratio(side) for action in actions for side in action.sides]
    within = sum(1 / FACTOR <= ratio <= FACTOR for ratio in ratios)
    title = f"{within} of {len(ratios)} ratios lie within {1 / FACTOR} to {FACTOR}"
    yield Finding(within >= LEAST_WITHIN, f"{title} (target: {LEAST_WITHIN})")


def _told(action: Action) -> Finding:
    figures = []
    for side in action.sides:
        real = action.history.losses[side]
        taken = f"{fmean(run.sides[side].prisoners for run in action.runs):,.0f} taken"
        taken += f", really {real.prisoners:,}" if real.prisoners else ""
        figures.append(f"{side} loses {action.ratio(side):.2f} of {real.men:,} ({taken})")
    hours = median(run.hours for run in action.runs)
    figures.append(f"{hours:.1f} hours, really about {action.history.hours:g}")
    title = f"{action.name}: the {action.history.winner} wins {action.wins:.0%}"
    title += ", which does not count" if action.name in UNCONTESTED else ""
    return Finding(None, title, "; ".join(figures))


def _run(result: Result, _: Setup) -> Run:
    seconds = result.turns * TURN if result.decided is None else result.decided
    return Run(result.winner, result.sides, seconds / HOUR)
