"""A plain battle from a row of figures: an attack on a line of three posts. All of it is ours.

Every battle is fought at the size of a corps a side, so that a unit is always a brigade and the
rules mean what they mean elsewhere. Men are scaled by one factor; the ground, and so the clock,
by its square root, which keeps as many men to the hectare.
"""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import Any

from battlesim.core.words import Arm, Weather
from battlesim.inputs.entries import Origin, written
from battlesim.inputs.files import Files
from battlesim.scenario.draft import Draft
from battlesim.scenario.format.schema import DEFAULT_RULES
from battlesim.scenario.scenario import Scenario
from battlesim.studies.backtest.battle_table import SIDES, Army, Situation
from battlesim.studies.backtest.edges import Edge

MAP_FILE = "map.geojson"

_USUAL_MEN = 20_000  # The geometric mean of the two armies, as they are fought.
_MOST_MEN = 100_000
_USUAL_CAVALRY = 0.15  # These two stand in for a figure that is not recorded.
_USUAL_GUNS = 3 / 1000
_MOST_CAVALRY = 0.7  # Any more fight on foot, since the posts must be held.
_HELD_BACK = 0.9  # Of the men that one army has more than the other.
_MOST_RESERVE = 0.8
_ROOM_FOR_HORSE = 0.25  # Of the line. Any more, and more than the enemy's, may wait in reserve.
_ROOM_FOR_GUNS = 120  # The more guns, the fewer of them find a place; never as many as this.
_LEAST_RESERVE = 600
_CREW = 15
_MOST_GUNNERS = 0.15
_USUAL_FRONT = 3000.0
_SPACINGS = (600, 800, 1000)  # Between posts. There are few, so that battles share their maps.

_POSTS = {"West": -1, "Centre": 0, "East": 1}
_ONSETS = {"West": "09:00", "East": "11:00", "Centre": "13:00"}  # After two hours' cannonade.
_RESERVES_GO = "14:00"
_DEPTHS = {  # Metres north of the posts.
    "attacker": {"guns": -550, "first": -800, "second": -1050, "reserve": -2000},
    "defender": {"first": 0, "guns": 60, "second": 400, "reserve": 1400},
}
_HEIGHTS = {"rolling": 10, "rugged": 80}

Data = dict[str, Any]


@dataclass(frozen=True)
class PlainBattle:
    """`scenario` and `ground` are what its two files would hold."""

    scenario: Data
    ground: Data
    scale: float
    """Real men to each man on the field."""

    @property
    def clock(self) -> float:
        """Real hours to each hour on the field."""
        return sqrt(self.scale)

    def load(self, rules: str, source: str = "rules") -> Scenario:
        """Ready to be fought under a rulebook, by name or path. Errors are put down to `source`."""
        files = Files()
        files.supply(MAP_FILE, zlib.compress(json.dumps(self.ground).encode()))
        entries = written(self.scenario, Origin("the plain battle"))
        entries = entries.changed("rules", rules, Origin(source))
        return Scenario(Draft("Plain battle", entries, files), {})


def plain_battle(situation: Situation, dices_form: bool = False) -> PlainBattle:
    """The same situation always gives the same battle, for rules that dice form or that do not."""
    attacker, defender = situation.attacker, situation.defender
    scale = max(
        sqrt(attacker.men * defender.men) / _USUAL_MEN, max(attacker.men, defender.men) / _MOST_MEN
    )
    arrays = [_Array(side, situation, scale, dices_form) for side in SIDES]
    spacing = arrays[1].spacing
    scenario = {
        "format": 1,
        "name": "Plain battle",
        "start": "07:00",
        "end": "19:00",
        "rules": DEFAULT_RULES,
        "weather": _weather(situation),
        "map": {"files": [MAP_FILE], "crs": "local"},
        "places": {post: [at * spacing, 0] for post, at in _POSTS.items()},
        "sides": {side: array.settings for side, array in zip(SIDES, arrays, strict=True)},
        "forces": arrays[0].forces | arrays[1].forces,
        "orders": arrays[0].orders | arrays[1].orders,
        "objectives": {post: {"points": 1, "held_by": "defender"} for post in _POSTS},
    }
    ground = {"type": "FeatureCollection", "features": list(_features(situation, spacing))}
    return PlainBattle(scenario, ground, scale)


