"""Saving several files together, and never over another program's changes."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from errno import EACCES
from pathlib import Path

from battlesim.core.errors import InputError, Problem
from battlesim.core.writing import replace_file


class Disk:
    """What each file that has been edited held when it was opened, and holds now. None: no file."""

    def __init__(self) -> None:
        self._opened: dict[Path, bytes | None] = {}
        self._saved: dict[Path, bytes | None] = {}

    def note(self, path: Path, content: bytes | None) -> None:
        """A file is about to be edited, perhaps for the first time."""
        self._opened.setdefault(path, content)
        self._saved.setdefault(path, content)

    def is_free(self, path: Path) -> bool:
        """Whether a new file may go there: there is none, or only one that this editor made."""
        return self._opened[path] is None if path in self._opened else not os.path.lexists(path)

    def unsaved(self, edited: Mapping[Path, bytes]) -> dict[Path, bytes | None]:
        """What must be written. A file whose edits have all been undone goes back as it was, or
        goes altogether if they made it."""
        wanted = {path: edited.get(path, content) for path, content in self._opened.items()}
        return {p: new for p, new in wanted.items() if new != self._saved[p]}

    def save(self, edited: Mapping[Path, bytes]) -> None:
        """Write all that has changed, or else nothing."""
        unsaved = self.unsaved(edited)
        try:
            if changed := [path for path in unsaved if _content(path) != self._saved[path]]:
                cause = "this has changed on disk since it was opened, so nothing was saved"
                raise InputError(*(Problem(cause, path.name) for path in changed))
            with ExitStack() as undo:
                # New files come first, so that the scenario never names one that is not there.
                for path in sorted(unsaved, key=lambda path: self._saved[path] is not None):
                    _write(path, unsaved[path])
                    undo.callback(_write, path, self._saved[path])
                undo.pop_all()
        except OSError as error:
            raise InputError(f"nothing was saved: {error.strerror}") from None
        self._saved |= unsaved


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _write(path: Path, content: bytes | None) -> None:
    target = Path(os.path.realpath(path))
    if content is None:
        return target.unlink()
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(EACCES, f"{path.name} is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
    return replace_file(target, content)
