"""What OpenStreetMap's tags mean on a battlefield. Every choice here is ours."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from battlesim.core.words import FeatureKind

Tags = Mapping[str, Any]

_KINDS: dict[str, dict[FeatureKind, str]] = {
    "highway": {
        "road": "motorway motorway_link trunk trunk_link primary primary_link secondary "
        "secondary_link tertiary tertiary_link unclassified residential living_street "
        "pedestrian road",
        "track": "track service bridleway",
        "ford": "ford",
    },
    "waterway": {"river": "river riverbank canal tidal_channel", "stream": "stream brook"},
    "natural": {
        "lake": "water",
        "marsh": "wetland marsh mud",
        "woods": "wood",
        "place": "peak hill volcano saddle",
    },
    "landuse": {"woods": "forest", "village": "residential farmyard", "lake": "reservoir"},
    "barrier": {"wall": "wall city_wall"},
    "historic": {"wall": "citywalls"},
    "military": {"earthwork": "trench"},
    "place": {
        "village": "city town village hamlet",
        "place": "suburb quarter neighbourhood locality farm isolated_dwelling island islet square",
    },
}
"""By key, and then by kind. Where several tags are understood, the first of them here counts."""

_MEANINGS = {
    key: {value: kind for kind, values in kinds.items() for value in values.split()}
    for key, kinds in _KINDS.items()
}
_WATERS: dict[str, FeatureKind | None] = {
    **dict.fromkeys(("river", "canal", "lock"), "river"),
    "stream": "stream",
    **dict.fromkeys(("ditch", "drain", "fountain", "reflecting_pool", "wastewater")),
}
"""The `water` tags that make `natural=water` something other than a lake."""

_OTHER_KEYS = ("railway", "building", "amenity", "leisure", "man_made", "power", "boundary")
_NESTS = ("tags", "other_tags", "all_tags")
_PAIR = re.compile(r'(?:^|,)\s*"((?:[^"\\]|\\.)*)"\s*=>\s*"((?:[^"\\]|\\.)*)"')
_NO = frozenset({"no", "false", "f", "n", "0", "none", "abandoned", "proposed"})
_CLASS_KEYS = (("place", "natural"), ("highway", "waterway"), ("landuse", "natural", "waterway"))
"""What Geofabrik's `fclass` may be a value of: for points, for lines and for polygons."""


def tags_of(properties: Mapping[str, Any], dimensions: int) -> Tags:
    """A feature's properties, with nested tags brought up, keys in lower case, and no blanks."""
    tags = _filled(properties)
    for nest in _NESTS:
        if nest in tags:
            tags = _filled(_nested(tags[nest])) | tags
    if "fclass" in tags:
        value = re.sub(r"_grade\d$", "", str(tags["fclass"]))
        key = next((key for key in _CLASS_KEYS[dimensions] if value in _MEANINGS[key]), "fclass")
        tags.setdefault(key, value)
    return tags


def _filled(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key.strip().casefold(): value
        for key, value in properties.items()
        if value is not None and value == value and value != "" and value != []  # NaN is blank.
    }


def _nested(value: object) -> Mapping[str, Any]:
    """Tags in an object, in JSON, or as GDAL writes them: `"key"=>"value",...`."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        return {key: re.sub(r"\\(.)", r"\1", text) for key, text in _PAIR.findall(value)}
    return value if isinstance(value, dict) else {}


def values(tags: Tags, key: str) -> list[str]:
    """A tag's values, from a list, `a;b`, or a list that has been written out as text."""
    return re.findall(r"[^\s;,'\"\[\]]+", str(tags[key]).casefold()) if key in tags else []


def has(tags: Tags, key: str) -> bool:
    """Whether a tag such as `bridge` is there, and does not say no."""
    return key in tags and not _NO.issuperset(values(tags, key))


def kind_of(tags: Tags) -> FeatureKind | None:
    """What the tags describe, if it matters in a battle."""
    kind = _first_meaning(tags)
    if kind == "lake":
        kind = next((_WATERS[v] for v in values(tags, "water") if v in _WATERS), kind)
    if kind == "river" and has(tags, "intermittent"):
        return "stream"
    if kind == "river" and "canal" in values(tags, "waterway") and is_tunnel(tags):
        return None
    if kind == "village" and "landuse" not in tags and {"boundary", "admin_level"} & tags.keys():
        return "place"  # A parish is mostly fields.
    if kind is None and has(tags, "ford"):
        return "ford"
    # A footbridge or a railway bridge is no way over for an army.
    if kind is None and has(tags, "bridge") and not label(tags):
        return "bridge"
    return kind


def _first_meaning(tags: Tags) -> FeatureKind | None:
    for key, meanings in _MEANINGS.items():
        if key in tags:
            found = {meanings.get(value) for value in values(tags, key)}
            if kind := next((kind for kind in _KINDS[key] if kind in found), None):
                return kind
    return None


def is_tunnel(tags: Tags) -> bool:
    """Whether it runs underground, and not just through a pipe or an archway."""
    return has(tags, "tunnel") and not {"culvert", "building_passage"} & {*values(tags, "tunnel")}


def is_summit(tags: Tags) -> bool:
    """Whether it is the top of a hill."""
    return bool({"peak", "hill", "volcano"} & {*values(tags, "natural")})


def label(tags: Tags) -> str | None:
    """The tag that says most of what a feature is, as `highway=footway`."""
    for key in ("water", *_KINDS, *_OTHER_KEYS, "fclass"):
        if has(tags, key):
            return key if key == "building" else f"{key}={values(tags, key)[0][:30]}"
    return None
