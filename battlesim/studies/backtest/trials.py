"""Fighting plain battles many times over, on the workers that studies use."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from battlesim.core.dice import Dice
from battlesim.core.errors import InputError
from battlesim.core.measures import HOUR, TURN
from battlesim.core.systems import Calibration
from battlesim.engine.calibration import form_roll
from battlesim.engine.turn import Battle
from battlesim.scenario import Scenario
from battlesim.scenario.battle_table import SIDES, Situation
from battlesim.scenario.plain_battle import plain_battle
from battlesim.studies.crews import crew_of
from battlesim.studies.dispatch import Dispatcher
from battlesim.studies.errors import StudyError
from battlesim.studies.fighting import Job, Kit, Row, failure
from battlesim.studies.inputs import Inputs
from battlesim.studies.progress import Watcher

_SEEDS_A_RUN = 32


class Run(NamedTuple):
    """One fight, at the real battle's size. Losses are shares of each army."""

    winner: str
    attacker_loss: float
    defender_loss: float
    hours: float


class Ground(NamedTuple):
    """A situation's plain battle, under some rules."""

    scenario: Scenario
    clock: float

    @classmethod
    def of(cls, situation: Situation, rules: str, changes: Mapping[str, Any]) -> "Ground":
        """Bad rules and changes raise `InputError`."""
        plain = plain_battle(situation)
        scenario = plain.load(rules)
        if changes:
            scenario = scenario.with_changes(changes)
        if {side.name for side in scenario.setup.sides} != set(SIDES):
            raise InputError("a plain battle's sides must stay `attacker` and `defender`")
        return cls(scenario, plain.clock)


class Trial(NamedTuple):
    """A ground, and the seeds to fight it with. `calibration` replaces the rulebook's own."""

    ground: Ground
    seeds: Sequence[int]
    calibration: Calibration | None = None


def even_seeds(seed: int, runs: int) -> list[int]:
    """Seeds over which the luck of the armies' form is evenly spread.

    That one roll decides so much that a few plain seeds would favour one side in every battle of
    a table. So many more are ranked by it, and the middle one of each equal part is taken.
    """

    def lead(candidate: int) -> float:
        dice = Dice(candidate)
        return form_roll(dice, "attacker") - form_roll(dice, "defender")

    many = runs * _SEEDS_A_RUN
    ranked = sorted(range(seed * many, (seed + 1) * many), key=lead)
    return ranked[_SEEDS_A_RUN // 2 :: _SEEDS_A_RUN]


def fight_trials(
    trials: Sequence[Trial], workers: int, watcher: Watcher
) -> Iterator[tuple[int, list[Run]]]:
    """Each trial's index and runs, in its seeds' order, as soon as all of them are fought."""
    kit = _TrialKit(Inputs(), {}, trials=trials)
    jobs = (Job(index, seed) for index, trial in enumerate(trials) for seed in trial.seeds)
    fought: dict[int, dict[int, Run]] = {}
    crew = crew_of(kit, workers, watcher.notify)
    try:
        for rows in Dispatcher(crew).fight(jobs, sum(len(trial.seeds) for trial in trials)):
            watcher.advance(len(rows))
            for (index, seed), cells in rows:
                if "error" in cells:
                    raise StudyError(f"a plain battle failed with seed {seed}: {cells['error']}")
                runs = fought.setdefault(index, {})
                runs[seed] = Run(**cells)
                if len(runs) == len(trials[index].seeds):
                    del fought[index]
                    yield index, [runs[each] for each in trials[index].seeds]
    finally:
        crew.close()


@dataclass(frozen=True)
class _TrialKit(Kit):
    """A job's `arm` is the index of its trial."""

    trials: Sequence[Trial] = ()

    def _row(self, job: Job) -> Row:
        try:
            return Row(job, _run(self.trials[job.arm], job.seed)._asdict())
        except InputError:
            raise
        except Exception as error:
            return failure(job, f"{type(error).__name__}: {error}")


def _run(trial: Trial, seed: int) -> Run:
    scenario, clock = trial.ground
    rulebook = scenario.rulebook
    if trial.calibration is not None:
        rulebook = replace(rulebook, calibration=trial.calibration)
    battle = Battle(scenario.setup, rulebook, scenario.doctrines, seed, False)
    result = battle.result()
    first = battle.field.first_shot_in
    last = max(max(unit.fired_in, unit.melee_in) for unit in battle.armies.units.values())
    turns = 1 if first is None else last - first + 1
    attacker, defender = (result.sides[side] for side in SIDES)
    return Run(
        result.winner,
        attacker.casualties / max(attacker.men, 1),
        defender.casualties / max(defender.men, 1),
        turns * TURN / HOUR * clock,
    )
