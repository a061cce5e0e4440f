"""Features whose meaning depends on what lies near them, perhaps in another file.

OpenStreetMap tags a flyover as it tags a river bridge. Taken at its word, one that stands beside a
river would open a way over the water where there is none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.maps import Feature
from battlesim.core.wording import count
from battlesim.core.words import FeatureKind
from battlesim.scenario.maps.layers import ROADS, Classified
from battlesim.scenario.maps.outlines import repaired, water_within
from battlesim.terrain.features.crossings import REACH
from battlesim.terrain.features.shapes import SPREAD, lines_of

_ON_THE_WATER = 30.0
"""Metres from a river's line within which a ford's node is on it."""
_NEAR_WATER = REACH + SPREAD["lake"][1]
_NAMES_A_VILLAGE = SPREAD["village"][0]


class _Index:
    """A spatial index of the features of some kinds."""

    def __init__(self, features: Sequence[Feature], *kinds: FeatureKind) -> None:
        self._tree = shapely.STRtree([f.geometry for f in features if f.kind in kinds])

    def near(self, shape: BaseGeometry, metres: float = 0.0) -> list[BaseGeometry]:
        return list(self._tree.geometries[self._tree.query(shape, "dwithin", metres)])

    def met_by(self, way: BaseGeometry) -> list[BaseGeometry]:
        """One point for each place where a way, or a node, meets these features."""
        if not way.length:
            return [way] if self.near(way, _ON_THE_WATER) else []
        meetings = shapely.union_all([way.intersection(water) for water in self.near(way)])
        return [
            part.interpolate(0.5, normalized=True) if part.length else part
            for part in shapely.get_parts(meetings)
            if not part.is_empty
        ]


def in_context(found: Classified, has_elevation: bool) -> tuple[list[Feature], list[str]]:
    """A map's features, with the meaning that their neighbours give them; and warnings."""
    certain = [*found.certain, *_waters(found.shores)]
    features, warnings = [*certain, *found.summits], []
    if found.summits and not has_elevation:
        warnings.append(
            f"{count(len(found.summits), 'peak')} with no height above the plain: only names, on "
            "flat ground; give `map.elevation`, or give peaks an `ele` and their file a `plain`"
        )
    villages = _Index(certain if found.settlements else (), "village")
    for node in found.settlements:
        is_drawn = villages.near(node.geometry, _NAMES_A_VILLAGE)
        features.append(replace(node, kind="place") if is_drawn else node)
    if found.dry_roads or found.crossings:
        water, streams = _Index(certain, "river", "lake"), _Index(certain, "stream")
        dry = [part for road in found.dry_roads for part in _short_of(water, road)]
        if cut := sum(bool(water.near(road.geometry)) for road in found.dry_roads):
            warnings.append(
                f"{count(cut, 'road')} left out at the water, for a tunnel or a bridge that is gone"
            )
        crossings = [c for way in _joined(found) for c in _crossings(way, water, streams)]
        features += dry + crossings
        over_nothing = sum(c.kind == "bridge" and bool(c.geometry.length) for c in crossings)
        if over_nothing and not any(feature.kind == "river" for feature in certain):
            warnings.append(
                f"{count(over_nothing, 'bridge')} over no water, and the map has no river; "
                "is a layer missing?"
            )
    return [feature for feature in features if feature.name or feature.kind != "place"], warnings


def _waters(shores: Sequence[Feature]) -> Iterator[Feature]:
    """The water within shores that are features of their own, where those close round it."""
    alike: dict[tuple[FeatureKind, str | None], list[Feature]] = {}
    for shore in sorted(shores, key=lambda shore: shore.geometry.wkb):
        alike.setdefault((shore.kind, shore.name), []).append(shore)
    for group in alike.values():
        for shape in water_within([shore.geometry for shore in group]):
            yield from (replace(group[0], geometry=part) for part in repaired(shape))


def _short_of(water: _Index, road: Feature) -> list[Feature]:
    """The parts of a road that keep clear of the water that it would cross."""
    if not (crossed := water.near(road.geometry)):
        return [road]
    whole = shapely.MultiLineString(lines_of(road.geometry))
    wet = whole.intersection(shapely.union_all(crossed))
    dry = shapely.set_precision(whole.difference(wet.buffer(_NEAR_WATER)), 0.001)
    return [replace(road, geometry=line.normalize()) for line in lines_of(dry)]


def _joined(found: Classified) -> Iterator[Feature]:
    """The ways tagged as crossings, joined end to end. None keeps the name of a longer street."""
    tagged = {way.geometry for way in found.crossings}
    streets = {f.name for f in found.certain if f.kind in ROADS and f.geometry not in tagged}
    lines: dict[tuple[FeatureKind, str | None], list[shapely.LineString]] = {}
    for way in found.crossings:
        name = None if way.name in streets else way.name
        if way.geometry.length:
            lines.setdefault((way.kind, name), []).extend(lines_of(way.geometry))
        else:
            yield replace(way, name=name)
    for (kind, name), parts in lines.items():
        merged = shapely.line_merge(
            shapely.MultiLineString(sorted(set(parts), key=attrgetter("wkb")))
        )
        yield from (Feature(kind, line.normalize(), name) for line in lines_of(merged))


def _crossings(way: Feature, water: _Index, streams: _Index) -> list[Feature]:
    """A crossing wherever a way meets water. A way that only passes near water makes none."""
    spots = water.met_by(way.geometry) or [
        spot for spot in streams.met_by(way.geometry) if not water.near(spot, _NEAR_WATER)
    ]
    beside = water.near(way.geometry, _NEAR_WATER) or streams.near(way.geometry, _NEAR_WATER)
    if spots or beside:
        return [replace(way, geometry=shapely.set_precision(spot, 0.001)) for spot in spots]
    return [way]
