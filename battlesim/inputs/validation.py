"""Checking `Entries` against a pydantic model, with errors in the user's terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.inputs import model_shapes
from battlesim.inputs.entries import Entries, Keys, holds, shown
from battlesim.inputs.limits import MOST_PROBLEMS

Model = TypeVar("Model", bound=BaseModel)

_EXPECTED = {
    "bool": "true or false",
    "dict": "a mapping",
    "finite": "a finite number",
    "float": "a number",
    "frozen": "a list",
    "int": "a whole number",
    "list": "a list",
    "mapping": "a mapping",
    "model": "a mapping",
    "set": "a list",
    "string": "text",
    "tuple": "a list",
}
"""What was expected, by the first word of pydantic's type of error."""

MISSING = "this key is missing"
_BOUNDS = {"gt": "more than", "ge": "at least", "lt": "less than", "le": "at most"}


class Fault(NamedTuple):
    """What is wrong with the value at `keys`."""

    keys: Keys
    cause: str


def validated(model: type[Model], entries: Entries, under: Keys = ()) -> Model:
    """The `model` that `entries` holds at `under`, or an `InputError` with every problem.

    A `ValueError` from one of the model's own validators is reported in its own words.
    """
    data: Any = entries
    for key in under:
        data = data[key]
    try:
        return model.model_validate(data)
    except ValidationError as error:
        found = faults(model, data, error)
        problems = (entries.problem([*under, *keys], cause) for keys, cause in found)
        raise InputError(*in_file_order(list(problems))) from None


def faults(model: type[BaseModel], data: Any, error: ValidationError) -> list[Fault]:
    """Pydantic's errors in plain words, one for each place."""
    found: dict[tuple[str | int, ...], str] = {}
    errors = error.errors(include_url=False)
    if len(errors) > MOST_PROBLEMS:  # Wording each one is slow.
        found[()] = f"there are {len(errors):,} problems; these are the first"
    for details in errors[:MOST_PROBLEMS]:
        keys, cause = _fault(model, data, details)
        found.setdefault(tuple(keys), cause)
    # A misspelt key is also a missing one; once is enough.
    meant = {(*keys[:-1], cause.rpartition("did you mean ")[2]) for keys, cause in found.items()}
    return [
        Fault(keys, cause)
        for keys, cause in found.items()
        if not keys or (*keys[:-1], f"{keys[-1]!r}?") not in meant or cause != MISSING
    ]


def _fault(model: type[BaseModel], data: Any, details: ErrorDetails) -> Fault:
    """One of pydantic's errors, at the keys that the user wrote."""
    keys: list[str | int] = []
    siblings: Any = None
    outer: model_shapes.Shape = Any
    shape: model_shapes.Shape = model
    for key in details["loc"]:
        # Pydantic also names the members of unions, which are no part of the user's path.
        if holds(data, key) or key in model_shapes.fixed_keys(shape):
            keys.append(key)
            siblings, data = data, data[key] if holds(data, key) else None
            outer, shape = shape, model_shapes.inside(shape, key)
    if details["type"] == "extra_forbidden":
        allowed = model_shapes.fixed_keys(outer)
        unused = [key for key in allowed if not holds(siblings, key)]
        key = details["loc"][-1]
        return Fault(
            keys, model_shapes.misplaced(outer, key) or unknown("key", key, unused or allowed)
        )
    if details["type"] == "literal_error":
        return Fault(keys, _unknown_word(details, shape, outer))
    return Fault(keys, _wrong_value(details))


def _unknown_word(
    details: ErrorDetails, shape: model_shapes.Shape, outer: model_shapes.Shape
) -> str:
    given = details["input"]
    if details["loc"][-1] == "[key]":
        return unknown("key", given, model_shapes.words(model_shapes.key_shape(outer)))
    choices = model_shapes.words(shape) or model_shapes.words(model_shapes.inside(shape, 0))
    if isinstance(given, str) and choices:
        return unknown("value", given, choices)
    return f"expected {details['ctx']['expected']}, not {shown(given)}"


def _wrong_value(details: ErrorDetails) -> str:
    kind, given, context = details["type"], details["input"], details.get("ctx", {})
    if kind == "missing":
        return "too few items" if isinstance(given, list) else MISSING
    if "error" in context:
        return str(context["error"])
    for bound, phrase in _BOUNDS.items():
        if bound in context:
            return f"must be {phrase} {context[bound]}, not {shown(given)}"
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return f"expected {expected}, not {shown(given)}"
    return details["msg"][0].lower() + details["msg"][1:]


def in_file_order(problems: list[Problem]) -> list[Problem]:
    """Each problem once, file by file and line by line."""
    sources = {source: n for n, source in enumerate(dict.fromkeys(p.source for p in problems))}
    return sorted(dict.fromkeys(problems), key=lambda p: (sources[p.source], p.line or 0))


class Problems:
    """Gathers problems, so that the user hears of them all at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    @contextmanager
    def gathered(self) -> Iterator[None]:
        """Note an `InputError` from the block, and carry on after it."""
        try:
            yield
        except InputError as error:
            self.found += error.problems

    def raise_any(self) -> None:
        """Raise one `InputError` for all that has been gathered, if anything has."""
        if self.found:
            found = in_file_order(self.found)
            if len(found) > MOST_PROBLEMS + 1:
                more = f"and {len(found) - MOST_PROBLEMS:,} more problems"
                found[MOST_PROBLEMS:] = [Problem(more, found[MOST_PROBLEMS].source)]
            raise InputError(*found)
