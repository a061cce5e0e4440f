"""Drawing a commander's picture from his beliefs. Of the true state it reads only what he knew
before the battle, and the weather."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import dist, fsum
from statistics import median_low
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from battlesim.core.measures import HOUR, TURN, Point
from battlesim.core.orders import Order
from battlesim.core.protocols.ground import Crossing
from battlesim.core.protocols.picture import Hold, Picture, Rest, Sighting, Subordinate, Weapons
from battlesim.core.words import OBEYING, Branch, Status
from battlesim.engine import constants
from battlesim.engine.command.binding_orders import is_waiting
from battlesim.engine.command.correspondent import Correspondent
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, Return

if TYPE_CHECKING:
    from battlesim.engine.armies import Armies
    from battlesim.engine.command.commander import Commander
    from battlesim.engine.world.battlefield import Battlefield

_CLOSE_ENOUGH = 2 / 3  # A command has carried out its order when this share of its men have.
_ON_THE_ROAD = 3 * HOUR  # For so long, and its own delay, he expects another's order to arrive.
_RUNNING = frozenset({"routing", "rallying"})
_WRITTEN = ("standing", "written")


@dataclass(slots=True)
class _Entry:
    """What a commander knows of a force before the battle."""

    name: str
    is_command: bool
    branch: Branch
    men: int
    guns: Mapping[str, int]
    """Of each of its units."""
    start: Mapping[str, int]
    """The men of each of its units."""
    has_engineers: bool
    frontage: float
    bound: bool
    to_come: Sequence[Order]
    """The scenario's orders to it that it does not have from the start."""


class Muster:
    """What one commander knows before the battle: the forces that his picture shows."""

    def __init__(self, commander: "Commander") -> None:
        armies = commander.armies
        self.subordinates = [
            _entry(force) for force in commander.subordinates if armies.units_of[force.name]
        ]
        self.units = [entry.name for entry in self.subordinates if not entry.is_command]
        self.allies = [_entry(brigade) for ally in commander.allies for brigade in ally.brigades]
        self.to_come = [
            order
            for chief in (commander, *commander.superiors())
            for order in armies.to_come.get(chief.name, ())
        ]
        self.weapons = _weapons_of(commander)


_weapons: "WeakKeyDictionary[Armies, dict[str, Weapons]]" = WeakKeyDictionary()


def forget_muster(commander: "Commander") -> None:
    """What he knows beforehand has changed."""
    commander.muster = None


def _muster_of(commander: "Commander") -> Muster:
    if commander.muster is None:
        commander.muster = Muster(commander)
    return commander.muster


def picture_of(commander: "Commander", passing: Directive | None = None) -> Picture:
    """What the commander has to go on, as he decides or as he is `passing` an order down."""
    field, beliefs, mission = commander.field, commander.beliefs, commander.directive
    depots, staff, at = commander.armies.depots[commander.side], commander.force.staff, commander.at
    muster, roll = _muster_of(commander), _Roll(commander, passing)
    return Picture(
        now=roll.now,
        name=commander.name,
        side=commander.side,
        leader=commander.headquarters.leader,
        at=at,
        is_top=commander.parent is None,
        home=min(depots, key=partial(dist, at)) if depots else commander.force.at,
        ends=commander.armies.ends,
        dark=field.sky.is_dark(roll.now),
        nightfall=field.sky.nightfall(roll.now),
        staff_time=commander.staff_time,
        order_delay=0 if staff.instant_messages else staff.order_delay,
        ground=field.map,
        broken=_broken_near(field, at) if field.closed else (),
        weapons=muster.weapons,
        mission=mission and mission.order.task,
        hold="binding" if not passing and is_waiting(commander) else hold_on(commander, commander),
        earmarked=roll.expects(muster.to_come),
        subordinates=[
            roll.command(entry) if entry.is_command else roll.unit(entry)
            for entry in muster.subordinates
        ],
        enemies=tuple(beliefs.enemies.values()),
        allies=tuple(_allies(muster.allies, beliefs)) if muster.allies else (),
        objectives=tuple(beliefs.holdings.values()),
        needs_all=field.setup.victory.needs_all,
        gunfire=beliefs.gunfire,
        intercepts=tuple(beliefs.intercepts),
    )


def _broken_near(field: "Battlefield", at: Point) -> list[Crossing]:
    return [
        crossing
        for crossing in field.map.crossings
        if crossing.name in field.closed
        and dist(crossing.at, at) <= constants.WORD_OF_A_PLACE_METRES
    ]


