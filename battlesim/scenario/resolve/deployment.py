"""Where forces stand that are given no position. All the distances are ours, in metres.

A command is drawn up in rows facing the nearest enemy, its headquarters behind the first row.
The layout depends only on that command and on what stands close by. Whoever it would put in the
water, or across it from his headquarters, takes the nearest free ground on his own bank.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import count, islice, product
from math import dist, fsum, sqrt
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from battlesim.core.maps import Map
from battlesim.core.measures import Point, bearing, direction, heading
from battlesim.core.setup import Force
from battlesim.core.units import WIDEST, Headquarters, Unit
from battlesim.core.words import branch_of

if TYPE_CHECKING:
    from battlesim.scenario.resolve.banks import Banks

INTERVAL = 60.0
ROW_DEPTH = 150.0
STAFF_DEPTH = 100.0
WIDE_ROW = 2000.0
"""A row is this wide at most, unless the command is so large that it would be deeper than wide."""
BEHIND_TROOPS = 400.0

_STEP = 75.0
_TRIES = 600
"""How far apart the spots are that are tried beside water, and how many free ones."""
_NEIGHBOURS = 600.0
_FRONT_TO_REAR = ("foot", "guns", "horse", "hq")


class _Block(NamedTuple):
    """Forces drawn up together: each one's distance right of the middle and behind the front."""

    width: float
    depth: float
    spots: list[tuple[Force, float, float]]


def deployed(
    forces: Mapping[str, Force], placed: Mapping[str, Point], map: Map
) -> dict[str, Point]:
    """A position for every force. Each top headquarters is `placed`, or has troops that are."""
    if len(placed) == len(forces):
        return dict(placed)
    banks = None
    if waters := [feature for feature in map.features if feature.kind in ("river", "lake")]:
        from battlesim.scenario.resolve.banks import Banks  # A plain needs no shapely.

        banks = Banks(waters)
    return _Deployment(forces, placed, banks).positions()


