"""The map files that the editor may draw in."""

from collections.abc import Callable
from pathlib import PurePath
from typing import Any, NamedTuple

from battlesim.editor.files.geojson_text import Collection
from battlesim.inputs.files import File
from battlesim.inputs.names import keyword
from battlesim.scenario.format.schema import LayerSpec
from battlesim.scenario.maps.geojson import declared_crs
from battlesim.scenario.maps.layers import KINDS
from battlesim.scenario.maps.projections import LON_LAT, crs_named

_SHAPES = ("Point", "LineString", "Polygon", "MultiLineString", "MultiPolygon")
_TAGS = frozenset({"osm_id", "@id", "highway", "waterway", "natural", "landuse", "fclass", "tags"})


class Layer(NamedTuple):
    """A file of the user's own drawing."""

    crs: str
    collection: Collection


def own_layer(file: File, spec: LayerSpec, map_crs: str | None) -> Layer | None:
    """None for an imported layer: anything but plain GeoJSON whose every feature has a `kind`."""
    if PurePath(spec.file).suffix.lower() not in (".geojson", ".json") or spec.kind or spec.plain:
        return None
    try:
        collection = Collection(file.text().removeprefix("\ufeff"))
        crs = crs_named(spec.crs or declared_crs(collection.data) or map_crs or LON_LAT)
    except ValueError:
        return None
    return Layer(crs, collection) if all(map(_is_drawn, collection.features)) else None


def _is_drawn(feature: Any) -> bool:
    properties, geometry = feature.get("properties") or {}, feature.get("geometry") or {}
    is_simple = geometry.get("type") in _SHAPES and not (feature.get("crs") or geometry.get("crs"))
    is_simple &= bool(geometry.get("coordinates"))
    has_kind = keyword(str(properties.get("kind"))) in KINDS
    return is_simple and has_kind and _TAGS.isdisjoint(properties)


def key_of(properties: dict[str, Any], name: str) -> str:
    """How a feature spells a property, which may be in any case."""
    return next((key for key in properties if key.casefold() == name), name)


def mapped(coordinates: Any, convert: Callable[[Any], Any]) -> Any:
    """GeoJSON coordinates, of any depth, with each position converted."""
    if coordinates and not isinstance(coordinates[0], list | tuple):
        return convert(coordinates)
    return [mapped(part, convert) for part in coordinates]
