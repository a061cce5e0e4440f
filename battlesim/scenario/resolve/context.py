"""One reading of a scenario: its clock, its names, and all that is found wrong on the way."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from battlesim.core.errors import unknown
from battlesim.core.measures import DAY, Point
from battlesim.core.orders import Place
from battlesim.inputs.entries import Entries, Keys
from battlesim.inputs.key_paths import value_at
from battlesim.inputs.limits import MOST_PROBLEMS
from battlesim.inputs.names import Spellings
from battlesim.inputs.quantities import Clock
from battlesim.inputs.validation import Problems
from battlesim.scenario.format.fields import LONGEST, LonLat
from battlesim.scenario.format.schema import ScenarioSpec
from battlesim.scenario.maps.loaded_map import LoadedMap
from battlesim.scenario.maps.projections import LON_LAT
from battlesim.scenario.resolve.afternoon import (
    HALF_A_DAY,
    SettledTimes,
    TimeAt,
    both_meanings,
    may_be_afternoon,
)

Names = Collection[tuple[str, str]]
"""Entries, each as its section and its name."""

_NOWHERE = (0.0, 0.0)


class Reading:
    """Turns a scenario's times and places into seconds and metres, and gathers its mistakes.

    Nothing here raises: a mistake is noted and a stand-in returned, so that the rest is read.
    `broken` entries have been reported and left out of `spec`; overrides have `removed` others.
    """

    def __init__(
        self,
        spec: ScenarioSpec,
        entries: Entries,
        loaded_map: LoadedMap,
        problems: Problems,
        broken: Names,
        removed: Names,
        settled: SettledTimes,
    ) -> None:
        self.spec, self.entries, self.loaded_map = spec, entries, loaded_map
        self.problems, self.broken, self._removed = problems, broken, removed
        self._settled = settled
        self.times: set[TimeAt] = set()
        """Every time that has been read."""
        self.warnings = list(loaded_map.warnings)
        self.date = spec.date or spec.start.date
        self.start = self.after_midnight(spec.start, ["start"])
        self.duration = self.after_midnight(spec.end, ["end"]) - self.start
        self.located: list[tuple[Keys, Point]] = []
        """Every position that has been read."""
        self.watched: dict[str, Point] = {}
        """The places that are no objectives, but whose holder an order waits on."""
        self.places = {name: Place(at, name) for name, at in loaded_map.places.items()}
        for name, point in spec.places.items():
            if name in self.places:
                self.warn(["places", name], "this is used instead of the map's place of that name")
            self.places[name] = Place(self.position(point, ["places", name]).at, name)
        self.place_names, self.side_names = Spellings(self.places), Spellings(spec.sides)
        self._objective_names = Spellings(spec.objectives)

    def wrong(self, keys: Keys, cause: str) -> None:
        """Note an error."""
        self.problems.found.append(self.entries.problem(keys, cause))

    def warn(self, keys: Keys, cause: str) -> None:
        """Note a likely mistake."""
        self.warnings.append(str(self.entries.problem(keys, cause)))

    def unknown(self, keys: Keys, what: str, name: str, valid: Iterable[str], *under: str) -> None:
        """Note a name that is not `valid`. It would have been an entry `under` these sections."""
        if any((section, name) in self.broken for section in under):
            return
        if self.loaded_map.is_unread and (not under or "places" in under):
            return
        if any((section, name) in self._removed for section in under):
            self.wrong(keys, f"{name!r} has been removed; change or remove this as well")
        elif len(self.problems.found) > MOST_PROBLEMS:  # Seeking the nearest name is slow.
            self.wrong(keys, f"unknown {what} {name!r}")
        else:
            self.wrong(keys, unknown(what, name, valid))

    def entry(self, section: str, name: str, keys: Keys) -> bool:
        """Whether there is such a side, order or objective; if not, that is noted."""
        entries: Mapping[str, object] = getattr(self.spec, section)
        if name not in entries:
            self.unknown(keys, section.removesuffix("s"), name, entries, section)
        return name in entries

    def position(self, given: str | Point, keys: Keys) -> Place:
        """A place's name or the map's coordinates, in metres."""
        place = None
        if isinstance(given, str):
            if (place := self.places.get(self.place_names.of(given))) is None:
                self.unknown(keys, "place", given, self.places, "places")
        else:
            try:
                place = Place(self._metres(given))
            except ValueError as error:
                self.wrong(keys, str(error))
        if place is not None:
            self.located.append((keys, place.at))
        return place or Place(_NOWHERE)

    def contested(self, given: str, keys: Keys) -> Place:
        """A place that a side may hold. If it is an objective, it has the objective's name."""
        place = self.position(given, keys)
        name = self._objective_names.of(place.name or given)
        if name in self.spec.objectives:
            return Place(place.at, name)
        if place.name and ("objectives", place.name) not in self.broken:
            self.watched[place.name] = place.at
            if self.spec.victory and self.spec.victory.needs == "all":
                self.wrong(keys, f"under `needs: all`, {place.name!r} must be one of `objectives`")
        return place

    def _metres(self, point: Point) -> Point:
        projection = self.loaded_map.projection
        if self.loaded_map.is_unread:
            return _NOWHERE
        if not isinstance(point, LonLat):
            return projection.metres(point)
        if projection.middle is None:
            raise ValueError("this field is in plain metres; give `x` and `y`, not `lon` and `lat`")
        return replace(projection, crs=LON_LAT).metres(point)

    def after_midnight(self, clock: Clock, keys: Keys) -> int:
        """Seconds after the midnight that begins day 1."""
        if clock.date is None:
            return clock.seconds
        if self.date is None:
            self.wrong(keys, "a time may have a date only if the scenario or its `start` has one")
            return clock.seconds
        seconds = (clock.date - self.date).days * DAY + clock.seconds
        if abs(seconds) > LONGEST:
            self.wrong(keys, f"{clock} is more than a year from the battle's date, {self.date}")
        return seconds

    def time(self, clock: Clock, keys: Keys) -> int:
        """Seconds from the start."""
        t = self.after_midnight(clock, keys) - self.start
        if self.is_new(clock, keys) and may_be_afternoon(clock, t, self.start, self.duration):
            battle = f"a battle from {self.spec.start} to {self.spec.end}"
            self.wrong(keys, f"this time is ambiguous in {battle}; {both_meanings(clock)}")
            return t + HALF_A_DAY
        undated = clock.date is None and "day" not in str(value_at(self.entries, keys)).casefold()
        if undated and t < 0 <= t + DAY <= self.duration:
            self.warn(keys, f"{clock} is before the start; for the next day write day 2 {clock}")
        return t

    def is_new(self, clock: Clock, keys: Keys) -> bool:
        """Note a time as read, and say whether its meaning has yet to be settled."""
        self.times.add((tuple(keys), clock))
        return not self._settled.includes(clock, keys, self.entries)

    def time_if_any(self, clock: Clock | None, keys: Keys) -> int | None:
        """Like `time`, for one that may be absent."""
        return None if clock is None else self.time(clock, keys)
