"""A map with features, compiled."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, unknown
from battlesim.core.maps import Map
from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Crossing, Going, Ground, Surface, Terrain
from battlesim.core.words import Branch
from battlesim.terrain.features import shapes
from battlesim.terrain.features.areas import Areas
from battlesim.terrain.features.crossings import Span, Waters
from battlesim.terrain.features.outlets import bounds_of, outlets
from battlesim.terrain.features.relief import Relief
from battlesim.terrain.features.road_graph import RoadGraph, build_road_graph
from battlesim.terrain.features.roads import road_lines, straightened
from battlesim.terrain.features.shapes import MARSH, ROAD, STREAM, TRACK, VILLAGE, WATER, WOODS
from battlesim.terrain.features.slopes import CLIMBERS, SlopeTables
from battlesim.terrain.features.tracing import mask_at
from battlesim.terrain.routing.going import MapGoing
from battlesim.terrain.routing.mesh import Mesh, build_mesh
from battlesim.terrain.routing.network import EdgeMasks
from battlesim.terrain.routing.pace import Mobility
from battlesim.terrain.routing.steep import HAULED, SteepGoing
from battlesim.terrain.sight.screens import Sight
from battlesim.terrain.sight.skyline import POST

BRIDGING_RANGE = 1000.0
VERGE = 1.0
"""A road's edge is true to within this, which spares most of a winding road's corners."""
OFF_THE_MAP = 2000.0
"""The mesh follows a river's banks this far beyond the map."""

_OPEN_DECKS = {WATER: shapes.OVER_WATER, STREAM: shapes.OVER_STREAM, 0: shapes.OVER_LAND}
_BROKEN_DECKS = {STREAM: shapes.BROKEN_OVER_STREAM, 0: shapes.BROKEN_OVER_LAND}
_TERRAINS: tuple[tuple[int, Terrain], ...] = (
    (WATER, "water"),
    (STREAM, "stream"),
    (VILLAGE, "village"),
    (MARSH, "marsh"),
    (WOODS, "woods"),
)


class MapTables:
    """The tables of a map that no bridge changes, shared by all its states."""

    def __init__(self, map: Map) -> None:
        self.features, self._bounds = map.features, bounds_of(map.features)
        features = (*map.features, *outlets(map.features))
        self.obstacles = {
            WATER: shapes.covered(features, "river", "lake"),
            STREAM: shapes.covered(features, "stream"),
            WOODS: shapes.covered(features, "woods"),
            VILLAGE: shapes.covered(features, "village"),
            MARSH: shapes.covered(features, "marsh"),
        }
        self._road_lines = straightened(road_lines(features))
        self.waters = Waters(features, self.obstacles[WATER], self.obstacles[STREAM], self._bounds)
        self.spans = self.waters.spans(self._road_lines)
        self._ground = {
            **self.obstacles,
            ROAD: shapes.covered(features, "road").simplify(VERGE),
            TRACK: shapes.covered(features, "track").simplify(VERGE),
        }
        self.relief = Relief(map.features, map.elevation, POST)
        self.sight = Sight(
            map.features, self.obstacles[WOODS], self.obstacles[VILLAGE], self.relief
        )
        self.state = lru_cache(maxsize=16)(self._state)
        self.mesh_with = lru_cache(maxsize=8)(self._mesh_with)

    def unaltered(self) -> "MapGround":
        """The ground with its crossings as they are drawn."""
        return self.state(frozenset(), frozenset(), frozenset())

    def _state(
        self, closed: frozenset[str], pontoons: frozenset[Crossing], defiles: frozenset[str]
    ) -> "MapGround":
        return MapGround(self, closed, tuple(sorted(pontoons)), defiles)

    @cached_property
    def slopes(self) -> SlopeTables:
        """The heights as they bear on going."""
        return SlopeTables(self.relief)

    @cached_property
    def roads(self) -> RoadGraph:
        """The road graph, from which the mesh is compiled. Nothing may alter it."""
        return build_road_graph(self.features, self._road_lines, self.spans, self.waters)

    @cached_property
    def _mesh(self) -> Mesh:
        decks = [s.deck for s in self.spans if not s.over or s.crossing.kind == "ford"]
        (west, south, east, north), off = self._bounds, OFF_THE_MAP
        frame = shapely.box(west - off, south - off, east + off, north + off)
        obstacles = self.obstacles | {WATER: self.obstacles[WATER].intersection(frame)}
        crossings = [path for span in self.spans for path in span.paths()]
        return build_mesh(
            self.roads,
            [*obstacles.values(), *decks, *self.slopes.steep.values(), *self.relief.hill_areas],
            [*crossings, *([node] for node in self.slopes.nodes)],
        )

    def _mesh_with(self, pontoons: tuple[Crossing, ...]) -> Mesh:
        paths = [path for each in pontoons for path in self.waters.pontoon(each).paths()]
        return self._mesh.extended(paths) if paths else self._mesh

    def areas(
        self, spans: Sequence[Span], closed: frozenset[str], gates: Sequence[BaseGeometry]
    ) -> Areas:
        """The ground with the decks of some crossings on it, and some gates."""
        decks: dict[int, list[BaseGeometry]] = {}
        for span in spans:
            is_open = span.crossing.name not in closed
            if bit := (_OPEN_DECKS if is_open else _BROKEN_DECKS).get(span.over):
                decks.setdefault(bit, []).append(span.deck)
            if is_open and span.crossing.kind == "ford":
                decks.setdefault(shapes.FORD, []).append(span.deck)
        laid = {bit: shapes.merged(each) for bit, each in decks.items()}
        steep = self.slopes.steep
        bounds = shapely.total_bounds([shapely.box(*self._bounds), *steep.values()]).tolist()
        return Areas(self._ground | laid | steep, gates, tuple(bounds))

    def gate(self, span: Span) -> BaseGeometry:
        """The part of a crossing that is over its water."""
        deck = span.deck
        if not span.over:
            return deck
        near = shapely.clip_by_rect(self.obstacles[span.over], *deck.buffer(1.0).bounds)
        return deck.intersection(shapely.make_valid(near))

    def defile(self, name: str) -> BaseGeometry:
        """The ground that the features of one name cover."""
        named = [f for f in self.features if f.name == name and f.kind not in ("bridge", "ford")]
        if not named:
            raise InputError(
                unknown("map feature", name, {f.name for f in self.features if f.name})
            )
        return shapely.union_all([shapes.footprint(feature) for feature in named])


