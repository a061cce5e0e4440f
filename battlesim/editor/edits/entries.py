"""Edits to any entry of the scenario: setting a value, removing it, and renaming it."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from battlesim.core.errors import InputError, unknown
from battlesim.editor.edits import references
from battlesim.editor.edits.work import Edit, Name, PagePoint, Work, copied
from battlesim.inputs.entries import Origin
from battlesim.inputs.names import folded, tidy
from battlesim.inputs.yaml_file import parse_value
from battlesim.scenario.format.schema import ScenarioSpec
from battlesim.scenario.overrides import without_entry

Keys = Annotated[list[Name], Field(min_length=1, max_length=20)]

_POINT = TypeAdapter[PagePoint](PagePoint)


class Put(Edit):
    """Set some keys of the mapping at `keys`, which is made if need be. None removes a key.

    In a value, `{"point": [x, y]}` is a point of the page, and `{"typed": TEXT}` is read as
    `--set` would read it.
    """

    do: Literal["put"]
    keys: Annotated[list[Name], Field(max_length=20)]
    values: dict[Name, Any]

    def apply(self, work: Work) -> None:
        for key, given in self.values.items():
            _check_top(*[*self.keys, key][:2])
            mapping = _mapping_at(work, self.keys)
            if given is None:
                mapping.pop(key, None)
            elif self.keys:
                mapping[key] = _value(work, given, mapping.get(key))
            else:
                work.put(key, _value(work, given))


class Remove(Edit):
    """What goes with it in an override goes too, and so does the record's word of any of that."""

    do: Literal["remove"]
    section: str
    name: Name

    def apply(self, work: Work) -> None:
        _entries_with(work, self.section, self.name)
        whole = work.document.entries.changed("forces", work.document.forces)
        left, gone = without_entry(whole, self.section, self.name)
        work.data = copied(left)
        references.forget(work, gone)


class Rename(Edit):
    """All that referred to it follows."""

    do: Literal["rename"]
    section: str
    name: Name
    to: Name

    def apply(self, work: Work) -> None:
        others = _entries_with(work, self.section, self.name).keys() - {self.name}
        if folded(self.to) in map(folded, others):
            raise InputError(f"there is already one called {self.to!r}")
        rename(work, self.section, self.name, self.to)
        if self.section == "forces":
            for junior in (name for name in others if name.startswith(f"{self.name}/")):
                rename(work, "forces", junior, self.to + junior.removeprefix(self.name))


def rename(work: Work, section: str, old: str, new: str) -> None:
    """Rename an entry, and all that refers to it."""
    work.data[section] = references.with_key(work.section(section), old, new)
    references.follow(work, section, old, new)
    if section == "forces":
        work.former_names[new] = old


def _check_top(key: str, inner: str | None = None) -> None:
    """Which files hold the map and the forces is changed only by the edits that write them."""
    if key not in ScenarioSpec.model_fields:
        raise InputError(unknown("key", key, ScenarioSpec.model_fields))
    if key == "map" or (key == "forces" and inner is None):
        raise InputError(f"`{key}` cannot be set here")


def _entries_with(work: Work, section: str, name: str) -> dict[str, Any]:
    _check_top(section, name)
    if name not in (entries := work.section(section)):
        raise InputError(unknown("entry", name, entries))
    return entries


def _mapping_at(work: Work, keys: list[str]) -> dict[str, Any]:
    mapping = work.section(keys[0]) if keys else work.data
    for key in keys[1:]:
        if not isinstance(mapping.get(key), dict):
            mapping[key] = {}
        mapping = mapping[key]
    return mapping


def _value(work: Work, given: Any, old: Any = None) -> Any:
    match given:
        case {"point": point}:
            try:
                return work.document.plane.position(_POINT.validate_python(point), old)
            except ValidationError:
                raise InputError("that point is on no map") from None
        case {"typed": str(text)}:
            return copied(parse_value(text, Origin("the value")))
        case dict():
            return {key: _value(work, item) for key, item in given.items() if item is not None}
        case list():
            return [_value(work, item) for item in given]
    return tidy(given).strip() if isinstance(given, str) else given
