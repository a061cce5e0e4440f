"""Carrying a search out, with a study's workers and store, and confirming it on fresh seeds."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from battlesim.battle import ARGUMENTS, altered
from battlesim.core.errors import InputError, Problem, unknown
from battlesim.inputs.entries import Origin
from battlesim.inputs.names import Spellings
from battlesim.inputs.quantities import share
from battlesim.scenario import Scenario, load
from battlesim.studies.collecting import Machines, RunCollector, collecting
from battlesim.studies.conduct import conduct
from battlesim.studies.errors import StudyError
from battlesim.studies.plan.arms import Arm, Asked, Plan
from battlesim.studies.plan.design import design
from battlesim.studies.progress import watching
from battlesim.studies.results import Study
from battlesim.studies.search import spending
from battlesim.studies.search.result import Goal, Search
from battlesim.studies.search.space import space
from battlesim.studies.stats.intervals import Numbers
from battlesim.studies.store.folder import Store
from battlesim.studies.store.manifest import Manifest

BUDGET, LEAST_BUDGET, MOST_BUDGET = 1000, 20, 1_000_000
BEST = "best"
"""The name of the confirmation's changed arm."""
_CONFIRMING = 0.15
"""The share of the budget for each arm of the confirmation. Ours."""
_BIASED = (
    "these are the trials of a search, which dropped arms for their results, so their figures are "
    "biased; its answer is the study within this folder whose name begins `confirmed`"
)


@dataclass(frozen=True)
class Request:
    """What `search` takes, apart from the scenario and the machines. It says what each means."""

    goal: str
    over: Mapping[str, Any]
    lowest: bool
    latest: bool
    at_least: str | float | None
    budget: int
    seed: int
    is_typed: bool = False

    def name(self, key: str) -> str:
        """What the user calls an argument."""
        return f"--{'for' if key == 'goal' else key.replace('_', '-')}" if self.is_typed else key

    def error(self, key: str, cause: str) -> InputError:
        return InputError(Problem(cause, self.name(key)))


