"""Numbers as they are written in different countries: `2,400`, `2 400`, `2.400`, `2,4`."""

import re
from collections.abc import Iterable
from math import isfinite

from battlesim.inputs.names import folded

_LONGEST = 100
_FORMS = {
    mark: re.compile(
        rf"(?P<whole>[-+]?(?:[1-9]\d{{0,2}}(?P<gap>[ '{other}])\d{{3}}(?:(?P=gap)\d{{3}})*|\d*))"
        rf"(?:[{mark}](?P<part>\d*))?(?P<power>e[-+]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def readings(text: str) -> dict[str, float]:
    """The finite number that `text` is with a decimal `.`, and with a decimal `,`, where it is."""
    found = {}
    text = folded(text) if len(text) <= _LONGEST else ""
    for mark, form in _FORMS.items():
        if (parts := form.fullmatch(text)) and (parts["whole"].lstrip("+-") or parts["part"]):
            if parts["gap"] and parts["power"]:  # A spreadsheet's `9.000E+03` has no thousands.
                continue
            whole = parts["whole"].replace(parts["gap"] or " ", "")
            if isfinite(number := float(f"{whole}.{parts['part'] or 0}{parts['power'] or ''}")):
                found[mark] = number
    return found


def counts(text: str) -> dict[str, float]:
    """The `readings` that are whole numbers. Nobody writes two men as `2.000`."""
    found = {mark: number for mark, number in readings(text).items() if number.is_integer()}
    if len(set(found.values())) > 1 and min(map(abs, found.values())) < 100:
        return {mark: number for mark, number in found.items() if abs(number) >= 1000}
    return found


def marks_shown(numbers: Iterable[dict[str, float]]) -> set[str]:
    """The decimal marks that are certain, from numbers that can be read in only one way."""
    return {mark for found in numbers if len(found) == 1 for mark in found}


def ambiguity(text: str, numbers: Iterable[float]) -> str:
    """Say that `text` may be either of two numbers, and how to write each beyond doubt."""
    small, large = sorted(numbers, key=abs)
    written = f"{small:.0f}" if small.is_integer() else f"{small:.4f}"
    return f"{text!r} is ambiguous; write {large:.0f} or {written}"
