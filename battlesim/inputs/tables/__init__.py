"""Tables as people keep them: CSV, TSV or xlsx, with titles, notes and local ways with numbers.

    columns = [Column("name", required=True), Column("men", "count", also="strength")]
    for row in read_table(read_file("army.xlsx"), columns).rows:
        row.cells.get("men")

The caller says which columns it knows. `names.Vocabulary` reads the words in a text column.
"""

import datetime
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain, islice, pairwise
from math import fsum
from typing import Literal, NamedTuple

from battlesim.core.errors import InputError
from battlesim.core.measures import DAY, HOUR, MINUTE
from battlesim.inputs import numerals
from battlesim.inputs.entries import Origin, shown
from battlesim.inputs.files import File
from battlesim.inputs.limits import MOST_COLUMNS, MOST_ROWS
from battlesim.inputs.names import folded, keyword, tidy
from battlesim.inputs.tables.grids import (
    HEADER_WITHIN,
    Cell,
    Grid,
    Line,
    TimeCell,
    Unreadable,
    text_grid,
)
from battlesim.inputs.tables.workbooks import is_workbook, sheet_grids
from battlesim.inputs.validation import Problems

Value = str | int | float

_BLANKS = frozenset({"", "-", "--", "\u2014", "n/a", "na", "null"})
_TOTAL = re.compile(r"((grand|sub)_?)?(totals?|sum)(_.*)?|.*_(sub)?total|average|mean|median")
_FAILED = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|N/A|NUM!|NULL!|SPILL!|CALC!|ERROR!|##+)")
_ELAPSED = re.compile(r"(?:(\d{1,4}) days?,? )?(\d{1,4}):([0-5]\d):([0-5]\d(?:\.\d+)?)", re.ASCII)
_WORDED = ("text", "name", "duration", "flag")
_MOST_NAMED = 8


class Column(NamedTuple):
    """A column that the caller reads. `also` has its other headings, with commas between them.

    A `count` is a whole number, and `degrees` are too few to have thousands. A `name` is text
    that a spreadsheet must not have turned into a date. A `duration` and a `flag` are text too,
    in a scenario's own words if a spreadsheet or pandas has put `0:30:00` or `1.0`.

    A column with a `check` is an extra: users may have that heading for a purpose of their own, so
    it never makes an error. It is passed over, with a warning, if `check` raises `ValueError` for
    any of its cells. A `remark` is an extra too, and several of one name are joined.
    """

    name: str
    kind: Literal["text", "name", "count", "number", "degrees", "duration", "flag", "remark"] = (
        "text"
    )
    also: str = ""
    required: bool = False
    check: Callable[[str], object] | None = None

    @property
    def is_extra(self) -> bool:
        """Whether it plays no part in finding the header and the rows."""
        return self.kind == "remark" or self.check is not None


class Row(NamedTuple):
    """The cells that are not blank, by column. Rows are numbered as a spreadsheet does."""

    number: int
    origin: Origin
    cells: dict[str, Value]


class Layout(NamedTuple):
    """The header's row number, and where each column that was read stands, from 0. A workbook has
    no `delimiter`."""

    header: int
    delimiter: str | None
    positions: Mapping[str, tuple[int, ...]]


class Table(NamedTuple):
    """A table's rows. `origin` is the header's, and `columns` are the known ones that it has."""

    origin: Origin
    columns: list[str]
    rows: list[Row]
    warnings: tuple[str, ...]
    layout: Layout


def sheet_named(name: str) -> tuple[str, str | None]:
    """The file and the sheet in `army.xlsx#French`."""
    found = re.fullmatch(r"(.*?\.xls[xm])#(.+)", name, re.IGNORECASE)
    return (found[1], found[2]) if found else (name, None)


def read_table(
    file: File, columns: Sequence[Column], sheet: str | None = None, may_be_empty: bool = False
) -> Table:
    """The rows under the header. Raises one `InputError` for all that is wrong or in doubt.

    Of a workbook's sheets, the one with the required columns is read unless `sheet` names one.
    """
    headings = _Headings(columns)
    grids = sheet_grids(file, sheet) if is_workbook(file) else {"": text_grid(file, headings.fit)}
    headers = {name: found for name, grid in grids.items() if (found := headings.find(grid))}
    if not headers:
        raise InputError(file.origin().problem("the table is empty"))
    fits = {name: headings.fit(header[1]) for name, (header, _) in headers.items()}
    if len(fitting := [name for name, (complete, _) in fits.items() if complete]) > 1:
        cause = f"the sheets {', '.join(fitting)} each hold a table"
        fix = f"say which to read, as in {file.path.name}#{fitting[0]}"
        raise InputError(file.origin().problem(f"{cause}; {fix}"))
    best = max(fits, key=fits.__getitem__)
    header, lines = headers[best]
    return _TableReader(grids[best], header, headings).table(lines, may_be_empty)


