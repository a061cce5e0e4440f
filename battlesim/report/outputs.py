"""The files that a user names as outputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from errno import EDQUOT, EIO, ENOSPC
from pathlib import Path

from battlesim.core.errors import InputError, Problem
from battlesim.studies.errors import StudyError


@contextmanager
def writing(what: str, path: Path) -> Iterator[None]:
    """A path that cannot be written is bad input; a full or failing disk is not."""
    try:
        yield
    except OSError as error:
        problem = Problem(f"cannot write {what}: {error.strerror}", str(path))
        if error.errno in (ENOSPC, EDQUOT, EIO):
            raise StudyError(str(problem)) from None
        raise InputError(problem) from None


def check_folder(what: str, path: Path | None) -> None:
    """Before minutes of battles are fought for a file that has nowhere to go."""
    if path is not None:
        with writing(what, path):
            path.parent.stat()
