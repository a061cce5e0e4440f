"""What the page is told of a document."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from math import isfinite
from typing import Any, get_args

from battlesim.core import words
from battlesim.core.errors import InputError
from battlesim.editor import problems, underlay
from battlesim.editor.document import Document
from battlesim.editor.edits.features import corner, is_blank
from battlesim.editor.edits.scan import pinned
from battlesim.editor.layers import key_of, mapped
from battlesim.editor.standing import Stand, own, stands
from battlesim.engine.preamble import map_records
from battlesim.inputs.names import Spellings, keyword
from battlesim.report.pages.palette import PALETTE, side_colours
from battlesim.scenario import library
from battlesim.scenario.doctrines import doctrine_names
from battlesim.scenario.force_table import ARMS, COLUMNS
from battlesim.scenario.format.fields import one_or_more_positions
from battlesim.scenario.maps.projections import label

Json = dict[str, Any]


def vocabulary() -> Json:
    """The words that the page's lists offer."""
    kinds = ("Quality", "Leader", "Formation", "Fatigue", "Do", "Weather", "FeatureKind")
    return {kind: get_args(getattr(words, kind)) for kind in kinds} | {
        "Arm": ("hq", *get_args(words.Arm)),
        "Doctrine": sorted(doctrine_names()),
        "Rules": sorted(library.rulebooks()),
        "Column": [column.name for column in COLUMNS],
    }


@lru_cache(maxsize=1)
def view(document: Document) -> Json:
    """`data` is the scenario as it is written. All points are the page's."""
    plane, sides, standing = document.plane, list(document.section("sides")), stands(document)
    orders = document.section("orders").items()
    return {
        "data": _as_json({**document.entries, "forces": document.forces}),
        "colours": side_colours(sides) if len(sides) == 2 else dict.fromkeys(sides, PALETTE["ink"]),
        "forces": [_force(document, name, standing.get(name)) for name in document.forces],
        "places": document.places,
        "landmarks": [name for name in document.places if not _is_long(document, name)],
        "features": list(_features(document)),
        "imported": [s.file for s in document.map_spec.files if s.file not in document.layers],
        "arrows": {
            name: _arrow(document, order, standing)
            for name, order in orders
            if isinstance(order, Mapping)
        },
        "objectives": [_objective(document, name) for name in document.section("objectives")],
        "ground": document.loaded_map.map.digest,
        "origin": plane.origin,
        "crs": label(plane.projection.crs) if plane.projection.middle else None,
        "is_blank": is_blank(document),
        "scan": _scan(document),
        "problems": problems.at_once(document),
    }


def ground(document: Document) -> list[Json]:
    """The map's records, as a replay has them. They are in the battle's metres."""
    return [record.as_json() for record in map_records(document.loaded_map.map, 0)]


def _as_json(value: Any, is_coordinate: bool = False) -> Any:
    """A number that JSON would spell otherwise, such as `+30` or `0630`, becomes text."""
    if isinstance(value, Mapping):
        return {key: _as_json(item, key in ("lon", "lat")) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item, True) for item in value]
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # YAML can spell half a surrogate pair.
    if value is None or isinstance(value, bool):
        return value
    is_plain = is_coordinate or json.dumps(value) == str(value)
    return value if is_plain and isfinite(value) else str(value)


def _is_long(document: Document, place: str) -> bool:
    """A road or a river is a place too, but nobody who clicks near its middle means that."""
    kinds = document.loaded_map.kinds.get(place)
    return kinds is not None and kinds <= words.LONG_FEATURES


def _force(document: Document, name: str, stand: Stand | None) -> Json:
    *_, top = document.names.upward(name)
    is_in_a_circle = document.names.parent(top) is not None
    arm = None
    with suppress(ValueError):
        arm = ARMS.meaning(str(own(document, name, "arm")))
    return {
        "name": name,
        "parent": None if is_in_a_circle else document.names.parent(name),
        "side": Spellings(document.section("sides")).of(str(own(document, top, "side"))),
        "arm": arm or "infantry",
        "is_locked": document.is_locked(name),
        **(stand._asdict() if stand else {}),
    }


def _features(document: Document) -> Iterator[Json]:
    for name, layer in document.layers.items():
        for index, feature in enumerate(layer.collection.features):
            properties, geometry = feature["properties"], feature["geometry"]
            points = mapped(geometry["coordinates"], partial(corner, document, layer))
            yield {
                "layer": name,
                "index": index,
                "kind": keyword(properties["kind"]),
                **{
                    key: _as_json(properties.get(key_of(properties, key)))
                    for key in ("name", "height")
                },
                "shape": {"type": geometry["type"], "coordinates": points},
            }


def _arrow(document: Document, order: Mapping[str, Any], standing: Mapping[str, Stand]) -> Json:
    """For each step of an order, its waypoints and its target: as written, and where they are."""

    def spot(written: Any) -> Json:
        force = None if isinstance(written, list | Mapping) else document.names.one(written)
        at = document.point(written) or (
            standing[force].at if force and force in standing else None
        )
        return {"written": _as_json(written), "at": at}

    steps, step = [], order
    while isinstance(step, Mapping):
        via = one_or_more_positions(step.get("via") or [])
        steps.append({"via": [spot(each) for each in via], "target": spot(step.get("target"))})
        step = step.get("then")  # type: ignore[assignment]
    return {"to": document.names.one(order.get("to")), "steps": steps}


def _objective(document: Document, name: str) -> Json:
    entry = document.section("objectives")[name]
    holder = entry.get("held_by") if isinstance(entry, Mapping) else None
    side = Spellings(document.section("sides")).of(str(holder)) if holder else None
    return {"name": name, "place": document.place_names.of(name), "side": side}


def _scan(document: Document) -> Json | None:
    scan = document.underlay
    if scan.image is None:
        return None
    pixels, points, matrix = [pin.pixel for pin in scan.pins], [], None
    with suppress(InputError):  # It is then shown as not yet fixed.
        points = pinned(document, scan)
        matrix = underlay.fit(pixels, points)
    return {"image": scan.image, "pins": pixels, "points": points, "matrix": matrix}
