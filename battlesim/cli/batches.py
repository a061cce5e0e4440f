"""What the commands that fight many battles, or read a study's folder, have in common."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from battlesim.core.errors import InputError, Problem

if TYPE_CHECKING:
    from battlesim.studies import Study
    from battlesim.studies.results import Failure

_FAILURES_SHOWN = 5

WorkersOption = Annotated[
    int | None, typer.Option("--workers", help="Processes to use (one for each core).")
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Fight on this Dask cluster.")
]
ForkAtOption = Annotated[
    str | None,
    typer.Option(
        "--fork-at",
        metavar="TIME",
        help="Take the battle of --seed as it stood then; changes apply to what follows.",
    ),
]
ForkSeedOption = Annotated[
    int | None,
    typer.Option("--fork-seed", help="The seed of the dice after the fork (--seed plus 1)."),
]
StoredPluginsOption = Annotated[
    bool,
    typer.Option("--stored-plugins", help="Run the plug-in code that a study's folder keeps."),
]


def or_all_cores(workers: int | None) -> int:
    """The number of workers: as given, or else one for each core."""
    return cores() if workers is None else workers


def cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def opened(folder: str, stored_plugins: bool) -> "Study":
    """The study in `folder`. The plug-ins that it keeps are run only if `stored_plugins`."""
    from battlesim.core import plugins
    from battlesim.studies import Study

    study = Study.open(folder)
    if stored_plugins:
        if not study.manifest.plugins:
            raise InputError(Problem("this study keeps no plug-ins", "--stored-plugins"))
        plugins.restore(study.manifest.plugins)
    return study


def report_failures(failures: "Sequence[Failure]") -> None:
    """Name the first few battles that failed, on standard error."""
    for arm, seed, error in failures[:_FAILURES_SHOWN]:
        print(f"error: the battle of {arm!r} with seed {seed} failed: {error}", file=sys.stderr)
    if (more := len(failures) - _FAILURES_SHOWN) > 0:
        print(f"error: {more:,} more battles failed; --json lists them all", file=sys.stderr)


def resuming(out: Path | None) -> str:
    """What to add to the message of a command that is stopped."""
    return f". The finished battles are in {out}, and the same command resumes" if out else ""


@contextmanager
def stopping(advice: str = "") -> Iterator[None]:
    """Ctrl-C, and trouble that is not the input's fault, end the command with status 1."""
    from battlesim.studies.errors import StudyError

    try:
        yield
    except (KeyboardInterrupt, StudyError) as error:
        print(f"error: {str(error) or 'interrupted'}{advice}", file=sys.stderr)
        raise typer.Exit(1) from None
