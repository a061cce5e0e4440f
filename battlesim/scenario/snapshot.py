"""A scenario as plain data, from which it is rebuilt without the user's files and without pickle.

A snapshot is the scenario in its own file format with every override applied, and its rulebook with
all that it borrows copied in. Later versions therefore read an old snapshot as they would read an
old scenario. It may be handed to strangers, so it holds only what was read: forces in place of
their tables, and the map's features and heights in place of its files.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any

from battlesim.inputs import quantities
from battlesim.inputs.entries import Entries, Origin, scalar, written
from battlesim.inputs.files import Files
from battlesim.scenario.draft import Draft
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.resolve.afternoon import SettledTimes
from battlesim.scenario.rulebooks import RulesDraft
from battlesim.scenario.scenario import Scenario
from battlesim.scenario.stored_variants import Stored, stored_map, stored_variant

Snapshot = dict[str, Any]

_SPELLING = "$number"
"""Marks a number whose spelling may matter: the shift `+30`, the name `1.10`."""
_QUANTITIES = {
    **dict.fromkeys(
        ("staff_time", "order_delay", "report_delay", "reaction_time", "delay"), quantities.seconds
    ),
    **dict.fromkeys(("within", "plain"), quantities.metres),
    "courier_speed": quantities.kmh,
}
"""The keys under which version 0.1 stored quantities, and how each is read."""


class Archive:
    """Takes snapshots and rebuilds them. They share `contents`: deflated files, by their hash."""

    def __init__(self, contents: Mapping[str, str] | None = None) -> None:
        self.contents = dict(contents or {})
        # Maps and tables are slow to read, and a study's thousands of arms share a few.
        self._last_map: tuple[object, LoadedMap | None] = None, None
        self._variants: dict[tuple[LoadedMap, str], Stored] = {}

    def snapshot(self, scenario: Scenario) -> Snapshot:
        """The scenario as data that can be written as JSON. Its files are added to `contents`."""
        draft = scenario._draft
        ground, files = stored_map(draft.read_map())
        plain = _plain(draft.entries.without("rules", "map", "variants")) | {"name": scenario.name}
        if ground:
            plain["map"] = ground
        for name in scenario.variants:
            overrides, named = self._variant(draft.entries["variants"][name], draft)
            plain.setdefault("variants", {})[name] = _plain(overrides)
            files |= named
        for content in files.values():
            if _hash(content) not in self.contents:
                self.contents[_hash(content)] = b64encode(content).decode()
        rules = draft.read_rules()
        return {
            "scenario": plain,
            "rules": {"name": rules.name, "title": rules.title, "author": rules.author}
            | _plain(rules.sections),
            "files": {name: _hash(content) for name, content in files.items()},
        }

    def _variant(self, variant: Entries, draft: Draft) -> Stored:
        key = draft.read_map(), json.dumps(_plain(variant))
        if key not in self._variants:
            self._variants[key] = stored_variant(variant, draft)
        return self._variants[key]

    def scenario(self, snapshot: Snapshot, source: str) -> Scenario:
        """The scenario that a snapshot was taken of. Errors are put down to `source`."""
        origin, files = Origin(source), Files()
        for name, key in snapshot["files"].items():
            files.supply(name, _decoded(self.contents[key]))
        entries: Entries = written(_upgraded(respelt(snapshot["scenario"])), origin)
        book: Entries = written(respelt(snapshot["rules"]), origin)
        labels = "name", "title", "author"
        rules = RulesDraft(book["name"], book["title"], book["author"], book.without(*labels))
        ground = entries.get("map"), snapshot["files"]
        loaded_map = self._last_map[1] if self._last_map[0] == ground else None
        draft = Draft(
            entries["name"],
            entries,
            files,
            settled=SettledTimes(snapshot=origin),
            rules=rules,
            loaded_map=loaded_map,
        )
        scenario = Scenario(draft, {})
        self._last_map = ground, draft.loaded_map
        return scenario


@lru_cache(maxsize=16)
def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()


@lru_cache(maxsize=16)
def _decoded(text: str) -> bytes:
    return b64decode(text)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return {_SPELLING: str(value)} if hasattr(value, "spelling") else value


def respelt(value: Any) -> Any:
    """A part of a snapshot, with its numbers as they were read."""
    if isinstance(value, list):
        return [respelt(item) for item in value]
    if not isinstance(value, dict):
        return value
    if list(value) == [_SPELLING] and isinstance(value[_SPELLING], str):
        return scalar(value[_SPELLING])
    return {key: respelt(item) for key, item in value.items()}


def _upgraded(value: Any, key: str = "") -> Any:
    """Version 0.1 added up `30min 60min`, which is now refused; its studies keep that sum."""
    if isinstance(value, dict):
        return {inner: _upgraded(item, inner) for inner, item in value.items()}
    if isinstance(value, list):
        return [_upgraded(item) for item in value]
    if isinstance(value, str) and (read := _QUANTITIES.get(key.rpartition(".")[2])):
        try:
            read(value)
        except ValueError as error:
            return error.total if isinstance(error, quantities.SeveralValuesError) else value
    return value
