"""The files that a user names as outputs: their formats, and how they are written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from errno import EACCES, EDQUOT, EIO, EISDIR, ENOSPC, ENOTDIR
from pathlib import Path
from typing import NamedTuple

from battlesim.core.errors import InputError, Problem
from battlesim.core.writing import replace_file
from battlesim.studies.errors import StudyError


class Format(NamedTuple):
    """A kind of output file. Among `endings`, "" allows a name that has none."""

    noun: str
    name: str
    endings: tuple[str, ...]

    def check(self, path: Path) -> None:
        """Refuse, without writing, a path that has another format's ending or is unwritable."""
        # `seed-0.5` has a dot, but no ending.
        ending = path.suffix.lower() if any(map(str.isalpha, path.suffix)) else ""
        with self._refusing(path):
            if code := _obstacle(path):
                raise OSError(code, os.strerror(code))
        if ending not in self.endings:
            advice = f"end its name in {' or '.join(filter(None, self.endings))}"
            cause = f"{self.noun} is written as {self.name}; {advice}"
            raise InputError(Problem(cause, str(path)))

    def write(self, path: Path, content: bytes) -> None:
        """Replace the file that `path` leads to, whole or not at all."""
        with self._refusing(path):
            if is_stream(path):
                path.write_bytes(content)
            else:
                replace_file(Path(os.path.realpath(path)), content)

    @contextmanager
    def _refusing(self, path: Path) -> Iterator[None]:
        """A path that cannot be written is bad input; a full or failing disk is not."""
        try:
            yield
        except OSError as error:
            problem = Problem(f"cannot write {self.noun}: {error.strerror}", str(path))
            if error.errno in (ENOSPC, EDQUOT, EIO):
                raise StudyError(str(problem)) from None
            raise InputError(problem) from None


LOG = Format("the log", "JSON Lines", (".jsonl", ".ndjson", ".log", ".txt", ""))
WEB_PAGE = Format("the page", "HTML", (".html", ".htm", ""))
POSITIONS = Format("the export", "GeoJSON", (".geojson", ".json"))
CHART = Format("the chart", "a picture", (".png", ".svg"))
PICTURE = Format("the map", "a picture", (".png", ".svg", ".pdf"))


def is_stream(path: Path) -> bool:
    """Whether `path` is a pipe or a device, such as /dev/stdout, which is never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _obstacle(path: Path) -> int | None:
    """The error number that writing would meet, if it can be foreseen."""
    if is_stream(path):
        return None
    target = Path(os.path.realpath(path))
    target.parent.stat()
    if not target.parent.is_dir():
        return ENOTDIR
    if target.is_dir():
        return EISDIR
    is_locked = target.exists() and not os.access(target, os.W_OK)
    return EACCES if is_locked or not os.access(target.parent, os.W_OK) else None
