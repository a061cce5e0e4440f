"""One commander's beliefs through the day, as records that the replay's map can draw.

They are made from his beliefs, never filtered from the battle's own, so no truth can slip through.
He is not told how troops face or are formed: that is guessed here, for the eye alone.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import dist, fsum, inf
from typing import NamedTuple

from battlesim.core import records as r
from battlesim.core.measures import TURN, Point, bearing
from battlesim.core.protocols.picture import Sighting
from battlesim.core.words import OBEYING
from battlesim.engine import constants
from battlesim.engine.command.commander import Commander
from battlesim.engine.knowledge.beliefs import Return
from battlesim.engine.world.armies import Armies

Known = Return | Sighting

_ARMS = {"foot": "infantry", "horse": "light_cavalry", "guns": "foot_artillery"}
_OF_THE_GROUND = (r.FeatureMapped, r.CrossingMapped, r.ReliefMapped, r.SkyNoted)
_FACING_METRES = 2500.0  # Troops who move this near the enemy are drawn facing him,
_WHEELS_METRES = 600.0  # and so are those who stand this near.
_STIRRED_METRES = 50.0
_LEAST_WHEEL = 20.0


def blank_sheet(records: Iterable[r.Record]) -> Iterator[r.Record]:
    """The map that everybody has. It lacks the seed, and the places that an order only watches."""
    for record in records:
        if isinstance(record, r.BattleBegun):
            yield replace(record, t=0, seed=0)
        elif isinstance(record, r.PlaceListed):
            yield replace(record, t=0, points=record.points or None)
        elif isinstance(record, _OF_THE_GROUND):
            yield replace(record, t=0)


class _Mark(NamedTuple):
    t: int
    at: Point
    facing: float
    men: int
    status: str


class Chart:
    """`look` brings it up to date."""

    def __init__(self, commander: Commander, armies: Armies, goals: Sequence[Point]) -> None:
        """Troops who know of no enemy are drawn facing the `goals`."""
        self._commander, self._armies, self._goals = commander, armies, goals
        self._records: list[r.Record] = []
        self._known: dict[str, Known] = {}
        self._marks: dict[str, _Mark] = {}
        self._listed: set[str] = set()
        self._in_view: tuple[str, ...] = ()
        self._holders: dict[str, str] = {}
        self._at: Point | None = None
        self._unseen_works: list[r.Happened] = []
        for name in (commander.name, *commander.below):
            self._list(name, None)

    @property
    def records(self) -> list[r.Record]:
        """In order of time: a force is marked at the hour when it was seen."""
        return sorted(self._records, key=lambda record: record.t)

    def look(self, now: int, happened: Iterable[r.Happened]) -> list[r.Happened]:
        """Mark what he has learnt. Of all that has `happened`, gives what he now comes to know."""
        commander, name = self._commander, self._commander.name
        known: dict[str, Known] = {**commander.beliefs.friends, **commander.beliefs.enemies}
        del known[name]
        fresh = [each for each in known.values() if self._known.get(each.name) is not each]
        if gone := sorted(self._known.keys() - known.keys()):
            self._records.append(r.Forgot(now, name, tuple(gone)))
        self._known = known
        for each in sorted(fresh, key=lambda each: each.name):
            self._mark(each)
        if now % TURN == 0:
            in_view = tuple(sorted(each.name for each in fresh if each.seen == now))
            fresh = [each for each in fresh if each.seen != now]
            if in_view != self._in_view or gone:
                self._in_view = in_view
                self._records.append(r.InView(now, name, in_view))
        if fresh:
            told = sorted((each.name, max(each.seen, 0)) for each in fresh)
            self._records.append(r.Told(now, name, tuple(told)))
        if commander.at != self._at:
            self._at = commander.at
            self._records.append(r.HeadquartersMoved(now, name, *commander.at))
        for objective, _, points, holder, _ in sorted(commander.beliefs.holdings.values()):
            if points and holder is not None and self._holders.get(objective) != holder:
                self._holders[objective] = holder
                self._records.append(r.HolderBelieved(now, name, objective, holder))
        return self._notice(now, happened)

    def _notice(self, now: int, happened: Iterable[r.Happened]) -> list[r.Happened]:
        """He knows the sky at once, and a bridge once he is near. Only its last state shows."""
        noticed = []
        for event in happened:
            if event.effect in ("weather", "light"):
                noticed.append(event)
            elif event.x is not None:
                others = (other for other in self._unseen_works if other.subject != event.subject)
                self._unseen_works = [*others, event]
        for event in list(self._unseen_works):
            at = event.x or 0.0, event.y or 0.0
            if dist(at, self._commander.at) <= constants.WORD_OF_A_PLACE_METRES:
                self._unseen_works.remove(event)
                noticed.append(event)
        noticed = [replace(event, t=now) for event in noticed]
        self._records += noticed
        return noticed

    def _list(self, name: str, known: Known | None) -> None:
        self._listed.add(name)
        force = self._armies.forces[name]
        if isinstance(known, Sighting):
            arm = _ARMS[known.branch]
            listed = r.ForceListed(0, name, force.side, None, arm, known.men, known.guns, "", "")
        else:
            parent = force.parent if name in self._commander.below else None
            facts = force.arm, force.men, force.guns, force.quality, force.leader, force.contingent
            listed = r.ForceListed(0, name, force.side, parent, *facts)
        self._records.append(listed)

    def _mark(self, known: Known) -> None:
        name, t, at = known.name, max(known.seen, 0), (known.x, known.y)
        if name not in self._listed:
            self._list(name, known)
        if known.status == "absent":
            return
        last = self._marks.get(name)
        mark = _Mark(t, at, self._facing(known, last), known.men, known.status)
        # Old news of an enemy whom he had forgotten goes in whole, among the earlier marks.
        if last is None or t >= last.t:
            self._marks[name] = mark
        before = last if last is not None and t >= last.t else None
        if name in self._armies.headquarters:
            if before is None or before.at != at:
                self._records.append(r.HeadquartersMoved(t, name, *at))
            return
        if before is None or before.men != mark.men:
            self._records.append(r.MenLost(t, name, 0, mark.men, ""))
        if before is None or before.status != mark.status:
            self._records.append(r.StatusChanged(t, name, mark.status, ""))
        if before is None or (before.at, before.facing) != (at, mark.facing):
            force, front = self._armies.forces[name], self._armies.fronts[name]
            front *= 1 if force.arm.endswith("artillery") else mark.men / force.men
            self._records.append(
                r.UnitMoved(t, name, *at, mark.facing, "line", round(front), (), False)
            )

    def _facing(self, known: Known, last: _Mark | None) -> float:
        """Toward the mass of the other side, if that is near; or else the way that it has gone."""
        beliefs, at = self._commander.beliefs, (known.x, known.y)
        is_enemy = isinstance(known, Sighting)
        given = None if is_enemy else self._armies.forces[known.name].facing
        if last is None and given is not None:
            return given
        others = (beliefs.friends if is_enemy else beliefs.enemies).values()
        foes = [((o.x, o.y), o.men) for o in others if o.men and o.status in OBEYING]
        nearest = min((dist(foe, at) for foe, _ in foes), default=inf)
        has_stirred = last is not None and dist(last.at, at) >= _STIRRED_METRES
        if last is not None and not has_stirred and nearest > _WHEELS_METRES:
            return last.facing
        if last is not None and nearest > _FACING_METRES:
            pull = at[0] - last.at[0], at[1] - last.at[1]
        else:
            pull = _pull(at, foes or [(goal, 1) for goal in self._goals])
        facing = float(round(bearing(*pull)))
        if last is not None and abs((facing - last.facing + 180) % 360 - 180) < _LEAST_WHEEL:
            return last.facing
        return facing


def _pull(at: Point, masses: Sequence[tuple[Point, int]]) -> Point:
    """The way to some bodies of men, of which the nearer count for more."""
    weighted = [(x - at[0], y - at[1], men / (1 + dist(at, (x, y)) ** 2)) for (x, y), men in masses]
    return fsum(dx * w for dx, _, w in weighted), fsum(dy * w for _, dy, w in weighted)
