"""What one headquarters believes: dated sightings and returns, and the news that adds to them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import dist
from typing import Literal, final

from battlesim.core.measures import HOUR, Point, direction
from battlesim.core.orders import Condition, Order, Place
from battlesim.core.protocols.picture import Gunfire, Holding, Intercept, Sighting
from battlesim.core.words import Status
from battlesim.engine import constants
from battlesim.engine.knowledge.gunfire import Firing

BEFORE_ALL = -(10**9)
"""When standing orders were written."""
_GOING = frozenset({"march", "advance", "withdraw"})

Origin = Literal["standing", "written", "passed", "initiative"]
"""The scenario's own order, with or without a courier; a share of one; a commander's decision."""
WRITTEN = ("standing", "written")


@final
@dataclass(frozen=True, slots=True)
class Directive:
    """An order, as those who know of it remember it."""

    order: Order
    origin: Origin
    rank: tuple[int, int]
    """Of two orders, the one of higher rank was written later."""
    serves: str | None = None
    """The scenario's order that it is, or is a share of."""
    authored: int = 0
    """When that order was written."""

    def overrides(self, other: "Directive") -> bool:
        """Whether this is the later order, or the same again. A share of a written order is as old
        as the whole."""
        if self.serves is not None and other.serves is not None and self.authored != other.authored:
            return self.authored > other.authored
        return self.rank >= other.rank


@dataclass(slots=True, eq=False)
class Return:
    """The state of a friendly force at time `seen`; never changed. A headquarters has no men."""

    name: str
    men: int
    x: float
    y: float
    status: Status
    has_been_shaken: bool
    """Or worse, whatever its state since."""
    engaged: bool
    order: Directive | None
    settled: bool
    seen: int
    retreating: bool = False
    cut_off: bool = False
    fx: float = 0.0
    fy: float = 0.0

    def reckoned_at(self, order: Directive | None, now: int) -> Point:
        """Where it should be by now, if `order` has sent it on a long way since it was seen."""
        at = self.x, self.y
        if order is None or (self.settled and order is self.order):
            return at
        task = order.order.task
        if task.do not in _GOING or task.via or not isinstance(task.target, Place):
            return at
        since = max(self.seen, order.rank[0] + constants.RECKONED_AFTER, task.start or 0)
        metres = min(
            (min(now, task.until or now) - since) * constants.RECKONED_METRES_AN_HOUR / HOUR,
            dist(at, task.target.at) - constants.RECKONED_SHORT_METRES,
        )
        if metres < constants.RECKONED_SHORT_METRES:
            return at
        dx, dy = direction(at, task.target.at, (0.0, 0.0))
        return self.x + dx * metres, self.y + dy * metres


@dataclass(slots=True)
class News:
    """What a message tells."""

    returns: Sequence[Return] = ()
    sightings: Sequence[Sighting] = ()
    holdings: Sequence[Holding] = ()
    intercepts: Sequence[Intercept] = ()
    receipts: frozenset[str] = frozenset()
    """Written orders that have been received."""
    ammunition: Sequence[tuple[str, bool, int]] = ()
    """A unit, whether it is short, and when it said so."""


NO_NEWS = News()
"""Shared, and so never to be added to."""


