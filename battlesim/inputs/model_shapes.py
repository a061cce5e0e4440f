"""What a pydantic model expects at each key, for overrides and for error messages.

A shape is a type annotation. `Any` stands for one that says nothing about what is inside it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from inspect import isclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

Shape = Any

_WRAPPERS: tuple[object, ...] = (Annotated, Union, UnionType)


def parts(shape: Shape) -> Iterator[Any]:
    """The alternatives in a shape, and the marks that `Annotated` has put on them."""
    if get_origin(shape) in _WRAPPERS:
        for part in get_args(shape):
            yield from parts(part)
    else:
        yield shape


def model_of(shape: Shape) -> type[BaseModel] | None:
    """The model that the shape is, or may be."""
    models = (p for p in parts(shape) if isclass(p) and not get_origin(p))
    return next((model for model in models if issubclass(model, BaseModel)), None)


def misplaced(shape: Shape, key: object) -> str | None:
    """Where a key belongs, if the shape's model knows it as another's."""
    elsewhere: dict[object, str] = getattr(model_of(shape), "elsewhere", {})
    return elsewhere.get(key)


def admits_null(shape: Shape) -> bool:
    """Whether null is a value of the shape."""
    return any(part is NoneType or part is Any for part in parts(shape))


def is_text(shape: Shape) -> bool:
    """Whether the shape is free text, and can be no list or mapping instead."""
    found = list(parts(shape))
    return str in found and not any(map(get_origin, found)) and not model_of(shape)


def words(shape: Shape) -> list[str]:
    """The values that a `Literal` shape allows."""
    return [str(w) for part in parts(shape) if get_origin(part) is Literal for w in get_args(part)]


def fixed_keys(shape: Shape) -> list[str]:
    """Every key that the shape allows; none if its keys are the user's own names."""
    if model := model_of(shape):
        return list(_fields(model))
    mapping = _arguments(shape, Mapping)
    return words(mapping[0]) if mapping else []


def key_shape(shape: Shape) -> Shape:
    """The shape of a mapping's keys."""
    return (_arguments(shape, Mapping) or [Any])[0]


def inside(shape: Shape, key: str | int) -> Shape:
    """The shape of what lies under `key`."""
    if isinstance(key, str) and (model := model_of(shape)):
        return _fields(model).get(key, Any)
    if mapping := _arguments(shape, Mapping):
        return mapping[-1]
    items = _arguments(shape, (Sequence, set, frozenset))
    if items and isinstance(key, int):
        return items[key] if key < len(items) and ... not in items else items[0]
    return Any


@lru_cache(maxsize=256)
def _fields(model: type[BaseModel]) -> dict[str, Shape]:
    return {f.alias or name: f.rebuild_annotation() for name, f in model.model_fields.items()}


def _arguments(shape: Shape, container: Any) -> tuple[Shape, ...]:
    for part in parts(shape):
        if isclass(origin := get_origin(part)) and issubclass(origin, container):
            return get_args(part)
    return ()
