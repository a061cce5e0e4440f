"""Where the scenario and its record name an entry: following its new name, or forgetting it."""

from collections.abc import Callable
from itertools import product
from typing import Any

from battlesim.editor.edits.work import Work
from battlesim.inputs.names import folded
from battlesim.scenario.disputes import DISPUTED, ONE_OF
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


def forget(work: Work, gone: set[tuple[str, str]]) -> None:
    """Drop the disputes of these entries, by section and name, and what the record says of them."""
    paths = tuple(f"{section}.{name}." for section, name in gone)
    _drop(work.data, DISPUTED, lambda path, _: f"{path}.".startswith(paths))

    def is_gone(force: object) -> bool:
        return ("forces", work.document.names.one(force)) in gone

    def tells_of_one(_: str, event: dict[str, Any]) -> bool:
        forces = (event.get(key) for key in ("force", *_FORCE_OR_SIDE))
        return ("orders", str(event.get("received"))) in gone or any(map(is_gone, forces))

    _drop(work.record, "events", tells_of_one)
    _drop(work.record, "arrivals", tells_of_one)
    _drop(work.record, "orders", lambda order, _: ("orders", order) in gone)
    for loss in _mapping(work.record.get("losses")).values():
        given = _mapping(loss).get("without")
        if any(map(is_gone, forces := given if isinstance(given, list) else [given])):
            loss["without"] = [force for force in forces if not is_gone(force)]


def _drop(data: dict[str, Any], section: str, goes: Callable[[str, dict[str, Any]], bool]) -> None:
    entries = _mapping(data.get(section))
    for name in [name for name, entry in entries.items() if goes(name, _mapping(entry))]:
        del entries[name]


def _mapping(value: object) -> dict[str, Any]:
    """A file that is being edited may hold anything."""
    return value if isinstance(value, dict) else {}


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
        path(inner): _mapped(item, key if inner == ONE_OF else inner.rpartition(".")[2], path, name)
        for inner, item in value.items()
    }
