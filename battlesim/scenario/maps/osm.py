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

_OTHER_KEYS = (
    *("railway", "aerialway", "aeroway", "cycleway", "footway", "route", "pipeline"),
    *("building", "amenity", "leisure", "man_made", "power", "boundary"),
)
_NESTS = ("tags", "other_tags", "all_tags")
_PAIR = re.compile(r'(?:^|,)\s*"((?:[^"\\]|\\.)*)"\s*=>\s*"((?:[^"\\]|\\.)*)"')
_VALUE = re.compile(r"[^\s;,'\"\[\]]+")
_NO = frozenset({"no", "false", "f", "n", "0", "0.0"})
_BLANKS = frozenset(
    {"", "nan", "NaN", "NAN", "NaT", "NA", "<NA>", "N/A", "n/a", "#N/A", "None", "null", "NULL"}
    | {"<null>", "<Null>", "<NULL>", "\\N", "undefined"}
)
"""An empty cell, as pandas, R, databases and spreadsheets write it. Nan and Na are real names."""
_BLANK_VALUES = frozenset(word.casefold() for word in _BLANKS) | {"-"}
_ABSENT = frozenset(
    {"proposed", "planned", "construction", "abandoned", "ruins", "ruined", "collapsed"}
    | {"demolished", "destroyed", "dismantled", "razed", "removed", "was"}
)
"""OpenStreetMap's lifecycle words for what is not there yet, or is there no longer."""
_UNUSED = _ABSENT | {"disused"}
_LOST_BRIDGE_KEYS = frozenset(f"{stage}{colon}bridge" for stage in _ABSENT for colon in ":_")
_YES = (["yes"], ["true"], ["1"])
_NO_WAY_OVER = {
    "bridge": {"aqueduct", "boardwalk"},
    "ford": {"stepping_stones", "boat"},
}
_CLASS_KEYS = (("place", "natural"), ("highway", "waterway"), ("landuse", "natural", "waterway"))
"""What Geofabrik's `fclass` is most likely a value of: for points, for lines and for polygons."""
_CLASS_VALUES = {"national_capital": "city", "unknown": "road"}
"""Geofabrik's own words for OpenStreetMap's values."""


def tags_of(properties: Mapping[str, Any], dimensions: int) -> Tags:
    """A feature's properties, with nested tags brought up, keys in lower case, and no blanks."""
    tags = _without_blanks(properties)
    for nest in _NESTS:
        if nest in tags:
            tags = _without_blanks(_nested(tags[nest])) | tags
    if "fclass" in tags:
        tags = _tags_of_class(str(tags["fclass"]).strip().casefold(), dimensions) | tags
    return tags


def _tags_of_class(fclass: str, dimensions: int) -> dict[str, str]:
    """The tags that one of Geofabrik's classes stands for."""
    value = re.sub(r"^(track|wetland)_.*", r"\1", _CLASS_VALUES.get(fclass, fclass))
    keys = (*_CLASS_KEYS[dimensions], *(_CLASS_KEYS[2] + ("place",) if dimensions else ()))
    key = next((key for key in keys if value in _MEANINGS[key]), None)
    if key == "place" and dimensions:
        return {key: value, "boundary": "place"}  # Its outlines of towns take in their fields.
    return {key: value} if key else {}


def _without_blanks(properties: Mapping[str, Any]) -> dict[str, Any]:
    filled = {key.strip().casefold(): v for key, v in properties.items() if not is_blank(v)}
    is_town = "place" in filled or filled.get("kind") in ("village", "place")
    if is_town and properties.get("name") == "None":
        filled["name"] = "None"  # A town in Piedmont.
    return filled


def is_blank(value: object) -> bool:
    """Whether a property's value is an empty cell, or a list of nothing else."""
    if isinstance(value, str):
        if value.startswith("["):
            return _BLANKS.issuperset(_VALUE.findall(value))
        return value.strip() in _BLANKS
    if isinstance(value, list):
        return all(map(is_blank, value))
    return value is None or value != value  # Only NaN differs from itself.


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
    if key not in tags:
        return []
    return [v for v in _VALUE.findall(str(tags[key]).casefold()) if v not in _BLANK_VALUES]


