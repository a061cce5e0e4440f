"""From a map's own coordinates to true metres, x east and y north."""

import re
from dataclasses import dataclass
from functools import lru_cache
from math import hypot
from typing import TYPE_CHECKING, Any

from battlesim.core.measures import Point

if TYPE_CHECKING:
    from pyproj import Transformer

LOCAL = "local"
LON_LAT = "EPSG:4326"

REACH = 1_500_000
"""Metres from its middle within which a projected map is true to one part in a hundred."""


def crs_named(name: str) -> str:
    """One spelling for each coordinate system. An unknown one raises `ValueError`."""
    if name.casefold() == LOCAL:
        return LOCAL
    code = re.fullmatch(r"(?:.*epsg[:/](?:[0-9.]*[:/])?)?([0-9]+)", name, re.IGNORECASE)
    crs = f"EPSG:{code[1]}" if code else name
    if crs == LON_LAT or re.search(r"(crs:?84|^wgs ?84)$", name, re.IGNORECASE):
        return LON_LAT
    from pyproj import CRS
    from pyproj.exceptions import ProjError

    try:
        system = CRS.from_user_input(crs) if code else None
    except ProjError:
        system = None
    if system is None or not (system.is_geographic or system.is_projected):
        raise ValueError(f"unknown crs {name!r}; use `local` for plain metres, or an EPSG code")
    return crs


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

    def flatten(self, lon: Any, lat: Any) -> tuple[Any, Any]:
        """Metres from the middle, of numbers or arrays."""
        x, y = _flat(self.middle)(lon, lat)
        return x, y

    def metres(self, point: Point) -> Point:
        """A position in the scenario's coordinates. One far astray raises `ValueError`."""
        if self.middle is None:
            return point
        lon, lat = lon_lat(self.crs, *point)
        if abs(lon) <= 360 and abs(lat) <= 90:
            x, y = self.flatten(lon, lat)
            if hypot(x, y) <= REACH:
                return round(x, 3), round(y, 3)
        units = "[longitude, latitude]" if self.crs == LON_LAT else f"in {self.crs}"
        far = f"[{point[0]:.12g}, {point[1]:.12g}] is nowhere near the map"
        raise ValueError(f"{far}; positions on this map are {units}")
