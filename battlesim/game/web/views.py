"""What each page is sent. A player's is made from his `Headquarters` alone, until the end."""

from collections.abc import Iterator, Sequence
from typing import Any

from battlesim.core import records as r
from battlesim.core.measures import TURN, Point
from battlesim.core.orders import Order
from battlesim.core.wording import capital, listed
from battlesim.core.words import OBEYING, ON_FIELD
from battlesim.engine.knowledge.returns import last_order
from battlesim.game.chart import Known
from battlesim.game.forms import order_form, task_form
from battlesim.game.game import Game
from battlesim.game.headquarters import Headquarters
from battlesim.game.inbox import Dispatch, state_of
from battlesim.game.order_book import Line
from battlesim.game.words import middle, strength
from battlesim.report.pages.palette import side_colours
from battlesim.report.replay import Showing, contingents_of, table_of

Json = dict[str, Any]

_MOST_NAMED = 3
_SMOKE_HANGS = 3 * TURN
_NOT_DRAWN = (r.Rolled, r.Ruling, r.Annotated, r.Decided, r.Halted, r.SupplyChanged)


def sheet(game: Game) -> Json:
    """What never changes, and everybody knows: the map, and what is fought for."""
    setup = game.setup
    sides = [side.name for side in setup.sides]
    return {
        **table_of(game.headquarters(game.commands[0]).sheet),
        "colours": list(side_colours(sides).values()),
        "start": setup.start,
        "ends": setup.turns * TURN,
        "date": setup.date and setup.date.isoformat(),
    }


def player(game: Game, commander: str) -> Json:
    """All that he knows."""
    own = game.headquarters(commander)
    beliefs, words = own.commander.beliefs, own.words
    known: list[Known] = [*beliefs.friends.values(), *beliefs.enemies.values()]
    orders = {order.name: order for order in game.setup.orders}
    return {
        "now": game.now,
        "commander": commander,
        "side": own.commander.side,
        "aim": _aim(game, own),
        "chart": _drawn(game, own.chart.records),
        "forces": list(_forces(own, commander, 0)),
        "enemies": [
            {"name": name, "at": _rounded(seen.at), "seen": seen.seen, "status": seen.status}
            | {"strength": strength([seen]), "where": words.where(seen.at)}
            for name, seen in sorted(beliefs.enemies.items())
            if seen.status in ON_FIELD
        ],
        "friends": [
            {"name": force.name, "hq": force.arm == "hq"}
            | {"at": (last := beliefs.friends.get(force.name)) and _rounded((last.x, last.y))}
            for force in game.setup.forces
            if force.side == own.commander.side and force.name != commander
        ],
        "in_action": sorted(
            each.name for each in known if each.engaged and each.seen >= game.now - _SMOKE_HANGS
        ),
        "dispatches": [_dispatch(each) for each in own.inbox.dispatches],
        "book": [line(each, orders.get(each.name)) for each in game.order_book(commander)],
        "drafts": [_draft(own, order) for order in game.unsent(commander)],
    }


def line(entry: Line, order: Order | None = None) -> Json:
    """One of an order book."""
    route = [_rounded(point) for point in entry.route] if entry.stage == "riding" else []
    return entry._asdict() | {"route": route, "task": order and task_form(order.task)}


def umpire(game: Game, waiting: Sequence[str]) -> Json:
    """Who is ready, and what each has written."""
    sides = {force.name: force.side for force in game.setup.forces}
    players = [
        {"name": name, "side": sides[name], "ready": name in waiting}
        | {"book": [line(each) for each in game.order_book(name)]}
        for name in game.commands
    ]
    return {"now": game.now, "players": players}


def ending(game: Game) -> Json:
    """Who won, and at what cost."""
    result = game.finish()
    return {
        "winner": result.winner,
        "verdict": Showing(result).verdict.text,
        "sides": result.as_json()["sides"],
    }


def truth(game: Game) -> Json:
    """The field as it has really been."""
    records = game.finish().records if game.over else game.truth
    return _drawn(game, [record for record in records if not isinstance(record, _NOT_DRAWN)])


def _drawn(game: Game, records: Sequence[r.Record]) -> Json:
    sides = [side.name for side in game.setup.sides]
    return table_of(records) | {"contingents": contingents_of(sides, records)}


def _aim(game: Game, own: Headquarters) -> str:
    setup = game.setup
    ends = own.words.time(setup.turns * TURN)
    worth = sorted((o for o in setup.objectives if o.points), key=lambda o: -o.points)
    if not worth:
        return f"Drive the enemy from the field by {ends}."
    names = [objective.name for objective in worth]
    if setup.victory.needs_all or len(worth) == 1:
        held = listed(names) if len(names) <= _MOST_NAMED else "all the starred places"
    else:
        best = f", above all {names[0]}" if worth[0].points > worth[1].points else ""
        held = f"more of the starred places{best}"
    return f"Drive the enemy from the field, or at {ends} hold {held}."


def _forces(own: Headquarters, name: str, depth: int) -> Iterator[Json]:
    """A force and all below it, in the order of battle."""
    commander, armies = own.commander, own.armies
    force, friends = armies.forces[name], commander.beliefs.friends
    units = [friends[unit] for unit in armies.units_of[name]]
    fit = [unit for unit in units if unit.status in OBEYING]
    last = last_order(commander.orders_known, commander.beliefs, name)
    last = commander.directive if name == commander.name else last
    is_absent = all(unit.status == "absent" for unit in units or [friends[name]])
    yield {
        "name": name,
        "parent": force.parent if depth else None,
        "depth": depth,
        "hq": force.arm == "hq",
        "arm": force.arm,
        "men": sum(unit.men for unit in (units if is_absent else fit)),
        "guns": sum(armies.forces[unit.name].guns for unit in (units if is_absent else fit)),
        "engineers": any(armies.forces[unit.name].arm == "engineers" for unit in fit),
        "status": "absent" if is_absent else state_of(friends[name]),
        "seen": max(0, *(unit.seen for unit in units or [friends[name]])),
        "at": _rounded(middle([(unit.x, unit.y) for unit in fit or [friends[name]]])),
        "doing": last and own.words.task(last.order.task),
    }
    for below in sorted(armies.subordinates[name], key=lambda n: (n not in armies.units, n)):
        yield from _forces(own, below, depth + 1)


def _dispatch(dispatch: Dispatch) -> Json:
    at, task = dispatch.at, dispatch.task
    return dispatch._asdict() | {"at": at and _rounded(at), "task": task and task_form(task)}


def _draft(own: Headquarters, order: Order) -> Json:
    return {
        "name": order.name,
        "order": order_form(order),
        "text": f"{capital(own.words.task(order.task))}.",
        "when": order.when and own.words.condition(order.when),
    }


def _rounded(at: Point) -> tuple[int, int]:
    return round(at[0]), round(at[1])
