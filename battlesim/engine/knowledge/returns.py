"""Summing up a commander's subordinates, as he believes them to be."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import dist, fsum
from operator import attrgetter

from battlesim.core.measures import Point
from battlesim.core.orders import Order, Place
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.picture import Author, Hold, Subordinate
from battlesim.core.setup import Force, Sector
from battlesim.core.words import OBEYING, Branch, Status
from battlesim.engine.knowledge.awaited import ON_THE_ROAD, AwaitedOrders
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, Return
from battlesim.engine.world.armies import Armies

_CLOSE_ENOUGH = 2 / 3  # A command has carried out its order when this share of its men have.
_IN_PLACE_METRES = 1500.0
_RUNNING = frozenset({"routing", "rallying"})
WRITTEN = ("standing", "written")
_seen = attrgetter("seen")


@dataclass(slots=True)
class Entry:
    """What a commander knows of a force before the battle."""

    name: str
    is_command: bool
    branch: Branch
    men: int
    units: Mapping[str, tuple[Force, float]]
    """Each with its worth when fresh."""
    has_engineers: bool
    frontage: float
    sector: Sector | None
    below: Sequence["Entry"]


def entry_of(force: str, armies: Armies, forecast: Forecast, deep: bool = False) -> Entry:
    """With its parts at every depth, if it is to be `deep`."""
    branches: dict[Branch, int] = {}
    units = {}
    for name, men in armies.units_of[force].items():
        unit, branch = armies.forces[name], armies.units[name].branch
        branches[branch] = branches.get(branch, 0) + men
        worth = forecast.worth(branch, men, unit.guns, "steady", unit.quality)
        units[name] = unit, worth * unit.effectiveness
    parts = armies.subordinates[force] if deep else ()
    return Entry(
        force,
        force not in armies.units,
        max(branches, key=branches.__getitem__),
        sum(branches.values()),
        units,
        any(unit.arm == "engineers" for unit, _ in units.values()),
        armies.fronts[force],
        next(iter(armies.sectors[force]), None),
        [entry_of(part, armies, forecast, deep) for part in parts if armies.units_of[part]],
    )


def last_order(sent: Mapping[str, Directive], beliefs: Beliefs, name: str) -> Directive | None:
    """The latest that he knows a force to have been `sent`, or has heard that it is under."""
    known, state = sent.get(name), beliefs.friends.get(name)
    heard = state.order if state else None
    return heard if known is None or (heard is not None and heard.rank > known.rank) else known


@dataclass(slots=True)
class Muster:
    """Of one moment. `chiefs` are the commander and then his superiors."""

    chiefs: Sequence[str]
    now: int
    beliefs: Beliefs
    forecast: Forecast
    sent: Mapping[str, Directive]
    to_come: Mapping[str, Sequence[Order]]
    unwritten: Sequence[Order]
    awaited: AwaitedOrders
    hold_on: Callable[[str], Hold]

    def of(self, entry: Entry) -> Subordinate:
        """A unit, or a whole command."""
        order = last_order(self.sent, self.beliefs, entry.name)
        body = self._command(entry, order) if entry.is_command else self._unit(entry, order)
        body.by, body.sector = self._author(order), entry.sector
        body.awaited = self.awaited.by(entry.name)
        if entry.below and (order is None or order.order.task.do == "reserve"):
            body.below = [self.of(part) for part in entry.below]
        return body

    def expects(self, orders: Sequence[Order], known: Directive | None = None) -> bool:
        """Whether any of these is yet to be sent, or may be on the road to a force that is last
        `known` to have had this order."""
        return bool(orders) and any(
            self._is_unsent(order) or self._may_be_riding(order, known) for order in orders
        )

    def _is_unsent(self, order: Order) -> bool:
        if self.now <= (order.sent if order.sent is not None else -1):
            return True
        if order.sender == self.chiefs[0]:
            return any(order.name == unwritten.name for unwritten in self.unwritten)
        return order.when is not None and order.name not in self.beliefs.receipts

    def _may_be_riding(self, order: Order, known: Directive | None) -> bool:
        if order.sent is None or order.sender == self.chiefs[0]:
            return False
        due = max(order.sent + order.delay, order.task.start or 0)
        return (
            order.sent < self.now <= due + ON_THE_ROAD
            and order.name not in self.beliefs.receipts
            and not (known and known.serves and known.authored >= order.sent)
        )

    def _author(self, order: Directive | None) -> Author:
        if order is None:
            return "nobody"
        if order.origin in WRITTEN:
            return "scenario"
        if order.order.sender == self.chiefs[0]:
            return "himself"
        return "superior" if order.order.sender in self.chiefs else "subordinate"

    def _worth(self, state: Return, entry: Entry) -> float:
        if state.status not in OBEYING or state.retreating:
            return 0.0
        unit, fresh = entry.units[state.name]
        worth = fresh * state.men / unit.men
        return worth if state.status == "steady" else worth * self.forecast.shaken

    def _unit(self, entry: Entry, order: Directive | None) -> Subordinate:
        name, beliefs = entry.name, self.beliefs
        state, word = beliefs.friends[name], beliefs.ammunition.get(name)
        unit, fresh = entry.units[name]
        return Subordinate(
            name, False, entry.branch, entry.men,
            state.men if state.status in OBEYING else 0,
            state.men if state.status in _RUNNING else 0, unit.guns,
            entry.has_engineers, entry.frontage,
            (state.x, state.y), (), state.status, state.engaged, word is not None and word[1],
            state.seen, order and order.order.task, max(order.rank[0], 0) if order else 0,
            state.order is order, state.settled and state.order is order,
            self.hold_on(name),
            name in self.to_come and self.expects(self.to_come[name], order),
            self._worth(state, entry), 0.0 if state.status == "absent" else fresh,
            retreating=state.retreating, cut_off=state.cut_off,
        )  # fmt: skip

    def _command(self, entry: Entry, order: Directive | None) -> Subordinate:
        friends, units = self.beliefs.friends, entry.units
        states = [friends[name] for name in units]
        fit, worths, full_worths = [], [], []
        men = running = guns = present = steady = retreating = cut_off = 0
        engaged = False
        for state in states:
            status = state.status
            if status == "absent":
                continue
            unit, fresh = units[state.name]
            present += unit.men
            full_worths.append(fresh)
            if status in OBEYING:
                fit.append(state)
                worths.append(self._worth(state, entry))
                men += state.men
                guns += unit.guns
                steady += unit.men if status == "steady" else 0
                retreating += state.men if state.retreating else 0
                cut_off += state.men if state.cut_off else 0
                engaged = engaged or state.engaged
            elif status in _RUNNING:
                running += state.men
        if order is None:
            heard, done = True, sum(state.men for state in fit if state.settled)
            scripted = sum(state.men for state in fit if self._is_scripted(state))
        else:
            words = (state.order for state in (friends[entry.name], *states))
            heard, scripted = any(word and word.rank >= order.rank for word in words), 0
            done = sum(state.men for state in fit if heard and _has_obeyed(state, order))
        share = 1 if order and order.order.task.do == "bridge" else _CLOSE_ENOUGH
        name = entry.name
        return Subordinate(
            name, True, entry.branch, entry.men, men, running, guns,
            entry.has_engineers, entry.frontage,
            _middle(fit or states), [(state.x, state.y) for state in fit],
            _status_of(men, steady, present), engaged, False, max(map(_seen, states)),
            order and order.order.task, max(order.rank[0], 0) if order else 0,
            heard, done >= men * share,
            self.hold_on(name),
            2 * scripted > men or self.expects(self.to_come.get(name, ()), order),
            fsum(worths), fsum(full_worths),
            retreating=2 * retreating > men, cut_off=2 * cut_off > men,
        )  # fmt: skip

    def _is_scripted(self, state: Return) -> bool:
        word = state.order or self.sent.get(state.name)
        return word is not None and word.serves is not None


def _has_obeyed(unit: Return, order: Directive) -> bool:
    """Whether a unit has done its share of its command's order. To stay put it needs none."""
    task = order.order.task
    if not unit.settled or (unit.order is not None and unit.order.rank > order.rank):
        return unit.settled
    at = task.target.at if isinstance(task.target, Place) else (unit.x, unit.y)
    is_there = dist(at, (unit.x, unit.y)) <= _IN_PLACE_METRES
    return task.do in ("hold", "reserve") and task.then is None and is_there


def _middle(states: Sequence[Return]) -> Point:
    xs, ys, total = [], [], 0
    for state in states:
        men = state.men or 1
        xs.append(state.x * men)
        ys.append(state.y * men)
        total += men
    return fsum(xs) / total, fsum(ys) / total


def _status_of(obeying: int, steady: int, present: int) -> Status:
    """A command is shaken once half its men are in units that are shaken or worse."""
    if not obeying:
        return "spent" if present else "absent"
    return "steady" if 2 * steady > present else "shaken"
