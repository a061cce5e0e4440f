"""A scenario's variants as a snapshot keeps them: with what they read in place of their files."""

import json
import zlib
from hashlib import sha256
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from battlesim.core.errors import InputError
from battlesim.inputs.entries import Entries
from battlesim.inputs.key_paths import Change
from battlesim.scenario import library
from battlesim.scenario.draft import Draft
from battlesim.scenario.force_table import read_forces, table_names
from battlesim.scenario.format.fields import Text
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.rulebooks import PARTS, RulesDraft

_SECTIONS = {f"rules.{part}": part for part in PARTS}


class Stored(NamedTuple):
    """A value that names none of the user's files, and the deflated files that it names instead."""

    value: Any
    files: dict[str, bytes]


def stored_map(loaded_map: LoadedMap, is_variant: bool = False) -> Stored:
    """The `map` that gives this map again. It is None for an open plain."""
    if loaded_map.bounds is None:
        return Stored(None, {})
    # A plain needs no shapely.
    from battlesim.scenario.maps.stored import STORED_MAP, deflated_map

    content = deflated_map(loaded_map)
    name = f"{STORED_MAP} {_tag(content)}" if is_variant else STORED_MAP
    return Stored(name, {name: content})


def stored_variant(variant: Entries, draft: Draft) -> Stored:
    """A variant's overrides. One that cannot be read is kept, less the folders that it names."""
    changes = [
        Change(path.strip(), value, variant.origins[path]) for path, value in variant.items()
    ]
    of_map = [change for change in changes if change.path.partition(".")[0] == "map"]
    # Overrides of the map make one new map together. It comes first, as others may name its parts.
    groups = {"map": of_map} if of_map else {}
    groups |= {change.path: [change] for change in changes if change not in of_map}
    overrides: dict[str, Any] = {}
    files: dict[str, bytes] = {}
    for path, group in groups.items():
        try:
            copy = draft.copy()
            overrides[path], named = (
                _changed_map(group, copy) if path == "map" else _stored_change(group[0], copy)
            )
            files |= named
        except InputError:
            overrides |= {change.path: _without_folders(change.value) for change in group}
    return Stored(overrides, files)


def _changed_map(changes: list[Change], draft: Draft) -> Stored:
    draft.apply(changes)
    return stored_map(draft.read_map(), is_variant=True)


def _stored_change(change: Change, draft: Draft) -> Stored:
    if change.path == "forces" and (names := table_names(change.read_as(Any))):
        return Stored(read_forces(names, change.origin, draft.files).forces, {})
    is_shipped = isinstance(change.value, str) and change.value in library.rulebooks()
    if change.value is None or is_shipped:
        return Stored(change.value, {})
    if change.path == "rules":
        return stored_rulebook(
            RulesDraft.read(str(change.read_as(Text)), change.origin, draft.files)
        )
    if part := _SECTIONS.get(change.path):
        return Stored(draft.read_rules().changed(change, draft.files).sections[part], {})
    return Stored(change.value, {})


def stored_rulebook(rules: RulesDraft) -> Stored:
    """A file that borrows nothing. A rulebook is named after its file."""
    whole = {"title": rules.title, "author": rules.author, **rules.sections}
    content = zlib.compress(json.dumps(whole, ensure_ascii=False).encode())
    name = f"{_tag(content)}/{rules.name}.yaml"
    return Stored(name, {name: content})


def _tag(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]


def _without_folders(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_folders(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_folders(item) for item in value]
    return PureWindowsPath(value).name if isinstance(value, str) else value
