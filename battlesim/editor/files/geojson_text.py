"""A FeatureCollection's text, in which one feature can be changed alone."""

import json
import re
from typing import Any

from battlesim.editor.files.encoding import newline_of

EMPTY = '{"type": "FeatureCollection", "features": [\n]}\n'

_BETWEEN = re.compile(r"[\s,:]*")


class Collection:
    """Raises `ValueError` for a text that is anything but one object with `features`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.data = json.loads(text)
        if not isinstance(self.data, dict) or not isinstance(self.data.get("features"), list):
            raise ValueError("not a FeatureCollection")
        self.features: list[Any] = self.data["features"]
        key, _, end = self._next(text.index("{") + 1)
        while key != "features":
            key, _, end = self._next(self._next(end)[2])
        self._opening = end = text.index("[", end) + 1
        self._spans: list[tuple[int, int]] = []
        for _ in self.features:
            _, start, end = self._next(end)
            self._spans.append((start, end))

    def _next(self, index: int) -> tuple[Any, int, int]:
        """The next value, and where it starts and ends."""
        gap = _BETWEEN.match(self._text, index)
        start = gap.end() if gap else index
        value, end = json.JSONDecoder().raw_decode(self._text, start)
        return value, start, end

    def replacing(self, index: int, feature: Any) -> str:
        start, end = self._spans[index]
        return self._text[:start] + _written(feature) + self._text[end:]

    def adding(self, feature: Any) -> str:
        """At the end, and indented as the last one is."""
        start, end = self._spans[-1] if self._spans else (self._opening, self._opening)
        before = self._text[:start]
        lead = before[len(before.rstrip(" \t")) :]
        line = "," * bool(self._spans) + newline_of(self._text) + lead + _written(feature)
        return self._text[:end] + line + self._text[end:]

    def without(self, index: int) -> str:
        start, end = self._spans[index]
        if index + 1 < len(self._spans):
            return self._text[:start] + self._text[self._spans[index + 1][0] :]
        return (
            self._text[: self._spans[index - 1][1] if index else self._opening] + self._text[end:]
        )


def _written(feature: Any) -> str:
    return json.dumps(feature, ensure_ascii=False)