class Beliefs:
    """Newer news replaces older, in whatever order it comes."""

    def __init__(self, side: str, holdings: Sequence[Holding]) -> None:
        self.side = side
        self.friends: dict[str, Return] = {}
        self.enemies: dict[str, Sighting] = {}
        self.holdings = {holding.name: holding for holding in holdings}
        self.holders = tuple(holding.holder for holding in holdings)
        """Who holds each of those."""
        self.intercepts: list[Intercept] = []
        self.receipts: set[str] = set()
        self.ammunition: dict[str, tuple[str, bool, int]] = {}
        self.revision = 0
        """Goes up whenever he looks, is told anything, or hears a new cannonade."""
        self.guns_heard: int | None = None
        """When he last heard firing."""
        self._firing: tuple[Firing, Point, int] | None = None
        """What he heard then, from where, and since when it had gone on."""
        self._never_ours = {h.name for h in holdings if h.holder not in (None, side)}

    def learn(self, news: News, fresh: list[tuple[str, int]] | None = None) -> None:
        """Take in news. `fresh` is given the forces that it tells of afresh, and when seen."""
        self.revision += 1
        self._learn_of_forces(news, fresh)
        if news.holdings:
            self.note_holdings(news.holdings)
        for word in news.ammunition:
            name, _, said = word
            known = self.ammunition.get(name)
            if known is not word and (known is None or known[2] <= said):
                self.ammunition[name] = word
        if news.intercepts:
            self.intercepts += [taken for taken in news.intercepts if taken not in self.intercepts]
        self.receipts |= news.receipts

    def _learn_of_forces(self, news: News, fresh: list[tuple[str, int]] | None) -> None:
        friends, enemies = self.friends, self.enemies
        for state in news.returns:
            known = friends.get(state.name)
            if known is None or known.seen < state.seen:
                friends[state.name] = state
                if fresh is not None:
                    fresh.append((state.name, state.seen))
        for sighting in news.sightings:
            seen = enemies.get(sighting.name)
            if seen is not sighting and (seen is None or seen.seen < sighting.seen):
                enemies[sighting.name] = sighting
                if fresh is not None:
                    fresh.append((sighting.name, sighting.seen))

    def note_holdings(self, holdings: Iterable[Holding]) -> bool:
        """Take in who held some objectives. True if he had believed that another held any."""
        believed, is_news = self.holdings, False
        for holding in holdings:
            name, _, _, holder, seen = holding
            known = believed[name]
            if seen >= known.seen:
                believed[name] = holding
            if holder != known.holder:
                is_news = True
                if holder == self.side:
                    self._never_ours.discard(name)
        if is_news:
            self.holders = tuple(holding.holder for holding in believed.values())
        return is_news

    def listen(self, firing: Firing, at: Point, now: int) -> None:
        """Hear the firing of a turn. It is placed only if he comes to think about it."""
        if firing.reaches(at):
            before, heard = self._firing, self.guns_heard
            goes_on = before is not None and heard is not None and now - heard <= constants.LULL
            self._firing = firing, at, before[2] if before and goes_on else now
            self.guns_heard = now
            self.revision += not goes_on

    @property
    def cannonade_began(self) -> int | None:
        """When the firing that he last heard began, after a lull."""
        return self._firing and self._firing[2]

    @property
    def gunfire(self) -> Gunfire | None:
        """The nearest of the firing that he last heard."""
        if self._firing is None or self.guns_heard is None:
            return None
        firing, at, since = self._firing
        return Gunfire(firing.nearest(at) or at, since, self.guns_heard)

    def as_news(self, now: int) -> News:
        """All that is worth passing on."""
        recent = now - constants.MEMORY
        return News(
            tuple(self.friends.values()),
            [sighting for sighting in self.enemies.values() if sighting.seen >= recent],
            tuple(self.holdings.values()),
            [taken for taken in self.intercepts if taken.taken >= recent],
            frozenset(self.receipts),
            tuple(self.ammunition.values()),
        )

    def holds_true(
        self, condition: Condition, units_of: Mapping[str, Mapping[str, int]], now: int
    ) -> bool:
        """Whether he believes a condition. `units_of` gives each force's units, with their men."""
        kind, subject, place = condition.kind, condition.subject or "", condition.place
        if kind == "hears_guns":
            return self.guns_heard is not None and now - self.guns_heard <= constants.GUNS_RING_FOR
        if kind == "received":
            return subject in self.receipts
        if kind == "shaken":
            units = units_of[subject]
            shaken = sum(men for name, men in units.items() if self.thinks_shaken(name))
            return shaken > 0 and 3 * shaken >= sum(units.values())
        if kind == "arrived":
            return any(
                self._has_arrived(name, place.at if place else None) for name in units_of[subject]
            )
        assert place is not None
        if kind == "enemy_near":
            return any(
                dist((enemy.x, enemy.y), place.at) <= condition.within
                for enemy in self.enemies.values()
            )
        holding = self.holdings[place.name or ""]
        if kind == "holds":
            return holding.holder == self.side
        return holding.holder not in (None, self.side) and holding.name not in self._never_ours

    def thinks_shaken(self, name: str) -> bool:
        """Whether he has word that a friend has been shaken, or last saw an enemy so."""
        if name in self.friends:
            return self.friends[name].has_been_shaken
        return name in self.enemies and self.enemies[name].status != "steady"

    def _has_arrived(self, name: str, at: Point | None) -> bool:
        known = self.friends.get(name) or self.enemies.get(name)
        if known is None or known.status == "absent":
            return False
        return at is None or dist((known.x, known.y), at) <= constants.ARRIVED_METRES
