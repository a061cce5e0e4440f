"""The facts of a battle, flat and typed. Accounts, statistics and replays are made from these."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

from battlesim.core.measures import Point

Path = tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Record:
    """`t` is seconds from the scenario's start."""

    kind: ClassVar[str]
    t: int

    def as_json(self) -> dict[str, Any]:
        """A line of the log. Python keeps `from` for itself, so that key is `sender` here."""
        line: dict[str, Any] = {"t": self.t, "kind": self.kind}
        for item in fields(self):
            line["from" if item.name == "sender" else item.name] = getattr(self, item.name)
        return line
