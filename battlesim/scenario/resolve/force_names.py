"""The names of forces, and who commands whom."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from battlesim.inputs.names import Spellings, folded, tidy


class ForceNames:
    """Finds forces and their parents in `forces` as it is written, which need not be valid."""

    def __init__(self, forces: Any) -> None:
        self._forces: Mapping[str, Any] = forces if isinstance(forces, Mapping) else {}
        self._others: dict[str, list[str]] = {}
        for name in sorted(self._forces):
            if above := self._given(name, "parent") or self._given(name, "side"):
                # `Parent/Name` may be called `Name`, and `Name` may be called `Parent/Name`.
                steps = name.split("/", above.count("/") + 1)
                is_long = len(steps) > 1 and folded("/".join(steps[:-1])) == folded(above)
                other = steps[-1] if is_long else f"{above}/{name}"
                self._others.setdefault(other, []).append(name)
        self._parents: dict[str, str | None] = {}

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings([*self._forces, *(self._others.keys() - self._forces.keys())])

    def _given(self, name: str, key: str) -> str | None:
        force = self._forces[name]
        value = force.get(key) if isinstance(force, Mapping) else None
        return None if value is None else tidy(str(value)).strip()

    def meanings(self, name: str, any_case: bool = True) -> list[str]:
        """Every force that `name` may mean."""
        if any_case and name not in self._forces:
            name = self._spellings.of(name)
        return [name] if name in self._forces else self._others.get(name, [])

    def one(self, name: object) -> str | None:
        """The force that `name` means, if it means just one."""
        found = self.meanings(tidy(str(name)).strip()) if name is not None else []
        return found[0] if len(found) == 1 else None

    def aliases(self) -> dict[str, str]:
        """Other names for forces in an override's path."""
        return {other: names[0] for other, names in self._others.items() if len(names) == 1}

    def parent(self, name: str) -> str | None:
        """Its headquarters, if it names one that exists."""
        if name not in self._parents:
            self._parents[name] = self.one(self._given(name, "parent"))
        return self._parents[name]

    def upward(self, name: str) -> Iterator[str]:
        """The force, then each headquarters above it. A circle is followed once round."""
        seen = set()
        step: str | None = name
        while step is not None and step not in seen:
            yield step
            seen.add(step)
            step = self.parent(step)

    def command(self, top: str) -> set[str]:
        """A force and all that is under it."""
        return {name for name in self._forces if top in self.upward(name)}