class Vigil:
    """Watches, at far less cost than a picture, for the news that ends a commander's rest."""

    def __init__(self, commander: "Commander", rest: Rest) -> None:
        self._beliefs, self._units = commander.beliefs, _muster_of(commander).units
        self._until, self._unless = rest
        self._glanced_in = -1
        self._gist = self._take_gist()

    def is_over(self, now: int) -> bool:
        """Whether it is time to think again. Between turns he looks up once, whatever comes."""
        if now % TURN:
            if self._glanced_in == now // TURN:
                return False
            self._glanced_in = now // TURN
        if now >= self._until:
            return True
        before, gist = self._gist, self._take_gist()
        if gist == before:
            return False
        self._gist = gist
        # That a unit has begun on an order is no news.
        return any(new != old and new is not False for old, new in zip(before, gist, strict=True))

    def _take_gist(self) -> list[object]:
        beliefs, friends = self._beliefs, self._beliefs.friends
        gist: list[object] = []
        for name in self._units:
            state = friends[name]
            gist.append(state.settled)
            if self._unless != "done":
                gist.append((state.engaged, state.status))
        for holding in beliefs.holdings.values():
            gist.append(holding.holder)
        if self._unless == "sighting":
            gist.append((len(beliefs.enemies), len(beliefs.intercepts), beliefs.guns_heard is None))
        return gist


def hold_on(commander: "Commander", force: Correspondent, passing: Directive | None = None) -> Hold:
    """How far the scenario's orders to `force` tie the commander's hands."""
    serving = commander.directive and commander.directive.serves
    if force is commander and not force.bound:
        return "written" if serving else "free"
    known = _last_order(commander.orders_known, commander.beliefs, force.name)
    return _hold(known, force.bound, serving, passing)


def _hold(
    known: Directive | None, bound: bool, serving: str | None, passing: Directive | None
) -> Hold:
    written = known is not None and known.origin in _WRITTEN
    if passing is not None and passing.serves is not None:
        # He is carrying out a written order, which gives way only to one written no earlier.
        return "binding" if known and written and known.rank[0] >= passing.rank[0] else "free"
    if bound:
        return "binding"
    # A share of a written order stands for as long as he is under that order himself.
    return "written" if written or (known and serving and known.serves == serving) else "free"


def _last_order(sent: Mapping[str, Directive], beliefs: Beliefs, name: str) -> Directive | None:
    known, state = sent.get(name), beliefs.friends.get(name)
    heard = state.order if state else None
    return heard if known is None or (heard is not None and heard.rank > known.rank) else known


def _entry(force: Correspondent) -> _Entry:
    armies = force.armies
    start = armies.units_of[force.name]
    branches: dict[Branch, int] = {}
    guns, has_engineers = {}, False
    for name, men in start.items():
        unit = armies.units[name]
        branches[unit.branch] = branches.get(unit.branch, 0) + men
        guns[name] = unit.guns
        has_engineers |= unit.arm == "engineers"
    return _Entry(
        force.name,
        force.name not in armies.units,
        max(branches, key=branches.__getitem__),
        sum(start.values()),
        guns,
        start,
        has_engineers,
        armies.fronts[force.name],
        force.bound,
        armies.to_come.get(force.name, ()),
    )


def _weapons_of(commander: "Commander") -> Weapons:
    """Worked out once for his side, so that later losses do not show in it."""
    armies, side, tactics = commander.armies, commander.side, commander.field.tactics
    known = _weapons.setdefault(armies, {})
    if side not in known:
        units = [unit for unit in armies.units.values() if unit.side == side]
        muskets = [tactics.reach(u) for u in units if u.branch == "foot" and not u.guns]
        guns = [tactics.reach(u) for u in units if u.branch == "guns"]
        known[side] = Weapons(
            median_low(muskets or [0.0]), median_low(guns or [0.0]), tactics.forms_square
        )
    return known[side]


def _allies(entries: Sequence[_Entry], beliefs: Beliefs) -> Iterator[Sighting]:
    for entry in entries:
        state = beliefs.friends.get(entry.name)
        if state is not None and state.status in OBEYING:
            yield Sighting(
                entry.name, entry.branch, state.men, entry.guns[entry.name],
                state.x, state.y, state.status, state.seen,
            )  # fmt: skip


