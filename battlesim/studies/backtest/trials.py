"""Fighting plain battles many times over, on the workers that studies use."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from battlesim.battle import FLAGS, Sources
from battlesim.core.dice import Dice
from battlesim.core.errors import InputError
from battlesim.core.measures import HOUR, TURN
from battlesim.core.protocols.systems import Calibration
from battlesim.core.result import DRAW
from battlesim.engine.battle import Battle
from battlesim.engine.calibration import form_roll
from battlesim.scenario import Scenario
from battlesim.studies.backtest.battle_table import SIDES, Situation
from battlesim.studies.backtest.edges import Edge
from battlesim.studies.backtest.plain_battle import PlainBattle, plain_battle
from battlesim.studies.errors import StudyError
from battlesim.studies.progress import Watcher
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import BattleRunner, Job, Row, failure
from battlesim.studies.workers.inputs import Inputs
from battlesim.studies.workers.pool import local_executor

_SEEDS_A_RUN = 32

UNCOUNTED = {"casualties": 0.0, "pursuit": 0.0}
"""These numbers change how a plain battle's losses are counted, and nothing that happens in it.
A run that is fought with these values can be `counted` afterwards with any others."""


class Run(NamedTuple):
    """One fight, at the real battle's size. Losses are shares of each army."""

    winner: str
    attacker_loss: float
    defender_loss: float
    hours: float
    attacker_strays: float = 0.0
    defender_strays: float = 0.0
    overtaken: float | None = None
    """The share of the loser's army that cannot get away; None unless it broke."""

    def counted(self, casualties: float, pursuit: float) -> "Run":
        """What a run that is `UNCOUNTED` would have given with these numbers."""

        def loss(side: str, surrendered: float, out_of_the_ranks: float) -> float:
            lost = surrendered + casualties * out_of_the_ranks
            if self.overtaken is None or side == self.winner:
                return lost
            return lost + pursuit * ((1 - casualties) * out_of_the_ranks + self.overtaken)

        return Run(
            self.winner,
            loss("attacker", self.attacker_loss, self.attacker_strays),
            loss("defender", self.defender_loss, self.defender_strays),
            self.hours,
        )


class PlainScenario(NamedTuple):
    """A situation's plain battle, under some rules."""

    scenario: Scenario
    clock: float
    """The real hours that one of its hours stands for."""
    is_open: bool = False
    """Whether an edge is left to be drawn: the row has no ratings, and form is not diced."""
    pinned: frozenset[str] = frozenset()
    """The paths that the user has set, which no draw changes."""

    @classmethod
    def of(
        cls,
        situation: Situation,
        rules: str,
        changes: Mapping[str, Any],
        sources: Sources = FLAGS,
        dices_form: bool = False,
    ) -> "PlainScenario":
        """The scenario of `situation`. Bad rules and changes raise `InputError`.

        `dices_form` says that a trial's calibration will, even if these rules do not.
        """

        def loaded(plain: PlainBattle) -> Scenario:
            scenario = plain.load(rules, sources.rules)
            return scenario.with_changes(changes, sources.changes) if changes else scenario

        plain = plain_battle(situation)
        scenario = loaded(plain)
        dices_form = dices_form or scenario.rulebook.calibration.form > 0
        if dices_form and any(situation.ratings):
            scenario = loaded(plain_battle(situation, dices_form))
        if {side.name for side in scenario.setup.sides} != set(SIDES):
            raise InputError("a plain battle's sides must stay `attacker` and `defender`")
        return cls(scenario, plain.clock, not (situation.rated or dices_form), frozenset(changes))

    def overrides(self, edge: Edge) -> dict[str, Any]:
        """The overrides that give the attacker a drawn edge."""
        forces = ((force.name, force.side, force.arm) for force in self.scenario.setup.forces)
        return {path: v for path, v in edge.as_changes(forces).items() if path not in self.pinned}


class Trial(NamedTuple):
    """A plain battle, and the seeds to fight it with. `calibration` replaces its rulebook's.

    `edges` has one for each seed, or none. They are used only if the battle is open to them.
    """

    plain: PlainScenario
    seeds: Sequence[int]
    calibration: Calibration | None = None
    edges: Sequence[Edge] = ()

    def scenario(self, seed: int) -> Scenario:
        """The battle as it is fought with one of the seeds."""
        plain = self.plain
        if not (plain.is_open and self.edges):
            return plain.scenario
        return plain.scenario.with_changes(plain.overrides(self.edges[self.seeds.index(seed)]))


def even_seeds(seed: int, runs: int) -> list[int]:
    """Seeds over which the luck of the armies' form is evenly spread.

    Where form is diced, it decides so much that a few plain seeds would favour one side in every
    battle of a table. So many more are ranked by it, and the middle of each equal part is taken.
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
    runner = _TrialRunner(Inputs(), {}, trials=trials)
    jobs = (Job(index, seed) for index, trial in enumerate(trials) for seed in trial.seeds)
    fought: dict[int, dict[int, Run]] = {}
    executor = local_executor(runner, workers, watcher.notify)
    try:
        for rows in Dispatcher(executor).fight(jobs, sum(len(trial.seeds) for trial in trials)):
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
        executor.close()


@dataclass(frozen=True)
class _TrialRunner(BattleRunner):
    """A job's `arm` is the index of its trial."""

    trials: Sequence[Trial] = ()

    def _row(self, job: Job) -> Row:
        try:
            return Row(job, run_of(self.trials[job.arm], job.seed)._asdict())
        except InputError:
            raise
        except Exception as error:
            return failure(job, f"{type(error).__name__}: {error}")


def run_of(trial: Trial, seed: int) -> Run:
    """One fight of a trial."""
    scenario, clock = trial.scenario(seed), trial.plain.clock
    rulebook = scenario.rulebook
    if trial.calibration is not None:
        rulebook = replace(rulebook, calibration=trial.calibration)
    battle = Battle(scenario.setup, rulebook, scenario.doctrines, seed, False)
    result = battle.result()
    first = battle.field.first_shot_in
    last = max(max(unit.fired_in, unit.melee_in) for unit in battle.armies.units.values())
    turns = 1 if first is None else last - first + 1

    def share(side: str, men: int) -> float:
        return men / max(result.sides[side].men, 1)

    def strays(side: str) -> float:
        return share(side, sum(u.strays for u in battle.armies.units.values() if u.side == side))

    overtaken = None
    if result.end_reason != "time" and result.winner != DRAW:
        loser = battle.field.opponent[result.winner]
        overtaken = share(loser, sum(battle.judge.overtaken(loser).values()))
    return Run(
        result.winner,
        share("attacker", result.sides["attacker"].casualties),
        share("defender", result.sides["defender"].casualties),
        turns * TURN / HOUR * clock,
        strays("attacker"),
        strays("defender"),
        overtaken,
    )
