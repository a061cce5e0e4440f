"""Overrides, applied to a scenario as it is written."""

from collections.abc import Callable, Iterable
from typing import Any

from battlesim.scenario import paths, quantities, shapes
from battlesim.scenario.entries import Entries, Keys
from battlesim.scenario.fields import LONGEST, Measure
from battlesim.scenario.paths import Change, Slot
from battlesim.scenario.quantities import Clock
from battlesim.scenario.roster import Roster
from battlesim.scenario.schema import ScenarioSpec


def slot_of(change: Change, entries: Entries, features: Iterable[str]) -> Slot:
    """What the change's path names. Any of the map's `features` can be given settings."""

    def aliases(keys: Keys) -> dict[str, str]:
        if keys == ["features"]:
            return {name: name for name in features}
        return Roster(entries.get("forces")).aliases() if keys == ["forces"] else {}

    slot = paths.find(change, entries, ScenarioSpec, aliases)
    if slot.keys[0] == "variants":
        raise change.error("variants are chosen with --variant, and cannot be overridden")
    return slot


def measure_of(slot: Slot) -> Measure | None:
    """Whether the slot holds a time or a duration."""
    if slot.keys[0] == "forces" and slot.keys[2:] == ["arrives"]:
        return Measure.TIME
    return next((part for part in shapes.parts(slot.shape) if isinstance(part, Measure)), None)


def overridden(
    entries: Entries, change: Change, slot: Slot, implied: Callable[[Keys], int | None]
) -> tuple[Entries, set[tuple[str, str]]]:
    """The scenario after one change, and the entries that it has removed.

    `implied` gives the seconds that a time or a duration has when it is not written.
    """
    value, keys = change.read_as(slot.shape), slot.keys
    if value == "":
        raise change.error("give a value, or null to remove it")
    if (measure := measure_of(slot)) and quantities.is_shift(value):
        if keys[-1] == "arrives" and isinstance(slot.given, Entries):
            slot = Slot([*keys, "from"], slot.shape, slot.given.get("from"))
        keys, value = slot.keys, _shifted(change, slot, measure, value, implied)
    if value is not None:
        changed: Entries = paths.put(entries, ScenarioSpec, keys, value, change.origin)
        return changed, set()
    return _removed(entries, change, slot)


def _shifted(
    change: Change, slot: Slot, measure: Measure, shift: Any, implied: Callable[[Keys], int | None]
) -> str:
    present = implied(slot.keys) if slot.given is None else None
    if slot.given is None and present is None:
        raise change.error(f"there is no {measure.value} here to shift; give one without a sign")
    try:
        seconds = quantities.seconds(shift)
        if measure is Measure.DURATION:
            seconds += quantities.seconds(slot.given) if present is None else present
            if seconds < 0:
                raise ValueError(f"{shift} would make it negative")
            return f"{seconds} s"
        clock = quantities.clock_time(slot.given) if present is None else Clock(present)
        if abs(seconds) > LONGEST:
            raise ValueError(f"{shift} is more than a year")
        return str(clock._replace(seconds=clock.seconds + seconds))
    except (ValueError, OverflowError) as error:
        raise change.error(str(error)) from None


def _removed(entries: Entries, change: Change, slot: Slot) -> tuple[Entries, set[tuple[str, str]]]:
    *above, key = slot.keys
    section = str(slot.keys[0])
    if len(above) != 1 or shapes.fixed_keys(shapes.inside(ScenarioSpec, section)):
        if slot.given is None:
            return entries, set()
        return paths.put(entries, ScenarioSpec, slot.keys, None, change.origin), set()
    gone = {section: {str(key)}}
    if section == "forces":
        roster = Roster(entries["forces"])
        gone["forces"] = roster.command(str(key))
        orders = entries.get("orders")
        gone["orders"] = {
            name
            for name, order in (orders.items() if isinstance(orders, Entries) else ())
            if any(roster.one(paths.value_at(order, [k])) in gone["forces"] for k in ("to", "from"))
        }
    for section, names in gone.items():
        if isinstance(entries.get(section), Entries):
            entries = entries.changed(section, entries[section].without(*names))
    return entries, {(section, name) for section, names in gone.items() for name in names}
