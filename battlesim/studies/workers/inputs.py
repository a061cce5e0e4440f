"""Each arm's scenario as plain data: what workers are sent, and what a folder keeps."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any

from battlesim.core.plugins import Name
from battlesim.scenario import Scenario
from battlesim.scenario.rulebooks import KINDS
from battlesim.scenario.snapshot import Archive, Snapshot

Edit = dict[str, Any]
"""`at` is the keys that lead to a value. Without `value`, the last of them is removed."""


class Inputs:
    """One whole snapshot, and each arm's edits to it: a sample has thousands of arms."""

    def __init__(self, stored: dict[str, Any] | None = None) -> None:
        stored = stored or {"first": {}, "arms": [], "files": {}}
        self._first: Snapshot = stored["first"]
        self._edits: list[list[Edit]] = [arm["edits"] for arm in stored["arms"]]
        self._archive = Archive(stored["files"])
        self.fingerprints: list[str] = [arm["fingerprint"] for arm in stored["arms"]]
        self.named: set[Name] = set()
        """The systems and doctrines of the arms that `add` has been given."""
        self.scenario = lru_cache(maxsize=32)(self._rebuilt)
        """The scenario of the arm with this number."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Inputs, (self.as_json(),)

    def add(self, scenario: Scenario) -> None:
        """Add the scenario of the next arm."""
        snapshot = self._archive.snapshot(scenario)
        self._first = self._first or snapshot
        self._edits.append(list(edits(self._first, snapshot)))
        self.fingerprints.append(scenario.fingerprint)
        self.named |= named_by(scenario)

    def reread(self) -> "Inputs":
        """The same scenarios as this build would store them, with its own fingerprints."""
        again = Inputs()
        for arm in range(len(self._edits)):
            again.add(self.scenario(arm))
        return again

    def snapshot(self, arm: int) -> Snapshot:
        snapshot = deepcopy(self._first)
        for edit in self._edits[arm]:
            *above, key = edit["at"]
            inside = snapshot
            for step in above:
                inside = inside[step]
            if "value" in edit:
                inside[key] = edit["value"]
            else:
                del inside[key]
        return snapshot

    def as_json(self) -> dict[str, Any]:
        arms = [
            {"fingerprint": fingerprint, "edits": of_arm}
            for fingerprint, of_arm in zip(self.fingerprints, self._edits, strict=True)
        ]
        return {"first": self._first, "arms": arms, "files": self._archive.contents}

    def _rebuilt(self, arm: int) -> Scenario:
        return self._archive.scenario(self.snapshot(arm), "the study's inputs")


def named_by(scenario: Scenario) -> set[Name]:
    """The systems and doctrines that `scenario` is fought with."""
    named: set[Name] = {(kind, getattr(scenario.rulebook, kind).system.name) for kind in KINDS}
    return named | {("doctrine", force.staff.doctrine) for force in scenario.setup.forces}


def edits(old: dict[str, Any], new: dict[str, Any], above: Sequence[str] = ()) -> Iterator[Edit]:
    """What turns `old` into `new`."""
    yield from ({"at": [*above, key]} for key in old if key not in new)
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            yield from edits(old[key], value, [*above, key])
        elif key not in old or repr(old[key]) != repr(value):  # In Python, 1 == True.
            yield {"at": [*above, key], "value": value}
