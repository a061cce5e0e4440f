"""Areas that a file gives as the lines round them, and shapes that need repair."""

from collections.abc import Iterator, Sequence

import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry


def filled_in(shape: BaseGeometry) -> BaseGeometry:
    """The area inside a closed line. Any other shape is left as it is."""
    is_ring = isinstance(shape, LineString) and shape.is_closed and len(shape.coords) > 3
    return Polygon(shape.coords) if is_ring else shape


def water_within(shapes: Sequence[BaseGeometry]) -> list[BaseGeometry]:
    """Shores joined end to end, and filled in where they close. A ring in another is an island."""
    lines = [shape for shape in shapes if isinstance(shape, LineString)]
    others = [shape for shape in shapes if not isinstance(shape, LineString)]
    pieces = shapely.MultiLineString([line for line in lines if not line.is_closed])
    joined = [
        *(line for line in lines if line.is_closed),
        *shapely.get_parts(shapely.line_merge(pieces)),
    ]
    areas: list[Polygon] = []
    for shape in sorted(map(filled_in, joined), key=lambda shape: -shape.area):
        if not isinstance(shape, Polygon):
            others.append(shape)
        elif (outer := _holder(areas, shape)) is None:
            areas.append(shape)
        else:
            areas[outer] = Polygon(areas[outer].exterior, [*areas[outer].interiors, shape.exterior])
    return [*areas, *others]


def repaired(shape: BaseGeometry) -> Iterator[BaseGeometry]:
    """The valid parts of a shape that may cross itself, normalised."""
    for part in shapely.get_parts(shapely.get_parts(shapely.make_valid(shape))):
        if shapely.get_dimensions(part) == shapely.get_dimensions(shape):
            yield part.normalize()


def _holder(areas: Sequence[Polygon], ring: Polygon) -> int | None:
    """The index of the area that has a ring inside it."""
    inside = (shapely.contains_xy(area, *ring.exterior.xy).all() for area in areas)
    return next((index for index, is_inside in enumerate(inside) if is_inside), None)
