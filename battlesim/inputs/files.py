"""Reading the user's files, and keeping them so that a scenario never needs them again."""

import os
import re
import unicodedata
import zlib
from collections.abc import Iterable
from math import inf
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.inputs.entries import Origin
from battlesim.inputs.limits import MEGABYTE
from battlesim.inputs.names import tidy

_ENCODINGS = ["utf_8", "cp1252"]
"""Allowed any encoding, the library garbles French. With any threshold, it refuses some."""
_UTF_16 = ["utf_16", "utf_16_le", "utf_16_be"]
"""Nearly any bytes are valid in these, but a real file has zero bytes in its punctuation."""


class Decoded(NamedTuple):
    """A file's text, and a warning if its encoding had to be assumed."""

    text: str
    warnings: tuple[str, ...]


class File(NamedTuple):
    """A file's content. `source` is how messages name it; `path` is absolute."""

    source: str
    path: Path
    content: bytes

    def origin(self, line: int | None = None) -> Origin:
        """A place in this file."""
        return Origin(self.source, line, self.path.parent)

    def decoded(self) -> Decoded:
        """The content as text, from UTF-8, UTF-16 or Windows-1252."""
        allowed = _ENCODINGS + _UTF_16 * (b"\0" in self.content)
        readings = from_bytes(
            self.content, threshold=inf, cp_isolation=allowed, preemptive_behaviour=False
        )
        match = max(readings, key=_is_utf_8, default=None)
        if match is None:
            cause = "this is not UTF-8, UTF-16 or Windows-1252 text; save the file as UTF-8"
            raise InputError(self.origin().problem(cause))
        text = str(match)
        if match.encoding != "cp1252" or text.isascii():
            return Decoded(text, ())
        cause = (
            "this is not Unicode, so Windows-1252 is assumed; if names look wrong, save as UTF-8"
        )
        return Decoded(text, (str(self.origin().problem(cause)),))

    def text(self) -> str:
        """The text of `decoded`, without its warning."""
        return self.decoded().text


def _is_utf_8(reading: CharsetMatch) -> bool:
    """The library ranks by looks, and so may prefer Windows-1252 for a table with minus signs."""
    return reading.encoding == "utf_8" and "\0" not in str(reading)


def read_file(
    path: str | os.PathLike[str], named_at: Origin | None = None, largest: int | None = None
) -> File:
    """Read a file of at most `largest` bytes. An error points to where the file was named."""
    path = Path(path)
    try:
        if largest is not None and path.is_file() and (size := path.stat().st_size) > largest:
            cause = f"{path} is {size / MEGABYTE:,.1f} MB; the limit is {largest // MEGABYTE} MB"
        elif path.is_file():
            absolute = Path(os.path.normpath(path.absolute()))
            return File(_short_name(absolute), absolute, path.read_bytes())
        elif path.exists():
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

    @property
    def home(self) -> Path | None:
        """The scenario's folder."""
        return self._home

    def copy(self) -> "Files":
        """The same files; what the copy goes on to read is its own."""
        copy = Files(self._home)
        copy.adopt(self)
        return copy

    def adopt(self, other: "Files") -> None:
        """Keep all that `other` has read."""
        self._kept.update(other._kept)

    def supply(self, name: str, deflated: bytes, folder: Path | None = None) -> None:
        """Keep a file that is on no disk, for a scenario in `folder`, or one that has none."""
        self._kept[folder, name] = File(name, Path(name), deflated)

    def keep(self, name: str, origin: Origin, file: File) -> None:
        """Have `name`, written at `origin`, mean this file, whatever the disk holds."""
        self._kept[origin.folder, name] = file._replace(content=zlib.compress(file.content, 1))

    def holds(self, name: str, origin: Origin) -> bool:
        """Whether `name`, written at `origin`, has been read or kept."""
        return (origin.folder, name) in self._kept

    def has(self, name: str, origin: Origin) -> bool:
        """Whether `name`, written at `origin`, names a file."""
        return self.holds(name, origin) or self._find(name, origin) is not None

    def read(self, name: str, origin: Origin, largest: int | None = None) -> File:
        """The file called `name` at `origin`: relative to that, or else to the scenario."""
        if kept := self._kept.get((origin.folder, name)):
            return kept._replace(content=zlib.decompress(kept.content))
        path = self._find(name, origin) or Path(origin.folder or "", name)
        file = read_file(path, origin, largest)
        self.keep(name, origin, file)
        return file

    def read_with(
        self, name: str, origin: Origin, suffixes: Iterable[str], largest: int
    ) -> tuple[File, dict[str, File]]:
        """A file, and its namesakes with these suffixes that lay beside it when first read."""
        is_new = (origin.folder, name) not in self._kept
        file, beside = self.read(name, origin, largest), {}
        stem = re.sub(r"(\.[^./\\]*)?(\.gz)?$", "", name, count=1)
        for suffix in suffixes:
            for other in (stem + suffix, stem + suffix.upper()):
                if (origin.folder, other) in self._kept or (is_new and self._find(other, origin)):
                    beside[suffix] = self.read(other, origin, largest)
                    break
        return file, beside

    def _find(self, name: str, origin: Origin) -> Path | None:
        # Accents in a file's name are one character on most systems, and two if it came from a Mac.
        names = name, tidy(name), unicodedata.normalize("NFD", name)
        paths = (Path(folder or "", n) for folder in (origin.folder, self._home) for n in names)
        # Unlike `Path.is_file`, this takes an impossible name for a missing file.
        return next(filter(os.path.isfile, paths), None)
