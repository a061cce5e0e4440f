"""YAML text brought into line with new data, by the least change.

ruamel.yaml's round trip keeps comments, but lays the whole file out afresh. So its parser is asked
where each value stands, and its emitter writes only the values that have changed.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from battlesim.core.errors import InputError
from battlesim.editor.files.encoding import newline_of
from battlesim.inputs.entries import Keys
from battlesim.inputs.files import File
from battlesim.inputs.key_paths import value_at
from battlesim.inputs.names import pasted, tidy
from battlesim.inputs.yaml_file import parse_yaml
from battlesim.inputs.yaml_text import one_line

_MERGE = "<<"
_MOST_PASSES = 300
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_COLON = re.compile(r"[ \t]*:")
_COMMA = re.compile(r"\s*,")


def rewritten(text: str, wanted: Mapping[str, Any]) -> str:
    """Text that reads as `wanted`. What shared a changed value through an anchor keeps its own."""
    # A file with pasted spaces or fences is YAML only once it has been tidied.
    for start in dict.fromkeys((text, pasted(text))):
        with suppress(InputError, YAMLError, LookupError):
            if (done := _converged(start, wanted)) is not None:
                return done
    raise InputError("the editor cannot write this change into the file as it is laid out")


def _converged(text: str, wanted: Mapping[str, Any]) -> str | None:
    for _ in range(_MOST_PASSES):
        splices = _Splicer(text).splices(wanted)
        if not splices:
            return text
        limit = len(text)
        # From the end, so that the other places stay true. One that overlaps waits a pass.
        for start, end, new, _ in sorted(splices, key=lambda splice: splice[:2])[::-1]:
            if end <= limit:
                text, limit = text[:start] + new + text[end:], start
    return None


def is_same(one: Any, other: Any) -> bool:
    """Whether two values would be read alike. An empty mapping is as good as nothing."""
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(is_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    if one in (None, {}) or other in (None, {}):
        return one in (None, {}) and other in (None, {})
    # `4.420` is `4.42`, but the shift `+30` is not `30`.
    are_decimals = isinstance(one, float) and isinstance(other, float)
    return str(one) == str(other) or (are_decimals and one == other and "+" not in f"{one}{other}")


@dataclass
class _Node:
    """A value's place in the text. A mapping's `parts` are its keys and values by turns."""

    event: Any
    keys: Keys
    start: int
    end: int
    parts: list["_Node"] = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        return isinstance(self.event, events.CollectionStartEvent) and not self.event.flow_style

    @property
    def members(self) -> dict[str, tuple["_Node", "_Node"]]:
        pairs = zip(self.parts[::2], self.parts[1::2], strict=True)
        return {tidy(key.event.value): (key, value) for key, value in pairs}


class _Splice(NamedTuple):
    start: int
    end: int
    text: str
    waits: bool = False
    """It is for a value that comes from an anchor, and a change to that may make it needless."""


class _Splicer:
    """One pass over a text."""

    def __init__(self, text: str) -> None:
        self._text, self._newline = text, newline_of(text)
        self._data = parse_yaml(File("", Path(), text.encode()))
        self._events = YAML(typ="safe", pure=True).parse(text)
        self._anchors: dict[str, _Node] = {}
        self._aliases: list[tuple[_Node, _Node]] = []
        self._root = self._node(
            next(e for e in self._events if isinstance(e, events.NodeEvent)), ()
        )

    def _node(self, event: Any, keys: Keys) -> _Node:
        node = _Node(event, keys, event.start_mark.index, event.end_mark.index)
        if isinstance(event, events.AliasEvent):
            self._aliases.append((node, self._anchors[event.anchor]))
            return node
        if event.anchor:
            self._anchors[event.anchor] = node
        if isinstance(event, events.ScalarEvent):
            node.end = node.start + len(self._text[node.start : node.end].rstrip())
            return node
        is_mapping = isinstance(event, events.MappingStartEvent)
        while not isinstance(inner := next(self._events), events.CollectionEndEvent):
            key = node.parts[-1] if is_mapping and len(node.parts) % 2 else None
            step = tidy(key.event.value) if key else len(node.parts)
            node.parts.append(part := self._node(inner, (*keys, step)))
            if key and part.start == part.end:  # The parser puts a missing value at the next key.
                part.start = part.end = self._after_colon(key)
        node.end = node.parts[-1].end if node.is_block else inner.end_mark.index
        return node

    def splices(self, wanted: Mapping[str, Any]) -> list[_Splice]:
        """What to do next; nothing if the text is right."""
        found = list(self._mapping(self._root, self._data, wanted))
        found = [splice for splice in found if not splice.waits] or sorted(found)[:1]
        # An anchor that is about to go is first written out wherever it is used.
        copies = [
            _Splice(alias.start, alias.end, one_line(value_at(self._data, anchor.keys)))
            for alias, anchor in self._aliases
            if any(splice.start <= anchor.start < splice.end for splice in found)
        ]
        return copies or found

    def _value(self, key: _Node | None, node: _Node, have: Any, want: Any) -> Iterator[_Splice]:
        if is_same(have, want):
            return
        is_mapping = isinstance(node.event, events.MappingStartEvent)
        is_list = isinstance(node.event, events.SequenceStartEvent) and isinstance(want, list)
        # To YAML, `{men: 2,400}` has a key that the reader has joined to the value before it.
        if (
            is_mapping
            and isinstance(want, Mapping)
            and {_MERGE, *have} >= node.members.keys() != set()
        ):
            yield from self._mapping(node, have, want)
        elif is_list and want and (node.is_block or len(have) == len(want)):
            yield from self._list(node, have, want)
        else:
            yield self._replacement(key, node, want)

    def _replacement(self, key: _Node | None, node: _Node, want: Any) -> _Splice:
        if key and len(node.keys) == 1 and self._root.is_block and _is_a_section(want):
            end = self._line_end(node.end)
            remark = self._text[node.end : end]
            return _Splice(self._after_colon(key), end, remark + self._entries(want))
        if key and (node.is_block or node.start == node.end):
            colon = self._after_colon(key)
            return _Splice(colon, node.end, f"{':' * (colon == key.end)} {one_line(want)}")
        return _Splice(
            node.start, node.end, one_line(want), isinstance(node.event, events.AliasEvent)
        )

    def _list(self, node: _Node, have: list[Any], want: list[Any]) -> Iterator[_Splice]:
        for part, old, new in zip(node.parts, have, want, strict=False):
            yield from self._value(None, part, old, new)
        yield from (self._lines(part.start, part.end) for part in node.parts[len(want) :])
        if more := want[len(have) :]:
            first = node.parts[0].start
            dash = self._text[self._line_start(first) : first]
            end = self._line_end(node.end)
            yield _Splice(
                end, end, "".join(f"{self._newline}{dash}{one_line(item)}" for item in more)
            )

    def _mapping(
        self, node: _Node, have: Mapping[str, Any], want: Mapping[str, Any]
    ) -> Iterator[_Splice]:
        members = node.members
        merges = _MERGE in members
        renamed = {
            old: new
            for old, new in zip(have, want, strict=False)
            if old not in want and new not in have and not merges
        }
        if merges:  # Only `null` takes away what is inherited.
            want = {key: None for key in have if key not in members or have[key] is None} | {**want}
        gone = []
        for name, (key, value) in members.items():
            if name in renamed:
                yield _Splice(key.start, key.end, one_line(renamed[name]))
            elif name in want:
                yield from self._value(key, value, have[name], want[name])
            elif name != _MERGE:
                gone.append(name)
        new = [
            name
            for name in want
            if name not in (*members, *renamed.values())
            and (name not in have or not is_same(have[name], want[name]))
        ]
        # Additions come first, so that there is always a neighbour to add to.
        yield from (self._addition(node, want, name, name in have) for name in new)
        yield from (self._removal(node, *members[name]) for name in gone if not new)

    def _addition(self, node: _Node, want: Mapping[str, Any], name: str, waits: bool) -> _Splice:
        """After the key that comes before it in `want`."""
        members, names = node.members, list(want)
        earlier = [other for other in names[: names.index(name)] if other in members]
        end = (members[earlier[-1]][1] if earlier else node.parts[-1]).end
        line = f"{one_line(name)}: {one_line(want[name])}"
        if not node.is_block:
            return _Splice(end, end, f", {line}", waits)
        if node is self._root and _is_a_section(want[name]):
            line = f"{self._newline}{one_line(name)}:{self._entries(want[name])}"
        end, indent = self._line_end(end), " " * node.parts[0].event.start_mark.column
        return _Splice(end, end, f"{self._newline}{indent}{line}", waits)

    def _removal(self, node: _Node, key: _Node, value: _Node) -> _Splice:
        if node.is_block:
            return self._lines(key.start, value.end)
        index = next(n for n, part in enumerate(node.parts) if part is key)
        if len(node.parts) == 2:
            return _Splice(node.start, node.end, "{}")
        is_last = index + 2 == len(node.parts)
        start = node.parts[index - 1].end if is_last else key.start
        end = value.end if is_last else node.parts[index + 2].start
        if "#" in self._text[start : key.start] + self._text[value.end : end]:  # A comment stays.
            comma = _COMMA.match(self._text, value.end)
            start, end = key.start, comma.end() if comma else value.end
        return _Splice(start, end, "")

    def _entries(self, section: Mapping[str, Any]) -> str:
        return "".join(f"{self._newline}  {one_line(k)}: {one_line(v)}" for k, v in section.items())

    def _lines(self, start: int, end: int) -> _Splice:
        """The removal of some whole lines."""
        last = _LINE_END.search(self._text, end)
        return _Splice(self._line_start(start), last.end() if last else end, "")

    def _line_start(self, index: int) -> int:
        return max(self._text.rfind(mark, 0, index) for mark in "\r\n") + 1

    def _line_end(self, index: int) -> int:
        found = _LINE_END.search(self._text, index)
        return found.start() if found else index

    def _after_colon(self, key: _Node) -> int:
        found = _COLON.match(self._text, key.end)
        return found.end() if found else key.end


def _is_a_section(value: Any) -> bool:
    """Whether it is named entries, which get a line each."""
    entries: Sequence[Any] = list(value.values()) if isinstance(value, Mapping) else []
    return bool(entries) and all(isinstance(entry, Mapping | list) for entry in entries)
