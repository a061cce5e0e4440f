"""Compiling with numba, whose cache on disk may be damaged or unwritable at no cost but time.

numba runs what it finds in its cache unchecked, so a few wrong bytes could crash a battle or
change it. Each file there is therefore given a checksum, and deleted unless it matches.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba import njit
from numba.extending import register_jitable

OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
"""Kernels allocate nothing, so they do without numba's counting of references. Neither option is
in numba's reference: `setup.cfg` caps its version, and `test_machine_code.py` tests both."""


def register(function: Callable[..., Any]) -> None:
    """Let compiled functions call this one."""
    register_jitable(**OPTIONS)(function)


def dispatcher(function: Callable[..., Any], types: tuple[Any, ...]) -> Any:
    """numba's dispatcher for a function, compiled for some types or loaded from the cache."""
    try:
        return _through_cache(function, types)
    except Exception:  # Unpickling can raise anything. A fault of the function's is raised again.
        return njit(types, **OPTIONS)(function)


def _through_cache(function: Callable[..., Any], types: tuple[Any, ...]) -> Any:
    cached = njit(function, cache=True, **OPTIONS)
    folder = Path(cached.stats.cache_path)
    pattern = f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}-*.nb[ic]"
    for file in folder.glob(pattern):
        if not _is_intact(file):
            file.unlink(missing_ok=True)
    try:
        cached.compile(types)
    except Exception:
        # Intact files may name a class that has since moved. The next process starts afresh.
        for file in folder.glob(pattern):
            file.unlink(missing_ok=True)
        raise
    if cached.stats.cache_misses:
        with suppress(OSError):
            for file in folder.glob(pattern):
                _checksum_file(file).write_bytes(_checksum(file))
    return cached


def _is_intact(file: Path) -> bool:
    try:
        return _checksum_file(file).read_bytes() == _checksum(file)
    except OSError:
        return False


def _checksum(file: Path) -> bytes:
    return sha256(_sources() + file.read_bytes()).digest()


@cache
def _sources() -> bytes:
    """numba notices a change in a kernel's own file, but not in a function that it imports."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return sha256(b"".join(map(Path.read_bytes, files))).digest()


def _checksum_file(file: Path) -> Path:
    return file.with_name(f"{file.name}.sha256")
