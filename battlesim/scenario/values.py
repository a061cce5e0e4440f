"""A resolved scenario, looked at again in the shape of its file."""

import datetime
import json
from collections.abc import Mapping
from dataclasses import asdict, fields, is_dataclass
from hashlib import sha256
from typing import Any

from pydantic import BaseModel

from battlesim.core.maps import Map
from battlesim.core.orders import Condition, Order, Place, Task
from battlesim.core.protocols.systems import Calibration, Rulebook, Section
from battlesim.core.setup import Force, Setup
from battlesim.inputs import model_shapes
from battlesim.scenario.format.fields import Measure, measure_in
from battlesim.scenario.handing_back import Metres, Seconds
from battlesim.scenario.maps.projections import Projection
from battlesim.scenario.resolve.setup import Resolved


def described(resolved: Resolved) -> dict[str, Any]:
    """Every setting but the rules, under its override path, with defaults filled in."""
    settings = _of_setup(resolved)
    # A setup has these only as worked into its units, or apart from what they are about.
    for name, side in resolved.spec.sides.items():
        settings["sides"][name] |= {
            "turnout": side.turnout,
            "effectiveness": side.effectiveness or 1.0,
        }
    for name, force in resolved.on_paper.items():
        settings["forces"][name] |= {"men": force.men, "guns": force.guns, "horse": force.horse}
        settings["forces"][name]["turnout"] = resolved.spec.forces[name].turnout
    for section in ("forces", "orders", "objectives", "events"):
        for name, entry in getattr(resolved.spec, section).items():
            settings[section][name] |= {"source": entry.source, "note": entry.note}
    return settings


def _of_setup(resolved: Resolved) -> dict[str, Any]:
    setup = resolved.setup
    sunrise, sunset = setup.daylight or (None, None)
    return {
        "format": 1,
        "name": setup.name,
        "date": setup.date,
        "start": setup.start,
        "end": setup.duration,
        "map": resolved.map,
        "places": {place.name: place.at for place in setup.places},
        "features": {p.name: {"capacity": p.capacity, "opens": p.opens} for p in setup.passages},
        "weather": setup.weather,
        "sunrise": sunrise,
        "sunset": sunset,
        "sides": {
            side.name: asdict(resolved.staffs[side.name])
            | {"break_point": side.break_point, "supply": tuple(map(_position, side.supply))}
            | {"form": side.form}
            for side in setup.sides
        },
        "forces": {force.name: _force(force) for force in setup.forces},
        "orders": {order.name: _order(order) for order in setup.orders},
        "objectives": {
            o.name: {"points": o.points, "held_by": o.held_by} for o in setup.objectives
        },
        "events": {
            e.name: {"at": e.t, "chance": e.chance, e.effect: e.subject} for e in setup.events
        },
        "victory": {
            "needs": "all" if setup.victory.needs_all else "points",
            "loss_points": setup.victory.loss_points,
        },
    }


def with_units(value: Any, shape: model_shapes.Shape, since: int, projection: Projection) -> Any:
    """A part of `described`, with its numbers as `Seconds` and `Metres`.

    A time there counts from `since`, in seconds after midnight.
    """
    if isinstance(value, dict):
        return {
            key: with_units(item, model_shapes.inside(shape, key), since, projection)
            for key, item in value.items()
        }
    if isinstance(value, tuple):
        if value and isinstance(value[0], int | float):
            return Metres.of(value, projection)
        return tuple(with_units(item, Any, since, projection) for item in value)
    if isinstance(value, int) and (measure := measure_in(shape)):
        return Seconds.of(value, since if measure is Measure.TIME else None)
    return value


def described_section(section: Section | Calibration) -> dict[str, Any]:
    """A section of a rulebook, with defaults filled in."""
    if isinstance(section, Calibration):
        return section.model_dump()
    numbers = section.numbers.model_dump(mode="json", by_alias=True)
    return {"system": section.system.name, **numbers}


def _shallow(thing: Any, *but: str) -> dict[str, Any]:
    return {
        f.name: getattr(thing, f.name) for f in fields(thing) if f.compare and f.name not in but
    }


def _position(place: Place | str | None) -> object:
    return place.name or place.at if isinstance(place, Place) else place


def _force(force: Force) -> dict[str, Any]:
    arrives = force.arrives and {"from": force.arrives.t, "chance": force.arrives.chance}
    changed: dict[str, Any] = {"traits": tuple(sorted(force.traits)), "arrives": arrives}
    changed["sector"] = force.sector and _shallow(force.sector)
    return _shallow(force, "name", "staff") | _shallow(force.staff) | changed


def _order(order: Order) -> dict[str, Any]:
    changed = {"from": order.sender, "when": order.when and _condition(order.when)}
    return _shallow(order, "name", "sender", "task", "stands_for") | _task(order.task) | changed


def _task(task: Task) -> dict[str, Any]:
    return _shallow(task, "abreast", "halts_for", "across", "objective") | {
        "facing": task.bearing,
        "target": _position(task.target),
        "then": task.then and _task(task.then),
    }


def _condition(when: Condition) -> dict[str, Any]:
    place = _position(when.place)
    extras: dict[str, dict[str, Any]] = {
        "enemy_near": {"within": when.within},
        "arrived": {"at": place},
    }
    return {when.kind: when.subject or place or True, **extras.get(when.kind, {})}


def fingerprint(setup: Setup, rulebook: Rulebook, disputed: object = None) -> str:
    """A hash that is the same wherever the setup and the rulebook's name and numbers are."""
    sections = (rulebook.command, rulebook.movement, rulebook.combat)
    systems = [(section.system.name, section.numbers) for section in sections]
    content = setup, rulebook.name, systems, rulebook.calibration, disputed
    return sha256(json.dumps(_plain(content), sort_keys=True).encode()).hexdigest()


def _plain(thing: Any) -> Any:
    if thing is None or isinstance(thing, str | bool):
        return thing
    if isinstance(thing, int | float):
        return thing + 0.0
    if isinstance(thing, Map):
        return thing.digest
    if isinstance(thing, datetime.date):
        return str(thing)
    if is_dataclass(thing):
        return _plain(_shallow(thing))
    if isinstance(thing, BaseModel):
        return _plain(thing.model_dump())
    if isinstance(thing, Mapping):
        return {str(key): _plain(value) for key, value in thing.items()}
    if isinstance(thing, set | frozenset):
        return sorted(map(_plain, thing), key=str)
    return [*map(_plain, thing)] if isinstance(thing, list | tuple) else str(thing)
