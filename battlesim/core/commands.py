"""A battle's forces, gathered into corps and the like."""

from collections import Counter
from collections.abc import Iterable

from battlesim.core import records as r

_LARGEST_COMMAND = 0.3  # Of its side's men. A larger one is told of by its parts. Ours.


class Commands:
    """The order of battle, cut into the commands that a history would speak of."""

    def __init__(self, records: Iterable[r.Record]) -> None:
        self.forces = {f.force: f for f in records if isinstance(f, r.ForceListed)}
        self.men: Counter[str] = Counter()
        """The men of each force, with all below it."""
        self.units: dict[str, list[str]] = {name: [] for name in self.forces}
        self._side_men: Counter[str] = Counter()
        for unit in (force for force in self.forces.values() if force.arm != "hq"):
            self._side_men[unit.side] += unit.men
            for name in self._chain(unit.force):
                self.men[name] += unit.men
                self.units[name].append(unit.force)
        self.of = {name: self._command(name) for name in self.forces}
        """The command that each force is part of. One that is above the cut stands for itself."""

    def share(self, name: str) -> float:
        """A force's share of its side's men."""
        return self.men[name] / max(self._side_men[self.forces[name].side], 1)

    def _chain(self, name: str) -> list[str]:
        chain = [name]
        while (parent := self.forces[chain[-1]].parent) is not None:
            chain.append(parent)
        return chain

    def _command(self, name: str) -> str:
        from_the_top = reversed(self._chain(name))
        return next((one for one in from_the_top if self.share(one) <= _LARGEST_COMMAND), name)
