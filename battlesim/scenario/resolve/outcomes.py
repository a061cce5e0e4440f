"""A scenario's outcomes: their names resolved, and their sense checked."""

from collections.abc import Sequence
from typing import get_args

from battlesim.core.named_outcomes import NamedOutcome, Question
from battlesim.core.orders import Order
from battlesim.core.wording import listed
from battlesim.inputs.entries import Keys
from battlesim.scenario.format.schema import OutcomeSpec
from battlesim.scenario.resolve.context import Reading
from battlesim.scenario.resolve.forces import Forces

_QUESTIONS = get_args(Question)
_ARRIVED_METRES = 500.0  # Ours.
_GOES_WITH = {
    "side": ("holds", "takes"),
    "time": ("holds",),
    "at": ("arrives",),
    "within": ("arrives", "fights"),
    "without": ("losses",),
    "by": ("takes", "arrives", "fights", "breaks", "received"),
}


def read_outcomes(
    reading: Reading, forces: Forces, orders: Sequence[Order]
) -> tuple[NamedOutcome, ...]:
    """In the order of the file, which reports keep. Mistakes are noted in `reading`."""
    reader = _Reader(reading, forces, orders)
    return tuple(filter(None, (reader.outcome(*named) for named in reading.spec.outcomes.items())))


class _Reader:
    def __init__(self, reading: Reading, forces: Forces, orders: Sequence[Order]) -> None:
        self._reading, self._forces = reading, forces
        self._recipients = {order.name: order.to for order in orders}

    def outcome(self, name: str, spec: OutcomeSpec) -> NamedOutcome | None:
        reading, keys = self._reading, ["outcomes", name]
        if (asks := self._question(spec, keys)) is None:
            return None
        given, here, t = getattr(spec, asks), [*keys, asks], self._time(spec, keys)
        if asks == "wins":
            return NamedOutcome(name, asks, self._side(given, here))
        if asks in ("holds", "takes"):
            if spec.side is None:
                reading.wrong(keys, f"say which `side` {asks} it")
                return None
            side = self._side(spec.side, [*keys, "side"])
            return NamedOutcome(name, asks, side, place=reading.position(given, here), t=t)
        if asks == "received":
            reading.entry("orders", given, here)
            to = self._forces.by_name.get(self._recipients.get(given, ""))
            return NamedOutcome(name, asks, to.side, given, t=t) if to else None
        side, force, units = self._troops(given, here)
        for other in spec.without:
            _, _, left_out = self._troops(other, [*keys, "without"])
            if units and left_out and units.isdisjoint(left_out):
                reading.wrong([*keys, "without"], f"{other!r} is no part of {given!r}")
            units -= left_out
        place = reading.position(spec.at, [*keys, "at"]) if spec.at else None
        within = spec.within or (_ARRIVED_METRES if place else None)
        return NamedOutcome(name, asks, side, force, units, place, within, t)

    def _question(self, spec: OutcomeSpec, keys: Keys) -> Question | None:
        asked: list[Question] = [each for each in _QUESTIONS if getattr(spec, each) is not None]
        if len(asked) != 1:
            found = f", not {listed(asked)}" if asked else f": {', '.join(_QUESTIONS)}"
            self._reading.wrong(keys, f"ask one thing{found}")
            return None
        for key, owners in _GOES_WITH.items():
            if key in spec.model_fields_set and asked[0] not in owners:
                cause = f"this does not go with `{asked[0]}`"
                if key in ("time", "by") and asked[0] not in ("losses", "wins"):
                    cause += f"; write `{'by' if key == 'time' else 'time'}`"
                self._reading.wrong([*keys, key], cause)
        if asked == ["arrives"] and "within" in spec.model_fields_set and spec.at is None:
            self._reading.wrong([*keys, "within"], "say where it arrives, with `at`")
        return asked[0]

    def _time(self, spec: OutcomeSpec, keys: Keys) -> int | None:
        clock, here = (spec.by, [*keys, "by"]) if spec.by else (spec.time, [*keys, "time"])
        t = self._reading.time_if_any(clock, here)
        if t is not None and t < 0:
            self._reading.wrong(here, f"{clock} is before the start, {self._reading.spec.start}")
        return t

    def _side(self, typed: str, keys: Keys) -> str:
        side = self._reading.side_names.of(typed)
        self._reading.entry("sides", side, keys)
        return side

    def _troops(self, typed: str, keys: Keys) -> tuple[str, str | None, frozenset[str]]:
        """The side, the force unless the whole side is meant, and the units."""
        reading, forces = self._reading, self._forces
        side = reading.side_names.of(typed)
        is_force = forces.names.meanings(typed, typed not in reading.spec.sides)
        if not is_force and side in reading.spec.sides:
            name, troops = None, [f for f in forces.by_name.values() if f.side == side]
        elif not is_force:
            known = [*reading.spec.forces, *reading.spec.sides]
            reading.unknown(keys, "force or side", typed, known, "forces")
            name, troops = None, []
        elif force := forces.named(typed, keys):
            side, name, troops = force.side, force.name, forces.under(force)
        else:
            name, troops = None, []
        return side, name, frozenset(unit.name for unit in troops if unit.arm != "hq")
