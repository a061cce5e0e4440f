"""A progress bar and notices, on standard error."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeElapsedColumn,
    TimeRemainingColumn,
)


class Watcher:
    """Shows a study's progress and notices. Without a bar, notices are Python warnings."""

    def __init__(self, bar: Progress | None) -> None:
        self._bar = bar

    def expect(self, done: int, total: int) -> None:
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total, refresh=True)
            self._bar.tasks[0].finished_time = None  # A precision may ask for more.
            self._bar.start()

    def advance(self, battles: int) -> None:
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], advance=battles, refresh=True)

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
        "battles",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, highlight=False),
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("")
    try:
        yield Watcher(bar)
    finally:
        if bar.live.is_started:
            bar.stop()
