"""A map file's layers and items, and how an item's properties give it a kind of feature."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.maps import Feature
from battlesim.core.wording import count
from battlesim.core.words import LONG_FEATURES, FeatureKind
from battlesim.inputs import quantities
from battlesim.inputs.entries import shown
from battlesim.inputs.names import keyword
from battlesim.scenario.format.fields import text
from battlesim.scenario.format.schema import LayerSpec
from battlesim.scenario.maps import osm
from battlesim.scenario.maps.outlines import filled_in, water_within

KINDS: dict[str, FeatureKind] = {kind: kind for kind in get_args(FeatureKind)}
ROADS = frozenset({"road", "track"})
HIGHEST = 9000
"""Metres, of any hill or height."""

_AREAS = frozenset({"woods", "village", "marsh", "lake", "hill"})
_WATERS = frozenset({"river", "stream", "lake"})
_CROSSINGS: tuple[FeatureKind, ...] = ("bridge", "ford")
_DIMENSIONS = {LineString: 1, Polygon: 2}
_MOST_LISTED = 8


class Item(NamedTuple):
    """One item of a map file, in the file's own coordinates."""

    properties: Mapping[str, Any]
    parts: list[BaseGeometry]
    """Points, LineStrings and Polygons."""


class Layer(NamedTuple):
    """A map file, or one table in it. `crs` is the one that it declares, if any."""

    source: str
    crs: str | None
    items: list[Item]
    usual_crs: str | None = None
    """The crs that its format prescribes when nobody names one."""
    warnings: tuple[str, ...] = ()


@dataclass
class Classified:
    """A layer's features. What those outside `certain` mean depends on their neighbours."""

    certain: list[Feature] = field(default_factory=list)
    crossings: list[Feature] = field(default_factory=list)
    """Ways and nodes that are tagged as a bridge or a ford."""
    dry_roads: list[Feature] = field(default_factory=list)
    """Roads that are no way over water: tunnels, and those whose bridge is gone."""
    shores: list[Feature] = field(default_factory=list)
    """Open lines along the edge of some water. Together they may go round it."""
    settlements: list[Feature] = field(default_factory=list)
    """The nodes that name towns and villages."""
    summits: list[Feature] = field(default_factory=list)
    """Peaks that are only places, for want of a height above the plain."""

    def lists(self) -> list[list[Feature]]:
        """All the lists of features, in a fixed order."""
        return [getattr(self, each.name) for each in fields(self)]


def refuse_features(source: str, causes: list[str]) -> None:
    """Raise for the faults of a file's features, if it has any."""
    if causes:
        more = len(causes) - _MOST_LISTED
        rest = [f"and {more:,} more features have faults"] if more > 1 else causes[_MOST_LISTED:]
        raise InputError(*(Problem(cause, source) for cause in causes[:_MOST_LISTED] + rest))


def features_of(layer: Layer, spec: LayerSpec) -> tuple[Classified, list[str]]:
    """The features that are understood, and warnings of the rest."""
    classifier, causes = _Classifier(spec), []
    for number, (properties, parts) in enumerate(layer.items, 1):
        tags = osm.tags_of(properties, _DIMENSIONS.get(type(parts[0]), 0) if parts else 0)
        try:
            classifier.take(tags, parts)
        except ValueError as error:
            named = f" ({shown(tags['name']).strip(chr(39))})" if "name" in tags else ""
            causes.append(f"feature {number}{named}: {error}")
    refuse_features(layer.source, causes)
    return classifier.found, [
        *layer.warnings,
        *(f"{layer.source}: {w}" for w in classifier.warnings()),
    ]