def _around(middle: Point, front: Point, radii: Iterable[float]) -> Iterator[Point]:
    """The point, and then rings about it, each from the rear to the front."""
    yield middle
    rear = bearing(*front) + 180
    for number, radius in enumerate(radii, 1):
        spots = 6 * number
        for step in sorted(range(1 - spots // 2, spots // 2 + 1), key=abs):
            dx, dy = heading(rear + 360 * step / spots)
            yield middle[0] + dx * radius, middle[1] + dy * radius


def _rank(force: Force) -> tuple[int, str, bytes]:
    """A force's place in the layout. Strength has no part in it, so a what-if moves nobody."""
    branch = "hq" if force.arm == "hq" else branch_of(force.arm)
    return _FRONT_TO_REAR.index(branch), force.arm, blake2b(force.name.encode()).digest()


def _frontage(force: Force) -> float:
    if force.arm == "hq":
        return 0.0
    staff = Headquarters(force.name, force.side, force.leader, 0, 0)
    branch, men = branch_of(force.arm), force.men
    unit = Unit(force.name, force.side, force.arm, branch, staff, men, men, 0, 0, force.guns)
    return max(unit.frontage_in("line"), unit.frontage_in(force.formation or "line"))


def _rows(blocks: Sequence[_Block]) -> Iterator[list[_Block]]:
    widest = max(WIDE_ROW, 1.5 * sqrt(fsum(block.width * block.depth for block in blocks)))
    row: list[_Block] = []
    width = 0.0
    for block in blocks:
        if row and width + block.width > widest:
            yield row
            row, width = [], 0.0
        row.append(block)
        width += block.width
    yield row


class _Deployment:
    def __init__(
        self, forces: Mapping[str, Force], placed: Mapping[str, Point], banks: "Banks | None"
    ) -> None:
        self._forces, self._placed, self._banks = forces, placed, banks
        self._ranked = sorted(forces.values(), key=_rank)
        self._under: dict[str | None, list[Force]] = {}
        self._taken: dict[tuple[int, int], list[tuple[Point, float]]] = {}
        self._untried: dict[object, Iterator[Point]] = {}
        self._landmarks = {
            side: np.array(sorted(self._positions_of(side)))
            for side in {f.side for f in self._ranked}
        }
        for force in self._ranked:
            self._under.setdefault(force.parent, []).append(force)
            if force.name in placed and force.arm != "hq":
                self._take(placed[force.name], _frontage(force))

    def positions(self) -> dict[str, Point]:
        at = dict(self._placed)
        for anchor in self._ranked:
            if anchor.arm != "hq" or not (anchor.name in self._placed or anchor.parent is None):
                continue
            x, y = at[anchor.name] = self._placed.get(anchor.name) or self._behind_troops(anchor)
            (_, _, own_depth), *spots = self._block(anchor).spots
            if not spots:
                continue
            fx, fy = front = self._front(anchor, (x, y))
            for force, right, depth in spots:
                ahead = own_depth - depth
                spot = x + fx * ahead + fy * right, y + fy * ahead - fx * right
                spot = self._settled(force, spot, at[force.parent or ""], front)
                at[force.name] = round(spot[0], 3) + 0.0, round(spot[1], 3) + 0.0
        return at

    def _block(self, force: Force) -> _Block:
        """The layout of a force and its unplaced troops. The force comes first in `spots`."""
        if force.arm != "hq":
            return _Block(_frontage(force) + INTERVAL, ROW_DEPTH, [(force, 0.0, 0.0)])
        loose = [f for f in self._under.get(force.name, ()) if f.name not in self._placed]
        spots: list[tuple[Force, float, float]] = []
        widest, depth = INTERVAL, 0.0
        for number, row in enumerate(_rows([self._block(member) for member in loose])):
            width = fsum(block.width for block in row)
            left = -width / 2
            for block in row:
                middle = left + block.width / 2
                spots += [(f, middle + right, depth + back) for f, right, back in block.spots]
                left += block.width
            widest = max(widest, width)
            depth += max((block.depth for block in row), default=0.0)
            if number == 0:
                spots.insert(0, (force, 0.0, depth))
                depth += STAFF_DEPTH
        return _Block(widest, depth, spots)

    def _behind_troops(self, top: Force) -> Point:
        points = [self._placed[f.name] for f in self._command(top) if f.name in self._placed]
        x, y = median(x for x, _ in points), median(y for _, y in points)
        fx, fy = self._front(top, (x, y))
        spot = x - fx * BEHIND_TROOPS, y - fy * BEHIND_TROOPS
        _, nearest = min((dist((x, y), point), point) for point in points)
        x, y = self._settled(top, spot, nearest, (fx, fy))
        return round(x, 3), round(y, 3)

    def _command(self, top: Force) -> Iterator[Force]:
        for force in self._under.get(top.name, ()):
            yield force
            yield from self._command(force)

    def _front(self, force: Force, at: Point) -> Point:
        """Its `facing`; or toward the nearest enemy that has a position, and is there already."""
        if force.facing is not None:
            return heading(force.facing)
        enemies = next(points for side, points in self._landmarks.items() if side != force.side)
        x, y = enemies[((enemies - at) ** 2).sum(axis=1).argmin()].tolist()
        return direction(at, (x, y), (0.0, 1.0))

    def _positions_of(self, side: str) -> list[Point]:
        placed = [f for f in self._ranked if f.side == side and f.name in self._placed]
        present = [force for force in placed if not self._comes_later(force)]
        return [self._placed[force.name] for force in present or placed]

    def _comes_later(self, force: Force) -> bool:
        parent = self._forces[force.parent] if force.parent else None
        return force.arrives is not None or (parent is not None and self._comes_later(parent))

    def _settled(self, force: Force, wanted: Point, parent: Point, front: Point) -> Point:
        """The spot, or the first one behind it where no other unit stands, if the water allows."""
        frontage, spot = _frontage(force), wanted
        while self._crowded(spot, front, frontage):
            spot = spot[0] - front[0] * ROW_DEPTH, spot[1] - front[1] * ROW_DEPTH
        if banks := self._banks:
            # A headquarters on a bridge draws its troops up on the bank away from the enemy.
            shores = _around(parent, front, (_STEP / 2 * 1.1**ring for ring in count()))
            bank = next(filter(banks.dry, shores)) if banks.flooded(parent) else parent
            if not (banks.dry(spot) and banks.same(bank, spot)):
                spot = self._on_bank(banks, bank, wanted, front, frontage)
        if frontage:
            self._take(spot, frontage)
        return spot

    def _on_bank(
        self, banks: "Banks", bank: Point, wanted: Point, front: Point, frontage: float
    ) -> Point:
        """A headquarters stops at the water's edge; a unit takes free ground near `bank`."""
        radii = count(_STEP, _STEP)
        if frontage:
            # Neighbours share one search, so that an army does not try the same ground again.
            key = front, bank[0] // _NEIGHBOURS, bank[1] // _NEIGHBOURS
            spots = self._untried.setdefault(key, islice(_around(bank, front, radii), 1, None))
        else:
            edge = bank
            for _ in range(8):
                middle = (edge[0] + wanted[0]) / 2, (edge[1] + wanted[1]) / 2
                edge, wanted = (middle, wanted) if banks.same(bank, middle) else (edge, middle)
            spots = _around(edge, front, radii)
        free = (spot for spot in spots if not self._crowded(spot, front, frontage))
        dry = (spot for spot in islice(free, _TRIES) if banks.same(bank, spot) and banks.dry(spot))
        return next(dry, bank)  # On an island that is too small, better crowded than drowned.

    def _crowded(self, spot: Point, front: Point, frontage: float) -> bool:
        """Whether a unit here would overlap another. A headquarters has no frontage, so never."""
        (x, y), (fx, fy) = spot, front
        return bool(frontage) and any(
            abs((ox - x) * fx + (oy - y) * fy) < ROW_DEPTH / 2
            and abs((ox - x) * fy - (oy - y) * fx) < (frontage + other) / 2
            for (ox, oy), other in self._near(x, y)
        )

    def _take(self, at: Point, frontage: float) -> None:
        self._taken.setdefault(_cell(*at), []).append((at, frontage))

    def _near(self, x: float, y: float) -> Iterator[tuple[Point, float]]:
        column, row = _cell(x, y)
        for cell in product((column, column - 1, column + 1), (row, row - 1, row + 1)):
            yield from self._taken.get(cell, ())


def _cell(x: float, y: float) -> tuple[int, int]:
    return int(x // (WIDEST + ROW_DEPTH)), int(y // (WIDEST + ROW_DEPTH))
