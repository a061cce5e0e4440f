"""Which battlesim this is, so that the battles of two are never taken for those of one."""

from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from battlesim.scenario import library

_PACKAGE = Path(__file__).resolve().parents[1]
_DECIDING = ("core", "terrain", "engine", "rules", "doctrine", "inputs", "scenario")


class Build(NamedTuple):
    """A version and a hash of the code, since a checkout keeps its version while it is edited."""

    version: str
    code: str
    """A hash of the code that decides a battle, and of the shipped doctrines' numbers."""

    def __str__(self) -> str:
        return f"battlesim {self.version} (build {self.code[:8]})"


@cache
def this_build() -> Build:
    """The running build. A checkout and the wheel that is made from it give the same."""
    files = [_PACKAGE / "battle.py"]
    files += [_PACKAGE / "studies" / "workers" / name for name in ("fighting.py", "controls.py")]
    files += [file for layer in _DECIDING for file in (_PACKAGE / layer).rglob("*.py")]
    files += library.doctrines().values()
    hashes = sorted(sha256(file.read_text(encoding="utf-8").encode()).digest() for file in files)
    try:
        version = metadata.version("battlesim-napoleonic")
    except metadata.PackageNotFoundError:
        version = "not installed"
    return Build(version, sha256(b"".join(hashes)).hexdigest())
