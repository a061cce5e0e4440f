"""The benchmarks' battle: two lines of divisions start 2.4 km apart, over hills, woods, villages
and roads, and every brigade is ordered to attack."""

import json
from pathlib import Path
from typing import Any

FRONT = 1400
"""Metres for each division of five."""
DIVISION = [
    ({"arm": "infantry", "men": 2400}, 0, 0),
    ({"arm": "infantry", "men": 2400}, 350, 0),
    ({"arm": "infantry", "men": 2000, "quality": "good"}, 180, 400),
    ({"arm": "light_cavalry", "men": 900}, 800, 200),
    ({"arm": "foot_artillery", "guns": 8}, -300, 0),
]


def write_scenario(folder: Path, brigades: int, doctrine: str) -> Path:
    """A battle of so many brigades; JSON is also YAML."""
    forces: dict[str, Any] = {}
    orders: dict[str, Any] = {}
    features: list[dict[str, Any]] = []
    divisions = brigades // 10
    for side, sign in (("blue", -1), ("red", 1)):
        forces[side] = {"side": side, "arm": "hq", "at": [divisions * FRONT / 2, sign * 2600]}
        for number in range(divisions):
            x, name = number * FRONT, f"{side} division {number}"
            forces[name] = {"parent": side, "arm": "hq", "at": [x + 200, sign * 1900]}
            for index, (troops, right, back) in enumerate(DIVISION):
                unit = f"{name}-{index}"
                forces[unit] = {"parent": name, "at": [x + right, sign * (1200 + back)], **troops}
                order = {"to": unit, "do": "advance", "target": [x + right, -sign * 400]}
                orders[unit] = order | ({"sent": "06:20"} if back else {})
    for x in range(0, divisions * FRONT, FRONT):
        features += [
            feature("village", box(x - 100, -100, 200)),
            feature("woods", box(x + 950, 300, 300)),
            feature("hill", box(x + 300, -1100, 600), height=15),
            feature("road", {"type": "LineString", "coordinates": [[x, -3000], [x, 3000]]}),
        ]
    for y in (-2200, 0, 2200):
        line = {"type": "LineString", "coordinates": [[-500, y], [divisions * FRONT, y]]}
        features.append(feature("road", line))
    (folder / "map.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    scenario = {
        "format": 1,
        "name": "Benchmark",
        "start": "06:00",
        "end": "09:00",
        "map": {"files": ["map.geojson"], "crs": "local"},
        "sides": {"blue": {"doctrine": doctrine}, "red": {"doctrine": doctrine}},
        "forces": forces,
        "orders": orders,
    }
    (folder / "scenario.yaml").write_text(json.dumps(scenario))
    return folder


def box(x: float, y: float, side: float) -> dict[str, Any]:
    """A square, from its south-west corner."""
    ring = [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]
    return {"type": "Polygon", "coordinates": [ring]}


def feature(kind: str, geometry: dict[str, Any], **more: float) -> dict[str, Any]:
    """A GeoJSON feature."""
    return {"type": "Feature", "properties": {"kind": kind, **more}, "geometry": geometry}