def columns_headed(row: Sequence[Cell], columns: Sequence[Column]) -> dict[int, str]:
    """The names of the columns that a row would be the headings of, by position."""
    headings = _Headings(columns)
    extras = {n: c for n, cell in enumerate(row) if (c := headings.extras.get(_heading(cell)))}
    return {n: column.name for n, column in (extras | headings.known(row)).items()}


def _text(cell: Cell) -> str:
    if isinstance(cell, TimeCell):
        return cell.shown
    if isinstance(cell, datetime.datetime):
        return f"{cell:%Y-%m-%d %H:%M:%S}".removesuffix(":00").removesuffix(" 00:00")
    if isinstance(cell, datetime.timedelta):
        hours, seconds = divmod(round(cell.total_seconds()), HOUR)
        return f"{hours:02}:{seconds // MINUTE:02}:{seconds % MINUTE:02}".removesuffix(":00")
    return " ".join(tidy(str(cell)).split())


def _heading(cell: Cell) -> str:
    return keyword(re.sub(r"[()\[\]*#]", " ", cell[:200])) if isinstance(cell, str) else ""


class _Headings:
    """What the known columns may be called."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.extras = {
            _heading(word): column
            for column in columns
            if column.is_extra
            for word in (column.name, *filter(None, column.also.split(",")))
        }
        columns = [column for column in columns if not column.is_extra]
        self.own = {column.name: column for column in columns}
        self._others = {_heading(o): c for c in columns for o in c.also.split(",") if o}
        self.required = [column.name for column in columns if column.required]

    def known(self, header: Sequence[Cell]) -> dict[int, Column]:
        """A header's known columns, by position. Beside `name`, the synonym `unit` is a note."""
        words = [_heading(cell) for cell in header[:MOST_COLUMNS]]
        taken = self.own.keys() & set(words)
        others = {word: c for word, c in self._others.items() if c.name not in taken}
        return {n: c for n, word in enumerate(words) if (c := self.own.get(word, others.get(word)))}

    def fit(self, header: Sequence[Cell]) -> tuple[bool, int]:
        """Whether a row has the required headings; if not, how near it comes."""
        names = {column.name for column in self.known(header).values()}
        complete = bool(names) and names.issuperset(self.required)
        return complete, 0 if complete else len(names)

    def find(self, grid: Grid) -> tuple[Line, Iterator[Line]] | None:
        """The header, and the rows under it."""
        filled = (line for line in grid.lines if any(map(_text, filter(None, line[1]))))
        top = list(islice(filled, HEADER_WITHIN))
        if not top:
            return None
        index = max(range(len(top)), key=lambda n: self.fit(top[n][1]))
        return top[index], chain(top[index + 1 :], filled)


