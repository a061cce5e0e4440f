"""A study's folder. Every file in it is whole or absent, whenever the study is stopped."""

import csv
import io
import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from battlesim.core.errors import InputError, Problem
from battlesim.studies.store.files import (
    LOCK,
    MANIFEST,
    RUNS,
    STUDY,
    SUMMARY,
    check_output_folder,
    write_whole,
)
from battlesim.studies.store.runs import widest, without_failures

FORMAT = 2
"""Format 1 kept users' files as they were, and gave every arm the same seeds. It is still read."""


class Store:
    """Reads a folder; and writes to it, inside `writing()`."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.has_changed = False
        """Whether any file has been written."""
        self._parts: dict[str, pa.Table] = {}
        self._schema: pa.Schema | None = None
        self._last_part = 0

    def manifest(self) -> dict[str, Any] | None:
        """What `study.json` holds, or None if there is none."""
        path = self.folder / MANIFEST
        try:
            manifest = json.loads(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError) as error:
            raise InputError(Problem(f"cannot be read: {error}", str(path))) from None
        if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
            raise InputError(Problem("is not the manifest of a study", str(path)))
        if manifest["format"] > FORMAT:
            cause = f"has format {manifest['format']}, and needs a later battlesim"
            raise InputError(Problem(cause, str(path)))
        return manifest

    def parts(self) -> list[pa.Table]:
        """All the runs so far."""
        paths = sorted((self.folder / RUNS).glob("part-*.parquet"))
        self._parts = {path.name: _read_part(path) for path in paths}
        return list(self._parts.values())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the folder against other writers. The system lets go if this process dies."""
        self.manifest()  # Some other `study.json` is refused before anything is made.
        check_output_folder(self.folder, STUDY)
        lock = FileLock(self.folder / LOCK, timeout=0)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise self._refusal("another study is writing here; wait for it to end") from None
        except OSError as error:
            raise self._refusal(f"cannot be a study's folder: {error.strerror}") from None
        try:
            numbers = [path.stem[5:] for path in (self.folder / RUNS).glob("part-*.parquet")]
            self._last_part = max(map(int, filter(str.isdecimal, numbers)), default=0)
            yield
        finally:
            lock.release()

    def write_manifest(self, manifest: Mapping[str, Any]) -> None:
        text = json.dumps({"format": FORMAT, **manifest}, indent=1, allow_nan=False)
        self._update(MANIFEST, text.encode())

    def add(self, table: pa.Table) -> None:
        """Keep these rows as a new part."""
        earlier = [self._schema] if self._schema else [p.schema for p in self._parts.values()]
        schema = widest([table.schema, *earlier])
        if schema != self._schema:  # Parquet readers want one type for a column in all parts.
            self._schema = schema
            for name, part in list(self._parts.items()):
                if part.schema != schema:
                    self._write_part(name, part.cast(schema))
        self._last_part += 1
        self._write_part(f"part-{self._last_part:06d}.parquet", table.cast(schema))

    def remove_failures(self, battles: Collection[tuple[str, int]]) -> None:
        """Take out the failed rows that have these arms and seeds."""
        for name, part in list(self._parts.items()):
            if len(kept := without_failures(part, battles)) < len(part):
                self._write_part(name, kept)

    def write_summary(self, rows: Sequence[Mapping[str, Any]]) -> None:
        text = io.StringIO()
        lines = [rows[0], *(row.values() for row in rows)]
        csv.writer(text).writerows(map(_inert, line) for line in lines)
        self._update(SUMMARY, text.getvalue().encode())

    def _write_part(self, name: str, table: pa.Table) -> None:
        content = io.BytesIO()
        pq.write_table(table, content)
        self._update(Path(RUNS, name), content.getvalue())
        self._parts[name] = table

    def _update(self, name: str | Path, content: bytes) -> None:
        """Write a file, unless it already has this content."""
        with suppress(OSError):
            if (self.folder / name).read_bytes() == content:
                return
        write_whole(self.folder, name, content)
        self.has_changed = True

    def _refusal(self, cause: str) -> InputError:
        return InputError(Problem(cause, str(self.folder)))


def _read_part(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            return file.read(use_threads=False)
    except (OSError, pa.ArrowException) as error:
        cause = f"is damaged ({error}); remove it, and the study fights its battles again"
        raise InputError(Problem(cause, str(path))) from None


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if risky else cell
