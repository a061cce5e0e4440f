"""Summing up a commander's subordinates, as he believes them to be."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from battlesim.core.orders import Order
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.picture import Author, Hold, Subordinate
from battlesim.core.setup import Force, Sector
from battlesim.core.words import OBEYING, Branch
from battlesim.engine.knowledge.awaited import ON_THE_ROAD, AwaitedOrders
from battlesim.engine.knowledge.beliefs import Beliefs, Directive, Return
from battlesim.engine.knowledge.tally import RUNNING, Tally, has_had, worth_of
from battlesim.engine.world.armies import Armies

WRITTEN = ("standing", "written")
_seen, _men = attrgetter("seen"), attrgetter("men")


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
    tally: Tally | None = None
    """Of a command, as he last added it up."""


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
    hold_on: Callable[[str, Directive | None], Hold]
    """On a force, given the last order that he knows it to have."""

    def of(self, entry: Entry) -> Subordinate:
        """A unit, or a whole command."""
        name = entry.name
        order = last_order(self.sent, self.beliefs, name)
        body = self._command(entry, order) if entry.is_command else self._unit(entry, order)
        if order is not None:
            body.task, body.by = order.order.task, self._author(order)
            body.ordered = order.rank[0] if order.rank[0] > 0 else 0
        if name in self.to_come and not body.earmarked:
            body.earmarked = self.expects(self.to_come[name], order)
        body.sector, body.awaited = entry.sector, self.awaited.by(name)
        is_free = order is None or order.order.task.do == "reserve"
        if entry.below and (is_free or (body.by == "himself" and not body.engaged)):
            body.below = list(map(self.of, entry.below))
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

    def _author(self, order: Directive) -> Author:
        if order.origin in WRITTEN:
            return "scenario"
        if order.order.sender == self.chiefs[0]:
            return "himself"
        return "superior" if order.order.sender in self.chiefs else "subordinate"

    def _unit(self, entry: Entry, order: Directive | None) -> Subordinate:
        name, beliefs = entry.name, self.beliefs
        state, word = beliefs.friends[name], beliefs.ammunition.get(name)
        (unit, fresh), is_heard = entry.units[name], state.order is order
        body = Subordinate(
            name, False, entry.branch, entry.men,
            state.men if state.status in OBEYING else 0,
            state.men if state.status in RUNNING else 0, unit.guns,
            entry.has_engineers, entry.frontage,
            (state.x, state.y), (), state.status, state.engaged, word is not None and word[1],
            state.seen, None, 0, is_heard, is_heard and state.settled,
            self.hold_on(name, order), False,
            worth_of(state, unit, fresh, self.forecast), 0.0 if state.status == "absent" else fresh,
        )  # fmt: skip
        body.retreating, body.cut_off = state.retreating, state.cut_off
        return body

    def _command(self, entry: Entry, order: Directive | None) -> Subordinate:
        name, friends, tally = entry.name, self.beliefs.friends, entry.tally
        states = list(map(friends.__getitem__, entry.units))
        if tally is None or tally.order is not order or tally.states != states:
            tally = entry.tally = Tally(states, order, entry.units, self.forecast)
        is_heard = order is None or tally.is_heard or has_had(friends[name], order)
        scripted = 0 if order else sum(map(_men, filter(self._is_scripted, tally.fit)))
        body = Subordinate(
            name, True, entry.branch, entry.men, tally.men, tally.running, tally.guns,
            entry.has_engineers, entry.frontage,
            tally.at, tally.parts.copy(), tally.status, tally.engaged, False,
            max(map(_seen, states)), None, 0, is_heard,
            tally.is_done if is_heard else not tally.men,
            self.hold_on(name, order), 2 * scripted > tally.men, tally.worth, tally.full_worth,
        )  # fmt: skip
        body.retreating, body.cut_off = tally.retreating, tally.cut_off
        return body

    def _is_scripted(self, state: Return) -> bool:
        word = state.order or self.sent.get(state.name)
        return word is not None and word.serves is not None
