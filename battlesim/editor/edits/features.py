"""Edits to the map's features."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from battlesim.core.errors import InputError
from battlesim.core.measures import Point
from battlesim.core.words import FeatureKind
from battlesim.editor.document import Document
from battlesim.editor.edits import references
from battlesim.editor.edits.work import Edit, Name, PagePoint, Work, copied
from battlesim.editor.files.encoding import recoded
from battlesim.editor.files.geojson_text import EMPTY, Collection
from battlesim.editor.layers import Layer, key_of, mapped
from battlesim.editor.standing import own
from battlesim.scenario.maps.projections import LOCAL, LON_LAT

_HILL_METRES = 20  # Ours: a ridge that hides troops, until the user says otherwise.
_Line = list[PagePoint]


class Shape(BaseModel):
    """A GeoJSON geometry, on the page."""

    type: Literal["Point", "LineString", "Polygon", "MultiLineString", "MultiPolygon"]
    coordinates: PagePoint | _Line | list[_Line] | list[list[_Line]]


class Draw(Edit):
    """It goes in the user's last layer, or in a new one if all are imported."""

    do: Literal["draw"]
    kind: FeatureKind
    shape: Shape

    def apply(self, work: Work) -> None:
        document = work.document
        # A layer with nothing in it has put the map nowhere on the earth.
        is_local = document.plane.projection.middle is None
        usable = [n for n, layer in document.layers.items() if (layer.crs == LOCAL) == is_local]
        crs = document.layers[usable[-1]].crs if usable else document.plane.projection.crs
        coordinates = mapped(self.shape.coordinates, lambda at: document.plane.written(at, crs))
        properties = {"kind": self.kind} | ({"height": _HILL_METRES} if self.kind == "hill" else {})
        feature = _feature(properties, self.shape.type, coordinates)
        if usable:
            _rewrite(work, usable[-1], lambda layer: layer.adding(feature))
        else:
            _add_layer(work, feature, crs)


class _OfAFeature(Edit):
    layer: str
    index: Annotated[int, Field(ge=0)]

    def _layer(self, work: Work) -> Layer:
        layer = work.document.layers.get(self.layer)
        if layer is None or self.index >= len(layer.collection.features):
            raise InputError("that feature is not one that the editor may change")
        return layer


class Redraw(_OfAFeature):
    """A new `shape`, `kind`, `name` or `height`. Whatever named the feature follows it."""

    do: Literal["redraw"]
    shape: Shape | None = None
    kind: FeatureKind | None = None
    name: Name | None = None
    height: Annotated[float, Field(allow_inf_nan=False)] | None = None

    def apply(self, work: Work) -> None:
        layer = self._layer(work)
        feature = copied(layer.collection.features[self.index])
        properties = feature["properties"]
        old_name = properties.get(key_of(properties, "name"))
        for field in self.model_fields_set & {"kind", "name", "height"}:
            value, key = getattr(self, field), key_of(properties, field)
            if value is not None:
                properties[key] = int(value) if field == "height" and not value % 1 else value
            elif field != "kind":
                properties.pop(key, None)
        if self.kind == "hill":
            properties.setdefault(key_of(properties, "height"), _HILL_METRES)
        if self.shape:
            feature.pop("bbox", None)
            feature["geometry"] = self._geometry(work.document, layer, feature, self.shape)
        _rewrite(work, self.layer, lambda collection: collection.replacing(self.index, feature))
        if old_name and self.name and _is_alone(work.document, str(old_name)):
            references.follow(work, "places", str(old_name), self.name)

    @staticmethod
    def _geometry(document: Document, layer: Layer, old: Any, shape: Shape) -> dict[str, Any]:
        """A corner that has not moved keeps its digits, and so still meets what it met."""
        plane, kept = document.plane, dict[Point | None, Any]()
        mapped(
            old["geometry"]["coordinates"],
            lambda at: kept.setdefault(corner(document, layer, at), at),
        )
        coordinates = mapped(
            shape.coordinates, lambda at: kept.get(at) or plane.written(at, layer.crs)
        )
        return {"type": shape.type, "coordinates": coordinates}


class Erase(_OfAFeature):
    do: Literal["erase"]

    def apply(self, work: Work) -> None:
        document = work.document
        is_last = len(self._layer(work).collection.features) == len(document.layers) == 1
        if is_last and len(document.map_spec.files) == 1 and document.plane.projection.middle:
            raise InputError("the last feature fixes the map on the earth; draw another first")
        _rewrite(work, self.layer, lambda collection: collection.without(self.index))


class Locate(Edit):
    """Say where on the earth a blank map lies."""

    do: Literal["locate"]
    lon: Annotated[float, Field(ge=-180, le=180)]
    lat: Annotated[float, Field(ge=-90, le=90)]

    def apply(self, work: Work) -> None:
        put_on_earth(work, (self.lon, self.lat))


def corner(document: Document, layer: Layer, written: Any) -> Point | None:
    """One of a layer's positions, on the page."""
    return document.plane.read((float(written[0]), float(written[1])), layer.crs)


def is_blank(document: Document) -> bool:
    """Whether nothing yet has a position in metres, so that the map may still go anywhere."""
    placed = any(isinstance(own(document, name, "at"), list) for name in document.forces)
    has_map = document.map_spec.files or document.map_spec.elevation
    return not (has_map or placed or document.places or document.underlay.pins)


def put_on_earth(work: Work, degrees: Point) -> None:
    """A map lies where its features do, so it is given one: a place with no name."""
    if not is_blank(work.document):
        raise InputError("this map is already drawn in plain metres, so it has no longitudes")
    properties = {"kind": "place", "note": "This fixed the map on the earth."}
    _add_layer(work, _feature(properties, "Point", [float(part) for part in degrees]), LON_LAT)


def _feature(properties: dict[str, Any], shape: str, coordinates: Any) -> dict[str, Any]:
    geometry = {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def _is_alone(document: Document, name: str) -> bool:
    """Whether only one feature has a name, and no listed place."""
    drawn = (
        f["properties"] for layer in document.layers.values() for f in layer.collection.features
    )
    namesakes = sum(properties.get(key_of(properties, "name")) == name for properties in drawn)
    return namesakes == 1 and name not in document.section("places")


def _rewrite(work: Work, name: str, change: Callable[[Collection], str]) -> None:
    collection = work.document.layers[name].collection
    work.write(name, recoded(work.document.read(name), lambda _: change(collection)))


def _add_layer(work: Work, feature: Any, crs: str) -> None:
    """It is in the scenario's own coordinates, so that those stay what they are."""
    spec, old = work.document.map_spec, work.data.get("map")
    name = work.free_name("drawn.geojson" if spec.files else "map.geojson")
    work.write(name, Collection(EMPTY).adding(feature).encode())
    if not spec.files and not spec.elevation:
        work.put("map", name if crs == LON_LAT else {"files": [name], "crs": crs})
        return
    entry = name if spec.crs or crs == LON_LAT else {"file": name, "crs": crs}
    whole = {"files": old} if spec.short_for(old) else dict(old or {})
    files = whole.get("files") or []
    whole["files"] = [*(files if isinstance(files, list) else [files]), entry]
    work.put("map", whole["files"] if isinstance(old, list) else whole)
