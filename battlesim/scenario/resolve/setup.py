"""From a scenario as written to a `Setup`."""

from collections.abc import Mapping
from contextlib import suppress
from statistics import median
from typing import Any, NamedTuple, get_args, get_type_hints

from pydantic import ValidationError

from battlesim.core.errors import InputError
from battlesim.core.measures import DAY
from battlesim.core.setup import (
    Annotation,
    Event,
    Force,
    Objective,
    Passage,
    Setup,
    Side,
    Staff,
    Victory,
)
from battlesim.core.words import FeatureKind
from battlesim.inputs import model_shapes
from battlesim.inputs.entries import Entries, Keys
from battlesim.inputs.limits import MOST_ENTRIES, WIDEST_FIELD
from battlesim.inputs.quantities import Clock, DoubtfulClock
from battlesim.inputs.validation import Problems, faults
from battlesim.scenario.disputes import notes_of
from battlesim.scenario.format.fields import LONGEST
from battlesim.scenario.format.schema import AnnotatedSpec, EventSpec, ScenarioSpec, VictorySpec
from battlesim.scenario.resolve.afternoon import HALF_A_DAY, TimeAt, both_meanings
from battlesim.scenario.resolve.context import Names, Reading
from battlesim.scenario.resolve.daylight import LATITUDE, sun_times
from battlesim.scenario.resolve.forces import Forces
from battlesim.scenario.resolve.game import read_game
from battlesim.scenario.resolve.orders import read_orders
from battlesim.scenario.resolve.outcomes import read_outcomes
from battlesim.scenario.resolve.warnings import add_warnings

_EFFECTS = get_args(get_type_hints(Event)["effect"])
_NOT_PASSED_THROUGH: frozenset[FeatureKind] = frozenset({"river", "lake"})
_ESSENTIAL = ("start", "end", "date", "map", "places", "sides", "forces", "orders", "objectives")
"""If one of these is unreadable as a whole, the rest cannot be checked without false alarms."""


class Resolved(NamedTuple):
    """A scenario with nothing wrong in it."""

    setup: Setup
    staffs: Mapping[str, Staff]
    """Each side's own settings."""
    map: Mapping[str, Any] | None
    """The map's files and crs."""
    warnings: tuple[str, ...]
    times: frozenset[TimeAt]
    """Every clock time in it."""
    spec: ScenarioSpec
    on_paper: Mapping[str, Force]
    """The forces before `turnout`."""


class Shaped(NamedTuple):
    """Sound entries, and what they were read as."""

    entries: Entries
    spec: ScenarioSpec

    def laid_over(self, changed: Entries) -> Entries:
        """Other entries, with each force and order that they share with these already read."""
        for section in ("forces", "orders"):
            ours, theirs = self.entries.get(section), changed.get(section)
            if isinstance(ours, Entries) and isinstance(theirs, Entries):
                mixed = theirs.without()
                for name, spec in getattr(self.spec, section).items():
                    if name in ours and name in theirs and ours[name] is theirs[name]:
                        mixed[name] = spec
                changed = changed.changed(section, mixed)
        return changed


def shape_of(
    entries: Entries, problems: Problems, earlier: Shaped | None = None
) -> tuple[ScenarioSpec, Names]:
    """The scenario, less the entries that are misshapen, so that the rest can still be checked.

    What it shares with an `earlier` one is not read again: disputes make a new one for each battle.
    """
    for section, most in MOST_ENTRIES.items():
        if isinstance(named := entries.get(section), Entries) and len(named) > most:
            cause = f"there are {len(named):,}; the limit is {most:,}"
            raise InputError(entries.problem([section], cause))
    if earlier is not None:
        with suppress(ValidationError):
            return ScenarioSpec.model_validate(earlier.laid_over(entries)), ()
    try:
        return ScenarioSpec.model_validate(entries), ()
    except ValidationError as error:
        found = faults(ScenarioSpec, entries, error)
    problems.found += [entries.problem(keys, cause) for keys, cause in found]
    broken: dict[str, list[str]] = {}
    for keys, cause in found:
        section = str(keys[0]) if keys else ""
        is_named = model_shapes.key_shape(model_shapes.inside(ScenarioSpec, section)) is not Any
        if is_named and len(keys) > 1 and section != "sides":
            broken.setdefault(section, []).append(str(keys[1]))
        elif section == "sides" and len(keys) > 2:
            entries = entries.changed(section, entries[section].changed(str(keys[1]), None))
        elif not keys or section in _ESSENTIAL or any(f"{key!r}?" in cause for key in _ESSENTIAL):
            problems.raise_any()
        else:
            entries = entries.without(section)
    for section, names in broken.items():
        entries = entries.changed(section, entries[section].without(*names))
    left_out = {(section, name) for section, names in broken.items() for name in names}
    return ScenarioSpec.model_validate(entries), left_out


