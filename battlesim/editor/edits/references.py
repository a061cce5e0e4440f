"""Following a new name wherever the scenario used the old one."""

from collections.abc import Callable
from typing import Any

from battlesim.editor.edits.work import Work
from battlesim.inputs.names import folded

_FORCE_OR_SIDE = ("losses", "breaks", "fights", "arrives")
_REFERRING = {
    "forces": (
        "parent",
        "to",
        "from",
        "after",
        "target",
        "shaken",
        "arrived",
        "fall",
        "without",
        *_FORCE_OR_SIDE,
    ),
    "sides": ("side", "held_by", "wins", *_FORCE_OR_SIDE),
    "orders": ("received",),
    "places": (
        "at",
        "supply",
        "target",
        "via",
        "courier_via",
        "enemy_near",
        "holds",
        "lost",
        "takes",
        "destroy",
        "repair",
    ),
}
"""For each section, the keys whose values may name its entries."""
_NAMED_BY_PLACES = ("objectives", "features")


def with_key(entries: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    """The same entries in the same order, with one renamed."""
    return {new if folded(key) == folded(old) else key: value for key, value in entries.items()}


def follow(work: Work, section: str, old: str, new: str) -> None:
    """Change every value, and every path of an override, that names an entry of `section`."""
    sections = (section, *(_NAMED_BY_PLACES if section == "places" else ()))

    def path(key: str) -> str:
        for start in sections:
            if f"{key}.".startswith(f"{start}.{old}."):
                return f"{start}.{new}{key.removeprefix(f'{start}.{old}')}"
        return key

    def name(key: str, value: Any) -> Any:
        refers = key in _REFERRING.get(section, ()) and isinstance(value, str)
        return new if refers and folded(value) == folded(old) else value

    work.data = _mapped(work.data, "", path, name)
    for other in sections[1:]:
        if isinstance(work.data.get(other), dict):
            work.data[other] = with_key(work.data[other], old, new)


def _mapped(
    value: Any, key: str, path: Callable[[str], str], name: Callable[[str, Any], Any]
) -> Any:
    if isinstance(value, list):
        return [_mapped(item, key, path, name) for item in value]
    if not isinstance(value, dict):
        return name(key, value)
    return {
        path(inner): _mapped(
            item, key if inner == "one_of" else inner.rpartition(".")[2], path, name
        )
        for inner, item in value.items()
    }
