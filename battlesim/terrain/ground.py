"""A map with features, compiled."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from battlesim.core.errors import InputError, unknown
from battlesim.core.ground import Crossing, Going, Ground, Surface, Terrain
from battlesim.core.maps import Map
from battlesim.core.measures import Point
from battlesim.terrain import shapes
from battlesim.terrain.areas import Areas, Overlay
from battlesim.terrain.clearings import Clearings
from battlesim.terrain.crossings import Span, Waters
from battlesim.terrain.going import MapGoing
from battlesim.terrain.mesh import LINKS, Mesh, build_mesh
from battlesim.terrain.pace import Gate
from battlesim.terrain.relief import Relief
from battlesim.terrain.roads import road_graph, road_lines, straightened
from battlesim.terrain.shapes import FIRST_GATE, MARSH, ROAD, STREAM, TRACK, VILLAGE, WATER, WOODS
from battlesim.terrain.sight import Sight

BRIDGING_RANGE = 1000.0
VERGE = 1.0
"""A road's edge is true to within this, which spares most of a winding road's corners."""

_TERRAINS: tuple[tuple[int, Terrain], ...] = (
    (WATER, "water"),
    (STREAM, "stream"),
    (VILLAGE, "village"),
    (MARSH, "marsh"),
    (WOODS, "woods"),
)


class Survey:
    """The tables of a map that no bridge changes, shared by all its states."""

    def __init__(self, map: Map) -> None:
        self.features = features = map.features
        self.obstacles = {
            WATER: shapes.covered(features, "river", "lake"),
            STREAM: shapes.covered(features, "stream"),
            WOODS: shapes.covered(features, "woods"),
            VILLAGE: shapes.covered(features, "village"),
            MARSH: shapes.covered(features, "marsh"),
        }
        self._roads = straightened(road_lines(features))
        self.waters = Waters(features, self.obstacles[WATER], self.obstacles[STREAM])
        self.spans = self.waters.spans(self._roads)
        self.decks = [span.deck for span in self.spans]
        self.areas = Areas(
            {
                **self.obstacles,
                ROAD: shapes.covered(features, "road").simplify(VERGE),
                TRACK: shapes.covered(features, "track").simplify(VERGE),
                **{FIRST_GATE << i: deck for i, deck in enumerate(self.decks)},
            }
        )
        self.relief = Relief(features, map.elevation)
        self.sight = Sight(features, self.obstacles[WOODS], self.obstacles[VILLAGE], self.relief)
        self.state = lru_cache(maxsize=32)(self._state)
        self.mesh_with = lru_cache(maxsize=8)(self._mesh_with)

    def _state(
        self, closed: frozenset[str], pontoons: frozenset[Crossing], defiles: frozenset[str]
    ) -> "MapGround":
        return MapGround(self, closed, tuple(sorted(pontoons)), defiles)

    @cached_property
    def _mesh(self) -> Mesh:
        decks = [s.deck for s in self.spans if not s.over or s.crossing.kind == "ford"]
        return build_mesh(
            self.areas,
            road_graph(self._roads),
            [*self.obstacles.values(), *decks],
            [path for span in self.spans for path in span.paths()],
        )

    def _mesh_with(self, pontoons: tuple[Crossing, ...]) -> Mesh:
        """The mesh with the ways over some pontoons, and from those to the nearest roads."""
        mesh = self._mesh
        if not pontoons:
            return mesh
        spans = [self.waters.pontoon(pontoon) for pontoon in pontoons]
        roads = mesh.points[: len(mesh.networks)]
        points: list[Point] = []
        links: list[Sequence[int]] = []
        for path in (path for span in spans for path in span.paths()):
            first = len(mesh.points) + len(points)
            links += pairwise(range(first, first + len(path)))
            for number, point in enumerate(path, first):
                nearest = np.argsort(np.hypot(*(roads - point).T), kind="stable")[: 2 * LINKS]
                links += [(number, road) for road in nearest.tolist()]
            points += path
        return mesh.extended(self.overlaid([s.deck for s in spans]), points, links)

    def overlaid(self, gates: Sequence[BaseGeometry]) -> Areas:
        """The areas with more gates, whose bits follow those of the map's own crossings."""
        first = FIRST_GATE << len(self.spans)
        more = {first << i: shape for i, shape in enumerate(gates)}
        return Overlay(self.areas, more) if more else self.areas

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
        survey: Survey,
        closed: frozenset[str],
        pontoons: tuple[Crossing, ...],
        defiles: frozenset[str],
    ) -> None:
        self._survey, self._pontoons = survey, pontoons
        self._at = survey.areas.at
        built = [survey.waters.pontoon(pontoon) for pontoon in pontoons]
        spans: list[Span] = [*survey.spans, *built]
        names = {span.crossing.name for span in spans}
        if strangers := closed - names:
            raise InputError(unknown("crossing", min(strangers), names))
        narrows = sorted(defiles - names)  # a crossing is a gate already

        self.crossings = tuple(s.crossing for s in spans if s.crossing.name not in closed)
        added = [*(s.deck for s in built), *map(survey.defile, narrows)]
        self._areas = survey.overlaid(added)
        self._clearings = Clearings([*survey.obstacles.values(), *survey.decks, *added])
        self._gates = [
            *(Gate(c.name, c.kind, over, c.name in closed) for c, over, _ in spans),
            *(Gate(name, "defile") for name in narrows),
        ]
        self._going = lru_cache(maxsize=32)(self._new_going)
        self.in_sight = survey.sight.skyline.in_sight
        self.spyglass = survey.sight.skyline.spyglass
        self.cover = survey.sight.cover
        self.height = survey.relief.height

    def terrain(self, x: float, y: float) -> Terrain:
        if mask := self._at(x, y):
            for bit, terrain in _TERRAINS:
                if mask & bit:
                    return terrain
        return "open"

    def on_road(self, x: float, y: float) -> bool:
        return bool(self._at(x, y) & (ROAD | TRACK))

    def going(self, speeds: Mapping[Surface, float]) -> Going:
        return self._going(frozenset(speeds.items()))

    def bridge_site(self, near: Point) -> Point | None:
        return self._survey.waters.nearest_river(near, BRIDGING_RANGE)

    def altered(
        self,
        closed: frozenset[str] = frozenset(),
        pontoons: frozenset[Crossing] = frozenset(),
        defiles: frozenset[str] = frozenset(),
    ) -> Ground:
        return self._survey.state(closed, pontoons, defiles)

    def _new_going(self, speeds: frozenset[tuple[Surface, float]]) -> MapGoing:
        survey = self._survey
        mesh = partial(survey.mesh_with, self._pontoons)
        return MapGoing(
            self._areas, self._clearings, self._gates, survey.waters, mesh, dict(speeds)
        )


def unaltered(map: Map) -> Ground:
    """Compile a map."""
    return Survey(map).state(frozenset(), frozenset(), frozenset())
