"""From a map's own coordinates to true metres, x east and y north."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from math import hypot
from typing import TYPE_CHECKING, Any

from battlesim.core.measures import Point
from battlesim.inputs.entries import shown

if TYPE_CHECKING:
    from pyproj import CRS, Transformer

LOCAL = "local"
LON_LAT = "EPSG:4326"

REACH = 1_500_000
"""Metres from its middle within which a projected map is true to one part in a hundred."""


@lru_cache(maxsize=16)
def crs_named(name: str) -> str:
    """One spelling for each coordinate system. An unknown one raises `ValueError`.

    The name is `local`, an EPSG or ESRI code, a PROJ string, or the text of a .prj file.
    """
    name = name.strip()
    if name.casefold() == LOCAL:
        return LOCAL
    typed = re.sub(r"(?i)^(?:\+init=)?epsg\W*(?=[0-9])", "EPSG:", name)
    typed = re.sub(r"(?i)^crs:?84$", "OGC:CRS84", typed)
    system = _system(typed)
    if (
        system is None
        or not (system.is_geographic or system.is_projected)
        or _is_guess(typed, system)
    ):
        raise ValueError(
            f"unknown crs {shown(name)}; use `local` for plain metres, or an EPSG code"
        )
    if system.equals(LON_LAT, ignore_axis_order=True):
        return LON_LAT
    return f"EPSG:{number}" if (number := system.to_epsg()) else typed


def _is_guess(typed: str, system: "CRS") -> bool:
    """Given mere words, PROJ takes any system with a name somewhat like them."""
    is_words = not re.search(r"[:=\[]|^[0-9]+$", typed)
    return is_words and typed.replace(" ", "").lower() != system.name.replace(" ", "").lower()


@lru_cache(maxsize=16)
def _system(crs: str) -> "CRS | None":
    """PROJ's coordinate system; None if it is unknown, or has no longitude and latitude."""
    from pyproj import CRS
    from pyproj.exceptions import ProjError

    try:
        _transformer(crs, LON_LAT)
        return CRS.from_user_input(crs)
    except (ProjError, ValueError):
        return None


def declared(crs: str | None) -> str | None:
    """What a GIS file gives as its crs, unless that is a way of giving none."""
    crs = (crs or "").strip()
    return None if not crs or re.match(r'LOCAL_CS|ENGCRS|\w+\["Undefined', crs) else crs


def label(crs: str) -> str:
    """A coordinate system as a message names it."""
    title = re.match(r'\w+\["([^"]+)"', crs)
    return "longitude and latitude" if crs == LON_LAT else title[1] if title else crs


def is_in_degrees(crs: str) -> bool:
    """Whether its coordinates are angles."""
    system = None if crs in (LOCAL, LON_LAT) else _system(crs)
    return system.is_geographic if system else crs == LON_LAT


def is_in_feet(crs: str) -> bool:
    """Whether any of its coordinates are feet."""
    system = None if crs in (LOCAL, LON_LAT) else _system(crs)
    return bool(system and any("foot" in axis.unit_name.lower() for axis in system.axis_info))


def height_unit(crs: str | None) -> float | None:
    """Metres upward in one unit of a system's vertical axis; None if it has no such axis."""
    system = None if crs in (None, LOCAL, LON_LAT) else _system(crs)
    signs = {"up": 1, "down": -1}
    for axis in system.axis_info if system else ():
        if axis.direction in signs:
            return signs[axis.direction] * axis.unit_conversion_factor
    return None


@lru_cache(maxsize=16)
def _transformer(source: str, target: str) -> "Transformer":
    from pyproj import Transformer

    return Transformer.from_crs(source, target, always_xy=True)


def lon_lat(crs: str, x: Any, y: Any) -> tuple[Any, Any]:
    """Longitude and latitude of numbers or arrays. Out of range where they make no sense."""
    return (x, y) if crs == LON_LAT else _transformer(crs, LON_LAT).transform(x, y)


@lru_cache(maxsize=16)
def _flat(middle: Point) -> Any:
    from pyproj import Proj

    return Proj(proj="aeqd", lon_0=middle[0], lat_0=middle[1], ellps="WGS84")


@dataclass(frozen=True)
class Projection:
    """`crs` is that of the scenario's positions. `middle`, in degrees, becomes (0, 0)."""

    crs: str = LOCAL
    middle: Point | None = None
    """None on a local map."""

    @property
    def plane(self) -> str:
        """The map's own metres, as a PROJ string. A local map may lie anywhere."""
        lon, lat = self.middle or (0, 0)
        return f"+proj=aeqd +lon_0={lon} +lat_0={lat} +datum=WGS84"

    def flatten(self, lon: Any, lat: Any) -> tuple[Any, Any]:
        """Metres from the middle, of numbers or arrays."""
        x, y = _flat(self.middle)(lon, lat)
        return x, y

    def unflatten(self, crs: str, x: Any, y: Any) -> tuple[Any, Any]:
        """Metres from the middle, as coordinates in `crs`."""
        if self.middle is None:
            return x, y
        lon, lat = _flat(self.middle)(x, y, inverse=True)
        return (lon, lat) if crs == LON_LAT else _transformer(LON_LAT, crs).transform(lon, lat)

    def metres(self, point: Point) -> Point:
        """A position in the scenario's coordinates. One far astray raises `ValueError`."""
        if found := self.within_reach(point):
            return found
        x, y = (f"{number:.12g}" for number in point)
        units = "[longitude, latitude]" if is_in_degrees(self.crs) else f"in {label(self.crs)}"
        cause = f"[{x}, {y}] is nowhere near the map; positions on this map are {units}"
        if self.within_reach((point[1], point[0])):
            cause += f", and these look swapped: did you mean [{y}, {x}]?"
        elif is_in_degrees(self.crs):
            cause += ", not metres" * (abs(point[0]) > 180 or abs(point[1]) > 90 or not any(point))
        elif replace(self, crs=LON_LAT).within_reach(point):
            cause += ", not degrees"
        raise ValueError(cause)

    def within_reach(self, point: Point) -> Point | None:
        """A position in metres, unless it is far astray."""
        if self.middle is None:
            return point
        lon, lat = lon_lat(self.crs, *point)
        if abs(lon) <= 360 and abs(lat) <= 90:
            x, y = self.flatten(lon, lat)
            if hypot(x, y) <= REACH:
                return round(x, 3), round(y, 3)
        return None
