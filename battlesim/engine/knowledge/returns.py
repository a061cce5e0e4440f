"""Summing up a commander's subordinates, as he believes them to be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from battlesim.core.orders import Order, Task
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.protocols.picture import Author, Subordinate
from battlesim.core.setup import Force, Sector
from battlesim.core.words import OBEYING, Branch
from battlesim.engine.knowledge.awaited import ON_THE_ROAD, AwaitedOrders
from battlesim.engine.knowledge.beliefs import WRITTEN, Beliefs, Directive
from battlesim.engine.knowledge.foresight import Foresight, Ties
from battlesim.engine.knowledge.tally import RUNNING, Tally, has_had, worth_of
from battlesim.engine.world.armies import Armies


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
    carried_out: Directive | None = None
    """The last march that he has known it to end, wherever its parts have been sent since."""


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
    return heard if known is None else _later(known, heard)


def _later(sent: Directive, heard: Directive | None) -> Directive:
    return heard if heard is not None and heard.rank >= sent.rank else sent


@dataclass(slots=True)
class Muster:
    """Of one moment. `chiefs` are the commander and then his superiors."""

    chiefs: Sequence[str]
    now: int
    beliefs: Beliefs
    forecast: Forecast
    sent: Mapping[str, Directive]
    foresight: Foresight
    ties: Ties
    awaited: AwaitedOrders
    unwritten: Sequence[Order]
    mission: Directive | None
    passing: Directive | None

    def of(self, entries: Sequence[Entry]) -> list[Subordinate]:
        """Each a unit, or a whole command."""
        beliefs, sent, forecast, chiefs = self.beliefs, self.sent, self.forecast, self.chiefs
        friends, expected, bodies = beliefs.friends, self.foresight.not_in_hand, []
        for entry in entries:
            name = entry.name
            state = friends[name]
            order = _later(sent[name], state.order) if name in sent else state.order
            hold = self.ties.hold_on(name, order, self.mission, self.passing)
            by: Author
            if order is None:
                task, ordered, by = None, 0, "nobody"
            else:
                task, sender = order.order.task, order.order.sender
                ordered = order.rank[0] if order.rank[0] > 0 else 0
                if order.origin in WRITTEN:
                    by = "scenario"
                elif sender == chiefs[0]:
                    by = "himself"
                else:
                    by = "superior" if sender in chiefs else "subordinate"
            if entry.is_command:
                tally = entry.tally
                if tally is None or not tally.renew(friends, order):
                    tally = entry.tally = Tally(friends, order, entry.units, forecast)
                is_heard = order is None or tally.is_heard or has_had(state, order)
                is_done = tally.is_done if is_heard else not tally.men
                if task is not None and is_done and _ends_in_a_halt(task):
                    entry.carried_out = order
                is_done = is_done or (order is not None and order is entry.carried_out)
                body = Subordinate(
                    name, True, entry.branch, entry.men, tally.men, tally.running, tally.guns,
                    entry.has_engineers, entry.frontage, tally.at, tally.parts.copy(),
                    tally.status, tally.engaged, False, tally.seen, task, ordered, is_heard,
                    is_done, hold,
                    order is None and self._is_scripted(tally), tally.worth, tally.full_worth,
                    by, (), tally.retreating, tally.cut_off, entry.sector, tally.facing,
                )  # fmt: skip
                if entry.below and _is_in_hand(body):
                    body.below = self.of(entry.below)
            else:
                (unit, fresh), word = entry.units[name], beliefs.ammunition.get(name)
                status, is_heard = state.status, state.order is order
                body = Subordinate(
                    name, False, entry.branch, entry.men, state.men if status in OBEYING else 0,
                    state.men if status in RUNNING else 0, unit.guns,
                    entry.has_engineers, entry.frontage, (state.x, state.y), (),
                    status, state.engaged, word is not None and word[1], state.seen, task, ordered,
                    is_heard, is_heard and state.settled, hold, False,
                    worth_of(state, unit, fresh, forecast), 0.0 if status == "absent" else fresh,
                    by, (), state.retreating, state.cut_off, entry.sector, (state.fx, state.fy),
                )  # fmt: skip
            if name in expected:
                to_come = self.foresight.to_come.get(name, ())
                body.earmarked = body.earmarked or self.expects(to_come, order)
                body.awaited = self.awaited.by(name)
            bodies.append(body)
        return bodies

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

    def _is_scripted(self, tally: Tally) -> bool:
        """Whether most of a command's men are in units that have written orders."""
        men = 0
        for state in tally.fit:
            word = state.order or self.sent.get(state.name)
            if word is not None and word.serves is not None:
                men += state.men
        return 2 * men > tally.men


def _is_in_hand(command: Subordinate) -> bool:
    """Whether a chief may write to its parts."""
    task = command.task
    if task is None:
        return True
    if command.by == "himself":
        return task.do == "reserve" or not command.engaged
    return command.settled and _ends_in_a_halt(task)


def _ends_in_a_halt(task: Task) -> bool:
    """Whether an order asks nothing more of troops once they have arrived."""
    return task.last.do in ("march", "reserve")
