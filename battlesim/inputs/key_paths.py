"""Dotted paths: finding what one names, and changing it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from battlesim.core.errors import InputError, unknown
from battlesim.inputs import model_shapes
from battlesim.inputs.entries import Entries, Keys, Origin, dotted, holds, written
from battlesim.inputs.yaml_file import parse_value

Aliases = Callable[[Keys], Mapping[str, str]]
"""Gives other names that a path may use under these keys, each with the key that it means."""


class Change(NamedTuple):
    """One override."""

    path: str
    value: Any
    origin: Origin

    def error(self, cause: str) -> InputError:
        """An error in this override, which names its path."""
        return InputError(self.origin.problem(f"{self.path}: {cause}"))

    def read_as(self, shape: model_shapes.Shape) -> Any:
        """The override's value. Text is read as YAML, unless text is what the shape wants."""
        value = self.value
        if not isinstance(value, str):
            return written(value, self.origin)
        if model_shapes.is_text(shape) and value.strip() != "null":
            return value
        try:
            return parse_value(value, self.origin)
        except InputError as error:
            raise self.error(error.problems[0].cause) from None


class Slot(NamedTuple):
    """The place in the data that a path names, with the shape that is expected there."""

    keys: Keys
    shape: model_shapes.Shape
    given: Any
    """What is written there now, if anything."""


def find(
    change: Change, data: Any, shape: model_shapes.Shape, aliases: Aliases = lambda keys: {}
) -> Slot:
    """The slot that the change's path names in `data`. Of names with dots, the longest wins."""
    keys: list[str | int] = []
    rest = change.path.strip()
    while True:
        data = in_full(data, shape, change.origin)
        names: dict[str, str | int] = {**aliases(keys), **_names(data, shape)}
        ends = [len(rest), *(n for n in reversed(range(len(rest))) if rest[n] == ".")]
        name = next((rest[:end] for end in ends if rest[:end] in names), None)
        if name is None:
            return _new_entry(change, keys, rest, shape, names)
        key = names[name]
        keys.append(key)
        data, shape = data[key] if holds(data, key) else None, model_shapes.inside(shape, key)
        if name == rest:
            return Slot(keys, shape, data)
        rest = rest[len(name) + 1 :]


def _names(data: Any, shape: model_shapes.Shape) -> Mapping[str, str | int]:
    if isinstance(data, list):
        return {str(index): index for index in range(len(data))}
    given = data if isinstance(data, Mapping) else ()
    return {key: key for key in (*model_shapes.fixed_keys(shape), *given)}


def _new_entry(
    change: Change, keys: Keys, rest: str, shape: model_shapes.Shape, names: Iterable[str]
) -> Slot:
    """The slot of a new entry, which a whole mapping or list may add. Else the path is wrong."""
    if model_shapes.fixed_keys(shape):
        key = rest.partition(".")[0]
        raise change.error(model_shapes.misplaced(shape, key) or unknown("key", key, names))
    entry = model_shapes.inside(shape, rest)
    if model_shapes.key_shape(shape) is Any:
        if not names:
            raise change.error(f"{dotted(keys)} has nothing inside it to change")
        raise change.error(unknown("key", rest.partition(".")[0], names))
    steps = rest.split(".")
    settings = model_shapes.fixed_keys(entry)
    named = next((n for n in range(1, len(steps)) if steps[n] in settings), len(steps))
    if rest and named == len(steps) and isinstance(change.read_as(entry), Entries | list):
        return Slot([*keys, rest], entry, None)
    raise change.error(unknown("name", ".".join(steps[:named]), names))


def in_full(data: Any, shape: model_shapes.Shape, origin: Origin) -> Any:
    """A bare value as the mapping that it is short for: `arrives: TIME` is `{from: TIME}`."""
    short_for = getattr(model_shapes.model_of(shape), "short_for", None)
    key = short_for(data) if short_for and data is not None else None
    return Entries(origin).changed(key, data, origin) if key else data


def put(data: Any, shape: model_shapes.Shape, keys: Keys, value: Any, origin: Origin) -> Any:
    """A copy of `data` with `value` at `keys`. It shares all that lies off that path."""
    if not keys:
        return value
    key, inner = keys[0], model_shapes.inside(shape, keys[0])
    if isinstance(key, int):
        return [*data[:key], put(data[key], inner, keys[1:], value, origin), *data[key + 1 :]]
    if not isinstance(data, Entries):
        data = Entries(origin)
    kept = data.origin_of([key]) if len(keys) > 1 and key in data else origin
    below = in_full(data.get(key), inner, kept)
    return data.changed(key, put(below, inner, keys[1:], value, origin), kept)


def value_at(data: Any, keys: Keys) -> Any:
    """What lies at `keys`, or None."""
    for key in keys:
        data = data[key] if holds(data, key) else None
    return data