class _Roll:
    """Sums up his subordinates, as he believes them to be."""

    def __init__(self, commander: "Commander", passing: Directive | None) -> None:
        self.now = commander.field.now
        self._name = commander.name
        self._beliefs = commander.beliefs
        self._sent = commander.orders_known
        self._unwritten = commander.armies.script.waiting.get(commander, ())
        self._serving = commander.directive and commander.directive.serves
        self._passing = passing

    def awaits(self, orders: Sequence[Order]) -> bool:
        """Whether any of these is yet to be sent, for all that he knows."""
        for order in orders:
            if self.now <= (order.sent if order.sent is not None else -1):
                return True
            if order.sender == self._name:
                if any(order.name == unwritten.name for unwritten in self._unwritten):
                    return True
            elif order.when is not None and order.name not in self._beliefs.receipts:
                return True
        return False

    def expects(self, orders: Sequence[Order], known: Directive | None = None) -> bool:
        """Whether any of these is yet to be sent, or may be on the road to a force that is last
        `known` to have had this order."""
        for order in orders:
            if (
                order.sent is not None
                and order.sender != self._name
                and order.sent < self.now <= _due(order.sent, order) + _ON_THE_ROAD
                and order.name not in self._beliefs.receipts
                and not (known and known.serves and known.authored >= order.sent)
            ):
                return True
        return self.awaits(orders)

    def unit(self, entry: _Entry) -> Subordinate:
        """A unit that is directly under him."""
        name, beliefs = entry.name, self._beliefs
        state, word = beliefs.friends[name], beliefs.ammunition.get(name)
        order = _last_order(self._sent, beliefs, name)
        return Subordinate(
            name, False, entry.branch, entry.men,
            state.men if state.status in OBEYING else 0,
            state.men if state.status in _RUNNING else 0, entry.guns[name],
            entry.has_engineers, entry.frontage,
            (state.x, state.y), (), state.status, state.engaged, word is not None and word[1],
            state.seen, order and order.order.task, max(order.rank[0], 0) if order else 0,
            state.order is order, state.settled and state.order is order,
            _hold(order, entry.bound, self._serving, self._passing),
            bool(entry.to_come) and self.expects(entry.to_come, order),
        )  # fmt: skip

    def command(self, entry: _Entry) -> Subordinate:
        """A whole command."""
        friends, start = self._beliefs.friends, entry.start
        order = _last_order(self._sent, self._beliefs, entry.name)
        men = running = guns = done = scripted = present = steady = 0
        x, y, parts = 0.0, 0.0, []
        word = friends[entry.name].order
        heard = order is None or (word is not None and word.rank >= order.rank)
        engaged, seen = False, friends[next(iter(start))].seen
        for name, at_first in start.items():
            state = friends[name]
            status, word = state.status, state.order
            if state.seen > seen:
                seen = state.seen
            if not heard and word is not None and order is not None:
                heard = word.rank >= order.rank
            if status != "absent":
                present += at_first
            if status not in OBEYING:
                running += state.men * (status in _RUNNING)
                continue
            fit = state.men
            parts.append((state.x, state.y))
            men += fit
            x += state.x * fit
            y += state.y * fit
            guns += entry.guns[name]
            engaged |= state.engaged
            if status == "steady":
                steady += at_first
            if order is None:
                done += fit * state.settled
                word = word or self._sent.get(name)
                scripted += fit * (word is not None and word.serves is not None)
            elif state.settled and word and word.rank > order.rank:
                done += fit
        at = (x / men, y / men) if men else _middle([friends[name] for name in start])
        share = 1 if order and order.order.task.do == "bridge" else _CLOSE_ENOUGH
        return Subordinate(
            entry.name, True, entry.branch, entry.men, men, running, guns,
            entry.has_engineers, entry.frontage,
            at, parts, _status_of(men, steady, present), engaged, False, seen,
            order and order.order.task, max(order.rank[0], 0) if order else 0,
            heard, done >= men * share,
            _hold(order, entry.bound, self._serving, self._passing),
            2 * scripted > men or self.expects(entry.to_come, order),
        )  # fmt: skip


def _due(sent: int, order: Order) -> int:
    """The soonest that an order can show in what its recipient does."""
    return max(sent + order.delay, order.task.start or 0)


def _middle(states: Sequence[Return]) -> tuple[float, float]:
    return fsum(s.x for s in states) / len(states), fsum(s.y for s in states) / len(states)


def _status_of(obeying: int, steady: int, present: int) -> Status:
    """A command is shaken once half its men are in units that are shaken or worse."""
    if not obeying:
        return "spent" if present else "absent"
    return "steady" if 2 * steady > present else "shaken"