class _Array:
    """One army drawn up, with its orders: two lines of three brigades, two of horse on the wings,
    two batteries, and perhaps two bodies in reserve.

    A front has room for only so many. So most of a larger army's surplus waits in reserve, and an
    army is beaten when its line is, whatever stands behind.
    """

    def __init__(self, side: str, situation: Situation, scale: float, dices_form: bool) -> None:
        self._attacks = side == "attacker"
        army, other = (situation.attacker, situation.defender)[:: 1 if self._attacks else -1]
        self._edge = Edge.rated(situation.ratings).of(side)
        self._dices_form = dices_form
        self._title, self._depths = side.title(), _DEPTHS[side]
        self.spacing = _spacing(army.front_km or other.front_km, scale)

        self.settings: Data = {"doctrine": "scripted"} | self._edge.for_side(dices_form)
        self.orders: Data = {}
        staff = {"arm": "hq", **self._edge.for_force("hq")}
        self.forces: Data = {
            f"{self._title} HQ": {"side": side, **staff, "at": [0, self._depths["reserve"]]},
            f"{self._title} line": {
                "parent": f"{self._title} HQ",
                **staff,
                "at": [150, self._depths["second"]],
                "decisive": True,
            },
        }
        self._draw_up(army, other, scale)

    def _draw_up(self, army: Army, other: Army, scale: float) -> None:
        men = army.men / scale
        horse = _cavalry(army) / scale
        guns = _USUAL_GUNS * men if army.guns is None else army.guns / scale
        guns *= _ROOM_FOR_GUNS / (_ROOM_FOR_GUNS + guns)
        reserve = min(_HELD_BACK * (men - other.men / scale), _MOST_RESERVE * men)
        reserve = reserve if reserve >= _LEAST_RESERVE else 0
        line = men - reserve
        wanted = max(_ROOM_FOR_HORSE * line, _cavalry(other) / scale)
        spare_horse = min(reserve, max(0.0, horse - wanted))
        horse -= spare_horse
        gunners = min(guns * _CREW, _MOST_GUNNERS * line)
        foot = line - horse - gunners
        # Horse and guns take their men from the second line first.
        first = min(line / 8, foot / 4)
        second = foot / 3 - first
        for post, wing in _POSTS.items():
            x, name = wing * self.spacing, f"{self._title} {post.lower()}"
            # A defender who advances on his own post stays there, and retakes it if driven off.
            advance = {"do": "advance", "target": post}
            onset = advance | ({"start": _ONSETS[post]} if self._attacks else {})
            support = {"do": "support", "target": name}
            self._add(name, "infantry", first, x, "first", onset)
            self._add(f"{name} support", "infantry", second, x, "second", support)
            if wing and reserve:
                commit = advance | {"start": _RESERVES_GO}
                arm: Arm = "mixed" if spare_horse >= 2 else "infantry"
                self._add(f"{name} reserve", arm, reserve / 2, x, "reserve", commit)
                if arm == "mixed":
                    self.forces[f"{name} reserve"]["horse"] = int(spare_horse / 2)
            if wing and horse >= 1:
                wide = x + wing * 500
                self._add(f"{name} horse", "heavy_cavalry", horse / 2, wide, "second", support)
            if wing and (pieces := (round(min(guns, gunners)) + (wing > 0)) // 2):
                fire = {"do": "bombard", "target": post} if self._attacks else {"do": "hold"}
                self._add(f"{name} guns", "foot_artillery", gunners / 2, x // 2, "guns", fire)
                self.forces[f"{name} guns"]["guns"] = pieces

    def _add(self, name: str, arm: Arm, men: float, x: int, row: str, order: Data) -> None:
        self.forces[name] = {
            "parent": f"{self._title} {'HQ' if row == 'reserve' else 'line'}",
            "arm": arm,
            "men": max(1, round(men)),
            **self._edge.for_force(arm, self._dices_form),
            "at": [x, self._depths[row]],
            "facing": 0 if self._attacks else 180,
        }
        self.orders[f"to {name}"] = {"to": name, **order}


def _cavalry(army: Army) -> float:
    given = _USUAL_CAVALRY * army.men if army.cavalry is None else army.cavalry
    return min(given, _MOST_CAVALRY * army.men)


def _spacing(front_km: float | None, scale: float) -> int:
    front = _USUAL_FRONT if front_km is None else front_km * 1000 / sqrt(scale)
    return min(_SPACINGS, key=lambda spacing: abs(spacing - front / 4))


def _weather(situation: Situation) -> Weather:
    if situation.sky == "heavy_precipitation":
        return "snow" if situation.temperature == "cold" else "mud"
    wet = situation.weather == "wet" or situation.sky == "light_precipitation"
    return "rain" if wet else "clear"


def _features(situation: Situation, spacing: int) -> Iterator[Data]:
    """The defender has whatever the ground offers."""
    # The camps stretch the map over both armies.
    yield _feature("place", "Point", [-1600, -2000], name="Attacker's camp")
    yield _feature("place", "Point", [1600, 1400], name="Defender's camp")
    if height := _HEIGHTS.get(situation.relief or ""):
        yield _area("hill", 0, 80, spacing + 900, 500, height=height)  # His line is on its brow.
    for at in _POSTS.values():
        x = at * spacing
        if situation.feature == "urban":
            yield _area("village", x, 0, 150, 100)
        elif at and situation.cover == "wooded":
            yield _area("woods", x, 0, 200, 100)
        if situation.posture == "fortified" or (situation.posture == "prepared" and not at):
            kind = "earthwork" if situation.posture == "fortified" else "wall"
            yield _feature(kind, "LineString", [[x - 200, -20], [x + 200, -20]])
    if situation.cover in ("mixed", "wooded"):
        for at in (-1, 1):
            yield _area("woods", at * (spacing + 1100), -300, 250, 400)


def _area(kind: str, x: int, y: int, wide: int, deep: int, **more: int) -> Data:
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    return _feature(kind, "Polygon", [[[x + i * wide, y + j * deep] for i, j in corners]], **more)


def _feature(kind: str, shape: str, coordinates: list[Any], **more: object) -> Data:
    geometry = {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "properties": {"kind": kind, **more}, "geometry": geometry}
