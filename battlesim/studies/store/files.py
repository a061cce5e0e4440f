"""The files of a study's folder: their names, and how each is written whole or not at all."""

import os
from pathlib import Path
from uuid import uuid4

from battlesim.scenario import library
from battlesim.studies.errors import StudyError

MANIFEST, RUNS, SUMMARY = "study.json", "runs", "summary.csv"
PAGE, CHARTS = "report.html", "report-charts"


def is_stored_study(name: str | os.PathLike[str]) -> bool:
    """A study may be stored beside its scenario, or under a shipped name. Those come first."""
    if os.fspath(name) in (*library.battles(), *library.studies()):
        return False
    # Unlike `Path.is_file`, this takes an impossible name for a missing file.
    is_study, is_battle = map(
        os.path.isfile, (Path(name, MANIFEST), Path(name, library.SCENARIO_FILE))
    )
    return is_study and not is_battle


def write_whole(folder: Path, name: str | Path, content: bytes) -> None:
    """Raises `StudyError`. The draft has a name of its own, since others may be writing too."""
    path, draft = folder / name, folder / f".draft-{uuid4().hex}"
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        path.parent.mkdir(exist_ok=True)
        draft.replace(path)
    except OSError as error:
        raise StudyError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)
