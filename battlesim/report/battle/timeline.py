"""Where each force stood at any moment, and what a commander knew of it, from the records."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from battlesim.core import records as r
from battlesim.core.measures import TURN, Point

_Kind = TypeVar("_Kind", bound=r.Record)
Move = r.ForceArrived | r.UnitMoved | r.HeadquartersMoved


class Stance(NamedTuple):
    """A headquarters has no `facing` and no `formation`."""

    at: Point
    men: int
    status: str
    facing: float | None = None
    formation: str | None = None
    frontage: float = 0.0


class Timeline:
    """One battle's records, sorted by whom they concern."""

    def __init__(self, records: Sequence[r.Record]) -> None:
        self.opening = next(one for one in records if isinstance(one, r.BattleBegun))
        self.end = records[-1].t
        self.forces = {one.force: one for one in records if isinstance(one, r.ForceListed)}
        self._moves: dict[str, list[Move]] = defaultdict(list)
        self._strengths: dict[str, list[r.MenLost | r.Straggled]] = defaultdict(list)
        self._statuses: dict[str, list[r.StatusChanged]] = defaultdict(list)
        self._news: dict[str, list[r.InView | r.Told | r.Forgot]] = defaultdict(list)
        for record in records:
            match record:
                case r.ForceArrived(force=name) | r.UnitMoved(unit=name):
                    self._moves[name].append(record)
                case r.HeadquartersMoved():
                    self._moves[record.headquarters].append(record)
                case r.MenLost() | r.Straggled():
                    self._strengths[record.unit].append(record)
                case r.StatusChanged():
                    self._statuses[record.unit].append(record)
                case r.InView() | r.Told() | r.Forgot():
                    self._news[record.headquarters].append(record)

    def stance(self, name: str, t: int) -> Stance | None:
        """None until the force has come on."""
        if (move := _last(self._moves[name], t)) is None:
            return None
        men, change = self._men(name, t), _last(self._statuses[name], t)
        stance = Stance((move.x, move.y), men, change.status if change else "steady")
        if not isinstance(move, r.UnitMoved):
            return stance
        # Losses narrow a front at once, but it is recorded only with a move.
        is_battery = self.forces[name].arm.endswith("artillery")
        left = 1 if is_battery else men / (self._men(name, move.t) or 1)
        return stance._replace(
            facing=move.facing, formation=move.formation, frontage=move.frontage * left
        )

    def _men(self, name: str, t: int) -> int:
        strength = _last(self._strengths[name], t)
        return strength.left if strength else self.forces[name].men

    def marches(self, unit: str, after: int, until: int) -> list[r.UnitMoved]:
        """The moves that took a unit somewhere between two times."""
        moves = (move for move in self._moves[unit] if after < move.t <= until)
        return [move for move in moves if isinstance(move, r.UnitMoved) and move.path]

    def known_to(self, commander: str, t: int) -> dict[str, int]:
        """Each force that a commander knows of at `t`, and when it was seen."""
        seen = {name: self.opening.t for name in self.forces if self._is_under(name, commander)}
        in_view: Sequence[str] = ()

        def look(moment: int) -> None:
            seen.update({name: max(moment, seen.get(name, moment)) for name in in_view})

        # He looks about him every turn, but a record is made only when the view changes.
        for record in (one for one in self._news[commander] if one.t <= t):
            if isinstance(record, r.InView):
                look(record.t - TURN)
                in_view = record.forces
            elif isinstance(record, r.Told):
                seen.update(record.forces)
            else:
                in_view = [name for name in in_view if name not in record.forces]
                for name in record.forces:
                    seen.pop(name, None)
        look(t // TURN * TURN)
        return seen | {commander: t}

    def _is_under(self, name: str | None, commander: str) -> bool:
        while name is not None and name != commander:
            name = self.forces[name].parent
        return name is not None


def _last(records: Sequence[_Kind], t: int) -> _Kind | None:
    found = bisect_right(records, t, key=attrgetter("t"))
    return records[found - 1] if found else None
