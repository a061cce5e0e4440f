"""A small scenario for the readers' tests, and ways to write it to disk with changes."""

import json

import pytest

from battlesim.core.errors import InputError
from battlesim.scenario import load

TOP = """\
format: 1
name: The mill
start: 6:00
end: 9:00
rules: corsican-ogre
map: {files: [map.geojson], crs: local}
sides:
  red: {order_delay: 10 min}
  blue:
"""
FORCES = """\
forces:
  Red HQ: {side: red, arm: hq, at: [-1500, 0]}
  St. Cyr: {parent: Red HQ, arm: hq, aides: 5, at: [-1400, 200]}
  Foot: {parent: St. Cyr, arm: infantry, men: 2400, at: [-1200, 0]}
  Guns: {parent: Red HQ, arm: foot_artillery, guns: 8, at: [-1000, -300]}
  Horse: {parent: Red HQ, arm: light_cavalry, men: 600, quality: good, at: [-1500, 400]}
  Blue HQ: {side: blue, arm: hq, at: [500, 0]}
  Guard: {parent: Blue HQ, arm: infantry, men: 1800, at: Mill}
"""
REST = """\
orders:
  attack: {to: Foot, do: advance, target: Mill, then: {do: hold}}
  charge: {to: Horse, do: advance, target: Guard, sent: 6:30}
  recall: {to: Horse, do: withdraw, sent: 7:30}
objectives:
  Mill: {held_by: blue}
variants:
  late: {orders.recall.delay: +30}
  weak: {forces.Foot.men: 1000}
"""
SCENARIO = TOP + FORCES + REST


def feature(kind, shape, coordinates, **properties):
    geometry = {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "properties": {"kind": kind, **properties}, "geometry": geometry}


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


FEATURES = [
    feature("village", "Polygon", [[[-99, -99], [99, -99], [99, 99], [-99, 99]]], name="Mill"),
    feature("road", "LineString", [[-2000, 0], [1000, 0]]),
    feature("river", "LineString", [[-500, -1000], [-500, 1000]], name="Aa"),
    feature("bridge", "Point", [-500, 0], name="Old Bridge"),
]


def write(folder, text=SCENARIO, files=None):
    folder.mkdir(exist_ok=True)
    everything = {"scenario.yaml": text, "map.geojson": collection(*FEATURES), **(files or {})}
    for name, content in everything.items():
        (folder / name).write_text(content, encoding="utf-8")
    return folder


def loaded(folder, text=SCENARIO, files=None):
    return load(write(folder, text, files))


def refusal(action, *arguments):
    """The message of the `InputError` that the call must raise."""
    with pytest.raises(InputError) as caught:
        action(*arguments)
    return str(caught.value)


def by_name(things):
    return {thing.name: thing for thing in things}
