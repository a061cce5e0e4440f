"""A CSV file with some cells changed, and some rows added or taken out."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from battlesim.editor.files.encoding import newline_of
from battlesim.inputs.tables import Layout

Cells = Mapping[str, str]
"""By the name of the column."""

_FORMULA = ("=", "@", "+", "-")


def rewritten(
    text: str,
    layout: Layout,
    changed: Mapping[int, Cells | None],
    added: Mapping[int, Sequence[Cells]],
) -> str:
    """Rows are numbered from 1. One that is `changed` to None goes; `added` ones follow a row."""
    assert layout.delimiter is not None
    table = _Table(text, layout, layout.delimiter)
    rows = [*filter(None, changed.values()), *(row for more in added.values() for row in more)]
    table.add_columns([name for row in rows for name, cell in row.items() if cell])
    lines = []
    for number, (line, _) in enumerate(table.rows, 1):
        if number not in changed:
            lines.append(line)
        elif (new := changed[number]) is not None:
            lines.append(table.line(line, new))
        if added.get(number) and lines and not lines[-1].endswith(("\r", "\n")):
            lines[-1] += table.newline
        lines += (table.line(table.newline, row) for row in added.get(number, ()))
    return "".join(lines)


class _Table:
    def __init__(self, text: str, layout: Layout, delimiter: str) -> None:
        self.newline = newline_of(text)
        self._delimiter, self._header = delimiter, layout.header - 1
        self._positions = dict(layout.positions)
        lines = list(io.StringIO(text, newline=""))
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        self.rows: list[tuple[str, list[str]]] = []
        """Each as it is written, and its cells."""
        above = 0
        for cells in reader:
            self.rows.append(("".join(lines[above : reader.line_num]), cells))
            above = reader.line_num

    @property
    def _width(self) -> int:
        return len(self.rows[self._header][1])

    def add_columns(self, names: Sequence[str]) -> None:
        """Those that it lacks go on the right."""
        for name in (name for name in names if name not in self._positions):
            width = self._width
            self._positions[name] = (width,)
            for index, (line, cells) in enumerate(self.rows):
                if index >= self._header and len(cells) == width:
                    cell, body = name * (index == self._header), line.rstrip("\r\n")
                    longer = f"{body}{self._delimiter}{cell}{line[len(body) :]}"
                    self.rows[index] = longer, [*cells, cell]

    def line(self, old: str, new: Cells) -> str:
        """A row with some cells replaced. Of columns with one meaning, the first is used.

        The other cells stay as they are written, with their quotes, spaces and formulas.
        """
        body, mark = old.rstrip("\r\n"), re.escape(self._delimiter)
        cells = re.findall(f'((?: *"(?:[^"]|"")*")?[^{mark}]*){mark}', body + self._delimiter)
        cells += [""] * (self._width - len(cells))
        for name, cell in new.items():
            for n, position in enumerate(self._positions.get(name, ())):
                cells[position] = "" if n or not cell else self._quoted(_inert(cell))
        return self._delimiter.join(cells) + old[len(body) :]

    def _quoted(self, cell: str) -> str:
        out = io.StringIO()
        csv.writer(out, delimiter=self._delimiter).writerow([cell])
        return out.getvalue().removesuffix("\r\n")


def _inert(cell: str) -> str:
    """After a space, which the reader drops, a spreadsheet takes no text for a formula."""
    is_number = not cell[1:].strip("0123456789.,")
    return f" {cell}" if cell.startswith(_FORMULA) and not is_number else cell
