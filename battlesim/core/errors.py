"""The one error that bad input raises, and how it is worded."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Problem:
    """One thing wrong with the input. `source` is a file, or a flag such as `--set`."""

    cause: str
    source: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        if self.source is None:
            return self.cause
        where = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{where}: {self.cause}"


class InputError(ValueError):
    """Bad input. The message has a line for each of `problems`."""

    def __init__(self, *problems: Problem | str) -> None:
        super().__init__(*problems)
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def needs_extra(purpose: str, extra: str) -> str:
    """Say what to install. pip finds the name among what is installed, wherever that came from."""
    return f"{purpose} needs the `{extra}` extra: pip install 'battlesim-napoleonic[{extra}]'"


def unknown(what: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is no known `what`, and offer the nearest valid name."""
    by_spelling = {choice.casefold(): choice for choice in sorted(valid)}
    message = f"unknown {what} {str(name)!r}"
    if not by_spelling:
        return f"{message}; there are none"
    typed = str(name).casefold()
    if close := get_close_matches(typed, by_spelling, n=1):
        return f"{message}; did you mean {by_spelling[close[0]]!r}?"
    if len(by_spelling) <= 12:
        names = list(by_spelling.values())
        if any("," in name for name in names):  # Unquoted, one name would read as two.
            names = list(map(repr, names))
        return f"{message}; choose from {', '.join(names)}"
    nearest = get_close_matches(typed, by_spelling, n=1, cutoff=0)[0]
    return f"{message}; the nearest is {by_spelling[nearest]!r}"
