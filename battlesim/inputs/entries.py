"""Data as the user wrote it, which remembers where each key was written."""

import datetime
import json
import os
import re
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from battlesim.core.errors import InputError, Problem
from battlesim.inputs.names import tidy

Keys = Sequence[str | int]
"""The way from the top of a file down to one value."""

DEEPEST = 50
"""Levels of nesting that data may have."""


class Origin(NamedTuple):
    """Where something was written: a file's line, a table's row, or a flag such as `--set`."""

    source: str
    line: int | None = None
    folder: Path | None = None
    """What a path written here is relative to. None: the working directory."""

    def problem(self, cause: str) -> Problem:
        """A problem with what was written at this place."""
        return Problem(cause, self.source, self.line)


class Entries(dict[str, Any]):
    """A mapping with an origin for itself and for each key.

    Once read it is never changed in place, so scenarios share whatever an override leaves alone.
    """

    warnings: tuple[str, ...] = ()
    """Only for the top mapping of a file, as `parse_yaml` gives it: about the file's encoding."""

    def __init__(self, origin: Origin) -> None:
        super().__init__()
        self.origin = origin
        self.origins: dict[str, Origin] = {}

    def put(self, key: str, value: Any, origin: Origin) -> None:
        """Set a key, written at `origin`."""
        self[key] = value
        self.origins[key] = origin

    def without(self, *keys: str) -> "Entries":
        """A shallow copy, less these keys."""
        copy = Entries(self.origin)
        copy.update(self)
        copy.origins.update(self.origins)
        for key in keys:
            copy.pop(key, None)
            copy.origins.pop(key, None)
        return copy

    def filled(self) -> "Entries":
        """A shallow copy, less the keys that have nothing after them."""
        return self.without(*(key for key, value in self.items() if value is None))

    def changed(self, key: str, value: Any, origin: Origin | None = None) -> "Entries":
        """A shallow copy with one key set. By default the key keeps its origin."""
        copy = self.without()
        copy.put(key, value, origin or self.origin_of([key]))
        return copy

    def origin_of(self, keys: Keys) -> Origin:
        """Where the value at `keys` was written, or else the nearest thing that encloses it."""
        origin = self.origin
        value: Any = self
        for key in keys:
            if not holds(value, key):
                break
            if isinstance(value, Entries):
                origin = value.origins[str(key)]
            value = value[key]
        return origin

    def problem(self, keys: Keys, cause: str) -> Problem:
        """Something wrong with the value at `keys`; the message gives its place and its path."""
        return self.origin_of(keys).problem(f"{dotted(keys)}: {cause}" if keys else cause)


class TypedList(list[Any]):
    """A list that was typed as YAML."""

    in_thousands: tuple[str, ...] = ()
    """Neighbours in it that may be one number, such as `2,400`. They have been read as several."""


def holds(container: object, key: str | int) -> bool:
    """Whether a mapping has this key, or a list this index."""
    if isinstance(container, list | tuple):
        return isinstance(key, int) and key < len(container)
    return isinstance(container, Mapping) and key in container


def dotted(keys: Keys) -> str:
    """The override path of `keys`."""
    return ".".join(map(str, keys))


def as_text(value: Any) -> str:
    """A value as it would be typed after `--set PATH=`."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def shown(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, Mapping):
        return "a mapping"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if value is None or isinstance(value, bool):
        return {None: "nothing", True: "true", False: "false"}[value]
    text = str(value)
    text = text if len(text) <= 60 else f"{text[:57]}..."
    return repr(text) if isinstance(value, str) else text


class _Spelt:
    """A number that prints as it was typed: the shift `+30`, the name `1.10`."""

    spelling: str

    def __str__(self) -> str:
        return self.spelling


class _SpeltInt(_Spelt, int):
    pass


class _SpeltFloat(_Spelt, float):
    pass


_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in [("null", None), ("true", True), ("false", False)]
    for spelling in (word, word.title(), word.upper())
}
_INT = re.compile(r"[-+]?[0-9]{1,100}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


def scalar(text: str) -> Any:
    """What unquoted text means, as in YAML 1.2: `6:00` and `no` are text."""
    if text in _WORDS:
        return _WORDS[text]
    if not _FLOAT.fullmatch(text):
        return text
    whole = _INT.fullmatch(text)
    number = int(text) if whole else float(text)
    # `2.405` may be thousands where it is typed, which a float from Python never is.
    if str(number) == text and text[-4:-3] != ".":
        return number
    spelt = _SpeltInt(number) if whole else _SpeltFloat(number)
    spelt.spelling = text
    return spelt


def written(value: Any, origin: Origin, depth: int = 0) -> Any:
    """A copy of a Python value, as if it had been read from a file at `origin`."""
    if depth > DEEPEST:
        raise InputError(origin.problem(f"nested more than {DEEPEST} deep"))
    if hasattr(value, "as_written"):  # Seconds and metres, as `Scenario.value` gives them.
        value = value.as_written()
    if value is None or isinstance(value, Entries | TypedList | str | bool | _Spelt):
        return value
    if isinstance(value, Mapping):
        entries = Entries(origin)
        for key, item in value.items():
            entries.put(tidy(str(key)), written(item, origin, depth + 1), origin)
        return entries
    if isinstance(value, list | tuple | set | frozenset):
        items = value if isinstance(value, list | tuple) else sorted(value, key=str)
        return [written(item, origin, depth + 1) for item in items]
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return written(value.tolist(), origin, depth + 1)
    return _written_scalar(value, origin)


def _written_scalar(value: object, origin: Origin) -> str | float:
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()} s"
    if isinstance(value, datetime.date | datetime.time | os.PathLike):
        return str(value)
    raise InputError(origin.problem(f"a {type(value).__name__} cannot be used as a value"))
