"""Opening map files: their size, their packing, their format and the files that go with them."""

import gzip
import io
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from types import ModuleType

from battlesim.core.errors import InputError, Problem, needs_extra
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import File, Files
from battlesim.inputs.limits import LARGEST_MAP, MEGABYTE
from battlesim.scenario.maps.projections import declared

SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")

Parts = Mapping[str, bytes]
"""A file and its side files, by suffix."""

_UNPACKING = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)


def gis(module: str, what: str, file: File) -> ModuleType:
    """A module of the `gis` extra, which is needed to read `what`."""
    try:
        return import_module(module)
    except ImportError:
        cause = needs_extra(f"reading {what}", "gis")
        raise InputError(Problem(cause, file.source)) from None


def read_unpacked(name: str, origin: Origin, files: Files, *sidecars: str) -> tuple[File, Parts]:
    """A file, gunzipped if need be, and whichever of `sidecars` lie beside it."""
    file, beside = files.read_with(name, origin, sidecars, LARGEST_MAP)
    if file.content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(file.content)).read(LARGEST_MAP + 1)
        except _UNPACKING as error:
            raise InputError(Problem(f"cannot unpack it: {error}", file.source)) from None
        _check_size(len(content), file)
        file = file._replace(content=content)
    return file, {suffix: sidecar.content for suffix, sidecar in beside.items()}


def prj_in(parts: Parts) -> str | None:
    """The crs that the .prj among some files declares."""
    return declared(parts.get(".prj", b"").decode("utf-8-sig", "replace"))


@contextmanager
def private_copy(stem: str, parts: Parts) -> Iterator[Path]:
    """A temporary folder that holds these parts alone, under one stem.

    GDAL is shown only this, so it can neither alter the user's files nor read any but the inputs.
    """
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for suffix, content in parts.items():
            Path(folder, stem + suffix).write_bytes(content)
        yield Path(folder)


def unzipped(file: File, suffixes: Collection[str]) -> dict[PurePosixPath, dict[str, bytes]]:
    """The members of a zip archive that have these suffixes, by the rest of their paths."""
    sets: dict[PurePosixPath, dict[str, bytes]] = {}
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            members = [
                (member, suffix)
                for member in archive.infolist()
                for suffix in suffixes
                if member.filename.lower().endswith(suffix)
                and not PurePosixPath(member.filename).name.startswith("._")
            ]
            _check_size(sum(member.file_size for member, _ in members), file)
            for member, suffix in members:
                with archive.open(member) as packed:
                    content = packed.read(member.file_size)
                stem = PurePosixPath(member.filename[: -len(suffix)])
                sets.setdefault(stem, {})[suffix] = content
    except InputError:
        raise
    except _UNPACKING as error:
        raise InputError(Problem(f"cannot unpack it: {error}", file.source)) from None
    return sets


def zipped_shapefiles(file: File) -> dict[str, Parts]:
    """The Shapefiles in a zip archive, by name."""
    sets = unzipped(file, (".shp", *SHAPEFILE_PARTS))
    paths = [path for path, parts in sets.items() if ".shp" in parts]
    if not paths:
        raise InputError(Problem("this archive holds no Shapefile; unpack it", file.source))
    are_distinct = len({path.name for path in paths}) == len(paths)
    return {path.name if are_distinct else str(path): sets[path] for path in paths}


def _check_size(size: int, file: File) -> None:
    if size > LARGEST_MAP:
        cause = f"unpacked, it is over the limit of {LARGEST_MAP // MEGABYTE} MB; crop it"
        raise InputError(Problem(cause, file.source))
