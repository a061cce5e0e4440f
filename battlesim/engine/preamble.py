"""The records that open every log: what a reader must know before anything happens."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor
from weakref import WeakKeyDictionary

from battlesim.core import records as r
from battlesim.core.maps import Feature, Map
from battlesim.core.protocols.ground import Ground
from battlesim.core.setup import Setup
from battlesim.engine.world.sky import Sky
from battlesim.terrain import compile_map

_LINES = frozenset({"road", "track", "river", "stream", "wall", "earthwork"})
_OUTLINED = frozenset({"road", "track", "wall"})
_UNDRAWN = frozenset({"place", "bridge", "ford"})  # These have records of their own.
_TOLERANCE_METRES = 1.0
_MOST_POSTS = 400  # Along a side of the relief's grid.

# A map's records cost more than a small battle, so they are kept as long as its compiled ground.
_mapped: WeakKeyDictionary[Ground, list[r.Record]] = WeakKeyDictionary()


def preamble(setup: Setup, rules: str, seed: int, t: int) -> Iterator[r.Record]:
    """The battle, its sky, its notes, its named places and its map."""
    date = setup.date.isoformat() if setup.date else None
    sides = setup.sides[0].name, setup.sides[1].name
    hours = setup.start, setup.duration
    yield r.BattleBegun(t, setup.name, rules, seed, *hours, date, sides, setup.projection)
    yield r.SkyNoted(t, setup.weather, Sky(setup).is_dark(0))
    for each in setup.annotations:
        yield r.Annotated(t, each.about, each.name, each.source, each.note)
    points = {objective.name: objective.points for objective in setup.objectives}
    for place in setup.places:
        name = place.name or ""
        yield r.PlaceListed(t, name, *place.at, points.get(name))
    yield from map_records(setup.map, t)


def map_records(map: Map, t: int) -> Iterator[r.Record]:
    """The features, the crossings and the relief."""
    if map.features or map.elevation is not None:
        ground = compile_map(map)
        if ground not in _mapped:
            _mapped[ground] = list(_map_records(map, ground, t))
        yield from (record if record.t == t else replace(record, t=t) for record in _mapped[ground])


def order_of_battle(setup: Setup, t: int) -> Iterator[r.Record]:
    """Every force, whether or not it has arrived."""
    for f in setup.forces:
        yield r.ForceListed(
            t, f.name, f.side, f.parent, f.arm, f.men, f.guns, f.quality, f.leader, f.contingent
        )


def _map_records(map: Map, ground: Ground, t: int) -> Iterator[r.Record]:
    yield from (_drawn(feature, t) for feature in map.features if feature.kind not in _UNDRAWN)
    for name, kind, (x, y) in ground.crossings:
        yield r.CrossingMapped(t, name, kind, round(x), round(y))
    if map.elevation is not None or any(feature.kind == "hill" for feature in map.features):
        yield _relief(map, ground, t)


def _drawn(feature: Feature, t: int) -> r.FeatureMapped:
    """A line stays a line. Anything else is the ground that it covers in the battle."""
    from battlesim.terrain.features.shapes import footprint, lines_of, points_of

    shape = feature.geometry
    line = feature.kind in (_OUTLINED if shape.area else _LINES) and shape.length > 0
    outlines = lines_of((shape if line else footprint(feature)).simplify(_TOLERANCE_METRES))
    lines = tuple(tuple((round(x), round(y)) for x, y in points_of(part)) for part in outlines)
    return r.FeatureMapped(t, feature.kind, feature.name, not line, lines)


def _relief(map: Map, ground: Ground, t: int) -> r.ReliefMapped:
    """The heights that the battle uses, over all the ground that is not flat."""
    import numpy as np
    import shapely

    from battlesim.terrain.features.shapes import covered
    from battlesim.terrain.sight.skyline import POST

    uneven = covered(map.features, "hill")
    if (grid := map.elevation) is not None:
        north, east = (np.array(grid.metres.shape) - 1) * grid.cell + (grid.south, grid.west)
        uneven = uneven.union(shapely.box(grid.west, grid.south, east, north))
    west, south, east, north = uneven.bounds
    cell = POST * max(1, ceil(max(east - west, north - south) / POST / _MOST_POSTS))
    xs, ys = np.meshgrid(
        np.arange(floor(west / cell) - 1, ceil(east / cell) + 2) * cell,
        np.arange(floor(south / cell) - 1, ceil(north / cell) + 2) * cell,
    )
    asked = shapely.intersects_xy(uneven, xs, ys) | (grid is not None)
    metres = np.zeros_like(xs)
    metres[asked] = [
        ground.height(x, y) for x, y in zip(xs[asked].tolist(), ys[asked].tolist(), strict=True)
    ]
    rows = tuple(tuple(row) for row in metres.round(2).tolist())
    return r.ReliefMapped(t, float(xs[0, 0]), float(ys[0, 0]), cell, rows)
