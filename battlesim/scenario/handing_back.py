"""Values that `Scenario.value` gives, in forms that `with_changes` reads with the same meaning.

`value` gives seconds and metres, where a bare number in an override is minutes, or the map's own
coordinates. So its numbers are of classes that know how a scenario file would write them.
"""

from collections.abc import Mapping
from typing import Any, Self

from battlesim.core.measures import Point
from battlesim.inputs.entries import Entries
from battlesim.inputs.quantities import Clock
from battlesim.scenario.maps.projections import LON_LAT, Projection


class Seconds(int):
    """A duration or a time. Its sums and whole multiples are `Seconds` too; a quotient is not."""

    since: int | None = None
    """For a time: when it counts from, in seconds after midnight."""

    @classmethod
    def of(cls, seconds: int, since: int | None = None) -> Self:
        """A duration; or with `since`, a time."""
        made = cls(seconds)
        made.since = since
        return made

    def as_written(self) -> str:
        """As a scenario file would have it."""
        return f"{self} s" if self.since is None else Clock(self.since + int(self)).in_full()

    def __add__(self, other: int) -> int:
        since = getattr(other, "since", None) if self.since is None else self.since
        return _seconds(int.__add__(self, other), since)

    def __sub__(self, other: int) -> int:
        is_interval = getattr(other, "since", None) is not None
        return _seconds(int.__sub__(self, other), None if is_interval else self.since)

    def __mul__(self, other: int) -> int:
        return _seconds(int.__mul__(self, other), self.since)

    __radd__ = __add__
    __rmul__ = __mul__


def _seconds(result: int, since: int | None) -> int:
    return result if result is NotImplemented else Seconds.of(result, since)


class Metres(tuple[float, float]):
    """A position in metres, whatever the map's own coordinates are."""

    projection: Projection

    @classmethod
    def of(cls, point: Point, projection: Projection) -> Self:
        """The position on the map that has this projection."""
        made = cls(point)
        made.projection = projection
        return made

    def as_written(self) -> list[float] | dict[str, float]:
        """As a scenario file would have it."""
        if self.projection.middle is None:
            return list(self)
        lon, lat = self.projection.unflatten(LON_LAT, *self)
        return {"lon": lon, "lat": lat}


class RulebookName(str):
    """A rulebook's own name, which need not be that of any file."""

    __slots__ = ()


def is_same(new: Any, present: Any) -> bool:
    """Whether a value is the present one. A number that was typed, such as `+0`, never is."""
    return bool(new == present) and not hasattr(new, "spelling")


def without_defaults(new: Any, present: Any, given: Any) -> Any:
    """`new`, with each part that is still as in `present` put back to what is `given` in the file.

    `value` fills in every key of a mapping, even those that it would be an error to write. Any
    other mapping lacks some, and is the caller's own.
    """
    if not all(isinstance(mapping, Mapping) for mapping in (new, present, given)):
        return new
    is_whole, restored = new.keys() >= present.keys(), Entries(new.origin)
    for key, value in new.items():
        if not (is_whole and key in present and is_same(value, present[key])):
            value = without_defaults(value, present.get(key), given.get(key))
            restored.put(key, value, new.origins[key])
        elif key in given:
            restored.put(key, given[key], given.origins[key])
    return restored
