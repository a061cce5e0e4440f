"""Equal armies with no orders, on ground that is the same for both: `west` against `east`."""

from collections.abc import Callable, Mapping, Sequence
from math import dist
from random import Random
from typing import Any, Self

from validation.field import Data, Point, Sketch, box, go, line

SIDES = {"west": 1, "east": -1}
"""Each position is given for `west`, and turned half round the origin for `east`."""

_DIVISION: dict[str, Data] = {
    "first": {"arm": "infantry", "men": 2400},
    "second": {"arm": "infantry", "men": 2400},
    "horse": {"arm": "light_cavalry", "men": 600},
    "guns": {"arm": "foot_artillery", "guns": 6},
}
_TWO_UP = ((-3200, 1100), (-3200, -1100), (-4700, 0))


class Mirror(Sketch):
    """`divisions` are the places of west's divisional headquarters."""

    def __init__(
        self,
        objectives: Mapping[str, Point],
        divisions: Sequence[Point] = _TWO_UP,
        chief: Point = (-4000, 0),
    ) -> None:
        forces: Data = {}
        for side, way in SIDES.items():
            forces[f"{side} HQ"] = {"side": side, "arm": "hq", "at": [way * m for m in chief]}
            for number, (x, y) in enumerate(divisions, 1):
                name = f"{side} {number}"
                forces[name] = {"parent": f"{side} HQ", "arm": "hq", "at": [way * x, way * y]}
                for i, (part, unit) in enumerate(_DIVISION.items()):
                    at = [way * (x + 300), way * (y + 720 - 480 * i)]
                    forces[f"{name} {part}"] = {"parent": name, **unit, "at": at}
        data = {
            "start": "07:00",
            "end": "15:00",
            "places": dict(objectives),
            "sides": {side: {} for side in SIDES},
            "forces": forces,
            "orders": {},
            "objectives": {name: {} for name in objectives},
        }
        super().__init__(data)

    def pair(self, kind: str, x: float, y: float, wide: float, deep: float, **more: Any) -> Self:
        """An area, and its twin across the origin."""
        for way in SIDES.values():
            self.feature(kind, box(way * x, way * y, wide, deep), **more)
        return self

    def marching_straight(self, side: str, every_unit: bool) -> Self:
        """That side does not think: each division, or each unit, goes for the nearest objective."""
        self.data["sides"][side]["doctrine"] = "scripted"
        places = self.data["places"]
        for name, force in self.data["forces"].items():
            is_ordered = (force["arm"] != "hq") == every_unit and "parent" in force
            if is_ordered and name.startswith(side):
                _, nearest = min((dist(at, force["at"]), place) for place, at in places.items())
                self.order(name, go(nearest))
        return self


def plain() -> Mirror:
    """Three objectives abreast, in the open."""
    return Mirror({"Mill": [0, 1600], "Inn": [0, 0], "Chapel": [0, -1600]})


def ridge() -> Mirror:
    """One objective, on a ridge between the armies."""
    return Mirror({"Ridge": [0, 0]}).feature("hill", box(0, 0, 1000, 3600), height=30)


def villages() -> Mirror:
    """A village in the middle and one nearer to each army, with woods on the flanks."""
    field = Mirror({"Upper": [-700, 1500], "Middle": [0, 0], "Lower": [700, -1500]})
    field.feature("village", box(0, 0, 300, 300)).pair("village", -700, 1500, 300, 250)
    return field.pair("woods", 900, 2000, 900, 700)


def river() -> Mirror:
    """A river between the armies, and three bridges."""
    bridges = {"North": [0, 1800], "Middle": [0, 0], "South": [0, -1800]}
    field = Mirror(bridges).feature("river", line([0, -8000], [0, 8000]))
    for _, y in bridges.values():
        field.feature("road", line([-6000, y], [6000, y]))
    return field


def highway() -> Mirror:
    """Armies that come up one road, division behind division, with the objectives along it."""
    objectives = {"Toll": [-1200, 0], "Cross": [0, 0], "Forge": [1200, 0]}
    field = Mirror(objectives, [(-3800, 0), (-5300, 0), (-6800, 0)], (-4500, 0))
    return field.feature("road", line([-9000, 0], [9000, 0])).pair("woods", -400, 1500, 1800, 900)


MAPS: dict[str, Callable[[], Mirror]] = {
    build.__name__: build for build in (plain, ridge, villages, river, highway)
}


def generated(seed: int) -> Mirror:
    """Two to four divisions a side, one or three objectives, and woods, hills and villages."""
    draw = Random(seed)
    objectives = {"Middle": [0, 0]}
    if draw.random() < 0.6:
        x, y = draw.randint(-900, 900), draw.randint(1000, 2200)
        objectives |= {"North": [x, y], "South": [-x, -y]}
    back, aside = -draw.randint(2600, 4000), draw.randint(-800, 800)
    posts = [(0, 1100), (0, -1100), (-1500, 1100), (-1500, -1100)][: draw.randint(2, 4)]
    field = Mirror(objectives, [(back + x, aside + y) for x, y in posts], (back - 800, aside))
    if draw.random() < 0.4:
        field.feature("village", box(0, 0, 300, 300))
    for _ in range(draw.randint(1, 3)):
        kind = draw.choice(["woods", "hill", "village"])
        x, y = draw.randint(-1500, 1500), draw.randint(700, 2500)
        wide, deep = (
            draw.randint(*((200, 400) if kind == "village" else (500, 1300))) for _ in "xy"
        )
        more = {"height": draw.randint(15, 40)} if kind == "hill" else {}
        field.pair(kind, x, y, wide, deep, **more)
    if draw.random() < 0.3:
        x = draw.randint(-1200, 1200)
        field.feature("stream", line([x, -5000], [-x, 5000]))
    return field
