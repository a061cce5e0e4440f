"""Whether time and memory grow faster than the battle does.

    python -m benchmarks.scaling [--rules R] [--doctrine D] [--rounds N] [--limits]

A field of 30 km with 200 units is set against one of 100 km with 2,000: ten times the units, and
eleven times the ground and its features. Pairs of divisions meet all over it, among roads, rivers,
villages, woods and hills. Half the units are given no position. Each size is measured in fresh
processes, once a tiny battle has paid for the imports and the kernels.

`--limits` measures one field alone: 5,000 units on 300 km, for an hour.
"""

import argparse
import csv
import json
import resource
import statistics
import tempfile
import time
import warnings
from collections.abc import Iterator
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import battlesim
from battlesim.terrain import kernels
from benchmarks.two_lines import DIVISION, box, feature

SIZES = (200, 30), (2000, 100)
"""Units, and km."""
LIMITS = 5000, 300
TURNS, TURNS_AT_THE_LIMITS = 18, 6
ROUNDS = 3
TILE = 2000
"""Metres between roads."""
STEPS = "load from a table", "load from YAML", "first battle", "next battle"


def _features(km: int) -> Iterator[dict[str, Any]]:
    lines = range(0, km * 1000, TILE)
    for x, y in product(lines, lines):
        corner = [[x + TILE, y], [x, y], [x, y + TILE]]
        yield feature("road", {"type": "LineString", "coordinates": corner})
        yield feature("village", box(x - 100, y - 100, 200))
        yield feature("woods", box(x + 1000, y + 300, 300))
        yield feature("hill", box(x + 300, y + 900, 600), height=15)
        if y % (5 * TILE) == 0:
            bends = [[x, y + 600], [x + TILE / 2, y + 750], [x + TILE, y + 600]]
            yield feature("river", {"type": "LineString", "coordinates": bends})


def _forces(units: int, km: int) -> Iterator[tuple[dict[str, Any], list[int] | None]]:
    """Each force as a row, and where it is sent. A corps is five neighbouring divisions."""
    lines = range(0, km * 1000, TILE)
    villages, pairs = list(product(lines, lines)), units // (2 * len(DIVISION))
    for side, sign in (("blue", -1), ("red", 1)):
        yield {"name": side, "side": side, "arm": "hq"}, None
        for number in range(pairs):
            x, y = villages[number * len(villages) // pairs]
            corps, name = f"{side} corps {number // 5}", f"{side} division {number}"
            if number % 5 == 0:
                yield {"name": corps, "parent": side, "arm": "hq", "at": [x, y + sign * 2600]}, None
            yield {"name": name, "parent": corps, "arm": "hq", "at": [x, y + sign * 1700]}, None
            for index, (troops, right, back) in enumerate(DIVISION):
                at = {"at": [x + right, y + sign * (1200 + back)]} if number % 2 else {}
                yield {"name": f"{name}-{index}", "parent": name, **troops, **at}, [x + right, y]


def write_field(
    folder: Path, units: int, km: int, rules: str, doctrine: str, turns: int = TURNS
) -> Path:
    """The same battle as `table.yaml`, with a force table, and as `scenario.yaml`."""
    folder.mkdir()
    forces = list(_forces(units, km))
    with (folder / "forces.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, list({key: None for row, _ in forces for key in row}))
        table.writeheader()
        table.writerows(row for row, _ in forces)
    features = {"type": "FeatureCollection", "features": list(_features(km))}
    (folder / "map.geojson").write_text(json.dumps(features))
    scenario = {
        "start": "06:00",
        "end": f"{6 + turns // 6:02}:{turns % 6}0",
        "rules": rules,
        "map": {"files": ["map.geojson"], "crs": "local"},
        "sides": {side: {"doctrine": doctrine, "break_point": 1} for side in ("blue", "red")},
        "orders": {
            row["name"]: {"to": row["name"], "do": "advance", "target": goal, "sent": "06:00"}
            for row, goal in forces
            if goal
        },
    }
    (folder / "table.yaml").write_text(json.dumps(scenario | {"forces": "forces.csv"}))
    named = {row.pop("name"): row for row, _ in forces}
    (folder / "scenario.yaml").write_text(json.dumps(scenario | {"forces": named}))
    return folder


def _peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(folder: Path, tiny: Path, turns: int) -> list[tuple[float, float]]:
    """For each step, CPU seconds, and how far peak memory has risen since the tiny battle."""
    kernels.PATIENCE = 0.0  # Or loading numba would count against the smaller field.
    warnings.simplefilter("ignore", UserWarning)  # Its outer divisions begin off the map.
    battlesim.run(tiny / "table.yaml", records=False)
    floor, found = _peak_mb(), []

    def timed(action: Any, *arguments: Any, **options: Any) -> Any:
        began = time.process_time()
        result = action(*arguments, **options)
        found.append((time.process_time() - began, _peak_mb() - floor))
        return result

    timed(battlesim.load, folder / "table.yaml")
    scenario = timed(battlesim.load, folder)
    fought = {timed(battlesim.run, scenario, seed, records=False).turns for seed in (0, 1)}
    assert fought == {turns}, "the battles must be of one length to be compared"
    return found


def main() -> None:
    """Print the table: medians of a few rounds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="division-commander")
    parser.add_argument("--doctrine", default="balanced")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--limits", action="store_true")
    asked = parser.parse_args()
    sizes, turns = ((LIMITS,), TURNS_AT_THE_LIMITS) if asked.limits else (SIZES, TURNS)
    with tempfile.TemporaryDirectory() as scratch:
        tiny, *fields = (
            write_field(Path(scratch, str(units)), units, km, asked.rules, asked.doctrine, turns)
            for units, km in ((10, 4), *sizes)
        )
        with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            pool.apply(measure, (tiny, tiny, turns))  # Compiling would raise the floor of memory.
            rounds = [
                [pool.apply(measure, (field, tiny, turns)) for field in fields]
                for _ in range(asked.rounds)
            ]
    print(f"Rules {asked.rules}, doctrine {asked.doctrine}, {turns} turns")
    print(" against ".join(f"{units:,} units on {km} km" for units, km in sizes))
    heading = "".join(f"{units:>8,}" for units, _ in sizes) + f"{'ratio':>8}" * (len(sizes) - 1)
    width = max(len(heading), 16)
    print(f"{'':18}{'CPU seconds':>{width}}    {'Peak MB added':>{width}}")
    print(f"{'':18}{heading:>{width}}    {heading:>{width}}")
    for index, step in enumerate(STEPS):
        seconds, memory = (
            _cells(
                [statistics.median(r[n][index][what] for r in rounds) for n in range(len(sizes))]
            )
            for what in (0, 1)
        )
        print(f"{step:18}{seconds:>{width}}    {memory:>{width}}")


def _cells(figures: list[float]) -> str:
    """Some figures, and each later one's ratio to the first."""
    first, *later = figures
    ratios = [f"{figure / first:.1f}" if first else "-" for figure in later]
    return "".join(f"{cell:>8}" for cell in (*(f"{figure:.2f}" for figure in figures), *ratios))


if __name__ == "__main__":
    main()
