"""Small pieces of English."""

from collections.abc import Sequence


def count(n: int, noun: str) -> str:
    """`1 pair`, `1,200 pairs`."""
    return f"{n:,} {noun}{'s' * (n != 1)}"


def listed(names: Sequence[str], last: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else names[0]


def whose(name: str) -> str:
    """`Ney's`, `Grenadiers'`."""
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def capital(text: str) -> str:
    """The rest keeps its case."""
    return text[:1].upper() + text[1:]
