"""Tables of text, row by row."""

import csv
import io
from typing import NamedTuple

from battlesim.core.errors import InputError
from battlesim.scenario.entries import Origin
from battlesim.scenario.files import File
from battlesim.scenario.validation import Problems


class Row(NamedTuple):
    """The cells that are not blank, by column. Rows are numbered as a spreadsheet does."""

    number: int
    origin: Origin
    cells: dict[str, str]


class Table(NamedTuple):
    """`origin` is the header's."""

    origin: Origin
    columns: list[str]
    rows: list[Row]


def read_table(file: File) -> Table:
    """A CSV file whose first row names the columns."""
    lines = [
        (number, Origin(f"{file.source}, row {number}", None, file.path.parent), cells)
        for number, cells in enumerate(_grid(file), 1)
        if any(cells)
    ]
    if not lines:
        raise InputError(file.origin().problem("the table is empty"))
    (_, top, header), problems = lines[0], Problems()
    columns = list(filter(None, header))
    for column in dict.fromkeys(c for c in columns if columns.count(c) > 1):
        problems.found.append(top.problem(f"duplicate column {column!r}"))
    rows = []
    for number, origin, cells in lines[1:]:
        headed = dict(zip(header, cells, strict=False))
        if stray := [c for n, c in enumerate(cells) if c and (n >= len(header) or not header[n])]:
            cause = f"{stray[0]!r} is under no column; put a cell that holds a comma in quotes"
            problems.found.append(origin.problem(cause))
        rows.append(Row(number, origin, {column: c for column, c in headed.items() if c}))
    problems.raise_any()
    return Table(top, columns, rows)


def _grid(file: File) -> list[list[str]]:
    reader = csv.reader(io.StringIO(file.text(), newline=""), skipinitialspace=True, strict=True)
    try:
        return [[cell.strip() for cell in cells] for cells in reader]
    except csv.Error as error:
        raise InputError(file.origin(reader.line_num).problem(f"not valid CSV: {error}")) from None