def resolve(reading: Reading, name: str) -> Resolved:
    """The scenario's `Setup`; or an `InputError` with every problem that has been met."""
    spec = reading.spec
    _check_times(reading)
    sides = _sides(reading)
    forces = Forces(reading)
    play, orders = read_game(reading, forces, read_orders(reading, forces))
    objectives, passages = _objectives(reading), _passages(reading)
    events = tuple(_event(reading, forces, *named) for named in sorted(spec.events.items()))
    victory, daylight = _victory(reading), _daylight(reading)
    outcomes = read_outcomes(reading, forces, orders)
    _check_extent(reading)
    with reading.problems.gathered():
        disputes = notes_of(reading.entries)
    reading.problems.raise_any()
    projection = reading.loaded_map.projection
    setup = Setup(
        spec.name or name,
        reading.start,
        reading.duration,
        (sides[0], sides[1]),
        forces.deployed(),
        orders,
        objectives,
        events,
        victory,
        reading.loaded_map.map,
        tuple(place for _, place in sorted(reading.places.items())),
        passages,
        reading.date,
        spec.weather,
        daylight,
        _annotations(spec, disputes),
        outcomes,
        projection.plane if projection.middle else None,
        play=play,
    )
    add_warnings(reading, setup)
    map_settings = spec.map.model_dump() if spec.map else None
    warnings = tuple(dict.fromkeys(reading.warnings))
    times = frozenset(reading.times)
    return Resolved(setup, forces.staffs, map_settings, warnings, times, spec, forces.by_name)


def _annotations(
    spec: ScenarioSpec, disputes: Mapping[str, AnnotatedSpec]
) -> tuple[Annotation, ...]:
    return tuple(
        Annotation(about, name, entry.source or None, entry.note or None)
        for about in get_args(get_type_hints(Annotation)["about"])
        for name, entry in sorted(
            (disputes if about == "dispute" else getattr(spec, f"{about}s")).items()
        )
        if entry.source or entry.note
    )


def _check_times(reading: Reading) -> None:
    start, end = reading.spec.start, reading.spec.end
    if reading.start < 0:
        reading.wrong(["start"], f"{start} is before day 1, which is the scenario's `date`")
    elif reading.duration <= 0:
        meant = f"'{Clock(reading.start + (reading.duration % DAY or DAY))}'"
        if isinstance(end, DoubtfulClock) and reading.duration + HALF_A_DAY > 0:
            meant = f"'{Clock(end.seconds + HALF_A_DAY, end.date)}' or {meant}"
        reading.wrong(["end"], f"{end} is not after the start, {start}; did you mean {meant}?")
    elif reading.duration > LONGEST:
        reading.wrong(["end"], f"a battle may last {LONGEST // DAY} days at most")


def _check_extent(reading: Reading) -> None:
    for axis in (0, 1):
        along = [at[axis] for _, at in reading.located]
        if along and (width := max(along) - min(along)) > WIDEST_FIELD:
            middle = median(along)
            keys, _ = max(reading.located, key=lambda item: abs(item[1][axis] - middle))
            cause = f"this makes the field {width / 1000:,.0f} km wide"
            reading.wrong(keys, f"{cause}; the limit is {WIDEST_FIELD // 1000:,} km")
            return


def _sides(reading: Reading) -> list[Side]:
    specs = reading.spec.sides
    if len(specs) != 2:
        reading.wrong(["sides"], f"a battle has exactly two sides, not {len(specs)}")
    sides = []
    for name, spec in sorted(specs.items()):
        if name.casefold() == "draw":
            reading.wrong(["sides", name], "`draw` is the result when nobody wins; rename the side")
        supply = {reading.position(at, ["sides", name, "supply"]) for at in spec.supply}
        by_position = sorted(supply, key=lambda place: (place.at, place.name or ""))
        sides.append(Side(name, spec.break_point, tuple(by_position), spec.form))
    return sides


def _objectives(reading: Reading) -> tuple[Objective, ...]:
    """The objectives, and watched places as ones without points, so that holders are tracked."""
    objectives = [Objective(name, at, 0.0) for name, at in reading.watched.items()]
    for name, spec in sorted(reading.spec.objectives.items()):
        if held_by := spec.held_by and reading.side_names.of(spec.held_by):
            reading.entry("sides", held_by, ["objectives", name, "held_by"])
        at = reading.position(name, ["objectives", name]).at
        objectives.append(Objective(name, at, spec.points, held_by))
    return tuple(sorted(objectives, key=lambda objective: objective.name))