class _Classifier:
    def __init__(self, spec: LayerSpec) -> None:
        self._spec = spec
        self.found = Classified()
        self._left_out: Counter[str] = Counter()
        self._unknown_kinds: Counter[str] = Counter()
        self._unknown_tags: Counter[str] = Counter()

    def take(self, tags: osm.Tags, parts: list[BaseGeometry]) -> None:
        """A feature's own `kind` counts first, then its file's, and then its tags."""
        word = keyword(str(tags["kind"])[:60]) if "kind" in tags else ""
        given = KINDS.get(word) or self._spec.kind
        if not parts:
            self._left_out["no geometry"] += 1
        elif kind := given or osm.kind_of(tags):
            self._keep(kind, tags, parts, by_tags=not given)
        elif word and _is_misspelt_kind(word):
            raise ValueError(unknown("kind", word, KINDS))
        elif word:
            self._unknown_kinds[word] += 1
        elif label := osm.label(tags):
            self._unknown_tags[label] += 1
        else:
            self._left_out["no `kind`; give one, or name the file as {file: ..., kind: road}"] += 1

    def _keep(
        self, kind: FeatureKind, tags: osm.Tags, parts: list[BaseGeometry], by_tags: bool
    ) -> None:
        name, height = _name(tags.get("name")), 0.0
        is_summit = by_tags and kind == "place" and osm.is_summit(tags)
        if kind == "hill" or is_summit:
            height = _height(tags, self._spec.plain, required=not is_summit)
            kind = "hill" if height else kind
        if kind in LONG_FEATURES and not (parts := [part for part in parts if part.length]):
            self._left_out[f"a {kind} that is only a point"] += 1
        is_exported = kind == "river" and osm.is_waterway(tags)
        for shape in _shapes(kind, tags, parts, by_tags):
            feature = Feature(kind, shape, name, height, is_exported)
            self._list_for(feature, tags, by_tags).append(feature)
        for crossing in _CROSSINGS if kind in ROADS else ():
            if osm.has(tags, crossing):
                called = _name(tags.get(f"{crossing}:name")) or name
                self.found.crossings += [Feature(crossing, part, called) for part in parts]

    def _list_for(self, feature: Feature, tags: osm.Tags, by_tags: bool) -> list[Feature]:
        found, kind, shape = self.found, feature.kind, feature.geometry
        if kind in ROADS and (osm.is_tunnel(tags) or osm.has_lost_bridge(tags)):
            # Ways that have been merged may have a tunnel in one place and a bridge in another.
            crosses = any(osm.has(tags, crossing) for crossing in _CROSSINGS)
            return found.certain if crosses else found.dry_roads
        if kind in _WATERS and isinstance(shape, LineString) and osm.is_water_outline(tags):
            return found.shores
        if by_tags and kind == "place" and osm.is_summit(tags):
            return found.summits
        if by_tags and kind == "village" and "place" in tags and not shape.length:
            return found.settlements
        return found.crossings if by_tags and kind == "ford" else found.certain

    def warnings(self) -> Iterable[str]:
        reasons = self._left_out.copy()
        if len(self._unknown_kinds) > _MOST_LISTED:
            reasons[f"unknown kinds: {_listed(self._unknown_kinds)}"] = self._unknown_kinds.total()
        else:
            reasons.update({unknown("kind", w, KINDS): n for w, n in self._unknown_kinds.items()})
        if tags := self._unknown_tags:
            reasons[f"tags that mean nothing in a battle: {_listed(tags)}"] = tags.total()
        return (f"{count(n, 'feature')} left out: {why}" for why, n in sorted(reasons.items()))


def _listed(counts: Counter[str]) -> str:
    commonest = sorted(counts, key=lambda word: (-counts[word], word))[:_MOST_LISTED]
    listed = ", ".join(f"{word} ({counts[word]:,})" for word in commonest)
    return listed + ", ..." * (len(counts) > _MOST_LISTED)


@lru_cache(maxsize=1024)
def _is_misspelt_kind(word: str) -> bool:
    """Whether a word is so like a kind that it is an error, and not the map maker's own kind."""
    return bool(get_close_matches(word, KINDS, cutoff=0.75))


def _shapes(
    kind: FeatureKind, tags: osm.Tags, parts: list[BaseGeometry], by_tags: bool
) -> list[BaseGeometry]:
    """What an item's parts stand for: a closed line round a wood is the wood."""
    if kind in _WATERS and osm.is_water_outline(tags):
        return water_within(parts)
    if kind in _AREAS:
        return [filled_in(part) for part in parts]
    return [part.centroid for part in parts] if by_tags and kind == "place" else parts


def _name(given: object) -> str | None:
    """Ways that have been merged bear a list of names, which may have been saved as text."""
    if isinstance(given, str) and re.fullmatch(r"\[(nan, |None, )*['\"].{0,1000}\]", given):
        with suppress(ValueError, SyntaxError):
            given = ast.literal_eval(re.sub(r"(?<=[\[ ])nan(?=[,\]])", "None", given))
    if isinstance(given, list):
        names = (name for name in given if isinstance(name, str) and not osm.is_blank(name))
        given = min(names, default=None)
    if isinstance(given, str):
        given = " ".join(given.split()) or None
    return None if given is None else text(given)


def _height(tags: osm.Tags, plain: float | None, required: bool) -> float:
    """Metres above the plain. `ele` is above the sea, and so says nothing without `plain`."""
    if required and "height" in tags:
        height = quantities.metres(tags["height"])
        if not 0 < height <= HIGHEST:
            bounds = f"above 0, up to {HIGHEST:,} m"
            raise ValueError(f"height must be {bounds}, not {shown(tags['height'])}")
        return height
    if plain is not None and "ele" in tags:
        ele = tags["ele"]
        height = (ele if isinstance(ele, float) else quantities.metres(ele)) - plain
        if 0 < height <= HIGHEST:
            return height
        if required or height > HIGHEST:
            raise ValueError(f"a hill at `ele` {shown(ele)} cannot stand on a plain at {plain:g} m")
    if required:
        hint = "; `ele` is above the sea, so give the file a `plain`" * ("ele" in tags)
        raise ValueError(f"a hill needs a `height`, in metres above the plain{hint}")
    return 0.0