def has(tags: Tags, key: str) -> bool:
    """Whether a tag such as `bridge` is there, and says neither no nor that the thing is gone."""
    return key in tags and any(v not in _NO and v not in _ABSENT for v in values(tags, key))


def kind_of(tags: Tags) -> FeatureKind | None:
    """What the tags describe, if it matters in a battle."""
    kind = _first_meaning(tags) or _lone_crossing(tags)
    if kind == "lake":
        kind = next((_WATERS[v] for v in values(tags, "water") if v in _WATERS), kind)
    if kind == "river" and has(tags, "intermittent"):
        return "stream"
    if kind == "river" and "canal" in values(tags, "waterway") and is_tunnel(tags):
        return kind if _is_merged(tags) else None
    if kind == "village" and "landuse" not in tags and {"boundary", "admin_level"} & tags.keys():
        return "place"  # A parish is mostly fields.
    if kind in ("road", "track", "ford") and _marked_absent(tags):
        return None
    return kind


def _lone_crossing(tags: Tags) -> FeatureKind | None:
    """A bridge or a ford that is on no road. A path's ford will do for an army; its bridge not."""
    if _lifecycle_tag(tags):
        return None
    if has(tags, "ford") and not _NO_WAY_OVER["ford"].issuperset(values(tags, "ford")):
        return "ford"
    return "bridge" if has(tags, "bridge") and not label(tags) else None


def _marked_absent(tags: Tags) -> str | None:
    """A tag such as `demolished=yes`. `proposed=trunk` is only a plan for a road that is there."""
    marks = (key for key in sorted(_ABSENT & tags.keys()) if values(tags, key) in _YES)
    return next((f"{key}=yes" for key in marks), None)


def _lifecycle_tag(tags: Tags) -> str | None:
    """A tag such as `abandoned:railway=rail` or `highway=proposed`, of a way that is not in use."""
    for key in tags:
        stage = re.split("[:_]", key)[0]  # Some exports write the colon as an underscore.
        is_staged = stage in _UNUSED or key.startswith("historic:")
        is_way = key in ("highway", "railway", "bridge", "ford")
        if (is_staged and not _NO.issuperset(values(tags, key))) or (
            is_way and _UNUSED.intersection(values(tags, key))
        ):
            return f"{key[:30]}={values(tags, key)[0][:30]}"
    return None


def has_lost_bridge(tags: Tags) -> bool:
    """Whether a road's tags say that its bridge is gone, or is not built yet."""
    return bool(_ABSENT.intersection(values(tags, "bridge"))) or any(
        has(tags, key) for key in tags.keys() & _LOST_BRIDGE_KEYS
    )


def _is_merged(tags: Tags) -> bool:
    """Whether OSMnx has joined several ways into this one, so that a tag may be of one part."""
    return len(values(tags, "osmid")) > 1 or len(values(tags, "tunnel")) > 1 or has(tags, "bridge")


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


def is_water_outline(tags: Tags) -> bool:
    """Whether a line with these tags is the edge of some water, and not its middle."""
    is_bank = "riverbank" in values(tags, "waterway") or has(tags, "area")
    return is_bank or "water" in values(tags, "natural")


def is_waterway(tags: Tags) -> bool:
    """Whether the tags describe water, and so come from an export and not from a drawing."""
    return _first_meaning(tags) in ("river", "stream", "lake")


def label(tags: Tags) -> str | None:
    """The tag that says most of what a feature is, as `highway=footway`."""
    if mark := _marked_absent(tags):
        return mark
    for key in ("water", *_KINDS, *_OTHER_KEYS, "fclass"):
        if has(tags, key):
            return key if key == "building" else f"{key}={values(tags, key)[0][:30]}"
    unfit = (f"{k}={v}" for k, bad in _NO_WAY_OVER.items() for v in values(tags, k) if v in bad)
    return _lifecycle_tag(tags) or next(unfit, None)
