"""A grid of squares laid over the ground, and the squares that a way passes through."""

from dataclasses import dataclass
from math import dist, floor

from battlesim.core.measures import Point
from battlesim.core.protocols.ground import Way

Square = tuple[int, int]
"""A column and a row."""

# A hair past half, or whoever halts half a square from a unit would stand on a grid line, and the
# square that he is in would depend on the compass.
_HALF_WAY = 0.501


@dataclass(slots=True)
class Passage:
    """The part of a way that lies in one square."""

    square: Square
    enters: float
    leaves: float
    """The efforts at its two ends."""
    metres: float

    @property
    def middle(self) -> float:
        """The effort half way through it."""
        return self.enters + (self.leaves - self.enters) * _HALF_WAY


@dataclass(frozen=True, slots=True)
class Grid:
    """Squares of `side` metres, one of which has its south-west corner at (`west`, `south`)."""

    side: float
    west: float
    south: float

    def square_of(self, at: Point) -> Square:
        """The square that holds a point."""
        return floor((at[0] - self.west) / self.side), floor((at[1] - self.south) / self.side)

    def centre(self, square: Square) -> Point:
        """The middle of a square."""
        return self.west + (square[0] + 0.5) * self.side, self.south + (square[1] + 0.5) * self.side

    def passages(self, way: Way) -> list[Passage]:
        """The squares that a way is in, from its first. Each shares an edge with the last."""
        side, passages = self.side, []
        column, row = self.square_of(way.points[0])
        entered = metres = 0.0
        points, efforts = way.points, way.efforts
        for index in range(1, len(points)):
            start, end = points[index - 1], points[index]
            before, after = efforts[index - 1], efforts[index]
            last_column, last_row = self.square_of(end)
            length, done = dist(start, end), 0.0
            while column != last_column or row != last_row:
                across = up = 2.0
                if column != last_column:
                    edge = self.west + (column + (last_column > column)) * side
                    across = (edge - start[0]) / (end[0] - start[0])
                if row != last_row:
                    edge = self.south + (row + (last_row > row)) * side
                    up = (edge - start[1]) / (end[1] - start[1])
                part = across if across < up else up
                effort = before + (after - before) * part
                metres += length * (part - done)
                passages.append(Passage((column, row), entered, effort, metres))
                entered, metres, done = effort, 0.0, part
                if across <= up:
                    column += 1 if last_column > column else -1
                else:
                    row += 1 if last_row > row else -1
            metres += length * (1 - done)
        passages.append(Passage((column, row), entered, way.efforts[-1], metres))
        return passages


def prices(squares: list[Square], extras: list[int], first: int, later: int) -> list[int]:
    """The actions that it takes to reach each of a run of squares that share edges.

    A square costs 1 and its extra. Where the run turns a corner, the corner may be cut by a
    diagonal step, which costs `first` the first time and `later` after that.
    """
    best = [(0, False)]
    for index in range(1, len(squares)):
        cost, has_cut = best[-1]
        price = cost + 1 + extras[index], has_cut
        if index > 1:
            (x0, y0), (x1, y1) = squares[index - 2], squares[index]
            if x0 != x1 and y0 != y1:
                cost, has_cut = best[-2]
                price = min(price, (cost + (later if has_cut else first) + extras[index], True))
            elif x0 == x1 and y0 == y1:
                price = best[-1]  # A road that winds along an edge is not paid for twice.
        best.append(price)
    return [cost for cost, _ in best]
