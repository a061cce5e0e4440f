"""What a brigade costs for a turn, in F: the cost of one bare SimPy wake-up.

    python -m benchmarks.brigade_turn [--rules R] [--doctrine D]

Two lines of divisions start 2.4 km apart, over hills, woods, villages and roads, and are ordered
at each other. The time is all of `battlesim.run`, set-up included, as a study pays it once its
caches are warm. Only turns that were played count, and only units that were on the field in them.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import simpy

import battlesim
from battlesim.core.measures import TURN
from battlesim.core.records import StatusChanged

SIZES = {10: 120, 100: 12, 1000: 2}
"""Brigades, and the battles in one round."""
ROUNDS = 5
FRONT = 1400
"""Metres for each division of five."""
DIVISION = [
    ({"arm": "infantry", "men": 2400}, 0, 0),
    ({"arm": "infantry", "men": 2400}, 350, 0),
    ({"arm": "infantry", "men": 2000, "quality": "good"}, 180, 400),
    ({"arm": "light_cavalry", "men": 900}, 800, 200),
    ({"arm": "foot_artillery", "guns": 8}, -300, 0),
]


def wake_up() -> float:
    """Seconds for one wake-up, among 100 processes that loop on a timeout."""
    env = simpy.Environment()

    def loop() -> Iterator[simpy.Event]:
        while True:
            yield env.timeout(1)

    for _ in range(100):
        env.process(loop())  # type: ignore[arg-type]
    began = time.process_time()
    env.run(until=1500)
    return (time.process_time() - began) / 150_000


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
            _feature("village", _box(x - 100, -100, 200)),
            _feature("woods", _box(x + 950, 300, 300)),
            _feature("hill", _box(x + 300, -1100, 600), height=15),
            _feature("road", {"type": "LineString", "coordinates": [[x, -3000], [x, 3000]]}),
        ]
    for y in (-2200, 0, 2200):
        line = {"type": "LineString", "coordinates": [[-500, y], [divisions * FRONT, y]]}
        features.append(_feature("road", line))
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


def _box(x: float, y: float, side: float) -> dict[str, Any]:
    ring = [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]
    return {"type": "Polygon", "coordinates": [ring]}


def _feature(kind: str, geometry: dict[str, Any], **more: float) -> dict[str, Any]:
    return {"type": "Feature", "properties": {"kind": kind, **more}, "geometry": geometry}


def brigade_turns(result: battlesim.Result) -> int:
    """The turns played, summed over units, each until it left the field."""
    gone = [
        record.t // TURN
        for record in result.records
        if isinstance(record, StatusChanged) and record.status in ("destroyed", "fled")
    ]
    return sum(gone) + result.turns * (len(result.units) - len(gone))


def measure(scenario: battlesim.Scenario, battles: int) -> tuple[float, float, float]:
    """The median cost in F; F in µs; the share of men lost. A seed is timed on its first run."""
    for seed in range(battles):
        battlesim.run(scenario, -1 - seed, records=False)
    costs, units, lost = [], [], []
    for round_ in range(ROUNDS):
        seeds = range(round_ * battles, (round_ + 1) * battles)
        before, began = wake_up(), time.process_time()
        for seed in seeds:
            battlesim.run(scenario, seed, records=False)
        spent = time.process_time() - began
        units.append((before + wake_up()) / 2)
        turns = 0
        for seed in seeds:
            result = battlesim.run(scenario, seed)
            turns += brigade_turns(result)
            lost += [side.casualties / side.men for side in result.sides.values()]
        costs.append(spent / turns / units[-1])
    return statistics.median(costs), statistics.median(units) * 1e6, statistics.mean(lost)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="division-commander")
    parser.add_argument("--doctrine", default="scripted")
    arguments = parser.parse_args()
    print(f"Rules {arguments.rules}, doctrine {arguments.doctrine}")
    print(f"{'Brigades':>8}  {'F a brigade-turn':>16}  {'F, in µs':>8}  {'Men lost':>8}")
    for brigades, battles in SIZES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = write_scenario(Path(folder), brigades, arguments.doctrine)
            cost, unit, lost = measure(battlesim.load(path).with_rules(arguments.rules), battles)
        print(f"{brigades:>8,}  {cost:>16.1f}  {unit:>8.2f}  {lost:>8.0%}", flush=True)


if __name__ == "__main__":
    main()