class MapGround:
    """`Ground` for a map with features, with its bridges in one state."""

    def __init__(
        self,
        tables: MapTables,
        closed: frozenset[str],
        pontoons: tuple[Crossing, ...],
        defiles: frozenset[str],
    ) -> None:
        self._tables, self._pontoons = tables, pontoons
        built = [tables.waters.pontoon(pontoon) for pontoon in pontoons]
        spans: list[Span] = [*tables.spans, *built]
        names = {span.crossing.name for span in spans}
        if strangers := closed - names:
            raise InputError(unknown("crossing", min(strangers), names))
        narrows = sorted(defiles - names)  # a crossing is a gate already

        self._usable = [span for span in spans if span.crossing.name not in closed]
        self.crossings = tuple(span.crossing for span in self._usable)
        self._spans, self._closed = spans, closed
        self._defiles = {name: tables.defile(name) for name in narrows}
        self._going = lru_cache(maxsize=32)(self._new_going)
        self.in_sight = tables.sight.skyline.in_sight
        self.sight_index = tables.sight.skyline.sight_index
        self.cover = tables.sight.cover
        self.height = tables.relief.height

    def terrain(self, x: float, y: float) -> Terrain:
        if mask := mask_at.run(self._areas.table, x, y):
            for bit, terrain in _TERRAINS:
                if mask & bit:
                    return terrain
        return "open"

    def on_road(self, x: float, y: float) -> bool:
        return bool(mask_at.run(self._areas.table, x, y) & (ROAD | TRACK))

    def going(self, speeds: Mapping[Surface, float], branch: Branch = "foot") -> Going:
        return self._going(frozenset(speeds.items()), branch)

    def bridge_site(self, near: Point) -> Point | None:
        return self._tables.waters.nearest_river(near, BRIDGING_RANGE)

    def altered(
        self,
        closed: frozenset[str] = frozenset(),
        pontoons: frozenset[Crossing] = frozenset(),
        defiles: frozenset[str] = frozenset(),
    ) -> Ground:
        return self._tables.state(closed, pontoons, defiles)

    def _new_going(self, speeds: frozenset[tuple[Surface, float]], branch: Branch) -> Going:
        gates = [*(crossing.name for crossing in self.crossings), *self._defiles]
        waters, slopes, steep = self._tables.waters, self._tables.slopes, CLIMBERS[branch].barred_by

        def going(on_steep: float) -> MapGoing:
            mobility = Mobility(dict(speeds), slopes.for_branch(branch), steep, on_steep)
            return MapGoing(self._areas, gates, waters, lambda: self._edge_masks, mobility)

        return SteepGoing(going(0.0), going(HAULED)) if steep in slopes.steep else going(0.0)

    @cached_property
    def _areas(self) -> Areas:
        gates = [*map(self._tables.gate, self._usable), *self._defiles.values()]
        return self._tables.areas(self._spans, self._closed, gates)

    @cached_property
    def _edge_masks(self) -> EdgeMasks:
        mesh = self._tables.mesh_with(self._pontoons)
        return EdgeMasks(mesh, self._areas, self._tables.slopes.slopes)
