"""The files of a study's folder and of a calibration's, which no other output may replace."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from battlesim.core.errors import InputError, Problem
from battlesim.core.writing import replace_file
from battlesim.scenario import library
from battlesim.studies.errors import StudyError

MANIFEST, RUNS, SUMMARY = "study.json", "runs", "summary.csv"
PAGE, CHARTS = "report.html", "report-charts"
SEARCH = "search.json", "search.svg", "search.png"
FIGHTS, RECORD, RULEBOOK = "fights.jsonl", "calibration.json", "fitted.yaml"
LOCK = ".lock"

_FILE_ENDINGS = (
    *(".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".geojson"),
    *(".yaml", ".yml", ".py", ".txt", ".md", ".html", ".htm", ".pdf", ".docx"),
    *(".png", ".jpg", ".svg", ".gif", ".mp4", ".zip", ".gz", ".db", ".sqlite"),
)


class Layout(NamedTuple):
    """A kind of folder that battlesim keeps. Its file `marker` starts as `opening` says."""

    noun: str
    marker: str
    opening: bytes
    others: tuple[str, ...]

    def fits(self, folder: Path) -> bool:
        """Whether `folder` is of this kind."""
        if not os.path.isfile(folder / self.marker):  # noqa: PTH113 - it never raises.
            return False
        try:
            with (folder / self.marker).open("rb") as file:
                return bool(re.match(self.opening, file.read(2)))
        except OSError:
            return True  # What cannot be read is left alone.

    def owns(self, folder: Path, name: str) -> bool:
        """Whether `folder` is of this kind, and `name` is one of its own files or folders."""
        return name.casefold() in (self.marker, LOCK, *self.others) and self.fits(folder)

    def files(self, folder: Path) -> Iterator[Path]:
        """The paths in `folder` that are this kind's own."""
        for name in (self.marker, *self.others):
            yield folder / name
            yield from (folder / name).glob("*")


STUDY = Layout("study", MANIFEST, b"", (RUNS, SUMMARY, PAGE, CHARTS, *SEARCH))
# A line end comes before each of its entries, and that tells it from a battle's log.
CALIBRATION = Layout("calibration", FIGHTS, rb"\Z|\r?\n", (RECORD, RULEBOOK))


def is_stored_study(name: str | os.PathLike[str]) -> bool:
    """A study may be stored beside its scenario, or under a shipped name. Those come first."""
    if os.fspath(name) in (*library.battles(), *library.studies()):
        return False
    # Unlike `Path.is_file`, this takes an impossible name for a missing file.
    is_study, is_battle = map(
        os.path.isfile, (Path(name, MANIFEST), Path(name, library.SCENARIO_FILE))
    )
    return is_study and not is_battle


def owner_of(path: Path) -> str | None:
    """Words for the study or calibration that `path` is part of, as typed or by way of links."""
    for spelling in (path, Path(os.path.realpath(path))):
        for part in (spelling, *spelling.parents):
            for layout in (STUDY, CALIBRATION):
                if layout.owns(part.parent, part.name):
                    return f"the {layout.noun} in {part.parent}"
    return None


def check_output_folder(folder: Path, layout: Layout | None = None) -> None:
    """Refuse a folder that cannot take new files. It may hold an earlier output of `layout`."""
    if cause := _owned(folder, layout) or _unwritable(folder, layout):
        raise InputError(Problem(cause, str(folder)))


def _owned(folder: Path, layout: Layout | None) -> str | None:
    if owner := owner_of(folder):
        return f"belongs to {owner}; choose another folder"
    for other in (STUDY, CALIBRATION):
        if other is not layout and other.fits(folder):
            return f"holds a {other.noun}; choose another folder"
    if layout is not None and not layout.fits(folder):
        for name in (layout.marker, *layout.others):
            if os.path.lexists(folder / name):
                return f"already holds {name}, but no {layout.noun}; choose another folder"
    return None


def _unwritable(folder: Path, layout: Layout | None) -> str | None:
    refusal = f"cannot be a {layout.noun}'s folder" if layout else "cannot be written in"
    nearest = next(filter(os.path.lexists, (folder, *folder.parents)), Path())
    if not os.path.isdir(nearest):  # noqa: PTH112 - unlike Path.is_dir, it never raises.
        return f"{refusal}: a file is in the way"
    if nearest != folder and folder.suffix.lower() in _FILE_ENDINGS:
        return f"a folder is written here, not a {folder.suffix} file; leave the ending out"
    return None if os.access(nearest, os.W_OK) else f"{refusal}: Permission denied"


def write_whole(folder: Path, name: str | Path, content: bytes) -> None:
    """Write one of the files of `folder`, whole or not at all. Raises `StudyError`."""
    path = folder / name
    try:
        path.parent.mkdir(exist_ok=True)
        replace_file(path, content, folder)  # Readers of `runs` would take a draft for a part.
    except OSError as error:
        raise StudyError(f"cannot write {path}: {error.strerror or error}") from None
