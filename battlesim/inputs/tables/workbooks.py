"""The sheets of an xlsx workbook, cell by cell as the spreadsheet shows them."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any
from zipfile import ZipFile

from battlesim.core.errors import InputError, needs_extra, unknown
from battlesim.inputs.files import File
from battlesim.inputs.limits import LARGEST_UNZIPPED, MEGABYTE, MOST_COLUMNS
from battlesim.inputs.names import Spellings, tidy
from battlesim.inputs.tables.grids import Cell, Grid, Line, Unreadable

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_ROW = 1_048_576
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell ref=.([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})")
_NOT_WORKED_OUT = Unreadable(
    "this formula has no saved result; open the workbook in a spreadsheet and save it"
)
_SHARED_NUMBER = Unreadable("one number is merged over several rows; give each row its own")


def is_workbook(file: File) -> bool:
    """Whether it is a spreadsheet's own file, whatever it is called."""
    return file.content.startswith((_ZIP, _OLD_EXCEL))


def sheet_grids(file: File, wanted: str | None) -> dict[str, Grid]:
    """The sheet that is `wanted`, or else all that are not hidden, by name."""
    with _reading(file):
        if sum(part.file_size for part in ZipFile(_stream(file)).infolist()) > LARGEST_UNZIPPED:
            cause = f"unzipped, this is over the limit of {LARGEST_UNZIPPED // MEGABYTE} MB"
            raise InputError(file.origin().problem(cause))
        results, formulas = (_sheets(file, data_only) for data_only in (True, False))
    names = [name for name, sheet in results.items() if sheet.sheet_state == "visible"]
    if wanted is not None:
        names = [Spellings(results).of(wanted)]
        if names[0] not in results:
            raise InputError(file.origin().problem(unknown("sheet", wanted, results)))
    origin = file.origin()
    return {
        name: Grid(
            origin._replace(source=f"{file.source}, sheet {name}"),
            _lines(file, results[name], formulas[name]),
        )
        for name in names
    }


def _stream(file: File) -> io.BytesIO:
    return io.BytesIO(file.content)


@contextmanager
def _reading(file: File) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and drawings that it drops
            yield
    except InputError:
        raise
    except Exception:  # A damaged workbook makes openpyxl raise almost anything.
        cause = (
            "this is damaged, has a password, or is not an xlsx workbook; save it as xlsx or CSV"
        )
        raise InputError(file.origin().problem(cause)) from None


def _sheets(file: File, data_only: bool) -> dict[str, Any]:
    try:
        from openpyxl import load_workbook
    except ImportError:
        cause = f"{needs_extra('reading a workbook', 'excel')}, or save the sheet as CSV"
        raise InputError(file.origin().problem(cause)) from None
    book = load_workbook(_stream(file), read_only=True, data_only=data_only, keep_links=False)
    return {tidy(sheet.title): sheet for sheet in book.worksheets}


def _lines(file: File, results: Any, formulas: Any) -> Iterator[Line]:
    with _reading(file):
        merges = _merges(results)
        for sheet in (results, formulas):
            sheet.reset_dimensions()  # Some programs write a wrong size.
    rows = islice(zip(results.iter_rows(), formulas.iter_rows(), strict=True), _LAST_ROW)
    filled = ((number, row) for number, row in enumerate(rows, 1) if row[0])
    carried: dict[int, tuple[int, Cell]] = {}
    while True:
        with _reading(file):
            if (found := next(filled, None)) is None:
                return
            number, row = found
            cells = [
                _cell(*pair) for pair in zip(*(r[: MOST_COLUMNS + 1] for r in row), strict=True)
            ]
        carried = {column: merge for column, merge in carried.items() if merge[0] >= number}
        for column, (_, cell) in carried.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = cell
        for column, last in merges.get(number, ()):
            if column < len(cells):
                is_number = isinstance(cells[column], int | float)
                carried[column] = last, _SHARED_NUMBER if is_number else cells[column]
        yield number, cells


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By its first row, the column and the last row of each merged cell."""
    from openpyxl.utils import column_index_from_string

    merges: dict[int, list[tuple[int, int]]] = {}
    # openpyxl lists them only for a workbook that it holds whole, with every merged cell built.
    with sheet._get_source() as source:
        for letters, first, last in _MERGED.findall(source.read()):
            column = column_index_from_string(letters.decode()) - 1
            merges.setdefault(int(first), []).append((column, int(last)))
    return merges


def _cell(result: Any, formula: Any) -> Cell:
    value = result.value
    if value is None:
        # A formula whose result is empty text is saved with the type `str`.
        return _NOT_WORKED_OUT if formula.data_type == "f" and result.data_type != "str" else ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        if re.fullmatch("00+", result.number_format) and value == int(value):
            return str(int(value)).zfill(len(result.number_format))  # 0630
        rounded = float(f"{value:.15g}")
        return int(rounded) if rounded.is_integer() else rounded
    if isinstance(value, datetime.time):
        return datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    return value if isinstance(value, datetime.date | datetime.timedelta) else str(value)
