"""Where forces stand that are given no position. All the distances are ours, in metres.

A command is drawn up in rows facing the nearest enemy, its headquarters behind the first row.
The layout depends only on that command and on what stands close by.
"""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import product
from math import dist, sqrt
from statistics import median
from typing import NamedTuple

from battlesim.core.measures import Point, direction, heading
from battlesim.core.setup import Force
from battlesim.core.units import WIDEST, Headquarters, Unit
from battlesim.core.words import branch_of

INTERVAL = 60.0
ROW_DEPTH = 150.0
STAFF_DEPTH = 100.0
WIDE_ROW = 2000.0
"""A row is this wide at most, unless the command is so large that it would be deeper than wide."""
BEHIND_TROOPS = 400.0

_FRONT_TO_REAR = ("foot", "guns", "horse", "hq")


class _Block(NamedTuple):
    """Forces drawn up together: each one's distance right of the middle and behind the front."""

    width: float
    depth: float
    spots: list[tuple[Force, float, float]]


def deployed(forces: Mapping[str, Force], placed: Mapping[str, Point]) -> dict[str, Point]:
    """A position for every force. Each top headquarters is `placed`, or has troops that are."""
    if len(placed) == len(forces):
        return dict(placed)
    return _Deployment(forces, placed).positions()


def _rank(force: Force) -> tuple[int, str, bytes]:
    """Neither strength nor the alphabet decides who stands where, so a what-if moves nobody."""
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
    widest = max(WIDE_ROW, 1.5 * sqrt(sum(block.width * block.depth for block in blocks)))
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
    def __init__(self, forces: Mapping[str, Force], placed: Mapping[str, Point]) -> None:
        self._forces, self._placed = forces, placed
        self._ranked = sorted(forces.values(), key=_rank)
        self._under: dict[str | None, list[Force]] = {}
        self._taken: dict[tuple[int, int], list[tuple[Point, float]]] = {}
        self._landmarks = {
            side: self._positions_of(side) for side in {f.side for f in self._ranked}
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
                spot = spot if force.arm == "hq" else self._clear(spot, front, _frontage(force))
                at[force.name] = round(spot[0], 3) + 0.0, round(spot[1], 3) + 0.0
        return at

    def _block(self, force: Force) -> _Block:
        """The force itself comes first in `spots`."""
        if force.arm != "hq":
            return _Block(_frontage(force) + INTERVAL, ROW_DEPTH, [(force, 0.0, 0.0)])
        loose = [f for f in self._under.get(force.name, ()) if f.name not in self._placed]
        spots: list[tuple[Force, float, float]] = []
        widest, depth = INTERVAL, 0.0
        for number, row in enumerate(_rows([self._block(member) for member in loose])):
            width = sum(block.width for block in row)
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
        return round(x - fx * BEHIND_TROOPS, 3), round(y - fy * BEHIND_TROOPS, 3)

    def _command(self, top: Force) -> Iterator[Force]:
        for force in self._under.get(top.name, ()):
            yield force
            yield from self._command(force)

    def _front(self, force: Force, at: Point) -> Point:
        """Its `facing`; or toward the nearest enemy that has a position, and is there already."""
        if force.facing is not None:
            return heading(force.facing)
        enemies = next(points for side, points in self._landmarks.items() if side != force.side)
        _, nearest = min((dist(at, point), point) for point in enemies)
        return direction(at, nearest, (0.0, 1.0))

    def _positions_of(self, side: str) -> list[Point]:
        placed = [f for f in self._ranked if f.side == side and f.name in self._placed]
        present = [force for force in placed if not self._comes_later(force)]
        return [self._placed[force.name] for force in present or placed]

    def _comes_later(self, force: Force) -> bool:
        parent = self._forces[force.parent] if force.parent else None
        return force.arrives is not None or (parent is not None and self._comes_later(parent))

    def _clear(self, spot: Point, front: Point, frontage: float) -> Point:
        """The spot, or the first one behind it where no other unit stands."""
        (x, y), (fx, fy) = spot, front
        while any(
            abs((ox - x) * fx + (oy - y) * fy) < ROW_DEPTH / 2
            and abs((ox - x) * fy - (oy - y) * fx) < (frontage + other) / 2
            for (ox, oy), other in self._near(x, y)
        ):
            x, y = x - fx * ROW_DEPTH, y - fy * ROW_DEPTH
        self._take((x, y), frontage)
        return x, y

    def _take(self, at: Point, frontage: float) -> None:
        self._taken.setdefault(_cell(*at), []).append((at, frontage))

    def _near(self, x: float, y: float) -> Iterator[tuple[Point, float]]:
        column, row = _cell(x, y)
        for cell in product(range(column - 1, column + 2), range(row - 1, row + 2)):
            yield from self._taken.get(cell, ())


def _cell(x: float, y: float) -> tuple[int, int]:
    return int(x // (WIDEST + ROW_DEPTH)), int(y // (WIDEST + ROW_DEPTH))
