"""A study's folder. Every file in it is whole or absent, whenever the study is stopped."""

import csv
import io
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from battlesim.core.errors import InputError, Problem
from battlesim.studies.store.files import CHARTS, MANIFEST, PAGE, RUNS, SUMMARY, write_whole
from battlesim.studies.store.runs import widest

FORMAT = 1
_OUTPUTS = RUNS, SUMMARY, PAGE, CHARTS


class Store:
    """Reads a folder; and writes to it, inside `writing()`."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self._schemas: dict[Path, pa.Schema] = {}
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
        tables = []
        for path in sorted((self.folder / RUNS).glob("part-*.parquet")):
            tables.append(_read_part(path))
            self._schemas[path] = tables[-1].schema
        return tables

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the folder against other writers. The system lets go if this process dies."""
        if self.manifest() is None:
            for name in _OUTPUTS:
                if (self.folder / name).exists():
                    raise self._refusal(f"already holds {name}, but no {MANIFEST}; choose another")
        lock = FileLock(self.folder / ".lock", timeout=0)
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
        write_whole(self.folder, MANIFEST, text.encode())

    def add(self, table: pa.Table) -> None:
        """Keep these rows as a new part."""
        schema = widest(
            [table.schema, *([self._schema] if self._schema else self._schemas.values())]
        )
        if schema != self._schema:  # Parquet readers want one type for a column in all parts.
            self._schema = schema
            for path in [path for path, old in self._schemas.items() if old != schema]:
                self._write_part(path, _read_part(path))
        self._last_part += 1
        self._write_part(self.folder / RUNS / f"part-{self._last_part:06d}.parquet", table)

    def write_summary(self, rows: Sequence[Mapping[str, Any]]) -> None:
        text = io.StringIO()
        lines = [rows[0], *(row.values() for row in rows)]
        csv.writer(text).writerows(map(_inert, line) for line in lines)
        write_whole(self.folder, SUMMARY, text.getvalue().encode())

    def _write_part(self, path: Path, table: pa.Table) -> None:
        content = io.BytesIO()
        pq.write_table(table.cast(self._schema), content)
        write_whole(self.folder, Path(RUNS, path.name), content.getvalue())
        self._schemas[path] = self._schema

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
