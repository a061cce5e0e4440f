"""Drawing a commander's picture from his beliefs. Of the true state it reads only what he knew
before the battle, and the weather."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import dist, fsum
from statistics import median_low

from battlesim.core.measures import HOUR, Point
from battlesim.core.orders import Order
from battlesim.core.protocols.field import Tactics
from battlesim.core.protocols.ground import Crossing
from battlesim.core.protocols.picture import Hold, Picture, Sighting, Subordinate, Weapons
from battlesim.core.words import OBEYING, Branch, Status
from battlesim.engine import constants
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, Return
from battlesim.engine.knowledge.foresight import Foresight, Ties
from battlesim.engine.world.armies import Armies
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


class PictureMaker:
    """Draws the pictures of one commander.

    `orders_known` has the last order that he knows each force below him to have been sent.
    """

    def __init__(
        self,
        name: str,
        field: Battlefield,
        armies: Armies,
        foresight: Foresight,
        ties: Ties,
        beliefs: Beliefs,
        orders_known: Mapping[str, Directive],
        weapons: Weapons,
    ) -> None:
        self._force = armies.forces[name]
        self._headquarters = armies.headquarters[name]
        self._field = field
        self._foresight = foresight
        self._ties = ties
        self._beliefs = beliefs
        self._sent = orders_known
        self._weapons = weapons
        self._chiefs = [name, *armies.superiors(name)]
        self._subordinates = [
            _entry(below, armies) for below in armies.subordinates[name] if armies.units_of[below]
        ]
        self._allies = [
            _entry(unit, armies) for ally in armies.allies(name) for unit in armies.units_of[ally]
        ]

    def picture(
        self,
        mission: Directive | None,
        unwritten: Sequence[Order],
        staff_time: int,
        is_waiting: bool,
        passing: Directive | None = None,
    ) -> Picture:
        """What he has to go on, as he decides or as he is `passing` an order down.

        `unwritten` are his own conditional orders, and he `is_waiting` if he or a superior awaits
        a binding one.
        """
        field, beliefs, force, own = self._field, self._beliefs, self._force, self._headquarters
        at, now, depots, to_come = (
            (own.x, own.y),
            field.now,
            field.depots[own.side],
            self._foresight.to_come,
        )
        hold_on = partial(self.hold_on, mission=mission, passing=passing)
        returns = _Summary(own.name, now, beliefs, self._sent, to_come, unwritten, hold_on)
        return Picture(
            now=now,
            name=own.name,
            side=own.side,
            leader=own.leader,
            at=at,
            is_top=own.parent is None,
            home=min(depots, key=partial(dist, at)) if depots else force.at,
            ends=self._foresight.ends,
            dark=field.sky.is_dark(now),
            nightfall=field.sky.nightfall(now),
            staff_time=staff_time,
            order_delay=0 if force.staff.instant_messages else force.staff.order_delay,
            ground=field.map,
            broken=_broken_near(field, at) if field.closed else (),
            weapons=self._weapons,
            mission=mission and mission.order.task,
            hold="binding" if is_waiting and not passing else self.hold_on(own.name, mission),
            earmarked=any(returns.expects(to_come.get(chief, ())) for chief in self._chiefs),
            subordinates=[
                returns.command(entry) if entry.is_command else returns.unit(entry)
                for entry in self._subordinates
            ],
            enemies=tuple(beliefs.enemies.values()),
            allies=tuple(_allies(self._allies, beliefs)),
            objectives=tuple(beliefs.holdings.values()),
            needs_all=field.setup.victory.needs_all,
            gunfire=beliefs.gunfire,
            intercepts=tuple(beliefs.intercepts),
        )

    def hold_on(
        self, force: str, mission: Directive | None, passing: Directive | None = None
    ) -> Hold:
        """How far the scenario's orders to a force, or to himself, tie his hands."""
        serving = mission and mission.serves
        known = _last_order(self._sent, self._beliefs, force)
        written = known is not None and known.origin in _WRITTEN
        if passing is not None and passing.serves is not None:
            # He is carrying out a written order, which gives way only to one written no earlier.
            return "binding" if known and written and known.rank[0] >= passing.rank[0] else "free"
        self._ties.note(force, known)
        if self._ties.binding_on(force):
            return "binding"
        if force == self._force.name:
            return "written" if serving else "free"
        # A share of a written order stands for as long as he is under that order himself.
        return "written" if written or (known and serving and known.serves == serving) else "free"


def _broken_near(field: Battlefield, at: Point) -> list[Crossing]:
    return [
        crossing
        for crossing in field.map.crossings
        if crossing.name in field.closed
        and dist(crossing.at, at) <= constants.WORD_OF_A_PLACE_METRES
    ]


def _last_order(sent: Mapping[str, Directive], beliefs: Beliefs, name: str) -> Directive | None:
    known, state = sent.get(name), beliefs.friends.get(name)
    heard = state.order if state else None
    return heard if known is None or (heard is not None and heard.rank > known.rank) else known


def _entry(force: str, armies: Armies) -> _Entry:
    start = armies.units_of[force]
    branches: dict[Branch, int] = {}
    guns, has_engineers = {}, False
    for name, men in start.items():
        unit = armies.units[name]
        branches[unit.branch] = branches.get(unit.branch, 0) + men
        guns[name] = unit.guns
        has_engineers |= unit.arm == "engineers"
    return _Entry(
        force,
        force not in armies.units,
        max(branches, key=branches.__getitem__),
        sum(start.values()),
        guns,
        start,
        has_engineers,
        armies.fronts[force],
    )


def weapons_of(side: str, armies: Armies, tactics: Tactics) -> Weapons:
    """What a side's arms can do at the start."""
    units = [unit for unit in armies.units.values() if unit.side == side]
    muskets = [tactics.reach(u) for u in units if u.branch == "foot" and not u.guns]
    guns = [tactics.reach(u) for u in units if u.branch == "guns"]
    return Weapons(median_low(muskets or [0.0]), median_low(guns or [0.0]), tactics.forms_square)


def _allies(entries: Sequence[_Entry], beliefs: Beliefs) -> Iterator[Sighting]:
    for entry in entries:
        state = beliefs.friends.get(entry.name)
        if state is not None and state.status in OBEYING:
            yield Sighting(
                entry.name, entry.branch, state.men, entry.guns[entry.name],
                state.x, state.y, state.status, state.seen,
            )  # fmt: skip


@dataclass(slots=True)
class _Summary:
    """Sums up a commander's subordinates, as he believes them to be."""

    _name: str
    now: int
    _beliefs: Beliefs
    _sent: Mapping[str, Directive]
    _to_come: Mapping[str, Sequence[Order]]
    _unwritten: Sequence[Order]
    _hold_on: Callable[[str], Hold]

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
            self._hold_on(name),
            name in self._to_come and self.expects(self._to_come[name], order),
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
            self._hold_on(entry.name),
            2 * scripted > men or self.expects(self._to_come.get(entry.name, ()), order),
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
