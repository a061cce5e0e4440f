"""Data as YAML that `yaml_file` reads back the same, with numbers as they were spelt."""

from collections.abc import Iterator, Mapping
from io import StringIO
from sys import maxsize
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.tag import Tag

from battlesim.inputs.entries import scalar

_UNTAGGED = Tag(suffix="?")
_ON_ONE_LINE = 2  # Mappings this deep, such as one force or one order.


def yaml_text(data: Mapping[str, Any]) -> str:
    """The text of a file."""
    return _emitted(data, 0)


def one_line(value: Any) -> str:
    """A value as it may stand anywhere, even inside brackets."""
    return _emitted([value], _ON_ONE_LINE).strip()[1:-1]


def _emitted(data: Any, depth: int) -> str:
    yaml, text = YAML(typ="safe", pure=True), StringIO()
    yaml.width = maxsize
    document = events.DocumentStartEvent(), *_events(data, depth), events.DocumentEndEvent()
    yaml.emit((events.StreamStartEvent(), *document, events.StreamEndEvent()), text)
    return text.getvalue()


def _events(value: Any, depth: int) -> Iterator[Any]:
    if isinstance(value, Mapping):
        yield events.MappingStartEvent(None, None, True, flow_style=depth >= _ON_ONE_LINE)
        for key, item in value.items():
            yield from _events(key, depth + 1)
            yield from _events(item, depth + 1)
        yield events.MappingEndEvent()
    elif isinstance(value, list):
        yield events.SequenceStartEvent(None, None, True, flow_style=True)
        for item in value:
            yield from _events(item, _ON_ONE_LINE)
        yield events.SequenceEndEvent()
    elif isinstance(value, str):
        # Other readers take `6:00` for a number, and a line break is safe only as an escape.
        is_plain = scalar(value) == value and ":" not in value and value.isprintable()
        yield events.ScalarEvent(
            None, _UNTAGGED, (True, True, True), value, style=None if is_plain else '"'
        )
    else:
        is_word = value is None or isinstance(value, bool)
        text = {None: "null", True: "true", False: "false"}[value] if is_word else str(value)
        yield events.ScalarEvent(None, _UNTAGGED, (True, True, True), text)
