"""Text from a spreadsheet's clipboard, cut into cells, with a guess at each column's meaning."""

import csv
import io
from typing import Any

from battlesim.core.errors import InputError
from battlesim.inputs.names import pasted
from battlesim.inputs.tables import columns_headed
from battlesim.inputs.tables.grids import HEADER_WITHIN
from battlesim.scenario.force_table import COLUMNS

_LEAST_HEADINGS = 2


def split(text: str) -> dict[str, Any]:
    """The `rows`, the `columns` that they seem to be, and the `first` row that is no heading."""
    delimiter = "\t" if "\t" in text else max(";|,", key=text.count)
    try:
        reader = csv.reader(io.StringIO(pasted(text)), delimiter=delimiter, skipinitialspace=True)
        rows = [row for row in reader if any(map(str.strip, row))]
    except csv.Error:
        raise InputError("a cell is too long, or its quote is not closed") from None
    known = [columns_headed(row, COLUMNS) for row in rows[:HEADER_WITHIN]]
    header = max(range(len(known)), key=lambda n: len(known[n]), default=0)
    has_header = bool(known) and len(known[header]) >= _LEAST_HEADINGS
    meanings = known[header] if has_header else {0: "name"}
    return {
        "rows": rows,
        "delimiter": delimiter,
        "first": header + 1 if has_header else 0,
        "columns": [meanings.get(n) for n in range(max(map(len, rows), default=0))],
    }
