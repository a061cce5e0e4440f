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
from battlesim.scenario.maps.layers import ROADS, Found
from battlesim.terrain.features.crossings import REACH
from battlesim.terrain.features.shapes import SPREAD, lines_of

_ON_THE_WATER = 30.0
"""Metres from a river's line within which a ford's node is on it."""
_NEAR_WATER = REACH + SPREAD["lake"][1]
_NAMES_A_VILLAGE = SPREAD["village"][0]


class _Index:
    """The features of some kinds."""

    def __init__(self, features: Sequence[Feature], *kinds: FeatureKind) -> None:
        self._tree = shapely.STRtree([f.geometry for f in features if f.kind in kinds])

    def near(self, shape: BaseGeometry, metres: float = 0.0) -> list[BaseGeometry]:
        return list(self._tree.geometries[self._tree.query(shape, "dwithin", metres)])

    def met_by(self, way: BaseGeometry) -> list[BaseGeometry]:
        """One point for each place where a way, or a node, meets them."""
        if not way.length:
            return [way] if self.near(way, _ON_THE_WATER) else []
        meetings = shapely.union_all([way.intersection(water) for water in self.near(way)])
        return [
            part.interpolate(0.5, normalized=True) if part.length else part
            for part in shapely.get_parts(meetings)
            if not part.is_empty
        ]


def settled(found: Found, has_elevation: bool) -> tuple[list[Feature], list[str]]:
    """Every feature of a map in metres, and warnings."""
    features, warnings = [*found.sure, *found.summits], []
    if found.summits and not has_elevation:
        warnings.append(
            f"{count(len(found.summits), 'peak')} with no height above the plain: only names, on "
            "flat ground; give `map.elevation`, or give peaks an `ele` and their file a `plain`"
        )
    villages = _Index(found.sure if found.settlements else (), "village")
    for node in found.settlements:
        is_drawn = villages.near(node.geometry, _NAMES_A_VILLAGE)
        features.append(replace(node, kind="place") if is_drawn else node)
    if found.tunnels or found.crossings:
        water, streams = _Index(found.sure, "river", "lake"), _Index(found.sure, "stream")
        dry = [tunnel for tunnel in found.tunnels if not water.near(tunnel.geometry)]
        if under := len(found.tunnels) - len(dry):
            warnings.append(f"{count(under, 'tunnel')} under water left out")
        crossings = [c for way in _joined(found) for c in _crossings(way, water, streams)]
        features += dry + crossings
        over_nothing = sum(c.kind == "bridge" and bool(c.geometry.length) for c in crossings)
        if over_nothing and not any(feature.kind == "river" for feature in found.sure):
            warnings.append(
                f"{count(over_nothing, 'bridge')} over no water, and the map has no river; "
                "is a layer missing?"
            )
    return [feature for feature in features if feature.name or feature.kind != "place"], warnings


def _joined(found: Found) -> Iterator[Feature]:
    """The tagged ways, end to end. A bridge does not take the name of a longer street."""
    tagged = {way.geometry for way in found.crossings}
    streets = {f.name for f in found.sure if f.kind in ROADS and f.geometry not in tagged}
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
    """A crossing wherever the way meets water; none that would be taken for one elsewhere."""
    spots = water.met_by(way.geometry) or [
        spot for spot in streams.met_by(way.geometry) if not water.near(spot, _NEAR_WATER)
    ]
    beside = water.near(way.geometry, _NEAR_WATER) or streams.near(way.geometry, _NEAR_WATER)
    if spots or beside:
        return [replace(way, geometry=shapely.set_precision(spot, 0.001)) for spot in spots]
    return [way]
