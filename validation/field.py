"""A small battle, put together in code. Blue comes from the south; red faces south on y = 0."""

import json
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

from battlesim.scenario.library import SCENARIO_FILE

Data = dict[str, Any]
Point = Sequence[float]

STEP = 550  # Metres between the middles of neighbouring brigades of 2,400 men.
POST = [0, 0]
HOLD = {"do": "hold"}

_AHEAD = {0: (0, 1), 90: (1, 0), 180: (0, -1), 270: (-1, 0)}
_MAP_FILE = "map.geojson"


def go(target: str | Point = "Post", **keys: Any) -> Data:
    """An order to advance."""
    return {"do": "advance", "target": target, **keys}


def box(x: float, y: float, wide: float, deep: float) -> Data:
    """A GeoJSON rectangle round that middle."""
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    ring = [[x + i * wide / 2, y + j * deep / 2] for i, j in corners]
    return {"type": "Polygon", "coordinates": [ring]}


def line(*points: Point) -> Data:
    """A GeoJSON line."""
    return {"type": "LineString", "coordinates": [list(point) for point in points]}


class Sketch:
    """What a scenario's file and its map will hold."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.features: list[Data] = []

    def feature(self, kind: str, shape: Data, **properties: Any) -> Self:
        """Add to the map."""
        properties = {"kind": kind, **properties}
        self.features.append({"type": "Feature", "properties": properties, "geometry": shape})
        return self

    def order(self, to: str, order: Data | None) -> Self:
        """Give a force a standing order, if there is one."""
        if order:
            self.data["orders"][f"{to} order"] = {"to": to, **order}
        return self

    def save(self, folder: Path) -> Path:
        """Write the files into a folder, and return it."""
        folder.mkdir(parents=True, exist_ok=True)
        data = dict(self.data)
        if self.features:
            chart = {"type": "FeatureCollection", "features": self.features}
            (folder / _MAP_FILE).write_text(json.dumps(chart))
            data["map"] = {"files": [_MAP_FILE], "crs": "local"}
        (folder / SCENARIO_FILE).write_text(json.dumps(data, indent=1))
        return folder


class Field(Sketch):
    """`holder` has the objective at the start; with None, only a break decides."""

    def __init__(
        self, end: str = "18:00", holder: str | None = "red", doctrine: str = "balanced"
    ) -> None:
        blue, red = (-900, 2200) if holder == "blue" else (-2200, 900)
        data = {
            "start": "10:00",
            "end": end,
            "places": {"Post": POST},
            "sides": {
                "blue": {"doctrine": doctrine, "supply": [[0, -9000]]},
                "red": {"doctrine": doctrine, "supply": [[0, 9000]]},
            },
            "forces": {
                "blue HQ": {"side": "blue", "arm": "hq", "at": [0, blue], "facing": 0},
                "red HQ": {"side": "red", "arm": "hq", "at": [0, red], "facing": 180},
            },
            "orders": {},
            "objectives": {"Post": {"held_by": holder}} if holder else {},
        }
        super().__init__(data)

    def unit(
        self,
        name: str,
        at: Point,
        arm: str = "infantry",
        men: int = 2400,
        parent: str | None = None,
        order: Data | None = None,
        **keys: Any,
    ) -> Self:
        """The first word of a name is its side."""
        parent = parent or f"{name.split()[0]} HQ"
        self.data["forces"][name] = {"parent": parent, "arm": arm, "men": men, "at": at, **keys}
        return self.order(name, order)

    def corps(
        self,
        name: str,
        n: int,
        at: Point,
        facing: int | None = None,
        order: Data | None = None,
        each: Data | None = None,
        men: int = 2400,
        wide: int = 4,
        arrives: str | None = None,
        **keys: Any,
    ) -> Self:
        """`n` brigades in lines of `wide`. `order` is for the corps; `each` for every brigade."""
        side = name.split()[0]
        facing = (0 if side == "blue" else 180) if facing is None else facing
        fx, fy = _AHEAD[facing]
        when: Data = {"arrives": arrives} if arrives else {}
        behind = [at[0] - 600 * fx, at[1] - 600 * fy]
        staff = {"parent": f"{side} HQ", "arm": "hq", "facing": facing, "at": behind}
        self.data["forces"][name] = staff | when
        for i in range(n):
            row, column = divmod(i, wide)
            across = (column - (min(wide, n - row * wide) - 1) / 2) * STEP * men / 2400
            spot = [at[0] + across * fy - row * 400 * fx, at[1] - across * fx - row * 400 * fy]
            self.unit(f"{name} {i + 1}", spot, men=men, parent=name, order=each, **when, **keys)
        return self.order(name, order)

    def weakened(self, blue: float, red: float) -> Self:
        """The same battle with those shares of each side's foot."""
        other = deepcopy(self)
        for name, force in other.data["forces"].items():
            if force["arm"] == "infantry":
                force["men"] = round(force["men"] * (blue if name.startswith("blue") else red))
        return other


def pitched(blue: int, red: int, order: Data | None = None, end: str = "18:00") -> Field:
    """Blue's brigades attack red's. Red's general is free, unless he is given an `order`."""
    field = Field(end).corps("red I", red, POST, order=order, wide=3 if red < 5 else 5)
    return field.corps("blue I", blue, [0, -1500], order=go(), wide=5)
