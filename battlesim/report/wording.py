"""Small pieces of English, and commands for a reader to paste."""

import shlex
from collections.abc import Sequence


def count(n: int, noun: str) -> str:
    """`1 pair`, `1,200 pairs`."""
    return f"{n:,} {noun}{'s' * (n != 1)}"


def listed(names: Sequence[str]) -> str:
    """`a, b and c`."""
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def capital(text: str) -> str:
    """The rest keeps its case."""
    return text[:1].upper() + text[1:]


def command(verb: str, path: object, *more: object) -> str:
    """`battlesim VERB PATH ...`, safe in a shell. The path is never taken for a flag."""
    path = f"./{path}" if str(path).startswith("-") else path
    return shlex.join(map(str, ("battlesim", verb, path, *more)))
