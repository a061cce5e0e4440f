"""Written orders: their names resolved, and their sense checked."""

from collections.abc import Sequence
from typing import get_args, get_type_hints

from battlesim.core.measures import Point, heading
from battlesim.core.orders import Condition, Order, Place, Task
from battlesim.core.setup import Force
from battlesim.core.wording import listed
from battlesim.core.words import NEED_TARGET, branch_of
from battlesim.inputs.entries import Keys
from battlesim.scenario.format.schema import ConditionSpec, OrderSpec, TaskSpec
from battlesim.scenario.resolve.context import Reading
from battlesim.scenario.resolve.forces import Forces

_CONDITIONS = get_args(get_type_hints(Condition)["kind"])
_TAKE_POST = "hold", "reserve", "screen", "withdraw"


def read_orders(reading: Reading, forces: Forces) -> tuple[Order, ...]:
    """The scenario's written orders, sorted by name. Mistakes are noted in `reading`."""
    reader = _Reader(reading, forces)
    orders = (reader.order(name, spec) for name, spec in sorted(reading.spec.orders.items()))
    return tuple(filter(None, orders))


class _Reader:
    def __init__(self, reading: Reading, forces: Forces) -> None:
        self._reading, self._forces, self._wrong = reading, forces, reading.wrong
        self._followed: set[str] = set()

    def order(self, name: str, spec: OrderSpec) -> Order | None:
        keys = ["orders", name]
        to = self._forces.named(spec.to, [*keys, "to"])
        task = self._task(spec, to, keys)
        sent = self._reading.time_if_any(spec.sent, [*keys, "sent"])
        when = self._condition(name, spec.when, to) if spec.when else None
        route = self._points(spec.courier_via, [*keys, "courier_via"])
        sender = self._forces.named(spec.sender, [*keys, "from"]) if spec.sender else None
        if to is None or (spec.when and not when):
            return None
        if sender and sender.name not in self._forces.names.upward(to.name):
            why = "is its enemy" if sender.side != to.side else "is not above it"
            self._wrong([*keys, "from"], f"{sender.name!r} cannot command {to.name!r}: it {why}")
        by = sender.name if sender else to.parent or to.name
        order = Order(
            name,
            to.name,
            by,
            task,
            sent,
            when,
            spec.delay,
            spec.lost,
            spec.copies,
            route,
            spec.binding,
            spec.unforeseen,
        )
        if spec.unforeseen and sent is None:
            self._wrong(
                [*keys, "unforeseen"], "an unforeseen order needs the time that it is `sent`"
            )
        if not order.carried:
            why = (
                "it has neither `sent` nor `when`" if order.standing else "it is to its own sender"
            )
            for key in ["copies"] * (spec.copies > 1) + ["courier_via"] * bool(route):
                self._wrong([*keys, key], f"no courier carries this order, as {why}")
        return order

    def _points(self, given: Sequence[str | Point], keys: Keys) -> tuple[Point, ...]:
        return tuple(self._reading.position(position, keys).at for position in given)

    def _task(self, spec: TaskSpec, to: Force | None, keys: Keys) -> Task:
        start = self._reading.time_if_any(spec.start, [*keys, "start"])
        until = self._reading.time_if_any(spec.until, [*keys, "until"])
        if start is not None and until is not None and until <= start:
            self._wrong([*keys, "until"], f"{spec.until} is not after its `start`, {spec.start}")
        if spec.target is None and spec.do in NEED_TARGET:
            self._wrong([*keys, "target"], f"`{spec.do}` needs a `target`")
        elif spec.target is None and spec.via and spec.do != "withdraw":
            self._wrong([*keys, "via"], "waypoints need a `target` to lead to")
        if spec.after and (spec.do == "support" or (spec.target is None and spec.do != "withdraw")):
            self._wrong(
                [*keys, "after"], "`after` needs a place to march to, and no one to support"
            )
        if spec.facing is not None and spec.do not in _TAKE_POST:
            cause = f"`facing` goes with {listed([f'`{do}`' for do in _TAKE_POST], 'or')}"
            self._wrong([*keys, "facing"], f"{cause}, not with `{spec.do}`")
        if to and self._forces.complete:
            self._check_able(spec, to, keys)
        return Task(
            spec.do,
            self._target(spec, to, [*keys, "target"]),
            self._points(spec.via, [*keys, "via"]),
            self._friend(spec.after, to, [*keys, "after"]) if spec.after else None,
            start,
            until,
            self._task(spec.then, to, [*keys, "then"]) if spec.then else None,
            spec.formation,
            facing=None if spec.facing is None else heading(round(spec.facing % 360, 6)),
        )

    def _check_able(self, spec: TaskSpec, to: Force, keys: Keys) -> None:
        units = self._forces.under(to)
        if spec.do == "bombard" and not any(unit.guns for unit in units):
            self._wrong([*keys, "do"], f"`bombard` needs guns, and {to.name!r} has none")
        if spec.do == "bridge" and not any(unit.arm == "engineers" for unit in units):
            self._wrong([*keys, "do"], f"`bridge` needs engineers, and {to.name!r} has none")
        if spec.formation == "square" and not any(
            unit.arm != "hq" and branch_of(unit.arm) == "foot" for unit in units
        ):
            self._wrong([*keys, "formation"], f"`square` needs infantry, and {to.name!r} has none")

    def _target(self, spec: TaskSpec, to: Force | None, keys: Keys) -> Place | str | None:
        reading, target = self._reading, spec.target
        if target is None:
            return None
        is_force = False
        if isinstance(target, str):
            is_force = bool(self._forces.names.meanings(target, target not in reading.places))
            target = target if is_force else reading.place_names.of(target)
        if spec.do == "support":
            if isinstance(target, str) and (is_force or target not in reading.places):
                return self._friend(target, to, keys)
            self._wrong(keys, "`support` needs a friendly force as its target, not a position")
            return None
        if not isinstance(target, str) or (target in reading.places and not is_force):
            return reading.position(target, keys)
        if not is_force:
            known = [*reading.places, *reading.spec.forces]
            reading.unknown(keys, "place or force", target, known, "places", "forces")
        elif target in reading.places:
            self._wrong(keys, f"{target!r} is both a place and a force; rename one, or use [x, y]")
        elif spec.do == "bridge":
            self._wrong(keys, "`bridge` needs a position as its target, not a force")
        else:
            return self._target_force(target, spec, to, keys)
        return None

    def _target_force(self, name: str, spec: TaskSpec, to: Force | None, keys: Keys) -> str | None:
        force = self._forces.named(name, keys)
        if force and to and force.name == to.name:
            self._wrong(keys, f"{to.name!r} cannot be its own target")
        elif force and to and spec.do == "bombard" and force.side == to.side:
            self._wrong(keys, f"{force.name!r} is on the same side as the guns")
        return force.name if force else None

    def _friend(self, name: str, to: Force | None, keys: Keys) -> str | None:
        friend = self._forces.named(name, keys)
        if friend and to and friend.side != to.side:
            self._wrong(keys, f"this must be a friendly force, and {friend.name!r} is an enemy")
        elif friend and to and friend.name == to.name:
            self._wrong(keys, f"{to.name!r} cannot follow itself")
        return friend.name if friend else None

    def _condition(self, order: str, spec: ConditionSpec, to: Force | None) -> Condition | None:
        reading, keys = self._reading, ["orders", order, "when"]
        kinds = [kind for kind in _CONDITIONS if getattr(spec, kind)]
        if len(kinds) != 1:
            found = f", not {' and '.join(kinds)}" if kinds else f" of {', '.join(_CONDITIONS)}"
            self._wrong(keys, f"give one condition{found}")
            return None
        kind, given = kinds[0], getattr(spec, kinds[0])
        for key, owner in [("within", "enemy_near"), ("at", "arrived")]:
            if key in spec.model_fields_set and kind != owner:
                self._wrong([*keys, key], f"this goes with `{owner}`, not with `{kind}`")
        here = [*keys, kind]
        if kind == "enemy_near":
            return Condition(kind, place=reading.position(given, here), within=spec.within)
        if kind in ("holds", "lost"):
            return Condition(kind, place=reading.contested(given, here))
        if kind in ("shaken", "arrived"):
            force = self._forces.named(given, here)
            place = reading.position(spec.at, [*keys, "at"]) if spec.at else None
            if force and kind == "arrived" and not place and self._is_there_at_once(force):
                cause = f"{force.name!r} is on the field from the start, so this is true at once"
                reading.warn(here, f"{cause}; say where it is to arrive, with `at`")
            return Condition(kind, force.name, place) if force else None
        if kind == "received":
            self._check_awaited(order, given, to, here)
            return Condition(kind, given)
        return Condition(kind)

    def _is_there_at_once(self, force: Force) -> bool:
        forces = self._forces
        return forces.complete and any(
            not any(forces.by_name[above].arrives for above in forces.names.upward(unit.name))
            for unit in forces.under(force)
            if unit.arm != "hq"
        )

    def _check_awaited(self, order: str, awaited: str, to: Force | None, keys: Keys) -> None:
        orders = self._reading.spec.orders
        if not self._reading.entry("orders", awaited, keys):
            return
        other = self._forces.by_name.get(self._forces.names.one(orders[awaited].to) or "")
        if to and other and other.side != to.side:
            self._wrong(keys, f"{awaited!r} is an order of the enemy's")
        chain, step = [], order
        while step in orders and step not in self._followed:
            self._followed.add(step)
            chain.append(step)
            when = orders[step].when
            step = when.received or "" if when else ""
        if step in chain:
            circle = " -> ".join([*chain[chain.index(step) :], step])
            cause = f"orders wait for each other in a circle: {circle}"
            self._wrong(["orders", step, "when", "received"], cause)
