"""What is allowed in a scenario, but is probably a mistake."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from math import hypot, inf

from battlesim.core.measures import Point, clock
from battlesim.core.orders import Order, Place, Task
from battlesim.core.setup import Setup
from battlesim.scenario.entries import Keys
from battlesim.scenario.reading import Reading

MARGIN = 500.0
"""Metres past the outermost feature that still count as on the map."""

_MOST_NAMED = 5

Writing = Mapping[tuple[str, str], float]
"""When each order is written, by recipient and name."""


def caution(reading: Reading, setup: Setup) -> None:
    """Add warnings to the reading."""
    _beyond_the_map(reading, setup)
    _at_one_moment(reading, setup.orders)
    late: list[tuple[Keys, int | None]] = [
        *((["orders", order.name, "sent"], order.sent) for order in setup.orders),
        *((["events", event.name, "at"], event.t) for event in setup.events),
        *((["forces", f.name, "arrives"], f.arrives.t) for f in setup.forces if f.arrives),
    ]
    for keys, t in late:
        if t is not None and t > setup.duration:
            reading.warn(keys, f"{clock(setup.start, t)} is after the end, {reading.spec.end}")


def _beyond_the_map(reading: Reading, setup: Setup) -> None:
    if reading.chart.bounds is None:
        return
    west, south, east, north = reading.chart.bounds
    standing: list[tuple[Keys, Point]] = [
        *((["forces", force.name, "at"], force.at) for force in setup.forces),
        *((["objectives", objective.name], objective.at) for objective in setup.objectives),
        *(item for order in setup.orders for item in _targets(order.task, ["orders", order.name])),
    ]
    beyond = [
        (keys, metres)
        for keys, (x, y) in standing
        if (metres := hypot(max(west - x, 0, x - east), max(south - y, 0, y - north))) > MARGIN
    ]
    for keys, metres in beyond[:_MOST_NAMED]:
        reading.warn(keys, f"this is {metres / 1000:,.1f} km beyond the map, on open plain")
    if more := [str(keys[1]) for keys, _ in beyond[_MOST_NAMED:]]:
        names = ", ".join(more[:_MOST_NAMED]) + (", ..." if more[_MOST_NAMED:] else "")
        reading.warn([], f"{len(more)} more beyond the map: {names}")


def _targets(task: Task, keys: Keys) -> Iterator[tuple[Keys, Point]]:
    if isinstance(task.target, Place):
        yield [*keys, "target"], task.target.at
    if task.then:
        yield from _targets(task.then, [*keys, "then"])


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
    """Conditional orders have no set place in the sequence, and are left out."""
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
