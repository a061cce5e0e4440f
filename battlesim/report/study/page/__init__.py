"""The report in a study's folder: one page, and its charts as files."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import ParamSpec

from battlesim import studies
from battlesim.report.pages import render
from battlesim.report.study.page import content, files
from battlesim.report.study.page.evidence import Effort, cause, gather
from battlesim.studies import Study
from battlesim.studies.absolute_paths import without_folders
from battlesim.studies.store.files import PAGE
from battlesim.studies.store.folder import Store
from battlesim.studies.store.manifest import Manifest

__all__ = ["Effort", "leave_report", "page_alone", "study", "write_report"]

_Arguments = ParamSpec("_Arguments")


def write_report(found: Study, folder: Path, effort: Effort | None = None) -> list[str]:
    """Write the page and its charts, and say what had to be left out of them.

    Without `effort`, only a few battles are replayed. A file that cannot be written raises
    `StudyError`.
    """
    page, pictures, gaps = _made(found, folder.resolve().name, effort)
    files.save(folder, page, pictures)
    return gaps


def page_alone(found: Study) -> str:
    """The report of a study that is kept in no folder."""
    return _made(found, None, None)[0]


def _made(
    found: Study, folder: str | None, effort: Effort | None
) -> tuple[str, Sequence[files.DrawnChart], list[str]]:
    from battlesim.report.study.page import charts

    # An earlier build may have stored absolute paths.
    found = replace(found, manifest=found.manifest.without_folders(keeps_arm_names=True))
    evidence = gather(found, effort)
    pictures, undrawn = charts.drawn(found, evidence)
    gaps = [without_folders(gap) for gap in (*evidence.gaps, *undrawn)]
    context = content.context(found, evidence, folder)
    return render(__name__, pictures=pictures, gaps=gaps, **context), pictures, gaps


def leave_report(found: Study, folder: Path, warn: Callable[[str], object]) -> bool:
    """After a study, report on all that its folder holds. Trouble is only ever a warning."""
    if not found.manifest.is_of_this_build and (folder / PAGE).is_file():
        return True  # It has no new runs, and its own build could explain them better.
    try:
        stored = Manifest.of(Store(folder))
        if stored and stored.replications != found.manifest.replications:
            found = Study.open(folder)
        gaps = write_report(found, folder)
    except Exception as error:  # The runs are worth more than their report.
        warn(f"the runs are kept, but the report was not written: {cause(error)}")
        return False
    for gap in gaps:
        warn(gap)
    return True


def _reporting(conduct: Callable[_Arguments, Study]) -> Callable[_Arguments, Study]:
    """`conduct`, followed by its report. The layer of studies may not import that of reports."""

    @wraps(conduct, assigned=("__name__", "__qualname__", "__doc__"))
    def reported(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Study:
        found = conduct(*args, **kwargs)
        if found.saved_in is not None:
            troubles: list[str] = []
            leave_report(found, found.saved_in, troubles.append)
            for trouble in troubles:
                warnings.warn(trouble, RuntimeWarning, stacklevel=2)
        return found

    return reported


study = _reporting(studies.study)
