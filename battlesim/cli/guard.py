"""Keeping a command's outputs off its inputs, off stored studies and off one another.

Inputs are named in many places: arguments, scenarios, rulebooks, a map's side files, and the code
of a plug-in. So they are not listed, but taken from Python's audit event for opening a file.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

from battlesim.core.errors import InputError, Problem
from battlesim.report.outputs import Format, is_stream
from battlesim.studies.store.files import MANIFEST, STUDY, owner_of

_recording: list[set[str]] = []


class FilesRead:
    """The files that have been opened for reading so far."""

    def __init__(self, opened: set[str]) -> None:
        self._opened = opened

    def protect(self, outputs: Iterable[Path | None]) -> None:
        """Refuse an output that is one of these files, or one of a study that has been read."""
        inputs = [Path(name) for name in sorted(self._opened)]
        studies = [path.parent for path in inputs if path.name == MANIFEST]
        inputs += [path for folder in studies for path in STUDY.files(folder)]
        for output in filter(None, outputs):
            if same := next((path for path in inputs if _is_same_file(output, path)), None):
                alias = "" if same.absolute() == output.absolute() else f", as {same}"
                cause = f"this command reads that file{alias}; name another to write"
                raise InputError(Problem(cause, str(output)))


@contextmanager
def recording_inputs() -> Iterator[FilesRead]:
    """Note each file that is read inside the block."""
    _install_hook()
    _recording.append(set())
    try:
        yield FilesRead(_recording[-1])
    finally:
        _recording.pop()


def check_outputs(*outputs: tuple[Format, Path | None]) -> None:
    """Refuse whatever can be told before any input is read. None is an output not asked for."""
    named = [(kind, path) for kind, path in outputs if path is not None]
    for (first, one), (second, other) in combinations(named, 2):
        # Many file systems ignore case.
        spellings = {os.path.realpath(path).casefold() for path in (one, other)}
        if (len(spellings) == 1 or _is_same_file(one, other)) and not is_stream(one):
            cause = f"is named for both {first.noun} and {second.noun}; give each its own file"
            raise InputError(Problem(cause, str(other)))
    for kind, path in named:
        if owner := owner_of(path):
            raise InputError(Problem(f"belongs to {owner}; name another file", str(path)))
        kind.check(path)


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.is_file() and one.samefile(other)
    except (OSError, ValueError):
        return False


@cache
def _install_hook() -> None:
    """Python cannot remove an audit hook, so there is only ever one."""
    sys.addaudithook(_note_opening)


def _note_opening(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _recording:
        file, _, flags = arguments
        if not isinstance(file, int) and not flags & os.O_WRONLY:
            _recording[-1].add(os.fsdecode(file))