def search(
    scenario: Scenario | str | os.PathLike[str],
    goal: str,
    over: Mapping[str, Any],
    *,
    lowest: bool = False,
    latest: bool = False,
    at_least: str | float | None = None,
    budget: int = BUDGET,
    seed: int = 0,
    rules: str | Path | None = None,
    variant: str | None = None,
    changes: Mapping[str, Any] | None = None,
    disputes: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Search:
    """Find the values that give a side its best chance, or an outcome its highest or `lowest`.

    `goal` is the side or the outcome. `over` maps each path to a range, `"10:00..13:00"`, or to a
    list of choices. With `latest`, it finds the greatest value of one path at which the chance is
    still `at_least` (a half). It fights at most `budget` battles, of which some confirm the answer
    on fresh seeds. The other arguments are as for `run` and `study`.
    """
    plain = scenario if isinstance(scenario, Scenario) else load(scenario)
    plain = altered(plain, rules, [] if variant is None else [str(variant)], changes, ARGUMENTS)
    request = Request(goal, over, lowest, latest, at_least, budget, seed)
    folder = None if out is None else Path(out)
    machines = Machines(workers, scheduler)
    found = searched(plain if disputes else plain.undisputed, request, machines, folder, progress)
    for warning in found.warnings:
        warnings.warn(warning, UserWarning, stacklevel=3)  # `battlesim.search` wraps this.
    return found


def searched(
    scenario: Scenario, request: Request, machines: Machines, out: Path | None, progress: bool
) -> Search:
    """Fight the trials that `out` lacks, and then the confirmation."""
    machines.check()
    goal, budget = _goal(scenario, request), request.budget
    if not isinstance(budget, int) or not LEAST_BUDGET <= budget <= MOST_BUDGET:
        raise request.error("budget", f"must be from {LEAST_BUDGET} to {MOST_BUDGET:,} battles")
    if not isinstance(request.over, Mapping):
        raise request.error("over", "expected a mapping of paths to ranges or lists")
    confirming = int(_CONFIRMING * budget)
    battles, over = budget - 2 * confirming, request.name("over")
    values, steps = space(scenario, request.over, Origin(over), battles, request.latest)
    choices = {"vary": (over, values), "replications": ("", 1)}
    choices["seed"] = request.name("seed"), request.seed
    manifest = Manifest.new(design(scenario, choices), (), ())
    manifest = replace(manifest, plan=replace(manifest.plan, warnings=(_BIASED,)))
    if request.latest and not _are_ordered(manifest.plan).all():
        raise request.error("latest", "needs values that are all times, durations or numbers")
    store = None if out is None else Store(out)
    with (
        watching(progress) as watcher,
        collecting(manifest, {}, machines, store, watcher) as collector,
    ):
        watcher.foresee(battles, 2 * confirming)
        trials, chosen = _Trials(manifest.plan, goal, collector).fought(battles)
    if len(trials.failures) == len(trials.runs):
        raise StudyError(f"every battle failed: {trials.failures[0].error}")
    # No search has so many trials, so these seeds are fresh.
    choices = {"replications": ("", confirming), "seed": ("", request.seed + MOST_BUDGET)}
    scenario = scenario.with_changes({"variants": chosen and {BEST: chosen.settings}})
    choices["variants"] = "", chosen and BEST
    # Another budget or goal may choose another candidate from the same trials.
    number = f"-{trials.tally.number[chosen.name] + 1}" if chosen else ""
    folder = out and out / f"confirmed{number}"
    confirmation = conduct(scenario, choices, {}, *machines, folder, progress)
    return Search(goal, steps, trials, chosen, confirmation, out)


def _goal(scenario: Scenario, request: Request) -> Goal:
    setup = scenario.setup
    known = {side.name: Asked.win(side.name) for side in setup.sides}
    known |= {each.name: Asked.of(each, setup) for each in setup.outcomes}
    if (asked := known.get(Spellings(known).of(str(request.goal)))) is None:
        raise request.error("goal", unknown("side or outcome", request.goal, known))
    if not request.latest:
        if request.at_least is not None:
            raise request.error("at_least", f"goes with {request.name('latest')}")
        return Goal(asked, request.lowest, None)
    if request.lowest:
        raise request.error("lowest", f"cannot go with {request.name('latest')}")
    if asked.kind != "chance":
        advice = "; add `by` to make it one" * (asked.kind == "time")
        raise request.error("latest", f"{asked.name!r} is a {asked.kind}, not a chance{advice}")
    try:
        at_least = 0.5 if request.at_least is None else share(request.at_least)
    except ValueError as error:
        raise request.error("at_least", str(error)) from None
    if not 0 < at_least <= 1:
        raise request.error("at_least", "write a share such as 50%: more than 0% and at most 100%")
    return Goal(asked, False, at_least)


def _are_ordered(plan: Plan) -> NDArray[np.bool_]:
    """For each path, whether its values lie along a line."""
    columns = ([arm.values[setting.path] for arm in plan.arms] for setting in plan.settings)
    return np.array([all(isinstance(value, float) for value in column) for column in columns])


class _Trials:
    """Puts a study's arms to `spending` as its candidates."""

    def __init__(self, plan: Plan, goal: Goal, collector: RunCollector) -> None:
        self._plan, self._goal, self._collector = plan, goal, collector
        self._is_ordered = _are_ordered(plan)
        places = np.transpose([self._places(column) for column in range(len(plan.settings))])
        self._arms = np.lexsort(places.T)
        """Each candidate's arm. The baseline comes first among arms, wherever it lies."""
        self._at = places[self._arms]
        self._counts = np.zeros(len(plan.arms), np.intp)

    def _places(self, column: int) -> Numbers:
        values = [arm.values[self._plan.settings[column].path] for arm in self._plan.arms]
        if not self._is_ordered[column]:
            numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
            return np.array([numbers[value] for value in values], float)
        along = np.array(values, float)
        places: Numbers = (along - along.min()) / (np.ptp(along) or 1)
        return places

    def fought(self, battles: int) -> tuple[Study, Arm | None]:
        """The trials, and the arm that they choose."""
        found: int | None
        if self._goal.at_least is None:
            found = spending.best(self._fight, self._at, self._is_ordered, battles)
        else:
            found = spending.latest(self._fight, len(self._at), self._goal.at_least, battles)
        chosen = None if found is None else self._plan.arms[self._arms[found]]
        return self._collector.finish(self._counts.tolist()), chosen

    def _fight(self, counts: spending.Counts) -> Numbers:
        self._counts[self._arms] = counts
        results = self._collector.after(self._counts.tolist()).tally.values(self._goal.asked)
        return -results[self._arms] if self._goal.is_lowest else results[self._arms]