class _TableReader:
    def __init__(self, grid: Grid, header: Line, headings: _Headings) -> None:
        self._grid, self._headings = grid, headings
        self._top, self._header = grid.row(header[0]), header[1]
        self._known = headings.known(self._header)
        self._problems = Problems()
        self._unread: set[int] = set()
        self._extras: set[int] = set()
        self._positions: dict[str, tuple[int, ...]] = {c.name: (n,) for n, c in self._known.items()}
        self._layout = Layout(header[0], grid.delimiter, self._positions)

    def table(self, lines: Iterator[Line], may_be_empty: bool) -> Table:
        self._check_header()
        body = list(islice(lines, MOST_ROWS + 1))
        if len(body) > MOST_ROWS:
            cause = f"there are more rows than the limit of {MOST_ROWS:,}"
            raise InputError(self._grid.origin.problem(cause))
        self._check_widths(body)
        given = {number: cells for number, row in body if (cells := self._given(row))}
        if not given and not may_be_empty:
            raise InputError(self._top.problem("there are no rows under this header"))
        rows = {number: Row(number, self._grid.row(number), {}) for number in given}
        numbers = _NumberReader(list(self._known.values()), given, self._grid.delimiter)
        for number, cells in given.items():
            for column, cell in cells.items():
                try:
                    rows[number].cells[column.name] = _value(cell, column, numbers)
                except ValueError as error:
                    self._wrong(number, f"{column.name}: {error}")
        self._problems.raise_any()
        passed_over = self._add_extras(rows, dict(body))
        names = [column.name for column in self._known.values()]
        warnings = (*self._grid.warnings, *passed_over, *self._warnings())
        return Table(self._top, names, list(rows.values()), warnings, self._layout)

    def _add_extras(
        self, rows: Mapping[int, Row], lines: Mapping[int, Sequence[Cell]]
    ) -> list[str]:
        """Put the extra columns' cells into the rows. Gives a warning for each that cannot be."""
        warnings, taken = [], set()
        for n, heading in enumerate(self._header[:MOST_COLUMNS]):
            column = self._headings.extras.get(_heading(heading))
            if column is None or (column in taken and column.kind != "remark"):
                continue
            self._extras.add(n)
            cells = {number: lines[number][n] for number in rows if n < len(lines[number])}
            try:
                _add_extra(column, cells, rows)
                taken.add(column)
                self._positions[column.name] = (*self._positions.get(column.name, ()), n)
            except InputError as error:
                cause = f"the column {shown(_text(heading))} is not read: {error.problems[0].cause}"
                warnings.append(str(replace(error.problems[0], cause=cause)))
        return warnings

    def _wrong(self, number: int, cause: str) -> None:
        self._problems.found.append(self._grid.row(number).problem(cause))

    def _check_header(self) -> None:
        if any(map(_text, self._header[MOST_COLUMNS:])):
            cause = f"there are more columns than the limit of {MOST_COLUMNS:,}"
            raise InputError(self._top.problem(cause))
        causes, first = [], dict[str, int]()
        for n, column in self._known.items():
            if (earlier := first.setdefault(column.name, n)) != n:
                both = " and ".join(shown(_text(self._header[i])) for i in (earlier, n))
                causes.append(f"duplicate column {column.name!r}: {both}; rename one")
        absent = [name for name in self._headings.own if name not in first]
        for n, cell in enumerate(self._header[:MOST_COLUMNS]):
            # To pass over a misspelt column would lose what is in it.
            if n not in self._known and (meant := _misspelt(_text(cell), absent)):
                absent.remove(meant)
                causes.append(
                    f"unknown column {shown(_text(cell))}; did you mean {meant!r}? "
                    "If it holds notes, call it `notes`"
                )
        if missing := [name for name in self._headings.required if name in absent]:
            found = ", ".join(shown(_text(cell)) for cell in self._header[:_MOST_NAMED])
            causes.append(f"no {' or '.join(map(repr, missing))} column; this row has {found}")
        if causes:
            raise InputError(*map(self._top.problem, causes))

    def _check_widths(self, body: Sequence[Line]) -> None:
        """Refuse a row that is too long: a delimiter outside quotes has pushed its cells along."""
        if not self._grid.delimiter:
            return
        fix = f"put a cell that holds {self._grid.delimiter!r} in quotes"
        width = len(self._header)
        usual = max(width, min((len(cells) for _, cells in body), default=0))
        for number, cells in body:
            if stray := next(filter(None, map(_text, cells[width:])), None):
                self._wrong(number, f"{shown(stray)} is under no column; {fix}")
            elif len(cells) > usual and self._grid.delimiter == ",":
                pairs = (f"{left},{right}" for left, right in pairwise(cells))
                if split := next((p for p in pairs if re.fullmatch(r" *-?\d+,\d+", p)), None):
                    cause = f"this row has too many cells; if {shown(split)} is one number, {fix}"
                    self._wrong(number, cause)
        self._problems.raise_any()

    def _given(self, row: Sequence[Cell]) -> dict[Column, Cell]:
        """A row's cells in known columns. A comment, a total or the header again has none."""
        texts = {
            n: text for n, cell in enumerate(row) if folded(text := _text(cell)) not in _BLANKS
        }
        cells = {column: row[n] for n, column in self._known.items() if n in texts}
        first = next(iter(texts.values()), "")
        if {column.name for column in cells}.issuperset(self._headings.required) and all(
            _heading(row[n]) == _heading(self._header[n]) for n in self._known.keys() & texts
        ):
            return {}
        if _TOTAL.fullmatch(keyword(first)):
            worded = (_text(cell) for c, cell in cells.items() if c.kind in ("text", "name"))
            if all(text == first or numerals.readings(text) for text in worded):
                return {}
        if first.startswith("#") and len(texts) == 1 and not _FAILED.fullmatch(first):
            return {}
        self._unread.update(texts.keys() - self._known.keys())
        return cells

    def _warnings(self) -> tuple[str, ...]:
        headed = {n: text for n, cell in enumerate(self._header) if (text := _text(cell))}
        unread = sorted((self._unread | (headed.keys() - self._known.keys())) - self._extras)
        names = [shown(headed[n]) if n in headed else f"number {n + 1}" for n in unread]
        if more := names[_MOST_NAMED:]:
            names[_MOST_NAMED:] = [f"and {len(more)} more"]
        cause = f"columns that are not read: {', '.join(names)}"
        return (str(self._top.problem(cause)),) if names else ()


