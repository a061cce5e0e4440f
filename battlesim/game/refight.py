"""The players' orders under other dice, against the orders as written on the same seeds."""

from contextlib import closing
from threading import Event, Thread
from typing import Any

import numpy as np

from battlesim.core.errors import InputError
from battlesim.scenario import Scenario
from battlesim.studies.errors import StudyError
from battlesim.studies.stats.intervals import Estimate, mean, mean_difference, rate, rate_difference
from battlesim.studies.workers.dispatch import Dispatcher
from battlesim.studies.workers.fighting import BattleRunner, Job, Row
from battlesim.studies.workers.inputs import Inputs
from battlesim.studies.workers.pool import local_executor

RUNS = 200
_PLAYED, _WRITTEN = 0, 1


class Refight:
    """It fights in the background from the moment that it is made, on the seeds of a study."""

    def __init__(self, played: Scenario, written: Scenario, workers: int, runs: int = RUNS) -> None:
        inputs = Inputs()
        inputs.add(played)
        inputs.add(written)
        self._runner, self._workers, self._runs = BattleRunner(inputs, {}), workers, runs
        self._men = written.setup.men
        self._rows: list[Row] = []
        self._trouble: str | None = None
        self._stopping = Event()
        self._thread = Thread(target=self._fight, daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        """Whether battles are still being fought."""
        return self._thread.is_alive()

    def stop(self) -> None:
        """Keep what has been fought, and wait until nothing more is."""
        self._stopping.set()
        self._thread.join()

    def progress(self, side: str) -> dict[str, Any]:
        """A side's chance and losses in each arm, and the change, from the pairs so far."""
        is_running = self.is_running
        cells = {job: row for job, row in list(self._rows) if "error" not in row}
        seeds = [
            s for s in range(self._runs) if Job(_PLAYED, s) in cells and Job(_WRITTEN, s) in cells
        ]
        found: dict[str, Any] = {
            "running": is_running,
            "pairs": len(seeds),
            "runs": self._runs,
            "trouble": self._trouble,
        }
        if not seeds:
            return found
        played, written = ([cells[Job(arm, s)] for s in seeds] for arm in (_PLAYED, _WRITTEN))
        won = [np.array([row["winner"] == side for row in arm]) for arm in (played, written)]
        found["wins"] = _compared(rate(won[0]), rate(won[1]), rate_difference(won[0], won[1]))
        found["losses"] = {}
        for name, men in self._men.items():
            column = f"{name}_casualties"
            ours, theirs = (
                np.array([row[column] for row in arm], float) for arm in (played, written)
            )
            found["losses"][name] = _compared(
                mean(ours, 0, men), mean(theirs, 0, men), mean_difference(ours, theirs, -men, men)
            )
        return found

    def _fight(self) -> None:
        jobs = (Job(arm, seed) for seed in range(self._runs) for arm in (_PLAYED, _WRITTEN))
        try:
            # A forked worker would inherit the server's socket, and its other threads' locks.
            executor = local_executor(self._runner, self._workers, lambda _: None, "spawn")
            with closing(executor):
                for rows in Dispatcher(executor).fight(jobs, 2 * self._runs):
                    self._rows += rows
                    if failed := next((row for row in rows if "error" in row.cells), None):
                        self._trouble = f"a battle failed, and is left out: {failed.cells['error']}"
                    if self._stopping.is_set():
                        return
        except (InputError, StudyError) as error:
            self._trouble = str(error)


def _compared(played: Estimate, written: Estimate, change: Estimate) -> dict[str, Any]:
    arms = {"played": played, "written": written, "change": change}
    return {name: estimate.as_json("value") for name, estimate in arms.items()}
