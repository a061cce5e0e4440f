"""Battles and studies of what is being edited, fought in a process of their own."""

import signal
import warnings
from collections.abc import Callable
from multiprocessing import get_context
from multiprocessing.pool import Pool
from threading import Lock
from typing import Any

from battlesim import battle
from battlesim.core import records as r
from battlesim.core.errors import InputError
from battlesim.core.result import Result
from battlesim.scenario import Scenario

Json = dict[str, Any]


class Trials:
    """The editor stays quick while they run, and they can be stopped."""

    def __init__(self) -> None:
        self._pool: Pool | None = None
        self._lock = Lock()

    def run(self, trial: Callable[..., Json], *arguments: Any) -> Json:
        """One of the functions below. Raises `InputError` if it is stopped."""
        with self._lock:
            pool = self._pool = self._pool or get_context("spawn").Pool(1, _prepare)
            job = pool.apply_async(trial, arguments)
        while not job.ready():
            if self._pool is not pool:
                raise InputError("it was stopped")
            job.wait(0.2)
        return job.get()

    def stop(self) -> None:
        with self._lock:
            pool, self._pool = self._pool, None
        if pool:
            pool.terminate()


def _prepare() -> None:
    """Ctrl-C is for the editor to answer, and the page lists the warnings."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")


def fight(scenario: Scenario, seed: int) -> Json:
    """The result in a sentence, and the replay."""
    from battlesim.report.replay import Showing, replay_page

    showing = Showing(battle.run(scenario, seed))
    return {"told": [showing.verdict.text], "page": replay_page(showing)}


def study(scenario: Scenario, variant: str, n: int) -> Json:
    """The findings, and the report."""
    from battlesim import studies
    from battlesim.report.study.findings import findings
    from battlesim.report.study.page import page_alone

    found = studies.study(scenario, n, variants=[variant], workers=1)
    return {"told": findings(found), "page": page_alone(found)}


def order_times(scenario: Scenario, seed: int) -> Json:
    """When each order is due, and what became of it in one battle. Times are from the start."""
    result, setup = battle.run(scenario, seed), scenario.setup
    return {
        "start": setup.start,
        "duration": setup.duration,
        "ended": result.records[-1].t,
        "orders": [
            {"name": o.name, "sent": o.sent, "standing": o.standing, "begins": o.task.start}
            | _fate(result, o.name)
            for o in setup.orders
        ],
    }


def _fate(result: Result, order: str) -> Json:
    def first(kind: type[r.OrderWritten | r.OrderSent]) -> int | None:
        return next((x.t for x in result.records if isinstance(x, kind) and x.order == order), None)

    entry = next((e for e in result.ledger if e.kind == "order" and e.name == order), None)
    return {
        "written": first(r.OrderWritten),
        "left": first(r.OrderSent),
        "arrived": entry and entry.arrived,
        "fate": entry and entry.fate,
    }