def _add_extra(column: Column, cells: Mapping[int, Cell], rows: Mapping[int, Row]) -> None:
    """Add all of an extra column's cells to their rows, or raise `InputError` and add none."""
    texts = {}
    for number, cell in cells.items():
        try:
            if isinstance(cell, Unreadable):
                if column.check:
                    raise ValueError(cell.cause)
            elif folded(text := _text(cell)) not in _BLANKS:
                texts[number] = text
                if column.check:
                    column.check(text)
        except ValueError as error:
            raise InputError(rows[number].origin.problem(str(error))) from None
    for number, text in texts.items():
        earlier = rows[number].cells.get(column.name)
        rows[number].cells[column.name] = f"{earlier}; {text}" if earlier else text


def _misspelt(heading: str, absent: Sequence[str]) -> str | None:
    """The absent column that a heading nearly names, as `qality` and `x (km)` do."""
    bare = _heading(re.split(r"[(\[]", heading)[0])
    return next(iter(get_close_matches(bare, absent, n=1, cutoff=0.82)), None)


class _NumberReader:
    """Settles `1.500` by how its own column writes other numbers, or else the whole table."""

    def __init__(
        self, columns: Sequence[Column], rows: dict[int, dict[Column, Cell]], delimiter: str | None
    ) -> None:
        self._delimiter = delimiter
        self._marks = {
            column: numerals.marks_shown(
                self._readings(_text(cells[column]), column)
                for cells in rows.values()
                if isinstance(cells.get(column), str)
            )
            for column in columns
            if column.kind not in _WORDED
        }
        self._all_marks = set().union(*self._marks.values())

    @staticmethod
    def _readings(text: str, column: Column) -> dict[str, float]:
        if column.kind == "count":
            return numerals.counts(text)
        found = numerals.readings(text)
        if column.kind == "degrees":
            return {mark: number for mark, number in found.items() if abs(number) <= 360}
        return found

    def read(self, cell: Cell, column: Column) -> int | float:
        """The number in a cell. One that is wrong or in doubt raises `ValueError`."""
        text, whole = _text(cell), column.kind == "count"
        if isinstance(cell, int | float):
            found = {".": cell} if isinstance(cell, int) or not whole else {}
        else:
            found = self._readings(text, column)
        if not found:
            expected = {"count": "a whole number", "degrees": "degrees such as 11.586"}
            raise ValueError(f"expected {expected.get(column.kind, 'a number')}, not {text[:60]!r}")
        if len(set(found.values())) > 1:
            marks = self._marks[column] or self._all_marks or self._usual(text, whole)
            if len(marks) != 1:
                raise ValueError(numerals.ambiguity(text, found.values()))
            found = {mark: found[mark] for mark in marks}
        number = next(iter(found.values()))
        return int(number) if float(number).is_integer() else number

    def _usual(self, text: str, whole: bool) -> set[str]:
        """The decimal mark to assume if the table shows none. With semicolons, none is safe."""
        is_plain = self._delimiter != ";" and ("," in text if whole else "." in text)
        return {"."} if is_plain else set()


def _value(cell: Cell, column: Column, numbers: _NumberReader) -> Value:
    if isinstance(cell, Unreadable):
        raise ValueError(cell.cause)
    text = _text(cell)
    if _FAILED.fullmatch(text):
        raise ValueError(f"the spreadsheet shows {text} here; mend the cell")
    if isinstance(cell, datetime.date) and column.kind != "text":
        raise ValueError(f"the spreadsheet has made this a date, {text}; format the cell as text")
    if column.kind == "duration":
        return _duration(cell, text)
    if column.kind == "flag":  # pandas makes decimals of a column that has blanks.
        return re.sub(r"^([01])[.,]0+$", r"\1", text)
    return text if column.kind in _WORDED else numbers.read(cell, column)


def _duration(cell: Cell, text: str) -> str:
    if isinstance(cell, TimeCell):
        seconds = cell.elapsed.total_seconds()
    elif isinstance(cell, datetime.timedelta):
        seconds = cell.total_seconds()
    elif parts := _ELAPSED.fullmatch(text):
        sizes = zip(parts.groups("0"), (DAY, HOUR, MINUTE, 1), strict=True)
        seconds = fsum(float(part) * size for part, size in sizes)
    elif parts := re.fullmatch(r"(\d{1,4}):([0-5]\d)", text):
        sixtieths = 60 * int(parts[1]) + int(parts[2])
        if sixtieths:
            raise ValueError(f"{text!r} is ambiguous; write {sixtieths} min or {sixtieths} s")
        seconds = 0
    else:
        return text
    return f"{round(seconds)} s"
