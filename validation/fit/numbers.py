"""The numbers of a rulebook file that are marked `# fitted`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from battlesim.core.errors import InputError, Problem

MOST = 10

_MARK = re.compile(r"#\s*fitted\b")
_NUMBER = re.compile(r"(\s*\w+: +)(\d*\.?\d+ +)(?=#)")


class Marked(NamedTuple):
    """`path` is the override that sets it. `line` counts from 0."""

    path: str
    value: float
    line: int


def marked(file: Path) -> list[Marked]:
    """Each must be more than zero and alone on its line, and there may be no more than `MOST`."""
    text = file.read_text(encoding="utf-8")
    lines, found = text.split("\n"), []
    for path, value, line in _entries(YAML().load(text), "rules"):
        if _MARK.search(lines[line]):
            if not (_NUMBER.match(lines[line]) and isinstance(value, int | float) and value > 0):
                cause = f"line {line + 1}: only a single number above zero can be fitted"
                raise InputError(Problem(cause, str(file)))
            found.append(Marked(path, float(value), line))
    if not 1 <= len(found) <= MOST:
        cause = f"expected 1 to {MOST} numbers that are marked `# fitted`, but found {len(found)}"
        raise InputError(Problem(cause, str(file)))
    return found


def rewritten(file: Path, values: Mapping[str, float]) -> str:
    """The file's text with other values for its marked numbers, and all else as it was."""
    lines = file.read_text(encoding="utf-8").split("\n")
    for path, _, line in marked(file):
        _, key, old, comment = _NUMBER.split(lines[line], maxsplit=1)
        new = f"{values[path]:.10f}".rstrip("0").rstrip(".")
        lines[line] = key + f"{new} ".ljust(len(old)) + comment
    return "\n".join(lines)


def _entries(mapping: object, path: str) -> Iterator[tuple[str, object, int]]:
    if isinstance(mapping, CommentedMap):
        for key, value in mapping.items():
            yield f"{path}.{key}", value, mapping.lc.key(key)[0]
            yield from _entries(value, f"{path}.{key}")
