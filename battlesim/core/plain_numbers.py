"""A system's numbers in a form that is quick to read."""

from dataclasses import make_dataclass
from functools import cache
from typing import Any, TypeVar, cast

from battlesim.core.protocols.systems import Numbers

_N = TypeVar("_N", bound=Numbers)


def plain(numbers: _N) -> _N:
    """A copy, at every depth, with the same fields and no methods.

    Python takes four times as long to read a field of a pydantic model, which tells in a battle.
    """
    return cast("_N", _copied(numbers))


def _copied(value: Any) -> Any:
    if isinstance(value, Numbers):
        return _twin(type(value))(*(_copied(each) for _, each in value))
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in value.items()}
    return value


@cache
def _twin(model: type[Numbers]) -> type:
    return make_dataclass(model.__name__, model.model_fields, slots=True, repr=False, eq=False)