def _passages(reading: Reading) -> tuple[Passage, ...]:
    passages, kinds = [], reading.loaded_map.kinds
    for name, spec in sorted(reading.spec.features.items()):
        keys = ["features", name]
        if name in kinds and kinds[name] <= _NOT_PASSED_THROUGH:
            cause = f"troops do not pass through a {min(kinds[name])}; name a bridge or a ford"
            reading.wrong(keys, cause)
        elif name not in kinds:
            _not_on_map(reading, keys, name, "map feature", list(kinds))
        opens = reading.time_if_any(spec.opens, [*keys, "opens"])
        if spec.capacity is not None or opens is not None:
            passages.append(Passage(name, spec.capacity, opens))
    return tuple(passages)


def _not_on_map(reading: Reading, keys: Keys, name: str, what: str, fitting: list[str]) -> None:
    if name in reading.loaded_map.kinds:
        reading.wrong(keys, f"{name!r} is a {min(reading.loaded_map.kinds[name])}, not a {what}")
    elif name in reading.places:
        reading.wrong(keys, f"{name!r} is one of `places`; it must be a {what} drawn on the map")
    else:
        reading.unknown(keys, what, name, fitting)


def _event(reading: Reading, forces: Forces, name: str, spec: EventSpec) -> Event:
    keys = ["events", name]
    t = reading.time(spec.at, [*keys, "at"])
    if t < 0:
        reading.wrong([*keys, "at"], f"{spec.at} is before the start, {reading.spec.start}")
    effects = [effect for effect in _EFFECTS if getattr(spec, effect)]
    if len(effects) != 1:
        reading.wrong(keys, "an event has one effect: `destroy`, `repair`, `weather` or `fall`")
        return Event(name, t, "weather", reading.spec.weather)
    effect, subject = effects[0], getattr(spec, effects[0])
    if effect == "fall":
        subject = _commander(reading, forces, subject, [*keys, effect])
    elif effect != "weather" and "bridge" not in reading.loaded_map.kinds.get(subject, ()):
        bridges = [
            bridge for bridge, kinds in reading.loaded_map.kinds.items() if "bridge" in kinds
        ]
        _not_on_map(reading, [*keys, effect], subject, "bridge", bridges)
    return Event(name, t, effect, subject, spec.chance)


def _commander(reading: Reading, forces: Forces, typed: str, keys: Keys) -> str:
    force = forces.named(typed, keys)
    if force and force.arm != "hq":
        cause = f"{force.name!r} is a unit, and only the commander of a headquarters can fall"
        reading.wrong(keys, f"{cause}; its own is {force.parent!r}")
    return force.name if force else typed


def _victory(reading: Reading) -> Victory:
    spec = reading.spec.victory or VictorySpec()
    if spec.needs == "all" and not reading.entries.get("objectives"):
        reading.wrong(["victory", "needs"], "there are no `objectives` to hold")
    return Victory(spec.needs == "all", spec.loss_points)


def _daylight(reading: Reading) -> tuple[int, int] | None:
    spec, middle = reading.spec, reading.loaded_map.projection.middle
    given = {"sunrise": spec.sunrise, "sunset": spec.sunset}
    if reading.date:
        by_sun = sun_times(reading.date, middle[1] if middle else LATITUDE)
        times = dict(zip(given, by_sun, strict=True))
    elif spec.sunrise and spec.sunset:
        times = {}
    else:
        for key in filter(given.get, given):
            reading.wrong([key], "give both `sunrise` and `sunset`, or else a `date`")
        return None
    for key, clock in given.items():
        if clock:
            times[key] = clock.seconds
            if clock.date or not 0 <= clock.seconds <= DAY:
                reading.wrong([key], f"give a time of day, which holds for every day, not {clock}")
    sunrise, sunset = times["sunrise"], times["sunset"]
    if isinstance(spec.sunset, DoubtfulClock) and reading.is_new(spec.sunset, ["sunset"]):
        reading.wrong(["sunset"], f"this time is ambiguous; {both_meanings(spec.sunset)}")
    elif sunset <= sunrise and any(given.values()):
        cause = f"sunset, {Clock(sunset)}, must be after sunrise, {Clock(sunrise)}"
        reading.wrong(["sunset" if spec.sunset else "sunrise"], cause)
    return sunrise, sunset
