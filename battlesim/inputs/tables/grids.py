"""The cells of a table before anything is known of its columns, and those of a text file."""

import csv
import datetime
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from battlesim.core.errors import InputError
from battlesim.inputs.entries import Origin
from battlesim.inputs.files import File
from battlesim.inputs.names import pasted

HEADER_WITHIN = 100
"""The header is sought in this many rows from the top."""

_DELIMITERS = ",;\t|"


class Unreadable(NamedTuple):
    """A cell that has no value, which matters only if its column is read."""

    cause: str


class TimeCell(NamedTuple):
    """A spreadsheet's time of day, which is also how it stores a duration of under a day."""

    elapsed: datetime.timedelta
    shown: str
    """In the cell's own format: `4:30` may be the afternoon, but `04:30` and `4:30 AM` are not."""


Cell = str | int | float | datetime.date | datetime.timedelta | TimeCell | Unreadable
Line = tuple[int, Sequence[Cell]]
"""A row's number, as a spreadsheet shows it, and its cells."""


class Grid(NamedTuple):
    """A sheet or a text file. Only the latter has a `delimiter`."""

    origin: Origin
    lines: Iterator[Line]
    delimiter: str | None = None
    warnings: tuple[str, ...] = ()

    def row(self, number: int) -> Origin:
        """Where a row is."""
        return self.origin._replace(source=f"{self.origin.source}, row {number}")


def text_grid(file: File, fit: Callable[[Sequence[Cell]], tuple[bool, int]]) -> Grid:
    """A delimited file from its header on: the row, under any delimiter, with the best `fit`."""
    text, warnings = file.decoded()
    text = pasted(text).replace("\0", "").removesuffix("\x1a")
    *_, skipped, rows_above, delimiter = max(
        (fit(cells), -rows, -_DELIMITERS.index(delimiter), lines, rows, delimiter)
        for delimiter in _DELIMITERS
        for rows, (lines, cells) in enumerate(_first_rows(text, delimiter))
    )
    text = text.split("\n", skipped)[-1]
    grid = Grid(file.origin(), iter(()), delimiter, warnings)
    return grid._replace(lines=_lines(grid, text, delimiter, rows_above + 1))


def _first_rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """The top rows, each with the number of lines above it. A title need not be valid CSV."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, above = [], 0
    with suppress(csv.Error):
        for cells in islice(reader, HEADER_WITHIN):
            rows.append((above, cells))
            above = reader.line_num
    return rows or [(0, [])]


def _lines(grid: Grid, text: str, delimiter: str, number: int) -> Iterator[Line]:
    text = re.sub(f'" +(?=[{delimiter}\n]|$)', '"', text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    unclosed = 'a quote is not closed where its cell ends; inside a quoted cell write "" for "'
    width = 0
    try:
        for cells in reader:
            width = width or len(cells)
            # Two stray quotes, such as ditto marks, make one cell of the rows between them.
            if any("\n" in c and c.partition("\n")[2].count(delimiter) >= width - 1 for c in cells):
                raise InputError(grid.row(number).problem(unclosed))
            yield number, cells
            number += 1
    except csv.Error as error:
        cause = "a cell is too long, or its quote is not closed" if "limit" in str(error) else None
        raise InputError(grid.row(number).problem(cause or unclosed)) from None
