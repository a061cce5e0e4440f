"""Drawing a commander's picture from his beliefs. Of the true state it reads only what he knew
before the battle, and the weather."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import dist
from statistics import median_low
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from battlesim.core.orders import Order
from battlesim.core.picture import Hold, Picture, Sighting, Subordinate, Weapons
from battlesim.core.words import OBEYING, Branch, Status
from battlesim.engine.beliefs import Beliefs, Directive, Return
from battlesim.engine.correspondent import Correspondent

if TYPE_CHECKING:
    from battlesim.engine.armies import Armies
    from battlesim.engine.commander import Commander

_CLOSE_ENOUGH = 2 / 3  # A command has carried out its order when this share of its men have.
_WRITTEN = ("standing", "written")


class _Entry(NamedTuple):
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


class _Muster(NamedTuple):
    """The forces that one commander's picture shows."""

    subordinates: Sequence[_Entry]
    allies: Sequence[_Entry]
    to_come: Sequence[Order]


_musters: "WeakKeyDictionary[Commander, _Muster]" = WeakKeyDictionary()
_weapons: "WeakKeyDictionary[Armies, dict[str, Weapons]]" = WeakKeyDictionary()


def forget_muster(commander: "Commander") -> None:
    """What he knows beforehand has changed."""
    _musters.pop(commander, None)


def picture_of(commander: "Commander", passing: Directive | None = None) -> Picture:
    """What the commander has to go on, as he decides or as he is `passing` an order down."""
    field, beliefs, mission = commander.field, commander.beliefs, commander.directive
    muster = _musters.get(commander) or _musters.setdefault(commander, _muster(commander))
    depots, staff, at = commander.armies.depots[commander.side], commander.force.staff, commander.at
    roll = _Roll(commander, muster.subordinates, passing)
    return Picture(
        now=roll.now,
        name=commander.name,
        side=commander.side,
        leader=commander.headquarters.leader,
        at=at,
        is_top=commander.parent is None,
        home=min(depots, key=lambda depot: dist(depot, at)) if depots else commander.force.at,
        ends=commander.armies.ends,
        dark=field.sky.is_dark(roll.now),
        staff_time=commander.staff_time,
        order_delay=0 if staff.instant_messages else staff.order_delay,
        ground=field.map,
        weapons=_weapons_of(commander),
        mission=mission and mission.order.task,
        hold=hold_on(commander, commander),
        earmarked=roll.awaits(muster.to_come),
        subordinates=roll,
        enemies=tuple(beliefs.enemies.values()),
        allies=tuple(_allies(muster.allies, beliefs)) if muster.allies else (),
        objectives=tuple(beliefs.holdings.values()),
        needs_all=field.setup.victory.needs_all,
        gunfire=beliefs.gunfire,
        intercepts=tuple(beliefs.intercepts),
    )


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


def _muster(commander: "Commander") -> _Muster:
    armies = commander.armies
    to_come = armies.to_come

    def entry(force: Correspondent) -> _Entry:
        start = armies.units_of[force.name]
        units = [armies.units[name] for name in start]
        branches: Counter[Branch] = Counter()
        for unit in units:
            branches[unit.branch] += unit.start_men
        return _Entry(
            force.name,
            force.name not in armies.units,
            max(branches, key=branches.__getitem__),
            sum(start.values()),
            {unit.name: unit.guns for unit in units},
            start,
            any(unit.arm == "engineers" for unit in units),
            armies.fronts[force.name],
            force.bound,
            to_come.get(force.name, ()),
        )

    return _Muster(
        [entry(force) for force in commander.subordinates if armies.units_of[force.name]],
        [entry(brigade) for ally in commander.allies for brigade in ally.brigades],
        to_come.get(commander.name, ()),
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


class _Roll(Sequence[Subordinate]):
    """His subordinates, summed up only if the doctrine asks. It keeps nothing of the commander but
    what he believes, so it is no way to the true state."""

    def __init__(
        self, commander: "Commander", entries: Sequence[_Entry], passing: Directive | None
    ) -> None:
        self.now = commander.field.now
        self._name = commander.name
        self._beliefs = commander.beliefs
        self._sent = commander.orders_known
        self._unwritten = tuple(commander.armies.script.waiting.get(commander, ()))
        self._entries = entries
        self._serving = commander.directive and commander.directive.serves
        self._passing = passing
        self._summaries: list[Subordinate] | None = None

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        return self._all()[index]

    def __iter__(self) -> Iterator[Subordinate]:
        return iter(self._all())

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

    def _all(self) -> list[Subordinate]:
        if self._summaries is None:
            self._summaries = [
                self._command(entry) if entry.is_command else self._unit(entry)
                for entry in self._entries
            ]
        return self._summaries

    def _unit(self, entry: _Entry) -> Subordinate:
        name, beliefs = entry.name, self._beliefs
        state, word = beliefs.friends[name], beliefs.ammunition.get(name)
        order = _last_order(self._sent, beliefs, name)
        return Subordinate(
            name, False, entry.branch, entry.men,
            state.men if state.status in OBEYING else 0, entry.guns[name],
            entry.has_engineers, entry.frontage,
            (state.x, state.y), state.status, state.engaged, word is not None and word[1],
            state.seen, order and order.order.task, max(order.rank[0], 0) if order else 0,
            state.order is order, state.settled and state.order is order,
            _hold(order, entry.bound, self._serving, self._passing),
            bool(entry.to_come) and self.awaits(entry.to_come),
        )  # fmt: skip

    def _command(self, entry: _Entry) -> Subordinate:
        friends, start = self._beliefs.friends, entry.start
        order = _last_order(self._sent, self._beliefs, entry.name)
        states = [friends[name] for name in start]
        fit = [state for state in states if state.status in OBEYING]
        men = weight = done = guns = scripted = 0
        x = y = 0.0
        for state in fit or states:
            weight += state.men or 1
            x += state.x * (state.men or 1)
            y += state.y * (state.men or 1)
        for state in fit:
            men += state.men
            guns += entry.guns[state.name]
            if order is None:
                done += state.men * state.settled
                known = state.order or self._sent.get(state.name)
                scripted += state.men * (known is not None and known.serves is not None)
            elif state.settled and state.order and state.order.rank > order.rank:
                done += state.men
        heard = order is None or any(
            state.order and state.order.rank >= order.rank
            for state in (friends[entry.name], *states)
        )
        return Subordinate(
            entry.name, True, entry.branch, entry.men, men, guns,
            entry.has_engineers, entry.frontage,
            (x / weight, y / weight), _status_of(states, start),
            any(state.engaged for state in fit), False, max(state.seen for state in states),
            order and order.order.task, max(order.rank[0], 0) if order else 0,
            heard, done >= men * _CLOSE_ENOUGH,
            _hold(order, entry.bound, self._serving, self._passing),
            2 * scripted > men or self.awaits(entry.to_come),
        )  # fmt: skip


def _status_of(states: Sequence[Return], start: Mapping[str, int]) -> Status:
    """A command is shaken once half its men are in units that are shaken or worse."""
    present = steady = 0
    obeying = False
    for state in states:
        if state.status != "absent":
            present += start[state.name]
            steady += start[state.name] * (state.status == "steady")
            obeying = obeying or state.status in OBEYING
    if not obeying:
        return "spent" if present else "absent"
    return "steady" if 2 * steady > present else "shaken"
