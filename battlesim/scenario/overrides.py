"""Overrides, applied to a scenario as it is written."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from battlesim.core.orders import Order
from battlesim.core.setup import Force, Staff
from battlesim.engine.constants import STAFF_TIME
from battlesim.inputs import key_paths, model_shapes, quantities
from battlesim.inputs.entries import Entries, Keys
from battlesim.inputs.key_paths import Change, Slot
from battlesim.inputs.names import Spellings, keyword
from battlesim.inputs.quantities import Clock
from battlesim.scenario.disputes import DISPUTED, values_of, with_values
from battlesim.scenario.format.fields import LONGEST, Measure, measure_in
from battlesim.scenario.format.schema import ScenarioSpec, default_of
from battlesim.scenario.resolve.force_names import ForceNames

_SIGNED = frozenset({"facing", "form", "plain"})
"""The numbers that may be below zero, so that a plus before one is no attempt at a shift."""
_NAMING_FORCES = {
    "orders": ("to", "from"),
    "events": ("fall",),
    "outcomes": ("losses", "arrives", "fights", "breaks"),
}
"""An entry goes with the force that it names under one of these keys."""


def slot_of(change: Change, entries: Entries, features: Iterable[str]) -> Slot:
    """What the change's path names. Any of the map's `features` can be given settings."""

    def aliases(keys: Keys) -> dict[str, str]:
        if keys == ["features"]:
            return {name: name for name in features}
        return ForceNames(entries.get("forces")).aliases() if keys == ["forces"] else {}

    return key_paths.find(change, entries, ScenarioSpec, aliases)


def measure_of(slot: Slot) -> Measure | None:
    """Whether the slot holds a time or a duration."""
    if slot.keys[0] == "forces" and slot.keys[2:] == ["arrives"]:
        return Measure.TIME
    return measure_in(slot.shape)


def overridden(
    entries: Entries, change: Change, slot: Slot, daylight: Callable[[], tuple[int, int] | None]
) -> tuple[Entries, set[tuple[str, str]]]:
    """The scenario after one change, and the entries that it has removed.

    `daylight` is asked only when a sunrise or a sunset that is not written has to be shifted.
    """
    value, keys, present = change.read_as(slot.shape), slot.keys, slot.given
    if value == "":
        raise change.error("give a value, or null to remove it")
    if (measure := measure_of(slot)) and quantities.is_shift(value):
        if keys[-1] == "arrives" and isinstance(present, Entries):
            keys, present = [*keys, "from"], present.get("from")
        elif present is None and measure is Measure.DURATION:
            present = _inherited(entries, keys)
        elif present is None and keys in (["sunrise"], ["sunset"]) and (times := daylight()):
            present = Clock(times[keys == ["sunset"]]).in_full()
        value = _shifted(change, measure, present, value)
    elif _would_add(slot, value):
        raise change.error(f"only times and durations shift; give the new value, not {value}")
    if value is None:
        return _removed(entries, change, slot)
    return key_paths.put(entries, ScenarioSpec, keys, value, change.origin), set()


def redisputed(
    entries: Entries,
    change: Change,
    keys: Keys,
    disputed: Mapping[str, Keys],
    shifted: Measure | None,
) -> Entries:
    """The disputes after a change at `keys`: a shift moves one, and any other value settles it.

    `disputed` has the keys that each dispute's path names. `shifted` is None but for a shift.
    """
    left: Entries = entries[DISPUTED]
    for path, its in disputed.items():
        if shifted and _of_time(its) == _of_time(keys):
            left = left.changed(path, _moved(left[path], change, shifted))
        elif not shifted and list(its[: len(keys)]) == list(keys):
            left = left.without(path)
        elif len(keys) > len(its) and list(keys[: len(its)]) == list(its):
            raise change.error(f"{path} is disputed as a whole, and each draw would undo this")
    return entries.changed(DISPUTED, left)


def _of_time(keys: Keys) -> Keys:
    """`arrives: TIME` is short for `arrives: {from: TIME}`."""
    return [*keys, "from"] if keys[-1] == "arrives" else list(keys)


def _moved(dispute: Any, change: Change, measure: Measure) -> Any:
    """A value that is itself a shift follows the plain one, which has been moved already."""
    shift = change.read_as(Any)
    values = [
        value
        if value is None or quantities.is_shift(value)
        else _shifted(change, measure, value, shift)
        for value in values_of(dispute)
    ]
    return with_values(dispute, values)


def _would_add(slot: Slot, value: Any) -> bool:
    """Whether an amount has a plus: `men=+300` means 300 more, and must not quietly give 300."""
    is_amount = any(part in (int, float) for part in model_shapes.parts(slot.shape))
    is_plus = quantities.is_shift(value) and str(value).lstrip().startswith("+")
    return is_amount and is_plus and slot.keys[-1] not in _SIGNED


def _inherited(entries: Entries, keys: Keys) -> Any:
    """The duration that `keys` inherit, found in a scenario that may be too broken to resolve."""
    section, name, key = map(str, keys)
    if section == "forces":
        chain = list(ForceNames(entries[section]).upward(name))
        typed = str(key_paths.value_at(entries, [section, chain[-1], "side"]))
        sides = entries.get("sides")
        side = Spellings(sides if isinstance(sides, Entries) else ()).of(typed)
        for above in [*([section, hq] for hq in chain), ["sides", side]]:
            if (given := key_paths.value_at(entries, [*above, key])) is not None:
                return given
        if key == "staff_time":
            leader = key_paths.value_at(entries, [section, name, "leader"])
            by_leader: dict[Any, int] = dict(STAFF_TIME)
            seconds = by_leader.get(keyword(str(leader or default_of(Force, "leader"))))
            return None if seconds is None else f"{seconds} s"
    default = default_of(Order if section == "orders" else Staff, key)
    return None if default is None else f"{default} s"


def _shifted(change: Change, measure: Measure, present: Any, shift: Any) -> str:
    if present is None and change.path.startswith("sides.") and change.path.endswith(".staff_time"):
        raise change.error("each leader has his own; shift a headquarters's, or give one unsigned")
    if present is None:
        raise change.error(f"there is no {measure.value} here to shift; give one without a sign")
    try:
        seconds = quantities.seconds(shift)
        if abs(seconds) > LONGEST:
            raise ValueError(f"{shift} is more than a year")
        if measure is Measure.TIME:
            clock = quantities.clock_time(present)
            return clock._replace(seconds=clock.seconds + seconds).in_full()
        seconds += quantities.seconds(present)
        if seconds < 0:
            raise ValueError(f"{shift} would make it negative")
        return f"{seconds} s"
    except (ValueError, OverflowError) as error:
        raise change.error(str(error)) from None


def _removed(entries: Entries, change: Change, slot: Slot) -> tuple[Entries, set[tuple[str, str]]]:
    *above, key = slot.keys
    section = str(slot.keys[0])
    if len(above) != 1 or model_shapes.fixed_keys(model_shapes.inside(ScenarioSpec, section)):
        if slot.given is None:
            return entries, set()
        return key_paths.put(entries, ScenarioSpec, slot.keys, None, change.origin), set()
    return without_entry(entries, section, str(key))


def without_entry(
    entries: Entries, section: str, entry: str
) -> tuple[Entries, set[tuple[str, str]]]:
    """The scenario less an entry and all that goes with it; and the section and name of each."""
    gone = {section: {entry}}
    if section == "forces":
        force_names = ForceNames(entries["forces"])
        gone["forces"] = force_names.command(entry)
        for other, keys in _NAMING_FORCES.items():
            named = entries.get(other)
            gone[other] = {
                name
                for name, given in (named.items() if isinstance(named, Entries) else ())
                if any(
                    force_names.one(key_paths.value_at(given, [k])) in gone["forces"] for k in keys
                )
            }
        entries = _no_longer_without(entries, lambda name: force_names.one(name) in gone["forces"])
    if "orders" in gone and isinstance(outcomes := entries.get("outcomes"), Entries):
        awaited = {name: key_paths.value_at(outcomes, [name, "received"]) for name in outcomes}
        unread = {name for name, order in awaited.items() if str(order) in gone["orders"]}
        gone["outcomes"] = unread | gone.get("outcomes", set())
    for section, names in gone.items():
        if isinstance(entries.get(section), Entries):
            entries = entries.changed(section, entries[section].without(*names))
    return entries, {(section, name) for section, names in gone.items() for name in names}


def _no_longer_without(entries: Entries, is_gone: Callable[[object], bool]) -> Entries:
    """An outcome need not leave out the losses of a force that has been removed."""
    outcomes = entries.get("outcomes")
    for name in outcomes if isinstance(outcomes, Entries) else ():
        given = key_paths.value_at(entries, ["outcomes", name, "without"])
        forces = given if isinstance(given, list) else [given]
        if any(map(is_gone, forces)):
            left = entries["outcomes"][name].changed(
                "without", [f for f in forces if not is_gone(f)]
            )
            entries = entries.changed("outcomes", entries["outcomes"].changed(name, left))
    return entries
