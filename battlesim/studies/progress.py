"""A progress bar and notices, on standard error."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from battlesim.core.measures import span

_TIMED_SECONDS, _LONG_SECONDS = 5.0, 120.0


class Watcher:
    """Shows a study's progress and notices. Without a bar, notices are Python warnings."""

    def __init__(self, bar: Progress | None) -> None:
        self._bar = bar
        self._first: tuple[float, float] | None = None
        """When the first rows came, and how many were then done. Workers take time to start."""
        self._has_forecast = False
        self._foreseen = self._afterwards = 0

    def foresee(self, total: int, afterwards: int) -> None:
        """Battles that are asked for round by round will come to `total`, and more will follow."""
        self._foreseen, self._afterwards = total, afterwards

    def expect(self, done: int, total: int, what: str = "battles") -> None:
        if self._bar is not None:
            task, total = self._bar.task_ids[0], max(total, self._foreseen)
            self._bar.update(task, completed=done, total=total, description=what, refresh=True)
            self._bar.tasks[0].finished_time = None  # A precision may ask for more.
            self._bar.start()
            self._first = None

    def advance(self, battles: int) -> None:
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], advance=battles, refresh=True)
            self._forecast(self._bar)

    def _forecast(self, bar: Progress) -> None:
        """Say once how long a long study will take. A log or a notebook may not show the bar."""
        task, now = bar.tasks[0], monotonic()
        since, done = self._first = self._first or (now, task.completed)
        if self._has_forecast or now - since < _TIMED_SECONDS:
            return
        left = (task.remaining or 0) + self._afterwards
        seconds = left * (now - since) / max(task.completed - done, 1)
        if seconds >= _LONG_SECONDS:
            self._has_forecast = True
            told = f"At this pace, the {left:,.0f} that are left will take about {span(seconds)}."
            bar.console.print(told, soft_wrap=True)

    def notify(self, text: str) -> None:
        if self._bar is None:
            warnings.warn(text, RuntimeWarning, stacklevel=2)
        else:
            self._bar.console.print(f"warning: {text}", markup=False, emoji=False, soft_wrap=True)


@contextmanager
def watching(shown: bool) -> Iterator[Watcher]:
    """A watcher, with a bar if `shown`. The bar has no thread, as threads make forking unsafe."""
    if not shown:
        yield Watcher(None)
        return
    bar = Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, highlight=False),
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("battles")
    try:
        yield Watcher(bar)
    finally:
        if bar.live.is_started:
            bar.stop()
