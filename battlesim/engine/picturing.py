"""Drawing a commander's picture from his beliefs. Of the true state it reads only what he knew
before the battle, and the weather."""

from collections import Counter
from math import dist
from typing import TYPE_CHECKING

from battlesim.core.picture import Hold, Picture, Subordinate
from battlesim.core.words import OBEYING, Branch, Status
from battlesim.engine.beliefs import Directive, Return
from battlesim.engine.correspondent import Correspondent

if TYPE_CHECKING:
    from battlesim.engine.commander import Commander

_CLOSE_ENOUGH = 2 / 3  # A command has carried out its order when this share of its men have.


def picture_of(commander: "Commander", passing: Directive | None = None) -> Picture:
    """What the commander has to go on, as he decides or as he is `passing` an order down."""
    field, beliefs, mission = commander.field, commander.beliefs, commander.directive
    depots = commander.armies.depots[commander.side]
    return Picture(
        now=field.now,
        name=commander.name,
        side=commander.side,
        leader=commander.headquarters.leader,
        at=commander.at,
        is_top=commander.parent is None,
        home=min(depots, key=lambda at: dist(at, commander.at), default=commander.force.at),
        ends=field.setup.duration,
        dark=field.sky.is_dark(field.now),
        staff_time=commander.staff_time,
        ground=field.map,
        mission=mission and mission.order.task,
        hold=hold_on(commander, commander),
        subordinates=[
            summary
            for subordinate in commander.subordinates
            if (summary := _summary(commander, subordinate, passing))
        ],
        enemies=tuple(beliefs.enemies.values()),
        objectives=tuple(beliefs.holdings.values()),
        gunfire=beliefs.gunfire,
        intercepts=tuple(beliefs.intercepts),
    )


def hold_on(commander: "Commander", force: Correspondent, passing: Directive | None = None) -> Hold:
    """How far the scenario's orders to `force` tie the commander's hands."""
    if passing is not None and passing.serves is not None:
        # He is carrying out a written order, which gives way only to one written no earlier.
        known = _last_order(commander, force)
        own = known is not None and known.origin in ("standing", "written")
        return "binding" if known and own and known.rank[0] >= passing.rank[0] else "free"
    if force.bound:
        return "binding"
    if force is commander:
        mission = commander.directive
        return "written" if mission is not None and mission.serves is not None else "free"
    known = _last_order(commander, force)
    if known is None or known.origin not in ("standing", "written"):
        return "free"
    return "written"


def _last_order(commander: "Commander", force: Correspondent) -> Directive | None:
    sent = commander.orders_known.get(force.name)
    state = commander.beliefs.friends.get(force.name)
    heard = state.order if state else None
    return heard if sent is None or (heard is not None and heard.rank > sent.rank) else sent


def _summary(
    commander: "Commander", force: Correspondent, passing: Directive | None
) -> Subordinate | None:
    """None for a command with no troops."""
    armies, beliefs = commander.armies, commander.beliefs
    order = _last_order(commander, force)
    task, ordered = (order.order.task, max(order.rank[0], 0)) if order else (None, 0)
    hold = hold_on(commander, force, passing)
    unit = armies.units.get(force.name)
    if unit is not None:
        state = beliefs.friends[force.name]
        word = beliefs.ammunition.get(force.name)
        return Subordinate(
            force.name, False, unit.branch, unit.start_men,
            state.men if state.status in OBEYING else 0, unit.guns,
            unit.arm == "engineers", armies.fronts[force.name],
            (state.x, state.y), state.status, state.engaged, word is not None and word[1],
            state.seen, task, ordered, state.order is order,
            state.settled and state.order is order, hold,
        )  # fmt: skip
    start = armies.units_of[force.name]
    if not start:
        return None
    states = [beliefs.friends[name] for name in start]
    fit = [state for state in states if state.status in OBEYING]
    placed = fit or states
    weight = sum(state.men or 1 for state in placed)
    men = sum(state.men for state in fit)
    branches: Counter[Branch] = Counter()
    for name, strength in start.items():
        branches[armies.units[name].branch] += strength
    own = beliefs.friends[force.name]
    since = order.rank if order else None
    done = sum(
        s.men for s in fit if s.settled and (since is None or (s.order and s.order.rank > since))
    )
    return Subordinate(
        force.name,
        True,
        branches.most_common(1)[0][0],
        sum(start.values()),
        men,
        sum(armies.units[state.name].guns for state in fit),
        any(armies.units[name].arm == "engineers" for name in start),
        armies.fronts[force.name],
        (
            sum(state.x * (state.men or 1) for state in placed) / weight,
            sum(state.y * (state.men or 1) for state in placed) / weight,
        ),
        _status_of(states, start),
        any(state.engaged for state in fit),
        False,
        max(state.seen for state in states),
        task,
        ordered,
        since is None or any(known.order and known.order.rank >= since for known in (*states, own)),
        done >= men * _CLOSE_ENOUGH,
        hold,
    )


def _status_of(states: list[Return], start: dict[str, int]) -> Status:
    """A command is shaken once half its men are in units that are shaken or worse."""
    present = [state for state in states if state.status != "absent"]
    if not present:
        return "absent"
    if not any(state.status in OBEYING for state in present):
        return "spent"
    steady = sum(start[state.name] for state in present if state.status == "steady")
    return "steady" if 2 * steady > sum(start[state.name] for state in present) else "shaken"
