"""Following a new name wherever the scenario or its record used the old one."""

from collections.abc import Callable
from itertools import product
from typing import Any

from battlesim.editor.edits.work import Work
from battlesim.inputs.names import folded
from battlesim.scenario.resolve.force_names import ForceNames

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
        "force",
        *_FORCE_OR_SIDE,
    ),
    "sides": ("side", "held_by", "wins", "winner", *_FORCE_OR_SIDE),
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
_KEYED_IN_THE_RECORD = {"sides": "losses", "orders": "orders"}


def with_key(entries: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    """The same entries in the same order, with one renamed."""
    return {new if folded(key) == folded(old) else key: value for key, value in entries.items()}


def follow(work: Work, section: str, old: str, new: str) -> None:
    """Change every value, and every path of an override, that names an entry of `section`."""
    sections = (section, *(_NAMED_BY_PLACES if section == "places" else ()))

    names = {old: new} | (_long_names(work.document.names, old, new) if section == "forces" else {})
    in_any_case = {folded(before): after for before, after in names.items()}

    def path(key: str) -> str:
        for start, (before, after) in product(sections, names.items()):
            if f"{key}.".startswith(f"{start}.{before}."):
                return f"{start}.{after}{key.removeprefix(f'{start}.{before}')}"
        return key

    def name(key: str, value: Any) -> Any:
        refers = key in _REFERRING.get(section, ()) and value is not None
        return in_any_case.get(folded(str(value)), value) if refers else value

    work.data, work.record = (_mapped(data, "", path, name) for data in (work.data, work.record))
    keyed = [(work.data, other) for other in sections[1:]]
    for data, other in (*keyed, (work.record, _KEYED_IN_THE_RECORD.get(section, ""))):
        if isinstance(data.get(other), dict):
            data[other] = with_key(data[other], old, new)


def _long_names(forces: ForceNames, old: str, new: str) -> dict[str, str]:
    """A force may also be called `Parent/Name`, and either half may be the one that changes."""
    found = {}
    for alias, force in forces.aliases().items():
        if force == old:
            found[alias] = new
        elif alias == f"{old}/{force}":
            found[alias] = f"{new}/{force}"
    return found


def _mapped(
    value: Any, key: str, path: Callable[[str], str], name: Callable[[str, Any], Any]
) -> Any:
    if isinstance(value, list):
        # A name may be a number, but a position's numbers name nothing.
        if key != "without" and all(isinstance(item, int | float) for item in value):
            return value
        return [_mapped(item, key, path, name) for item in value]
    if not isinstance(value, dict):
        return name(key, value)
    return {
        path(inner): _mapped(
            item, key if inner == "one_of" else inner.rpartition(".")[2], path, name
        )
        for inner, item in value.items()
    }
