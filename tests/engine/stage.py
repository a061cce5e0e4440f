"""Scenario files for the engine's tests, and ways to read what happened in a battle."""

import json
from itertools import pairwise
from math import dist
from textwrap import dedent

import shapely
from ruamel.yaml import YAML

from battlesim.core.measures import HOUR, MINUTE
from battlesim.core.protocols.systems import Section
from battlesim.doctrine.scripted import Scripted
from battlesim.engine.battle import Battle
from tests.support import records

# Staffs with no chance in them, on a plain where a rider makes 160 m a minute. The only enemy is
# out of sight and hearing.
BACKDROP = """
start: 6:00
end: 9:00
rules: corsican-ogre
sides:
  blue: {doctrine: scripted, staff_time: 0, courier_spread: 0, courier_loss: 0}
  red: {doctrine: scripted, staff_time: 0, courier_spread: 0, courier_loss: 0}
forces:
  Blue HQ: {side: blue, arm: hq, at: [0, 0]}
  A: {parent: Blue HQ, arm: infantry, men: 2400, at: [0, 1600]}
  Red HQ: {side: red, arm: hq, at: [0, 90500]}
  Z: {parent: Red HQ, arm: infantry, men: 2400, at: [0, 90000]}
"""
NORTH = "orders: {go: {to: A, do: march, target: [0, 20000]}}"
GUARD = "forces: {Guard: {parent: Red HQ, arm: infantry, men: 2400, at: [0, 4600]}}"
B = "forces: {B: {parent: Blue HQ, arm: infantry, men: 2400, at: [0, 600]}}"

# A whole small battle, with every kind of chance in it: two divisions attack over a river.
BATTLE = """
end: 10:00
rules: division-commander
sides:
  blue: {staff_time: null, courier_spread: null, courier_loss: 0.1, supply: [[0, -3000]]}
  red: {staff_time: null, courier_spread: null, courier_loss: 0.1}
forces:
  Blue HQ: {at: [0, -600]}
  Division: {parent: Blue HQ, arm: hq, at: [0, 300]}
  A: {parent: Division, at: [-200, 800]}
  B: {parent: Division, arm: infantry, men: 2000, quality: good, at: [200, 800]}
  Guns: {parent: Division, arm: foot_artillery, guns: 8, at: [500, 700]}
  Reserve: {parent: Blue HQ, arm: infantry, men: 2400, at: [0, -300]}
  Horse: {parent: Blue HQ, arm: light_cavalry, men: 800, at: [900, 600]}
  Red HQ: {at: [0, 3400]}
  Z: {at: Mill}
  Y: {parent: Red HQ, arm: infantry, men: 1800, at: [500, 2700]}
  Battery: {parent: Red HQ, arm: foot_artillery, guns: 6, at: [-400, 2500]}
  Dragoons: {parent: Red HQ, arm: heavy_cavalry, men: 700, at: [1500, 5000],
    arrives: {from: 6:30, chance: 0.3}}
orders:
  attack: {to: Division, do: advance, target: Mill, then: {do: hold}}
  commit: {to: Reserve, do: advance, target: Mill, sent: 7:00, copies: 2}
  flank: {to: Horse, do: advance, target: Y, when: {hears_guns: true}}
  counter: {to: Dragoons, do: advance, target: Mill, when: {enemy_near: Mill}}
objectives:
  Mill: {held_by: red}
  Bridge: {held_by: blue}
events:
  shower: {at: 8:30, weather: rain, chance: 0.5}
"""
FIELD = [
    ("village", "POINT (0 2600)", "Mill"),
    ("road", "LINESTRING (0 -3000, 0 6000)"),
    ("river", "LINESTRING (-5000 0, 5000 0)"),
    ("bridge", "POINT (0 0)", "Bridge"),
    ("woods", "POINT (-900 1800)"),
    ("hill", "POINT (900 3000)", "Knoll", 20),
]


def scenario_data(*texts):
    """The backdrop with each YAML text laid over it, key by key. `null` takes a key away."""
    data = {}
    for text in (BACKDROP, *texts):
        data = _merged(data, YAML(typ="safe").load(dedent(text)) or {})
    return data


def _merged(under, over):
    merged = dict(under)
    for key, value in over.items():
        if isinstance(value, dict):
            below = merged.get(key)
            merged[key] = _merged(below if isinstance(below, dict) else {}, value)
        elif value is None:
            merged.pop(key, None)
        else:
            merged[key] = value
    return merged


def write(folder, data, features=()):
    """Write a scenario. A feature is (kind, WKT), and then perhaps its name and its height."""
    folder.mkdir(exist_ok=True)
    if features:
        drawn = [
            {
                "type": "Feature",
                "properties": dict(zip(("kind", "name", "height"), (kind, *more), strict=False)),
                "geometry": shapely.geometry.mapping(shapely.from_wkt(wkt)),
            }
            for kind, wkt, *more in features
        ]
        collection = {"type": "FeatureCollection", "features": drawn}
        (folder / "map.geojson").write_text(json.dumps(collection), encoding="utf-8")
        data = {**data, "map": {"files": ["map.geojson"], "crs": "local"}}
    YAML().dump({"name": "Test", **data}, folder / "scenario.yaml")
    return folder


def at(clock, day=1):
    """Seconds from a start at 06:00 to a clock time."""
    hours, minutes = map(int, clock.split(":"))
    return (hours - 6 + 24 * (day - 1)) * HOUR + minutes * MINUTE


def stance(result, unit, clock=None, day=1):
    """The last `move` record of a unit, by a clock time or by the end."""
    moves = records(result, "move", unit=unit)
    return [move for move in moves if clock is None or move.t <= at(clock, day)][-1]


def where(result, unit, clock=None, day=1):
    """Where a unit stood, to the metre."""
    move = stance(result, unit, clock, day)
    return round(move.x), round(move.y)


def marches(result, unit):
    """The records of the moves that took a unit somewhere."""
    return [move for move in records(result, "move", unit=unit) if move.path]


def track(result, unit):
    """The whole line that a unit went along."""
    return shapely.LineString([point for move in marches(result, unit) for point in move.path])


def ride(result, message):
    """The whole line that a message's rider went along."""
    stretches = records(result, "ride", message=message)
    return shapely.LineString([point for stretch in stretches for point in stretch.path])


def length(path):
    return sum(dist(a, b) for a, b in pairwise(path))


def entry(result, name):
    """A message's line in the ledger."""
    (found,) = [line for line in result.ledger if line.name == name]
    return found


def times(result, kind, **fields):
    return [record.t for record in records(result, kind, **fields)]


def pictures(scenario, headquarters, seed=0):
    """What one commander had to go on through a battle: his last picture at each moment."""
    seen = {}

    class Onlooker(Scripted):
        def decide(self, picture):
            if picture.name == headquarters:
                seen[picture.now] = picture
            return ()

    fought_under(Onlooker, scenario, seed)
    return seen


def fought_under(doctrine, scenario, seed=0):
    """The result, with a test's own doctrine in the place of `scripted`."""
    doctrines = {"scripted": Section(doctrine, None)}
    return Battle(scenario.setup, scenario.rulebook, doctrines, seed, True).result()
