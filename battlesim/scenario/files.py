"""Reading the user's files, and keeping them so that a scenario never needs them again."""

import os
import zlib
from pathlib import Path
from typing import NamedTuple

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.scenario.entries import Origin


class File(NamedTuple):
    """A file's content. `source` is how messages name it; `path` is absolute."""

    source: str
    path: Path
    content: bytes

    def origin(self, line: int | None = None) -> Origin:
        """A place in this file."""
        return Origin(self.source, line, self.path.parent)

    def text(self) -> str:
        """The content, which must be UTF-8."""
        try:
            return self.content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.content.count(b"\n", 0, error.start) + 1
            cause = "this is not UTF-8 text; save the file as UTF-8"
            raise InputError(self.origin(line).problem(cause)) from None


def read_file(path: str | os.PathLike[str], named_at: Origin | None = None) -> File:
    """Read a file. If that fails, the error points to where the file was named."""
    path = Path(path)
    try:
        if path.is_file():
            absolute = Path(os.path.normpath(path.absolute()))
            return File(_short_name(absolute), absolute, path.read_bytes())
        if path.exists():
            cause = f"{path} is not a file"
        else:
            cause = f"cannot find {path}"
            if beside := [other.name for other in path.parent.glob(f"*{path.suffix}")]:
                cause += f": {unknown('file', path.name, beside)}"
    except (OSError, ValueError) as error:
        cause = f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
    raise InputError(named_at.problem(cause) if named_at else Problem(cause))


def _short_name(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


class Files:
    """The files that a scenario has named. Each is read once, and travels with the scenario."""

    def __init__(self, home: Path | None = None) -> None:
        self._home = home
        self._kept: dict[tuple[Path | None, str], File] = {}

    def copy(self) -> "Files":
        """The same files; what the copy goes on to read is its own."""
        copy = Files(self._home)
        copy.adopt(self)
        return copy

    def adopt(self, other: "Files") -> None:
        """Keep all that `other` has read."""
        self._kept.update(other._kept)

    def has(self, name: str, origin: Origin) -> bool:
        """Whether `name`, written at `origin`, names a file."""
        return (origin.folder, name) in self._kept or self._find(name, origin) is not None

    def read(self, name: str, origin: Origin) -> File:
        """The file called `name` at `origin`: relative to that, or else to the scenario."""
        key = origin.folder, name
        if kept := self._kept.get(key):
            return kept._replace(content=zlib.decompress(kept.content))
        file = read_file(self._find(name, origin) or Path(origin.folder or "", name), origin)
        self._kept[key] = file._replace(content=zlib.compress(file.content, level=1))
        return file

    def _find(self, name: str, origin: Origin) -> Path | None:
        paths = (Path(folder or "", name) for folder in (origin.folder, self._home))
        # Unlike `Path.is_file`, this takes an impossible name for a missing file.
        return next(filter(os.path.isfile, paths), None)
