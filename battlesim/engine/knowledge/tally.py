"""Adding up the returns of one command."""

from collections.abc import Mapping, Sequence
from math import dist, fsum

from battlesim.core.measures import Point
from battlesim.core.orders import Place, Task
from battlesim.core.protocols.forecast import Forecast
from battlesim.core.setup import Force
from battlesim.core.words import OBEYING, Status
from battlesim.engine.knowledge.beliefs import BEFORE_ALL, Directive, Return

RUNNING = frozenset({"routing", "rallying"})
_CLOSE_ENOUGH = 2 / 3  # A command has carried out its order when this share of its men have.
_IN_PLACE_METRES = 1500.0


class Tally:
    """What follows from the returns of a command's `units`, and from the `order` that it was last
    sent. It holds until one of them changes. `units` has each one's worth when fresh."""

    def __init__(
        self,
        friends: Mapping[str, Return],
        order: Directive | None,
        units: Mapping[str, tuple[Force, float]],
        forecast: Forecast,
    ) -> None:
        states, fit, parts, worths, full_worths = [], [], [], [], []
        men = running = guns = present = steady = retreating = cut_off = done = 0
        fx = fy = 0.0
        engaged, is_heard, seen = False, False, BEFORE_ALL
        for name, (unit, fresh) in units.items():
            state = friends[name]
            states.append(state)
            if state.seen > seen:
                seen = state.seen
            is_heard = is_heard or order is None or has_had(state, order)
            status = state.status
            if status == "absent":
                continue
            present += unit.men
            full_worths.append(fresh)
            if status in OBEYING:
                fit.append(state)
                parts.append((state.x, state.y))
                worths.append(worth_of(state, unit, fresh, forecast))
                men += state.men
                guns += unit.guns
                fx += state.fx * state.men
                fy += state.fy * state.men
                if status == "steady":
                    steady += unit.men
                if state.retreating:
                    retreating += state.men
                if state.cut_off:
                    cut_off += state.men
                if _is_done(state, order):
                    done += state.men
                engaged = engaged or state.engaged
            elif status in RUNNING:
                running += state.men
        self._states, self._order = states, order
        self.seen = seen
        """The date of the latest return."""
        self.fit, self.parts, self.at = fit, parts, _middle(fit or states)
        self.men, self.running, self.guns, self.engaged = men, running, guns, engaged
        self.facing = fx / (men or 1), fy / (men or 1)
        self.status = _status_of(men, steady, present)
        self.worth, self.full_worth = fsum(worths), fsum(full_worths)
        self.retreating, self.cut_off = 2 * retreating > men, 2 * cut_off > men
        self.is_heard = is_heard
        """Whether any of its units is known to have had the order, or a share of it."""
        share = 1 if order and order.order.task.do == "bridge" else _CLOSE_ENOUGH
        self.is_done = done >= men * share

    def renew(self, friends: Mapping[str, Return], order: Directive | None) -> bool:
        """Take the dates of later returns that tell the same. False if it no longer holds."""
        if order is not self._order:
            return False
        for old in self._states:
            new = friends[old.name]
            if new is old:
                continue
            if (
                new.x != old.x
                or new.y != old.y
                or new.fx != old.fx
                or new.fy != old.fy
                or new.men != old.men
                or new.status != old.status
                or new.engaged != old.engaged
                or new.order is not old.order
                or new.settled != old.settled
                or new.retreating != old.retreating
                or new.cut_off != old.cut_off
            ):
                return False
            if new.seen > self.seen:
                self.seen = new.seen
        return True


def worth_of(state: Return, unit: Force, fresh: float, forecast: Forecast) -> float:
    """Of a unit that was worth so much when `fresh`."""
    if state.status not in OBEYING or state.retreating:
        return 0.0
    worth = fresh * state.men / unit.men
    return worth if state.status == "steady" else worth * forecast.shaken


def has_had(state: Return, order: Directive) -> bool:
    """Whether a force is under this order, or a later one."""
    return state.order is not None and state.order.rank >= order.rank


def _is_done(unit: Return, order: Directive | None) -> bool:
    """With its share of a command's order. To stay put it needs no order of its own, and a march
    stays over though its general then finds it work."""
    if order is None:
        return unit.settled
    task, later = order.order.task, unit.order is not None and unit.order.rank > order.rank
    if not unit.settled:
        is_employed = later and unit.order is not None and unit.order.origin == "initiative"
        return is_employed and task.do == "march" and _is_there(unit, task)
    return later or (task.do in ("hold", "reserve") and _is_there(unit, task))


def _is_there(unit: Return, task: Task) -> bool:
    at = task.target.at if isinstance(task.target, Place) else (unit.x, unit.y)
    return task.then is None and dist(at, (unit.x, unit.y)) <= _IN_PLACE_METRES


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
