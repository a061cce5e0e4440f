"""Between the coordinates in a user's files, a battle's metres, and the points of the page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from battlesim.core.measures import Point
from battlesim.scenario.maps.projections import LON_LAT, Projection, is_in_degrees


@dataclass(frozen=True)
class Plane:
    """A battle's metres start from the map's middle, which moves as the map is drawn. The page's
    start from `anchor`, the first middle, so that the ground stays still under the pointer."""

    projection: Projection
    anchor: Point | None = None

    def following(self, projection: Projection) -> "Plane":
        """The plane of the same map, after a change."""
        return Plane(projection, projection.middle and (self.anchor or projection.middle))

    @property
    def origin(self) -> Point:
        """The map's middle, on the page."""
        if self.projection.middle is None:
            return 0, 0
        return Projection(middle=self.anchor).flatten(*self.projection.middle)

    def shown(self, metres: Point) -> Point:
        """A point of the battle, on the page."""
        east, north = self.origin
        return round(metres[0] + east, 2), round(metres[1] + north, 2)

    def read(self, point: Point, crs: str | None = None) -> Point | None:
        """A file's coordinates, by default the scenario's, on the page. None if far astray."""
        metres = replace(self.projection, crs=crs or self.projection.crs).within_reach(point)
        return metres and self.shown(metres)

    def written(self, point: Point, crs: str | None = None) -> list[float]:
        """A point of the page in a file's coordinates, to about a metre."""
        crs, (east, north) = crs or self.projection.crs, self.origin
        x, y = self.projection.unflatten(crs, point[0] - east, point[1] - north)
        return [round(x, 5), round(y, 5)] if is_in_degrees(crs) else [round(x), round(y)]

    def position(self, point: Point, like: Any = None) -> Any:
        """A scenario's value for a point: `{lon, lat}` if the old value was so."""
        if isinstance(like, Mapping) and self.projection.middle:
            return dict(zip(("lon", "lat"), self.written(point, LON_LAT), strict=True))
        return self.written(point)
