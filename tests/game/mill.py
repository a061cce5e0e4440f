"""A small battle to play: two divisions and an ally come for a mill."""

import json

import battlesim

START = 6 * 3600
SCENARIO = """
name: The mill
start: "06:00"
end: "09:00"
map: {files: [map.geojson], crs: local}
places: {Mill: [0, 0], Camp: [-5000, 0], Farm: [-1500, 1200]}
sides:
  blue: {courier_loss: 0, courier_spread: 0, staff_time: 5}
  red: {courier_loss: 0}
forces:
  Ney: {side: blue, arm: hq, at: [-2400, 0]}
  Horse: {parent: Ney, arm: light_cavalry, men: 900, at: [-2200, 500]}
  Guns: {parent: Ney, arm: foot_artillery, men: 120, guns: 8, at: [-2100, -400]}
  Foy: {parent: Ney, arm: hq, at: [-1900, 0]}
  First: {parent: Foy, arm: infantry, men: 2400, at: [-1600, 250]}
  Second: {parent: Foy, arm: infantry, men: 2400, at: [-1600, -250]}
  Reserve: {parent: Ney, arm: infantry, men: 2000, at: Camp}
  Wrede: {side: blue, arm: hq, at: [-2400, -3500]}
  Bavarians: {parent: Wrede, arm: infantry, men: 1500, at: [-2200, -3500]}
  Kray: {side: red, arm: hq, at: [700, 0]}
  Garrison: {parent: Kray, arm: infantry, men: 2200, at: Mill}
  Supports: {parent: Kray, arm: infantry, men: 1800, at: [500, 400]}
  Lurkers: {parent: Kray, arm: infantry, men: 1000, at: [30000, 9000]}
orders:
  stand: {to: Garrison, do: hold, target: Mill}
  lurk: {to: Lurkers, do: hold, binding: true}
  attack: {to: Foy, do: advance, target: Mill, sent: "06:10"}
  summons: {to: Reserve, do: march, target: Farm, sent: "07:00", delay: 20, binding: true}
  pursue: {to: Horse, do: advance, target: Mill, when: {holds: Mill}}
  follow: {to: Bavarians, do: march, target: Farm, when: {received: summons}}
objectives:
  Mill: {held_by: red}
outcomes:
  summoned: {received: summons}
variants:
  late: {orders.summons.delay: +30}
"""
ROAD = {"type": "LineString", "coordinates": [[-6000, 0], [2000, 0]]}
CORNERS = [{"type": "Point", "coordinates": at} for at in ([-7000, -4000], [31000, 10000])]
FEATURES = [
    {"type": "Feature", "properties": {"kind": "road"}, "geometry": ROAD},
    *(
        {"type": "Feature", "properties": {"kind": "place", "name": name}, "geometry": corner}
        for name, corner in zip(("Inn", "Abbey"), CORNERS, strict=True)
    ),
]


def at(time):
    hours, minutes = time.split(":")
    return int(hours) * 3600 + int(minutes) * 60 - START


def write(folder, more=""):
    folder.mkdir(exist_ok=True)
    collection = {"type": "FeatureCollection", "features": FEATURES}
    (folder / "map.geojson").write_text(json.dumps(collection), encoding="utf-8")
    (folder / "scenario.yaml").write_text(SCENARIO + more, encoding="utf-8")
    return folder


def loaded(folder, more=""):
    return battlesim.load(write(folder, more))


def written(result, sender):
    """The orders that a commander resolved on."""
    return [r for r in result.records if r.kind == "order_written" and r.sender == sender]
