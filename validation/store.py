"""Readings of battles, kept in a file so that none is fought twice."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError


class Store:
    """A line for each batch of battles. `stamp` stands for all the code and data behind them."""

    def __init__(self, path: Path, stamp: str) -> None:
        self._path = path
        self._stamp = stamp
        lines = path.read_bytes().splitlines() if path.exists() else []
        self._kept = {line[:_KEY_LENGTH]: line[_KEY_LENGTH:] for line in lines}

    def get(self, key: object, shape: Any) -> list[Any] | None:
        """None if the batch is not there, or if its line was cut short."""
        try:
            return _adapter(shape).validate_json(self._kept.get(self._hash(key), b""))
        except ValidationError:
            return None

    def put(self, key: object, shape: Any, readings: list[Any]) -> None:
        """The line end comes first, so that a line cut short spoils no other."""
        name, text = self._hash(key), b" " + _adapter(shape).dump_json(readings)
        self._kept[name] = text
        with self._path.open("ab") as file:
            file.write(b"\n" + name + text)

    def _hash(self, key: object) -> bytes:
        return sha256(repr((self._stamp, key)).encode()).hexdigest()[:_KEY_LENGTH].encode()


_KEY_LENGTH = 24


def stamp_of(files: Iterable[Path]) -> str:
    """A hash of what the files hold, wherever they are."""
    hashes = sorted(sha256(file.read_bytes()).digest() for file in files)
    return sha256(b"".join(hashes)).hexdigest()


@cache
def _adapter(shape: Any) -> TypeAdapter[list[Any]]:
    return TypeAdapter(list[shape])
