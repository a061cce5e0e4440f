"""What is allowed in a scenario, but is probably a mistake."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from math import hypot, inf

from battlesim.core.measures import Point, clock
from battlesim.core.orders import Order, Place, Task
from battlesim.core.setup import Setup
from battlesim.inputs.entries import Keys
from battlesim.scenario.maps.loaded_map import Bounds
from battlesim.scenario.resolve.context import Reading

MARGIN = 500.0
"""Metres past the outermost feature that still count as on the map."""

_MOST_NAMED = 5
_CROWDED = 3.0

KeyedWarning = tuple[Keys, str]
"""Where in the scenario, and what may be wrong there."""

Writing = Mapping[tuple[str, str], float]
"""When each order is written, by recipient and name."""


def add_warnings(reading: Reading, setup: Setup) -> None:
    """Add warnings to the reading."""
    for keys, cause in (
        *few(list(_beyond_the_map(reading, setup)), "beyond the map"),
        *_degrees_for_metres(reading),
        *few(list(_namesakes(reading)), "at names that several places share"),
        *_after_the_end(reading, setup),
    ):
        reading.warn(keys, cause)
    drafts = {name for each in setup.play.played for name in each.drafts} if setup.play else ()
    _at_one_moment(reading, (order for order in setup.orders if order.name not in drafts))


def few(found: Sequence[KeyedWarning], what: str) -> Iterator[KeyedWarning]:
    """The first few warnings of one sort, and a count of the rest."""
    yield from found[:_MOST_NAMED]
    if more := [str(keys[1]) for keys, _ in found[_MOST_NAMED:]]:
        names = ", ".join(more[:_MOST_NAMED]) + (", ..." if more[_MOST_NAMED:] else "")
        yield [], f"{len(more)} more {what}: {names}"


def steps(order: Order) -> Iterator[tuple[Keys, Task]]:
    """An order's task and those that follow it, each with its keys."""
    keys: Keys = ["orders", order.name]
    task: Task | None = order.task
    while task:
        yield keys, task
        keys, task = [*keys, "then"], task.then


def _after_the_end(reading: Reading, setup: Setup) -> Iterator[KeyedWarning]:
    times: list[tuple[Keys, int | None]] = [
        *((["orders", order.name, "sent"], order.sent) for order in setup.orders),
        *(([*keys, "start"], task.start) for o in setup.orders for keys, task in steps(o)),
        *((["events", event.name, "at"], event.t) for event in setup.events),
        *((["features", passage.name, "opens"], passage.opens) for passage in setup.passages),
        *((["forces", f.name, "arrives"], f.arrives.t) for f in setup.forces if f.arrives),
    ]
    for keys, t in times:
        if t is not None and t > setup.duration:
            yield keys, f"{clock(setup.start, t)} is after the end, {reading.spec.end}"


def _beyond_the_map(reading: Reading, setup: Setup) -> Iterator[KeyedWarning]:
    if (bounds := reading.loaded_map.bounds) is None:
        return
    projection = reading.loaded_map.projection
    standing: list[tuple[Keys, Point]] = [
        *((["forces", force.name, "at"], force.at) for force in setup.forces),
        *((["objectives", objective.name], objective.at) for objective in setup.objectives),
        *(item for order in setup.orders for item in _goals(order)),
    ]
    for keys, at in standing:
        if (metres := _outside(bounds, at)) > MARGIN:
            cause = f"this is {metres / 1000:,.1f} km beyond the map, on open plain"
            if projection.middle:
                x, y = projection.unflatten(projection.crs, *at)
                swapped = projection.within_reach((y, x))
                if swapped and _outside(bounds, swapped) <= MARGIN:
                    cause += "; its coordinates look swapped: east, or longitude, comes first"
            yield keys, cause


def _outside(bounds: Bounds, at: Point) -> float:
    (west, south, east, north), (x, y) = bounds, at
    return hypot(max(west - x, 0, x - east), max(south - y, 0, y - north))


def _goals(order: Order) -> Iterator[tuple[Keys, Point]]:
    for keys, task in steps(order):
        if isinstance(task.target, Place):
            yield [*keys, "target"], task.target.at
        yield from (([*keys, "via"], waypoint) for waypoint in task.via)


def _degrees_for_metres(reading: Reading) -> Iterator[KeyedWarning]:
    """A warning if all the forces stand within a few metres, as positions in degrees would."""
    given = {at for keys, at in reading.located if keys[0] == "forces"}
    if reading.loaded_map.projection.middle is None and len(given) > 1:
        xs, ys = zip(*given, strict=True)
        is_tiny = max(max(xs) - min(xs), max(ys) - min(ys)) < _CROWDED
        if is_tiny and all(abs(x) <= 180 and abs(y) <= 90 for x, y in given):
            cause = "these positions look like degrees, but they are read as metres"
            yield ["forces"], f"{cause}; degrees need a `map` in longitude and latitude"


def _namesakes(reading: Reading) -> Iterator[KeyedWarning]:
    loaded_map = reading.loaded_map
    in_doubt = {
        loaded_map.places[n]: n for n in loaded_map.namesakes if n not in reading.spec.places
    }
    for keys, at in reading.located:
        if name := in_doubt.pop(at, None):
            apart = f"{loaded_map.namesakes[name] / 1000:,.1f} km apart"
            cause = f"the map has several places called {name!r}, {apart}, and one has been taken"
            yield keys, f"{cause}; rename them, or add the right one to `places`"


def _at_one_moment(reading: Reading, orders: Iterable[Order]) -> None:
    first: dict[object, Order] = {}
    for order in orders:
        other = first.setdefault((order.to, order.sent, order.when), order)
        if other is not order:
            cause = (
                f"{order.to!r} is given {other.name!r} at the same moment, and can follow only one"
            )
            reading.warn(["orders", order.name], f"{cause}; use `sent` or `then`")


def writing(orders: Iterable[Order]) -> Writing:
    """When each order is written. Conditional orders have no set time, and are left out."""
    return {(o.to, o.name): -inf if o.sent is None else o.sent for o in orders if not o.when}


def resequenced(before: Writing, now: Writing) -> Iterator[str]:
    """A warning wherever overrides have made an order overtake another to the same recipient."""
    common = sorted(before.keys() & now.keys(), key=lambda k: (k[0], before[k], now[k], k[1]))
    for to, orders in groupby(common, key=lambda key: key[0]):
        for earlier, later in pairwise(orders):
            if now[earlier] > now[later]:
                yield (
                    f"the sequence of orders to {to!r} has changed: {earlier[1]!r} is now written "
                    f"after {later[1]!r}, and so replaces it"
                )
