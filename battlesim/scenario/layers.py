"""What any reader of a map file yields, and how its properties become kinds of feature."""

from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple, get_args

from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, Problem, unknown
from battlesim.core.maps import Feature
from battlesim.core.words import FeatureKind
from battlesim.scenario import quantities
from battlesim.scenario.entries import shown
from battlesim.scenario.fields import text

KINDS: dict[str, FeatureKind] = {kind: kind for kind in get_args(FeatureKind)}

_HIGHEST_HILL = 9000
_NEVER_POINTS = frozenset({"road", "track", "river", "stream"})


class Drawn(NamedTuple):
    """One item of a map file, in the file's own coordinates."""

    properties: Mapping[str, Any]
    parts: list[BaseGeometry]
    """Points, LineStrings and Polygons."""


class Layer(NamedTuple):
    """A map file. `crs` is the one that it declares, if any."""

    source: str
    crs: str | None
    drawn: list[Drawn]


def features_of(layer: Layer, kind: FeatureKind | None) -> tuple[list[Feature], list[str]]:
    """The features that are understood, and warnings. `kind` is for those that give none."""
    features: list[Feature] = []
    problems: list[Problem] = []
    left_out: Counter[str] = Counter()
    for number, (properties, parts) in enumerate(layer.drawn, 1):
        try:
            word = str(properties.get("kind") or kind or "").strip().casefold()
            if not parts:
                left_out["no geometry"] += 1
            elif found := _kind(word):
                name, height = _name(properties), _height(properties, found)
                usable = [part for part in parts if part.length or found not in _NEVER_POINTS]
                features += [Feature(found, part, name, height) for part in usable]
                if not usable:
                    left_out[f"a {found} that is only a point"] += 1
            else:
                left_out[unknown("kind", word, KINDS) if word else "no `kind`"] += 1
        except ValueError as error:
            named = f" ({properties['name']})" if properties.get("name") else ""
            problems.append(Problem(f"feature {number}{named}: {error}", layer.source))
    if problems:
        raise InputError(*problems)
    return features, [
        f"{layer.source}: {count} feature{'s' * (count > 1)} left out: {why}"
        for why, count in sorted(left_out.items())
    ]


def _kind(word: str) -> FeatureKind | None:
    """A kind of the map maker's own is left out; a near miss is taken for a slip."""
    if word not in KINDS and get_close_matches(word, KINDS, cutoff=0.75):
        raise ValueError(unknown("kind", word, KINDS))
    return KINDS.get(word)


def _name(properties: Mapping[str, Any]) -> str | None:
    name = properties.get("name")
    name = " ".join(name.split()) if isinstance(name, str) else name
    return None if name in (None, "") else text(name)


def _height(properties: Mapping[str, Any], kind: FeatureKind) -> float:
    if kind != "hill":
        return 0.0
    given = properties.get("height")
    if given is None:
        raise ValueError("a hill needs a `height`, in metres above the plain")
    height = quantities.metres(given)
    if not 0 < height <= _HIGHEST_HILL:
        raise ValueError(f"height must be above 0, up to {_HIGHEST_HILL:,} m, not {shown(given)}")
    return height
