"""Turning what a player says into a scenario's entries, with only the names that he knows.

The scenario's own checks come after. They know every force, so they must never meet a name that he
does not: even "did you mean" would give an unseen enemy away.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from math import dist
from numbers import Real
from typing import Any

from battlesim.battle import fork_time, is_elapsed
from battlesim.core.errors import InputError, unknown
from battlesim.core.measures import TURN, Point, clock
from battlesim.core.orders import Order, Place
from battlesim.core.setup import Setup
from battlesim.engine.command.commander import Commander
from battlesim.inputs.entries import shown
from battlesim.inputs.names import Spellings, keyword
from battlesim.inputs.quantities import Clock
from battlesim.scenario.format.fields import FARTHEST, LONGEST
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.maps.projections import LON_LAT, Projection
from battlesim.scenario.saved_game import position

_OF_A_STEP = ("do", "target", "via", "after", "start", "until", "formation", "facing", "then")
_OF_AN_ORDER = ("to", *_OF_A_STEP, "sent", "when", "copies", "courier_via", "binding")
_MOST_STEPS = 20
_FARTHEST_METRES = 300_000


class Vetting:
    """For one commander at one moment. `given` are the players' orders so far."""

    def __init__(
        self,
        commander: Commander,
        setup: Setup,
        loaded_map: LoadedMap,
        now: int,
        given: Sequence[Order],
    ) -> None:
        self._commander, self._setup, self._map, self._now = commander, setup, loaded_map, now
        self._places = {place.name or "": place for place in setup.places}
        self._friends = {f.name: f for f in setup.forces if f.side == commander.side}
        his = [order for order in setup.orders if order.sender == commander.name]
        mission = [commander.directive.order] if commander.directive else []
        written = [order for order in his if order not in given] + mission
        self._forces = {*self._friends, *commander.beliefs.enemies, *_named_in(written)}
        self._orders = {order.name: order.sent or 0 for order in his}

    def entry(self, order: Mapping[str, Any], sent: int) -> dict[str, Any]:
        """An order as a scenario file would have it."""
        order = _keys(order, _OF_AN_ORDER)
        entry = {"to": self._recipient(order.get("to")), "from": self._commander.name}
        more: dict[str, Any] = {key: order[key] for key in ("copies", "binding") if key in order}
        if "courier_via" in order:
            more["courier_via"] = self._positions(order["courier_via"])
        if "when" in order:
            more["when"] = self._condition(order["when"], sent)
        timing = {"sent": str(Clock(self._setup.start + sent)), "unforeseen": True}
        return entry | self._step(order, _MOST_STEPS) | more | timing

    def hour_to_send(self, sent: Any) -> int:
        """Now, unless he names a time that is to come."""
        setup = self._setup
        t = self._now if sent is None else fork_time(setup, sent, "send it")
        if not self._now <= t < setup.turns * TURN:
            span = (clock(setup.start, each) for each in (self._now, setup.turns * TURN))
            raise InputError("an order is sent from now, {}, and before the end, {}".format(*span))
        return t

    def correspondent(self, typed: Any) -> str:
        """A friendly headquarters other than his own."""
        others = [
            n for n, f in self._friends.items() if f.arm == "hq" and n != self._commander.name
        ]
        return _one_of("friendly headquarters", typed, others)

    def place(self, given: Any) -> Place:
        """A place's name, `{lon, lat}`, or a pair."""
        if isinstance(given, Place):
            given = given.name or given.at
        if isinstance(given, str):
            return self._places[_one_of("place", given, self._places)]
        at = self._point(given)
        if at is None or dist(at, self._commander.at) > _FARTHEST_METRES:
            raise InputError(f"that position is more than {_FARTHEST_METRES // 1000} km away")
        return Place(at)

    def _point(self, given: Any) -> Point | None:
        projection, bounds = self._map.projection, self._map.bounds
        if isinstance(given, Mapping) and given.keys() == {"lon", "lat"} and projection.middle:
            degrees = _pair([given["lon"], given["lat"]])
            return Projection(LON_LAT, projection.middle).within_reach(degrees)
        pair = _pair(given)
        # Metres, as in a picture; but no pair of those is also on the map in its own coordinates.
        if bounds and (at := projection.within_reach(pair)):
            west, south, east, north = bounds
            if west <= at[0] <= east and south <= at[1] <= north:
                return at
        return pair

    def _recipient(self, typed: Any) -> str:
        name = Spellings(self._friends).of(str(typed))
        his = [self._commander.name, *self._commander.below]
        if typed is None:
            raise InputError("say whom the order is `to`")
        if name in self._friends and name not in his:
            advice = "; write him a letter" if self._friends[name].arm == "hq" else ""
            raise InputError(f"{name!r} is not under your command{advice}")
        return _one_of("force of yours", typed, his)

    def _step(self, step: Mapping[str, Any], left: int) -> dict[str, Any]:
        if not left:
            raise InputError(f"an order may have {_MOST_STEPS} steps at most")
        readers: dict[str, Callable[[Any], Any]] = {
            "target": lambda target: self._target(target, step.get("do")),
            "via": self._positions,
            "after": lambda name: _one_of("friendly force", name, self._friends),
            "start": self._time,
            "until": self._time,
            "then": lambda then: self._step(_keys(then, _OF_A_STEP), left - 1),
        }
        return {
            key: readers[key](step[key]) if key in readers else step[key]
            for key in _OF_A_STEP
            if key in step
        }

    def _target(self, given: Any, do: Any) -> Any:
        if isinstance(given, str):
            given = _one_of("place or known force", given, {*self._places, *self._forces})
            is_place = given in self._places and keyword(str(do)) != "support"
            if given in self._forces and not is_place:
                return given
        place = self.place(given)
        if any(force.name == place.name for force in self._setup.forces):
            place = Place(place.at)  # A force is called after it, perhaps one that he has not seen.
        return position(place, self._map)

    def _positions(self, given: Any) -> list[Any]:
        is_several = isinstance(given, list | tuple) and not any(isinstance(n, Real) for n in given)
        return [position(self.place(one), self._map) for one in (given if is_several else [given])]

    def _time(self, given: Any) -> Any:
        if not is_elapsed(given):
            return given
        seconds: Any = given.total_seconds() if hasattr(given, "total_seconds") else given
        if not abs(seconds) <= LONGEST:
            raise InputError(
                f"expected a time of the battle, not {shown(given)} seconds from its start"
            )
        return Clock(self._setup.start + round(seconds)).in_full()

    def _condition(self, when: Any, sent: int) -> Any:
        if not isinstance(when, Mapping):
            return when
        earlier = [name for name, t in self._orders.items() if t <= sent]
        vetted = {}
        for key, value in when.items():
            if key in ("shaken", "arrived"):
                value = _one_of("known force", value, self._forces)
            elif key == "received":
                value = _one_of("earlier order", value, earlier + self._awaited())
            elif key in ("enemy_near", "at", "holds", "lost"):
                value = position(self.place(value), self._map)
            vetted[key] = value
        return vetted

    def _awaited(self) -> list[str]:
        """The orders that the scenario has him wait on."""
        conditions = (o.when for o in self._setup.orders if o.sender == self._commander.name)
        return [when.subject or "" for when in conditions if when and when.kind == "received"]


def _named_in(orders: Sequence[Order]) -> Iterator[str]:
    for order in orders:
        yield from (step.target for step in order.task.steps() if isinstance(step.target, str))
        if order.when and order.when.kind in ("shaken", "arrived"):
            yield order.when.subject or ""


def _keys(given: Any, allowed: Sequence[str]) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"`then` is a mapping with a `do`, not {shown(given)}")
    if strange := [key for key in given if key not in allowed]:
        raise InputError(*(unknown("key", key, allowed) for key in strange))
    return {key: value for key, value in given.items() if value is not None}


def _one_of(what: str, typed: Any, names: Collection[str]) -> str:
    name = str(typed) if str(typed) in names else Spellings(set(names)).of(str(typed))
    if name not in names:
        raise InputError(unknown(what, name[:100], names))
    return name


def _pair(given: Any) -> Point:
    numbers = given.tolist() if hasattr(given, "tolist") else given
    if (
        not isinstance(numbers, list | tuple)
        or len(numbers) != 2
        or not all(isinstance(n, int | float) and abs(n) <= FARTHEST for n in numbers)
    ):
        raise InputError(f"a position is a place's name or (x, y), not {shown(given)}")
    return float(numbers[0]), float(numbers[1])
