"""The sheets of an xlsx workbook, cell by cell as the spreadsheet shows them."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple
from zipfile import ZipFile

from battlesim.core.errors import InputError, needs_extra, unknown
from battlesim.core.measures import HOUR, MINUTE
from battlesim.inputs.files import File
from battlesim.inputs.limits import LARGEST_UNZIPPED, MEGABYTE, MOST_COLUMNS
from battlesim.inputs.names import Spellings, tidy
from battlesim.inputs.tables.grids import Cell, Grid, Line, TimeCell, Unreadable

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_ROW = 1_048_576
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell ref=.([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})")
_RECALCULATE = re.compile(rb"<(?:\w+:)?calcPr\s[^>]*fullCalcOnLoad=.(?:1|true)")
_ZEROS = (0, datetime.time(0), datetime.timedelta(0))
_NOT_WORKED_OUT = Unreadable(
    "this formula has no saved result; open the workbook in a spreadsheet and save it"
)
_SHARED_NUMBER = Unreadable("one number is merged over several rows; give each row its own")


class _Worksheet(NamedTuple):
    """One sheet, opened twice: openpyxl gives either formulas or their results."""

    results: Any
    formulas: Any
    part: str
    """The name of its XML in the zip archive."""
    has_placeholders: bool
    """Whether the program that saved it may have put 0 for each result, as XlsxWriter does."""


def is_workbook(file: File) -> bool:
    """Whether it is a spreadsheet's own file, whatever it is called."""
    return file.content.startswith((_ZIP, _OLD_EXCEL))


def sheet_grids(file: File, wanted: str | None) -> dict[str, Grid]:
    """The sheet that is `wanted`, or else all that are not hidden, by name."""
    with _reading(file):
        if sum(part.file_size for part in ZipFile(_stream(file)).infolist()) > LARGEST_UNZIPPED:
            cause = f"unzipped, this is over the limit of {LARGEST_UNZIPPED // MEGABYTE} MB"
            raise InputError(file.origin().problem(cause))
        sheets = _worksheets(file)
    names = [name for name, sheet in sheets.items() if sheet.results.sheet_state == "visible"]
    if wanted is not None:
        names = [Spellings(sheets).of(wanted)]
        if names[0] not in sheets:
            raise InputError(file.origin().problem(unknown("sheet", wanted, sheets)))
    origin = file.origin()
    return {
        name: Grid(
            origin._replace(source=f"{file.source}, sheet {name}"),
            _lines(file, sheets[name]),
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


def _worksheets(file: File) -> dict[str, _Worksheet]:
    """`ExcelReader` is not in openpyxl's documented interface, so `setup.cfg` caps its version."""
    try:
        from openpyxl.reader.excel import ExcelReader
        from openpyxl.utils.escape import unescape
    except ImportError:
        cause = f"{needs_extra('reading a workbook', 'excel')}, or save the sheet as CSV"
        raise InputError(file.origin().problem(cause)) from None
    results, formulas = (
        ExcelReader(_stream(file), read_only=True, data_only=data_only, keep_links=False)
        for data_only in (True, False)
    )
    results.read()
    formulas.read()
    parts = {sheet.name: link.target for sheet, link in results.parser.find_sheets()}
    # openpyxl reports this flag as set wherever the file leaves it out.
    is_flagged = bool(_RECALCULATE.search(results.archive.read(results.parser.workbook_part_name)))
    return {
        tidy(unescape(sheet.title)): _Worksheet(sheet, twin, parts[sheet.title], is_flagged)
        for sheet, twin in zip(results.wb.worksheets, formulas.wb.worksheets, strict=True)
    }


def _lines(file: File, sheet: _Worksheet) -> Iterator[Line]:
    results, formulas = sheet.results, sheet.formulas
    with _reading(file):
        merges = _merges(ZipFile(_stream(file)).read(sheet.part))
        results.reset_dimensions()  # Some programs write a wrong size.
        formulas.reset_dimensions()
    rows = islice(zip(results.iter_rows(), formulas.iter_rows(), strict=True), _LAST_ROW)
    filled = ((number, row) for number, row in enumerate(rows, 1) if row[0])
    carried: dict[int, tuple[int, Cell]] = {}
    while True:
        with _reading(file):
            if (found := next(filled, None)) is None:
                return
            number, row = found
            pairs = islice(zip(*row, strict=True), MOST_COLUMNS + 1)
            cells = [
                _NOT_WORKED_OUT if _lacks_result(result, formula, sheet) else _cell(result)
                for result, formula in pairs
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


def _merges(xml: bytes) -> dict[int, list[tuple[int, int]]]:
    """By its first row, the column and the last row of each merged cell in a sheet's XML."""
    from openpyxl.utils import column_index_from_string

    merges: dict[int, list[tuple[int, int]]] = {}
    # openpyxl lists them only for a workbook that it holds whole, with every merged cell built.
    for letters, first, last in _MERGED.findall(xml):
        column = column_index_from_string(letters.decode()) - 1
        merges.setdefault(int(first), []).append((column, int(last)))
    return merges


def _lacks_result(result: Any, formula: Any, sheet: _Worksheet) -> bool:
    if formula.data_type != "f":
        return False
    if result.value is None:
        return bool(result.data_type != "str")  # That is the type of a result that is empty text.
    return sheet.has_placeholders and result.value in _ZEROS and result.data_type != "b"


def _cell(result: Any) -> Cell:
    value = result.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        if re.fullmatch("00+", result.number_format) and value == int(value):
            return str(int(value)).zfill(len(result.number_format))  # 0630
        rounded = float(f"{value:.15g}")
        return int(rounded) if rounded.is_integer() else rounded
    if isinstance(value, datetime.time):
        return _time_cell(value, result.number_format.lower())
    if isinstance(value, datetime.date | datetime.timedelta):
        return value
    if "_x" not in value:
        return str(value)
    from openpyxl.utils.escape import unescape

    return unescape(value)  # A carriage return is saved as `_x000D_`.


def _time_cell(time: datetime.time, number_format: str) -> TimeCell:
    elapsed = datetime.datetime.combine(datetime.date.min, time) - datetime.datetime.min
    hours, rest = divmod(round(elapsed.total_seconds()), HOUR)
    past = f"{rest // MINUTE:02}:{rest % MINUTE:02}".removesuffix(":00")
    if "am/pm" in number_format and 1 <= hours < 12:
        return TimeCell(elapsed, f"{hours}:{past} AM")
    return TimeCell(elapsed, f"{hours:02}:{past}" if "hh" in number_format else f"{hours}:{past}")
